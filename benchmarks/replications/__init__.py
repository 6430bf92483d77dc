"""Twelve real replications: each study.yaml takes the untouched data files to the independently computed results."""

import json
import shutil
import time
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

from benchmarks.measure import SHARED, Cost, Row, scratch
from coder.bayes.api import bayes_factors
from coder.bayes.estimates import Estimates
from coder.data.prepared import Prepared
from coder.project import Study
from coder.study.registry.plan import current_plan
from coder.study.results.observed import Observed, observe

MEAN_TOLERANCE = 5.1e-7  # the cases give six decimals
FACTOR_TOLERANCE = 0.005


def differences(estimates: Estimates, expected: dict[str, Any], fraction: float) -> tuple[float, float]:
    """The largest error in a mean or SD, and the largest relative error in a Bayes factor."""
    gaps, errors = [], []
    for group in expected["groups"]:
        at = estimates.names.index(group["name"])
        if estimates.ns[at] != group["n"]:
            raise AssertionError(f"{group['name']} has n = {estimates.ns[at]}, not {group['n']}")
        gaps += [abs(estimates.values[at] - group["mean"]), abs(estimates.sds[at] - group["sd"])]
    for case in expected["bain"]:
        ours = bayes_factors(estimates, case["hypothesis"], fraction, posterior="normal").hypotheses[0]
        right = case.get("integrated", case)
        errors += [abs(getattr(ours, key) / right[key] - 1) for key in ("bf_u", "bf_c") if right[key]]
    return max(gaps), max(errors)


def first_claim(folder: Path) -> Observed:
    study = Study(folder)
    return observe(current_plan(study).claims()[:1], study.path, study.read().value.data)[0]


def check_steps(data: Prepared, case: dict[str, Any]) -> str:
    """A step that only computes has no line in the flow, so equal neighbours count as one.

    Only some cases count the rows of a joined table.
    """
    listed = [(step["rows"], step["people"]) for step in case["steps"]]
    counts_joined = any(
        (step.rows, step.people) in listed for step in data.flow[:3] if step.table and step.rows > step.people
    )
    flow = [(step.rows, step.people) for step in data.flow if counts_joined or not step.table]
    expected, ours = ([left for left, _ in groupby(steps)] for steps in (listed, flow))
    if ours != expected:
        raise AssertionError(f"{case['id']}: rows and people went {ours}, not {expected}")
    return f"rows and people exact after each of {len(case['steps'])} steps"


def check(definition: Path) -> Row:
    source = SHARED / "replications" / definition.parent.name
    case = json.loads((source / "case.json").read_text(encoding="utf-8"))
    with scratch() as folder:
        shutil.copytree(source, folder, copy_function=shutil.copyfile, dirs_exist_ok=True)
        Path(folder).chmod(0o700)
        shutil.copy(definition, folder)
        start = time.perf_counter()
        observed = first_claim(Path(folder))
        seconds = time.perf_counter() - start
    if "steps" in case:
        return Row(case["id"], Cost(seconds), note=check_steps(observed.data, case))
    found = [differences(observed.fit.estimates, case, case["fraction"])]
    sites = [site for site in case.get("sites", []) if site["site"] in observed.data.sites]
    found += [differences(observed.fitted(site=site["site"]).estimates, site, case["fraction"]) for site in sites]
    gap, error = map(max, zip(*found, strict=True))
    if gap > MEAN_TOLERANCE or error > FACTOR_TOLERANCE:
        raise AssertionError(f"{case['id']}: a mean or SD is off by {gap:.2g}, and a Bayes factor by {error:.2%}")
    note = f"n exact; means and SDs within {gap:.0e}; Bayes factors within {error:.3%}"
    return Row(case["id"], Cost(seconds), note=note + (f"; also at each of {len(sites)} sites" if sites else ""))


def run() -> Iterator[Row]:
    for definition in sorted(Path(__file__).parent.glob("*/study.yaml")):
        yield check(definition)

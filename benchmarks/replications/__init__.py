"""Six real replications: each study.yaml here takes the untouched data file to the independently computed results."""

import json
import shutil
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks.measure import SHARED, Cost, Row, scratch
from coder.bayes.api import bayes_factors
from coder.bayes.estimates import Estimates
from coder.project import Study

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
        ours = bayes_factors(estimates, case["hypothesis"], fraction).hypotheses[0]
        right = case.get("integrated", case)
        errors += [abs(getattr(ours, key) / right[key] - 1) for key in ("bf_u", "bf_c") if right[key]]
    return max(gaps), max(errors)


def check(definition: Path) -> Row:
    source = SHARED / "replications" / definition.parent.name
    case = json.loads((source / "case.json").read_text(encoding="utf-8"))
    with scratch() as folder:
        shutil.copy(definition, folder)
        shutil.copyfile(source / case["data_file"], Path(folder, case["data_file"]))
        start = time.perf_counter()
        data = Study(folder).data()
        seconds = time.perf_counter() - start
    found = [differences(data.estimates(), case, case["fraction"])]
    sites = [site for site in case.get("sites", []) if site["site"] in data.sites]
    found += [differences(data.estimates(site=site["site"]), site, case["fraction"]) for site in sites]
    gap, error = map(max, zip(*found, strict=True))
    if gap > MEAN_TOLERANCE or error > FACTOR_TOLERANCE:
        raise AssertionError(f"{case['id']}: a mean or SD is off by {gap:.2g}, and a Bayes factor by {error:.2%}")
    note = f"n exact; means and SDs within {gap:.0e}; Bayes factors within {error:.3%}"
    return Row(case["id"], Cost(seconds), note=note + (f"; also at each of {len(sites)} sites" if sites else ""))


def run() -> Iterator[Row]:
    for definition in sorted(Path(__file__).parent.glob("*/study.yaml")):
        yield check(definition)

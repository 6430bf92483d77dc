"""Bayes factors beside R's bain: the reference cases, batches, and large designs."""

import json
import statistics
import subprocess
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import coder
from benchmarks.measure import SHARED, Cost, Row, call, r_has, scratch, summary
from coder.bayes.batch import evaluate_batch
from coder.bayes.estimates import Posterior, from_summaries

DATA = Path(__file__).parents[1] / "tests" / "bayes" / "data"
CASES = {"student": DATA / "student.json", "normal": DATA / "informative.json"}
TIMER = SHARED / "reference" / "time_bain.R"
ROUNDS = 10
BATCH = 10_000
BATCH_IN_BAIN = 20

Case = dict[str, Any]


def run() -> Iterator[Row]:
    yield from reference_cases("student")
    yield from reference_cases("normal")
    yield from (batch("abcdef"[:size]) for size in (3, 6))
    yield from twenty_groups()


def bain(cases: list[Case]) -> list[Cost | None]:
    """bain's median time on each case. None where it refuses the case, or is not installed."""
    if not (TIMER.exists() and r_has("bain")):
        return [None] * len(cases)
    with scratch() as folder:
        given, answered = Path(folder, "cases.json"), Path(folder, "times.json")
        given.write_text(json.dumps(cases), encoding="utf-8")
        subprocess.run(["Rscript", TIMER, given, answered, "3"], capture_output=True, check=True)
        answers = json.loads(answered.read_text(encoding="utf-8"))
    return [None if "NA" in each["bf_c"] else Cost(each["ms"] / 1000) for each in answers]


def rounds(works: list[Callable[[], object]]) -> list[list[float]]:
    return [[call(work, 3).seconds for work in works] for _ in range(ROUNDS)]


def reference_cases(posterior: Posterior) -> Iterator[Row]:
    cases = json.loads(CASES[posterior].read_text(encoding="utf-8"))
    evaluate = partial(coder.bayes_factors, posterior=posterior)
    works = [partial(evaluate, pd.DataFrame(case["groups"]), case["hypothesis"], case["fraction"]) for case in cases]
    errors = [
        abs(work().hypotheses[0].bf_c / case["exact"]["bf_c"] - 1) for work, case in zip(works, cases, strict=True)
    ]
    # Ours are timed before and after bain's, so that a short burst of other work cannot fall on all of them.
    before, peers, after = rounds(works), bain(cases), rounds(works)
    ours = [Cost(statistics.median(times)) for times in zip(*before, *after, strict=True)]
    rows = [Row(case["name"], mine, peer) for case, mine, peer in zip(cases, ours, peers, strict=True)]
    which = f"`coder.bayes_factors`, {posterior} posterior"
    yield replace(summary(rows, which), note=f"largest error on all {len(cases)} cases {max(errors):.3%}")
    if compared := [row for row in rows if row.peer]:
        worst = min(compared, key=lambda row: row.peer.seconds / row.ours.seconds)
        yield replace(worst, what=f"{which}: the least gain", note=worst.what)


def batch(names: str) -> Row:
    """Simulated studies with 50 a group and steps of 0.2 SD."""
    random, text = np.random.default_rng(len(names)), " < ".join(names)
    means = random.normal(0.2 * np.arange(len(names)), 50**-0.5, (BATCH, len(names)))
    sds = np.sqrt(random.chisquare(49, means.shape) / 49)
    ours = call(lambda: evaluate_batch(from_summaries(names, means, sds, 50), text), 3)
    tables = (
        pd.DataFrame({"group": list(names), "mean": means[at], "sd": sds[at], "n": 50}) for at in range(BATCH_IN_BAIN)
    )
    cases = [{"name": text, "hypothesis": text, "fraction": 3, "groups": table.to_dict("records")} for table in tables]
    times = [cost.seconds for cost in bain(cases) if cost]
    return Row(
        f"A batch of {len(names)} groups, each data set",
        Cost(ours.seconds / BATCH),
        Cost(statistics.median(times)) if times else None,
        f"{BATCH:,} data sets; bain's median on the first {BATCH_IN_BAIN}",
    )


def twenty_groups() -> Iterator[Row]:
    random, names = np.random.default_rng(20), [f"group{index:02}" for index in range(20)]
    means, sds = random.normal(0.1 * np.arange(20), 0.1), random.uniform(0.8, 1.2, 20)
    shapes = {
        "an ordering": " < ".join(names),
        "ten below ten": f"({', '.join(names[:10])}) < ({', '.join(names[10:])})",
        "intervals on differences": " & ".join(f"-0.3 < {b} - {a} < 0.5" for a, b in pairwise(names)),
    }
    for design, options in {"between": {}, "within": {"blocks": [names], "correlation": 0.5}}.items():
        for shape, text in shapes.items():
            work = partial(coder.bayes_factors, from_summaries(names, means, sds, 100, **options), text)
            yield Row(f"Twenty groups {design}, {shape}", call(work, 3), note=f"error {work().hypotheses[0].error:.0e}")

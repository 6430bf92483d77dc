"""Mixed models beside R's lme4 with lmerTest's df: the reference cases, and the command on up to 200,000 trials."""

import json
import subprocess
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import coder
from benchmarks.measure import REPCODER, SHARED, Cost, Row, call, command, r_has, scratch, summary

CASES = Path(__file__).parents[1] / "tests" / "models" / "mixed" / "data"
TIMER = SHARED / "reference" / "time_lme4.R"
FIT_IN_R = (
    "library(lmerTest); a <- commandArgs(TRUE); d <- read.csv(a[1]); f <- as.formula(a[2]); "
    "summary(if (a[3] == 'gaussian') lmer(f, d) else glmer(f, d, binomial))"
)


def run() -> Iterator[Row]:
    yield from reference_cases()
    yield from many_trials(people=40, items=20, runs=3, with_peer=r_has("lmerTest"))
    yield from many_trials(people=1000, items=200, runs=1, with_peer=False)


def lme4() -> dict[str, Cost]:
    """lme4's median time on each case. Nothing where it is not installed."""
    if not (TIMER.exists() and r_has("lmerTest")):
        return {}
    with scratch() as folder:
        answered = Path(folder, "times.json")
        subprocess.run(["Rscript", TIMER, CASES, answered], capture_output=True, check=True)
        return {each["name"]: Cost(each["ms"] / 1000) for each in json.loads(answered.read_text(encoding="utf-8"))}


def reference_cases() -> Iterator[Row]:
    """Ours go from the table to the Bayes factor; lme4's stop at the table of coefficients."""
    cases, peers, rows = json.loads((CASES / "expected.json").read_text(encoding="utf-8")), lme4(), []
    for case in (each for each in cases if "|" in each["model"]):
        table = pd.read_csv(CASES / case["file"])
        work = partial(coder.bayes_factors, table, case["hypothesis"], model=case["model"], family=case["family"])
        found, expected = pd.DataFrame(work().to_dict()["estimates"]), pd.DataFrame(case["estimates"])
        shift = ((found["estimate"] - expected["estimate"]) / expected["se"]).abs().max()
        note = f"estimates within {shift:.0e} SE, SEs within {(found['se'] / expected['se'] - 1).abs().max():.0e}"
        rows.append(Row(case["name"], call(work, 7), peers.get(case["name"]), note))
    yield from rows
    yield summary(rows, "`coder.bayes_factors`")


def many_trials(people: int, items: int, runs: int, with_peer: bool) -> Iterator[Row]:
    """Simulated: everyone sees every item, and both vary in level and in slope."""
    random = np.random.default_rng(0)
    person, item = np.divmod(np.arange(people * items), items)
    x, of_people, of_items = (person + item) % 2 - 0.5, random.normal(size=(2, people)), random.normal(size=(2, items))
    level, slope = of_people[:, person] + of_items[:, item] / 2
    signal = 0.6 * level + (0.2 + 0.3 * slope) * x
    y, hit = signal + random.normal(size=len(x)), 1 * (signal > random.logistic(size=len(x)))
    with scratch() as folder:
        path = Path(folder, "trials.csv")
        pd.DataFrame({"id": person, "item": item, "x": x, "y": y.round(3), "hit": hit}).to_csv(path, index=False)
        for outcome, family in (("y", "gaussian"), ("hit", "binomial")):
            model = f"{outcome} ~ x + (1 + x | id) + (1 + x | item)"
            ours = command(*REPCODER, "bf", path, "x > 0", "--model", model, "--family", family, runs=runs)
            peer = command("Rscript", "-e", FIT_IN_R, path, model, family, runs=1) if with_peer else None
            yield Row(f"`bf --model`, {len(x):,} trials, {family}", ours, peer, "simulated; crossed slopes")

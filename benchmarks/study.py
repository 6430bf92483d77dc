"""Every command and library call on a study, for a small one and for a large simulated one."""

import shutil
from collections.abc import Iterator
from itertools import count
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.measure import REPCODER, SHARED, Row, call, command, scratch
from coder.demo import run_example
from coder.project import Study

LARGE = """\
format: 1
title: A large simulated study
authors: [The benchmark]
design:
  outcome: Score
  factors: {dose: [none, low, high], task: [easy, hard]}
  within: [task]
original:
  result: {test: t(58) = 2.4, effect: high_easy > none_easy}
  descriptives:
    none_easy: {mean: 0.0, sd: 1, n: 30}
    none_hard: {mean: 0.0, sd: 1, n: 30}
    low_easy: {mean: 0.3, sd: 1, n: 30}
    low_hard: {mean: 0.2, sd: 1, n: 30}
    high_easy: {mean: 0.6, sd: 1, n: 30}
    high_hard: {mean: 0.4, sd: 1, n: 30}
hypotheses:
  - {name: H1, kind: ordering, formula: none_easy < low_easy < high_easy, support: 10}
  - {name: H2, kind: minimal difference, formula: none_hard < low_hard < high_hard, support: 10}
  - {name: H3, kind: mean intervals, support: 10}
  - {name: H4, formula: high_easy - none_easy > high_hard - none_hard, support: 10}
  - {name: H5, formula: high_easy - none_easy = high_hard - none_hard, support: 10}
  - {name: H6, formula: none_easy < low_easy < high_easy & none_hard < low_hard < high_hard, support: 10}
comparisons: [{hypotheses: [H4, H5]}]
sampling: {first_batch: 50, batch_size: 50, maximum: 500}
planning: {correlation: 0.5}
data:
  files: [data.csv]
  participant: id
  site: site
  batch: batch
  outcome: score
  trials: mean
  exclude: [{trials: rt < 200, reason: Too fast}]
answers: {data_status: seen, effect: Simulated., participants: Simulated., procedure: Simulated.}
"""


def large_study(folder: Path) -> Study:
    """Six cells and six hypotheses; 3,000 people with 100 trials each, at 20 sites in 10 batches."""
    random = np.random.default_rng(1)
    person = np.repeat(np.arange(3000), 100)
    trials = {
        "id": person,
        "site": person // 3 % 20,
        "batch": person // 300 + 1,
        "dose": np.array(["none", "low", "high"])[person % 3],
        "task": np.tile(["easy", "hard"], len(person) // 2),
        "rt": random.lognormal(6.2, 0.4, len(person)).round(),
        "score": (0.15 * (person % 3) + random.normal(size=3000)[person] + random.normal(0, 3, len(person))).round(2),
    }
    folder.mkdir()
    pd.DataFrame(trials).to_csv(folder / "data.csv", index=False)
    (folder / "study.yaml").write_text(LARGE, encoding="utf-8")
    return Study(folder)


def rows_for(size: str, study: Study) -> Iterator[Row]:
    for made in ("registrations", "report"):
        shutil.rmtree(study.file(made), ignore_errors=True)
    for name in ("prereg", "plan", "report", "status", "verify", "bundle", "templates"):
        runs = 1 if name in ("prereg", "plan") else 3
        yield Row(f"`repcoder {name}`, {size}", command(*REPCODER, name, study.path, runs=runs))
    for method in (study.data, study.analyse, study.plan, study.report):
        yield Row(f"`Study.{method.__name__}()`, {size}", call(method, runs=1))


def run() -> Iterator[Row]:
    engine = "with Quarto" if shutil.which("quarto") else "without Quarto"
    yield Row("`repcoder --help`", command(*REPCODER, "--help", runs=9))
    with scratch() as name:
        folder, numbers = Path(name), count()
        yield Row("`repcoder demo`", command(*REPCODER, "demo", folder / "demo", runs=1), note=engine)
        run_example("simulated-rest", folder / "small")
        for pdf in (folder / "small/paper.pdf", SHARED / "papers/pdf/vanprooijen2018.pdf"):
            yield Row(f"`repcoder new {pdf.name}`", command(*REPCODER, "new", pdf, folder / str(next(numbers)), runs=1))
        yield from rows_for("small", Study(folder / "small"))
        yield from rows_for("large", large_study(folder / "large"))

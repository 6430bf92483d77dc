"""Reading and scoring simulated data, and `repcoder bf` beside R's bain on the same files."""

import json
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.measure import REPCODER, Cost, Row, command, scratch

TRIALS_A_PERSON = 500
HYPOTHESES = "a < b < c; a = b = c"
STUDY = """
format: 2
design:
  factors: {training: [no, yes], prime: [face, house], word: [threat, safe]}
  within: [prime, word]
data:
  files: [trials.csv]
  participant: subject
  site: lab
  factors:
    prime: {column: "left(picture, 1)", levels: {face: f, house: h}}
  outcome: rt
  trials: mean
  exclude:
    - people: mean(correct per person) < 85%
    - trials: correct = 0 or rt < 200
    - trials: abs(z(rt per person and cell)) > 2.5
    - people: abs(z(outcome per cell)) > 3
"""
JOINED = """
format: 2
design:
  factors: {training: [no, yes], time: [pre, post]}
  within: [time]
data:
  files: [trials.csv, people.csv]
  participant: subject
  steps:
    - join: {table: people, by: subject}
    - reshape: <column>_<time>
  outcome: rt
  trials: mean
  exclude:
    - people: age < 20
    - trials: correct = 0 or rt < 200
"""
JSON_FILES = """
format: 2
design:
  factors: {word: [threat, safe]}
  within: [word]
data:
  files: [data/*.json]
  participant: subject
  outcome: rt
  trials: mean
  exclude:
    - people: response.age < 20
    - trials: correct = false
"""
PREPARE = "import sys, coder; coder.Study(sys.argv[1]).data().table()"
BAIN_SUMMARIES = """
suppressMessages(library(bain)); a <- commandArgs(TRUE); d <- read.csv(a[1])
pooled <- sum((d$n - 1) * d$sd^2) / sum(d$n - 1)
print(bain(setNames(d$mean, d$group), a[2], n = d$n, Sigma = lapply(pooled / d$n, matrix),
           group_parameters = 1, joint_parameters = 0, fraction = 3))
"""
BAIN_RAW = """
suppressMessages(library(bain)); a <- commandArgs(TRUE); d <- read.csv(a[1], stringsAsFactors = TRUE)
print(bain(lm(score ~ group - 1, d), gsub("([abc])", "group\\\\1", a[2]), fraction = 3))
"""


def write_trials(path: Path, rows: int) -> None:
    """Reaction times have three decimals, so that most differ, which is the reader's worst case."""
    random, at_once = np.random.default_rng(1), min(rows, 500_000)
    for start in range(0, rows, at_once):
        index = np.arange(start, start + at_once)
        person = index // TRIALS_A_PERSON
        pd.DataFrame(
            {
                "subject": person // 4,
                "lab": np.array(["Lima", "Oslo", "Pune", "Suva"])[person % 4],
                "training": np.array(["no", "yes"])[person // 4 % 2],
                "trial": index % TRIALS_A_PERSON,
                "picture": random.choice([f"{kind}{number:02}.png" for kind in "fh" for number in range(40)], at_once),
                "word": random.choice(["threat", "safe"], at_once),
                "rt": random.lognormal(6.4, 0.3, at_once).round(3),
                "correct": (random.random(at_once) < 0.9).astype(int),
            }
        ).to_csv(path, mode="a", header=not start, index=False)


def write_joined(folder: Path, rows: int) -> None:
    """Each trial has two times, so reshaping doubles the rows."""
    random, at_once = np.random.default_rng(3), min(rows, 500_000)
    for start in range(0, rows, at_once):
        index = np.arange(start, start + at_once)
        times = {f"rt_{time}": random.lognormal(6.4, 0.3, at_once).round(1) for time in ("pre", "post")}
        correct = (random.random(at_once) < 0.9).astype(int)
        trials = {"subject": index // TRIALS_A_PERSON, "trial": index % TRIALS_A_PERSON, "correct": correct, **times}
        pd.DataFrame(trials).to_csv(folder / "trials.csv", mode="a", header=not start, index=False)
    ids = np.arange(rows // TRIALS_A_PERSON)
    about = {"subject": ids, "training": np.array(["no", "yes"])[ids % 2], "age": random.integers(18, 60, len(ids))}
    pd.DataFrame(about).to_csv(folder / "people.csv", index=False)
    (folder / "study.yaml").write_text(JOINED, encoding="utf-8")


def write_json(folder: Path, files: int) -> None:
    """As jsPsych writes them: 100 trials and a questionnaire for each person."""
    random = np.random.default_rng(4)
    (folder / "data").mkdir()
    for person in range(files):
        trials = [
            {"rt": round(rt, 1), "stimulus": f"<p>word {index}</p>", "response": "f", "correct": rt % 10 > 1}
            | {"word": ("threat", "safe")[index % 2], "trial_type": "html-keyboard-response"}
            for index, rt in enumerate(random.lognormal(6.4, 0.3, 100).tolist())
        ]
        trials.append({"response": {"age": 18 + person % 40}, "trial_type": "survey"})
        shared = ({"trial_index": at, "time_elapsed": 900 * at + person, "subject": f"s{person}"} for at in range(101))
        content = json.dumps([trial | own for trial, own in zip(trials, shared, strict=True)])
        (folder / "data" / f"{person}.json").write_text(content, encoding="utf-8")
    (folder / "study.yaml").write_text(JSON_FILES, encoding="utf-8")


def people(rows: int) -> pd.DataFrame:
    random, group = np.random.default_rng(2), np.arange(rows) % 3
    scores = (random.normal(4, 1, rows) + group / np.sqrt(rows)).round(2)
    return pd.DataFrame({"id": np.arange(rows), "group": np.array(list("abc"))[group], "score": scores})


def bain(script: str, path: Path) -> Cost | None:
    if not shutil.which("Rscript"):
        return None
    path.with_suffix(".R").write_text(script, encoding="utf-8")
    return command("Rscript", path.with_suffix(".R"), path, HYPOTHESES)


def run() -> Iterator[Row]:
    with scratch() as folder:
        path = Path(folder, "data.csv")
        people(90).groupby("group")["score"].agg(mean="mean", sd="std", n="size").to_csv(path)
        yield Row("`bf`, summaries", command(*REPCODER, "bf", path, HYPOTHESES), bain(BAIN_SUMMARIES, path))
        for rows in (90, 100_000, 1_000_000):
            people(rows).to_csv(path, index=False)
            ours = command(*REPCODER, "bf", path, HYPOTHESES, "--outcome", "score", "--group", "group")
            yield Row(f"`bf`, {rows:,} people", ours, bain(BAIN_RAW, path))
    for rows in (10_000, 1_000_000, 10_000_000):
        with scratch() as folder:
            write_trials(Path(folder, "trials.csv"), rows)
            Path(folder, "study.yaml").write_text(STUDY, encoding="utf-8")
            cost = command(sys.executable, "-c", PREPARE, folder, runs=1 if rows > 1_000_000 else 3)
            yield Row(f"A study's {rows:,} trial rows", cost, note="2 × 2 × 2 mixed, four sites, four exclusion rules")
    for rows in (1_000_000, 10_000_000):
        with scratch() as folder:
            write_joined(Path(folder), rows)
            cost = command(sys.executable, "-c", PREPARE, folder, runs=1 if rows > 1_000_000 else 3)
            yield Row(f"{rows:,} trial rows, joined and reshaped", cost, note="to twice as many; two exclusion rules")
    with scratch() as folder:
        write_json(Path(folder), 3000)
        yield Row("3,000 JSON files", command(sys.executable, "-c", PREPARE, folder, runs=3), note="101 trials each")

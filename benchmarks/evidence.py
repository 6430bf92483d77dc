"""Face-value and mitigated Bayes factors. No peer offers them."""

import csv
import random
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measure import REPCODER, SHARED, Row, call, command, scratch
from coder.study.evidence import evidence

PAIRS = SHARED / "reference" / "rpp-pairs.csv"


def simulated_tests(count: int) -> list[str]:
    """Tests with df from 4 to 30,000, on both sides of significance."""
    rng = random.Random(8)
    tests = []
    for _ in range(count):
        df, t = round(4 * 7500 ** rng.random()), rng.expovariate(0.4)
        r = min(t / (t**2 + df) ** 0.5, 0.99)
        tests.append(rng.choice([f"t({df}) = {t:.2f}", f"F(1, {df}) = {t**2:.2f}", f"r({df}) = {r:.3f}"]))
    return tests


def largest_error() -> float:
    with PAIRS.with_name("rpp-expected.csv").open(encoding="utf-8") as file:
        rows = zip(evidence(PAIRS).to_dict()["pairs"], csv.DictReader(file), strict=True)
        return max(abs(ours[key] / float(row[key]) - 1) for ours, row in rows for key in row if key != "study")


def run() -> Iterator[Row]:
    yield Row("One test, library", call(lambda: evidence("t(31) = 2.27")))
    yield Row("One test, command", command(*REPCODER, "evidence", "t(31) = 2.27"))
    tests = simulated_tests(10_000)
    yield Row("10,000 tests, library", call(lambda: evidence(tests), runs=3))
    with scratch() as folder:
        table = Path(folder) / "pairs.csv"
        with table.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(
                [("study", "original", "replication"), *zip(range(5000), tests, tests[5000:], strict=False)]
            )
        yield Row("5,000 pairs, command", command(*REPCODER, "evidence", table, "--json"))
        if PAIRS.exists():
            counts = evidence(PAIRS).counts()
            strong = "/".join(str(counts[key]) for key in ("original_face_value", "original_mitigated", "replication"))
            note = f"largest relative error {largest_error():.0e}; above 10: {strong}"
            yield Row("The 73 pairs of the Reproducibility Project, library", call(lambda: evidence(PAIRS)), note=note)
            yield Row("Their project report, command", command(*REPCODER, "evidence", PAIRS, "--report", folder))

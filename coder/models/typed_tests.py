"""A test as a person types it into a study file, a table or the command line."""

import math
import re
from dataclasses import replace

from coder.coding.statistics.coefficients import find_results
from coder.coding.statistics.notation import ReportedTest
from coder.errors import UserError

MAX_LENGTH = 2_000
_RUNS_ON = re.compile(r"[.,]\d|[eE][-+]?\d| \d")


def read_test(text: str) -> ReportedTest:
    """The one test in `text`."""
    shown = text if len(text) <= 80 else f"{text[:80]}…"
    if len(text) > MAX_LENGTH:
        raise UserError(f"'{shown}' is longer than {MAX_LENGTH:,} characters. Give the test alone.")
    tests = find_results(text)
    if not tests:
        raise UserError(
            f"'{shown}' cannot be read as a test. Write it with its degrees of freedom, as papers print it: "
            "t(31) = 2.27, F(1, 179) = 8.20 or r(48) = .30."
        )
    if len(tests) > 1:
        raise UserError(f"'{shown}' holds {len(tests)} tests. Give one at a time.")
    if _RUNS_ON.match(text, tests[0].span[1]):
        raise UserError(f"The last number of '{shown}' cannot be read. Write it plainly, as in t(31) = 2.27.")
    return tests[0]


def degrees_of_freedom(test: ReportedTest) -> tuple[float, float] | None:
    """Those of the effect and of the error, if the test is a t, F or r that has them."""
    if test.kind == "F" and test.df1 and test.df2:
        return test.df1, test.df2
    if test.kind in ("t", "r") and test.df1:
        return 1, test.df1
    return None


def as_t(kind: str, value: float, df: float) -> float | None:
    """The statistic on the scale of t (for an F, its root), or None if it cannot have this value."""
    if kind == "F":
        return math.sqrt(value) if value >= 0 else None
    if kind == "r":
        return value * math.sqrt(df / (1 - value**2)) if abs(value) < 1 else None
    return value


def from_t(kind: str, t: float, df: float) -> float:
    """The inverse of `as_t`."""
    return t**2 if kind == "F" else t / math.sqrt(t**2 + df) if kind == "r" else t


def written(test: ReportedTest) -> str:
    """The test without its p value or effect size, in one spelling: F(1, 179) = 8.20."""
    return str(replace(test, p=None, p_relation=None))


def rounding_of(test: ReportedTest) -> float:
    """Half a unit in the last printed place."""
    return 0.5 * 10.0**-test.decimals

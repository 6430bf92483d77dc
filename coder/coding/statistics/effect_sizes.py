"""Whether a printed effect size agrees with its test (formulas from Lakens, 2013)."""

import math
from collections.abc import Callable

from coder.coding.statistics.numbers import show_number
from coder.coding.statistics.reported import Check, ReportedTest

PAIRED = "as for paired scores or one sample"
TWO_GROUPS = "as for two equal groups"
_Formula = Callable[[float], float]


def effect_check(test: ReportedTest) -> Check:
    """A d has several definitions, so one that fits none is no mismatch. A dz or a partial η² has one."""
    formulas = _formulas(test)
    if not formulas or test.effect_size is None or test.relation != "=":
        return Check()
    size, step = abs(test.value), 0.5 * 10**-test.decimals
    printed, margin = abs(test.effect_size), 0.5 * 10**-test.effect_decimals + 1e-9
    for assumption, formula in formulas.items():
        # Some authors cut off where others round.
        if formula(max(size - step, 0)) - 2 * margin < printed <= formula(size + step) + margin:
            return Check("consistent", assumption)
    sizes = {assumption: formula(size) for assumption, formula in formulas.items()}
    gives = " or ".join(f"{show_number(x, test.effect_decimals)} {how}".strip() for how, x in sizes.items())
    is_too_large = test.effect_name == "eta squared" and printed > sizes[""]  # η² is at most the partial one
    is_wrong = is_too_large or test.effect_name in ("dz", "partial eta squared")
    return Check("mismatch" if is_wrong else "unchecked", f"the statistic gives {test.effect_name} = {gives}")


def _formulas(test: ReportedTest) -> dict[str, _Formula]:
    """From the statistic to the effect size, by what that assumes."""
    name = test.effect_name
    effect_df, df = (test.df1, test.df2) if test.kind == "F" else (1, test.df1)
    if test.kind not in ("t", "F") or not effect_df or not df:
        return {}
    power = 1 if test.kind == "F" else 2
    if name in ("partial eta squared", "eta squared"):
        return {"": lambda x: x**power * effect_df / (x**power * effect_df + df)}
    if effect_df != 1 or name not in ("d", "dz"):
        return {}
    paired: dict[str, _Formula] = {PAIRED: lambda x: math.sqrt(x**power / (df + 1))}
    return paired if name == "dz" else {TWO_GROUPS: lambda x: 2 * math.sqrt(x**power / (df + 2))} | paired

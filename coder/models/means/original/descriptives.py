"""The original's descriptives, as they stand once the gaps are filled."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from statistics import fmean
from typing import Any, Literal

from coder.bayes.formatting import number
from coder.errors import UserError

Source = Literal["read", "typed", "reconstructed"]
Quantity = Literal["mean", "sd", "n"]


@dataclass(frozen=True)
class Group:
    """One group, with where each of its numbers came from. A number that could not be found is None."""

    mean: float | None = None
    sd: float | None = None
    n: float | None = None
    sources: dict[str, Source] = field(default_factory=dict)
    page: int | None = None
    assumptions: list[str] = field(default_factory=list)
    rounding: dict[str, float] = field(default_factory=dict)
    """How far the paper's rounding may have moved the mean and the SD."""
    sd_from_test: str = ""
    from_figure: bool = False


@dataclass(frozen=True)
class PairedDifference:
    """The standard error of a difference within participants, from the test that gave it."""

    groups: tuple[str, str]
    se: float
    rounding: float
    test: str


@dataclass(frozen=True)
class OriginalGroups:
    """The original's groups after reconstruction."""

    groups: dict[str, Group]
    blocks: list[list[str]]
    paired: list[PairedDifference]
    assumptions: list[str]
    """Every step of the reconstruction, as sentences for a preregistration."""
    notes: list[str]
    """What was given but could not be used, and why."""

    def paired_difference(self, a: str, b: str) -> PairedDifference | None:
        return next((pair for pair in self.paired if set(pair.groups) == {a, b}), None)

    def difference_se(self, a: str, b: str) -> float:
        """The standard error of the difference between two groups' means."""
        check_groups([a, b], self.groups)
        if any(a in block and b in block for block in self.blocks):
            if pair := self.paired_difference(a, b):
                return pair.se
            raise UserError(
                f"{a} and {b} hold the same participants, so their SDs do not give the standard error of their "
                "difference.",
                remedy="Give both means and the paired t or F(1, df) that compares them, as the key test or as a "
                "result to reconstruct from.",
            )
        return math.hypot(self.mean_se(a), self.mean_se(b))

    def mean_se(self, name: str) -> float:
        """The standard error of a group's mean."""
        group = self.groups[name]
        if group.sd is None or group.n is None:
            raise UserError(
                f"The original's {'SD' if group.sd is None else 'n'} for {name} is missing.",
                remedy="Give it, or give a reported test from which it follows.",
            )
        return group.sd / math.sqrt(group.n)

    def implied_correlation(self, a: str, b: str, se: float) -> float | None:
        """The correlation at which two cells' SDs give this standard error of their difference."""
        first, second = self.groups[a], self.groups[b]
        if first.sd is None or second.sd is None or first.n is None:
            return None
        return (first.sd**2 + second.sd**2 - first.n * se**2) / (2 * first.sd * second.sd)

    def correlation(self) -> float | None:
        """The mean correlation within participants that the paired tests imply."""
        implied = [self.implied_correlation(*pair.groups, pair.se) for pair in self.paired]
        possible = [r for r in implied if r is not None and abs(r) < 1]
        return fmean(possible) if possible else None

    def to_dict(self) -> dict[str, Any]:
        return {**asdict(self), "correlation": self.correlation()}

    def __str__(self) -> str:
        def shown(group: Group, quantity: Quantity) -> str:
            value = getattr(group, quantity)
            text = "?" if value is None else count(value) if quantity == "n" else number(value)
            return text + (" (reconstructed)" if group.sources.get(quantity) == "reconstructed" else "")

        rows = [
            f"{name}: M = {shown(group, 'mean')}, SD = {shown(group, 'sd')}, n = {shown(group, 'n')}"
            for name, group in self.groups.items()
        ]
        return "\n".join([*rows, *self.assumptions, *self.notes])


def check_groups(names: Sequence[str], known: Mapping[str, object]) -> None:
    if unknown := [name for name in names if name not in known]:
        raise UserError(f"'{unknown[0]}' is not a group of the design.", remedy=f"The groups are: {', '.join(known)}.")
    if repeated := [name for name in names if names.count(name) > 1]:
        raise UserError(f"The group '{repeated[0]}' is named twice.", remedy="Name each group once.")


def count(n: float) -> str:
    """A sample size, which an equal split can leave fractional."""
    return number(n).rstrip("0").rstrip(".")


def amount(value: float) -> str:
    """A mean or SD to two decimals, or more where that would leave under two digits."""
    return number(value, max(2, 1 - math.floor(math.log10(abs(value)))) if abs(value) > 1e-9 else 2)

"""The original's descriptives: as a study file gives them, and as they stand once the gaps are filled."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from statistics import fmean
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from coder.bayes.formatting import number
from coder.errors import UserError
from coder.record import Record

Source = Literal["read", "typed", "reconstructed"]
Quantity = Literal["mean", "sd", "n"]
Score = Annotated[float, Field(ge=-1e12, le=1e12)]
Spread = Annotated[float, Field(ge=1e-12, le=1e12)]
Count = Annotated[float, Field(gt=1, le=1e9)]


class Cell(Record):
    """One of the paper's cells that are merged into a group."""

    mean: Score
    """The cell's mean."""
    sd: Spread | None = None
    """Its standard deviation."""
    n: Count | None = None
    """Its number of participants."""


class Descriptive(Record):
    """What is known of one group of the original."""

    mean: Score | None = None
    """The group's mean."""
    sd: Spread | None = None
    """Its standard deviation."""
    se: Spread | None = None
    """The standard error of its mean, which gives the SD once n is known."""
    ci: tuple[Score, Score] | None = None
    """The confidence interval of its mean, such as `[3.69, 4.37]`, which gives the SD once n is known."""
    ci_level: Annotated[float, Field(ge=0.5, lt=1)] = 0.95
    """The level of that interval."""
    n: Count | None = None
    """Its number of participants."""
    page: Annotated[int, Field(ge=1)] | None = None
    """The page from which the numbers were read. Without it they are marked as typed."""
    collapse: list[Cell] = Field(default_factory=list)
    """Cells of the paper to merge into this group, each with its `mean` and, if known, `sd` and `n`."""
    same_participants: bool | None = None
    """Whether the merged cells hold the same people. By default they do in a design with a within factor, unless
    their n differ."""
    note: str = ""
    """Anything that a reader should know about these numbers."""

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.ci and self.ci[0] >= self.ci[1]:
            raise ValueError("ci must run from the lower limit to the upper, such as [3.69, 4.37]")
        if self.ci and self.mean is not None and not self.ci[0] <= self.mean <= self.ci[1]:
            raise ValueError("the mean lies outside its ci. Check that this is the interval of the mean itself")
        if len(self.collapse) == 1:
            raise ValueError("collapse needs at least two cells. Give a single cell as mean, sd and n")
        if self.collapse and self.mean is not None:
            raise ValueError("give either a mean or cells to collapse, not both")
        return self


class Reconstruction(Record):
    """A result of the original from which missing means, SDs or n are worked out."""

    test: str = ""
    """The test as printed, such as `F(2, 81) = 4.97`."""
    groups: list[str] = Field(default_factory=list)
    """The groups that it compares. By default, all."""
    effect: list[str] = Field(default_factory=list)
    """In a factorial design, the factor whose main effect it tests, or the factors whose interaction it tests."""
    error_from_all_groups: bool = False
    """The test compares some groups but takes its error term, and so its degrees of freedom, from all."""
    against: Score | None = None
    """The value against which a one-sample test was made."""
    d: Annotated[float, Field(ge=-100, le=100)] | None = None
    """Cohen's d for these groups."""
    eta_squared: Annotated[float, Field(gt=0, lt=1)] | None = None
    """The effect's η², or its partial η² in a factorial design."""
    total_n: Count | None = None
    """The number of participants in these groups together."""
    halfway: list[str] = Field(default_factory=list)
    """Groups whose unreported mean is taken to lie midway between those of their neighbours."""
    page: Annotated[int, Field(ge=1)] | None = None
    """The page on which the result stands."""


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


@dataclass(frozen=True)
class PairedDifference:
    """The standard error of a difference within participants, from the test that gave it."""

    groups: tuple[str, str]
    se: float
    rounding: float
    test: str


@dataclass(frozen=True)
class Original:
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
                "difference. Give both means, and under original.reconstruct the paired t or F(1, df) that compares "
                f"them: test: t(61) = 5.55, groups: [{a}, {b}]."
            )
        return math.hypot(self.mean_se(a), self.mean_se(b))

    def mean_se(self, name: str) -> float:
        """The standard error of a group's mean."""
        group = self.groups[name]
        if group.sd is None or group.n is None:
            raise UserError(
                f"The original's {'SD' if group.sd is None else 'n'} for {name} is missing. Give it under "
                "original.descriptives, or give a test from which it follows under original.reconstruct."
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
        raise UserError(f"'{unknown[0]}' is not a group of the design. The groups are: {', '.join(known)}.")
    if repeated := [name for name in names if names.count(name) > 1]:
        raise UserError(f"The group '{repeated[0]}' is named twice. Name each group once.")


def half_unit(*values: float) -> float:
    """Half a unit in the last decimal place that these numbers, printed side by side, can have had."""
    decimals = max((len(f"{value:.8f}".rstrip("0").partition(".")[2]) for value in values), default=0)
    return 0.5 * 10.0**-decimals


def count(n: float) -> str:
    """A sample size, which an equal split can leave fractional."""
    return number(n).rstrip("0").rstrip(".")


def amount(value: float) -> str:
    """A mean or SD to two decimals, or more where that would leave under two digits."""
    return number(value, max(2, 1 - math.floor(math.log10(abs(value)))) if abs(value) > 1e-9 else 2)

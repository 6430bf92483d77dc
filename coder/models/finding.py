"""What the original found, as a study file gives it, and what is assumed where it says too little."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from coder.data.design import Name
from coder.record import Record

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


class KeyResult(Record):
    test: str = ""
    """The test of the effect that you replicate, as printed: `t(31) = 2.27`."""
    page: int | None = None
    """Its page in the PDF."""
    effect: str = ""
    """What it compares, in the direction found, as one inequality: `high > low`, `a1 - b1 > a2 - b2`. It gives the
    replication's matching test. With two groups, the original's means tell."""


class Finding(Record):
    result: KeyResult = KeyResult()
    """The result that you replicate."""
    descriptives: dict[Name, Descriptive] = Field(default_factory=dict)
    """What the paper gives for each group."""
    reconstruct: list[Reconstruction] = Field(default_factory=list)
    """Reported tests from which to work out what the paper omits."""


class Assumptions(Record):
    means: dict[Name, float] = Field(default_factory=dict)
    """Means to simulate from, in place of the original's."""
    sd: Annotated[float, Field(gt=0)] | None = None
    """An SD to simulate from, in place of the original's."""
    no_effect: float | None = None
    """The mean of every group if there is no effect, such as chance level. By default, the nearest values to the
    original's that lie on the boundary of the hypotheses."""
    correlation: Annotated[float, Field(gt=-1, lt=1)] | None = None
    """The correlation between a person's scores, where the original's paired tests do not give it."""

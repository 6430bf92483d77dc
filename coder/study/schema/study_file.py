"""What `study.yaml` holds. The reference in the docs is generated from these models."""

from collections import Counter
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from coder.data.design import Design, Name
from coder.data.settings import DataPlan
from coder.models.means.original.reconstruct import Descriptive, Reconstruction
from coder.record import Record, Texts

FORMAT = 1
MAX_N = 1_000_000
MAX_LOOKS = 100
CODER_NAME = r"^\w[\w .-]{0,39}$"


def _lower_case(given: Any) -> Any:
    return given.lower() if isinstance(given, str) else given


AnyCase = BeforeValidator(_lower_case)
Support = Annotated[float, Field(gt=1)]
Size = Annotated[int, Field(ge=2, le=MAX_N)]
Kind = Literal["ordering", "minimal difference", "mean intervals", "difference intervals", "free"]
Form = Literal["recipe", "osf", "aspredicted"]


class KeyResult(Record):
    test: str = ""
    """The test of the effect that you replicate, as printed: `t(31) = 2.27`."""
    page: int | None = None
    """Its page in the PDF."""
    effect: str = ""
    """What it compares, in the direction found, as one inequality: `high > low`, `a1 - b1 > a2 - b2`. It gives the
    replication's matching test. With two groups, the original's means tell."""


class OriginalStudy(Record):
    title: str = ""
    """The paper's title."""
    authors: Texts = Field(default_factory=list)
    """Its authors."""
    year: int | None = None
    """Its year."""
    journal: str = ""
    """Journal, volume and pages."""
    doi: str = ""
    """Its DOI."""
    study: str = ""
    """Which of the paper's studies you replicate, such as `2a`."""
    result: KeyResult = KeyResult()
    """The result that you replicate."""
    descriptives: dict[Name, Descriptive] = Field(default_factory=dict)
    """What the paper gives for each group."""
    reconstruct: list[Reconstruction] = Field(default_factory=list)
    """Reported tests from which to work out what the paper omits."""


class Choice(Record):
    name: Name
    """A short name, such as `H1`."""
    kind: Annotated[Kind, AnyCase] = "free"
    """How the hypothesis is made."""
    formula: str = ""
    """For an ordering, a minimal difference or a free hypothesis: `low < middle < high`."""
    gap: float = Field(default=0.2, gt=0, le=10)
    """For a minimal difference: its size in pooled SDs of the replication data."""
    between: Annotated[Literal["adjacent", "extremes"], AnyCase] = "adjacent"
    """For a minimal difference: between each adjacent pair, or shared over the steps between the extremes."""
    groups: list[Name] = Field(default_factory=list)
    """For intervals: the groups, in order. By default all of them."""
    pairs: list[tuple[Name, Name]] = Field(default_factory=list)
    """For difference intervals: which differences, as `[[a, b], [c, d]]`. By default adjacent groups."""
    level: float = Field(default=95, ge=50, lt=100)
    """For intervals: the confidence level in percent."""
    support: Support | None = None
    """The Bayes factor that would convince you, for or against. Needed to register."""
    statements: Texts = Field(default_factory=list)
    """The coded expectations that it comes from, such as `[E3]`."""
    basis: Annotated[Literal["theory", "results"], AnyCase] | None = None
    """Whether it comes from the paper's theory or from its results. By default, intervals come from results and
    a hypothesis with `statements` from theory; of any other, the documents name no origin."""
    with_original: bool = False
    """Also multiply in the original's Bayes factor. Refused for a hypothesis that comes from the results."""

    @model_validator(mode="after")
    def _settings_fit_the_kind(self) -> Self:
        intervals = self.kind.endswith("intervals")
        applies = {
            "formula": not intervals,
            "gap": self.kind == "minimal difference",
            "between": self.kind == "minimal difference",
            "groups": intervals,
            "level": intervals,
            "pairs": self.kind == "difference intervals",
        }
        for setting, allowed in applies.items():
            default = Choice.model_fields[setting].get_default(call_default_factory=True)
            if not allowed and getattr(self, setting) != default:
                raise ValueError(f"'{setting}' has no effect on the kind '{self.kind}'. Remove it, or change the kind")
        if not intervals and not self.formula:
            raise ValueError(f"the kind '{self.kind}' needs a formula, such as 'formula: low < high'")
        if intervals and self.basis == "theory":
            raise ValueError("intervals come from the original's results, so their basis cannot be theory")
        if self.groups and self.pairs:
            raise ValueError("give either groups or pairs")
        return self


class Comparison(Record):
    hypotheses: list[Name] = Field(min_length=2)
    """The names of hypotheses that compete. They are evaluated together, under one prior."""
    support: Support | None = None
    """The Bayes factor between them that would convince you. If given, it joins the stopping rule."""


class Sampling(Record):
    first_batch: Size | None = None
    """Participants per group before the first look at the data. Needed to register."""
    batch_size: Annotated[int, Field(ge=1, le=MAX_N)] | None = None
    """Participants per group in each further batch. Leave it empty for a fixed sample."""
    maximum: Size | None = None
    """The most participants per group that you can afford."""

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.first_batch and self.maximum and self.maximum < self.first_batch:
            raise ValueError("the maximum is smaller than the first batch. Both count participants per group")
        if len(self.looks) > MAX_LOOKS:
            raise ValueError(f"this makes more than {MAX_LOOKS} looks, which is the limit. Use larger batches")
        return self

    @property
    def looks(self) -> list[int]:
        """The n per group at each look."""
        if not self.first_batch:
            return []
        last = self.maximum or self.first_batch
        return [*range(self.first_batch, last, self.batch_size or last), last]


class Planning(Record):
    shrink: float = Field(default=0.5, gt=0, lt=1)
    """The share of the original's effect in the cautious scenario."""
    target: float = Field(default=0.8, gt=0, lt=1)
    """The chance of reaching the desired support for which the smallest n is found."""
    means: dict[Name, float] = Field(default_factory=dict)
    """Means to simulate from, in place of the original's."""
    sd: Annotated[float, Field(gt=0)] | None = None
    """An SD to simulate from, in place of the original's."""
    no_effect: float | None = None
    """The mean of every group if there is no effect, such as chance level. By default the mean of the means, or
    for one sample the number in `original > result > effect`."""
    correlation: Annotated[float, Field(gt=-1, lt=1)] | None = None
    """The correlation between a person's scores, where the original's paired tests do not give it."""
    simulations: int = Field(default=10_000, ge=100, le=100_000)
    """Simulated studies per scenario."""
    seed: int = Field(default=1, ge=0)
    """The seed of the simulation."""


class Analysis(Record):
    fraction: float = Field(default=3, gt=0, le=100)
    """How much information the prior holds. 3 is advised for replications."""


class Answers(Record):
    data_status: Annotated[Literal["not collected", "collected, not seen", "seen"], AnyCase] | None = None
    """Do any data of the replication exist yet?"""
    effect: str = ""
    """What effect did the original find, in your own words?"""
    importance: str = ""
    """Why is it worth replicating?"""
    original_sample: str = ""
    """Who took part in the original, where and how?"""
    participants: str = ""
    """Who will take part, and how will you recruit and assign them?"""
    materials: str = ""
    """Which materials and measures will you use?"""
    procedure: str = ""
    """What will participants do, step by step?"""
    blinding: str = ""
    """Who will know the conditions and the hypotheses?"""
    differences: str = ""
    """In which ways does your study differ from the original, and could each one matter?"""
    other: str = ""
    """Is there anything else that you want to register?"""


REQUIRED_ANSWERS = ("data_status", "effect", "participants", "procedure")


class Reporting(Record):
    link: str = ""
    """The address of the registration in a public registry."""
    reasons: dict[str, str] = Field(default_factory=dict)
    """Why you deviated from the plan. `repcoder status` gives the key of each deviation."""


class StudyFile(Record):
    format: int
    """The version of this file's format. Do not change it."""
    title: str = ""
    """The title of your replication."""
    authors: Texts = Field(default_factory=list)
    """Its authors."""
    notice: str = ""
    """A line for the top of both documents, such as a warning that the data are simulated."""
    form: Annotated[Form, AnyCase] = "recipe"
    """The order of the preregistration: the Replication Recipe, the OSF form, or a short AsPredicted-style one."""
    coder: str = Field(default="main", pattern=CODER_NAME)
    """The coder whose decisions count: the file `coding/NAME.yaml`."""
    design: Design = Design()
    """The groups and the outcome."""
    original: OriginalStudy = OriginalStudy()
    """The study that you replicate."""
    hypotheses: list[Choice] = Field(default_factory=list, max_length=30)
    """What you will evaluate. Each stands against its complement."""
    comparisons: list[Comparison] = Field(default_factory=list)
    """Hypotheses that also stand against each other."""
    sampling: Sampling = Sampling()
    """How many participants, and when you look."""
    planning: Planning = Planning()
    """The design analysis."""
    analysis: Analysis = Analysis()
    """The prior."""
    data: DataPlan = DataPlan()
    """The replication's data files, and how they become scores."""
    answers: Answers = Answers()
    """The preregistration's questions."""
    report: Reporting = Reporting()
    """What you add after registering."""

    @model_validator(mode="before")
    @classmethod
    def _known_format(cls, given: Any) -> Any:
        version = given.get("format") if isinstance(given, dict) else None
        if version is not None and str(version) != str(FORMAT):
            raise ValueError(f"the study has format {version}, and this repcoder reads {FORMAT}. Install a newer one")
        return given

    @model_validator(mode="after")
    def _names_agree(self) -> Self:
        names = Counter(choice.name for choice in self.hypotheses)
        compared = Counter(name for comparison in self.comparisons for name in comparison.hypotheses)
        if twice := [name for name, count in names.items() if count > 1]:
            raise ValueError(f"two hypotheses are named '{twice[0]}'. Give each its own name")
        if unknown := [name for name in compared if name not in names]:
            raise ValueError(f"comparisons name '{unknown[0]}', but the hypotheses are: {', '.join(names) or 'none'}")
        if twice := [name for name, count in compared.items() if count > 1]:
            raise ValueError(f"'{twice[0]}' is in comparisons twice. Put all its rivals in one comparison")
        return self

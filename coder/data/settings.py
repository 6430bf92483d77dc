"""The `data:` section of study.yaml."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from coder.data.design import Design
from coder.data.tidy import MEANS, Needs
from coder.errors import UserError
from coder.record import Record, Texts, one_or_many

_OF_THE_STUDY = ("files", "participant", "site", "batch")


def _joined(given: Any) -> Any:
    return ", ".join(map(str, given)) if isinstance(given, list | tuple) else given


class DataFile(Record):
    """One data file. A bare path will do."""

    path: str = Field(min_length=1)
    """Where the file lies within the study folder. `data/*.csv` takes every file that matches."""
    site: str = ""
    """The site that collected the whole file."""
    batch: str = ""
    """The batch that the whole file belongs to. Batches count in the order of the files."""
    sheet: str = ""
    """The sheet of an Excel workbook, where several have the columns."""
    columns: dict[str, str] = Field(default_factory=dict)
    """Columns that this file names differently: the plan's name, then the file's."""
    absent: Texts = Field(default_factory=list)
    """Columns that this file lacks, which count as missing in all its rows."""
    decimal: Literal["point", "comma"] | None = None
    """The decimal mark, where the file leaves it open (1,234)."""
    dates: Literal["day-first", "month-first"] | None = None
    """The order of day and month, where the file leaves it open (01/02/2024)."""

    @model_validator(mode="before")
    @classmethod
    def _bare_path(cls, given: Any) -> Any:
        return {"path": given} if isinstance(given, str) else given


class Factor(Record):
    """Where a factor's levels come from. A bare column name will do."""

    column: str = ""
    """The column or expression that holds the level. By default, the column named like the factor."""
    levels: dict[str, Texts] = Field(default_factory=dict)
    """Each level with the code or codes that stand for it in the data, such as `high: 1`."""
    when: dict[str, str] = Field(default_factory=dict)
    """Instead of a column: each level with the condition that marks it, such as `high: filled(Q1)`."""

    @model_validator(mode="before")
    @classmethod
    def _bare_column(cls, given: Any) -> Any:
        return {"column": given} if isinstance(given, str) else given

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if self.when and (self.column or self.levels):
            raise ValueError("give either `when`, or `column` and `levels`, but not both")
        return self


class Recode(Record):
    """A change to the values of some columns, made before anything else uses them."""

    columns: Annotated[str, BeforeValidator(_joined)]
    """The columns, such as `Q1 to Q9, Q12`."""
    missing: Texts = Field(default_factory=list)
    """Codes that mean "no answer" in these columns."""
    labels: dict[str, float] = Field(default_factory=dict)
    """Each answer with its number, such as `Agree: 4`. Any other answer stops the analysis."""
    to: str = ""
    """The new value, in terms of the old `value`, such as `reverse(value, 1, 7)`."""
    where: str = ""
    """Change only the rows that meet this condition."""
    reason: str = ""
    """Why, for the documents."""

    @model_validator(mode="after")
    def _does_something(self) -> Self:
        if not (self.missing or self.labels or self.to):
            raise ValueError("say what changes, with `missing`, `labels` or `to`")
        return self


class Exclusion(Record):
    """A rule that leaves out people or trials."""

    people: str = ""
    """Leave out everyone who meets this condition, such as `age < 18`."""
    trials: str = ""
    """Leave out every row that meets this condition, such as `rt < 200`."""
    reason: str = ""
    """Why, for the documents."""
    if_missing: Literal["keep", "exclude", "stop"] = "keep"
    """What happens where a missing value leaves the condition undecided. Such rows are always counted."""

    @model_validator(mode="after")
    def _one_unit(self) -> Self:
        if bool(self.people) == bool(self.trials):
            raise ValueError("give the condition under either `people` or `trials`, such as `people: age < 18`")
        return self


@dataclass(frozen=True)
class DataDecision:
    """One decision of the plan in plain words, free of participant ids. A sentence leads into its rule."""

    key: str
    topic: Literal["cells", "scoring", "exclusion", "missing", "model"]
    sentence: str
    rule: str = ""


class DataPlan(Record):
    """How the data files become one score a person and group."""

    files: Annotated[list[DataFile], BeforeValidator(one_or_many)] = Field(default_factory=list)
    """The data files, which are stacked. A file with the columns group, mean, sd and n is taken as summaries."""
    participant: Texts = Field(default_factory=list)
    """The column, or columns, that tell people apart within a site. Without it, each row is a person."""
    group: str = ""
    """The column that holds each row's group, by the design's names. For anything else, use `factors`."""
    factors: dict[str, Factor] = Field(default_factory=dict)
    """Where each factor's levels come from. A factor that is left out comes from the column of its own name."""
    outcome: str | dict[str, str] = ""
    """The column or expression that gives the score; or one for each level, where levels have their own columns."""
    trials: Literal["mean", "median", "sum"] | None = None
    """How a person's rows in one group become one score. Without it, repeated rows stop the analysis."""
    site: str = ""
    """The column that names the site."""
    batch: str = ""
    """The column that names the batch."""
    missing_codes: Texts = Field(default_factory=list)
    """Codes that mean "no answer" in every column, such as `-99`. Empty cells and NA always do."""
    recode: list[Recode] = Field(default_factory=list)
    """Changes to columns, in order: labels to numbers, reverse scoring, repairs."""
    scales: dict[str, tuple[float, float]] = Field(default_factory=dict)
    """Columns with the lowest and highest value that they can hold after recoding, such as `Q1 to Q9: [1, 5]`."""
    compute: dict[str, str] = Field(default_factory=dict)
    """Names for expressions, which later expressions can use like columns."""
    exclude: list[Exclusion] = Field(default_factory=list)
    """Exclusion rules, applied in this order."""
    covariates: Texts = Field(default_factory=list)
    """Numeric columns or expressions to adjust the means for."""
    correlation: Annotated[float, Field(gt=-1, lt=1)] | None = None
    """For summaries of a within-subject design: the correlation between a person's scores."""

    public_columns: Texts = Field(default_factory=list)
    """Columns that hold categories and never ids, so that documents may show the values that rules name."""
    is_withheld: bool = False
    """Marks a copy in which ids and file names are replaced, such as a bundle's. It cannot be run."""

    def before_data(self) -> Self:
        return self.model_copy(update={"files": []})

    def withheld(self, design: Design | None = None) -> Self:
        return self.before_data()

    def file_changes(self) -> list[str]:
        changes = []
        for number, file in enumerate(self.files, 1):
            own = [f"{name} is read from {other}" for name, other in file.columns.items()]
            own += [f"{name} is taken as missing" for name in file.absent]
            changes += [f"{change} in data file {number}" for change in own]
        return changes

    @property
    def reads_raw_data(self) -> bool:
        return bool(self.outcome)

    def with_claim(self, own: "DataPlan") -> "DataPlan":
        """The study's plan with a claim's own added: lists are appended, mappings merged, single values replaced."""
        for setting in _OF_THE_STUDY:
            if getattr(own, setting):
                remedy = "Set it once, for all claims."
                raise UserError("This belongs to the study, not to one claim.", remedy=remedy, place=(setting,))
        for index, rule in enumerate(own.exclude):
            if rule.people:
                remedy = "Exclude them for all claims, or leave out their trials in this one."
                raise UserError("A claim cannot exclude people.", remedy=remedy, place=("exclude", index))
        merged = {}
        for setting in own.model_dump(exclude_defaults=True):
            shared, added = getattr(self, setting), getattr(own, setting)
            if isinstance(added, list):
                added = [*shared, *added]
            elif isinstance(added, dict) and isinstance(shared, dict):
                added = shared | added
            merged[setting] = added
        return self.model_copy(update=merged)

    def check(self, design: Design, needs: Needs = MEANS) -> None:
        """Raise UserError for whatever is wrong before there are any data."""
        from coder.data.rules.recipe import compile_plan

        compile_plan(self, design, needs)

    def describe(self, design: Design, needs: Needs = MEANS) -> list[DataDecision]:
        """The plan as sentences for the preregistration and the report."""
        from coder.data.words.decisions import describe

        return describe(self, design, needs)

"""Data that are ready for analysis, with an account of how they came to be so."""

import re
from dataclasses import asdict, dataclass, field
from typing import TYPE_CHECKING, Any, Literal, Protocol

from coder.bayes.display import Displayed, Table
from coder.bayes.estimates import Estimates
from coder.errors import UserError

if TYPE_CHECKING:
    from pandas import DataFrame


@dataclass(frozen=True)
class FlowStep:
    label: str
    unit: Literal["trials", "people"]
    removed: int
    undecided: int
    """How many met a missing value in the rule."""
    n: dict[str, int]
    """The people in each cell after this step."""


@dataclass(frozen=True)
class Range:
    """A column at one site, as the files hold it. Columns that are not used as numbers have no min and max."""

    site: str
    column: str
    min: float | None
    max: float | None
    missing: int
    rows: int


class Estimator(Protocol):
    def __call__(self, site: str | None, batches: list[str] | None) -> Estimates:
        """The estimates from one site or all, and from the first batches or all."""


@dataclass(frozen=True, repr=False, eq=False)
class Prepared(Displayed):
    scores: "DataFrame | None"
    """One row a person and cell: person, cell, score, site, batch and the covariates. None for summaries."""
    sites: list[str]
    batches: list[str]
    flow: list[FlowStep]
    ranges: list[Range]
    notes: list[str]
    hashes: dict[str, str]
    _estimator: Estimator = field(repr=False)

    def estimates(self, *, site: str | None = None, through_batch: str | None = None) -> Estimates:
        for kind, name, known in (("site", site, self.sites), ("batch", through_batch, self.batches)):
            if name is not None and name not in known:
                raise UserError(f"The data have no {kind} '{name}'. They have: {', '.join(known) or 'none'}.")
        if through_batch is None or through_batch == self.batches[-1]:
            return self._estimator(site, None)
        return self._estimator(site, self.batches[: self.batches.index(through_batch) + 1])

    def _public_names(self) -> dict[str, str]:
        """With one file a person, a file's name is as good as an id, so results number the files instead."""
        personal = self.scores is not None and len(self.hashes) >= self.scores["person"].nunique()
        return {name: f"file {number}" if personal else name for number, name in enumerate(self.hashes, 1)}

    def to_dict(self) -> dict[str, Any]:
        public = self._public_names()
        any_name = re.compile("|".join(map(re.escape, sorted(public, key=len, reverse=True))))
        return {
            "flow": list(map(asdict, self.flow)),
            "ranges": list(map(asdict, self.ranges)),
            "sites": self.sites,
            "batches": self.batches,
            "notes": [any_name.sub(lambda name: public[name[0]], note) for note in self.notes],
            "hashes": {public[name]: digest for name, digest in self.hashes.items()},
        }

    def _content(self) -> list[str | Table]:
        flow = [["Step", "Removed", "Undecided", *self.flow[0].n]]
        for step in self.flow:
            removed = f"{step.removed:,} {step.unit}" if step.removed else ""
            flow.append([step.label, removed, str(step.undecided or ""), *map(str, step.n.values())])
        ranges = [["Column", "Site", "Min", "Max", "Missing"]]
        for each in self.ranges:
            ends = ("" if end is None else f"{end:g}" for end in (each.min, each.max))
            ranges.append([each.column, each.site, *ends, str(each.missing)])
        return [flow, ranges, *(f"Note: {note}" for note in self.notes)]

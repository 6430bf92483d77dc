"""A coder's decisions on the paper's sentences: the file `coding/NAME.yaml`."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, RootModel

from coder.coding.agreement import cohen_kappa
from coder.record import Record, Texts
from coder.study.schema.claim import AnyCase

HEADER = """\
# One coder's decisions. E1, E2, ... may state an expectation; T1, T2, ... may report a test.
# Write "decision: accept" or "decision: reject". Link an accepted expectation to the accepted
# reports that test it, as in "tested_by: [T2, T3]". To add a sentence, copy an entry and
# give it a new number. `repcoder code` does all of this on the paper's own pages.
"""
_SPELLINGS = {"accepted": "accept", "yes": "accept", "rejected": "reject", "no": "reject"}


def _usual_spelling(given: Any) -> Any:
    return _SPELLINGS.get(given.lower(), given.lower()) if isinstance(given, str) else given


Decision = Annotated[Literal["accept", "reject"], BeforeValidator(_usual_spelling)]


class Statement(Record):
    kind: Annotated[Literal["expectation", "test"], AnyCase]
    """Whether the sentence may state an expectation or report a test."""
    page: int = Field(ge=1)
    """Its page in the PDF."""
    study: str = ""
    """The study in whose part of the paper it stands."""
    quote: str = Field(min_length=1)
    """The sentence as it was read."""
    rule: str = ""
    """The rule that flagged it. Empty if a person added it."""
    decision: Decision | None = None
    """This coder's own decision."""
    settled: Decision | None = None
    """The decision after discussion with a second coder. It counts in the plan; agreement is computed without it."""
    corrected: str = ""
    """The sentence as printed, if it was misread."""
    tested_by: Texts = Field(default_factory=list)
    """For an expectation: the reports that test it."""
    note: str = ""
    """The coder's note."""

    @property
    def text(self) -> str:
        return self.corrected or self.quote

    @property
    def accepted(self) -> bool:
        return (self.settled or self.decision) == "accept"

    @property
    def key(self) -> tuple[str, int, str]:
        """The same for two coders, and for two readings that differ in spacing or symbols."""
        return self.kind, self.page, re.sub(r"[^a-z0-9]", "", unicodedata.normalize("NFKD", self.quote).lower())


class Coding(RootModel[dict[Annotated[str, Field(pattern=r"^\w[\w-]*$")], Statement]]):
    pass


def next_id(taken: Iterable[str], kind: str) -> str:
    letter = kind[0].upper()
    numbers = [int(name[1:]) for name in taken if name[0] == letter and name[1:].isdecimal()]
    return f"{letter}{max(numbers, default=0) + 1}"


def flagged(scan: Mapping[str, Any], study: str = "") -> dict[str, dict[str, Any]]:
    """Undecided entries for a scan's flagged sentences: those of one study and those that belong to none."""
    entries: dict[str, dict[str, Any]] = {}
    for kind in ("expectation", "test"):
        for sentence in scan["sentences"]:
            if kind in sentence["flags"] and (not study or sentence["study"] in (None, study)):
                entries[next_id(entries, kind)] = {
                    "kind": kind,
                    "page": sentence["page"],
                    **({"study": sentence["study"]} if sentence["study"] else {}),
                    "quote": sentence["text"],
                    "rule": sentence["rules"][kind],
                    "decision": None,
                    **({"tested_by": []} if kind == "expectation" else {}),
                }
    return entries


@dataclass(frozen=True)
class Disagreement:
    first: Statement | None
    second: Statement | None
    """None where that coder never had the sentence before them."""


@dataclass(frozen=True)
class Agreement:
    sentences: int
    kappa: float | None
    disagreements: list[Disagreement]

    @property
    def unsettled(self) -> list[Disagreement]:
        return [pair for pair in self.disagreements if not (pair.first and pair.first.settled)]


def agreement(first: Iterable[Statement], second: Iterable[Statement]) -> Agreement:
    """Over sentences that both decided. A sentence that only one coder added counts as the other's rejection."""
    ours, theirs = ({statement.key: statement for statement in coded} for coded in (first, second))
    votes, disagreements = [], []
    for key, either in (ours | theirs).items():
        pair = ours.get(key), theirs.get(key)
        decisions = [one.decision if one and one.decision else None if either.rule else "reject" for one in pair]
        if None not in decisions and any(one and one.decision for one in pair):
            votes.append([decision == "accept" for decision in decisions])
            if decisions[0] != decisions[1]:
                disagreements.append(Disagreement(*pair))
    kappa = cohen_kappa([vote[0] for vote in votes], [vote[1] for vote in votes]) if votes else None
    return Agreement(len(votes), kappa, disagreements)

"""A coder's decisions on the paper's sentences: the file `coding/NAME.yaml`."""

import hashlib
import re
import unicodedata
from collections.abc import Iterable
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, RootModel

from coder.coding.extraction import Extraction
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
    """The study that it belongs to. It is set aside while you replicate another."""
    quote: str = Field(min_length=1)
    """The sentence as it was read."""
    rule: str = ""
    """The rule that flagged it. Empty if a person added it."""
    decision: Decision | None = None
    """This coder's own decision."""
    blind: Decision | None = None
    """The decision as it stood when the coders first compared theirs. Agreement is computed from it."""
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
    def key(self) -> str:
        """What a statement is known by. Its number is only a label within one file."""
        return f"{self.kind} {spot(self.page, self.quote)}"

    def belongs_to(self, study: str) -> bool:
        return in_study(self.study, study)


def in_study(own: str | None, chosen: str) -> bool:
    """The paper's general parts belong to each of its studies."""
    return not (own and chosen) or own.lower() == chosen.lower()


def folded(text: str) -> str:
    """Without what two readings of a sentence may differ in."""
    return re.sub(r"[^a-z0-9]", "", unicodedata.normalize("NFKD", text).lower())


def spot(page: int, quote: str) -> str:
    """A sentence's place in the paper: its page and its wording. It is the same for every coder."""
    return f"{page} {hashlib.sha256((folded(quote) or quote).encode(errors='replace')).hexdigest()[:10]}"


class Coding(RootModel[dict[Annotated[str, Field(pattern=r"^\w[\w-]*$")], Statement]]):
    pass


def next_id(taken: Iterable[str], kind: str) -> str:
    letter = kind[0].upper()
    numbers = [int(name[1:]) for name in taken if name[0] == letter and name[1:].isdecimal()]
    return f"{letter}{max(numbers, default=0) + 1}"


def flagged(scan: Extraction, study: str = "") -> dict[str, dict[str, Any]]:
    """Undecided entries for a scan's flagged sentences: those of one study and those that belong to none."""
    entries: dict[str, dict[str, Any]] = {}
    for flag in sorted(scan.flags, key=lambda flag: (flag.kind, flag.sentence)):
        sentence = scan.paper.sentences[flag.sentence]
        if in_study(sentence.study, study):
            entries[next_id(entries, flag.kind)] = {
                "kind": flag.kind,
                "page": sentence.page,
                **({"study": sentence.study} if sentence.study else {}),
                "quote": sentence.quotation,
                "rule": flag.rule,
                "decision": None,
                **({"tested_by": []} if flag.kind == "expectation" else {}),
            }
    return entries

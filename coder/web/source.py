"""A study's paper while it is served: its scan, and its sentences by their place."""

import threading
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Literal

from coder.coding.scanned import Scan
from coder.errors import UserError
from coder.papers.paper import Paper
from coder.study.schema.statements import Statement, folded, spot
from coder.study.storage.folder import PAPER, StudyFolder
from coder.web import reader_tasks
from coder.web.readers import Readers

KINDS: tuple[Literal["expectation", "test"], ...] = ("expectation", "test")
# A quotation that was typed, or read by another release, stands where this share of its words does.
SHARED_WORDS = 0.7


@dataclass(frozen=True)
class Source:
    scan: Scan
    trouble: str = ""
    """Why there is no paper. The rest of the study can still be worked on."""

    @cached_property
    def spots(self) -> list[str]:
        return [spot(sentence.page, sentence.quotation) for sentence in self.scan.paper.sentences]

    @cached_property
    def _first_at(self) -> dict[str, int]:
        return {place: index for index, place in reversed(list(enumerate(self.spots)))}

    @cached_property
    def statements(self) -> dict[str, Statement]:
        """Every sentence as an undecided statement of each kind. A flagged one has its rule."""
        rules = {(flag.kind, self.spots[flag.sentence]): flag.rule for flag in self.scan.flags}
        sentences = {place: self.scan.paper.sentences[index] for place, index in self._first_at.items()}
        return {
            f"{kind} {place}": Statement(
                kind=kind, page=one.page, study=one.study or "", quote=one.quotation, rule=rules.get((kind, place), "")
            )
            for kind in KINDS
            for place, one in sentences.items()
            if one.text.strip()
        }

    def sentence_of(self, page: int, quote: str) -> int | None:
        if (exact := self._first_at.get(spot(page, quote))) is not None:
            return exact
        words = [word for word in map(folded, quote.split()) if len(word) > 2]
        texts = {i: folded(one.text) for i, one in enumerate(self.scan.paper.sentences) if one.page == page}
        shared = {index: sum(word in text for word in words) for index, text in texts.items()}
        best = max(shared, key=shared.__getitem__, default=None)
        return best if best is not None and words and shared[best] >= SHARED_WORDS * len(words) else None


@lru_cache(maxsize=8)
def _source(folder: Path, version: tuple[int, int] | None, readers: Readers) -> Source:
    try:
        kept = StudyFolder(folder).kept_scan()
        return Source(kept or Scan.restored(readers.run(reader_tasks.scanned, folder)))
    except UserError as error:
        return Source(Scan(folder / PAPER, Paper(None, (), None, None, (), ()), (), (), ()), str(error))


_reading: dict[Path, threading.Lock] = {}


def source_of(folder: StudyFolder, readers: Readers) -> Source:
    pdf = folder.file(PAPER)
    version = (pdf.stat().st_mtime_ns, pdf.stat().st_size) if pdf.is_file() else None
    with _reading.setdefault(folder.path, threading.Lock()):
        return _source(folder.path, version, readers)

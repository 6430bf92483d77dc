"""Free text that YAML has cut short at a `#`."""

import re

from coder.errors import Offer, Place, UserError
from coder.study.schema.study_file import StudyFile
from coder.study.storage import yamltext
from coder.study.storage.yamlfile import Document

_FREE_TEXT = {"title", "notice", "journal", "authors", "reason", "note", "answers", "report"}
# A comment has a space after its mark, or is set off by several. "#2", "# 2" and "the # of" are part of a sentence.
_RUNS_ON = r" (#(?:[^\s#]| \d| of ).*)"


def _is_free_text(place: Place) -> bool:
    return place[-1] != "data_status" and (not _FREE_TEXT.isdisjoint(place) or place[-2:] == ("design", "outcome"))


def require_whole_texts(document: Document[StudyFile]) -> None:
    """Reading accepts such a file, so that stored studies open. No new document is made from it."""
    parsed, lines = yamltext.parse(document.text), document.text.split("\n")
    starts = sorted({*parsed.lines.values(), len(lines) + 1})
    for place, line in parsed.lines.items():
        value = parsed.values
        for step in place:
            value = value[step]  # type: ignore[index]
        if isinstance(value, dict | list) or not _is_free_text(place):
            continue
        text, entry = value or "", "\n".join(lines[line - 1 : starts[starts.index(line) + 1] - 1])
        last_word = text.split()[-1] if text.strip() else f"{place[-1]}:"
        if (cut := re.search(re.escape(last_word) + _RUNS_ON, entry)) and cut[1].strip() not in text:
            offers = [Offer("It is part of the text", place, f"{text} {cut[1]}".strip())]
            cause = f"'{cut[1].strip()[:60]}' is read as a comment, so this text would be cut short."
            remedy = "Put the whole text in quotation marks. If it is a comment, put two spaces before the #."
            raise document.locate(UserError(cause, remedy=remedy, place=place, offers=offers))

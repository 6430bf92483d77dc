"""A list of references that has no heading."""

import re
from itertools import islice

from coder.papers.text.paragraphs import Paragraph

LONGEST_ENTRY = 5
"""In lines."""
LINES_LOOKED_AT = 3 * LONGEST_ENTRY
_SURNAME = r"(?:(?:v[ao]n|de[rn]?|d[aiu]|l[ae]) ){0,2}[A-ZÀ-Þ][^\W\d_]*(?:[’' -][A-ZÀ-Þ]?[^\W\d_]+)?"
_AUTHOR = (
    rf"{_SURNAME}, [A-ZÀ-Þ](?:\.|[^\W\d_]+(?: [A-Z])?(?:\. \d{{4}}|\.?, (?:and )?[A-Z]))"  # Lind, A.
    rf"|{_SURNAME} [A-Z]{{1,3}}(?:[,.]| \(\d| et al)"  # Lind AB,
    rf"|(?:[A-Z]\.[ -]?)+{_SURNAME}(?:[,.]| et al| and | & )"  # A. B. Lind,
)
_ENTRY = re.compile(rf"(?:\[?\d{{1,3}}[.\])]? ?)?(?:{_AUTHOR})")
_YEAR = re.compile(r"\b(?:19|20)\d\d[a-z]?(?:\)|[.;,])")
_PAGES = re.compile(r"\d ?[–-] ?\d|\bdoi\b|Press\b")


def begins_references(paragraphs: list[Paragraph], i: int) -> bool:
    """Whether this paragraph opens like an entry, and two more entries follow at once, with years and pages."""
    first = paragraphs[i]
    if first.kind not in ("body", "heading", "footnote") or not _ENTRY.match(first.lines[0].text):
        return False
    # An entry's first words may have been taken for a run-in heading, which shares its line with what follows.
    lines = dict.fromkeys(line for paragraph in paragraphs[i : i + 2 * LINES_LOOKED_AT] for line in paragraph.lines)
    texts = [line.text for line in islice(lines, LINES_LOOKED_AT)]
    entries = [number for number, text in enumerate(texts) if _ENTRY.match(text)]
    if len(entries) < 3 or entries[1] > LONGEST_ENTRY:
        return False
    first_entry, whole = " ".join(texts[: entries[1]]), " ".join(texts)
    return bool(_YEAR.search(first_entry)) and len(_YEAR.findall(whole)) >= 3 and len(_PAGES.findall(whole)) >= 2

"""The runs of every page, from the PDF's text or from its pictures."""

from pathlib import Path
from typing import NamedTuple

import pypdfium2 as pdfium

from coder.papers.fonts.glyphs import decode
from coder.papers.layout.sheet import Sheet
from coder.papers.pdf import ocr
from coder.papers.pdf.opening import TextPages
from coder.papers.pdf.runs import Fonts, read_sheets

_MISREADING = "Letters, digits and signs may be misread, so check each number against the page."


class Pages(NamedTuple):
    sheets: list[list[Sheet]]
    """For each page with text, its sheets, the fullest first."""
    sizes: tuple[tuple[float, float], ...]
    warnings: tuple[str, ...]


def read_pages(document: pdfium.PdfDocument, path: Path) -> Pages:
    pages: dict[int, list[Sheet]] = {}
    fonts, text_pages, sizes = Fonts(), TextPages(document), []
    pictured, recognised = [], []
    for number in range(1, len(document) + 1):
        page = text_pages[number].page
        sizes.append(page.get_size())
        pages[number] = read_sheets(text_pages[number], number, fonts)
        if ocr.needs_reading(page, pages[number]):
            pictured.append(number)
        elif ocr.has_hidden_text(page):
            recognised.append(number)
    warnings = []
    # A few pictures among pages of text are figures.
    if pictured and 2 * len(pictured) >= sum(bool(pages[number]) or number in pictured for number in pages):
        pages |= {sheet.page: [sheet] for sheet in ocr.read_scans(document, path, pictured)}
        warnings.append(f"This paper is a scan, read by Tesseract. {_MISREADING}")
    else:
        if unread := [number for number in pictured if not ocr.has_caption(pages[number])]:
            warnings.append(f"No text could be read on {_listed(unread)}. Look there for results yourself.")
        pictured = []
    if recognised:
        ocr.even_out([sheet for number in recognised for sheet in pages[number]])
        warnings.append(f"This paper is a scan, with text that a program recognised. {_MISREADING}")
    typeset = pages.keys() - {*pictured, *recognised}
    decode(text_pages, path, [sheet for number in sorted(typeset) for sheet in pages[number]])
    with_text = ([sheet for sheet in sheets if sheet.runs] for sheets in pages.values())
    return Pages([sheets for sheets in with_text if sheets], tuple(sizes), tuple(warnings))


def _listed(numbers: list[int]) -> str:
    if len(numbers) == 1:
        return f"page {numbers[0]}"
    return f"pages {', '.join(map(str, numbers[:-1]))} and {numbers[-1]}"

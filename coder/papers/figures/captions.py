"""Where a paper's figures are, by their captions."""

import re
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import pypdfium2 as pdfium

from coder.papers.paper import Box
from coder.papers.pdf.opening import opened

_CAPTION = re.compile(r"^(?:Fig(?:ure|\.)?|FIG(?:URE|\.)?) ?(S?\d+)(?: ?[.:|] |\.?\r?$| +(?=[A-Z]))", re.MULTILINE)
_ON_ERROR_BARS = re.compile(
    r"[^.]*(?:error bars?|whiskers|bars (?:represent|indicate|show|denote))[^.]*\.?", re.IGNORECASE
)
_HYPHEN = "\ufffe"
"""PDFium's mark for a word that is broken over two lines."""
_LONGEST_CAPTION = 900
_SMALLEST_PICTURE = 70
_FURTHEST_PICTURE = 60
_MARGIN = 10
"""In points, like the two above."""


@dataclass(frozen=True)
class CaptionedFigure:
    label: str
    caption: str
    """Its first line."""
    on_error_bars: str
    """What the caption says of them."""
    box: Box
    """Its picture, or the whole page where it is drawn in lines."""


def figures_of(path: Path) -> list[CaptionedFigure]:
    found: dict[str, CaptionedFigure] = {}
    with opened(path) as document:
        for number in range(1, len(document) + 1):
            with closing(document[number - 1]) as page:
                # A manuscript lists its captions first, and a sentence can start like one.
                found |= {figure.label: figure for figure in _on_page(page, number)}
    return sorted(found.values(), key=lambda figure: (figure.box.page, len(figure.label), figure.label))


def _on_page(page: pdfium.PdfPage, number: int) -> list[CaptionedFigure]:
    letters, figures = page.get_textpage(), []
    text = letters.get_text_range().replace("\xa0", " ")
    for match in _CAPTION.finditer(text):
        rest = _CAPTION.split(text[match.end() : match.end() + _LONGEST_CAPTION])[0].strip()
        said = _ON_ERROR_BARS.search(" ".join(rest.replace(_HYPHEN, "").split()))
        index = max(pdfium.raw.FPDFText_GetCharIndexFromTextIndex(letters, match.start()), 0)
        box = _picture_beside(page, number, letters.get_charbox(index)[3])
        figures.append(
            CaptionedFigure(f"Figure {match[1]}", rest.partition("\r")[0], said[0].strip() if said else "", box)
        )
    return figures


def _picture_beside(page: pdfium.PdfPage, number: int, caption: float) -> Box:
    """PDF coordinates count upwards, from the corner of the page's box."""
    origin, _, _, summit = page.get_bbox()
    pictures = [] if page.get_rotation() else page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE], max_depth=1)
    near = [
        Box(
            number, left - origin - _MARGIN, summit - top - _MARGIN, right - origin + _MARGIN, summit - bottom + _MARGIN
        )
        for left, bottom, right, top in (picture.get_bounds() for picture in pictures)
        if min(right - left, top - bottom) > _SMALLEST_PICTURE
        and bottom - _FURTHEST_PICTURE < caption < top + _FURTHEST_PICTURE
    ]
    return near[0] if len(near) == 1 else Box(number, 0, 0, *page.get_size())

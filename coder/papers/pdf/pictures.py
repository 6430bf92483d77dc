"""Pictures of pages."""

import io
from contextlib import closing
from pathlib import Path

import pypdfium2 as pdfium
from PIL.Image import Image

from coder.errors import UserError
from coder.papers.pdf.opening import opened

LONGEST_SIDE = 5000
"""In pixels. A poster is drawn at a smaller scale than was asked for."""


def page_picture(path: Path, page: int, scale: float) -> bytes:
    """A page as PNG, at `scale` pixels to the point. Safe to call from several threads."""
    if not scale > 0:
        raise UserError(f"A page cannot be drawn at scale {scale}.", remedy="Give a positive number.")
    with opened(path) as document:
        if not 1 <= page <= len(document):
            raise UserError(f"{path.name} has no page {page}.", remedy=f"Its pages are 1 to {len(document)}.")
        picture = draw(document, page, scale)
    png = io.BytesIO()
    picture.save(png, "PNG", compress_level=1)
    return png.getvalue()


def draw(document: pdfium.PdfDocument, page: int, scale: float, *, grey: bool = False) -> Image:
    with closing(document[page - 1]) as loaded:
        scale = min(scale, LONGEST_SIDE / max(loaded.get_size()))
        with closing(loaded.render(scale=scale, grayscale=grey)) as bitmap:
            picture: Image = bitmap.to_pil().copy()
    return picture

"""Opening a PDF, with a clear word on why one cannot be opened."""

import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import pypdfium2 as pdfium

from coder.errors import UserError

MOST_PAGES = 2000
MOST_MEGABYTES = 500
PAGES_KEPT_OPEN = 16
# PDFium must not be entered from two threads at once, not even for different files.
_PDFIUM = threading.RLock()


@contextmanager
def opened(path: Path) -> Iterator[pdfium.PdfDocument]:
    _check_file(path)
    with _PDFIUM:
        try:
            with closing(pdfium.PdfDocument(path)) as document:
                if len(document) > MOST_PAGES:
                    raise UserError(
                        f"{path.name} has {len(document):,} pages, and the limit is {MOST_PAGES:,}.",
                        remedy="Save the pages that you need as a PDF of their own.",
                    )
                yield document
        except pdfium.PdfiumError as error:
            if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
                raise UserError(
                    f"{path.name} is encrypted.", remedy="Open it with its password and save a copy without one."
                ) from error
            raise UserError(f"{path.name} is damaged.", remedy="Download it again.") from error


class TextPages:
    """Pages with their text, loaded when asked for. An article's stay open, since its glyphs are looked at later."""

    def __init__(self, document: pdfium.PdfDocument) -> None:
        self._document = document
        self._open: dict[int, pdfium.PdfTextPage] = {}

    def of_page(self, number: int) -> pdfium.PdfTextPage:
        if number not in self._open:
            # The new page is loaded first, so that the fonts that it shares with the old one stay loaded.
            self._open[number] = self._document[number - 1].get_textpage()
            if len(self._open) > PAGES_KEPT_OPEN:
                self._open.pop(list(self._open)[-2]).page.close()
        return self._open[number]


def _is_whole(path: Path) -> bool:
    """Whether the file ends as a PDF does. PDFium opens some cut-off files, and shows their lost pages as blank."""
    with path.open("rb") as file:
        file.seek(max(0, path.stat().st_size - 65536))
        tail = file.read()
    return tail.rfind(b"%%EOF") > tail.rfind(b"endobj")


def _check_file(path: Path) -> None:
    try:
        with path.open("rb") as file:
            start = file.read(1024)
    except OSError as error:
        raise UserError(f"{path} cannot be read: {error.strerror}.", remedy="Check the name of the file.") from error
    if not start:
        raise UserError(f"{path.name} is empty.", remedy="Download it again.")
    if b"%PDF-" not in start:
        if b"<html" in start.lower() or b"<!doctype html" in start.lower():
            raise UserError(
                f"{path.name} is a web page, not a PDF.", remedy="Download the article with the site's PDF link."
            )
        raise UserError(f"{path.name} is not a PDF.", remedy="Save or export the paper as a PDF.")
    if path.stat().st_size > MOST_MEGABYTES * 1e6:
        raise UserError(
            f"{path.name} is larger than the limit of {MOST_MEGABYTES} MB.",
            remedy="Save the pages that you need as a PDF of their own.",
        )
    if not _is_whole(path):
        raise UserError(f"{path.name} is cut off before its end.", remedy="Download it again.")

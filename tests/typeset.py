"""PDFs that the tests make for themselves."""

from pathlib import Path

import typst


def typeset(path: Path, typst_source: str) -> Path:
    """Write a PDF with Typst's own fonts, so that it is the same on every machine."""
    path.write_bytes(typst.compile(typst_source.encode("utf-8"), ignore_system_fonts=True))
    return path

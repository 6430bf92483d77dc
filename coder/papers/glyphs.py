"""What the characters of symbol fonts stand for."""

import pypdfium2 as pdfium

from coder.papers.sheet import Sheet


def decode(document: pdfium.PdfDocument, sheets: list[Sheet]) -> None:
    table = str.maketrans({"¼": "=", "þ": "+", "ﬁ": "fi", "ﬂ": "fl"})
    for sheet in sheets:
        for run in sheet.runs:
            run.text = run.text.translate(table).encode("utf-16", "surrogatepass").decode("utf-16", "replace")

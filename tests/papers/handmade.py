"""PDFs written operator by operator, for the font encodings that no typesetter of today produces."""

from pathlib import Path

# Strokes in a square of 1000 units, as a symbol font draws them.
DRAWINGS = {
    "=": "70 350 m 710 350 l 70 160 m 710 160 l",
    "−": "70 255 m 710 255 l",
    "<": "690 520 m 90 255 l 690 -10 l",
    ">": "90 520 m 690 255 l 90 -10 l",
    "≤": "690 640 m 90 390 l 690 140 l 90 0 m 690 0 l",
    "+": "110 255 m 670 255 l 390 535 m 390 -25 l",
    "±": "110 380 m 670 380 l 390 640 m 390 120 l 110 20 m 670 20 l",
    "×": "150 495 m 630 15 l 150 15 m 630 495 l",
    "scribble": "0 -200 m 700 900 l 0 900 l 300 -200 l 700 400 l 0 500 l",
}


def stream(content: str) -> str:
    return f"<< /Length {len(content)} >>\nstream\n{content}\nendstream"


def named_font(name: str, differences: str = "") -> list[str]:
    """A font that the PDF names and does not carry."""
    widths = " ".join(["600"] * 256)
    return [
        f"<< /Type /Font /Subtype /Type1 /BaseFont /{name} /FirstChar 0 /LastChar 255 /Widths [{widths}] "
        f"/Encoding << /BaseEncoding /WinAnsiEncoding /Differences [{differences}] >> >>"
    ]


def drawn_font(name: str, glyphs: dict[int, str], unicodes: dict[int, int] | None = None) -> list[str]:
    """A font that draws DRAWINGS[glyph] for each code, and says that the code means `unicodes[code]`, or nothing."""
    differences = " ".join(f"{code} /x{code}x" for code in glyphs)
    procedures = " ".join(f"/x{code}x {7 + i} 0 R" for i, code in enumerate(glyphs))
    pairs = " ".join(f"<{code:02X}> <{meant:04X}>" for code, meant in (unicodes or {}).items())
    mapping = f"1 begincodespacerange <00> <FF> endcodespacerange {len(unicodes or {})} beginbfchar {pairs} endbfchar"
    return [
        f"<< /Type /Font /Subtype /Type3 /BaseFont /{name} /FontBBox [0 -250 780 950] /FontMatrix [.001 0 0 .001 0 0] "
        f"/FirstChar 0 /LastChar 255 /Widths [{' '.join(['780'] * 256)}] /CharProcs << {procedures} >> "
        f"/Encoding << /Differences [{differences}] >> {'/ToUnicode 6 0 R' if unicodes else ''} >>",
        stream(f"begincmap {mapping} endcmap"),
        *(stream(f"780 0 0 -250 780 950 d1 50 w {DRAWINGS[glyph]} S") for glyph in glyphs.values()),
    ]


def _shown(part) -> str:
    if isinstance(part, float):
        return f"[{-1000 * part}] TJ"
    if isinstance(part, str):
        return f"/T 10 Tf <{part.encode('cp1252').hex()}> Tj"
    return f"/S 10 Tf <{(bytes([part]) if isinstance(part, int) else part).hex()}> Tj"


def write_line(path: Path, parts: list, font: list[str], *, trailer: str = "") -> Path:
    """One line: a string is set in Times, an int or bytes are codes of the font, and a float is a gap in ems."""
    shown = " ".join(map(_shown, parts))
    times = "<< /Type /Font /Subtype /Type1 /BaseFont /Times-Roman /Encoding /WinAnsiEncoding >>"
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        "<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
        "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents 4 0 R "
        f"/Resources << /Font << /T {times} /S 5 0 R >> >> >>",
        stream(f"BT 72 500 Td {shown} ET"),
        *font,
    ]
    content, table = "%PDF-1.4\n", "0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        table += f"{len(content):010} 00000 n \n"
        content += f"{number} 0 obj\n{body}\nendobj\n"
    count = len(objects) + 1
    ending = f"trailer\n<< /Size {count} /Root 1 0 R {trailer} >>\nstartxref\n{len(content)}\n%%EOF\n"
    path.write_bytes(f"{content}xref\n0 {count}\n{table}{ending}".encode("ascii"))
    return path

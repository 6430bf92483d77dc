"""What is known of publishers' fonts by name.

Codes and glyph names come from pdfplumber, which is slow and only needed for a font that the PDF does not carry. It
may raise anything on a file that PDFium can mend, and the glyph is then shown as unreadable.
"""

import logging
import re
from contextlib import suppress
from pathlib import Path

# Or Python would print its remarks on sloppy PDFs.
logging.getLogger("pdfminer").addHandler(logging.NullHandler())

_SYMBOL_FONTS = re.compile(
    r"Math(?:ematical)?Pi|Universal-?(?:Greek|News)|Adv(?:Pi|MPi|P4C4E|P?S?7DA6|P7DA6|PSUnv|PSMP|PSMS|Math|MacMth|MT_?S|Greek"
    r"|PSSym|Els-?ent|CORRESAST|BM|TT\w+\.Sym)|MTSY|MTMI|CMSY|CMMI|TeX_CM_Maths|[Ss]ymbol|SYM\d|MathGreek|MathTechnical"
)
_TEXT_FONTS = re.compile(r"Times|Helvetica|Arial|Myriad|Minion|Garamond|Calibri|Frutiger|Dutch801|\+(?:fb|0\d|2\d)$")
# For fonts that the PDF names without carrying them: what is extracted, and what is printed.
_CODES = {
    r"AdvP4C4E74|AdvMathSymb|AdvMacMthSy|TeX_CM_Maths_Symbols": ("¼þðÞ½", "=+()["),
    r"AdvP4C4E51": (":;=", ".,/"),
    r"AdvMPi-One|AdvPS?7DA6|AdvPSUnvGMP|MathematicalPi-One|Universal-Greek": ("123456,.#$", "+−×÷=±<>≤≥"),
    r"AdvPi1": ("abwZ68", "αβχη×°"),
    r"AdvPSMP1[03]": ("abgv", "αβηχ"),
}
_GLYPH_NAMES = {
    "H11001": "+",
    "H11002": "−",
    "H11003": "×",
    "H11005": "=",
    "H11006": "±",
    "H11021": "<",
    "H11022": ">",
    "H11349": "≤",
    "H11350": "≥",
    "H9251": "α",
    "H9252": "β",
    "H9257": "η",
    "H9273": "χ",
}
# These are numbered by their place in TeX's symbol font, and mean something else in other fonts.
_TEX_GLYPH_NAMES = {"C0": "−", "C1": "·", "C2": "×", "C3": "*", "C6": "±", "C20": "≤", "C21": "≥"}
_TEX_SYMBOL_FONTS = re.compile(r"AdvP4C4E74|AdvMathSymb|AdvMacMthSy|AdvMT_?SY")


def is_symbol_font(name: str) -> bool:
    return bool(_SYMBOL_FONTS.search(name))


def is_text_font(name: str) -> bool:
    return bool(_TEXT_FONTS.search(name))


def by_font_name(font: str, character: str) -> str | None:
    for pattern, (extracted, printed) in _CODES.items():
        if character in extracted and re.search(pattern, font):
            return printed[extracted.index(character)]
    return None


def by_glyph_name(path: Path, page: int, font: str, code: int) -> str | None:
    name = _glyph_name(path, page, font, code)
    return (_GLYPH_NAMES | (_TEX_GLYPH_NAMES if _TEX_SYMBOL_FONTS.search(font) else {})).get(name)


def characters_at(path: Path, page: int, origins: list[tuple[float, float]]) -> list[str]:
    """The characters that begin at these points, or their codes if they have no Unicode."""
    import pdfplumber

    with suppress(Exception), pdfplumber.open(path, pages=[page]) as pdf:
        texts = {(round(one["matrix"][4]), round(one["matrix"][5])): one["text"] for one in pdf.pages[0].chars}
        found = (texts.get((round(x), round(y)), "\ufffd") for x, y in origins)
        return [re.sub(r"\(cid:(\d+)\)", lambda code: chr(int(code[1])), text) for text in found]
    return ["\ufffd"] * len(origins)


def _glyph_name(path: Path, page: int, font: str, code: int) -> str:
    """The name that the font's encoding gives to a code."""
    import pdfplumber
    from pdfminer.pdftypes import dict_value, list_value
    from pdfminer.psparser import literal_name

    with suppress(Exception), pdfplumber.open(path, pages=[page]) as pdf:
        for entry in map(dict_value, dict_value(pdf.pages[0].page_obj.resources.get("Font")).values()):
            if literal_name(entry.get("BaseFont")).endswith(font):
                position = 0
                for item in list_value(dict_value(entry.get("Encoding")).get("Differences")):
                    if not isinstance(item, int) and position == code:
                        return literal_name(item)
                    position = item if isinstance(item, int) else position + 1
    return ""

"""What the characters of a PDF stand for, font by font.

Symbol fonts often map to the wrong character, and with other codes in every PDF. So in a font that sets no words,
each character is checked against its shape. A font that the PDF does not carry has no shapes, and is looked up.
"""

import re
import unicodedata
from collections import defaultdict
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import pypdfium2 as pdfium

from coder.papers import font_tables
from coder.papers.shapes import GREEK, OPERATORS, glyph_likeness
from coder.papers.sheet import Font, Run, Sheet

UNREADABLE = "\ufffd"
UNMAPPED = re.compile("[\x00-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd-\uffff]")
_ODD = re.compile("[\x00-\x1f\x7f-\x9f\xad¼\ue000-\uf8ff\ufffd-\uffff]")
_UNPLAIN = re.compile("[\u200b-\u200d\u2060\ufeff\ufb00-\ufb06µ‐‑\u2126∆ℎ\ud800-\udfff\U0001d400-\U0001d7ff]")
_PLAIN = {"‐": "-", "‑": "-", "∆": "Δ"} | dict.fromkeys("\u200b\u200c\u200d\u2060\ufeff", "")
_WORD = re.compile(r"[A-Za-z]{3}")
_SURELY_MEANT = frozenset(GREEK + "≤≥−≠≈∼–—‘’“”†‡∗⁎′″→•")
# Parts of common words around each ligature, by which one that has no Unicode is recognised.
_LIGATURES = {
    "fi": "signi_c _rst _nding speci_c con_rm de_n _gure _nal identi_",
    "ff": "e_ect di_er a_ect e_ort",
    "fl": "in_uen re_ect con_ict _exib",
    "ffi": "di_cul su_ci e_ci",
    "ti": "par_cip condi_on rela_on s_mul",
    "tt": "a_ent pa_ern be_er",
    "ft": "a_er o_en",
}


class Reading(NamedTuple):
    text: str
    doubtful: bool = False


class _Sighting(NamedTuple):
    sheet: Sheet
    run: Run
    offset: int


def decode(document: pdfium.PdfDocument, path: Path, sheets: list[Sheet]) -> None:
    """Rewrite the runs so that they say what is printed."""
    runs_of: dict[Font, list[tuple[Sheet, Run]]] = defaultdict(list)
    for sheet in sheets:
        for run in sheet.runs:
            runs_of[run.font].append((sheet, run))
    readings: dict[Font, dict[str, Reading]] = {}
    to_look_at: dict[int, list[_Sighting]] = defaultdict(list)
    for font, runs in runs_of.items():
        text = " ".join([run.text for _, run in runs])
        readings[font] = {}
        for character in _suspects(font, text):
            sheet, run = next(pair for pair in runs if character in pair[1].text)
            if known := _ligature(character, text) or _looked_up(font, character, path, sheet.page):
                readings[font][character] = Reading(known)
            else:
                to_look_at[sheet.page].append(_Sighting(sheet, run, run.text.index(character)))
    for number, sightings in to_look_at.items():
        with closing(document[number - 1]) as page, closing(page.get_textpage()) as text_page:
            for sheet, run, offset in sightings:
                likeness = glyph_likeness(text_page, run.index + offset, run.size, sheet.turns)
                readings[run.font][run.text[offset]] = _judged(run.font, run.text[offset], likeness)
    for font, runs in runs_of.items():
        _rewrite_all([run for _, run in runs], readings[font])
    for sheet in sheets:
        sheet.runs = [run for run in sheet.runs if run.text]


def _suspects(font: Font, text: str) -> list[str]:
    if not font_tables.is_symbol_font(font.name) and (font_tables.is_text_font(font.name) or _WORD.search(text)):
        return sorted(set(_ODD.findall(text)))
    return sorted(
        c for c in set(text) - _SURELY_MEANT if c != " " and not unicodedata.combining(c) and not _UNPLAIN.match(c)
    )


def _ligature(character: str, text: str) -> str | None:
    if not UNMAPPED.match(character):
        return None
    votes = {
        letters: sum(text.count(part.replace("_", character)) for part in parts.split())
        for letters, parts in _LIGATURES.items()
    }
    best = max(votes, key=votes.__getitem__)
    return best if votes[best] else None


def _looked_up(font: Font, character: str, path: Path, page: int) -> str | None:
    if font.embedded:
        return None
    if UNMAPPED.match(character):
        return font_tables.by_glyph_name(path, page, font.name, ord(character))
    return font_tables.by_font_name(font.name, character)


def _judged(font: Font, claimed: str, likeness: dict[str, float]) -> Reading:
    """Weigh the character that the PDF claims against those that the glyph looks like."""
    unmapped, familiar = bool(UNMAPPED.match(claimed)), font_tables.is_symbol_font(font.name)
    if not likeness or (unmapped and not font.embedded and "Symbol" not in font.name):
        if claimed in "\t\n\r\xad" or (unmapped and font.embedded):
            return Reading("")
        return Reading(UNREADABLE, True) if unmapped else Reading(claimed)
    if claimed == "\xad":
        return Reading("-")
    # χ and X, or × and x, differ little, and a symbol font is there for its symbols, the statistical ones above all.
    ranked = sorted(likeness, key=lambda c: 0.05 * (c.isascii() and c.isalnum()) - 0.04 * (c in "χη") - likeness[c])
    best, score = ranked[0], likeness[ranked[0]]
    is_symbol = best in OPERATORS + GREEK
    if claimed in likeness:
        lead = score - likeness[claimed]
        if lead < (0.09 if familiar and best in GREEK else 0.2) or (claimed, best) == ("-", "−"):
            return Reading(claimed)
        if not is_symbol and not familiar and (best.isalnum() or score < 0.8) and likeness[claimed] > 0.4:
            return Reading(claimed)
    elif not unmapped and not (score > 0.85 and (best in OPERATORS + "()©" or familiar)):
        return Reading(claimed)
    if score < (0.65 if is_symbol else 0.75):
        return Reading(UNREADABLE, True)
    clear = score > 0.85 or score - likeness[ranked[1]] > 0.1
    return Reading(best, doubtful=not (familiar and clear))


def _rewrite_all(runs: list[Run], readings: dict[str, Reading]) -> None:
    changes = {character: reading for character, reading in readings.items() if reading != (character, False)}
    for run in runs:
        if (changes and not changes.keys().isdisjoint(run.text)) or (
            not run.text.isascii() and _UNPLAIN.search(run.text)
        ):
            _rewrite(run, changes)


def _rewrite(run: Run, changes: dict[str, Reading]) -> None:
    # PDFium gives a character beyond the first 65,536, such as a mathematical italic, as two halves.
    words = run.text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace").split(" ")
    text, kept = "", []
    for i, word in enumerate(words):
        if changes or not word.isascii():
            new = ""
            for character in word:
                reading = changes.get(character) or _plain(character)
                if reading.doubtful:
                    run.doubtful += (len(text) + len(new),)
                new += reading.text
            word = new
        if word:
            text += word + " "
            kept.append(i)
    run.text, run.lefts, run.rights = text[:-1], [run.lefts[i] for i in kept], [run.rights[i] for i in kept]


def _plain(character: str) -> Reading:
    if not _UNPLAIN.match(character):
        return Reading(character, character == UNREADABLE)
    return Reading(_PLAIN.get(character, unicodedata.normalize("NFKC", character)))

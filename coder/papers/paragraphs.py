"""From blocks in reading order to headings and paragraphs, which may run on across columns, pages and figures."""

import re
from dataclasses import dataclass, field
from itertools import pairwise

from coder.papers.blocks import Style
from coder.papers.headings import meaning
from coder.papers.paper import Kind, Role
from coder.papers.sheet import Block, Line, Sheet

_ENDED = re.compile(r"[.?!:][\"”’')\]]*$")
_BULLET = re.compile(r"[•●▪◦■‣] ?\S")
_NUMBERED = re.compile(r"\d{1,2}(?:\.\d{1,2})*\.?(?: \|)? [A-Z]")
_RUN_IN = re.compile(r"(?:\d[\d.]* )?[A-Z][\w ,&-]{4,40}?(?:[.:] |\.?[—–])")
_KINDS: dict[str, Kind] = {"caption": "caption", "table caption": "caption", "table note": "table note"}


@dataclass(slots=True, eq=False)
class Paragraph:
    kind: Kind
    lines: list[Line]
    sheets: list[Sheet]
    """The sheet of each line."""
    block: Block
    """The block in which it begins."""
    skip: int = 0
    """How many characters of the first line belong to a run-in heading."""
    stop: int | None = None
    """Where in its last line a run-in heading ends."""
    role: Role = "front"
    study: str | None = None
    heading: str = ""
    level: tuple[str, float, bool, bool] | None = field(default=None)
    """How a heading is set, which tells headings of one rank."""

    @property
    def text(self) -> str:
        texts = [line.text for line in self.lines]
        texts[-1] = texts[-1][: self.stop]
        return " ".join(texts)[self.skip :].strip()


def sort_out_labels(blocks: list[Block], style: Style) -> None:
    """Mark as other the blocks that are neither text nor a heading above text, such as the labels of a figure."""
    kept = [block for block in blocks if block.kind == "body" and block.prose]
    for block in sorted(blocks, key=lambda block: -block.top):
        if block.kind != "body" or block.prose:
            continue
        first = block.lines[0]
        if block.size < 0.75 * style.size or len(block.lines) > 12:
            block.kind = "other"
            continue
        above_text = any(
            -block.size < other.top - block.bottom < 1.2 * style.leading + block.size and other.shares_column(block)
            for other in kept
        )
        as_text = style.fits(block.size) and any(line.face == style.face for line in block.lines)
        says = meaning(first.text) if len(first.text) > 4 else None
        named = says and (says.name or says.study) and block.size >= 0.95 * style.size and above_text
        if named or (above_text and first.text[:1].isalnum() and len(first.text) > 3) or (as_text and _is_text(block)):
            kept.append(block)
        elif not (says and says.name and says.name != "method_part" and block.size >= 0.85 * style.size):
            block.kind = "other"


def _is_text(block: Block) -> bool:
    text = block.text
    return bool(_ENDED.search(text)) or text.count(" ") > 4 or "=" in text


def build_paragraphs(blocks: list[Block], style: Style) -> list[Paragraph]:
    paragraphs: list[Paragraph] = []
    unfinished: list[Paragraph] = []
    for block in blocks:
        if block.kind != "body":
            paragraphs += _aside(block, paragraphs)
            continue
        for i, lines in enumerate(_pieces(block, style)):
            earlier = _continued(unfinished, lines, block, style, within_block=i > 0)
            if _is_heading(lines, block, style, interrupts=earlier is not None):
                paragraphs.append(_heading(lines, block))
                if style.fits(block.size) or meaning(paragraphs[-1].text) != (None, None, 0):
                    unfinished = [p for p in unfinished if p.sheets[-1].page == 1 and p.block.top > block.top]
                continue
            if earlier:
                earlier.lines += lines
                earlier.sheets += [block.sheet] * len(lines)
                unfinished.remove(earlier)
            else:
                paragraphs += _with_run_in_heading(lines, block, style)
                earlier = paragraphs[-1]
            if earlier.kind == "body":
                unfinished = [p for p in unfinished[-5:] if not _same_size(p.lines[-1], lines[-1]) or not block.prose]
                if _runs_on(lines[-1], block, style):
                    unfinished.append(earlier)
    return paragraphs


def _aside(block: Block, before: list[Paragraph]) -> list[Paragraph]:
    """A caption or a note. Footnotes are parted at their marks, and one may go on from the last column."""
    if block.kind != "footnote":
        return [_paragraph(_KINDS.get(block.kind, "other"), block.lines, block)]
    notes: list[Paragraph] = []
    last = next((p for p in before[:-40:-1] if p.kind == "footnote"), None)
    if last and (_ENDED.search(last.lines[-1].text) or not block.lines[0].text[0].islower()):
        last = None
    for line in block.lines:
        if last is None or line.marked:
            last = _paragraph("footnote", [line], block)
            notes.append(last)
        else:
            last.lines.append(line)
            last.sheets.append(block.sheet)
    return notes


def _paragraph(kind: Kind, lines: list[Line], block: Block) -> Paragraph:
    return Paragraph(kind, lines[:], [block.sheet] * len(lines), block)


def _pieces(block: Block, style: Style) -> list[list[Line]]:
    """The block's lines, cut where a paragraph or a heading may begin."""
    lines = block.lines
    pieces = [[lines[0]]]
    for last, line in pairwise(lines):
        indented = line.left - last.left > 0.6 * line.size
        short = block.right - last.right > 2 * line.size + line.rights[0] - line.lefts[0]
        if line.text[0].islower():
            cut = False
        elif short:
            cut = not _wraps(pieces[-1], line, block, style)
        elif last.face != line.face and last.lead == len(last.text) and len(pieces[-1]) < 3:
            cut = all(other.face == last.face != style.face for other in pieces[-1]) and line.lead_face != last.face
            cut = cut or bool(_ENDED.search(last.text))
        else:
            changes = indented or line.lead_face != last.face or block.right - last.right > line.size
            cut = (changes and bool(_ENDED.search(last.text))) or bool(_BULLET.match(line.text))
        if cut:
            pieces.append([line])
        else:
            pieces[-1].append(line)
    return pieces


def _wraps(piece: list[Line], line: Line, block: Block, style: Style) -> bool:
    """Whether a short line goes on in the next: a long heading does, and so does text beside a figure."""
    last = piece[-1]
    if _ENDED.search(last.text) and not last.text.endswith(":"):
        return False
    if last.face == line.face != style.face and len(piece) < 3:
        says = meaning(line.text)
        return not (says.name or says.study or says.depth or meaning(last.text).name)
    return last.text[-1] in ",=<>(-−;" or (len(piece) > 1 and abs(last.right - line.right) < 2)


def _same_size(a: Line, b: Line) -> bool:
    return abs(a.size - b.size) < 0.045 * a.size


def _runs_on(last: Line, block: Block, style: Style) -> bool:
    """Whether a paragraph that has got this far may go on elsewhere."""
    room = max(block.right - last.right, 0 if len(block.lines) > 2 else style.width - (last.right - block.left))
    if _ENDED.search(last.text):
        return room < last.size
    return block.prose and room < max(8 * last.size, 0.3 * style.width)


def _continued(
    unfinished: list[Paragraph], lines: list[Line], block: Block, style: Style, *, within_block: bool
) -> Paragraph | None:
    first = lines[0]
    for paragraph in reversed(unfinished):
        last = paragraph.lines[-1]
        if not _same_size(last, first) or block.sheet.page - paragraph.sheets[-1].page > 4:
            continue
        if first.text[0].islower():
            return paragraph
        if _BULLET.match(first.text) or (within_block and last not in block.lines):
            return None
        indented = len(lines) > 1 and first.left - lines[1].left > 0.6 * first.size
        if _ENDED.search(last.text):
            moved_on = paragraph.sheets[-1] is not block.sheet or first.baseline < last.baseline
            plain = first.lead_face == last.face and not indented and len(lines) > 1
            return (
                paragraph
                if moved_on and (plain or not first.text[0].isupper()) and not _NUMBERED.match(first.text)
                else None
            )
        same_face = last.face in (first.face, lines[-1].face) or style.face in (first.face, last.face)
        return paragraph if same_face and not indented else None
    return None


def _is_heading(lines: list[Line], block: Block, style: Style, *, interrupts: bool) -> bool:
    if len(lines) > 4 or (lines[0].text[0].islower() and not re.match(r"(?:\w ){4}|fMRI", lines[0].text)):
        return False
    text = " ".join(line.text for line in lines)
    if len(text) > 220 or sum(map(str.isalpha, text)) < 4 or "=" in text:
        return False
    set_apart = text.isupper() or block.size > 1.06 * style.size or all(line.face != style.face for line in lines)
    says = meaning(text)
    if says.name and says.name != "appendix" and not says.study:
        return set_apart or not (interrupts and text.endswith("."))
    if interrupts and not (set_apart and (says.study or says.depth)):
        return False
    if text[-1] in ".,;" and not (set_apart and len(lines) == 1 and len(text) < 60 and text[-1] == "."):
        return False
    if set_apart:
        return (
            all(line.lead > 0.6 * len(line.text) for line in lines) or bool(says.study or says.depth) or text.isupper()
        )
    if says.study or says.depth or says.name:
        return (
            len(lines) < 3
            and not re.search(r"[a-z]{3}\. [A-Z]", text[16:])
            and (len(text) < 60 or not block.prose or ":" in text)
        )
    return False


def _heading(lines: list[Line], block: Block, stop: int | None = None) -> Paragraph:
    heading = _paragraph("heading", lines, block)
    heading.stop = stop
    heading.level = (lines[0].lead_face, round(lines[0].size), heading.text.isupper(), stop is not None)
    return heading


def _with_run_in_heading(lines: list[Line], block: Block, style: Style) -> list[Paragraph]:
    first = lines[0]
    stop = 0
    if first.lead_face != lines[-1].face or first.lead_face != style.face:
        stop = first.lead if 3 < first.lead < len(first.text) else 0
        stop += len(re.split(r"[^.:—–]", first.text[stop:], maxsplit=1)[0]) if stop else 0
        title, rest = first.text[:stop], first.text[stop:].lstrip()
        says = meaning(title)
        closed = title.endswith((".", ":", "—", "–", "?")) or (rest[:1].isupper() and (says.name or first.lead > 8))
        if not closed or title.lower().startswith(("hypothes", "prediction")) or re.match(r"H\d", title):
            stop = 0
    if not stop and (named := _RUN_IN.match(first.text)):
        says = meaning(named[0])
        stop = (
            len(named[0].rstrip()) if says.name in ("abstract", "keywords", "method_part", "methods", "results") else 0
        )
    paragraph = _paragraph("body", lines, block)
    if not stop or (stop >= len(first.text) and len(lines) == 1):
        return [paragraph]
    paragraph.skip = stop + first.text.startswith(" ", stop)
    return [_heading([first], block, stop), paragraph]

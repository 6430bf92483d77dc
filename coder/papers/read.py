"""A PDF becomes a Paper."""

from dataclasses import replace
from pathlib import Path

import pypdfium2 as pdfium

from coder.errors import UserError
from coder.papers import metadata
from coder.papers.blocks import Style, body_style, build_blocks, mark_notes
from coder.papers.document import opened
from coder.papers.furniture import cover_pages, remove_furniture
from coder.papers.glyphs import decode
from coder.papers.lines import build_lines
from coder.papers.order import reading_order
from coder.papers.paper import Paper, Table
from coder.papers.paragraphs import Paragraph, build_paragraphs, sort_out_labels
from coder.papers.runs import Fonts, read_sheets
from coder.papers.scans import needs_reading, read_scans
from coder.papers.sections import assign_sections
from coder.papers.sentences import Vocabulary, joined, sentences_of
from coder.papers.sheet import Block, Sheet, block_of
from coder.papers.tables import Grid, take_tables


def read_paper(path: Path) -> Paper:
    """Read a paper's sentences, tables and particulars. Raises UserError for a file that cannot be read."""
    with opened(path) as document:
        pages, sizes = _read_pages(document)
        scanned = [number for number, sheets in enumerate(pages, 1) if needs_reading(document, number, sheets)]
        # A page or two of pictures among pages of text are figures.
        if 2 * len(scanned) < sum(bool(sheets) or number in scanned for number, sheets in enumerate(pages, 1)):
            scanned = []
        decode(document, path, [sheet for sheets in pages for sheet in sheets if sheet.page not in scanned])
        for sheet in read_scans(document, path, scanned) if scanned else []:
            pages[sheet.page - 1] = [sheet]
    for sheets in pages:
        for sheet in sheets:
            sheet.lines, sheet.runs = sorted(build_lines(sheet.runs), key=lambda line: line.baseline), []
    pages = [sheets for sheets in pages if sheets]
    covers = cover_pages([sheets[0] for sheets in pages])
    pages = [sheets for sheets in pages if sheets[0].page not in covers]
    heads = remove_furniture([sheet for sheets in pages for sheet in sheets])
    pages = [sheets for sheets in pages if sheets[0].lines]
    if not pages:
        raise UserError(f"{path.name} has no text.")
    return replace(_paper(pages, heads), page_sizes=sizes)


def _read_pages(document: pdfium.PdfDocument) -> tuple[list[list[Sheet]], tuple[tuple[float, float], ...]]:
    fonts, pages, sizes = Fonts(), [], []
    previous = None
    for number in range(1, len(document) + 1):
        page = document[number - 1]
        # Fonts stay loaded for as long as an open page uses them.
        if previous is not None:
            previous.close()
        pages.append(read_sheets(page, number, fonts))
        sizes.append(page.get_size())
        previous = page
    return pages, tuple(sizes)


def _paper(pages: list[list[Sheet]], heads: list[str]) -> Paper:
    main = [sheets[0] for sheets in pages]
    style, vocabulary = body_style(main), Vocabulary(main)
    title = metadata.title_lines(build_blocks(main[0], style), style, heads)
    blocks: list[Block] = []
    grids: list[Grid] = []
    for sheets in pages:
        for sheet in sheets:
            own = build_blocks(sheet, style)
            grids += take_tables(own, style)
            blocks += _arranged(own, style, first_page=sheet is main[0], is_main=sheet is sheets[0])
    paragraphs = build_paragraphs(blocks, style)
    assign_sections(paragraphs, style)
    of_block = {paragraph.block: paragraph for paragraph in paragraphs}
    particulars = [*heads, *(line.text for line in main[0].lines)]
    heading = Paragraph("other", title, [], block_of(main[0], title)) if title else None
    return Paper(
        title=joined(heading, vocabulary)[0].rstrip("*∗☆⋆† ") if heading else None,
        authors=metadata.authors(main[0], title),
        year=metadata.year(particulars),
        doi=metadata.doi(particulars),
        page_sizes=(),
        sentences=tuple(
            sentence
            for number, paragraph in enumerate(paragraphs)
            for sentence in sentences_of(paragraph, number, vocabulary)
        ),
        tables=tuple(
            Table(
                grid.caption.sheet.page,
                joined(of_block[grid.caption], vocabulary)[0],
                " ".join(joined(of_block[note], vocabulary)[0] for note in grid.notes),
                grid.rows,
                of_block[grid.caption].study,
            )
            for grid in grids
        ),
    )


def _arranged(blocks: list[Block], style: Style, *, first_page: bool, is_main: bool) -> list[Block]:
    """A sheet's blocks in reading order. Captions and notes come after the text that stands before them."""
    if not is_main:
        return [block for block in blocks if block.kind != "body"]
    mark_notes(blocks, style, first_page=first_page)
    sort_out_labels(blocks, style)
    ordered = reading_order([block for block in blocks if block.kind == "body"])
    asides = [b for b in blocks if b.kind != "body" and (b.kind != "other" or first_page or b.text.count(" ") > 5)]
    after: dict[Block | None, list[Block]] = {}
    for aside in sorted(asides, key=lambda block: block.top):
        before = [b for b in ordered if b.top < aside.top and (b.shares_column(aside) or b.right < aside.left)]
        after.setdefault(before[-1] if before else None, []).append(aside)
    return after.get(None, []) + [one for block in ordered for one in (block, *after.get(block, []))]

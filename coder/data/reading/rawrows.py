"""Text files and workbooks as rows of text, and where in them the table starts."""

import csv
import io
import math
import warnings
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import chain, islice

from charset_normalizer import from_bytes

from coder.data.values.columns import as_text, fold, listing, tidy
from coder.errors import UserError

Row = list[str]
TOP_ROWS = 60
_SEPARATORS = ",;\t| "
# In order of preference. A table has too few words to judge by: left free, naïve is read as Baltic or Chinese.
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "latin_1"]
_LONGEST_CELL = 2**27  # jsPsych stores whole pages and pictures in a cell
_QUALTRICS_TITLES = {
    "startdate": "start date",
    "responseid": "response id",
    "v1": "responseid",
    "status": "response type",
}


@dataclass(frozen=True)
class RawRows:
    top: list[Row]
    """The first rows, which hold the header."""
    rest: Iterator[Row]
    separator: str | None = None
    """None for a workbook."""


def header_row(top: list[Row], expected: Collection[str]) -> int:
    """The first row with the most expected names; failing that, the first that is about as full as any."""
    matches = [_matches(row, expected) for row in top]
    if any(matches):
        return matches.index(max(matches))
    filled = [0 if is_remark(row) else sum(bool(cell.strip()) for cell in row) for row in top]
    return next((index for index, cells in enumerate(filled) if cells > 0.7 * max(filled)), 0)


def is_remark(row: Row) -> bool:
    return len(row) == 1 and row[0].startswith(("# ", "```", "sep="))


def extra_header_rows(header: Row, below: list[Row]) -> int:
    """Qualtrics puts the questions, and in text files also their import ids, under the column names."""
    for index, row in enumerate(below[:3]):
        if any(cell.lstrip().startswith(('{"ImportId"', "{'ImportId'")) for cell in row):
            return index + 1
    pairs = zip(header, below[0] if below else [], strict=False)
    return int(any(_QUALTRICS_TITLES.get(fold(name)) == fold(title) for name, title in pairs))


def _matches(row: Row, expected: Collection[str]) -> int:
    return len({fold(cell) for cell in row if len(cell) < 2000} & set(map(fold, expected)))


def text_grid(content: bytes, name: str, expected: Collection[str]) -> RawRows:
    readings = from_bytes(content, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False)
    decoded = min(readings, key=lambda reading: _ENCODINGS.index(reading.encoding), default=None)
    if decoded is None:
        raise UserError(f"{name} is not a text file that can be read. Save it as CSV (UTF-8), .xlsx or .sav.")
    encoding = "utf-8-sig" if decoded.encoding == "utf_8" else decoded.encoding
    csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_CELL))

    def rows(separator: str, *, strict: bool) -> Iterator[Row]:
        lines = io.TextIOWrapper(io.BytesIO(content if strict else content[: 2**20]), encoding, "replace", newline="")
        return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)

    def fit(separator: str) -> tuple[int, float, bool]:
        top = list(islice(rows(separator, strict=False), TOP_ROWS)) or [[]]
        start = header_row(top, expected)
        width, matches = len(top[start]), _matches(top[start], expected)
        regular = [len(row) == width for row in top[start:] if row]
        if not matches and (width < 2 or separator == " "):
            return 0, 0.0, False
        return matches, sum(regular) / len(regular) - start / TOP_ROWS, width > 1

    separator = max(_SEPARATORS, key=fit)
    checked = _well_quoted(rows(separator, strict=True), name)
    return RawRows(list(islice(checked, TOP_ROWS)), checked, separator)


def _well_quoted(rows: Iterator[Row], name: str) -> Iterator[Row]:
    done = 0
    try:
        for done, row in enumerate(rows, 1):  # noqa: B007
            yield row
    except csv.Error:
        raise UserError(
            f'{name}, row {done + 1}: a quotation mark (") is not closed where its cell ends. Close or remove it.'
        ) from None


def workbook_grid(content: bytes, name: str, expected: Collection[str], sheet: str) -> RawRows:
    sheets = {}
    for title, rows in _sheets(content, name):
        if not sheet or fold(title) == fold(sheet):
            sheets[title] = RawRows(list(islice(rows, TOP_ROWS)), rows)
    if not sheets:
        raise UserError(f"{name} has no sheet named '{sheet}'. Check the name under `sheet`.")
    fits = {title: max((_matches(row, expected) for row in grid.top), default=-1) for title, grid in sheets.items()}
    best = [title for title, fit in fits.items() if fit == max(fits.values())]
    if len(best) > 1 and fits[best[0]] > 0:
        raise UserError(f"{name} has these columns on several sheets: {listing(best)}. Name one with `sheet`.")
    return sheets[best[0]]


def _sheets(content: bytes, name: str) -> Iterator[tuple[str, Iterator[Row]]]:
    from openpyxl import load_workbook

    def damaged() -> UserError:
        return UserError(f"{name} is not an Excel workbook that can be read. Save it again as .xlsx or CSV.")

    def as_rows(cells: Iterator[tuple[object, ...]]) -> Iterator[Row]:
        try:
            yield from ([as_text(cell) for cell in row] for row in cells)
        except Exception as error:
            raise damaged() from error

    try:
        with warnings.catch_warnings(action="ignore"):
            workbook = load_workbook(io.BytesIO(content), read_only=True, data_only=True)
    except Exception as error:  # openpyxl passes on whatever its zip and XML readers raise
        raise damaged() from error
    for worksheet in workbook.worksheets:
        worksheet.reset_dimensions()  # some programs state a wrong size
        yield worksheet.title, as_rows(worksheet.iter_rows(values_only=True))


def split(grid: RawRows, expected: Collection[str]) -> tuple[Row, int, Iterator[Row]]:
    """The column names, the number of the first row of data, and the rows from there on."""
    start = header_row(grid.top, expected)
    header = [tidy(cell) for cell in grid.top[start]] if grid.top else []
    first = start + 1 + extra_header_rows(header, grid.top[start + 1 :])
    return header, first + 1, chain(grid.top[first:], grid.rest)

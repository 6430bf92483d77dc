"""The one reader of the tables that users bring: CSV and its relatives, Excel, SPSS and Stata."""

import hashlib
import io
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from functools import cached_property
from itertools import islice
from operator import itemgetter
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from coder.data.reading import rawrows
from coder.data.reading.rawrows import RawRows, Row
from coder.data.values.columns import (
    Collector,
    DataColumn,
    Ints,
    ValueSet,
    as_text,
    fold,
    garbled,
    key,
    listing,
    quoted,
    tidy,
    why_not_a_number,
)
from coder.data.values.numerals import Floats, Notation, shown_decimal
from coder.errors import UserError

if TYPE_CHECKING:
    import pandas as pd

MAX_BYTES = 2**31
_CHUNK = 500  # rows that stay in the processor's cache while their columns are taken
_TOTALS = frozenset({"total", "totals", "grand total", "sum", "mean", "average", "overall"})
Wanted = Callable[[str], bool]


@dataclass(frozen=True)
class DataTable:
    name: str
    columns: list[str]
    rows: Ints
    """The number of each row of data, as a spreadsheet shows it."""
    _read: dict[int, DataColumn]
    notes: list[str] = field(default_factory=list)
    totals_row: int | None = None
    """A row at the end that is labelled like a total."""
    sha256: str = ""

    def __len__(self) -> int:
        return len(self.rows)

    def has(self, column: str) -> bool:
        return bool(self._places(column))

    def column(self, name: str) -> DataColumn:
        places = self._places(name)
        if len(places) > 1:
            raise UserError(f"{self.name} has {len(places)} columns named '{name}'. Give each its own name.")
        if not places:
            named = [column for column in self.columns if column]
            close = get_close_matches(name, named, 1) or [other for other in named if fold(name) in fold(other)]
            hint = f"Did you mean {quoted(close[0])}? " if close else ""
            shown = listing([quoted(column) for column in named], 30)
            raise UserError(f"{self.name} has no column '{name}'. {hint}Its columns are: {shown}.{garbled(name)}")
        return self._read[places[0]]

    def floats(self, name: str) -> Floats:
        """A column's numbers, with NaN where they are missing. Anything else is refused."""
        column = self.column(name)
        values = column.numbers
        if len(unread := np.flatnonzero(np.isnan(values) & ~column.missing)):
            raise UserError(f"{self.place(unread)}: '{name}' holds {why_not_a_number(column.label(unread[0]))}.")
        return values

    def numbers(self, column: str) -> "pd.Series[float]":
        import pandas as pd

        return pd.Series(self.floats(column), index=self.rows, name=column)

    def text(self, column: str) -> "pd.Series[str]":
        import pandas as pd

        found = self.column(column)
        labels = np.array(found.vocabulary.labels, dtype=object)
        labels[found.vocabulary.missing] = None
        return pd.Series(labels[found.codes], index=self.rows, name=column, dtype=str)

    def with_empty(self, column: str) -> "DataTable":
        if self.has(column):
            raise UserError(f"{self.name} does have a column '{column}'. Remove it from `absent`.")
        read = self._read | {len(self.columns): DataColumn.constant("", len(self))}
        notes = [*self.notes, f"{self.name} has no column '{column}', so it counts as missing there."]
        return replace(self, columns=[*self.columns, column], _read=read, notes=notes)

    def refuse_totals(self) -> None:
        if self.totals_row:
            raise UserError(
                f"{self.name}, row {self.totals_row} is a total or an average, not a participant. Remove it."
            )

    def place(self, positions: Ints) -> str:
        return f"{self.name}, row{'s' * (len(positions) > 1)} {listing(self.rows[positions].tolist())}"

    def _places(self, name: str) -> list[int]:
        alike = self._by_name.get(fold(name), [])
        return [index for index in alike if self.columns[index] == name] or alike

    @cached_property
    def _by_name(self) -> dict[str, list[int]]:
        places: dict[str, list[int]] = {}
        for index, column in enumerate(self.columns):
            places.setdefault(fold(column), []).append(index)
        return places


def read_table(
    path: Path,
    *,
    expected: Collection[str] = (),
    wanted: Wanted = lambda column: True,
    name: str = "",
    sheet: str = "",
    decimal: str | None = None,
    dates: str | None = None,
) -> DataTable:
    """Read a table. The `expected` names help to find its header and sheet; only `wanted` columns are kept."""
    name = name or path.name
    content = _content(path, name)
    if content.startswith((b"$FL2", b"$FL3")) or path.suffix.lower() in {".sav", ".zsav", ".dta"}:
        table = _labelled_table(content, name, wanted, stata=path.suffix.lower() == ".dta")
    elif content.startswith(b"PK\x03\x04"):
        grid = rawrows.workbook_grid(content, name, expected, sheet)
        table = _grid_table(grid, name, expected, wanted, Notation(None, dates))
    else:
        table = _grid_table(
            rawrows.text_grid(content, name, expected), name, expected, wanted, Notation(decimal, dates)
        )
    if not len(table):
        raise UserError(f"{name} has no rows of data under its column names. Check that it is the right file.")
    return replace(table, sha256=hashlib.sha256(content).hexdigest())


def _content(path: Path, name: str) -> bytes:
    if not path.exists() or path.is_dir():
        raise UserError(f"There is no file {name}. Check its name and its folder.")
    if path.stat().st_size > MAX_BYTES:
        raise UserError(f"{name} is larger than 2 GB, which is the limit. Split it, or remove unused columns.")
    content = path.read_bytes()
    if not content or content.isspace():
        raise UserError(f"{name} is empty. Export the data again.")
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise UserError(f"{name} is an old or password-protected Excel file. Save it as .xlsx or CSV.")
    return content


def _grid_table(grid: RawRows, name: str, expected: Collection[str], wanted: Wanted, notation: Notation) -> DataTable:
    header, first, rows = rawrows.split(grid, expected)
    collectors = {index: Collector() for index, column in enumerate(header) if wanted(column)}
    numbers: list[Ints] = []
    short: list[int] = []
    tail: list[Row] = []
    for chunk, numbered in _chunks(rows, first, len(header), name, short if grid.separator else None):
        for index, collector in collectors.items():
            collector.add(map(itemgetter(index), chunk))
        numbers.append(numbered)
        tail = tail[-_CHUNK:] + chunk
    if not numbers:
        return DataTable(name, header, np.arange(0), {})
    if grid.separator:
        shown = shown_decimal(cell.strip() for row in grid.top for cell in row)
        notation = replace(notation, likely_decimal="point" if grid.separator == "," else shown)
    read = {index: collector.column(notation) for index, collector in collectors.items()}
    row_numbers = np.concatenate(numbers)
    notes = [f"{name}: rows with fewer cells than the header were read as ending in empty cells: {listing(short)}."]
    return DataTable(name, header, row_numbers, read, notes if short else [], _totals_row(tail, row_numbers))


def _chunks(
    rows: Iterator[Row], first: int, width: int, name: str, short: list[int] | None
) -> Iterator[tuple[list[Row], Ints]]:
    """Rows of the header's width with their numbers, less the empty ones. A workbook has no `short` rows."""
    while width and (chunk := list(islice(rows, _CHUNK))):
        numbers = np.arange(first, first + len(chunk), dtype=np.int32)
        first += len(chunk)
        if set(map(len, chunk)) != {width} or not all(map(str.strip, map(itemgetter(0), chunk))):
            used = [index for index, row in enumerate(chunk) if "".join(row).strip() and not rawrows.is_remark(row)]
            chunk, numbers = [chunk[index] for index in used], numbers[used]
            for row, number in zip(chunk, numbers.tolist(), strict=True):
                if short is not None and len(row) < width:
                    short.append(number)
                elif short is not None and "".join(row[width:]).strip():
                    raise UserError(
                        f"{name}, row {number}: there are {len(row)} cells, but the header has {width}. "
                        "A value that holds the separator, such as a decimal comma, needs quotation marks."
                    )
                row.extend([""] * (width - len(row)))
        if chunk:
            yield chunk, numbers


def _totals_row(tail: list[Row], numbers: Ints) -> int | None:
    starts = [key(next(filter(str.strip, row), "")[:20]).rstrip(":") for row in tail]
    for back in range(min(3, len(starts) - 1), 0, -1):
        if starts[-back] in _TOTALS and starts.count(starts[-back]) == 1:
            return int(numbers[-back])
    return None


def _labelled_table(content: bytes, name: str, wanted: Wanted, *, stata: bool) -> DataTable:
    import pandas as pd
    import pyreadstat

    try:
        # Values that the file declares missing arrive as NaN.
        frame, about = (pyreadstat.read_dta if stata else pyreadstat.read_sav)(io.BytesIO(content))
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, ValueError, OverflowError) as error:
        kind = "a Stata" if stata else "an SPSS"
        raise UserError(f"{name} is not {kind} file that can be read ({error}). Save it again, or as CSV.") from error
    read = {}
    for index, column in enumerate(frame.columns):
        if wanted(column):
            codes, values = pd.factorize(frame[column])
            labels = about.variable_value_labels.get(column, {})
            value_labels = {tidy(as_text(code)): tidy(label) for code, label in labels.items()}
            read[index] = DataColumn(codes + 1, ValueSet(["", *map(as_text, values)], value_labels=value_labels))
    return DataTable(name, list(frame.columns), np.arange(1, len(frame) + 1), read)

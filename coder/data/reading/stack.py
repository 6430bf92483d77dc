"""A study's files, one under the other."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PureWindowsPath
from typing import TYPE_CHECKING

import numpy as np

from coder.data.reading.datatable import DataTable, read_table
from coder.data.values.columns import DataColumn, Ints, fold, listing
from coder.data.values.ids import is_id, is_site
from coder.errors import UserError
from coder.files import inside

if TYPE_CHECKING:
    from coder.data.settings import DataFile


@dataclass(frozen=True)
class FilePart:
    table: DataTable
    site: str = ""
    batch: str = ""


def naturally(text: str) -> list[tuple[int, str]]:
    """A sort key that puts `wave 2` before `wave 10`."""
    return [(int(digits or -1), other) for digits, other in re.findall(r"([0-9]{1,18})|([^0-9]+)", text.casefold())]


def read_parts(folder: Path, files: list[DataFile], expected: Collection[str]) -> list[FilePart]:
    if not files:
        raise UserError("data.files: no data file is named yet. Copy it into the study folder and list it there.")
    parts: dict[tuple[str, str], FilePart] = {}
    for file in (file for entry in files for file in _matching(folder, entry)):
        part = _read_part(folder, file, expected)
        if (twin := parts.setdefault((part.table.sha256, fold(file.sheet)), part)) is not part:
            raise UserError(
                f"data.files: {twin.table.name} and {part.table.name} hold the same data, so everyone would count "
                "twice. List it once."
            )
    return list(parts.values())


def _matching(folder: Path, file: DataFile) -> Iterator[DataFile]:
    path = file.path.replace("\\", "/")
    if PureWindowsPath(path).anchor or "\0" in path:
        raise UserError(f"data.files: name {PureWindowsPath(path).name} by its path within the study folder.")
    inside(folder, path)
    if "*" not in path:
        yield file.model_copy(update={"path": path})
        return
    found = [match for match in folder.glob(re.sub(r"\*+", "*", path)) if match.is_file()]
    names = [match.relative_to(folder).as_posix() for match in found if not match.name.startswith((".", "~$"))]
    if not names:
        raise UserError(f"data.files: no file in the study folder matches {path}.")
    yield from (file.model_copy(update={"path": name}) for name in sorted(names, key=naturally))


def _read_part(folder: Path, file: DataFile, expected: Collection[str]) -> FilePart:
    renamed = {fold(ours): theirs for ours, theirs in file.columns.items()}
    theirs = {fold(renamed.get(fold(name), name)) for name in expected}
    table = read_table(
        inside(folder, file.path),
        expected=theirs,
        wanted=lambda column: fold(column) in theirs or is_id(column) or is_site(column),
        name=file.path,
        sheet=file.sheet,
        decimal=file.decimal,
        dates=file.dates,
    )
    for column in file.columns.values():
        if not table.has(column):
            table.column(column)
    ours = {fold(theirs): name for name, theirs in file.columns.items()}
    columns = [ours.get(fold(column), "" if fold(column) in renamed else column) for column in table.columns]
    # The files are not part of a registration, so what their entries change must show in the report.
    notes = [f"{file.path}: the column '{theirs}' stands for '{name}'." for name, theirs in file.columns.items()]
    table = replace(table, columns=columns, notes=table.notes + notes)
    for name in file.absent:
        table = table.with_empty(name)
    return FilePart(table, file.site, file.batch)


class Stack:
    def __init__(self, parts: list[FilePart], missing_codes: Sequence[str] = (), ids: Collection[str] = ()) -> None:
        self.parts = parts
        self.starts = np.cumsum([0, *(len(part.table) for part in parts)])
        self.notes = [note for part in parts for note in part.table.notes]
        self._missing_codes = missing_codes
        self._ids = set(map(fold, ids))
        self._columns: dict[str, DataColumn] = {}

    def __len__(self) -> int:
        return int(self.starts[-1])

    @property
    def name(self) -> str:
        return listing([part.table.name for part in self.parts], 3)

    @property
    def hashes(self) -> dict[str, str]:
        return {part.table.name: part.table.sha256 for part in self.parts}

    def shared_columns(self) -> list[str]:
        """The columns that every file has exactly once."""
        counts = [Counter(map(fold, part.table.columns)) for part in self.parts]
        return [name for name in self.parts[0].table.columns if all(count[fold(name)] == 1 for count in counts)]

    def has(self, name: str) -> bool:
        return any(part.table.has(name) for part in self.parts)

    def is_id(self, name: str) -> bool:
        return fold(name) in self._ids

    def column(self, name: str) -> DataColumn:
        if name not in self._columns:
            column = DataColumn.stacked([part.table.column(name) for part in self.parts])
            if self._missing_codes and not self.is_id(name):
                coded = column.among(self._missing_codes)
                column = column.blanked(coded)
                if coded.any():
                    self.notes.append(f"{coded.sum():,} value(s) of '{name}' are a missing code.")
            self._columns[name] = column
        return self._columns[name]

    @property
    def part_of_row(self) -> Ints:
        return np.repeat(np.arange(len(self.parts), dtype=np.int32), np.diff(self.starts))

    def place(self, rows: Ints) -> str:
        """Where these rows are, as their files number them."""
        parts = np.searchsorted(self.starts, rows, side="right") - 1
        return "; ".join(
            self.parts[part].table.place(rows[parts == part] - self.starts[part]) for part in np.unique(parts)[:3]
        )

"""Sites and batches, from a file's entry or from a column."""

from dataclasses import dataclass

import numpy as np

from coder.data.reading.stack import Stack, naturally
from coder.data.values.columns import DataColumn, Ints


@dataclass(frozen=True)
class Origins:
    places: Ints
    """Each row's place among the names, or -1 where it has none."""
    names: list[str]

    def column(self, rows: Ints) -> DataColumn:
        whole = DataColumn.of([*self.names, ""])
        return DataColumn(whole.codes[self.places[rows]], whole.vocabulary)

    def among(self, rows: Ints) -> list[str]:
        return [self.names[place] for place in np.unique(self.places[rows]) if self.names[place]]


def origins(stack: Stack, setting: str, column: DataColumn | None) -> Origins:
    """Files come in their order. Values of a column come by number or date, or else as they first appear."""
    of_files = [getattr(part, setting) for part in stack.parts]
    if column is None and not any(of_files):
        return Origins(np.zeros(len(stack), np.int32), [""])
    parts = stack.part_of_row
    whole = DataColumn.of(of_files).take(parts)
    if column is not None:
        both = DataColumn.stacked([whole, column])
        from_file = np.array(list(map(bool, of_files)))[parts]
        whole = DataColumn(np.where(from_file, *np.split(both.codes, 2)), both.vocabulary)
    places, names = whole.named()
    used, first = np.unique(places, return_index=True)
    order = [place for place in used[np.argsort(first)].tolist() if names[place]]
    if not any(of_files):
        order = _in_order(order, names, whole, dict(zip(used.tolist(), whole.codes[first].tolist(), strict=True)))
    renumbered = np.full(len(names), -1, np.int32)
    renumbered[order] = np.arange(len(order))
    return Origins(renumbered[places], [names[place] for place in order])


def _in_order(places: list[int], names: list[str], column: DataColumn, codes: dict[int, int]) -> list[int]:
    for values in (column.vocabulary.numbers, column.vocabulary.dates):
        if not np.isnan(sorted_by := values[[codes[place] for place in places]]).any():
            return [places[index] for index in np.argsort(sorted_by)]
    if all(any(map(str.isdigit, names[place])) for place in places):
        return sorted(places, key=lambda place: naturally(names[place]))
    return places

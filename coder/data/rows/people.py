"""Who each row belongs to."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from coder.data.reading.stack import Stack
from coder.data.rows.origins import Origins
from coder.data.values import grouping
from coder.data.values.columns import DataColumn, Ints, Mask, Numbering, quoted
from coder.data.values.ids import is_id, is_site
from coder.errors import UserError


@dataclass(frozen=True)
class People:
    of_row: Ints
    ids: Sequence[DataColumn]
    nameless: Mask
    """Rows without an id. Each counts as a person until a rule excludes it."""
    sites: Origins
    batches: Origins

    @property
    def count(self) -> int:
        return grouping.count_of(self.of_row)

    def name(self, row: int | np.intp) -> str:
        return "participant " + " ".join(quoted(column.label(row)) for column in self.ids)


def identify(ids: Sequence[DataColumn], sites: Origins, batches: Origins) -> People:
    """The same id at two sites is two people."""
    rows = np.arange(len(sites.places))
    if not ids:
        return People(rows, ids, np.zeros(len(rows), bool), sites, batches)
    nameless = np.logical_or.reduce([column.missing for column in ids])
    spelled = [Numbering()(column.vocabulary.texts)[column.codes] for column in ids]
    return People(grouping.crossed(sites.places, np.where(nameless, rows, -1), *spelled), ids, nameless, sites, batches)


def check_people(people: People, stack: Stack, rows: Ints, site_remedy: str) -> None:
    """Stop where these rows cannot be told apart, or put together, for certain."""
    lacking = {"participant": people.nameless, "site": people.sites.places < 0, "batch": people.batches.places < 0}
    for what, marked in lacking.items():
        if len(found := rows[marked[rows]]):
            raise UserError(f"{stack.place(found)}: the {what} is missing. Fill it in, or exclude such rows.")
    if not people.ids:
        return
    persons = people.of_row[rows]
    alike = [column.alike[rows] for column in people.ids]
    if len(pair := rows[grouping.first_varying(grouping.crossed(people.sites.places[rows], *alike), persons)]):
        raise UserError(
            f"{stack.place(pair)}: {people.name(pair[0])} and {people.name(pair[1])} differ only in how they are "
            "written. Write one person's id in one way, or give two people clearly different ids."
        )
    if len(pair := rows[grouping.first_varying(persons, people.batches.places[rows])]):
        raise UserError(
            f"{stack.place(pair)}: {people.name(pair[0])} is in two batches. If ids start again in each batch, "
            "add `batch` to the list under data.participant."
        )
    for name in filter(is_site, stack.shared_columns() if people.sites.names == [""] else ()):
        if len(pair := rows[grouping.first_varying(persons, stack.column(name).alike[rows])]):
            raise UserError(
                f"{stack.place(pair)}: {people.name(pair[0])} has two values of '{name}', so ids seem to start "
                f"again at each site. {site_remedy}."
            )


def repeated_ids(stack: Stack, rows: Ints, sites: Ints) -> str | None:
    """Where rows are taken as people although a column of ids says otherwise: the place and the cause."""
    for name in filter(is_id, stack.shared_columns()):
        column = stack.column(name)
        hashes = np.sort(np.fromiter(map(hash, map(str.casefold, column.vocabulary.labels)), np.int64))
        if len(hashes) == len(stack) and np.diff(hashes).all():
            continue  # every row has an id of its own
        filled = rows[~column.missing[rows]]
        if len(pair := filled[grouping.first_varying(grouping.crossed(sites[filled], column.alike[filled]), filled)]):
            return f"{stack.place(pair)} both have {quoted(column.label(pair[0]))} in '{name}'"
    return None

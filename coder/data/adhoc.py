"""One file without a study: its columns are named on the command line, and the design follows from the data."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from coder.bayes.estimates import MAX_ESTIMATES, Estimates
from coder.data.crossing import Crossing
from coder.data.reading.datatable import read_table
from coder.data.reading.stack import FilePart, Stack
from coder.data.rows import summaries
from coder.data.values.columns import DataColumn, Ints, Mask, fold, key, listing, quoted
from coder.data.values.ids import is_id, is_site
from coder.errors import UserError
from coder.models.means.fitting import estimate, summary_columns

if TYPE_CHECKING:
    from coder.data.rows.people import People


@dataclass(frozen=True)
class Options:
    path: Path
    outcome: str | None = None
    groups: Sequence[str] = ()
    participant: Sequence[str] = ()
    covariates: Sequence[str] = ()
    unequal_variances: bool = False
    sheet: str = ""
    decimal: str | None = None


def read_estimates(request: Options) -> tuple[Estimates, list[str]]:
    """The estimates, with notes on everything that was merged or left out."""
    if request.outcome is None:
        if request.groups or request.participant or request.covariates:
            raise UserError("With raw data, also give --outcome: the column that holds the scores.")
        stack = _read(request, summaries.names_of(summary_columns()))
        return _of_summaries(stack, request), stack.notes
    stack = _read(request, [request.outcome, *request.groups, *request.participant, *request.covariates])
    return _of_rows(stack, request, request.outcome), stack.notes


def _read(request: Options, names: list[str]) -> Stack:
    folded = set(map(fold, names))
    table = read_table(
        request.path,
        expected=names,
        wanted=lambda column: fold(column) in folded or is_id(column) or is_site(column),
        sheet=request.sheet,
        decimal=request.decimal,
    )
    return Stack([FilePart(table)])


def _of_summaries(stack: Stack, request: Options) -> Estimates:
    table = stack.parts[0].table
    if not summaries.holds_summaries(table, summary_columns()):
        raise UserError(
            f"{table.name}: {summaries.lacks(table, summary_columns())} For raw data, give --outcome and --group."
        )
    if table.has("correlation") and not table.column("correlation").missing.all():
        raise UserError(f"{table.name} has correlations, and within-subject summaries need a study's design. Use one.")
    names = [name for name in _labels(stack, "group")[1] if name]
    found = summaries.prepare_summaries(stack, summary_columns(tuple(names))).table()
    if len(stack) > len(names):
        stack.notes.append("Each group's rows were combined over batches and sites.")
    return estimate(Crossing({"group": names}, unequal_variances=request.unequal_variances), found)


def _labels(stack: Stack, name: str) -> tuple[Ints, list[str]]:
    column = stack.column(name)
    places, names = column.named()
    if len(names) > MAX_ESTIMATES:
        raise UserError(f"{stack.name}: '{name}' has more than {MAX_ESTIMATES:,} values. Is it a score or an id?")
    for label, place in dict(zip(column.vocabulary.labels, column.vocabulary.alike, strict=True)).items():
        if label != (common := names[place]):
            stack.notes.append(f"In '{name}', {quoted(label)} was read as {quoted(common)}.")
    return places, names


def _of_rows(stack: Stack, request: Options, outcome: str) -> Estimates:
    import pandas as pd

    from coder.bayes.tables import of_rows

    table = stack.parts[0].table
    table.refuse_totals()
    numbers = {name: table.floats(name) for name in (outcome, *request.covariates)}
    lacking = {name: np.isnan(values) for name, values in numbers.items()}
    lacking |= {name: table.column(name).missing for name in request.groups}
    rows = np.flatnonzero(~np.logical_or.reduce(list(lacking.values())))
    _note_missing(stack, lacking)
    columns: dict[str, object] = {name: values[rows] for name, values in numbers.items()}
    levels = []
    for name in request.groups:
        places, names = _labels(stack, name)
        levels.append(places)
        columns[name] = pd.Categorical.from_codes(places[rows], pd.Index(names))
        _refuse_strays(stack, name, table.column(name), rows, places, names)
    people = _people(stack, request, rows)
    person = " and ".join(request.participant) if people.ids else None
    if person:
        _check_repeats(stack, people, rows, levels)
        columns[person] = people.of_row[rows]
    estimates, notes = of_rows(
        pd.DataFrame(columns), outcome, request.groups, person, request.covariates, request.unequal_variances
    )
    stack.notes += notes
    if empty := math.prod(len(np.unique(places[rows])) for places in levels) - len(estimates.names):
        stack.notes.append(f"Nobody is in {empty:,} of the combinations of {' and '.join(request.groups)}.")
    return estimates


def _note_missing(stack: Stack, lacking: dict[str, Mask]) -> None:
    for name, marked in lacking.items():
        if marked.all():
            raise UserError(f"{stack.name}: the column '{name}' is empty. Check that it is the right one.")
        if marked.any():
            place = stack.place(np.flatnonzero(marked))
            stack.notes.append(f"Left out {marked.sum():,} row(s) without a value of '{name}' ({place}).")


def _refuse_strays(stack: Stack, name: str, column: DataColumn, rows: Ints, places: Ints, names: list[str]) -> None:
    sizes = np.bincount(places[rows], minlength=len(names))
    if len(alone := rows[sizes[places[rows]] == 1]):
        others = [quoted(names[place]) for place in np.flatnonzero(sizes > 1)]
        raise UserError(
            f"{stack.place(alone[:1])}: no other row has {quoted(column.label(alone[0]))} in '{name}', and a group "
            f"needs at least two. Correct it or remove the row. The other values are: {listing(others) or 'none'}."
        )


def _people(stack: Stack, request: Options, rows: Ints) -> "People":
    from coder.data.rows.origins import origins
    from coder.data.rows.people import check_people, identify, repeated_ids

    nowhere = origins(stack, "site", None)
    each_row = list(map(key, request.participant)) == ["row"] and not stack.has("row")
    people = identify([] if each_row else list(map(stack.column, request.participant)), nowhere, nowhere)
    check_people(people, stack, rows, "Give --participant twice: for that column and for the id")
    sites = next((stack.column(name).alike for name in stack.shared_columns() if is_site(name)), nowhere.places)
    if not request.participant and (found := repeated_ids(stack, rows, sites)):
        raise UserError(
            f"{found}, but each row is taken as a person. Name that column with --participant, or give "
            "--participant row if the rows are different people."
        )
    return people


def _check_repeats(stack: Stack, people: "People", rows: Ints, levels: list[Ints]) -> None:
    """Repeats are trials if most people have them, and otherwise a slip."""
    from coder.data.values import grouping

    pairs = grouping.crossed(people.of_row[rows], *(places[rows] for places in levels))
    sizes = np.bincount(pairs)
    if not (sizes > 1).any():
        return
    if (sizes > 1).mean() <= 0.5:
        pair = rows[grouping.first_varying(pairs, rows)]
        raise UserError(
            f"{stack.place(pair)}: {people.name(pair[0])} has several rows in one group, and most people have one. "
            "Remove the repeat, or give two people different ids."
        )
    stack.notes.append(f"Each participant's rows in a group ({sizes.min():,} to {sizes.max():,}) were averaged.")

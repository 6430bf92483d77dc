"""From the rows that the rules left to the named numbers and labels that a model asks for."""

import numpy as np

from coder.data.rows.people import check_people
from coder.data.rows.placement import check_cells
from coder.data.rows.remaining import Remaining
from coder.data.rows.scoring import check_scales, check_single_rows
from coder.data.rules.recipe import Compiled
from coder.data.tidy import Labels, Tidy
from coder.data.values import grouping
from coder.data.values.columns import Ints
from coder.data.values.numerals import Floats


def variables(sample: Remaining) -> tuple[Tidy, Ints]:
    """The table, and the row of the data that each of its rows starts from. Labels travel as numbers until the end."""
    recipe = sample.recipe
    check_cells(sample.cells, sample.evaluator(), sample.people)
    check_people(sample.people, sample.base.stack, sample.kept, "Name that column as the site")
    check_scales(sample)
    check_single_rows(sample, sample.kept)
    slots = range(len(recipe.slots))
    rows = np.tile(sample.kept, len(slots))
    numbers = {
        name: np.concatenate([_numbers(sample, each, slot) for slot in slots]) for name, each in recipe.numbers.items()
    }
    found = {name: _labels(sample, name, each) for name, each in recipe.labels.items()}
    places = {name: np.where(codes < 0, np.nan, codes) for name, (codes, _) in found.items()}
    if recipe.needs.repeats:
        numbers, places = _spread(sample, rows, numbers, skip=1), _spread(sample, rows, places, skip=0)
    else:
        units = grouping.crossed(sample.people.of_row[rows])
        numbers = {
            name: _one(sample, name, values, units, rows, recipe.plan.trials) for name, values in numbers.items()
        }
        places = {name: _one(sample, name, values, units, rows, None) for name, values in places.items()}
        rows = rows[grouping.first_rows(units, grouping.count_of(units))]
    complete = _drop_incomplete(sample, rows, {**numbers, **places})
    labels = {
        name: _occurring(places[name][complete].astype(np.intp), levels, keep=name in recipe.design.factors)
        for name, (_, levels) in found.items()
    }
    rows, place = rows[complete], sample.base.stack.place
    numbers = {name: values[complete] for name, values in numbers.items()}
    return Tidy(numbers, labels, grouping.crossed(sample.people.of_row[rows]), locate=lambda at: place(rows[at])), rows


def _numbers(sample: Remaining, variable: Compiled, slot: int) -> Floats:
    if variable.node.value == "outcome" and sample.recipe.outcomes:
        return sample.outcomes(slot, sample.kept)
    return sample.evaluator(slot).of(variable).numbers(variable.node, sample.kept)


def _labels(sample: Remaining, name: str, variable: Compiled) -> Labels:
    """People are labelled by number, since the same id at two sites is two people."""
    recipe, stack, slots = sample.recipe, sample.base.stack, sample.recipe.slots
    if name in recipe.design.factors:
        levels = recipe.design.factors[name]
        own = sample.cells.levels.get(name)
        codes = [
            np.full(len(sample.kept), levels.index(slot[name])) if own is None else own[sample.kept] for slot in slots
        ]
        return Labels(np.concatenate(codes).astype(np.intp), tuple(levels))
    names_people = name.casefold() in {"person", "participant"} and variable.node.kind == "name" and not stack.has(name)
    if names_people or [name.casefold()] == [each.strip("`").casefold() for each in recipe.plan.participant]:
        people = np.tile(sample.people.of_row[sample.kept], len(slots))
        return Labels(people.astype(np.intp), tuple(map(str, range(1, sample.people.count + 1))))
    column = sample.evaluator().of(variable).text(variable.node, sample.kept)
    places, names = column.named()
    return Labels(np.tile(np.where(column.missing, -1, places), len(slots)).astype(np.intp), tuple(names))


def _spread(sample: Remaining, rows: Ints, columns: dict[str, Floats], skip: int) -> dict[str, Floats]:
    """A value that stands once for each person goes to all their rows. The first number is the outcome, and stays."""
    persons, spread = sample.people.of_row[rows], dict(columns)
    for name, values in list(columns.items())[skip:]:
        filled = ~np.isnan(values)
        if not filled.all() and np.bincount(persons[filled], minlength=1).max() == 1:
            spread[name] = grouping.summarise("first", values, persons, sample.people.count)[persons]
    return spread


def _one(sample: Remaining, name: str, values: Floats, units: Ints, rows: Ints, function: str | None) -> Floats:
    filled = ~np.isnan(values)
    differing = rows[filled][grouping.first_varying(units[filled], values[filled])]
    if len(differing) and not function:
        sample.base.refuse(
            differing,
            f"{sample.people.name(differing[0])} has several values of {name}, and this model takes one. Say how a "
            "person's trials become one value, or use a mixed model",
        )
    return grouping.summarise(
        function if function and len(differing) else "first", values, units, grouping.count_of(units)
    )


def _drop_incomplete(sample: Remaining, rows: Ints, columns: dict[str, Floats]) -> Ints:
    complete = np.ones(len(rows), bool)
    for name, values in columns.items():
        complete &= ~np.isnan(values)
        if sample.recipe.needs.repeats:
            sample.remove(~np.isin(sample.kept, rows[complete]), f"No value of {name}", "trials")
        else:
            persons = sample.people.of_row
            sample.remove(~np.isin(persons[sample.kept], persons[rows[complete]]), f"No value of {name}", "people")
    return np.flatnonzero(complete)


def _occurring(codes: Ints, levels: tuple[str, ...], *, keep: bool) -> Labels:
    if keep:
        return Labels(codes.astype(np.intp), levels)
    used, codes = np.unique(codes, return_inverse=True)
    return Labels(codes, tuple(levels[code] for code in used))

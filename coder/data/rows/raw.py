"""Raw data through a plan: people, cells, exclusions, scores."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from pathlib import PurePosixPath

import numpy as np

from coder.data.prepared import Prepared, Tabled
from coder.data.reading.stack import Stack
from coder.data.rows.origins import origins
from coder.data.rows.people import People, identify
from coder.data.rows.placement import assign
from coder.data.rows.ranges import ranges, shifted_scales
from coder.data.rows.remaining import Remaining
from coder.data.rows.scoring import check_filled, score
from coder.data.rows.variables import variables
from coder.data.rules.evaluation import Evaluator, Value
from coder.data.rules.recipe import PERSON, Compiled, Recipe
from coder.data.tidy import Labels
from coder.data.values.columns import DataColumn, Ints


def prepare_rows(stack: Stack, recipe: Recipe) -> Prepared:
    for part in stack.parts:
        part.table.refuse_totals()
    evaluator, people = _people(stack, recipe)
    cells = assign(recipe, evaluator, people)

    def run(rows: Ints) -> tuple[Remaining, Tabled]:
        sample = Remaining(replace(evaluator, kept=rows), people, cells)
        for rule, condition in recipe.rules:
            sample.apply(rule, condition)
        tidy, sources = (score if recipe.needs.scores else variables)(sample)
        origin = (Labels(each.places[sources], tuple(each.names)) for each in (people.sites, people.batches))
        return sample, Tabled(tidy, *origin)

    sample, whole = run(evaluator.kept)
    check_filled(sample, whole.tidy)

    @cache
    def through(batch: str) -> Tabled:
        """A cut-off that compares people knew only the batches so far, so new data never change an earlier look."""
        if not recipe.compares_people:
            return whole.through(batch)
        return run(np.flatnonzero(people.batches.places <= people.batches.names.index(batch)))[1]

    notes = [*stack.notes, *shifted_scales(stack, recipe, people.sites), *_shadowed(stack, recipe)]
    found = ranges(stack, recipe, people.sites)
    names = {name: f"file {n}" for n, name in enumerate(stack.hashes, 1) if len(stack.hashes) >= sample.flow[-1].people}
    return Prepared(sample.flow, found, list(dict.fromkeys(notes)), stack.hashes, whole, through, names)


def _people(stack: Stack, recipe: Recipe) -> tuple[Evaluator, People]:
    rows = np.arange(len(stack))
    files = DataColumn.of(str(PurePosixPath(part.table.name).with_suffix("")) for part in stack.parts)
    provided: dict[str, Callable[[Ints], Value]] = {
        "file": lambda rows: files.take(stack.part_of_row[rows]),
        "row": lambda rows: np.concatenate([part.table.rows for part in stack.parts])[rows].astype(float),
    }
    evaluator = Evaluator(stack, rows, provided)

    def text(expression: Compiled) -> DataColumn:
        return evaluator.of(expression).text(expression.node, rows)

    sites, batches = (
        origins(stack, setting, text(expression) if expression else None)
        for setting, expression in (("site", recipe.site), ("batch", recipe.batch))
    )
    provided |= {name: found.column for name, found in (("site", sites), ("batch", batches)) if found.names != [""]}
    each_row = recipe.plan.participant == ["row"] and not stack.has("row")
    people = identify([] if each_row else list(map(text, recipe.participant)), sites, batches)
    return replace(evaluator, units={PERSON: people.of_row}), people


def _shadowed(stack: Stack, recipe: Recipe) -> list[str]:
    if not stack.has("outcome") or recipe.plan.outcome == "outcome":
        return []
    keys = [condition.key for _, condition in recipe.rules if "outcome" in condition.node.names]
    return [f"data.{key}: 'outcome' is the file's column of that name, not the score." for key in keys]

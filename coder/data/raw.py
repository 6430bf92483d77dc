"""Raw data through a plan: people, cells, exclusions, scores."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from pathlib import PurePosixPath

import numpy as np
import pandas as pd

from coder.bayes.estimates import Estimates, from_scores
from coder.data.cells import assign
from coder.data.columns import Column, Ints, listing
from coder.data.evaluation import Evaluator, Value
from coder.data.origins import origins
from coder.data.people import People, identify
from coder.data.prepared import Prepared
from coder.data.ranges import ranges, shifted_scales
from coder.data.recipe import PERSON, Expression, Recipe
from coder.data.sample import Sample
from coder.data.scoring import check_filled, score
from coder.data.stack import Stack
from coder.errors import UserError


def prepare_rows(stack: Stack, recipe: Recipe) -> Prepared:
    for part in stack.parts:
        part.table.refuse_totals()
    evaluator, people = _people(stack, recipe)
    cells = assign(recipe, evaluator, people)

    def run(rows: Ints) -> tuple[Sample, pd.DataFrame]:
        sample = Sample(replace(evaluator, kept=rows), people, cells)
        for rule, condition in recipe.rules:
            sample.apply(rule, condition)
        return sample, score(sample)

    sample, scores = run(evaluator.kept)
    check_filled(sample, scores)

    @cache
    def scores_then(last_batch: str) -> pd.DataFrame:
        """A cut-off that compares people knew only the batches so far, so new data never change an earlier look."""
        return run(np.flatnonzero(people.batches.places <= people.batches.names.index(last_batch)))[1]

    def estimator(site: str | None, batches: list[str] | None) -> Estimates:
        chosen = scores
        if batches:
            chosen = scores_then(batches[-1]) if recipe.compares_people else scores[scores["batch"].isin(batches)]
        return _estimates(chosen if site is None else chosen[chosen["site"] == site], recipe)

    notes = [*stack.notes, *shifted_scales(stack, recipe, people.sites), *_shadowed(stack, recipe)]
    return Prepared(
        scores,
        people.sites.among(sample.kept),
        people.batches.among(sample.kept),
        sample.flow,
        ranges(stack, recipe, people.sites),
        list(dict.fromkeys(notes)),
        stack.hashes,
        estimator,
    )


def _people(stack: Stack, recipe: Recipe) -> tuple[Evaluator, People]:
    rows = np.arange(len(stack))
    files = Column.of(str(PurePosixPath(part.table.name).with_suffix("")) for part in stack.parts)
    provided: dict[str, Callable[[Ints], Value]] = {
        "file": lambda rows: files.take(stack.part_of_row[rows]),
        "row": lambda rows: np.concatenate([part.table.rows for part in stack.parts])[rows].astype(float),
    }
    evaluator = Evaluator(stack, rows, provided)

    def text(expression: Expression) -> Column:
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


def _estimates(scores: pd.DataFrame, recipe: Recipe) -> Estimates:
    design, sizes = recipe.design, scores["cell"].value_counts()
    if few := [cell for cell in design.cells if sizes.get(cell, 0) < 2]:
        raise UserError(f"There are fewer than two participants in {listing(few)}. Each group needs at least two.")
    return from_scores(
        list(design.cells),
        scores,
        covariates=list(recipe.covariates),
        unequal_variances=design.unequal_variances,
        blocks=design.blocks,
    )

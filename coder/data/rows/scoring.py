"""From the rows that the rules left to one score a person and cell."""

import numpy as np

from coder.data.rows.people import check_people, repeated_ids
from coder.data.rows.placement import check_cells
from coder.data.rows.remaining import Remaining
from coder.data.rules.recipe import items_of
from coder.data.tidy import CELL, SCORE, Labels, Tidy
from coder.data.values import grouping
from coder.data.values.columns import Ints, listing
from coder.data.values.numerals import Floats
from coder.errors import UserError


def score(sample: Remaining) -> tuple[Tidy, Ints]:
    """Whoever is left out here, for want of a group, score or covariate, is added to the sample's flow."""
    check_cells(sample.cells, sample.evaluator(), sample.people)
    sample.remove(~sample.any_row(sample.cells.placed[sample.kept]), "No group", "people")
    # Summaries and covariates may rest on rows without a cell or an outcome, so they are taken before those leave.
    outcomes = np.array([sample.outcomes(slot, sample.kept) for slot in range(len(sample.recipe.slots))])
    scored = ~np.isnan(outcomes).all(axis=0)
    check_people(sample.people, sample.base.stack, sample.kept[scored], "Name that column as data.site")
    check_scales(sample)
    _check_repeats(sample, outcomes)
    covariates = _covariates(sample)
    scores = np.array([sample.scores(values) for values in outcomes])
    empty_trials = ~scored & sample.any_row(scored)
    sample.remove(empty_trials, "No condition or no outcome", "trials")
    sample.remove(~_complete(sample, scores), _lacking(sample), "people")
    for name, values in covariates.items():
        sample.remove(np.isnan(values[sample.people.of_row[sample.kept]]), f"No value of {name}", "people")
    return _table(sample, scores, covariates)


def _lacking(sample: Remaining) -> str:
    return "No score in one or more conditions" if sample.recipe.design.within else "No score"


def _complete(sample: Remaining, scores: Floats) -> np.ndarray:
    rows = _one_row_a_pair(sample)
    filled = (~np.isnan(scores[:, sample.pairs[rows]])).sum(axis=0)
    cells = np.bincount(sample.people.of_row[rows], filled, sample.people.count)
    return np.asarray(cells[sample.people.of_row[sample.kept]] == len(sample.recipe.design.blocks[0]))


def _one_row_a_pair(sample: Remaining) -> Ints:
    first = grouping.first_rows(sample.pairs[sample.kept], grouping.count_of(sample.pairs))
    return sample.kept[first[first >= 0]]


def check_scales(sample: Remaining) -> None:
    recipe = sample.recipe
    for scale in recipe.scales:
        sample.evaluator().of(scale).value(scale.node, sample.kept)
    if recipe.design.scale and recipe.plan.trials != "sum":
        for slot, cells in enumerate(sample.cells.by_slot):
            for levels, outcome in recipe.outcomes:
                rows = sample.kept[sample.cells.having(levels)[cells[sample.kept]]]
                for item in items_of(outcome.node):
                    sample.evaluator(slot).of(outcome).within(item, rows, *recipe.design.scale)


def check_single_rows(sample: Remaining, rows: Ints) -> None:
    if not sample.recipe.participant and (found := repeated_ids(sample.base.stack, rows, sample.people.sites.places)):
        raise UserError(
            f"{found}, but each row is taken as a person. Name that column under data.participant, or write "
            "`participant: row` if the rows are different people."
        )


def _check_repeats(sample: Remaining, outcomes: Floats) -> None:
    stack, people, recipe = sample.base.stack, sample.people, sample.recipe
    for values in outcomes:
        filled = ~np.isnan(values)
        rows = sample.kept[filled]
        check_single_rows(sample, rows)
        if len(stack.parts) > 1 and len(
            pair := rows[grouping.first_varying(sample.pairs[rows], stack.part_of_row[rows])]
        ):
            raise UserError(
                f"{stack.place(pair)}: {people.name(pair[0])} is in two files. If ids start again in each file, "
                "give each file its `site`, or add `file` to the list under data.participant."
            )
        must_agree = values[filled] if recipe.summarises_trials else rows
        if not recipe.plan.trials and len(pair := rows[grouping.first_varying(sample.pairs[rows], must_agree)]):
            raise UserError(
                f"{stack.place(pair)}: {people.name(pair[0])} has several scores in one group. If rows are trials, "
                "set `trials: mean` under data. If ids start again at each site, name the `site`. To keep a "
                f"person's first row, exclude `trials: occurrence({recipe.plan.participant[0]}) > 1`."
            )


def _covariates(sample: Remaining) -> dict[str, Floats]:
    """Each person's value, which need stand on only one of their rows."""
    found, people = {}, sample.people
    for name, covariate in sample.recipe.covariates.items():
        evaluator = sample.evaluator().of(covariate)
        values = evaluator.numbers(covariate.node, sample.kept)
        rows, values = sample.kept[~np.isnan(values)], values[~np.isnan(values)]
        if len(pair := rows[grouping.first_varying(people.of_row[rows], values)]):
            problem = f"{people.name(pair[0])} has two values of {name}. Use one, such as mean({name} per person)"
            evaluator.refuse(pair, problem)
        found[name] = grouping.summarise("first", values, people.of_row[rows], people.count)
    return found


def _table(sample: Remaining, scores: Floats, covariates: dict[str, Floats]) -> tuple[Tidy, Ints]:
    people, once = sample.people, _one_row_a_pair(sample)
    rows = np.repeat(once, len(scores))
    values = scores[:, sample.pairs[once]].T.ravel()
    if scale := sample.recipe.design.scale:
        sample.base.of(sample.recipe.outcomes[0][1]).check_scale("the score", values, rows, *scale)

    cells = np.array([cells[once] for cells in sample.cells.by_slot], np.intp).T.ravel()
    numbers = {SCORE: values, **{name: by_person[people.of_row[rows]] for name, by_person in covariates.items()}}
    labels, place = {CELL: Labels(cells, tuple(sample.cells.names))}, sample.base.stack.place
    return Tidy(numbers, labels, grouping.crossed(people.of_row[rows]), locate=lambda at: place(rows[at])), rows


def check_filled(sample: Remaining, table: Tidy) -> None:
    """Stop at a cell without people, and say at which step it emptied."""
    for index, step in enumerate(sample.flow):
        if empty := [cell for cell, n in step.n.items() if n == 0]:
            cause = f"Nobody is left in {listing(empty)} after the step '{step.label}'. Check that step"
            absent = f"Nobody in the data is in {listing(empty)}. Check the design's levels and where they come from"
            raise UserError(f"{sample.base.stack.name}: {cause if index else absent}.")
    if (
        sample.recipe.needs.scores
        and len(sample.recipe.design.blocks[0]) > 1
        and not len(grouping.first_varying(table.person, table.numbers[SCORE]))
    ):
        raise UserError(
            "data.outcome: everyone has the same score in all their conditions. "
            "A summary of trials needs `per person and cell`."
        )

"""The rows that are still in, and the account of those that left."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Literal

import numpy as np

from coder.data.prepared import FlowStep
from coder.data.rows.people import People
from coder.data.rows.placement import Placement, named
from coder.data.rules.evaluation import Evaluator, Value
from coder.data.rules.recipe import CELL, PERSON, Compiled
from coder.data.settings import Exclusion
from coder.data.values import grouping
from coder.data.values.columns import Ints, Mask
from coder.data.values.numerals import Floats
from coder.data.words.decisions import rule_label


class Remaining:
    def __init__(self, base: Evaluator, people: People, cells: Placement) -> None:
        self.base, self.people, self.cells = base, people, cells
        self.recipe = cells.recipe
        self.kept = base.kept
        self.pairs = grouping.crossed(people.of_row, cells.by_slot[0])
        """Each row's person and cell. The slots of a row differ only in levels that all rows share."""
        self._pair_rows = grouping.first_rows(self.pairs, grouping.count_of(self.pairs))
        self.flow = [FlowStep("In the data", "people", 0, 0, *self._left())]

    def evaluator(self, slot: int = 0) -> Evaluator:
        cells = self.cells.by_slot[slot]

        def level(factor: str, rows: Ints) -> Value:
            names = [cell[factor] for cell in self.recipe.design.cells.values()]
            if factor in self.cells.levels:
                return named(self.cells.levels[factor][rows], self.recipe.design.factors[factor])
            return named(cells[rows], names)

        provided: dict[str, Callable[[Ints], Value]] = {
            **{factor.casefold(): partial(level, factor) for factor in self.recipe.design.factors},
            **dict.fromkeys(("cell", "group"), lambda rows: named(cells[rows], self.cells.names)),
        }
        units = {PERSON: self.people.of_row, CELL: cells}
        return replace(self.base, kept=self.kept, provided={**provided, **self.base.provided}, units=units)

    def outcomes(self, slot: int, rows: Ints) -> Floats:
        """The outcome of each row that has a cell."""
        values, evaluator = np.full(len(rows), np.nan), self.evaluator(slot)
        for levels, outcome in self.recipe.outcomes:
            places = np.flatnonzero(self.cells.having(levels)[self.cells.by_slot[slot][rows]])
            values[places] = evaluator.of(outcome).numbers(outcome.node, rows[places])
        return values

    def scores(self, outcomes: Floats) -> Floats:
        """The score of each pair of person and cell, from the outcomes of the kept rows."""
        function = self.recipe.plan.trials or ("first" if self.recipe.summarises_trials else "mean")
        return grouping.summarise(function, outcomes, self.pairs[self.kept], len(self._pair_rows))

    def apply(self, rule: Exclusion, condition: Compiled) -> None:
        by_slot = any(part is CELL for part in condition.node.walk()) or any(
            not self.base.stack.has(name) for name in condition.node.names
        )
        slots = range(len(self.recipe.slots) if by_slot else 1)
        holds = np.array([self._holds(rule, condition, slot) for slot in slots])
        met, decided = (holds == 1).any(axis=0), ~np.isnan(holds).all(axis=0)
        if rule.people:
            self._check_split(condition, self.any_row(met) & (holds == 0).all(axis=0))
            met, decided = self.any_row(met), self.any_row(decided)
        if rule.if_missing == "stop" and not decided.all():
            problem = "a missing value leaves the rule undecided. Fill it in, or change `if_missing`"
            self.base.of(condition).refuse(self.kept[~decided], problem)
        gone = met | ~decided if rule.if_missing == "exclude" else met
        self.remove(gone, rule_label(rule, self.recipe.plan), "people" if rule.people else "trials", ~decided)

    def _check_split(self, condition: Compiled, passing: Mask) -> None:
        """`passing` rows do not meet a rule that excludes their person. Among single rows, that is a repeated id."""
        if not passing.any():
            return
        persons = self.people.of_row[self.kept]
        sizes = np.bincount(persons)
        if np.count_nonzero(sizes > 1) < np.count_nonzero(sizes == 1):
            rows = self.kept[persons == persons[passing][0]]
            self.base.of(condition).refuse(
                rows,
                f"{self.people.name(rows[0])} has several rows, and only some meet the rule. To exclude just those "
                "rows, write `trials` in place of `people`. If these are two people, name the `site` or change an id",
            )
        self.base.stack.notes.append(
            f"data.{condition.key} holds on only some of a person's rows. One such row excludes the person."
        )

    def _holds(self, rule: Exclusion, condition: Compiled, slot: int) -> Floats:
        def outcome(rows: Ints) -> Floats:
            if rule.trials:
                return self.outcomes(slot, rows)
            return self.scores(self.outcomes(slot, self.kept))[self.pairs[rows]]

        evaluator = self.evaluator(slot).of(condition)
        provided = {**evaluator.provided, "outcome": outcome}
        evaluator = replace(evaluator, provided=provided, outcome_is_score=bool(rule.people))
        return evaluator.condition(condition.node, self.kept)

    def any_row(self, marked: Mask) -> Mask:
        """For each kept row, whether any row of its person is marked."""
        persons = self.people.of_row[self.kept]
        return grouping.any_in(persons, marked, self.people.count)[persons]

    def remove(self, gone: Mask, label: str, unit: Literal["trials", "people"], undecided: Mask | None = None) -> None:
        """Only the plan's own rules, which have `undecided`, are reported when they remove nothing."""
        if undecided is None and not gone.any():
            return
        count = self._count_people if unit == "people" else np.count_nonzero
        removed, doubtful = int(count(gone)), 0 if undecided is None else int(count(undecided))
        if unit == "trials" and (emptied := self._count_people(~self.any_row(~gone))):
            self.base.stack.notes.append(f"{emptied:,} participant(s) have no trials left after '{label}'.")
        self.kept = self.kept[~gone]
        self.flow.append(FlowStep(label, unit, removed, doubtful, *self._left()))

    def _count_people(self, marked: Mask) -> int:
        return int(grouping.any_in(self.people.of_row[self.kept], marked, self.people.count).sum())

    def _left(self) -> tuple[dict[str, int], int, int]:
        return (
            self._sizes() if self.cells.names else {},
            len(self.kept),
            grouping.distinct(self.people.of_row[self.kept]),
        )

    def _sizes(self) -> dict[str, int]:
        rows = self._pair_rows[np.bincount(self.pairs[self.kept], minlength=len(self._pair_rows)) > 0]
        cells = np.concatenate([cells[rows] for cells in self.cells.by_slot])
        sizes = np.bincount(cells[cells >= 0], minlength=len(self.cells.names))
        return dict(zip(self.cells.names, sizes.tolist(), strict=True))

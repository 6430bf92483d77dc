"""From constraints as written to the smallest set of matrices that says the same."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from coder.bayes.arrays import Floats
from coder.bayes.hypotheses import polyhedra
from coder.bayes.hypotheses.chains import Constraint
from coder.bayes.hypotheses.polyhedra import TOLERANCE
from coder.bayes.user_error import UserError


class ImpossibleError(UserError):
    def __init__(self, constraints: Sequence[Constraint]) -> None:
        listed = ", ".join(dict.fromkeys(constraint.text for constraint in constraints))
        super().__init__(f"this is impossible: {listed} can't all hold. Change one, or separate rivals with ;.")


@dataclass(frozen=True, eq=False)
class Region:
    """equalities · x = levels, and low < rows · x < high.

    The equalities are independent and as written. Each has been used to remove one variable from the rows.
    No bound is redundant, `low` is finite, and `high` is finite only for an interval.
    """

    equalities: Floats
    levels: Floats
    rows: Floats
    low: Floats
    high: Floats
    sources: tuple[int, ...]
    """For each row, the index of the constraint that gave its lower bound."""

    @cached_property
    def directions(self) -> Floats:
        """The equalities, then the rows."""
        return np.concatenate([self.equalities, self.rows])

    @cached_property
    def anchors(self) -> Floats:
        """Where the prior mean belongs along each direction: on the boundary, or in the middle of an interval."""
        return np.concatenate([self.levels, np.where(np.isfinite(self.high), (self.low + self.high) / 2, self.low)])

    @cached_property
    def rank(self) -> int:
        if _staggered(self.directions):
            return len(self.directions)
        return polyhedra.rank(self.directions / np.abs(self.directions).max(axis=1, keepdims=True))

    def one_sided(self) -> tuple[Floats, Floats]:
        """The inequalities as rows · x > bounds."""
        closed = np.isfinite(self.high)
        return np.concatenate([self.rows, -self.rows[closed]]), np.concatenate([self.low, -self.high[closed]])


def region_of(constraints: Sequence[Constraint], names: Sequence[str]) -> Region:
    """Raises ImpossibleError, which names constraints that contradict each other."""
    written = np.array([[*(each.weights.get(name, 0.0) for name in names), each.constant] for each in constraints])
    is_equality = [each.is_equality for each in constraints]
    system, independent = _eliminate(written, is_equality)
    equalities = [constraints[index] for index in independent]
    live = []
    for index, (*weights, constant) in enumerate(system.tolist()):
        holds_at_zero = constant == 0 if is_equality[index] else constant < 0
        if any(weights):
            live.append(index)
        elif not holds_at_zero:
            raise ImpossibleError([*equalities, constraints[index]])
    tied, left = written[independent], system[live]
    rows, low, high = left[:, :-1], left[:, -1], np.full(len(live), np.inf)
    if len(live) > 1 and not _staggered(rows):
        if clash := polyhedra.conflict(rows, low):
            raise ImpossibleError([*equalities, *(constraints[live[index]] for index in clash)])
        needed = polyhedra.needed(rows, low)
        rows, low, high, firsts = pair_up(rows[needed], low[needed])
        live = [live[needed[index]] for index in firsts]
    return Region(tied[:, :-1], tied[:, -1], rows, low, high, tuple(live))


def pair_up(rows: Floats, bounds: Floats) -> tuple[Floats, Floats, Floats, list[int]]:
    """Join irredundant inequalities that bound the same thing into intervals: rows, low, high and source indices."""
    lengths = np.sqrt((rows * rows).sum(axis=1))
    opposed = rows @ rows.T < (-1 + 1e-14) * lengths * lengths[:, None]
    rows, low, high = rows.copy(), bounds.copy(), np.full(len(rows), np.inf)
    firsts = list(range(len(rows)))
    for first, second in np.argwhere(opposed).tolist():
        if first < second:
            high[first] = -bounds[second] * lengths[first] / lengths[second]
            firsts.remove(second)
            if rows[first][rows[first] != 0][0] < 0:
                rows[first], low[first], high[first] = -rows[first], -high[first], -low[first]
    return rows[firsts], low[firsts], high[firsts], firsts


def _staggered(rows: Floats) -> bool:
    """Whether each row brings in a new variable, as in a chain. Then they are independent."""
    seen = np.logical_or.accumulate(rows != 0).sum(axis=1).tolist()
    return len(set(seen)) == len(seen)


def _eliminate(written: Floats, is_equality: Sequence[bool]) -> tuple[Floats, list[int]]:
    """Gaussian elimination by the equalities. Returns what is left of every row, and the independent equalities."""
    system, independent = written, []
    for index, row_is_equality in enumerate(is_equality):
        if row_is_equality and system[index, :-1].any():
            pivot = np.abs(system[index, :-1]).argmax()
            removed = system[:, pivot, None] / system[index, pivot] * system[index]
            system = system - removed
            system[np.abs(system) <= TOLERANCE * np.abs(removed)] = 0.0
            independent.append(index)
    return system, independent

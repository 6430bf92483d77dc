"""Questions about a system of strict inequalities, rows · x > bounds: can it hold, and which rows matter?

Both are Farkas' lemma, solved as non-negative least squares. The signs of the rows settle the usual hypotheses
first, which spares the import of scipy.optimize.
"""

import numpy as np

from coder.bayes.arrays import Floats, Indices

TOLERANCE = 1e-10


def conflict(rows: Floats, bounds: Floats) -> list[int]:
    """The indices of inequalities that can't hold together, or none if the system has a solution."""
    core = _cancelling(rows)
    if not len(core):
        return []
    system = _normalised(rows[core], bounds[core])
    cosines = system[:, :-1] @ system[:, :-1].T
    opposed = cosines < -1 + 1e-14
    clashes = np.argwhere(opposed & (system[:, -1:] + system[:, -1] > -TOLERANCE))
    if len(clashes):
        return [int(index) for index in core[clashes[0]]]
    if _only_intervals(system[:, :-1], opposed.sum(axis=1)):
        return []
    # A conflict is a weighted mean of the rows that reads 0 > something not negative.
    with_total = np.column_stack([system, np.ones(len(core))])
    weights = _combination(with_total, np.eye(with_total.shape[1])[-1], bound_column=-2)
    return [] if weights is None else [int(index) for index in core[weights > TOLERANCE]]


def needed(rows: Floats, bounds: Floats) -> list[int]:
    """The indices of the inequalities that the others do not imply. Of two that are the same, the first stays."""
    kept = list(range(len(rows)))
    system = _normalised(rows, bounds)
    if _plainly_irredundant(system[:, :-1]):
        return kept
    for index in reversed(range(len(rows))):
        others = [other for other in kept if other != index]
        if _combination(system[others], system[index], bound_column=-1) is not None:
            kept = others
    return kept


def rank(rows: Floats) -> int:
    return int((np.linalg.svd(rows, compute_uv=False) > TOLERANCE).sum())


def _normalised(rows: Floats, bounds: Floats) -> Floats:
    """[rows | bounds] with rows of length 1 and bounds of at most 1, so that tolerances are free of units."""
    system: Floats = np.column_stack([rows, bounds]) / np.sqrt((rows * rows).sum(axis=1))[:, None]
    system[:, -1] /= np.abs(system[:, -1]).max() or 1.0
    return system


def _cancelling(rows: Floats) -> Indices:
    """The rows that could add up to zero. A row can't if one of its variables never has the other sign."""
    core = np.arange(len(rows))
    while len(core):
        one_signed = (rows[core].min(axis=0) >= 0) | (rows[core].max(axis=0) <= 0)
        free = rows[core][:, one_signed].any(axis=1)
        if not free.any():
            break
        core = core[~free]
    return core


def _only_intervals(directions: Floats, opposites: Indices) -> bool:
    """Whether the rows are independent, but for pairs that bound the same thing from both sides."""
    return bool(opposites.max() <= 1 and rank(directions) == len(directions) - opposites.sum() // 2)


def _plainly_irredundant(directions: Floats) -> bool:
    if _only_intervals(directions, (directions @ directions.T < -1 + 1e-14).sum(axis=1)):
        return True
    # Where no variable has both signs nothing cancels, so a row follows only from rows on its own variables.
    used = (directions != 0).astype(float)
    nested = used @ used.T == used.sum(axis=1)
    return bool(((directions.min(axis=0) >= 0) | (directions.max(axis=0) <= 0)).all() and nested.sum() == len(used))


def _combination(system: Floats, target: Floats, *, bound_column: int) -> Floats | None:
    """Non-negative weights that turn the system's rows into the target, if need be with a weaker bound."""
    from scipy.optimize import nnls

    columns = np.vstack([system, -np.eye(len(target))[bound_column]]).T
    weights, _ = nnls(columns, target, maxiter=30 * columns.shape[1])
    return weights[:-1] if np.abs(columns @ weights - target).max() < TOLERANCE else None

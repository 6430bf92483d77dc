"""The adjusted fractional prior (Gu, Mulder & Hoijtink, 2018): where it is centred, and the J that scales it."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from coder.bayes.arrays import Floats
from coder.bayes.hypotheses.hypothesis import Hypothesis
from coder.bayes.hypotheses.polyhedra import TOLERANCE
from coder.bayes.user_error import UserError


class Prior(NamedTuple):
    names: tuple[str, ...]
    mean: Floats
    independent_constraints: int
    """J: the rank of all constraints, with their column of constants."""
    on_every_boundary: bool


def checked_fraction(fraction: float) -> float:
    if isinstance(fraction, bool | str) or not (math.isfinite(fraction) and 1e-6 <= fraction <= 1e6):
        raise UserError(f"The fraction is {fraction!r}. It must be a positive number, usually 1, 2 or 3.")
    return fraction


def own_prior(hypothesis: Hypothesis) -> Prior:
    """Centred on every boundary and in the middle of every interval, or as near as least squares gets."""
    region = hypothesis.region
    mean, rank, exact = np.zeros(len(hypothesis.mentioned)), region.rank, True
    if region.anchors.any():
        mean, rank, exact = nearest_point(region.directions, region.anchors)
    # The two ends of an interval have no point in common, so the constants add one to the rank.
    return Prior(hypothesis.mentioned, mean, rank + int(not exact or np.isfinite(region.high).any()), exact)


def shared_prior(hypotheses: Sequence[Hypothesis], own: Sequence[Prior]) -> Prior | None:
    """One prior that agrees with each hypothesis' own along its constraints, or None if there is none."""
    if len(own) == 1:
        return own[0]
    names = tuple(dict.fromkeys(name for each in own for name in each.names))
    directions = np.concatenate([widened(each.region.directions, each.mentioned, names) for each in hypotheses])
    anchors = np.concatenate([_anchors(*pair) for pair in zip(hypotheses, own, strict=True)])
    mean, rank, exact = nearest_point(directions, anchors)
    if not exact:
        return None
    constants_count = any(p.independent_constraints > h.region.rank for h, p in zip(hypotheses, own, strict=True))
    return Prior(names, mean, rank + constants_count, all(each.on_every_boundary for each in own))


def widened(rows: Floats, names: Sequence[str], all_names: Sequence[str]) -> Floats:
    """Rows over some names, as rows over all of them."""
    wide = np.zeros((len(rows), len(all_names)))
    wide[:, [all_names.index(name) for name in names]] = rows
    return wide


def nearest_point(directions: Floats, anchors: Floats) -> tuple[Floats, int, bool]:
    """The least-squares solution of directions · x = anchors, the rank, and whether the solution is exact.

    `anchors` may hold one row for each data set.
    """
    lengths = np.sqrt((directions * directions).sum(axis=1))
    units, distances = directions / lengths[:, None], anchors / lengths
    point, _, rank, _ = np.linalg.lstsq(units, distances.T, rcond=TOLERANCE)
    exact = np.abs(point.T @ units.T - distances).max() <= TOLERANCE * np.abs(distances).max()
    return point.T, int(rank), bool(exact)


def _anchors(hypothesis: Hypothesis, prior: Prior) -> Floats:
    return hypothesis.region.anchors if prior.on_every_boundary else hypothesis.region.directions @ prior.mean

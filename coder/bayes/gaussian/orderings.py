"""Orderings of independent normals, chains and sets alike, by a recursion in one dimension.

Sweep a level x upwards. A *state* S is a set of variables that may lie below x while the rest lie above it.
With G_S(x) the probability that those in S are below x and in an allowed order,

    G_S(x) = Σ_i ∫_{-∞}^{x} f_i(t) G_{S∖i}(t) dt,

over the i that may be the highest in S. For a chain this is the recursion of Hayter and Liu (1996).
A set at the bottom counts as one variable, its maximum, and a set at the top as its minimum.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import log_ndtr

from coder.bayes.arrays import Floats, Indices
from coder.bayes.gaussian.normal import LOG_ROOT_TWO_PI, Probability, log_sum

MAX_STATES = 4_200
_MAX_WORK = 8_000_000  # steps between states × grid points, for one data set
_CHUNK = 60_000
_SMALL_WORK = 8_000  # below this, a pass costs mostly its calls, so one fine grid for all is quicker than several
_MARGIN = 5.5  # standard deviations of grid beyond the outermost means
_TRUNCATION = 1e-6  # the most that the ends of the grid can cost
_HEADROOM = 680.0  # exp() of less than this, either way, is an ordinary float
_SMALLEST = -600.0  # below this log (1 − p), hazards may have underflowed


class Level(NamedTuple):
    """The states of one size. Row s lists the states that lead to s and the variable that each adds, padded by -1."""

    parents: Indices
    added: Indices


class Sweep(NamedTuple):
    members: list[list[int]]
    """For each variable of the sweep, the normals that it stands for."""
    levels: list[Level]
    states: list[int]
    """Every state as a bit mask, by size, from the empty one."""
    below: list[int]
    """For each variable, the mask of those that must lie below it."""


def sweep_of(pairs: Sequence[tuple[int, int]], count: int) -> Sweep | None:
    """The states of the ordering given by (lower, higher) pairs, or None if there are too many."""
    members = _end_sets(pairs, count)
    place = {member: variable for variable, group in enumerate(members) for member in group}
    below = [0] * len(members)
    for lower, higher in pairs:
        below[place[higher]] |= 1 << place[lower]
    levels, current, states = [], [0], [0]
    for _ in members:
        arrivals: dict[int, list[tuple[int, int]]] = {}
        for parent, state in enumerate(current):
            for variable, required in enumerate(below):
                if not state >> variable & 1 and required & state == required:
                    arrivals.setdefault(state | 1 << variable, []).append((parent, variable))
        current = list(arrivals)
        states += current
        if len(states) > MAX_STATES:
            return None
        width = max(map(len, arrivals.values()))
        steps = np.array([ways + [(0, -1)] * (width - len(ways)) for ways in arrivals.values()])
        levels.append(Level(steps[..., 0], steps[..., 1]))
    return Sweep(members, levels, states, below)


def _end_sets(pairs: Sequence[tuple[int, int]], count: int) -> list[list[int]]:
    """Gather the lowest normals that lie below the same ones, and the highest that lie above the same ones."""
    lowers: list[set[int]] = [set() for _ in range(count)]
    highers: list[set[int]] = [set() for _ in range(count)]
    for lower, higher in pairs:
        lowers[higher].add(lower)
        highers[lower].add(higher)
    sets: dict[object, list[int]] = {}
    for index, (under, over) in enumerate(zip(lowers, highers, strict=True)):
        sets.setdefault(index if under and over else (frozenset(under), frozenset(over)), []).append(index)
    return list(sets.values())


def ordered(sweep: Sweep, means: Floats, sds: Floats, tolerance: float) -> Probability:
    """The probability of the ordering. Where the grid would be too long, the error is infinite."""
    # The ordering can drag the widest variable as far as the outermost mean.
    start, stop = means.min(axis=1) - _MARGIN * sds.max(axis=1), means.max(axis=1) + _MARGIN * sds.max(axis=1)
    # The integrand is narrowest when all variables are pressed together.
    widths = (stop - start) * np.sqrt((sds**-2.0).sum(axis=1))
    steps = max(means.shape[1], sum(level.added.size for level in sweep.levels))
    result = Probability.unknown(len(means))
    is_small = len(means) * widths.max() * steps < _SMALL_WORK
    for fineness in (0.5, 1.0, 2.0) if tolerance > 1e-3 else (1.3 if is_small else 1.0, 2.0):
        pending = np.flatnonzero(~(result.error <= tolerance) & (2 * fineness * widths * steps < _MAX_WORK))
        pending = pending[widths[pending].argsort()]
        while len(pending):
            alike = len(pending) if is_small else int(np.searchsorted(widths[pending], 2 * widths[pending[0]]))
            size = max(2, min(alike, int(_CHUNK / (widths[pending[0]] * steps))))
            chunk, pending = pending[:size], pending[size:]
            fractions = np.linspace(0, 1, 2 * math.ceil(fineness * widths[chunk[-1]]) + 1)
            grid = start[chunk, None] + (stop - start)[chunk, None] * fractions
            result.put(chunk, _on_grid(sweep, grid, means[chunk], sds[chunk]))
    return result


def _on_grid(sweep: Sweep, grid: Floats, means: Floats, sds: Floats) -> Probability:
    """The rule's error falls as step⁴, so the result on every other point shows how large it is."""
    z = (grid - means.T[..., None]) / sds.T[..., None]
    # Densities per grid step, shaped (variables, data sets, points).
    density = -0.5 * z * z + (np.log((grid[:, 1] - grid[:, 0]) / sds.T) - LOG_ROOT_TWO_PI)[..., None]
    above = None
    if len(sweep.members) < len(z):
        density, above = _extremes(sweep, density, z)
    fine, coarse = _masses(sweep, density), _masses(sweep, density[..., ::2] + math.log(2))
    inside = fine[-1, :, -1]
    result = Probability.of_inside(inside, np.abs(inside - coarse[-1, :, -1]) / 4 + _TRUNCATION)
    likely = np.flatnonzero(inside > math.log(0.5))
    if len(likely):
        failing = _failure_rates(
            sweep, density[:, likely], log_ndtr(-z[:, likely]) if above is None else above[:, likely]
        )
        outside = log_sum(log_sum(fine[:, likely] + failing), axis=0)
        rough = log_sum(log_sum(coarse[:, likely] + failing[..., ::2]), axis=0) + math.log(2)
        error = np.where(outside > _SMALLEST, np.abs(outside - rough) / 4 + _TRUNCATION, np.inf)
        result.put(likely, Probability.of_inside(outside, error).opposite())
    return result


def _extremes(sweep: Sweep, density: Floats, z: Floats) -> tuple[Floats, Floats]:
    """The log density and the log chance to lie above x, for each bottom set's maximum and top set's minimum."""
    under, over = log_ndtr(z), log_ndtr(-z)
    densities, aboves = [], []
    for at, is_on_top in zip(sweep.members, sweep.below, strict=True):
        beaten = over[at] if is_on_top else under[at]
        densities.append(log_sum(density[at] - beaten, axis=0) + beaten.sum(axis=0))
        aboves.append(beaten.sum(axis=0) if is_on_top else log_sum(over[at] + beaten.cumsum(axis=0) - beaten, axis=0))
    return np.array(densities), np.array(aboves)


def _masses(sweep: Sweep, density: Floats) -> Floats:
    """log G_S on the grid, for every state."""
    padded = np.concatenate([density, np.full_like(density[:1], -np.inf)])
    masses = [np.zeros_like(density[:1])]
    for parents, added in sweep.levels:
        ways = masses[-1][parents] + padded[added]
        masses.append(_cumulative(ways[:, 0] if ways.shape[1] == 1 else log_sum(ways, axis=1)))
    return np.concatenate(masses)


def _cumulative(heights: Floats) -> Floats:
    """log ∫ exp(heights) from −∞ to each point of a grid with unit steps.

    Within a step the log of the integrand is taken as a parabola. Its slope is integrated exactly, so the
    rule holds in tails where the integrand changes by many orders of magnitude from one point to the next.
    """
    slopes = heights[..., 1:] - heights[..., :-1]
    steepness = np.abs(slopes) + 1e-5
    share = -np.expm1(-steepness)
    pieces = np.empty_like(heights)
    pieces[..., 0] = heights[..., 0] - np.log(steepness[..., 0])
    pieces[..., 1:] = np.minimum(heights[..., 1:], heights[..., :-1]) + (steepness - 5e-6) + np.log(share / steepness)
    # The mean of t(1 − t) under the exponential weight, times half the curvature.
    bulge = (2 / share - 1 - 2 / steepness) / steepness
    pieces[..., 2:-1] += (slopes[..., :-2] - slopes[..., 2:]) / 4 * bulge[..., 1:-1]
    return _log_running_sum(pieces)


def _log_running_sum(terms: Floats) -> Floats:
    """Plain sums are several times as quick, and as exact unless the first term underflows beside the largest."""
    shift = terms.max(axis=-1, keepdims=True) - _HEADROOM
    scaled = terms - shift
    if not scaled[..., 0].min() > -_HEADROOM:
        return np.logaddexp.accumulate(terms, axis=-1)
    sums: Floats = np.log(np.exp(scaled).cumsum(axis=-1)) + shift
    return sums


def _failure_rates(sweep: Sweep, density: Floats, above: Floats) -> Floats:
    """For each state, the log density that the rest lie above x and one of them arrives at x before its turn.

    The ordering fails for the first time in exactly one such way, so 1 − p is a sum of positive terms.
    """
    states = np.array(sweep.states, dtype=np.uint64)[:, None]
    waiting = (states >> np.arange(len(sweep.below), dtype=np.uint64)) & np.uint64(1) == 0
    early = waiting & (np.array(sweep.below, dtype=np.uint64) & ~states != 0)
    above_flat, hazards = above.reshape(len(above), -1), np.exp(density - above).reshape(len(above), -1)
    rates: Floats = waiting.astype(float) @ above_flat + np.log(early.astype(float) @ hazards)
    return rates.reshape(-1, *above.shape[1:])

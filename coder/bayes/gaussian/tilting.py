"""Where a standard normal's mass lies once it is cut to a polyhedron, by expectation propagation.

Each constraint is replaced by the Gaussian factor that matches the moments it gives (Cunningham, Hennig &
Lacoste-Julien, 2011). The result only steers the integration, so its own error costs time but no accuracy.
"""

import numpy as np

from coder.bayes.arrays import Floats
from coder.bayes.gaussian.normal import LOG_ROOT_TWO_PI, log_between

_ROUNDS = 60
_SETTLED = 0.03  # standard deviations
_LEAST_VARIANCE = 1e-3
_FAR = 1e8


def pulls(rows: Floats, low: Floats, high: Floats) -> Floats:
    """How hard each constraint pulls on z ~ N(0, I) given low < rows · z < high: the mean is Σ pull × row.

    `rows` has the shape (problems, constraints, dimensions), and each has length 1.
    """
    low, high = np.maximum(low, -_FAR), np.minimum(high, _FAR)
    damping = 1.0 if rows.shape[1] == rows.shape[2] else 0.6
    precision, shift = np.zeros_like(low), np.zeros_like(low)
    mean, variance = np.zeros_like(low), np.ones_like(low)
    active = np.arange(len(rows))
    for _ in range(_ROUNDS):
        old = precision[active], shift[active]
        new = _matched(mean[active], variance[active], *old, low[active], high[active])
        precision[active], shift[active] = (a + damping * (b - a) for a, b in zip(old, new, strict=True))
        before = mean[active]
        mean[active], variance[active] = _marginals(rows[active], precision[active], shift[active])
        active = active[np.abs(mean[active] - before).max(axis=1) > _SETTLED * damping]
        if not len(active):
            break
    return shift - precision * mean


def _marginals(rows: Floats, precision: Floats, shift: Floats) -> tuple[Floats, Floats]:
    """The mean and variance along each row, under the normal times all factors."""
    information = (rows.mT * precision[:, None]) @ rows + np.eye(rows.shape[2])
    spread = rows @ np.linalg.inv(information)
    return (spread @ (rows.mT @ shift[..., None]))[..., 0], (spread * rows).sum(axis=2)


def _matched(
    mean: Floats, variance: Floats, precision: Floats, shift: Floats, low: Floats, high: Floats
) -> tuple[Floats, Floats]:
    """Take each factor out, apply its true constraint, and return the factor that has the same effect."""
    rest_precision = np.maximum(1 / variance - precision, 1.0)
    rest_mean, rest_sd = (mean / variance - shift) / rest_precision, rest_precision**-0.5
    cut_mean, cut_variance = _truncated((low - rest_mean) / rest_sd, (high - rest_mean) / rest_sd)
    new_precision = rest_precision * (1 / cut_variance - 1)
    return new_precision, new_precision * rest_mean + cut_mean / (cut_variance * rest_sd)


def _truncated(low: Floats, high: Floats) -> tuple[Floats, Floats]:
    """The mean and variance of a standard normal between two bounds."""
    log_mass = log_between(low, high) + LOG_ROOT_TWO_PI
    at_low, at_high = np.exp(-0.5 * low * low - log_mass), np.exp(-0.5 * high * high - log_mass)
    mean = at_low - at_high
    variance = 1 + low * at_low - high * at_high - mean * mean
    # Far out, or between close bounds, these differences are all rounding error, and the mass sits at the bound.
    pinned = (np.maximum(low, -high) > 100) | (high - low < 1e-3)
    mean = np.where(pinned, np.clip(0, low, high), mean)
    return mean, np.where(pinned, _LEAST_VARIANCE, np.clip(variance, _LEAST_VARIANCE, 1))

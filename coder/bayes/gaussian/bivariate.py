"""Two dimensions, in closed form by Owen's T function (Owen, 1956)."""

import numpy as np
from scipy.special import ndtr, owens_t

from coder.bayes.arrays import Floats
from coder.bayes.gaussian.normal import ROUNDING, Probability

_SMALLEST = 1e-290


def rectangle(low: Floats, high: Floats, correlation: Floats) -> Probability:
    """P(low < Z < high) for pairs of standard normals; the bounds have the shape (data sets, 2).

    1 − p is the four tails less the four corners, and keeps its digits until it underflows. p is what remains,
    so it loses them when it is tiny. The error says so, and the caller turns to another method.
    """
    sides = [(low, 1.0)] if np.isposinf(high).all() else [(low, 1.0), (np.maximum(-high, -40.0), -1.0)]
    outside = np.zeros(len(low))
    for first, first_sign in sides:
        outside += ndtr(first).sum(axis=1)
        for second, second_sign in sides:
            outside -= _corner(first[:, 0], second[:, 1], first_sign * second_sign * correlation)
    outside = np.clip(outside, 0, 1)
    error = np.where(outside > _SMALLEST, ROUNDING / (1 - outside), np.inf)
    return Probability(np.log1p(-outside), np.log(outside), error)


def _corner(h: Floats, k: Floats, correlation: Floats) -> Floats:
    """Φ₂(h, k; ρ) = ½Φ(h) + ½Φ(k) − T(h, (k − ρh) / hs) − T(k, (h − ρk) / ks) − ½[hk < 0], with s² = 1 − ρ²."""
    h, k = np.where(h == 0, 1e-100, h), np.where(k == 0, 1e-100, k)
    spread = np.sqrt((1 - correlation) * (1 + correlation))
    wedges = owens_t(h, (k / h - correlation) / spread) + owens_t(k, (h / k - correlation) / spread)
    corner: Floats = (ndtr(h) + ndtr(k) - ((h < 0) != (k < 0))) / 2 - wedges
    return corner

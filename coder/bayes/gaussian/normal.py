"""One dimension, where everything has a closed form, and the result type that all methods share."""

import math
from typing import NamedTuple

import numpy as np
from scipy.special import log_ndtr

from coder.bayes.arrays import Floats, Indices, Mask

LOG_ROOT_TWO_PI = 0.5 * math.log(2 * math.pi)
ROUNDING = 1e-14


class Probability(NamedTuple):
    """log p and log (1 − p) for each data set, and an estimate of the larger of their relative errors."""

    inside: Floats
    outside: Floats
    error: Floats

    @classmethod
    def of_inside(cls, inside: Floats, error: Floats) -> "Probability":
        outside = log_complement(inside)
        return cls(inside, outside, error * np.exp(np.maximum(inside - outside, 0)))

    @classmethod
    def unknown(cls, count: int) -> "Probability":
        return cls(np.full(count, np.nan), np.full(count, np.nan), np.full(count, np.inf))

    def opposite(self) -> "Probability":
        return Probability(self.outside, self.inside, self.error)

    def opposite_where(self, flipped: Mask) -> "Probability":
        inside, outside, error = self
        return Probability(np.where(flipped, outside, inside), np.where(flipped, inside, outside), error)

    def at(self, where: Indices | Mask | slice) -> "Probability":
        return Probability(self.inside[where], self.outside[where], self.error[where])

    def put(self, where: Indices | Mask | slice, other: "Probability") -> None:
        for mine, theirs in zip(self, other, strict=True):
            mine[where] = theirs


def log_complement(log_p: Floats) -> Floats:
    """log (1 − p)."""
    log_p = np.minimum(log_p, 0)
    return np.where(log_p < -1, np.log1p(-np.exp(log_p)), np.log(-np.expm1(log_p)))


def log_sum(terms: Floats, axis: int = -1) -> Floats:
    """log Σ exp(terms), without the overhead of SciPy's."""
    top = np.maximum(terms.max(axis=axis, keepdims=True), -1e300)
    total: Floats = np.log(np.exp(terms - top).sum(axis=axis)) + top.squeeze(axis)
    return total


def log_between(low: Floats, high: Floats) -> Floats:
    """log P(low < Z < high). The interval is mirrored into the lower tail, where Φ keeps its digits."""
    if np.isposinf(high).all():
        return log_ndtr(-low)
    upper, lower = log_ndtr(np.minimum(high, -low)), log_ndtr(np.minimum(low, -high))
    between: Floats = upper + np.log(-np.expm1(np.minimum(lower - upper, 0)))
    return between


def log_beyond(low: Floats, high: Floats) -> Floats:
    """log P(Z < low or Z > high)."""
    return np.logaddexp(log_ndtr(low), log_ndtr(-high))


def all_of(inside: Floats, outside: Floats, error: Floats) -> Probability:
    """Independent events along the last axis. 1 − p is: the first fails; or it holds and the second fails; …"""
    held = inside.cumsum(axis=-1)
    fails = outside.copy()
    fails[:, 1:] += held[:, :-1]
    return Probability(held[:, -1], np.logaddexp.reduce(fails, axis=-1), error)


def independent(low: Floats, high: Floats) -> Probability:
    """P(low < Z < high) for independent standard normals along the last axis."""
    error = ROUNDING * (1 + 1 / (high - low)).sum(axis=1)
    return all_of(log_between(low, high), log_beyond(low, high), error)

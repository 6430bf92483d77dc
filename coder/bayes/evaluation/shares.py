"""Fit and complexity: the shares of the posterior and of the prior that agree with one hypothesis.

Everything here works on a batch of data sets. A single data set is a batch of one.
"""

import math
from typing import NamedTuple

import numpy as np

from coder.bayes.arrays import Floats
from coder.bayes.errors import UserError
from coder.bayes.estimates import Estimates
from coder.bayes.gaussian.normal import ROUNDING, Probability
from coder.bayes.gaussian.probability import probability
from coder.bayes.hypotheses.hypothesis import Hypothesis
from coder.bayes.hypotheses.region import Region

_SINGULAR = 1e-10
_RESOLVED = 1e-10  # the finest part of a number that rounding error leaves alone


class Normal(NamedTuple):
    """Shaped (data sets, names) and (data sets, names, names)."""

    mean: Floats
    covariance: Floats


class Shares(NamedTuple):
    """With an equality, `inside` is a density, and `outside` is log 1: the complement is everything."""

    fit: Probability
    complexity: Probability

    @property
    def log_bf_u(self) -> Floats:
        return self.fit.inside - self.complexity.inside

    @property
    def log_bf_c(self) -> Floats:
        return self.log_bf_u + (self.complexity.outside - self.fit.outside)

    @property
    def error(self) -> Floats:
        """The relative error of both Bayes factors. The errors of p and 1 − p add up in the odds."""
        fit, complexity = (each.error / np.exp(np.maximum(each.inside, each.outside).clip(-1, 0)) for each in self)
        total: Floats = fit + complexity + ROUNDING * np.abs(self.log_bf_c)
        return total


def posterior_and_prior(
    estimates: Estimates, names: tuple[str, ...], prior_mean: Floats, observations: float
) -> tuple[Normal, Normal]:
    """Both distributions over the given names. The prior is worth fraction × J `observations`."""
    at = estimates.positions(names)
    size = len(estimates.names)
    values = estimates.values.reshape(-1, size)
    matrices = [matrix.reshape(-1, size, size) for matrix in (estimates.covariance, estimates.unit_covariance)]
    if at != list(range(size)):
        values, matrices = values[:, at], [matrix[:, at][:, :, at] for matrix in matrices]
    return Normal(values, matrices[0]), Normal(prior_mean + np.zeros_like(values), matrices[1] / observations)


def shares(hypothesis: Hypothesis, posterior: Normal, prior: Normal, low: Floats, tolerance: float) -> Shares:
    """The density at the equalities, times the probability of the inequalities given them.

    `low` holds the lower bounds of the hypothesis' rows, the same for all data sets or one row for each.
    """
    region, count = hypothesis.region, len(posterior.mean)
    _check_variation(hypothesis, posterior.covariance)
    _check_precision(hypothesis, prior)
    both = Normal(*(np.concatenate(pair) for pair in zip(posterior, prior, strict=True)))
    log_density = 0.0 * both.mean[:, 0]
    if len(region.equalities):
        log_density, both = _given_equalities(region, both)
    if len(region.rows):
        centres = both.mean @ region.rows.T
        lows = (low - centres.reshape(2, count, -1)).reshape(centres.shape)
        inside, outside, error = _probabilities(region.rows, lows, region.high - centres, both.covariance, tolerance)
    else:
        inside, outside, error = 0.0 * log_density, log_density, np.full(2 * count, ROUNDING)
    if len(region.equalities):
        inside, outside = inside + log_density, np.zeros(2 * count)
    fit, complexity = (Probability(inside[at], outside[at], error[at]) for at in (slice(count), slice(count, None)))
    return Shares(fit, complexity)


def _probabilities(rows: Floats, low: Floats, high: Floats, covariance: Floats, tolerance: float) -> Probability:
    """The second half of each array is the priors. In a batch they often differ only in scale, which a cone ignores."""
    count = len(low) // 2
    if count > 1 and np.isposinf(high).all():
        scales = np.trace(covariance[count:], axis1=1, axis2=2)[:, None]
        shapes = covariance[count:].reshape(count, -1) / scales
        if np.abs(shapes - shapes[0]).max() < 1e-14 and (low[count:] ** 2 < 1e-20 * scales).all():
            distinct = probability(rows, low[: count + 1], high[: count + 1], covariance[: count + 1], tolerance)
            return Probability(*(each[np.minimum(np.arange(2 * count), count)] for each in distinct))
    return probability(rows, low, high, covariance, tolerance)


def _given_equalities(region: Region, normal: Normal) -> tuple[Floats, Normal]:
    """The log density of E·x at e, and the distribution of x given E·x = e."""
    cross = region.equalities @ normal.covariance
    root = np.linalg.cholesky(cross @ region.equalities.T)
    misses = region.levels - normal.mean @ region.equalities.T
    whitened = np.linalg.solve(root, np.concatenate([misses[..., None], cross], axis=2))
    z, gain = whitened[..., :1], whitened[..., 1:]
    log_scale = np.log(root.diagonal(axis1=1, axis2=2) * math.sqrt(2 * math.pi)).sum(axis=1)
    given = Normal(normal.mean + (gain * z).sum(axis=1), normal.covariance - gain.mT @ gain)
    return -0.5 * (z * z).sum(axis=(1, 2)) - log_scale, given


def _check_precision(hypothesis: Hypothesis, prior: Normal) -> None:
    """Refuse constants beside which the spread would be lost in rounding error, and intervals that would be."""
    region = hypothesis.region
    if not (prior.mean.any() or np.isfinite(region.high).any()):
        return
    sds = np.sqrt(((region.directions @ prior.covariance) * region.directions).sum(axis=2))
    sizes = np.abs(region.directions).sum(axis=1) * np.abs(prior.mean).max()
    if (sds < _RESOLVED * sizes).any() or (region.high - region.low < _RESOLVED * sds[:, len(region.levels) :]).any():
        raise UserError(
            f"'{hypothesis.text}' can't be evaluated: beside the spread of the data, a number in it is too large "
            "or an interval too narrow. Check the units."
        )


def _check_variation(hypothesis: Hypothesis, covariance: Floats) -> None:
    """A singular covariance matrix is harmless, unless the hypothesis is about a combination that has no variance."""
    variances = covariance.diagonal(axis1=1, axis2=2)
    directions = hypothesis.region.directions
    scales = np.sqrt(variances @ (directions * directions).T)
    if scales.all():
        scaled = directions / scales[..., None]
        if np.linalg.eigvalsh(scaled @ covariance @ scaled.mT)[:, -hypothesis.region.rank].min() > _SINGULAR:
            return
    raise UserError(
        f"'{hypothesis.text}' can't be evaluated: something that it compares does not vary in these data. "
        "Look for an SD of zero, cells that are copies of each other or add up to a constant, "
        "fewer participants than within-subject cells, or constraints that are almost the same."
    )

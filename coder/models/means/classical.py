"""Confidence intervals, effect sizes and tests, to report beside the Bayes factors."""

import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass

import numpy as np
from scipy.special import fdtrc, nctdtrinc, ndtri, stdtr, stdtrit

from coder.bayes.arrays import Floats
from coder.bayes.errors import UserError
from coder.bayes.estimates import GroupEstimates

_LARGEST_EXACT_T = 30.0  # beyond it the noncentral t is slow to invert, and the normal interval is as good


@dataclass(frozen=True)
class Contrast:
    estimate: float
    se: float
    low: float
    high: float
    t: float
    df: float
    p: float
    """Two-sided."""
    d: float
    """The estimate over the pooled SD of the groups that it involves; within subjects, that is d_av."""
    d_low: float
    d_high: float

    def to_dict(self) -> dict[str, float]:
        return asdict(self)


@dataclass(frozen=True)
class FTest:
    F: float
    df1: float
    df2: float
    p: float

    def to_dict(self) -> dict[str, float]:
        return asdict(self)


def contrast(estimates: GroupEstimates, weights: Mapping[str, float], level: float = 0.95) -> Contrast:
    """Σ weight · mean against zero: Student's t with a pooled variance, paired t within a block, else Welch's."""
    if not 0 < level < 1:
        raise UserError(f"The level is {level}. It must lie between 0 and 1, such as 0.95.")
    involved = [name for name, weight in weights.items() if weight]
    vector = np.zeros(len(estimates.names))
    vector[estimates.positions(involved)] = [weights[name] for name in involved]
    variance = float(vector @ estimates.covariance @ vector)
    if variance <= 1e-12 * (vector**2 @ estimates.covariance.diagonal()):
        raise UserError(f"The contrast of {', '.join(weights)} does not vary in these data, so it has no interval.")
    estimate, se, sd = float(vector @ estimates.values), math.sqrt(variance), float(estimates.pooled_sd(involved))
    t, df = estimate / se, estimates.degrees_of_freedom(vector)
    reach = float(stdtrit(df, (1 + level) / 2)) * se
    d = estimate / sd if sd else math.nan
    d_low, d_high = _d_interval(estimates, vector, d, se / sd, level) if sd else (d, d)
    p = float(2 * stdtr(df, -abs(t)))
    return Contrast(estimate, se, estimate - reach, estimate + reach, t, df, p, d, d_low, d_high)


def omnibus(estimates: GroupEstimates) -> FTest | None:
    """The test that all means are equal: one-way ANOVA or ANCOVA, Welch's (1951), or repeated measures.

    None for one group, for mixed designs, and for covariates without a pooled variance.
    """
    count, blocks = len(estimates.names), len(estimates.blocks)
    if count < 2 or blocks not in (1, count) or (estimates.covariates and not estimates.pooled):
        return None
    if blocks == 1:
        return _repeated_measures(estimates)
    if not estimates.covariance.diagonal().all():
        return None
    differences = np.diff(np.eye(count), axis=0)
    gaps = differences @ estimates.values
    wald = float(gaps @ np.linalg.solve(differences @ estimates.covariance @ differences.T, gaps)) / (count - 1)
    if estimates.pooled:
        return _f_test(wald, count - 1, estimates.degrees_of_freedom(differences[0]))
    precisions = 1 / estimates.covariance.diagonal()
    imbalance = float(((1 - precisions / precisions.sum()) ** 2 / (estimates.ns - 1)).sum()) / (count**2 - 1)
    return _f_test(wald / (1 + 2 * (count - 2) * imbalance), count - 1, 1 / (3 * imbalance))


def _repeated_measures(estimates: GroupEstimates) -> FTest | None:
    """With sphericity assumed, as papers usually report it."""
    count = len(estimates.names)
    noise = float(np.trace(estimates.covariance) - estimates.covariance.sum() / count)
    if noise <= 1e-12 * np.trace(estimates.covariance):
        return None
    return _f_test(count * float(estimates.values.var()) / noise, count - 1, (count - 1) * (estimates.ns[0] - 1))


def _f_test(value: float, df1: float, df2: float) -> FTest:
    return FTest(value, float(df1), float(df2), float(fdtrc(df1, df2, value)))


def _d_interval(estimates: GroupEstimates, vector: Floats, d: float, se: float, level: float) -> tuple[float, float]:
    """Exact, from the noncentral t, where one variance underlies d. Else by the delta method, as in Bonett (2008)."""
    at = np.flatnonzero(vector)
    dfs = estimates.ns[at] - 1
    scale = math.sqrt((vector**2 / estimates.ns).sum())
    if (estimates.pooled or len(at) == 1) and not estimates.covariates and abs(d / scale) < _LARGEST_EXACT_T:
        low, high = nctdtrinc(dfs.sum(), np.array([1 + level, 1 - level]) / 2, d / scale) * scale
        if math.isfinite(low + high):
            return float(low), float(high)
    # cov(sᵢ², sⱼ²) = 2 covᵢⱼ² / df, and the pooled variance is a weighted mean of the s².
    covariance = estimates.covariance[np.ix_(at, at)]
    squared_correlations = covariance**2 / np.maximum(np.outer(*[covariance.diagonal()] * 2), 1e-300)
    parts = dfs * estimates.sds[at] ** 2 / (dfs @ estimates.sds[at] ** 2)
    variance = se**2 + d**2 / 2 * float(parts @ (squared_correlations / dfs) @ parts)
    reach = float(ndtri((1 + level) / 2)) * math.sqrt(variance)
    return d - reach, d + reach

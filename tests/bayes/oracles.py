"""Slow, plain answers that share no code with the engine."""

import numpy as np
from scipy.special import log_ndtr, logsumexp, roots_legendre


def _log_mass(low, high):
    low, high = np.where(low > 0, -high, low), np.where(low > 0, -low, high)
    with np.errstate(all="ignore"):
        return log_ndtr(high) + np.log1p(-np.exp(log_ndtr(low) - log_ndtr(high)))


def log_box(low, high, covariance, nodes=160):
    """log P(low < y < high) in two or three dimensions: a product rule on a window that closes in on the mass."""
    outer = len(low) - 1
    precision = np.linalg.inv(covariance[:outer, :outer])
    slopes = precision @ covariance[:outer, -1]
    sd = np.sqrt(covariance[-1, -1] - slopes @ covariance[:outer, -1])
    reach = 400 * np.sqrt(np.diag(covariance))
    windows = list(zip(np.maximum(low, -reach)[:outer], np.minimum(high, reach)[:outer], strict=True))
    unit, weights = roots_legendre(nodes)
    for _ in range(5):
        axes = [a + (b - a) * (unit + 1) / 2 for a, b in windows]
        y = np.stack(np.meshgrid(*axes, indexing="ij"), axis=-1)
        logs = -0.5 * ((y @ precision) * y).sum(axis=-1)
        logs += _log_mass((low[-1] - y @ slopes) / sd, (high[-1] - y @ slopes) / sd)
        volume = np.prod(np.meshgrid(*[weights * (b - a) / 2 for a, b in windows], indexing="ij"), axis=0)
        for axis, at in enumerate(np.nonzero(logs > logs.max() - 30)):
            edges = np.concatenate([windows[axis][:1], axes[axis], windows[axis][1:]])
            windows[axis] = edges[max(at.min() - 1, 0)], edges[min(at.max() + 3, nodes + 1)]
    return logsumexp(logs, b=volume) + 0.5 * np.linalg.slogdet(precision / (2 * np.pi))[1]


def log_beyond_box(low, high, covariance, nodes=160):
    """log (1 − P), as the sum over which bound fails first."""
    terms = []
    for at in range(len(low)):
        for failing in [(-np.inf, low[at]), (high[at], np.inf)][: 1 + np.isfinite(high[at])]:
            lower, upper = np.append(low[:at], failing[0]), np.append(high[:at], failing[1])
            part = covariance[: at + 1, : at + 1]
            alone = _log_mass(*np.array(failing) / np.sqrt(part[-1, -1]))
            terms.append(log_box(lower, upper, part, nodes) if at else alone)
    return logsumexp(terms)


def counted(holds, mean, covariance, draws=400_000, seed=0):
    """The share of normal draws for which `holds` is true, with its standard error. It gets one array a variable."""
    share = holds(*np.random.default_rng(seed).multivariate_normal(mean, covariance, draws).T).mean()
    return share, np.sqrt(share * (1 - share) / draws)

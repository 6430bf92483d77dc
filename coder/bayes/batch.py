"""One hypothesis on many data sets at once, for design analysis and updating."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from coder.bayes.api import Written, resolved
from coder.bayes.arrays import Floats
from coder.bayes.errors import UserError
from coder.bayes.estimates import Estimates, Posterior
from coder.bayes.evaluation.prior import checked_fraction, nearest_point, own_prior, shared_prior
from coder.bayes.evaluation.shares import posterior_and_prior, shares
from coder.bayes.gaussian.probability import TOLERANCE
from coder.bayes.kinds import MinimalDifference


@dataclass(frozen=True, eq=False)
class BatchFactors:
    """Each array has one entry for each data set."""

    fraction: float
    independent_constraints: int
    log10_fit: Floats
    log10_complexity: Floats
    log10_bf_u: Floats
    log10_bf_c: Floats
    error: Floats
    """The estimated relative error of the Bayes factors."""


def evaluate_batch(
    estimates: Estimates,
    hypothesis: Written,
    *,
    fraction: float = 3,
    posterior: Posterior = "student",
    rivals: Sequence[Written] = (),
    tolerance: float = TOLERANCE,
) -> BatchFactors:
    """What `evaluate` gives for the hypothesis, on each data set of a batch.

    A minimal difference is resolved for each data set. `rivals` are the hypotheses that it is evaluated together
    with; they only enter J. A larger `tolerance`, the relative error to aim for, is quicker.
    """
    checked_fraction(fraction)
    if estimates.values.ndim != 2:
        raise UserError("A batch needs means shaped (data sets, groups), or estimates joined by stack().")
    first = estimates[0]
    together = resolved(hypothesis, first)
    if len(together) != 1:
        raise UserError("A batch evaluates one hypothesis. Give the others as rivals.")
    example = together[0]
    together += resolved(rivals, first)
    own = [own_prior(each) for each in together]
    rank = (shared_prior(together, own) or own[0]).independent_constraints
    region, low, centre = example.region, example.region.low, own[0].mean
    if isinstance(hypothesis, MinimalDifference):
        gaps = hypothesis.gaps(estimates)[:, list(region.sources)]
        low = low + gaps - gaps[0]
        levels = np.broadcast_to(region.levels, (len(low), len(region.levels)))
        centre, _, _ = nearest_point(region.directions, np.concatenate([levels, low], axis=1))
    found = shares(example, *posterior_and_prior(estimates, example.mentioned, centre, fraction * rank), low, tolerance)
    logs = (found.fit.inside, found.complexity.inside, found.log_bf_u, found.log_bf_c)
    fit, complexity, bf_u, bf_c = (log / math.log(10) for log in logs)
    return BatchFactors(fraction, rank, fit, complexity, bf_u, bf_c, found.error)

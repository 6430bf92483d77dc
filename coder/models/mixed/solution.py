"""What fitting a mixed model gives."""

from typing import NamedTuple

import numpy as np

from coder.bayes.arrays import Floats
from coder.bayes.estimates import Satterthwaite
from coder.models.mixed.newton import NotConvergedError


class Solution(NamedTuple):
    coefficients: Floats
    covariance: Floats
    df: float | Satterthwaite
    root: Floats
    """Λ, in residual SDs or in logits."""
    residual_sd: float | None
    log_likelihood: float


def check_determined(changes: Floats) -> None:
    """Variances that the data can't tell apart are harmless, unless the fixed effects change with them."""
    if np.abs(changes).max(initial=0) > 0.02:
        raise NotConvergedError("there are too few groups to tell its random effects from its fixed effects")

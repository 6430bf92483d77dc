"""A check for the models that take one row from each participant."""

import numpy as np

from coder.data.tidy import Tidy
from coder.errors import UserError


def refuse_repeats(table: Tidy) -> None:
    if np.bincount(table.person).max(initial=0) > 1:
        raise UserError(
            "Some participants have several rows, and this model would count each as another person.",
            remedy="Average each person's trials first, or use a mixed model.",
        )

"""Names for the array types that the statistics pass around, and two products that they all need."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]

_MANY = 16  # from this many matrices on, one large product is quicker than a small one for each


def projected(rows: Floats, covariance: Floats) -> Floats:
    """rows · covariance · rowsᵀ, for each matrix of a batch."""
    if len(covariance) < _MANY:
        return rows @ covariance @ rows.T
    count, size = rows.shape
    half = (covariance.reshape(-1, size) @ rows.T).reshape(-1, size, count).mT
    return (half.reshape(-1, size) @ rows.T).reshape(-1, count, count)


def variances(rows: Floats, covariance: Floats) -> Floats:
    """The variance of each row's weighted sum, on the last axis."""
    count, size = rows.shape
    if covariance.size >= max(_MANY, count) * size**2:
        squares = (rows[:, :, None] * rows[:, None]).reshape(count, -1)
        return (covariance.reshape(-1, size**2) @ squares.T).reshape(*covariance.shape[:-2], count)
    found: Floats = ((rows @ covariance) * rows).sum(axis=-1)
    return found

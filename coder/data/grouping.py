"""Arithmetic over groups of rows. A grouping is an array with each row's group, counted from 0."""

import numpy as np
import pandas as pd

from coder.data.columns import Ints, Mask
from coder.data.numerals import Floats

_MAD_TO_SD = 1.4826


def crossed(first: Ints, *others: Ints) -> Ints:
    """The grouping by all of these at once. Entries from -2 up are allowed."""
    groups = first.astype(np.int64) + 2
    for other in others:
        width = int(other.max(initial=0)) + 3
        if int(groups.max(initial=0)) * width > 2**61:
            groups = pd.factorize(groups)[0]
        groups = groups * width + other + 2
    return pd.factorize(groups)[0]


def count_of(groups: Ints) -> int:
    return int(groups.max(initial=-1)) + 1


def first_rows(groups: Ints, size: int) -> Ints:
    """Where each group first comes, or -1."""
    first = np.full(size, len(groups))
    np.minimum.at(first, groups, np.arange(len(groups)))
    return np.where(first < len(groups), first, -1)


def any_in(groups: Ints, marked: Mask, size: int) -> Mask:
    return np.bincount(groups[marked], minlength=size) > 0


def first_varying(groups: Ints, values: Ints | Floats) -> Ints:
    """Two rows of one group that differ in value, or none."""
    first = first_rows(groups, count_of(groups))[groups]
    differing = np.flatnonzero(values != values[first])[:1]
    return np.concatenate([first[differing], differing])


def summarise(function: str, values: Floats, groups: Ints, size: int, percent: float | None = None) -> Floats:
    """One value a group, from the values that are not missing. It is missing where there are none."""
    filled = ~np.isnan(values)
    values, groups = values[filled], groups[filled]
    if function == "count":
        return np.bincount(groups, values, size).astype(np.float64)
    if function == "mad":
        spread = np.abs(values - summarise("median", values, groups, size)[groups])
        return _MAD_TO_SD * summarise("median", spread, groups, size)
    grouped = pd.Series(values).groupby(groups, sort=False)
    found = grouped.quantile(percent / 100) if percent else grouped.agg("std" if function == "sd" else function)
    result = np.full(size, np.nan)
    result[found.index.to_numpy()] = found.to_numpy()
    return result

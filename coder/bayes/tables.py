"""Estimates from a pandas table: one row a group with its summaries, or raw rows."""

from collections.abc import Hashable, Sequence
from functools import reduce
from itertools import product

import numpy as np
import pandas as pd

from coder.bayes.errors import UserError
from coder.bayes.estimates import MAX_ESTIMATES, Estimates, from_summaries
from coder.data.tidy import SCORE, Tidy
from coder.models.means.least_squares import cell_means

_SUMMARIES = ("group", "mean", "sd", "n")


def of_summaries(table: pd.DataFrame, unequal_variances: bool) -> Estimates:
    labels = [str(label).strip().casefold() for label in table.columns.tolist()]
    if any(labels.count(name) != 1 for name in _SUMMARIES):
        raise UserError(
            f"A table of summaries needs the columns group, mean, sd and n, once each; this one has {_columns(table)}. "
            "For raw data, name the outcome and the group columns."
        )
    columns = table.to_numpy().T
    groups, means, sds, ns = (columns[labels.index(name)] for name in _SUMMARIES)
    names = [_level(group) for group in groups]
    if not all(names):
        raise UserError(f"Row {table.index[names.index('')]} of the table has no group name.")
    numbers = [_floats(column, name) for column, name in zip((means, sds, ns), _SUMMARIES[1:], strict=True)]
    return from_summaries(names, *numbers, unequal_variances=unequal_variances)


def of_rows(
    table: pd.DataFrame,
    outcome: str,
    groups: Sequence[str],
    participant: str | None,
    covariates: Sequence[str],
    unequal_variances: bool,
) -> tuple[Estimates, list[str]]:
    """The estimates, and notes on what was left out. A participant's rows in a cell are averaged."""
    used = [outcome, *groups, *covariates, *([participant] if participant else [])]
    if len(set(used)) < len(used):
        raise UserError("A column can serve only once: as the outcome, a group, a covariate or the participant.")
    factors = [f"{name} (group)" for name in groups]
    slopes = [f"{name} (covariate)" if name in ("person", "cell", "score") else str(name) for name in covariates]
    numbers = zip(("score", *slopes), (outcome, *covariates), strict=True)
    rows = pd.DataFrame(
        {key: _floats(_column(table, name).to_numpy(), name) for key, name in numbers}
        | {key: _levels(_column(table, name)) for key, name in zip(factors, groups, strict=True)}
        | {"person": _levels(_column(table, participant)) if participant else np.arange(len(table))}
    ).dropna()
    if rows.empty:
        raise UserError(f"No row has a value in each of {', '.join(used)}.")
    notes = [f"{len(table) - len(rows):,} row(s) with a missing value were left out."] * (len(rows) < len(table))
    within = [key for key in factors if participant and _is_within(rows, key, groups[factors.index(key)])]
    if within:
        named = " and ".join(groups[factors.index(key)] for key in within)
        notes.append(f"Participants have several levels of {named}, so that is analysed within subjects.")
    scores = rows.groupby(["person", *factors], sort=False, as_index=False).mean() if participant else rows
    blocks = _blocks(scores, factors, within) if factors else [[outcome]]
    scores["cell"] = reduce(lambda a, b: a + "_" + b, (scores[key] for key in factors)) if factors else outcome
    if within:
        complete = scores.groupby("person")["cell"].transform("size") == len(blocks[0])
        if lacking := scores.loc[~complete, "person"].nunique():
            notes.append(f"{lacking:,} participant(s) without a score in every within-subject cell were left out.")
        scores = scores[complete]
    cells = [name for block in blocks for name in block]
    codes = pd.Index(cells).get_indexer(pd.Index(scores["cell"]))
    columns = {SCORE: scores["score"].to_numpy(), **{name: scores[name].to_numpy() for name in slopes}}
    tidy = Tidy(columns, {}, pd.factorize(scores["person"])[0])
    return cell_means(tuple(cells), tuple(map(tuple, blocks)), tidy, codes, unequal_variances), notes


def _is_within(rows: pd.DataFrame, factor: str, name: str) -> bool:
    several = rows.groupby("person")[factor].nunique() > 1
    if 0 < several.mean() <= 0.5:
        raise UserError(
            f"{several.sum()} of {len(several)} participants have several levels of '{name}', and the rest have one. "
            "Give each person an id of their own, or remove the rows that are wrong."
        )
    return bool(several.any())


def _blocks(scores: pd.DataFrame, factors: list[str], within: list[str]) -> list[list[str]]:
    """For each between-group that occurs, its cells: every combination of the within-subject levels."""
    between = [factor for factor in factors if factor not in within]
    levels = [scores[factor].unique() for factor in within]
    groups = scores[between].drop_duplicates().to_numpy().tolist() if between else [[]]
    if len(groups) * np.prod([float(len(each)) for each in levels]) > MAX_ESTIMATES:
        raise UserError(f"The group columns make more than {MAX_ESTIMATES:,} groups. Is one of them a score or an id?")
    order = [(between + within).index(factor) for factor in factors]
    return [["_".join([*group, *cell][at] for at in order) for cell in product(*levels)] for group in groups]


def _columns(table: pd.DataFrame) -> str:
    return ", ".join(map(str, table.columns))


def _column(table: pd.DataFrame, name: Hashable) -> pd.Series:
    found = [at for at, label in enumerate(table.columns) if label == name] or [
        at for at, label in enumerate(table.columns) if str(label).casefold() == str(name).casefold()
    ]
    if len(found) != 1:
        raise UserError(f"The table has {len(found) or 'no'} columns named '{name}'. It has: {_columns(table)}.")
    return table.iloc[:, found[0]]


def _level(value: object) -> str:
    """A group's name. pandas reads 10 as 10.0 beside missing values or decimals."""
    if isinstance(value, str):
        return value.strip()
    if value is None or value is pd.NA or value != value:
        return ""
    return str(int(value)) if isinstance(value, float) and value.is_integer() else str(value)


def _levels(column: pd.Series) -> np.ndarray:
    codes, values = pd.factorize(column)
    return np.array([*(_level(value) or None for value in values), None], dtype=object)[codes]


def _floats(column: np.ndarray, name: str) -> np.ndarray:
    try:
        return column.astype(float)
    except (TypeError, ValueError):
        numbers = pd.to_numeric(pd.Series(column), errors="coerce").to_numpy(dtype=float, na_value=np.nan)
        if wrong := [value for value in column[np.isnan(numbers)] if _level(value)]:
            raise UserError(f"Column '{name}' holds '{wrong[0]}', which is not a number.") from None
        return numbers

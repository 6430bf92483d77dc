"""Bayes factors in one call, from a table, from estimates or from a fitted model."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from coder.bayes.errors import UserError
from coder.bayes.estimates import Estimates, Posterior, from_covariance
from coder.bayes.evaluated import BayesFactors
from coder.bayes.factors import evaluate
from coder.bayes.hypotheses.hypothesis import Hypothesis
from coder.bayes.kinds import MinimalDifference
from coder.bayes.language import parse_hypotheses

Written = str | Hypothesis | MinimalDifference


def bayes_factors(
    table: Any,
    hypotheses: Written | Sequence[Written],
    fraction: float = 3,
    *,
    posterior: Posterior = "student",
    outcome: str | None = None,
    group: str | Sequence[str] = (),
    participant: str | None = None,
    covariates: str | Sequence[str] = (),
    unequal_variances: bool = False,
) -> BayesFactors:
    """Evaluate informative hypotheses, such as `"a < b < c; a = b = c"`.

    `table` is a pandas table with the columns group, mean, sd and n; or raw rows, if `outcome` names the score's
    column; or `Estimates`; or a fitted statsmodels result. With raw rows, the cells are the levels of the `group`
    columns joined by `_`, and a factor that varies within a `participant` is analysed within subjects.
    """
    groups, slopes = ([each] if isinstance(each, str) else list(each) for each in (group, covariates))
    estimates, notes = _estimates(table, outcome, groups, participant, slopes, unequal_variances)
    result = evaluate(estimates, resolved(hypotheses, estimates), fraction=fraction, posterior=posterior)
    return replace(result, notes=(*notes, *result.notes)) if notes else result


def resolved(hypotheses: Written | Sequence[Written], estimates: Estimates) -> list[Hypothesis]:
    """Hypotheses in any of their forms, ready for these estimates."""
    if isinstance(hypotheses, str):
        return list(parse_hypotheses(hypotheses, estimates.vocabulary))
    if isinstance(hypotheses, Hypothesis):
        return [hypotheses]
    if isinstance(hypotheses, MinimalDifference):
        return [hypotheses.resolve(estimates)]
    return [hypothesis for each in hypotheses for hypothesis in resolved(each, estimates)]


def from_model(fitted: Any) -> Estimates:
    """The coefficients of a fitted statsmodels result. Without labels they are named as the model names them."""
    labels = getattr(fitted.params, "index", None)
    names = fitted.model.exog_names if labels is None else labels
    if np.ndim(fitted.params) != 1:
        raise UserError("This model has several equations. Pass its estimates through from_covariance.")
    predictors = getattr(fitted.model, "exog", None)
    if predictors is not None:
        scaled = predictors / np.abs(predictors).max(axis=0).clip(1e-300)
        if np.linalg.matrix_rank(scaled) < scaled.shape[1]:
            raise UserError("A predictor follows from the others, so the coefficients are arbitrary. Leave it out.")
    # Least squares estimates a variance, with robust errors too. A logistic regression does not.
    has_df = hasattr(fitted, "ssr") or getattr(fitted, "use_t", False)
    df = float(getattr(fitted, "df_resid_inference", fitted.df_resid)) if has_df else math.inf
    return from_covariance([str(name) for name in names], fitted.params, fitted.cov_params(), float(fitted.nobs), df)


def _estimates(
    table: Any, outcome: str | None, groups: list[str], participant: str | None, covariates: list[str], unequal: bool
) -> tuple[Estimates, list[str]]:
    describes_rows = bool(groups or participant or covariates)
    if isinstance(table, Estimates) or callable(getattr(table, "cov_params", None)):
        if outcome or describes_rows or unequal:
            raise UserError("Estimates and fitted models already fix the design. Give only hypotheses and a fraction.")
        return table if isinstance(table, Estimates) else from_model(table), []
    import pandas as pd  # slow to import, and estimates don't need it

    from coder.bayes import tables

    if not isinstance(table, pd.DataFrame):
        raise UserError(f"Give a pandas table, Estimates or a fitted statsmodels result, not {type(table).__name__}.")
    if outcome is not None:
        return tables.of_rows(table, outcome, groups, participant, covariates, unequal)
    if describes_rows:
        raise UserError("With raw data, also name the outcome: the column that holds the scores.")
    return tables.of_summaries(table, unequal), []

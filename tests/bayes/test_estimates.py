import numpy as np
import pytest
import statsmodels.formula.api as smf

from coder.bayes.estimates import from_covariance, from_summaries
from coder.bayes.user_error import UserError
from tests.bayes.examples import from_scores, long_table


@pytest.fixture
def random():
    return np.random.default_rng(0)


def with_age(table, random):
    people = table["person"].unique()
    return table.assign(age=table["person"].map(dict(zip(people, random.normal(40, 9, len(people)), strict=True))))


def test_mixed_scores_agree_with_their_summaries_in_any_row_order(random):
    young, old = random.normal(size=(12, 2)), random.normal(size=(17, 2))
    table = long_table({"ac": young, "bd": old}).sample(frac=1, random_state=1)
    found = from_scores("abcd", table, blocks=["ac", "bd"])
    assert found.covariance[np.ix_([0, 2], [0, 2])] == pytest.approx(np.cov(young.T) / 12)
    assert found.unit_covariance[np.ix_([1, 3], [1, 3])] == pytest.approx(np.cov(old.T) * 2)
    scale = np.sqrt(found.covariance.diagonal())
    correlation = found.covariance / np.outer(scale, scale)
    again = from_summaries("abcd", found.values, found.sds, found.ns, blocks=["ac", "bd"], correlation=correlation)
    assert again.covariance == pytest.approx(found.covariance)
    assert again.unit_covariance == pytest.approx(found.unit_covariance)


def test_covariates_agree_with_least_squares(random):
    table = with_age(long_table({"a": random.normal(size=12), "b": random.normal(size=30)}), random)
    fitted = smf.ols("score ~ 0 + cell + center(age)", table).fit()
    found = from_scores("ab", table, covariates=["age"])
    assert found.values == pytest.approx(fitted.params.to_numpy())
    assert found.covariance == pytest.approx(fitted.cov_params().to_numpy())


def test_a_within_difference_with_a_covariate_is_a_regression_of_difference_scores(random):
    scores = {"ab": random.normal(size=(15, 2)), "cd": random.normal(size=(15, 2))}
    table = with_age(long_table(scores), random)
    people = table.groupby("person").agg(
        gain=("score", lambda pair: np.diff(pair)[0]), cell=("cell", "first"), age=("age", "first")
    )
    fitted = smf.ols("gain ~ 0 + cell + center(age)", people).fit()
    found = from_scores("abcd", table, covariates=["age"], blocks=["ab", "cd"])
    weights = np.array([1, -1, -1, 1])
    assert weights @ found.values == pytest.approx(fitted.params.iloc[1] - fitted.params.iloc[0])
    assert weights @ found.covariance @ weights == pytest.approx(fitted.t_test([-1, 1, 0]).sd.item() ** 2, rel=0.05)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"names": "aab"}, "both named 'a'"),
        ({"means": [1, None, 2]}, "mean of group 'b' is missing"),
        ({"means": [1, 2]}, "one number"),
        ({"sds": [1, 1, -1]}, "sd of group 'c' is -1"),
        ({"ns": [1, 9, 9]}, "n of group 'a' is 1"),
        ({"blocks": ["ab"]}, "exactly once"),
        ({"blocks": ["abc"]}, "need the correlation"),
        ({"blocks": ["abc"], "correlation": -0.9}, "No data can have"),
        ({"blocks": ["abc"], "correlation": 0.5, "ns": [9, 9, 8]}, "same n"),
    ],
)
def test_bad_summaries(changes, cause):
    with pytest.raises(UserError, match=cause):
        from_summaries(**{"names": "abc", "means": [1, 2, 3], "sds": 1, "ns": 9} | changes)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda table: table.iloc[1:], "same participants"),
        (lambda table: table.iloc[[0, *range(20)]], "several scores"),
        (lambda table: table.iloc[:2], "fewer than two"),
        (lambda table: table.assign(age=1), "same for everyone"),
        (lambda table: table.assign(age=range(20)), "changes within"),
    ],
)
def test_bad_scores(change, cause, random):
    table = with_age(long_table({"ab": random.normal(size=(10, 2))}), random)
    with pytest.raises(UserError, match=cause):
        from_scores("ab", change(table), covariates=["age"], blocks=["ab"])


def test_an_impossible_covariance_matrix():
    with pytest.raises(UserError, match="No data can have"):
        from_covariance("ab", [0, 1], [[1e-12, 2e-12], [2e-12, 1e-12]], 20)

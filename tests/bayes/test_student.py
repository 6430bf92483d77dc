import json
import math
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import integrate, stats

from coder import bayes_factors
from coder.bayes.batch import evaluate_batch
from coder.bayes.estimates import Satterthwaite, from_covariance, from_summaries, stack
from coder.bayes.user_error import UserError
from tests.bayes.examples import DATA, from_scores, long_table

CASES = json.loads((DATA / "student.json").read_text(encoding="utf-8"))
SMALL = from_summaries("abc", [0.0, 0.9, 1.1], [1.0, 0.8, 1.3], [2, 3, 2])


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_exact_values_by_default(case):
    result = bayes_factors(pd.DataFrame(case["groups"]), case["hypothesis"], case["fraction"])
    exact = {key: value for key, value in case["exact"].items() if key != "normal_bf_c"}
    assert {key: getattr(result.hypotheses[0], key) for key in exact} == pytest.approx(exact, rel=4e-4, abs=0)


@pytest.mark.parametrize("design", ["pooled", "welch", "paired", "mixed"])
def test_one_inequality_agrees_with_the_classical_test(design):
    a, b, c, d = np.random.default_rng(1).normal([[3], [0], [0], [0]], [[1], [3], [1], [1]], (4, 6))
    blocks, text, classical = {
        "pooled": ({"a": a, "b": b[:3]}, "a > b", stats.ttest_ind(a, b[:3], alternative="greater")),
        "welch": ({"a": a, "b": b[:3]}, "a > b", stats.ttest_ind(a, b[:3], equal_var=False, alternative="greater")),
        "paired": ({"ab": np.c_[a, b]}, "a > b", stats.ttest_rel(a, b, alternative="greater")),
        "mixed": (
            {"ab": np.c_[a, b], "cd": np.c_[c, d][:4]},
            "a - b > c - d",
            stats.ttest_ind(a - b, (c - d)[:4], equal_var=False, alternative="greater"),
        ),
    }[design]
    estimates = from_scores(
        "".join(blocks), long_table(blocks), blocks=list(blocks), unequal_variances=design == "welch"
    )
    result = bayes_factors(estimates, text)
    assert result.df == pytest.approx(classical.df)
    assert result.hypotheses[0].bf_c == pytest.approx(1 / classical.pvalue - 1)


def test_an_equality_with_an_inequality_against_integrating_the_density():
    rows = np.array([[1.0, -1, 0], [0, -1, 1]])
    posterior = stats.multivariate_t(rows @ SMALL.values, rows @ SMALL.covariance @ rows.T, df=4)
    exact = integrate.quad(lambda gap: posterior.pdf([0, gap]), 0, np.inf)[0]
    assert bayes_factors(SMALL, "a = b < c").hypotheses[0].fit == pytest.approx(exact, rel=1e-6)


def test_the_complement_of_a_union_against_counting():
    a, b, c = stats.multivariate_t(SMALL.values, SMALL.covariance, df=4).rvs(400_000, random_state=0).T
    result = bayes_factors(SMALL, "b > a; c > a")
    rest = np.mean((b < a) & (c < a)) * 3
    assert result.pmp_complement == pytest.approx(rest / (rest + 2 * np.mean(b > a) + 2 * np.mean(c > a)), rel=0.015)


def test_hypotheses_evaluated_together_take_the_fewest_degrees_of_freedom():
    estimates = from_summaries("abc", [0, 1, 2], [1, 1, 5], [30, 30, 4], unequal_variances=True)
    alone, wide = (bayes_factors(estimates, text).df for text in ("a < b", "b < c"))
    assert (alone, round(wide)) == (pytest.approx(58), 3)
    assert bayes_factors(estimates, "a < b; b < c").df == wide
    assert evaluate_batch(stack([estimates]), "a < b", rivals=["b < c"]).df == pytest.approx([wide])


@pytest.mark.parametrize("text", ["a < b", "a = b", "0 < a < b", "a = 0 & -1 < b < 2"])
def test_each_data_set_of_a_batch_has_its_own_degrees_of_freedom(text):
    plain = [from_covariance("ab", [0.4, 1.5], [[0.3, 0.1], [0.1, 0.2]], 20, df) for df in (3, 17, math.inf)]
    parts = [replace(plain[0], df=Satterthwaite(np.array([np.diag([0.1, 0.05])] * count))) for count in (1, 2)]
    for data_sets in (plain, parts, [*plain, *parts]):
        expected = [bayes_factors(each, text).hypotheses[0].log10_bf_c for each in data_sets]
        assert evaluate_batch(stack(data_sets), text).log10_bf_c == pytest.approx(expected, abs=2e-4)
        assert bayes_factors(stack(data_sets)[1], text).hypotheses[0].log10_bf_c == pytest.approx(expected[1])


def test_the_result_records_its_posterior():
    student, normal = (bayes_factors(SMALL, "a < b", posterior=each) for each in ("student", "normal"))
    assert "Student's t with 4 df" in " ".join(str(student).split())
    assert [(each.to_dict()["posterior"], each.to_dict()["df"]) for each in (student, normal)] == [
        ("student", 4),
        ("normal", None),
    ]
    known = bayes_factors(from_covariance("x", [1], [[4]], 10), "x > 0").to_dict()
    assert known["estimates"] == [{"name": "x", "estimate": 1, "se": 2, "df": None, "link": None}]
    with pytest.raises(UserError, match="student or normal"):
        bayes_factors(SMALL, "a < b", posterior="t")

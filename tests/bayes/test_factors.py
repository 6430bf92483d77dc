import json
import math
from functools import partial
from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from scipy.stats import multivariate_normal, norm

import coder
from coder.bayes.estimates import from_covariance, from_summaries
from coder.bayes.user_error import UserError
from tests.bayes.examples import DATA, FOUR, SPATIAL, from_scores, long_table, random_covariance
from tests.bayes.oracles import counted

bayes_factors = partial(coder.bayes_factors, posterior="normal")
CASES = json.loads((DATA / "informative.json").read_text(encoding="utf-8"))
SHAPES = [
    "a < b < c < d",
    "(a, b) < (c, d)",
    "a = b < c + {0}",
    "-{0} < a - b < {0} & 0 < c - b < {0} & -{0} < d - c < {0}",
    "d - c > b - a & b > a & d > b",
    "0 < a < b < {0}",
]


def first(estimates, text, fraction=3):
    return bayes_factors(estimates, text, fraction).hypotheses[0]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_exact_values(case):
    result = bayes_factors(pd.DataFrame(case["groups"]), case["hypothesis"], case["fraction"])
    found = {key: getattr(result.hypotheses[0], key) for key in case["exact"]}
    assert found == pytest.approx(case["exact"], rel=2e-4, abs=0)
    assert result.hypotheses[0].error < 1e-3


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("closeness > intermediate > distance; closeness < intermediate < distance", [0.5626, 0.1357, 0.3016]),
        ("closeness > intermediate; closeness > distance", [0.4392, 0.4353, 0.1255]),
    ],
)
def test_model_probabilities(text, expected):
    result = bayes_factors(SPATIAL, text)
    one, two = result.hypotheses
    assert [one.pmp_c, two.pmp_c, result.pmp_complement] == pytest.approx(expected, abs=1e-4)
    assert one.pmp_a == pytest.approx(one.bf_u / (one.bf_u + two.bf_u))
    assert result.pmp_unconstrained == pytest.approx(1 / (1 + one.bf_u + two.bf_u))
    assert 10 ** result.log10_matrix[0][1] == pytest.approx(one.bf_u / two.bf_u)


def test_the_complement_of_overlapping_hypotheses_against_counting():
    result = bayes_factors(FOUR, "a < b < c; b < d & a < c; a + d > b + c & a > c; a = b")

    def none(a, b, c, d):
        return ~(((a < b) & (b < c)) | ((b < d) & (a < c)) | ((a + d > b + c) & (a > c)))

    expected = counted(none, FOUR.values, FOUR.covariance)[0] / counted(none, np.zeros(4), np.eye(4))[0]
    one = result.hypotheses[0]
    assert result.pmp_complement / one.pmp_c * one.bf_u == pytest.approx(expected, rel=0.03)


def test_a_tiny_complement_keeps_its_digits():
    estimates = from_summaries("ab", [0, 2], 1, 100)
    result = bayes_factors(estimates, "a > 0 & b > 0; a < 0 & b > 0")
    assert result.pmp_complement == pytest.approx(2 * norm.sf(20) / 4, rel=1e-3, abs=0)


@pytest.mark.parametrize(
    "text", ["a > 0; a < 0", "a < b; a = b; a > b", ";".join("<".join(order) for order in permutations("abcd"))]
)
def test_hypotheses_that_cover_everything_have_no_complement(text):
    result = bayes_factors(FOUR, text)
    assert result.pmp_complement is None
    assert sum(each.pmp_c for each in result.hypotheses) == pytest.approx(1)
    assert sum(each.fit for each in result.hypotheses if "=" not in each.text) == pytest.approx(1, abs=1e-4)


def test_hypotheses_without_a_common_boundary_are_evaluated_alone():
    result = bayes_factors(FOUR, "a = 0; a = 0.4")
    assert result.log10_matrix is None
    assert [each.pmp_a for each in result.hypotheses] == [None, None]
    assert [each.bf_c for each in result.hypotheses] == [first(FOUR, "a = 0").bf_c, first(FOUR, "a = 0.4").bf_c]
    assert "can't share a prior" in result.notes[0]


@pytest.mark.parametrize(("text", "rank"), [("a = b; c < d", 2), ("a = 0; -0.2 < a < 0.2", 2), ("a = b = c; a < c", 2)])
def test_j_counts_all_hypotheses(text, rank):
    assert bayes_factors(FOUR, text).independent_constraints == rank


@pytest.mark.parametrize(
    ("wordy", "short"),
    [
        ("a = b & a > 0 & b > 0", "a = b & a > 0"),
        ("a < b < c & a < c", "a < b < c"),
        ("a = b = c & a = c", "a = b = c"),
        ("a = b & c = d & a + 0.5 > b", "a = b & c = d"),
        ("a > 0 & 2*a > 0.2 & b = 0", "a > 0.1 & b = 0"),
        ("a < b < c & a < c + 1 & d = 1", "a < b < c & d = 1"),
        ("0 < a < 1 & 0 < b < 1 & -3 < a - b < 2", "0 < a < 1 & 0 < b < 1"),
        ("a = b & a > 0 & b < 1", "a = b & 0 < a < 1"),
    ],
)
def test_redundant_constraints_change_nothing(wordy, short):
    found, expected = first(FOUR, wordy), first(FOUR, short)
    assert found.independent_constraints == expected.independent_constraints
    assert (found.fit, found.complexity) == pytest.approx((expected.fit, expected.complexity))


def test_a_prior_that_outweighs_the_data_is_noted():
    small = from_summaries("abcd", FOUR.values, 1, 8, blocks=["abcd"], correlation=0.5)
    assert "more information" in bayes_factors(small, "a = b = c = d").notes[0]
    assert bayes_factors(small, "a = b = c = d", 1).notes == bayes_factors(small, "a < b < c < d").notes == ()


def test_certainty_is_never_rounded_to():
    assert first(from_summaries("a", [1.2], [1], [100]), "a > 0").bf_c == pytest.approx(5.63e32, rel=1e-3)
    result = bayes_factors(from_summaries("abcd", [0, 1, 2, 3], 1, 10_000), "a < b < c < d; d < a")
    expected = -(norm.logsf(math.sqrt(5000)) + math.log(3 / 23)) / math.log(10)
    assert result.hypotheses[0].log10_bf_c == pytest.approx(expected, abs=1e-4)
    assert [each["bf_c"] for each in json.loads(json.dumps(result.to_dict(), allow_nan=False))["hypotheses"]] == [
        None
    ] * 2


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("correlation", [None, 0.6])
def test_units_and_the_order_of_groups_do_not_matter(shape, correlation):
    def log10_bf(unit, order):
        names = ["abcd"[at] for at in order]
        design = {"blocks": [names], "correlation": correlation} if correlation else {"unequal_variances": True}
        estimates = from_summaries(names, FOUR.values[order] * unit, FOUR.sds[order] * unit, 40, **design)
        return first(estimates, shape.format(0.5 * unit)).log10_bf_c

    expected = log10_bf(1, [0, 1, 2, 3])
    assert log10_bf(1, [2, 0, 3, 1]) == pytest.approx(expected, abs=1e-12)
    assert [log10_bf(unit, [0, 1, 2, 3]) for unit in (1e-9, 1e3, 1e12)] == pytest.approx([expected] * 3, abs=1e-4)


def test_all_orderings_of_correlated_estimates_sum_to_one():
    random = np.random.default_rng(2)
    estimates = from_covariance("abcde", random.normal(size=5), random_covariance(random, 5), 50)
    results = [first(estimates, "<".join(order)) for order in permutations("abcde")]
    assert np.sum([(each.fit, each.complexity) for each in results], axis=0) == pytest.approx([1, 1], abs=1e-4)


@pytest.mark.parametrize(
    ("text", "holds"),
    [
        ("(a, b) < (c, d)", lambda a, b, c, d: np.maximum(a, b) < np.minimum(c, d)),
        ("a < (b, c) < d", lambda a, b, c, d: (a < np.minimum(b, c)) & (np.maximum(b, c) < d)),
        ("0 < a < b < 1", lambda a, b, c, d: (a > 0) & (a < b) & (b < 1)),
        ("(a, b, c) > 0 & a + b + c < 2*d", lambda a, b, c, d: (np.min([a, b, c], axis=0) > 0) & (a + b + c < 2 * d)),
    ],
)
def test_more_constraints_than_dimensions_against_counting(text, holds):
    estimates = from_covariance("abcd", FOUR.values, random_covariance(np.random.default_rng(3), 4) / 8, 50)
    share, error = counted(holds, estimates.values, estimates.covariance)
    assert first(estimates, text).fit == pytest.approx(share, abs=4 * error)


def test_inequalities_given_an_equality_against_integrating_the_density():
    covariance = random_covariance(np.random.default_rng(4), 3)
    steps = (np.arange(600) + 0.5) / 50
    level, gap = np.meshgrid(steps - 6, steps)
    density = multivariate_normal([0.1, 0.4, 0.3], covariance).pdf(np.stack([level, level, level + gap], axis=-1))
    found = first(from_covariance("abc", [0.1, 0.4, 0.3], covariance, 30), "a = b < c")
    assert found.fit == pytest.approx(density.sum() / 50**2, rel=1e-3)
    assert found.bf_c == found.bf_u


def test_a_singular_covariance_matters_only_where_the_hypothesis_looks():
    shares = np.random.default_rng(5).dirichlet([3, 4, 5], 40)
    estimates = from_scores("abc", long_table({"abc": shares}), blocks=["abc"])
    gaps = np.diff(shares)
    expected = multivariate_normal(-gaps.mean(axis=0), np.cov(gaps.T) / 40).cdf([0, 0])
    assert first(estimates, "a < b < c").fit == pytest.approx(expected, abs=1e-5)
    for text in ("a + b + c > 0.5", "a = 0.3 & b = 0.3 & c = 0.4"):
        with pytest.raises(UserError, match="does not vary"):
            first(estimates, text)


def test_nearly_identical_cells():
    near = from_summaries("abcd", FOUR.values * 1e-4, 1, 40, blocks=["abcd"], correlation=1 - 1e-8)
    apart = from_summaries("abcd", FOUR.values, 1, 40)
    assert first(near, "a < b < c < d").bf_c == pytest.approx(first(apart, "a < b < c < d").bf_c, rel=5e-4)


@pytest.mark.parametrize(("cuts", "complexity"), [(range(1, 20), 1 / math.factorial(20)), ([8], 1 / math.comb(20, 8))])
def test_twenty_groups(cuts, complexity):
    names = [f"g{index}" for index in range(20)]
    text = " < ".join(f"({', '.join(part)})" for part in np.split(np.array(names), list(cuts)))
    assert first(from_summaries(names, np.arange(20) / 10, 1, 30), text).complexity == pytest.approx(
        complexity, 1e-4, 0
    )


def test_the_result_reads_well_and_escapes_names():
    estimates = from_summaries(["<b>", "c"], [0, 0.5], 1, 40)
    result = bayes_factors(estimates, "`<b>` < c; `<b>` = c", 2)
    assert "fraction = 2, J = 1" in str(result)
    assert "favour H1 over its complement by a factor of 77.9 (error probability .013)" in str(result)
    assert "speak against H2: they favour the unconstrained hypothesis" in str(result)
    assert "<b>" not in result._repr_html_()


@pytest.mark.parametrize("fraction", [0, -1, math.nan, math.inf])
def test_bad_fractions(fraction):
    with pytest.raises(UserError, match="fraction"):
        first(FOUR, "a < b", fraction)

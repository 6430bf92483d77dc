import math

import pytest

from coder.bayes.api import bayes_factors
from coder.bayes.estimates import from_summaries
from coder.bayes.kinds import MinimalDifference, intervals
from coder.bayes.language import parse_hypotheses
from coder.bayes.user_error import UserError
from tests.bayes.examples import FOUR, SPATIAL


def minimal(text, estimates, *rule):
    return MinimalDifference(parse_hypotheses(text, estimates.names)[0], *rule).resolve(estimates)


def bf_c(hypothesis, estimates=SPATIAL):
    return bayes_factors(estimates, hypothesis, posterior="normal").hypotheses[0].bf_c


@pytest.mark.parametrize(
    ("ordering", "between", "text", "expected"),
    [
        ("distance < intermediate < closeness", "adjacent", "distance + 0.41 < intermediate + 0.19 < closeness", 0.109),
        ("distance < intermediate < closeness", "extremes", "distance + 0.21 < intermediate + 0.10 < closeness", 0.582),
        ("closeness > intermediate > distance", "adjacent", "closeness > intermediate + 0.19 > distance + 0.41", 0.109),
    ],
)
def test_the_spatial_distance_minimal_differences(ordering, between, text, expected):
    hypothesis = minimal(ordering, SPATIAL, 0.2, between)
    assert hypothesis.text == text
    assert bf_c(hypothesis) == pytest.approx(expected, abs=5e-4)


@pytest.mark.parametrize(
    ("ordering", "text"),
    [
        ("a < b & c < d", "a + 0.40 < b & c + 0.40 < d"),
        ("a < (b, c)", "a + 0.40 < b & a + 0.40 < c"),
        ("a < b < c & a < c", "a + 0.40 < b & b + 0.40 < c"),
        ("a = b < c", "a + 0.40 = b + 0.40 < c"),
        ("a < b > c", "a + 0.40 < b > c + 0.40"),
        ("a > 4", "a > 4 + 0.40"),
    ],
)
def test_other_orderings(ordering, text):
    estimates = from_summaries("abcd", FOUR.values, 2, 30)
    hypothesis = minimal(ordering, estimates)
    assert hypothesis.text == text
    assert bf_c(hypothesis, estimates) == pytest.approx(bf_c(text, estimates))


def test_small_units_keep_their_digits():
    assert minimal("a < b", from_summaries("ab", [0, 0], 0.012, 30)).text == "a + 0.0024 < b"


@pytest.mark.parametrize(
    ("ordering", "rule"),
    [("a = b", ()), ("0 < a < 1", ()), ("a + b < c + d", ()), ("a < b & c < d", (0.2, "extremes")), ("a < b", (0,))],
)
def test_what_has_no_minimal_difference(ordering, rule):
    with pytest.raises(UserError):
        minimal(ordering, FOUR, *rule)


def test_the_spatial_distance_intervals():
    original, se = dict(zip(SPATIAL.names, [5.61, 5.23, 4.86], strict=True)), 0.9 / math.sqrt(28)
    on_means = intervals([({name: 1}, mean, se) for name, mean in original.items()], SPATIAL.names)
    pairs = [SPATIAL.names[:2], SPATIAL.names[1:]]
    gaps = [({low: -1, high: 1}, original[high] - original[low], se * math.sqrt(2)) for high, low in pairs]
    on_differences = intervals(gaps, SPATIAL.names)
    assert on_means.text == "5.28 < closeness < 5.94 & 4.90 < intermediate < 5.56 & 4.53 < distance < 5.19"
    assert on_differences.text == "-0.09 < closeness - intermediate < 0.85 & -0.10 < intermediate - distance < 0.84"
    assert (bf_c(on_means), bf_c(on_differences)) == pytest.approx((1.843, 4.372), abs=1e-3)

import numpy as np
import pytest

from coder.bayes.gaussian import lattice
from coder.bayes.gaussian.probability import probability
from coder.bayes.language import parse_hypotheses
from tests.bayes.examples import random_covariance
from tests.bayes.oracles import log_beyond_box, log_box


@pytest.mark.parametrize("shift", [-45, -8, -2, 0, 3, 9])
@pytest.mark.parametrize("size", [2, 3])
@pytest.mark.parametrize("bounded", [False, True])
def test_boxes_against_a_product_rule_into_the_far_tails(shift, size, bounded):
    random = np.random.default_rng([shift + 50, size, bounded])
    for _ in range(3):
        covariance = random_covariance(random, size)
        low = (shift + random.normal(size=size)) * np.sqrt(covariance.diagonal())
        high = np.abs(low) + random.exponential(size=size) if bounded else np.full(size, np.inf)
        (inside,), (outside,), (error,) = probability(np.eye(size), low[None], high[None], covariance[None])
        if inside < outside:
            assert inside == pytest.approx(log_box(low, high, covariance), abs=3e-4)
        else:
            assert outside == pytest.approx(log_beyond_box(low, high, covariance), abs=3e-4)
        assert error < 3e-4


@pytest.mark.parametrize(
    "text",
    ["a<b<c<d<e<f", "(a,b,c)<d", "a<(b,c,d,e)", "(a,b)<(c,d,e)", "a<(b,c)<d", "a<b<c & d<c & d<e", "(a,b)<c<(d,e)"],
)
@pytest.mark.parametrize("step", [-6, -1, 0, 1, 5, 12])
def test_the_recursion_for_orderings_agrees_with_the_general_method(text, step):
    """Adding the same noise to every variable changes no difference, but hides their independence."""
    rows = parse_hypotheses(text, "abcdef")[0].region.rows
    random = np.random.default_rng([step + 10, len(text)])
    sds = np.exp(random.normal(0, 0.8, rows.shape[1]))
    low = -step - (rows @ (random.normal(size=len(sds)) * sds))[None]
    low = low @ rows @ np.linalg.pinv(rows)
    fast, general = (probability(rows, low, low + np.inf, np.diag(sds**2)[None] + noise) for noise in (0, 1))
    assert np.ravel(fast[:2]) == pytest.approx(np.ravel(general[:2]), abs=fast.error[0] + general.error[0] + 1e-4)
    assert max(fast.error, general.error) < 1e-3


def test_a_wide_variable_dragged_past_narrow_ones():
    rows = parse_hypotheses("(a, b, c) < d", "abcd")[0].region.rows
    low, covariance = -(rows @ [0, -11, -18, -27])[None], np.diag([0.2, 1, 0.6, 3.4]) ** 2
    expected = log_box(low[0], np.full(3, np.inf), rows @ covariance @ rows.T)
    assert probability(rows, low, low + np.inf, covariance[None]).inside == pytest.approx(expected, abs=2e-4)


@pytest.mark.parametrize("size", lattice.SIZES)
def test_each_lattice_integrates_a_smooth_function(size):
    cube, log_weights = lattice.points(size, 3)
    assert (np.exp(log_weights) * np.prod(2 * cube, axis=0)).mean() == pytest.approx(1, abs=30 / size**2)


@pytest.mark.parametrize("half_width", [0.001, 0.5, 3, 9, 60])
@pytest.mark.parametrize("miss", [0, 1, 4, 40])
def test_trees_of_intervals_agree_with_the_general_method(half_width, miss):
    random = np.random.default_rng([int(half_width * 1000), miss])
    rows = np.eye(6)[1:] - np.eye(6)[[random.integers(child) for child in range(1, 6)]]
    rows *= random.choice([-2, 1], (5, 1))
    centres, variances = miss * random.normal(size=(1, 5)), np.diag(np.exp(random.normal(size=6)))[None]
    low, high = centres - half_width, centres + half_width + [0, 0, np.inf, 0, 0]
    fast, general = (probability(rows, low, high, variances + noise) for noise in (0, 1))
    assert np.ravel(fast[:2]) == pytest.approx(np.ravel(general[:2]), abs=2 * general.error[0] + 1e-5)
    assert fast.error < 2e-5

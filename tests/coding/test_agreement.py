import numpy as np
import pytest
from statsmodels.stats.inter_rater import cohens_kappa

from coder.coding.agreement import cohen_kappa


@pytest.mark.parametrize("seed", range(5))
def test_kappa_matches_statsmodels(seed):
    table = np.random.default_rng(seed).integers(0, 30, (2, 2))
    votes = [(bool(a), bool(b)) for (a, b), count in np.ndenumerate(table) for _ in range(count)]
    assert cohen_kappa(*zip(*votes, strict=True)) == pytest.approx(cohens_kappa(table).kappa)


def test_kappa_is_undefined_without_variation():
    assert cohen_kappa([], []) is None
    assert cohen_kappa([True] * 3, [True] * 3) is None
    assert cohen_kappa([True] * 3, [False] * 3) == 0

import numpy as np
import pytest

from coder.bayes.api import bayes_factors
from coder.bayes.batch import evaluate_batch
from coder.bayes.estimates import from_summaries, stack
from coder.bayes.kinds import MinimalDifference
from coder.bayes.language import parse_hypotheses
from coder.bayes.user_error import UserError
from tests.bayes.examples import FOUR, SPATIAL

TEXTS = ["a<b<c", "a<b<c<d", "(a,b)<(c,d)", "a=b<c", "a=b=c", "0<b-a<1 & 0<c-b<1 & 0<d-c<1", "d-c>b-a & a<b<d"]
MINIMAL = [MinimalDifference(parse_hypotheses(text, "abcd")[0]) for text in TEXTS[1:4]]
DESIGNS = [{}, {"unequal_variances": True}, {"blocks": ["ab", "cd"], "correlation": 0.4}]


@pytest.mark.parametrize("hypothesis", [*TEXTS, *MINIMAL], ids=str)
@pytest.mark.parametrize("design", DESIGNS, ids=str)
def test_a_batch_gives_what_each_data_set_gives(hypothesis, design):
    random = np.random.default_rng(0)
    means = np.linspace(-2, 3, 8)[:, None] * np.arange(4) + random.normal(0, 0.2, (8, 4))
    batch = from_summaries("abcd", means, random.uniform(0.7, 1.5, (8, 4)), random.integers(9, 200, (8, 1)), **design)
    found = evaluate_batch(batch, hypothesis, fraction=2, rivals=["c = d"] * (hypothesis in TEXTS[:2]))
    singles = [bayes_factors(batch[at], [hypothesis, *["c = d"] * (hypothesis in TEXTS[:2])], 2) for at in range(8)]
    assert found.independent_constraints == singles[0].independent_constraints
    assert found.log10_bf_c == pytest.approx([each.hypotheses[0].log10_bf_c for each in singles], abs=3e-4)


def test_updating_with_the_same_data_stacked():
    def repeated(times):
        ns = SPATIAL.ns * times
        return from_summaries(SPATIAL.names, SPATIAL.values, SPATIAL.sds * np.sqrt((ns - times) / (ns - 1)), ns)

    found = evaluate_batch(stack([repeated(times) for times in (1, 2, 3)]), "distance < intermediate < closeness")
    assert 10**found.log10_bf_c == pytest.approx([2.093, 2.643, 3.0675], abs=5e-4)


def test_misuse():
    with pytest.raises(UserError, match="shaped"):
        evaluate_batch(FOUR, "a < b")
    with pytest.raises(UserError, match="one hypothesis"):
        evaluate_batch(stack([FOUR]), "a < b; b < a")
    with pytest.raises(UserError, match="evaluate_batch"):
        bayes_factors(stack([FOUR]), "a < b")
    with pytest.raises(UserError, match="same groups"):
        stack([FOUR, SPATIAL])

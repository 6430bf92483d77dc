import json
import subprocess
import sys
from functools import partial

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy.stats import norm
from scipy.stats import t as student

from coder import bayes_factors
from coder.bayes.user_error import UserError
from tests.bayes.examples import DATA

DESIGNS = json.loads((DATA / "expected.json").read_text(encoding="utf-8"))
BETWEEN, TRIALS = pd.read_csv(DATA / "between.csv"), pd.read_csv(DATA / "trials.csv")
WITHIN = {"outcome": "rt", "group": "cue", "participant": "id"}


@pytest.mark.parametrize("case", DESIGNS, ids=lambda case: case["name"])
def test_designs_agree_with_bain(case):
    def given(option):
        return [value for key, value in zip(case["options"], case["options"][1:], strict=False) if key == option]

    result = partial(bayes_factors, posterior="normal")(
        pd.read_csv(DATA / case["file"]),
        case["hypotheses"],
        outcome=given("--outcome")[0],
        group=given("--group"),
        participant=next(iter(given("--participant")), None),
        covariates=given("--covariate"),
        unequal_variances="--unequal-variances" in case["options"],
    )
    assert result.independent_constraints == case["independent_constraints"]
    assert [each.bf_u for each in result.hypotheses] == pytest.approx(case["bf_u"], rel=1e-5, abs=0)
    assert [each.bf_c for each in result.hypotheses] == pytest.approx(case["bf_c"], rel=1e-5, abs=0)


def test_summaries_with_other_case_order_and_numeric_names():
    table = pd.DataFrame({"N": [50, 50], "Group": [10, 20], " Mean": [0.0, 0.2], "SD": [1.0, 1.0]})
    assert bayes_factors(table, "10 < 20", posterior="normal").hypotheses[0].fit == pytest.approx(norm.cdf(1))


def test_what_is_left_out_is_said():
    holed = TRIALS.assign(rt=TRIALS["rt"].mask((TRIALS["id"] == 1) & (TRIALS["cue"] == "valid")))
    result = bayes_factors(holed, "valid < invalid", **WITHIN)
    expected = bayes_factors(TRIALS[TRIALS["id"] != 1], "valid < invalid", **WITHIN)
    assert result.hypotheses[0].bf_c == pytest.approx(expected.hypotheses[0].bf_c)
    assert "without a value" in result.notes[0]
    assert "1 people left out" in result.notes[-1]


def test_a_regression_coefficient():
    fitted = smf.ols("score ~ age + C(arm)", BETWEEN).fit()
    null, positive = bayes_factors(fitted, "age = 0; age > 0", 1, posterior="normal").hypotheses
    t = fitted.tvalues["age"]
    assert null.bf_u == pytest.approx(np.sqrt(fitted.nobs) * np.exp(-t * t / 2))
    assert positive.fit == pytest.approx(norm.cdf(t))
    assert bayes_factors(fitted, "C(arm)[T.high] > C(arm)[T.low]").hypotheses[0].complexity == pytest.approx(0.5)
    with pytest.raises(UserError, match="follows from the others"), pytest.warns(match="rank"):
        bayes_factors(smf.ols("score ~ age + I(2 * age)", BETWEEN).fit(), "age > 0")
    unlabelled = sm.OLS(BETWEEN["score"].to_numpy(), sm.add_constant(BETWEEN["age"].to_numpy())).fit()
    assert bayes_factors(unlabelled, "x1 > 0").hypotheses[0].fit == pytest.approx(
        student.cdf(unlabelled.tvalues[1], unlabelled.df_resid)
    )


@pytest.mark.parametrize(
    ("table", "options", "cause"),
    [
        (BETWEEN, {}, "not a table of summaries"),
        (BETWEEN, {"group": "arm"}, "Name the outcome"),
        (BETWEEN, {"outcome": "scor"}, "no column 'scor'"),
        (BETWEEN, {"outcome": "arm"}, "not a number"),
        (BETWEEN.iloc[:0], {"outcome": "score"}, "no rows"),
        (TRIALS.assign(team=["expert", *TRIALS["team"][1:]]), WITHIN | {"group": "team"}, "several levels of 'team'"),
        ([1, 2], {}, "pandas table"),
    ],
)
def test_bad_tables(table, options, cause):
    with pytest.raises(UserError, match=cause):
        bayes_factors(table, "a < b", **options)


def test_usual_hypotheses_import_no_slow_library():
    script = """
import sys
from coder import bayes_factors
from coder.bayes.estimates import from_summaries
for text in "a<b<c<d; d<c<b<a; a=b=c=d", "(a,b)<(c,d)", "0<a<1 & 0<a-b<1", "a<b; a=b; a>b":
    str(bayes_factors(from_summaries("abcd", range(4), 3, 20), text))
print(sorted({"scipy.stats", "scipy.optimize", "pandas"} & set(sys.modules)))
"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "[]\n"

"""Simulated data, with the answers of lme4 1.1-31 and lmerTest."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import coder
from tests.models.tidying import fit

DATA = Path(__file__).parent / "data"
CASES = json.loads((DATA / "expected.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_reference(case):
    found = fit(case["model"], pd.read_csv(DATA / case["file"]), case["family"])
    estimates, expected = found.estimates, pd.DataFrame(case["estimates"])
    # glmer stops its search for the random effects early, which moves its SEs by up to 0.7%.
    tolerance = 0.01 if case["family"] == "binomial" else 2e-4
    assert list(estimates.names) == list(expected["name"])
    assert np.abs((estimates.values - expected["estimate"]) / expected["se"]).max() < tolerance
    assert np.sqrt(estimates.covariance.diagonal()) == pytest.approx(expected["se"].to_numpy(), rel=tolerance)
    dfs = [estimates.degrees_of_freedom(row) for row in np.eye(len(expected))]
    assert dfs == pytest.approx([each["df"] or np.inf for each in case["estimates"]], rel=tolerance)
    assert any(each.singular for each in found.coefficients.variations) == case["singular"]
    bf_c = coder.bayes_factors(estimates, case["hypothesis"]).hypotheses[0].bf_c
    assert np.log(bf_c) == pytest.approx(np.log(case["bf_c"]), rel=0.01)

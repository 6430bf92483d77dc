"""Simulated data in unequal groups. The expected values are R's, from dropping terms of sum-coded regressions."""

import numpy as np
import pandas as pd
import pytest

from coder.data.design import Design
from coder.models.means.anova import anova
from tests.data.helpers import prepared

ROW = np.arange(78)
ID, TIME, CUE = ROW // 6, ROW % 3, ROW // 3 % 2
GROUP = np.digitize(ID, [3, 8])
DATA = pd.DataFrame({"id": ID, "time": TIME, "cue": CUE, "team": GROUP, "age": ROW % 5}).assign(
    score=ROW * ROW * 7 % 11 + GROUP * TIME + CUE + ID % 4
)


def f_tests(folder, design, **plan):
    found = anova(Design(**design), prepared(folder, DATA, design, **plan).estimates())
    return {":".join(one.factors): (one.test.F, one.test.df1, one.test.df2) for one in found}


def test_a_mixed_design_with_its_between_factor_in_the_middle(tmp_path):
    design = {"factors": {"time": list("012"), "team": list("012"), "cue": list("01")}, "within": ["time", "cue"]}
    expected = {
        "time": (1.903108, 2, 20),
        "team": (1.804468, 2, 10),
        "cue": (2.861913, 1, 10),
        "time:team": (0.3517418, 4, 20),
        "time:cue": (0.03629428, 2, 20),
        "team:cue": (0.1073465, 2, 10),
        "time:team:cue": (0.2366864, 4, 20),
    }
    assert f_tests(tmp_path, design, participant="id") == {name: pytest.approx(f) for name, f in expected.items()}


def test_a_covariate_between_participants(tmp_path):
    design, plan = {"factors": {"team": list("012"), "cue": list("01")}}, {"participant": "row", "covariates": ["age"]}
    expected = {"team": (1.76733, 2, 71), "cue": (1.37486, 1, 71), "team:cue": (0.05165, 2, 71)}
    assert f_tests(tmp_path, design, **plan) == {name: pytest.approx(f, abs=1e-5) for name, f in expected.items()}
    assert not f_tests(tmp_path, design | {"unequal_variances": True}, **plan)

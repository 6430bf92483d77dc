import numpy as np
import pandas as pd
import pytest

from coder.errors import UserError
from tests.data.helpers import PAIRED, TWO_GROUPS, prepared

SUMMARIES = "group,mean,sd,n\na,3,1,20\nb,4,2,30\n"


def summarised(rows, *keys):
    return rows.groupby([*keys, "group"])["score"].agg(mean="mean", sd="std", n="size").reset_index()


def assert_same(one, other):
    for part in ("values", "covariance", "ns"):
        np.testing.assert_allclose(getattr(one, part), getattr(other, part))


@pytest.mark.parametrize("unequal", [False, True])
def test_batches_and_sites_combine_as_their_raw_data_would(tmp_path, unequal):
    random, design = np.random.default_rng(1), TWO_GROUPS | {"unequal_variances": unequal}
    choices = {"group": ["a", "b"], "site": ["x", "y"], "batch": [1, 2, 10]}
    rows = pd.DataFrame({name: random.choice(values, 120) for name, values in choices.items()})
    rows["score"] = random.normal(rows["batch"], 2)
    raw = prepared(tmp_path, rows, design, group="group", site="site", batch="batch")
    data = prepared(tmp_path, summarised(rows, "site", "batch"), design, outcome="")
    assert (data.scores, data.batches, data.flow[0].n) == (None, ["1", "2", "10"], raw.flow[0].n)
    for subset in ({}, {"site": "y"}, {"through_batch": "2"}):
        assert_same(data.estimates(**subset), raw.estimates(**subset))


def test_paired_batches_combine_through_their_correlations(tmp_path):
    random = np.random.default_rng(2)
    wide = pd.DataFrame({"batch": np.arange(30) % 2, "pre": random.normal(size=30)})
    wide["post"] = wide["pre"] + random.normal(wide["batch"] * 3)
    table = summarised(wide.melt("batch", var_name="group", value_name="score"), "batch")
    with pytest.raises(UserError, match="Give one correlation"):
        prepared(tmp_path, table, PAIRED, outcome="").estimates()
    assert prepared(tmp_path, table.iloc[:2], PAIRED, outcome="", correlation=0).estimates().covariance[0, 1] == 0
    table["correlation"] = table["batch"].map(
        {batch: own["pre"].corr(own["post"]) for batch, own in wide.groupby("batch")}
    )
    raw = prepared(tmp_path, wide, PAIRED, outcome={"pre": "pre", "post": "post"})
    assert_same(prepared(tmp_path, table, PAIRED, outcome="").estimates(), raw.estimates())


def test_a_plan_for_raw_data_says_that_it_was_not_applied(tmp_path):
    assert "not applied" in prepared(tmp_path, SUMMARIES).notes[0]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (SUMMARIES + "A,3,1,20", "rows 2, 4.*Two rows summarise 'a'"),
        (SUMMARIES + "c,3,1,20", "row 4.*'c' is none of a, b"),
        (SUMMARIES + "Total,3.6,1.7,50", "row 4: This row totals"),
        (SUMMARIES.replace("b,4,2,30", ""), "no row for b"),
        (SUMMARIES.replace("4,2", "4,"), "row 3.*The sd is missing"),
        (SUMMARIES.replace("4,2", "4,-2"), "row 3.*The sd is negative"),
        (SUMMARIES.replace("4,2", "40,2"), "row 3.*The mean lies outside"),
        (SUMMARIES.replace("30", "3.5"), "row 3.*n is not a whole number"),
        ({"one.csv": SUMMARIES, "two.csv": "condition,score\na,1\n"}, "Use one kind"),
    ],
)
def test_refusals(tmp_path, content, message):
    with pytest.raises(UserError, match=message):
        prepared(tmp_path, content, TWO_GROUPS | {"scale": (1, 7)}).estimates()

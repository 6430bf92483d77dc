import pytest
from scipy import stats

from coder.errors import UserError
from tests.models.examples import bf, example, study_of
from tests.studies import register, scores

TWO = ("{gain: the extra growth per year with tutoring}", "[gain, loss]", 'z = 2.57"', 'z = 2.57", effect: gain > 0')
JOINT = (*TWO, "formula: gain > 0", "formula: gain > loss")
COVARIANCES = (*JOINT, "script: growth.R", "covariances: true")


def analysed(folder, table, *changes):
    study = example("supplied", folder, *changes)
    study.file("estimates.csv").write_text(table, encoding="utf-8")
    return study.analyse()


def odds(t, df=1e12):
    return stats.t.cdf(t, df) / stats.t.sf(t, df)


def test_each_estimate_has_its_own_degrees_of_freedom(tmp_path):
    results = analysed(tmp_path, "name,estimate,se,df,n\nloss,1,1,4,30\ngain,1.2,0.5,17.5,30\n", *TWO)
    assert bf(results) == pytest.approx(odds(2.4, 17.5), rel=1e-5)


def test_a_contrast_needs_the_covariances(tmp_path):
    table = "name,estimate,n,loss,gain\nloss,0.4,90,0.09,0.05\ngain,1.2,90,0.05,0.25\n"
    assert bf(analysed(tmp_path, table, *COVARIANCES)) == pytest.approx(odds(0.8 / 0.24**0.5))
    with pytest.raises(UserError, match="standard errors are not enough"):
        analysed(tmp_path, table, *JOINT)


def test_batches_are_cumulative_and_sites_are_averaged(tmp_path):
    table = "name,estimate,se,n,site,batch\ngain,2,1,50,A,1\ngain,0,1,40,B,1\ngain,1,0.5,100,A,2\n"
    results = analysed(tmp_path, table)
    assert bf(results) == pytest.approx(odds(4 / 5**0.5))
    assert [batch.participants for batch in results.batches] == [90, 140]
    assert results.batches[0].judgements["H1"].bf == pytest.approx(odds(2**0.5))
    assert [site.judgements["H1"].bf for site in results.sites] == pytest.approx([odds(2), 1])


def test_the_script_is_frozen_and_a_change_is_a_deviation(tmp_path):
    study = example("supplied", tmp_path)
    script = study.file("growth.R").rename(tmp_path / "elsewhere")
    with pytest.raises(UserError, match=r"Put growth\.R into the study folder"):
        register(study)
    script.rename(study.file("growth.R"))
    assert register(study).analyse().deviations == []
    study.file("growth.R").write_text("# Another analysis\n", encoding="utf-8")
    (deviation,) = study.analyse().deviations
    assert (deviation.key, deviation.what) == ("script.growth.R", "Analysis script growth.R")


@pytest.mark.parametrize(
    ("table", "changes", "message"),
    [
        ("name,estimate,se,n\ngain,1,0,50\n", (), "not above zero"),
        ("name,estimate,se,n\ngain,1,1,50\n", TWO, "no row for loss"),
        ("name,estimate,se,n,batch\ngain,1,1,50,1\ngain,1,1,50,2\n", (), "n does not grow"),
        ("name,estimate,n,gain,loss\ngain,1,50,1,2\nloss,1,50,2,1\n", COVARIANCES, "no covariance matrix"),
        ("name,estimate,se,n,gain,loss\ngain,1,.2,50,1,.3\nloss,1,.2,50,.3,1\n", COVARIANCES, "no correlations"),
    ],
)
def test_a_table_that_no_analysis_gives_is_refused(tmp_path, table, changes, message):
    with pytest.raises(UserError, match=message):
        analysed(tmp_path, table, *changes)


BESIDE = """\
claims:
  - name: liking
    design: {outcome: Liking, factors: {condition: [high, low]}}
    hypotheses: [{name: H1, formula: high > low, support: 10}]
  - name: growth
    design: {outcome: Growth}
    model: {kind: supplied, estimates: [gain]}
    hypotheses: [{name: H2, formula: gain > 0, support: 10}]
sampling: {first_batch: 10, batch_size: 10, maximum: 20}
data:
  files: [data.csv, {path: estimates.csv, claim: growth}]
  participant: id
  batch: wave
  factors: {condition: condition}
  outcome: score
  exclude: [{people: score > 1000}]
"""


def beside(folder, plan=BESIDE):
    (folder / "estimates.csv").write_text("name,estimate,se,n\ngain,1.2,0.5,40\n", encoding="utf-8")
    rows = scores().drop(columns="id")
    return study_of(folder, plan, rows.assign(wave=1 + (rows.index >= 20))), rows


def test_supplied_estimates_stand_beside_a_claim_on_raw_data(tmp_path):
    study, rows = beside(tmp_path)
    register(study)
    results, test = study.analyse(), stats.ttest_ind(rows.score[::2], rows.score[1::2])
    assert (bf(results), bf(results, "H2")) == pytest.approx((odds(test.statistic, test.df), odds(2.4)), rel=1e-5)
    assert [list(batch.judgements) for batch in results.batches] == [["H1"], ["H1", "H2"]]
    assert [list(claim.data.hashes) for claim in results.claims] == [["data.csv"], ["estimates.csv"]]


@pytest.mark.parametrize(
    ("change", "cause"), [("", "'growth' has no data file"), (", claim: grow", "There is no claim 'grow'")]
)
def test_the_table_must_be_given_to_its_claim(tmp_path, change, cause):
    with pytest.raises(UserError, match=cause):
        beside(tmp_path, BESIDE.replace(", claim: growth", change))[0].analyse()


def test_estimates_that_all_equal_a_number_are_each_shown_and_share_their_participants(tmp_path):
    table = "name,estimate,n,loss,gain\nloss,0.4,90,0.09,0.05\ngain,1.2,90,0.05,0.25\n"
    changes = (*COVARIANCES, "ordering, formula: gain > loss", "free, formula: gain = loss = 0")
    (claim,) = analysed(tmp_path, table, *changes).claims
    assert [one.contrast.label for one in claim.contrasts if "H1" in one.hypotheses] == ["gain", "loss"]
    assert claim.data.flow[0].people == 90

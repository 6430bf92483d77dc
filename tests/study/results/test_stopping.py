import pandas as pd
import pytest

from tests.studies import PLAN, make_study, register, rewrite, scores


def test_a_short_sample_that_is_explained_has_ended(tmp_path):
    study = register(make_study(tmp_path, PLAN.replace("support: 10", "support: 1000"), scores(per_group=15)))
    assert study.analyse().final.decision == "continue"
    study.edit(lambda values: values.update(report={"reasons": {"sample.too_small": "The pool ran dry."}}))
    assert study.analyse().final.decision == "stop: ended"


@pytest.mark.parametrize(("extra", "deviations"), [(0, []), (1, []), (5, ["sample.too_large"])])
def test_a_small_overshoot_is_stated_and_needs_no_reason(tmp_path, extra, deviations):
    data = pd.concat([scores(), scores(seed=1)[2 : 2 + extra]])
    results = register(make_study(tmp_path, data=data)).analyse()
    assert (results.overshoot, [one.key for one in results.deviations]) == (extra, deviations)


@pytest.mark.parametrize(("per_group", "batch", "unseen"), [(22, "", False), (41, "", True), (41, "wave", False)])
def test_looks_that_the_data_do_not_show_are_named(tmp_path, per_group, batch, unseen):
    data = scores(per_group=per_group).assign(wave=lambda rows: 1 + (rows.index >= 42))
    study = make_study(tmp_path, data=data)
    rewrite(study, "  first_batch: 20", "  first_batch: 20\n  batch_size: 20\n  maximum: 60")
    rewrite(study, "  participant: id", f"  participant: id\n  batch: {batch}")
    assert ("cannot check the stopping rule" in str(study.analyse())) == unseen


def test_a_site_that_fails_gives_its_own_cause(tmp_path):
    flat, lone = scores(seed=1, per_group=6).assign(score=4), scores(seed=2)[2:5]
    study = make_study(tmp_path, data=pd.concat([scores().assign(lab="A"), flat.assign(lab="B"), lone.assign(lab="C")]))
    rewrite(study, "  participant: id", "  participant: id\n  site: lab")
    sound, without_spread, too_few = (site.failure for site in study.analyse().sites)
    assert not sound
    assert "vary" in without_spread
    assert "participant" in too_few

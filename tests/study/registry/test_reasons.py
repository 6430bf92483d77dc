"""A reason belongs to one change, and deviations are in words."""

import re

import pytest

from coder.study.registry.deviations import changes
from coder.study.registry.plan import current_plan
from coder.study.registry.registration import registrations
from coder.study.schema.shorthand import add_claim, in_full
from tests.studies import make_study, register, rewrite

pytestmark = pytest.mark.usefixtures("without_quarto")
TYPED = "report:\n  reasons: {data.exclude: Students only}\nanswers:"


@pytest.fixture
def study(tmp_path):
    return register(make_study(tmp_path))


def reasons(study):
    return {one.key: (one.reason, one.earlier_reason) for one in study.analyse().deviations if "sample" not in one.key}


def test_an_amendment_takes_its_reasons_with_it(study):
    rewrite(study, "age < 18", "age < 19")
    rewrite(study, "answers:", TYPED)
    assert reasons(study) == {"data.exclude": ("Students only", "")}
    register(study, "Another sample", data_status="seen")
    rewrite(study, "age < 19", "age < 20")
    assert reasons(study) == {"data.exclude": ("", "Students only")}
    assert study.analyse().versions[1].changes[0].reason == "Students only"
    assert "written for an earlier change" in str(study.status())
    rewrite(study, "Students only", "Older students only")
    assert reasons(study) == {"data.exclude": ("Older students only", "")}


@pytest.mark.parametrize("seen_by", ["report", "edit"])
def test_a_reason_does_not_cover_a_further_change(study, seen_by):
    rewrite(study, "age < 18", "age < 19")
    rewrite(study, "answers:", TYPED)
    study.report(formats=["html"]) if seen_by == "report" else study.edit(lambda values: None)
    rewrite(study, "Under age}", "Under age}\n    - people: age > 58")
    assert reasons(study) == {"data.exclude": ("", "Students only")}
    rewrite(study, "\n    - people: age > 58", "")
    assert reasons(study) == {"data.exclude": ("Students only", "")}


def test_the_same_words_can_be_given_again(study):
    for old, new in (("18", "19"), ("19", "20")):
        rewrite(study, f"age < {old}", f"age < {new}")
        study.explain("data.exclude", "Students only")
        assert reasons(study) == {"data.exclude": ("Students only", "")}
        register(study, "Another sample", data_status="seen")


def test_a_reason_may_be_written_before_its_change(study):
    study.explain("data.exclude", "Students only")
    rewrite(study, "age < 18", "age < 19")
    assert reasons(study) == {"data.exclude": ("Students only", "")}


def found(study):
    return {one.key: one for one in changes(registrations(study)[-1].plan, current_plan(study))}


def test_deviations_are_in_words(study):
    def change_much(values):
        values["design"]["unequal_variances"] = True
        values["original"]["descriptives"]["high"]["sd"] = "1.2"
        values["hypotheses"][0] |= {"kind": "minimal difference", "with_original": True}
        values["comparisons"] = [{"hypotheses": ["H1", "H2"], "support": 3}]
        values["sampling"]["first_batch"] = 30
        values["answers"]["original_sample"] = "Students"
        values["data"] |= {"missing_codes": [-99], "exclude": [{"people": "age < 19", "if_missing": "exclude"}]}

    study.edit(change_much)
    deviations = found(study)
    words = " ".join(f"{one.what} {one.registered} {one.now}" for one in deviations.values())
    assert len(deviations) == 8
    assert not re.search(r"\w[_.]\D\w|[{}]|: exclude", words.replace(". ", " ")), words
    assert deviations["data.exclude"].what == "Exclusion rules"
    assert deviations["comparisons"].now == "H1 against H2, desired support 3"
    assert deviations["original.descriptives"].now == "high (mean 4.81, SD 1.2, n 30)"


def second_claim(values):
    design = {"outcome": "Age", "factors": {"condition": ["high", "low"]}}
    hypotheses = [{"name": "H3", "formula": "high = low", "support": 3}]
    original = {"descriptives": {name: {"mean": 30, "sd": 9, "n": 30} for name in ("high", "low")}}
    claim = {"design": design, "original": original, "hypotheses": hypotheses, "data": {"outcome": "age"}}
    add_claim(values, {"name": "age", **claim})


def test_a_new_claim_is_one_deviation_though_the_first_has_moved(study):
    study.edit(second_claim)
    assert [(one.what, one.now) for one in found(study).values()] == [
        ("The claim age", "Age: H3 (high = low, desired support 3)")
    ]


def test_a_change_is_told_once_if_all_claims_share_it_and_else_by_its_claim(tmp_path):
    study = make_study(tmp_path)
    study.edit(second_claim)
    register(study)

    def change(values):
        with in_full(values) as full:
            full["data"]["exclude"] = []
            full["claims"][0]["name"] = "renamed"
            full["claims"][1]["data"]["outcome"] = "age / 10"

    study.edit(change)
    deviations = found(study)
    assert sorted(deviations) == ["claims.age.data.outcome", "data.exclude"]
    assert deviations["claims.age.data.outcome"].what == "Scoring the outcome (age)"
    assert "age / 10" in deviations["claims.age.data.outcome"].now

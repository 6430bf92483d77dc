import pytest

from coder.study.registry.plan import current_plan
from coder.study.schema.statements import Statement, agreement
from tests.studies import make_study


def coded(decisions, rule="a-rule"):
    return [
        Statement(kind="expectation", page=1, quote=f"Sentence {number}.", rule=rule, decision=decision)
        for number, decision in enumerate(decisions)
    ]


def test_kappa_counts_only_what_both_decided():
    # 20 yes/yes, 5 yes/no, 10 no/yes and 15 no/no: observed .7, by chance .5.
    first = ["accept"] * 25 + ["reject"] * 25 + ["accept"]
    second = ["accept"] * 20 + ["reject"] * 5 + ["accept"] * 10 + ["reject"] * 15 + [None]
    found = agreement(coded(first), coded(second))
    assert (found.sentences, found.kappa, len(found.disagreements)) == (50, pytest.approx(0.4), 15)


def test_a_sentence_that_one_coder_added_is_a_disagreement():
    assert len(agreement(coded(["accept"], rule=""), []).disagreements) == 1


def test_the_plan_quotes_accepted_expectations_with_their_tests(tmp_path):
    study = make_study(tmp_path)
    entries = {
        "E1": {"kind": "expectation", "page": 1, "quote": "Msread.", "corrected": "Misread.", "decision": "yes"},
        "E2": {"kind": "expectation", "page": 1, "quote": "Dropped.", "decision": "accept", "settled": "reject"},
        "T1": {"kind": "test", "page": 2, "quote": "A test."},
        "T2": {"kind": "test", "page": 2, "quote": "Not a test.", "decision": "reject"},
    }
    entries["E1"]["tested_by"] = ["T1", "T2"]
    study.edit_coding("main", lambda values: values.update(entries))
    (expectation,) = current_plan(study).expectations
    assert (expectation.text, [test.id for test in expectation.tests]) == ("Misread.", ["T1"])

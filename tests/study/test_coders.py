import pytest

from coder.study.coders import agreement, end_blind
from coder.study.registry.plan import current_plan
from coder.study.schema.statements import Statement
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


def entry(kind, quote, **more):
    return {"kind": kind, "page": 1, "quote": quote, "rule": "a-rule", "decision": "accept", **more}


def test_a_coder_who_has_not_finished_has_rejected_nothing():
    added = Statement(kind="test", page=2, quote="Added.", decision="accept")
    found = agreement([*coded(["accept", "reject"]), added], coded(["accept", None]))
    assert (found.sentences, found.disagreements) == (1, [])


def test_kappa_is_fixed_when_the_blind_ends(tmp_path):
    study = make_study(tmp_path)
    for coder, decisions in {"main": "aar", "O'Neil": "arr"}.items():
        entries = {
            f"T{n}": entry("test", f"Test {n}.", decision={"a": "accept", "r": "reject"}[letter])
            for n, letter in enumerate(decisions)
        }
        study.edit_coding(coder, lambda values, entries=entries: values.update(entries))
        end_blind(study, coder, "")
    study.edit_coding("O'Neil", lambda values: values["T1"].update(decision="accept"))
    study.edit_coding("O'Neil", lambda values: values.update(T9=entry("test", "Added later.", rule="")))
    end_blind(study, "O'Neil", "")
    # They agreed on 2 of 3, and by chance would on 2/3 · 1/3 + 1/3 · 2/3.
    (found,) = current_plan(study).agreement
    assert (found.sentences, found.kappa) == (3, pytest.approx(0.4))


def test_another_studys_quotations_and_tests_are_set_aside(tmp_path):
    study = make_study(tmp_path)
    entries = {
        "E1": entry("expectation", "In general.", tested_by=["T1", "T2"]),
        "E2": entry("expectation", "In the first.", study="1"),
        "E3": entry("expectation", "Undecided in the first.", study="1", decision=None),
        "T1": entry("test", "The first's test.", study="1"),
        "T2": entry("test", "The second's test.", study="2"),
    }
    study.edit_coding("main", lambda values: values.update(entries))

    def quoted(number):
        study.edit(lambda values: values.setdefault("original", {}).update(study=number))
        return {one.id: [test.id for test in one.tests] for one in current_plan(study).expectations}

    assert quoted("2") == {"E1": ["T1", "T2"], "E2": []}, "format 1 keeps its meaning"
    study.edit(lambda values: values["original"].update(with_other_studies=False))
    assert quoted("2") == {"E1": ["T2"]}
    assert "0 undecided" in str(study.status())
    assert quoted("1") == {"E1": ["T1"], "E2": []}

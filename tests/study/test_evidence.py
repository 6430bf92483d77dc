import json
import math
import random

import pandas as pd
import pytest
from scipy import stats

import coder
from coder.coding.statistics.notation import find_tests
from coder.errors import UserError
from coder.study.evidence import NotCoveredError, compare, evidence

PAIRS = """study,original,replication
both,t(80) = 5.1,t(160) = 4.9
reversed,t(30) = 2.1,t(90) = -4.4
unsigned,"F(1, 40) = 4.4","F(1, 120) = 16"
faded,r(98) = .45,r(1998) = .00
omnibus,"F(2, 81) = 4.97",t(50) = 1
waiting,t(20) = 3,
"""


@pytest.fixture
def table(tmp_path):
    def write(text):
        (tmp_path / "pairs.csv").write_text(text, encoding="utf-8")
        return tmp_path / "pairs.csv"

    return write


def test_the_published_example():
    found = evidence("F(1, 31) = 5.17, p = .03")
    assert (round(found.face_value, 1), round(found.mitigated, 2), round(found.upper_bound, 1)) == (2.9, 0.81, 3.5)
    assert found.p == pytest.approx(stats.f.sf(5.17, 1, 31))
    assert not found.signed
    assert "no sign" in str(found)


def test_every_way_of_giving_one_test_agrees():
    r = 2.5 / math.sqrt(2.5**2 + 48)
    tests = ["t(48) = 2.5", "t(48)=−2,50", "F(1,48) = 6.25", f"r(48) = {r:.9f}", f"r = {r:.9f}, N = 50, p = .016"]
    found = [*evidence(tests), evidence(find_tests(tests[0])[0])]
    assert [one.mitigated for one in found] == pytest.approx([found[0].mitigated] * 6)


@pytest.mark.parametrize(
    ("design", "n", "m"),
    [
        (None, None, 10),
        ("two-groups", None, 10),
        ("Between subjects", 20, 10),
        ("two-groups", "40,00", 10),
        (None, (10, 30), 7.5),
        ("two groups", "10,30", 7.5),
        ("paired", None, 39),
        ("one-sample", 39, 39),
    ],
)
def test_the_design_sets_m(design, n, m):
    found, c = evidence("t(38) = 2.4", design=design, n=n), math.sqrt(1 + m)
    assert (found.m, found.notes) == (m, ())
    assert found.face_value == pytest.approx(stats.t.pdf(2.4 / c, 38) / c / stats.t.pdf(2.4, 38))


def test_the_df_settle_a_comma_in_n():
    assert evidence("t(1198) = 2", design="two-groups", n="1,200").m == 300
    assert evidence("t(398) = 2", design="two-groups", n="100,300").m == 75


def test_an_n_that_is_unused_or_at_odds_with_the_df_is_noted():
    assert "not used" in evidence("t(38) = 2", n=40).notes[0]
    assert "Check n" in evidence("t(38) = 2", design="paired", n=80).notes[0]


@pytest.mark.parametrize("test", ["t(30) = 1", "t(30) = 2.2", "t(30) = 9"])
def test_the_models_add_up_to_the_mitigated_factor(test):
    found = evidence(test, weights=(1, 2, 3, 4))
    models = [model for model in found.models if model.log10_bf is not None]
    assert sum(model.posterior_weight for model in models) == pytest.approx(1)
    assert sum(model.weight_under_null * 10**model.log10_bf for model in models) == pytest.approx(found.mitigated)
    assert len(models) == (4 if found.p <= 0.05 else 3)
    assert evidence(test, weights=(1, 0, 0, 0)).mitigated == pytest.approx(found.face_value)


def test_a_huge_factor_is_carried_by_its_logarithm():
    result = json.loads(json.dumps(evidence("t(30000) = 100").to_dict(), allow_nan=False))
    assert result["face_value"] is None
    assert 1800 < result["log10_mitigated"] < result["log10_face_value"] < result["log10_upper_bound"] < 1900


@pytest.mark.parametrize(
    "test", ["F(2, 81) = 4.97", "χ2(1) = 4.2", "z = 2.3, p = .02", "F(1, 20) < 1", "t = 2.2, p = .03", "ρ(38) = .41"]
)
def test_other_tests_are_named_and_never_approximated(test):
    with pytest.raises(NotCoveredError, match="not covered"):
        evidence(test)


@pytest.mark.parametrize(
    ("test", "options", "message"),
    [
        ("t(31) = 2.27e1", {}, "last number"),
        ("t(31) = 2, t(31) = 3", {}, "2 tests"),
        ("F(1, 20) = -3", {}, "impossible"),
        ("t(31) = 2", {"design": "crossed"}, "not known"),
        ("t(31) = 2", {"n": "many"}, "n is 'many'"),
        ("t(31) = 2", {"design": "paired", "n": (10, 23)}, "one set of participants"),
        ("t(31) = 1", {"weights": (0, 1, 0, 0)}, "could not have been published"),
    ],
)
def test_mistakes_are_named(test, options, message):
    with pytest.raises(UserError, match=message):
        evidence(test, **options)


def test_an_opposite_effect_never_reads_as_success():
    original = evidence("t(40) = -2.6")
    same, opposite = compare(original, evidence("t(80) = -3.5")), compare(original, evidence("t(80) = 3.5"))
    assert (same.direction, opposite.direction) == ("same", "opposite")
    assert opposite.replication.face_value == same.replication.face_value > 10
    assert opposite.replication_bf < 1 < same.replication_bf
    assert "do not support" in str(opposite)


def test_an_f_leaves_the_direction_open_until_it_is_stated():
    attempts = evidence("F(1, 40) = 6.76"), evidence("t(80) = 3.5")
    unknown = compare(*attempts)
    assert (unknown.direction, unknown.replication_bf) == ("unknown", None)
    assert compare(*attempts, same_direction=False).log10_replication_bf == unknown.log10_if_opposite
    assert "&lt;" in unknown._repr_html_()


def test_a_table_is_classified_and_a_bad_row_stops_nothing(table):
    found = evidence(table(PAIRS))
    assert found.cross_classification()["effect"] == {"same": 1, "unknown": 0, "opposite": 0, "weak": 0, "null": 1}
    assert found.cross_classification()["weak"] == {"same": 0, "unknown": 1, "opposite": 1, "weak": 0, "null": 0}
    assert [found.counts()[key] for key in ("pairs", "both", "original_only", "replication_only")] == [4, 1, 1, 2]
    omnibus, waiting = found.to_dict()["pairs"][4:]
    assert "Row 6, original: F(2, 81) = 4.97 is not covered" in omnibus["problems"][0]
    assert (omnibus["original_mitigated"], waiting["replication_face_value"]) == (None, None)
    assert waiting["original_mitigated"] == pytest.approx(evidence("t(20) = 3").mitigated)
    assert evidence(table(PAIRS), threshold=1e6).counts()["neither"] == 4


def test_a_data_frame_and_a_file_name_give_the_same(table):
    path = table(PAIRS)
    assert evidence(pd.read_csv(path)).pairs == evidence(str(path)).pairs


def test_optional_columns(table):
    text = (
        "Pairs\n\nStudy;Original;Replication;Design;N;N replication;Direction\n"
        "a;F(1, 38) = 5,5;F(1, 98) = 9;two groups;10 + 30;;Opposite\n"
        "b;t(19) = 3;t(48) = 3;within;20;49;\n"
    )
    first, second = evidence(table(text)).pairs
    assert (first.original.m, first.replication.m, first.direction) == (7.5, 25, "opposite")
    assert (second.original.m, second.replication.m, second.direction) == (20, 49, "same")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("study,original,test\na,t(9) = 2,t(9) = 2\n", "no column 'replication'"),
        ("study,original,replication\na,yes,no\n", "No test in pairs.csv"),
        ("study,original,replication,direction\na,t(9) = 2,t(9) = 2,up\n", "Row 2: the direction"),
    ],
)
def test_a_table_that_cannot_be_used_says_why(table, text, message):
    with pytest.raises(UserError, match=message):
        evidence(table(text))


@pytest.mark.filterwarnings("error")
def test_damaged_tests_give_a_result_or_a_user_error():
    rng = random.Random(5)
    weighed = 0
    for _ in range(1500):
        text = list(rng.choice(["t(31) = 2.27", "F(1, 179) = 8.2, p < .01", "r(48) = -.30"]))
        for _ in range(rng.randint(1, 3)):
            text[rng.randrange(len(text))] = rng.choice(["", "0", "1", "99999", ".", ",", "-", "(", "<", "e", " "])
        try:
            found = evidence("".join(text), design=rng.choice([None, "paired"]), n=rng.choice([None, None, "3", 1e9]))
            json.dumps(compare(found, evidence("t(4) = 100")).to_dict(), allow_nan=False)
            weighed += 1
        except UserError:
            continue
    assert weighed > 100


def test_a_comma_that_may_be_a_decimal_mark_is_not_weighed_without_a_word():
    assert "may be a decimal mark" in str(coder.evidence("t(370) = 2,303"))

import pickle
import random

import pytest

from coder.bayes.api import bayes_factors
from coder.bayes.estimates import from_summaries
from coder.bayes.language import parse_hypotheses, written_name
from coder.bayes.user_error import HypothesisError, UserError

ODD = ["10", "no", "high load", "naïve", "2-back"]


def one(text, names="abcdef"):
    (hypothesis,) = parse_hypotheses(text, names)
    return hypothesis


def stated(text, names="abcdef"):
    return [(dict(each.weights), each.constant, each.is_equality) for each in one(text, names).constraints]


@pytest.mark.parametrize(
    ("text", "weights", "constant"),
    [
        ("a > .25", {"a": 1}, 0.25),
        ("a>=0.25", {"a": 1}, 0.25),
        ("a ≤ −1e-2", {"a": -1}, 0.01),
        ("2*c > a + b", {"c": 2, "a": -1, "b": -1}, 0),
        ("2c > a + b", {"c": 2, "a": -1, "b": -1}, 0),
        ("(a + b)/2 - 1 > c*3", {"a": 0.5, "b": 0.5, "c": -3}, 1),
        ("a - (b - c) > -d", {"a": 1, "b": -1, "c": 1, "d": 1}, 0),
        ("a + 0.41 < b + 0.16", {"b": 1, "a": -1}, 0.25),
        ("a + c > b + c", {"a": 1, "b": -1}, 0),
    ],
)
def test_arithmetic(text, weights, constant):
    assert stated(text) == [(weights, pytest.approx(constant), False)]


def test_sets_chains_and_separators():
    assert stated("(a, b) < c = d") == stated("a < c & b < c and c == d")
    assert [each.text for each in parse_hypotheses(" a<b ;\n b<a; ", "ab")] == ["a<b", "b<a"]


@pytest.mark.parametrize(
    "text",
    ["10 < no < high load < naïve < 2-back", '`10`<"no"<`high load`<nai\u0308ve<`2-back`', "10<NO<high<naï<2-back"],
)
def test_odd_names(text):
    assert one(text, ODD).mentioned == tuple(ODD)


@pytest.mark.parametrize(
    "name", [*ODD, "and", "a-b", "a<b", "x (old)", "C(arm)[T.b]", "1e3", "-1", "a;b", "it's", "μ₁"]
)
def test_a_written_name_always_reads_back(name):
    names = ["a", "b", name]
    assert stated(f"{written_name(name)} > a", names) == [({name: 1, "a": -1}, 0, False)]


def test_an_exact_name_wins_and_abbreviations_are_reported():
    names = ["low", "lower", "high"]
    assert one("low < lowe < h", names).mentioned == tuple(names)
    assert one("low < h", names).notes == ("'h' was read as high.",)
    assert one("A < a", ["a", "A"]).mentioned == ("A", "a")


def test_numbers_as_names():
    assert one("1 < 2 < 3", ["1", "2", "3"]).mentioned == ("1", "2", "3")
    assert stated("`10` - `0` > 0.0", ["0", "10"]) == [({"10": 1, "0": -1}, 0, False)]
    assert stated("`10` > 4", ["0", "10"]) == [({"10": 1}, 4, False)]
    assert one("18-25 < 26-35", ["18-25", "26-35"]).mentioned == ("18-25", "26-35")
    assert stated("2-back - 1-back > 2", ["1-back", "2-back"]) == [({"2-back": 1, "1-back": -1}, 2, False)]
    assert "read as a group" in one("control < 10", ["control", "10"]).notes[0]
    assert one("control < 10", ["control", "10mg"]).notes == ("10 was read as a number, not as a group.",)


@pytest.mark.parametrize(
    ("text", "names", "cause", "place"),
    [
        ("lo < high", ["low", "lower", "high"], "could be low or lower", "lo"),
        ("low < hihg", ["low", "high"], "known names are: low, high", "hihg"),
        ("high lod > no", ODD, "no group or estimate named 'high lod'", "high lod"),
        ("dose1 < dose2", ["dose10", "dose2"], "no group or estimate named 'dose1'", "dose1"),
        ("3-back > backward", ["2-back", "backward"], "no group named '3-back'", "3-back"),
        ("18-24 < 26-35", ["18-25", "26-35"], "no group named '18-24'", "18-24"),
        ("2-back > back", ["2-back", "back"], "also a formula", "2-back"),
        ("a-b > 0", ["a", "b", "a-b"], "also a formula", "a-b"),
        ("2a > 1b", ["1a", "1b", "all"], "no group named '2a'", "2a"),
        ("10 < 20 < 40", ["10", "20", "30"], "no group named 40", "40"),
        ("20 - 10 > 0", ["0", "10", "20"], "group or a number", "0"),
        ("2 * 3 > 1", ["1", "2", "3"], "group or a number", "2"),
        ("`1` > 2", ["1", "2"], "group or a number", "2"),
        ("a * b > 0", "ab", "not linear", "*"),
        ("1 / a > 0", "ab", "not linear", "/"),
        ("a^2 > b", "ab", "not linear", "^"),
        ("a / 0 > b", "ab", "by zero", "/"),
        ("a < b or b < a", "ab", "its own hypothesis", "or"),
        ("a != b", "ab", "not equal", "!"),
        ("a > 0,5", "ab", "decimals with a point", "0,5"),
        ("a < < b", "ab", "missing", "<"),
        ("a <", "ab", "missing", ""),
        ("a + b", "ab", "comparison is missing", ""),
        ("(a, b < 1", "ab", "parentheses", "<"),
        ("a, b < 1", "ab", "a set such as", ","),
        ("`a < b", "ab", "never closed", "`"),
        ("a < a", "ab", "says nothing", "a < a"),
        ("a > 1e999", "ab", "too large", "1e999"),
    ],
)
def test_refusals_point_at_the_place(text, names, cause, place):
    with pytest.raises(HypothesisError, match=cause) as caught:
        parse_hypotheses(text, names)
    assert text[caught.value.start : caught.value.end] == place
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("a > b & b > a", "a > b, b > a"),
        ("d > a > b > c > a", "a > b, b > c, c > a"),
        ("a = b & a > b", "a = b, a > b"),
        ("a = 1 & a = 2", "a = 1, a = 2"),
        ("0.3 < a < 0.3", "0.3 < a, a < 0.3"),
        ("a > 1 & b > 1 & a + b < 2", "a > 1, b > 1, a + b < 2"),
    ],
)
def test_impossible_hypotheses_name_their_constraints(text, named):
    with pytest.raises(UserError) as caught:
        one(text)
    assert f"impossible: {named} can't" in str(caught.value)


def test_limits():
    names = [f"g{index}x" for index in range(80)]
    for text in (
        " < ".join(names),
        f"({', '.join(names[:40])}) < ({', '.join(names[40:])})",
        "g1x>0;" * 31,
        " " * 30_000,
    ):
        with pytest.raises(UserError, match="limit"):
            parse_hypotheses(text, names)
    assert one("(" * 1000 + "a" + ")" * 1000 + " > 0").mentioned == ("a",)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("a < b < c", "a is lower than b, which is lower than c"),
        ("a = b = c", "a, b and c are all equal"),
        ("-.2 < a - b < .2", "a minus b lies between −0.2 and 0.2"),
        ("(a, b) > c & 2*d = e", "each of a and b is higher than c; and 2 times d equals e"),
    ],
)
def test_plain_words(text, words):
    assert one(text).plain() == words


def test_typesetting():
    hypothesis = one("-.5 < hi - a_1 & a_1 > 0", ["high", "a_1"])
    assert " ".join(text for _, text in hypothesis.tokens()) == "− 0.5 < high − a_1 & a_1 > 0"
    assert hypothesis.latex() == r"-0.5 < \mu_{\text{high}} - \mu_{\text{a\_1}} \;\&\; \mu_{\text{a\_1}} > 0"


def test_intervals_and_violations():
    hypothesis = one("1 > a - b > -2 & c > 0 & d = 0.3")
    assert hypothesis.intervals == (({"a": 1, "b": -1}, -2, 1),)
    assert hypothesis.violations({"a": 3, "b": 1, "c": 0, "d": 0.1 + 0.2}) == ["1 > a - b", "c > 0"]


def test_fuzzed_text_is_evaluated_or_refused():
    names = ["a", "b", "ab", "10", "2-back", "high load"]
    estimates = from_summaries(names, range(6), 1, 20)
    operands = [*names, "a", "b", "`10`", "0", "0.5", "2.0", "1e-9", "1e60", "(a, b)", "(a - ab)"]
    operators = ["<", "<", ">", "=", " - ", "+", "*", "/", "&", ";"]
    noise = ["(", ")", ",", "`", "-", ".", "e", "\0", "²", "é", "٣", " ", "\n", "and"]
    chance, evaluated = random.Random(1), 0
    for _ in range(4000):
        parts = [chance.choice(operators if at % 2 else operands) for at in range(chance.choice([3, 5, 7, 9]))]
        if chance.random() < 0.3:
            parts.insert(chance.randrange(len(parts)), chance.choice(noise))
        try:
            result = bayes_factors(estimates, "".join(parts))
        except UserError:
            continue
        evaluated += 1
        assert "nan" not in str(result) + str(result.to_dict())
    assert evaluated > 200


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a > 0.2\nb > 0", ["a > 0.2", "b > 0"]),
        ("a > b\r\n\r\n-0.2 < a < 0.2\n", ["a > b", "-0.2 < a < 0.2"]),
        ("a > b &\nb > 0\n& a < 1;\n(a, b) > 0", ["a > b &\nb > 0\n& a < 1", "(a, b) > 0"]),
        ("(a\n+ b) >\n0", ["(a\n+ b) >\n0"]),
    ],
)
def test_a_line_break_separates_hypotheses_unless_the_line_goes_on(text, expected):
    assert [each.text for each in parse_hypotheses(text, "ab")] == expected


def test_the_terms_of_models_need_no_quotes():
    names = ["Intercept", "x", "x:g", "cond[high]", "x:cond[high]", "x:cond[very low]", "age~peabody", "age~sex"]
    (found,) = parse_hypotheses("Intercept>x>x:g>cond[high]>2*x:cond[high]>x:cond[very low]>age~pe", names)
    assert list(found.mentioned) == names[:-1]
    assert found.constraints[3].text == "cond[high] > 2 * x:cond[high]"

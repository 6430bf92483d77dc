import json

import pytest

import coder
from tests.typeset import typeset

SENTENCES = {
    "minus": "Mood fell, _t_\\(47) = − 2.31, _p_ = .025-a small drop.",
    "rho": "Ranks agreed, _ρ_\\(38) = .41.",
    "power": "Choices differed, _χ_#super[2]\\(3) = 61.50, _p_ = 2.8 × 10#super[−13].",
    "negative": "Speed rose, _t_\\(33) = 2.60, _p_ = -.014.",
    "twice": "Tea helped, _t_\\(19) = 2.50, _p_ = .022, and so did milk, _t_\\(19) = 2.50, _p_ = .022.",
    "unknown": "Sugar did not matter much, _t_\\(20) = 2.1, _p_ (cid:4) .05.",
    "one tail": "Cups were fuller, _t_\\(10) = 1.90, _p_ = .043.",
    "low": "Spoons mattered, _F_#sub[1,16] = 22.26, _p_ < .001, _η_#sub[p]#super[2] = .58.",
    "means": "Calm was higher in the tea group (4.3 ± 0.2) than in the milk group (3.1 ± 0.3).",
}


@pytest.fixture(scope="module")
def result(tmp_path_factory):
    results = "\n\n".join(SENTENCES.values())
    source = f"""
#align(center, text(18pt)[Tea \\<b\\> and calm])
#lorem(120) We predicted that tea would increase calm.
= Method
#lorem(50) The test of cups was one-tailed. Values are given as mean ± SEM.
= Results
{results}
= References
Lee, A. (2004). We predict that tea will calm, t(9) = 3.00, p = .015. Tea Review, 3, 1–9.
"""
    return coder.scan(typeset(tmp_path_factory.mktemp("scan") / "paper.pdf", source))


def found(result, name):
    opening = SENTENCES[name].split(",")[0]
    return [test for test in result.tests if result.paper.sentences[test.sentence].text.startswith(opening)]


def test_a_spaced_minus_and_a_dash_after_p(result):
    assert [(test.value, test.p) for test in found(result, "minus")] == [(-2.31, 0.025)]


def test_rho_is_no_chi_square(result):
    assert [(test.kind, test.variant) for test in found(result, "rho")] == [("r", "rank")]


def test_a_power_of_ten(result):
    assert [(test.kind, test.p, test.check.verdict) for test in found(result, "power")] == [
        ("chi2", 2.8e-13, "consistent")
    ]


def test_a_negative_p_is_kept_and_marked(result):
    assert [(test.p, test.check.verdict) for test in found(result, "negative")] == [(-0.014, "impossible")]


def test_the_same_test_twice_gives_two_results(result):
    first, second = found(result, "twice")
    assert str(first) == str(second) == "t(19) = 2.50, p = .022"
    assert first.boxes[0].left < second.boxes[0].left


def test_an_unknown_operator_is_shown_as_doubtful(result):
    assert [test.doubtful for test in found(result, "unknown")] == [("p_relation",)]
    assert "t(20) = 2.1, p ? .05: doubtful operator of p" in str(result).split("To check against the page")[1]


def test_subscripts_and_superscripts(result):
    (test,) = found(result, "low")
    assert (test.df1, test.df2, test.effect_name, test.effect_size) == (1, 16, "partial eta squared", 0.58)


def test_what_the_method_section_says_holds_for_the_results(result):
    assert found(result, "one tail")[0].check.note == "only if one-tailed, as mentioned on page 1"
    assert "p = .043: consistent only if one-tailed" in str(result).split("To check against the page")[1]
    assert [str(mean) for mean in result.descriptives] == [
        "tea group: M = 4.3, SE = 0.2",
        "milk group: M = 3.1, SE = 0.3",
    ]


def test_nothing_is_found_among_the_references(result):
    places = [item.sentence for item in (*result.flags, *result.tests)]
    assert {result.paper.sentences[place].role for place in places} == {"introduction", "results"}


def test_json_and_html(result):
    saved = result.to_dict()
    assert json.loads(json.dumps(saved, allow_nan=False)) == saved
    (expectation,) = [sentence for sentence in saved["sentences"] if "expectation" in sentence["flags"]]
    assert expectation["text"] == "We predicted that tea would increase calm."
    assert expectation["rules"] == {"expectation": "we-predict"}
    assert "Tea &lt;b&gt; and calm" in result._repr_html_()


def scanned(tmp_path, method, results):
    source = f"#lorem(120)\n= Method\n{method} #lorem(50)\n= Results\n{results}"
    return coder.scan(typeset(tmp_path / "paper.pdf", source))


@pytest.mark.parametrize(
    ("method", "verdict"),
    [("All _p_ values were Bonferroni corrected.", "unchecked"), ("All had normal or corrected vision.", "mismatch")],
)
def test_a_correction_in_the_method_explains_a_larger_p(tmp_path, method, verdict):
    (test,) = scanned(tmp_path, method, "Liking rose, _t_\\(58) = 2.71, _p_ = .027.").tests
    assert test.check.verdict == verdict


def test_a_drawn_minus_is_read_and_listed_as_doubtful(tmp_path):
    minus = "#box(move(dy: -0.27em, line(length: 0.6em, stroke: 0.5pt)))"
    results = f"Stress mattered, _b_ = {minus};0.31, _SE_ = 0.12. Calm was low (_M_ = {minus};0.40, _SD_ = 1.00)."
    scan = scanned(tmp_path, "", results)
    assert ([each.value for each in scan.other_results], [each.mean for each in scan.descriptives]) == ([-0.31], [-0.4])
    to_check = str(scan).split("To check against the page")[1]
    assert "b = −0.31" in to_check
    assert "M = −0.40" in to_check


@pytest.mark.parametrize("line", ["#strike[a]", "#underline[a]", "#overline[a]", "#box(line(length: 0.6em))"])
def test_other_lines_are_no_minus(tmp_path, line):
    (sentence,) = coder.scan(typeset(tmp_path / "paper.pdf", f"The first of them was {line} 4 in all.")).paper.sentences
    assert "−" not in sentence.text

import random

import pytest

from coder.coding.statistics.coefficients import find_coefficients, find_results
from coder.coding.statistics.notation import find_tests


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("b = 0.31, SE = 0.120", {"kind": "b", "value": 0.31, "se": 0.12, "se_decimals": 3}),
        ("B = −1.20 (0.40), p = .003", {"value": -1.2, "decimals": 2, "se": 0.4, "p": 0.003}),
        ("β = .25, 90% CI [.05, .45]", {"variant": "standardized", "ci": (0.05, 0.45), "ci_level": 90}),
        ("b = 2, CI90% = [1, 3]", {"ci_level": 90}),
        ("b = 2, CI [1, 3]", {"ci": (1, 3), "ci_level": None}),
        ("b = 0.5, t(40) = 2.5, p = .017, 95% CI [0.1, 0.9]", {"kind": "b", "p": 0.017, "ci": (0.1, 0.9)}),
        ("t(40) = 2.5, p = .017, b = 0.5", {"kind": "b", "p": 0.017}),
        ("b = 0.86, SE = 0.4, z = 2.15, p = .03, OR = 2.36, 95% CI [1.08, 5.2]", {"kind": "b", "ci": None}),
        ("OR = 1.8, 95% CI [1.2, 2.7]", {"kind": "OR", "value": 1.8, "ci": (1.2, 2.7), "ci_level": 95}),
        ("indirect effect = 0.04, 95% bootstrap CI [0.01, 0.09]", {"variant": "indirect", "ci_level": 95}),
        ("U = 789", {"kind": "U", "value": 789}),
        ("W = 1,204.5, z = 2.1, p = .036", {"kind": "W", "value": 1204.5, "p": 0.036}),
        ("Q(2) = 2.20, p = .03", {"kind": "Q", "df1": 2, "p": 0.03}),
        ("χ²(1, N = 608) = 62.0", {"kind": "chi2", "df1": 1, "n": 608, "value": 62, "decimals": 1}),
        ("χ²(1) = 6.2, p = .013, OR = 2.0", {"kind": "chi2", "effect_name": "odds ratio"}),
        ("t(61) = 5.50, dz = 0.70", {"decimals": 2, "effect_name": "dz", "effect_size": 0.7, "effect_decimals": 2}),
        ("r = .30, n = 50", {"kind": "r", "n": 50}),
    ],
)
def test_a_typed_result_is_read_and_reads_back(text, expected):
    (result,) = find_results(text)
    assert {name: getattr(result, name) for name in expected} == expected
    (again,) = find_results(str(result))
    assert str(again) == str(result)


def test_each_coefficient_keeps_its_own_numbers():
    found = find_results("Age, b = 0.2, t(50) = 2.0, p = .05, b = 0.9, SE = 0.3, t(50) = 3.0, p = .004.")
    assert [(one.value, one.se, one.statistic.value) for one in found] == [(0.2, None, 2), (0.9, 0.3, 3)]


def test_the_sentence_says_which_effect_is_indirect():
    text = "The indirect effect was clear, b = 0.2, SE = 0.05, but the direct effect was not, b = 0.1, SE = 0.2."
    assert [one.variant for one in find_results(text)] == ["indirect", None]


@pytest.mark.parametrize("text", ["with a = 2 and b = 3", "power (1 − β = .80, p < .05)", "a width W = 12 cm"])
def test_a_symbol_alone_is_no_result_in_a_paper(text):
    assert find_coefficients(text, find_tests(text)) == []


def test_any_text_can_be_read():
    chance = random.Random(1)
    pieces = [
        "b = ",
        "OR = ",
        "Q(",
        "U = ",
        "2",
        ".5",
        ", ",
        "SE = ",
        "t(9) = ",
        "p < ",
        "95% CI [",
        "]",
        ")",
        "-",
        " ",
    ]
    found = [str(one) for _ in range(3000) for one in find_results("".join(chance.choices(pieces, k=10)))]
    assert len(found) > 300

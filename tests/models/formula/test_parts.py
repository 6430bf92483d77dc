import pytest

from coder.models.formula.parts import FormulaParts, RandomPart, parts_of
from coder.models.formula.terms import parse_formula


@pytest.mark.parametrize(
    "formula",
    [
        "y ~ 1",
        "y ~ a * b + c",
        "y ~ a + b + c + a:b:c",
        "log(rt) ~ scale(age) * factor(block) + I(age^2)",
        "cbind(yes, no) ~ a + (1 + a || id) + (1 | school:class)",
        "`Reaction time` ~ `set size` * b + (1 + `set size` + b + `set size`:b | `Participant ID`)",
    ],
)
def test_a_formula_says_the_same_after_it_was_taken_apart(formula):
    rebuilt, meant = parse_formula(parts_of(formula).formula()), parse_formula(formula)
    assert (rebuilt.outcomes, set(rebuilt.fixed.terms), rebuilt.random) == (
        meant.outcomes,
        set(meant.fixed.terms),
        meant.random,
    )


@pytest.mark.parametrize("formula", ["y ~ 0 + a", "y ~ a + a:b", "y ~ a + (0 + a | id)"])
def test_a_formula_that_says_more_has_no_parts(formula):
    assert parts_of(formula) is None


def test_picked_columns_stay_single_names():
    parts = FormulaParts("Reaction time", ["set-size", "age"], [["set-size", "age"]], [RandomPart("id", ["age"])])
    assert parts.formula() == "`Reaction time` ~ `set-size` * age + (1 + age | id)"

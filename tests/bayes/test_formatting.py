import pytest

from coder.bayes.formatting import number, probability


@pytest.mark.parametrize(
    ("value", "shown"),
    [
        (5.625, "5.63"),
        (0.105, "0.11"),
        (0.465, "0.47"),
        (-2.675, "−2.68"),
        (-0.001, "0.00"),
        (1234.5649, "1,234.56"),
        (0.1 + 0.005 - 1e-17, "0.11"),
    ],
)
def test_halves_round_up(value, shown):
    assert number(value) == shown


def test_probabilities_round_up_too():
    assert probability(0.0625) == ".063"

"""A hypothesis in the forms in which it is shown."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

from coder.bayes.hypotheses import readback
from coder.bayes.hypotheses.chains import Chain, Expression
from coder.bayes.hypotheses.hypothesis import Hypothesis
from coder.models.protocol import Meaning
from coder.study.claims.specified import Specified


@dataclass(frozen=True)
class Reading:
    text: str
    words: str
    tokens: tuple[tuple[str, str], ...]

    @classmethod
    def of(cls, hypothesis: Hypothesis, meanings: Mapping[str, Meaning]) -> Self:
        def said(expression: Expression) -> Expression:
            tokens = ((kind, meanings[text].words if kind == "name" else text) for kind, text in expression.tokens)
            return expression._replace(tokens=tuple(tokens))

        chains = [Chain(tuple(tuple(map(said, side)) for side in c.sides), c.relations) for c in hypothesis.chains]
        return cls(hypothesis.text, readback.plain(chains), hypothesis.tokens())


def planned_reading(one: Specified, meanings: Mapping[str, Meaning]) -> Reading:
    """Before there are data, a minimal difference has its gaps in SDs: a > b + 0.2 SD."""
    reading = Reading.of(one.hypothesis, meanings)
    if one.choice.kind != "minimal difference":
        return reading
    steps = sum(relation != "=" for relation in one.hypothesis.chains[0].relations)
    gap = one.choice.gap / (steps if one.choice.between == "extremes" else 1)
    margin = [("operator", "+"), ("number", f"{gap:.3g}"), ("unit", "SD")]
    tokens: list[tuple[str, str]] = []
    for step in one.hypothesis.constraints:
        left = [*step.left.tokens, *margin * (step.relation == "<")]
        right = [*step.right.tokens, *margin * (step.relation == ">")]
        tokens += [("and", "&"), *left, ("relation", step.relation), *right]
    return replace(reading, tokens=tuple(tokens[1:]))

"""The parts of a hypothesis as it was written: linear expressions, chains of them, and the constraints they state."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from coder.bayes.hypotheses.lexer import written_name

Token = tuple[str, str]
"""A kind (name, number, operator, relation, and, punctuation) and the text to show."""

Sums = Mapping[str, Mapping[str, float]]
"""Names that stand for weighted sums of other names."""

_TYPED = str.maketrans("−×", "-*")
_CANCELLED = 1e-12


class Expression(NamedTuple):
    """Σ weight · name + constant."""

    weights: Mapping[str, float]
    constant: float
    tokens: tuple[Token, ...]

    @classmethod
    def of_name(cls, name: str) -> "Expression":
        return cls({name: 1.0}, 0.0, (("name", name),))

    @classmethod
    def of_number(cls, value: float, shown: str) -> "Expression":
        sign = (("operator", "−"),) if shown.startswith("-") else ()
        return cls({}, value, (*sign, ("number", shown.removeprefix("-"))))

    def scaled(self, factor: float, tokens: tuple[Token, ...]) -> "Expression":
        weights = {name: weight * factor for name, weight in self.weights.items() if factor}
        return Expression(weights, self.constant * factor, tokens)

    def spelled_out(self, sums: Sums) -> "Expression":
        """With the weights of what each name stands for. It is still shown as it was written."""
        whole = Expression({}, self.constant, ())
        for name, weight in self.weights.items():
            whole = whole.plus(Expression(sums.get(name, {name: 1.0}), 0.0, ()).scaled(weight, ()))
        return whole._replace(tokens=self.tokens)

    def plus(self, other: "Expression", sign: int = 1) -> "Expression":
        weights = dict(self.weights)
        for name, weight in other.weights.items():
            weights[name] = weights.get(name, 0.0) + sign * weight
            if abs(weights[name]) <= _CANCELLED * abs(weight):
                del weights[name]
        tokens = (*self.tokens, ("operator", "+" if sign > 0 else "−"), *other.tokens)
        return Expression(weights, self.constant + sign * other.constant, tokens)


Side = tuple[Expression, ...]
"""What stands on one side of a relation: one expression, or a set of them."""


class Constraint(NamedTuple):
    """Σ weight · name > constant, or = constant."""

    weights: Mapping[str, float]
    constant: float
    left: Expression
    relation: str
    right: Expression

    @property
    def is_equality(self) -> bool:
        return self.relation == "="

    @property
    def text(self) -> str:
        return typed((*self.left.tokens, ("relation", self.relation), *self.right.tokens))

    def margin(self, means: Mapping[str, float]) -> float:
        """By how much the means clear the bound. Rounding error counts as nothing."""
        terms = [weight * means[name] for name, weight in self.weights.items()] + [-self.constant]
        return 0.0 if abs(sum(terms)) <= _CANCELLED * sum(map(abs, terms)) else sum(terms)


class Chain(NamedTuple):
    """Sides with a relation between each two, such as a < (b, c) = d."""

    sides: tuple[Side, ...]
    relations: tuple[str, ...]

    @classmethod
    def of(cls, constraint: Constraint) -> "Chain":
        return cls(((constraint.left,), (constraint.right,)), (constraint.relation,))

    def spelled_out(self, sums: Sums) -> "Chain":
        return self._replace(sides=tuple(tuple(member.spelled_out(sums) for member in side) for side in self.sides))

    def links(self) -> Iterator[tuple[Side, str, Side]]:
        return zip(self.sides, self.relations, self.sides[1:], strict=False)

    def constraints(self) -> Iterator[Constraint]:
        for lefts, relation, rights in self.links():
            for left in lefts:
                for right in rights:
                    excess = right.plus(left, -1) if relation == "<" else left.plus(right, -1)
                    yield Constraint(excess.weights, -excess.constant, left, relation, right)

    def tokens(self) -> list[Token]:
        tokens = _side_tokens(self.sides[0])
        for _, relation, side in self.links():
            tokens += [("relation", relation), *_side_tokens(side)]
        return tokens


def _side_tokens(side: Side) -> list[Token]:
    tokens = [token for member in side for token in (("punctuation", ","), *member.tokens)][1:]
    return tokens if len(side) == 1 else [("punctuation", "("), *tokens, ("punctuation", ")")]


def spaced(tokens: tuple[Token, ...]) -> Iterator[tuple[str, str, str]]:
    """Each token with the space before it. A minus that is a sign has the kind 'sign'."""
    glued, after_operand = True, False
    for kind, text in tokens:
        is_sign = kind == "operator" and not after_operand
        closes = kind == "punctuation" and text != "("
        yield "" if glued or closes else " ", "sign" if is_sign else kind, text
        glued = is_sign or (kind, text) == ("punctuation", "(")
        after_operand = kind in ("name", "number") or (kind, text) == ("punctuation", ")")


def typed(tokens: tuple[Token, ...]) -> str:
    """Tokens as a person would type them."""
    return "".join(
        space + (written_name(text) if kind == "name" else text.translate(_TYPED))
        for space, kind, text in spaced(tokens)
    )

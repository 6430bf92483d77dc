"""The cells of an experiment."""

from collections import Counter
from itertools import product
from math import prod
from typing import Annotated, Self

from pydantic import Field, model_validator

from coder.data.crossing import Crossing
from coder.record import Record

MAX_CELLS = 64
Name = Annotated[str, Field(min_length=1, max_length=80, pattern=r"^[^`\x00-\x1f]+$")]


class Design(Record):
    outcome: str = ""
    """What is measured, in words, saying what a higher score means."""
    scale: tuple[float, float] | None = None
    """The lowest and highest score that a person can have, such as `[1, 7]`."""
    factors: dict[Name, Annotated[list[Name], Field(min_length=1)]] = Field(default_factory=dict)
    """Each factor with its levels. A group's name is its levels joined by `_`. One sample is one level."""
    within: list[Name] = Field(default_factory=list)
    """The factors of which every participant sees every level."""
    unequal_variances: bool = False
    """Give each group its own variance instead of the pooled one."""

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.scale and self.scale[0] >= self.scale[1]:
            raise ValueError("the scale must run from its lowest score to its highest, such as [1, 7]")
        if unknown := [factor for factor in self.within if factor not in self.factors]:
            raise ValueError(f"'{unknown[0]}' under within is not a factor. The factors are: {', '.join(self.factors)}")
        if prod(map(len, self.factors.values())) > MAX_CELLS:
            raise ValueError(f"the factors make more than {MAX_CELLS} groups, which is the limit")
        names = Counter("_".join(levels) for levels in product(*self.factors.values()))
        if repeated := [name for name, count in names.items() if count > 1]:
            raise ValueError(f"two groups are both named '{repeated[0]}'. Give each level its own name")
        return self

    @property
    def cells(self) -> dict[str, dict[str, str]]:
        """Each group's name, with its level of each factor."""
        return self.crossing.cells

    @property
    def blocks(self) -> list[list[str]]:
        """The groups, gathered by the set of participants that fills them."""
        return self.crossing.blocks

    @property
    def crossing(self) -> Crossing:
        return Crossing(self.factors, self.within, self.scale, self.unequal_variances)

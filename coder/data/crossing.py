"""The cells that factors make, free of any settings file, so that short commands need not load its library."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Protocol

Levels = Mapping[str, str]


def crossed_levels(factors: Mapping[str, Sequence[str]]) -> dict[str, dict[str, str]]:
    """Each combination's name, with its level of each factor."""
    return {"_".join(levels): dict(zip(factors, levels, strict=True)) for levels in product(*factors.values())}


class CellLayout(Protocol):
    """What fitting needs to know of a design."""

    @property
    def cells(self) -> Mapping[str, Levels]: ...

    @property
    def blocks(self) -> Sequence[Sequence[str]]: ...

    @property
    def unequal_variances(self) -> bool: ...


@dataclass(frozen=True)
class Crossing:
    factors: Mapping[str, Sequence[str]]
    within: Collection[str] = ()
    scale: tuple[float, float] | None = None
    unequal_variances: bool = False
    unused: Collection[str] = ()
    """Combinations that are no part of the design."""

    @cached_property
    def combinations(self) -> dict[str, dict[str, str]]:
        return crossed_levels(self.factors) if self.factors else {}

    @cached_property
    def cells(self) -> dict[str, dict[str, str]]:
        return {name: levels for name, levels in self.combinations.items() if name not in self.unused}

    @cached_property
    def blocks(self) -> list[list[str]]:
        """The cells, gathered by the set of participants that fills them."""
        gathered: dict[tuple[str, ...], list[str]] = {}
        for name, levels in self.cells.items():
            between = tuple(level for factor, level in levels.items() if factor not in self.within)
            gathered.setdefault(between, []).append(name)
        return list(gathered.values())

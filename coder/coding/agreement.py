"""Agreement between two coders."""

from collections.abc import Sequence


def cohen_kappa(first: Sequence[bool], second: Sequence[bool]) -> float | None:
    """Agreement beyond chance (Cohen, 1960). None where both coders gave one answer throughout, or none."""
    differing = sum(a != b for a, b in zip(first, second, strict=True))
    total, yes_first, yes_second = len(first), sum(first), sum(second)
    differing_by_chance = yes_first * (total - yes_second) + yes_second * (total - yes_first)
    return 1 - differing * total / differing_by_chance if differing_by_chance else None

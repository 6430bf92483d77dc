"""Means, differences and classical tests, for readers who want sizes beside the Bayes factors."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Literal

from coder.bayes.estimates import Estimates
from coder.bayes.hypotheses.chains import Constraint
from coder.bayes.hypotheses.hypothesis import Hypothesis
from coder.data.design import Design
from coder.models.means.classical import Contrast, contrast
from coder.study.claims.key_result import tested_against

# With more groups than this, only neighbours are compared.
ALL_PAIRS_UP_TO = 4


@dataclass(frozen=True)
class GroupMean:
    name: str
    mean: float
    sd: float
    n: float
    low: float
    high: float


def group_means(estimates: Estimates) -> list[GroupMean]:
    found = [contrast(estimates, {name: 1}) for name in estimates.names]
    return [
        GroupMean(name, mean.estimate, float(sd), float(n), mean.low, mean.high)
        for name, mean, sd, n in zip(estimates.names, found, estimates.sds, estimates.ns, strict=True)
    ]


def written(weights: Mapping[str, float]) -> str:
    """A contrast in words and signs, with what is added first: `a + d − b − c`."""
    ordered = sorted(weights.items(), key=lambda term: term[1] < 0)
    terms = [f"{'+' if w > 0 else '−'} {'' if abs(w) == 1 else f'{abs(w):g} × '}{name}" for name, w in ordered]
    return " ".join(terms).removeprefix("+ ")


@dataclass(frozen=True)
class Difference:
    label: str
    test: Contrast


def _key_difference(estimates: Estimates, effect: Constraint) -> Difference:
    against = tested_against(effect)
    if against is None:
        return Difference(written(effect.weights), contrast(estimates, effect.weights))
    (name,) = effect.weights
    shifted = replace(estimates, values=estimates.values - against)
    return Difference(f"{name} {'+' if against < 0 else '−'} {abs(against):g}", contrast(shifted, {name: 1}))


def differences(design: Design, estimates: Estimates, effect: Constraint | None) -> list[Difference]:
    """The original's own contrast, then the pairs of groups that differ in one factor."""
    cells = design.cells
    names = list(cells)
    pairs = [
        {first: 1.0, second: -1.0}
        for first, second in combinations(names, 2)
        if sum(cells[first][factor] != cells[second][factor] for factor in design.factors) == 1
        and (len(names) <= ALL_PAIRS_UP_TO or names.index(second) == names.index(first) + 1)
    ]
    others = [pair for pair in pairs if not effect or pair.keys() != effect.weights.keys()]
    found = [Difference(written(weights), contrast(estimates, weights)) for weights in others]
    return [_key_difference(estimates, effect), *found] if effect else found


@dataclass(frozen=True)
class IntervalCheck:
    label: str
    low: float
    high: float
    estimate: Contrast
    position: Literal["below", "inside", "above"]
    larger_effect: bool
    """The difference runs the way that the interval does, but beyond it."""


def interval_checks(hypothesis: Hypothesis, estimates: Estimates) -> list[IntervalCheck]:
    checks = []
    for span in hypothesis.intervals:
        found = contrast(estimates, span.weights)
        above, below = found.estimate > span.high, found.estimate < span.low
        is_difference = abs(sum(span.weights.values())) < 1e-9
        checks.append(
            IntervalCheck(
                label=written(span.weights),
                low=span.low,
                high=span.high,
                estimate=found,
                position="above" if above else "below" if below else "inside",
                larger_effect=is_difference
                and (above if span.low + span.high > 0 else below and span.low < -span.high),
            )
        )
    return checks

"""Bayes factor design analysis (Schönbrodt & Wagenmakers, 2018): simulate the planned study many times.

Each simulated study is analysed as the real one will be, and stops at the first look where the Bayes factor
against the complement reaches the desired support, either way.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from functools import cache, partial
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from coder.bayes import formatting
from coder.bayes.api import resolved
from coder.bayes.arrays import Floats
from coder.bayes.batch import BatchFactors, evaluate_batch
from coder.bayes.display import Displayed, Table
from coder.bayes.errors import UserError
from coder.bayes.estimates import Estimates, Posterior
from coder.bayes.hypotheses.hypothesis import Hypothesis
from coder.bayes.kinds import MinimalDifference
from coder.bayes.planning.population import Population, Studies

MAX_LOOKS = 1_000
MAX_SIMULATIONS = 1_000_000
MAX_N = 10_000_000
_CHUNK = 1_000_000  # numbers in the covariance matrices of the studies that are simulated together
# Only the side of the threshold matters, so a Bayes factor is computed more closely only while that is in doubt.
_TOLERANCES = (0.5, 0.05, 0.005)
_PILOT = 400
_CLOSE_ENOUGH = 0.005  # well within the simulation error of n

Planned = Hypothesis | MinimalDifference


@dataclass(frozen=True)
class Simulated:
    value: float
    error: float
    """The standard error that is due to simulation."""

    def to_dict(self) -> dict[str, float]:
        return asdict(self)


class Look(NamedTuple):
    """The shares of studies that have stopped by this n."""

    n: int
    supported: float
    refuted: float


@dataclass(frozen=True, repr=False)
class DesignAnalysis(Displayed):
    supported: Simulated
    refuted: Simulated
    undecided: Simulated
    expected_n: Simulated
    """Per between-group."""
    by_look: tuple[Look, ...]
    true_in_population: bool | None
    """None on the boundary of an inequality, as when all means are equal."""
    support: float
    fraction: float
    simulations: int
    seed: int
    target: float

    @property
    def misleading(self) -> Simulated:
        """The chance of refuting a true hypothesis, or of supporting one that is false or on its boundary."""
        return self.refuted if self.true_in_population else self.supported

    @property
    def reaches_target(self) -> bool:
        return self.supported.value >= self.target

    def to_dict(self) -> dict[str, Any]:
        return asdict(self) | {
            "by_look": [look._asdict() for look in self.by_look],
            "misleading": self.misleading.to_dict(),
            "reaches_target": self.reaches_target,
        }

    def _content(self) -> list[str | Table]:
        truth = {True: "true", False: "false", None: "on its boundary"}[self.true_in_population]
        chances = {"Supported": self.supported, "Refuted": self.refuted, "Undecided": self.undecided}
        rows = [[label, formatting.probability(each.value), f"{each.error:.3f}"] for label, each in chances.items()]
        rows.append(["Expected n a group", f"{self.expected_n.value:,.1f}", f"{self.expected_n.error:.2f}"])
        looks = [[f"{n:,}", *map(formatting.probability, stopped)] for n, *stopped in self.by_look]
        return [
            f"{self.simulations:,} simulated studies (seed {self.seed}, fraction = {self.fraction:g}) that stop at a "
            f"Bayes factor of {self.support:g} either way. In this population the hypothesis is {truth}.",
            [["", "Estimate", "Simulation error"], *rows],
            [["By n a group", "Supported", "Refuted"], *looks],
        ]


def design_analysis(
    hypothesis: Planned,
    population: Population,
    *,
    looks: Sequence[int],
    support: float,
    fraction: float = 3,
    posterior: Posterior = "student",
    rivals: Sequence[Planned] = (),
    simulations: int = 10_000,
    seed: int,
    target: float = 0.8,
) -> DesignAnalysis:
    """How a study ends if it looks at its data at each cumulative n per between-group. One look is a fixed n.

    `rivals` are the hypotheses that will be evaluated together with this one; they only enter J.
    """
    _check(population, looks, support, simulations, seed, target)
    factors = partial(evaluate_batch, hypothesis=hypothesis, fraction=fraction, posterior=posterior, rivals=rivals)
    chunk = max(1, _CHUNK // len(population.names) ** 2)
    stopped = np.zeros((len(looks), 2))
    for start in range(0, simulations, chunk):
        studies = Studies(population, min(chunk, simulations - start), (seed, start))
        stopped += _stops(studies, looks, factors, math.log10(support))
    shares = stopped.cumsum(axis=0) / simulations
    supported, refuted, undecided = (
        _share(count, simulations) for count in (*stopped.sum(axis=0), simulations - stopped.sum())
    )
    return DesignAnalysis(
        supported=supported,
        refuted=refuted,
        undecided=undecided,
        expected_n=_expected_n(looks, stopped.sum(axis=1), simulations),
        by_look=tuple(Look(int(n), *row) for n, row in zip(looks, shares.tolist(), strict=True)),
        true_in_population=_holds(resolved(hypothesis, population.truth)[0], population.truth),
        support=support,
        fraction=fraction,
        simulations=simulations,
        seed=seed,
        target=target,
    )


def smallest_n(
    hypothesis: Planned,
    population: Population,
    *,
    support: float,
    largest: int = 10_000,
    fraction: float = 3,
    posterior: Posterior = "student",
    rivals: Sequence[Planned] = (),
    simulations: int = 10_000,
    seed: int,
    target: float = 0.8,
) -> Simulated | None:
    """The smallest fixed n per between-group at which the chance of support reaches the target, up to `largest`.

    Every n is simulated with the same seed, so that the chance rises smoothly. A few studies find the region.
    """
    analyse = partial(
        design_analysis, hypothesis, population, support=support, fraction=fraction, posterior=posterior, rivals=rivals
    )

    @cache
    def chance(n: int, studies: int = simulations) -> float:
        return analyse(looks=[n], simulations=studies, seed=seed).supported.value

    _check(population, [largest], support, simulations, seed, target)
    sizes = range(population.fewest, largest + 1)
    guess = _first_to_reach(partial(chance, studies=min(simulations, _PILOT)), target, sizes, sizes[0], 4) or largest
    enough = _first_to_reach(chance, target, sizes, guess, 1.1)
    if enough is None:
        return None
    # The error of the chance, divided by how fast the chance rises with n.
    fewer = max(sizes[0], math.floor(0.9 * enough) - 1)
    slope = max(chance(enough) - chance(fewer), 1 / simulations) / max(1, enough - fewer)
    return Simulated(enough, min(float(enough), math.sqrt(target * (1 - target) / simulations) / slope))


def _first_to_reach(chance: Callable[[int], float], target: float, sizes: range, start: int, step: float) -> int | None:
    """Bracket the target by steps from `start`, then close in by interpolation, to 1 or to 0.5% of n."""
    short = enough = start
    while chance(enough) < target:
        if enough == sizes[-1]:
            return None
        short, enough = enough, min(math.ceil(step * enough), sizes[-1])
    while chance(short) >= target:
        if short == sizes[0]:
            return short
        short, enough = max(math.floor(short / step), sizes[0]), short
    while enough - short > max(1, _CLOSE_ENOUGH * enough):
        share = (target - chance(short)) / (chance(enough) - chance(short))
        middle = min(max(round(short + min(max(share, 0.1), 0.9) * (enough - short)), short + 1), enough - 1)
        short, enough = (middle, enough) if chance(middle) < target else (short, middle)
    return enough


def _stops(studies: Studies, looks: Sequence[int], factors: Callable[..., BatchFactors], threshold: float) -> Floats:
    """At each look, how many studies stop with support for the hypothesis, and how many against it."""
    stopped = np.zeros((len(looks), 2))
    for index, n in enumerate(looks):
        log10_bf = _settled(studies.grow_to(int(n)), factors, threshold)
        stopped[index] = (log10_bf >= threshold).sum(), (log10_bf <= -threshold).sum()
        if stopped[index].sum() == len(log10_bf):
            break
        studies.keep(~(np.abs(log10_bf) >= threshold))
    return stopped


def _settled(estimates: Estimates, factors: Callable[..., BatchFactors], threshold: float) -> Floats:
    """log₁₀ BF_c, accurately enough to tell whether it has reached the threshold."""
    log10_bf = np.empty(len(estimates.values))
    doubtful = np.arange(len(log10_bf))
    for tolerance in _TOLERANCES:
        found = factors(estimates[doubtful], tolerance=tolerance)
        log10_bf[doubtful] = found.log10_bf_c
        doubtful = doubtful[~(np.abs(np.abs(found.log10_bf_c) - threshold) * math.log(10) > found.error)]
        if not len(doubtful):
            break
    return log10_bf


def _holds(hypothesis: Hypothesis, truth: Estimates) -> bool | None:
    means = dict(zip(truth.names, truth.values.tolist(), strict=True))
    margins = [(each.is_equality, each.margin(means)) for each in hypothesis.constraints]
    if any(margin != 0 if is_equality else margin < 0 for is_equality, margin in margins):
        return False
    return None if (False, 0) in margins else True


def _share(count: float, simulations: int) -> Simulated:
    share = float(count) / simulations
    return Simulated(share, math.sqrt(share * (1 - share) / simulations))


def _expected_n(looks: Sequence[int], stopped: Floats, simulations: int) -> Simulated:
    counts, sizes = np.append(stopped[:-1], simulations - stopped[:-1].sum()), np.array(looks, dtype=float)
    mean = float(counts @ sizes) / simulations
    return Simulated(mean, math.sqrt(counts @ (sizes - mean) ** 2) / simulations)


def _check(
    population: Population, looks: Sequence[int], support: float, simulations: int, seed: int, target: float
) -> None:
    if not 0 < len(looks) <= MAX_LOOKS:
        raise UserError(f"There are {len(looks):,} looks at the data. There must be 1 to {MAX_LOOKS:,}.")
    if any(n % 1 for n in looks) or any(later <= earlier for earlier, later in pairwise(looks)):
        raise UserError("The looks must be whole numbers that rise, such as 20, 40, 60: the n a group so far.")
    if looks[0] < population.fewest or looks[-1] > MAX_N:
        raise UserError(f"In this design, n a group must lie between {population.fewest} and {MAX_N:,} at every look.")
    if not 1 < support < math.inf:
        raise UserError(f"The desired support is {support}. It must be a Bayes factor above 1, such as 10.")
    if not 0 < simulations <= MAX_SIMULATIONS:
        raise UserError(f"There are {simulations:,} simulations. There must be 1 to {MAX_SIMULATIONS:,}.")
    if seed < 0:
        raise UserError(f"The seed is {seed}. It must be a whole number of 0 or more.")
    if not 0 < target < 1:
        raise UserError(f"The target is {target}. It must be a chance between 0 and 1, such as 0.8.")

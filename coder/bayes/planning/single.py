"""The design analysis of one hypothesis."""

from collections.abc import Sequence

from coder.bayes.estimates import Posterior
from coder.bayes.planning.aims import Aim, Intended, SimulatedClaim, Together
from coder.bayes.planning.chances import DesignAnalysis, Simulated
from coder.bayes.planning.procedure import Procedure
from coder.bayes.planning.simulable import Simulable

_NAME = "hypothesis"


def design_analysis(
    hypothesis: Intended,
    population: Simulable,
    *,
    looks: Sequence[int],
    support: float,
    fraction: float = 3,
    posterior: Posterior = "student",
    rivals: Sequence[Intended] = (),
    simulations: int = 10_000,
    seed: int,
    target: float = 0.8,
) -> DesignAnalysis:
    """How a study ends if it looks at its data at each cumulative n per between-group. One look is a fixed n.

    `rivals` are the hypotheses that will be evaluated together with this one; they enter J and the df.
    """
    claims = _alone(hypothesis, population, support, rivals)
    procedure = Procedure(
        claims, seed=seed, fraction=fraction, posterior=posterior, simulations=simulations, target=target
    )
    return procedure.analysis(looks).endings[_NAME,]


def smallest_n(
    hypothesis: Intended,
    population: Simulable,
    *,
    support: float,
    largest: int = 10_000,
    fraction: float = 3,
    posterior: Posterior = "student",
    rivals: Sequence[Intended] = (),
    simulations: int = 10_000,
    seed: int,
    target: float = 0.8,
) -> Simulated | None:
    """The smallest fixed n per between-group at which the chance of support reaches the target, up to `largest`."""
    claims = _alone(hypothesis, population, support, rivals)
    procedure = Procedure(
        claims, seed=seed, fraction=fraction, posterior=posterior, simulations=simulations, target=target
    )
    return procedure.smallest_n((_NAME,), largest)


def _alone(
    hypothesis: Intended, population: Simulable, support: float, rivals: Sequence[Intended]
) -> list[SimulatedClaim]:
    aims = [Aim(_NAME, hypothesis, support), *(Aim("rival", rival, None) for rival in rivals)]
    return [SimulatedClaim(population, [Together(aims)])]

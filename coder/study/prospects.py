"""Design analysis of a study: how its sampling plan fares if the effect is as found, smaller, or absent."""

from dataclasses import dataclass
from typing import Any

from coder.bayes.display import Displayed, Table
from coder.bayes.formatting import number
from coder.bayes.planning import DesignAnalysis, Simulable, Simulated, design_analysis, smallest_n
from coder.errors import at
from coder.models.protocol import Assumed, CannotPlanError
from coder.study.claims.modelled import ModelledClaim
from coder.study.plain import fields

LARGEST_N = 5000


@dataclass(frozen=True)
class Prospect:
    """One hypothesis in one scenario."""

    scenario: str
    simulated: DesignAnalysis
    smallest_n: Simulated | None


@dataclass(frozen=True, repr=False)
class Planned(Displayed):
    looks: list[int]
    simulations: int
    seed: int
    target: float
    largest_n: int
    assumptions: list[str]
    prospects: dict[str, list[Prospect]]

    def to_dict(self) -> dict[str, Any]:
        return fields(self)

    def _content(self) -> list[str | Table]:
        needed = f"n for {self.target:.0%}"
        rows = [_row(name, prospect) for name, prospects in self.prospects.items() for prospect in prospects]
        return [
            f"Chance of reaching the desired support, looking at n = {', '.join(map(str, self.looks))} per group",
            [["", "For", "Against", "Undecided", "Misleading", "Expected n", needed], *rows],
            f"± is the simulation error: {self.simulations:,} studies a scenario, seed {self.seed}.\n"
            "Misleading: support against a true hypothesis, or for one that is not true.\n"
            f"{needed}: the smallest fixed n per group with that chance of support, up to {self.largest_n:,}.",
        ]


def _row(name: str, prospect: Prospect) -> list[str]:
    found, needed = prospect.simulated, prospect.smallest_n
    chances = [found.supported, found.refuted, found.undecided, found.misleading]
    return [
        f"{name}, {prospect.scenario}",
        *(f"{chance.value:.1%} ± {100 * chance.error:.1f}" for chance in chances),
        f"{number(found.expected_n.value, 1)} ± {number(found.expected_n.error, 1)}",
        f"{needed.value:,.0f} ± {needed.error:,.1f}" if needed else "—",
    ]


def _assumed(one: ModelledClaim) -> Assumed:
    with at("claims", one.index):
        return one.model.assumed(one.study.sampled_groups)


def _prospects(one: ModelledClaim, name: str, population: Simulable) -> list[Prospect]:
    study, specified, values = one.study, one.hypotheses[name], population.truth.values
    if specified.choice.support is None or not study.sampling.looks:
        raise CannotPlanError(f"The design analysis needs sampling > first_batch and the desired support for {name}.")
    options: dict[str, Any] = {
        "support": specified.choice.support,
        "fraction": study.analysis.fraction,
        "posterior": study.analysis.posterior,
        "rivals": [one.hypotheses[rival].rule for rival in one.claim.evaluated_with(name) if rival != name],
        "simulations": study.planning.simulations,
        "seed": study.planning.seed,
        "target": study.planning.target,
    }
    level = values.mean() if one.claim.planning.no_effect is None else one.claim.planning.no_effect
    shrink, prospects = study.planning.shrink, []
    for label, share in {"original effect": 1, f"{shrink:.0%} of it": shrink, "no effect": 0}.items():
        moved = population.moved(level + share * (values - level))
        found = design_analysis(specified.rule, moved, looks=study.sampling.looks, **options)
        needed = smallest_n(specified.rule, moved, largest=LARGEST_N, **options) if found.true_in_population else None
        prospects.append(Prospect(label, found, needed))
    return prospects


def plan_design(claims: list[ModelledClaim]) -> Planned:
    study = claims[0].study
    if not study.hypotheses:
        raise CannotPlanError("The design analysis needs a hypothesis.")
    assumed = [(one, _assumed(one)) for one in claims]
    return Planned(
        looks=study.sampling.looks,
        simulations=study.planning.simulations,
        seed=study.planning.seed,
        target=study.planning.target,
        largest_n=LARGEST_N,
        assumptions=[sentence for _, found in assumed for sentence in found.sentences],
        prospects={name: _prospects(one, name, found.population) for one, found in assumed for name in one.hypotheses},
    )


def why_not_planned(claims: list[ModelledClaim]) -> str:
    """What the study lacks to be simulated, or nothing."""
    try:
        for one in claims:
            _assumed(one)
    except CannotPlanError as error:
        return str(error)
    return ""

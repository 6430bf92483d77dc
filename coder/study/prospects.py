"""Design analysis of a study: how its sampling plan fares if the effect is as found, smaller, or absent."""

import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from itertools import product
from statistics import fmean
from typing import Any

from coder.bayes.display import Displayed, Table
from coder.bayes.formatting import number
from coder.bayes.planning import DesignAnalysis, Population, Simulated, design_analysis, smallest_n
from coder.data.design import Design
from coder.errors import UserError
from coder.study.claims.key_result import key_effect, tested_against
from coder.study.claims.specified import Specified, evaluated_with, original_of, specify_all
from coder.study.plain import fields
from coder.study.schema.study_file import StudyFile

LARGEST_N = 5000
MOST_THREADS = 4


class CannotPlanError(UserError):
    """The study does not yet say enough to be simulated."""


@dataclass(frozen=True)
class Scenario:
    label: str
    means: dict[str, float]
    sds: dict[str, float]
    correlation: float | None

    def population(self, design: Design) -> Population:
        return Population(
            names=list(self.means),
            means=list(self.means.values()),
            sds=list(self.sds.values()),
            blocks=design.blocks,
            correlation=self.correlation,
            unequal_variances=design.unequal_variances,
        )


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
    assumed: bool
    """Whether the means or SD were chosen for planning rather than taken from the original."""
    scenarios: list[Scenario]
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


def _scenarios(study: StudyFile) -> list[Scenario]:
    original, settings = original_of(study), study.planning
    means, sds = {}, {}
    for name, group in original.groups.items():
        mean, sd = settings.means.get(name, group.mean), settings.sd or group.sd
        if mean is None or sd is None:
            what, setting = ("mean", "means") if mean is None else ("SD", "sd")
            raise CannotPlanError(
                f"The design analysis needs the {what} of '{name}'. Give it under original > descriptives, "
                f"or assume one under planning > {setting}."
            )
        means[name], sds[name] = mean, sd
    # With an assumed SD, the correlation follows from the original's paired test as it does with a printed one.
    original = replace(original, groups={name: replace(one, sd=sds[name]) for name, one in original.groups.items()})
    correlation = original.correlation() if settings.correlation is None else settings.correlation
    if study.design.within and correlation is None:
        raise CannotPlanError("The design analysis of a within factor needs a value for planning > correlation.")
    level = settings.no_effect
    if level is None:
        level = fmean(means.values()) if len(means) > 1 else tested_against(key_effect(study))
    if level is None:
        raise CannotPlanError("The design analysis of one sample needs a value for planning > no_effect.")
    whole = "assumed effect" if settings.means else "original effect"
    shares = {whole: 1, f"{settings.shrink:.0%} of it": settings.shrink, "no effect": 0}
    return [
        Scenario(
            label=label,
            means={name: level + share * (mean - level) for name, mean in means.items()},
            sds=sds,
            correlation=correlation if study.design.within else None,
        )
        for label, share in shares.items()
    ]


def _options(study: StudyFile, specified: dict[str, Specified], name: str) -> dict[str, Any]:
    support = specified[name].choice.support
    if support is None or not study.sampling.looks:
        raise CannotPlanError(f"The design analysis needs sampling > first_batch and the desired support for {name}.")
    return {
        "support": support,
        "fraction": study.analysis.fraction,
        "posterior": "normal",
        "rivals": [specified[rival].rule for rival in evaluated_with(study, name) if rival != name],
        "simulations": study.planning.simulations,
        "seed": study.planning.seed,
        "target": study.planning.target,
    }


def _prospect(
    label: str, one: Specified, population: Population, looks: list[int], options: dict[str, Any]
) -> Prospect:
    simulated = design_analysis(one.rule, population, looks=looks, **options)
    needed = smallest_n(one.rule, population, largest=LARGEST_N, **options) if simulated.true_in_population else None
    return Prospect(label, simulated, needed)


def plan_design(study: StudyFile, specified: dict[str, Specified]) -> Planned:
    if not specified:
        raise CannotPlanError("The design analysis needs a hypothesis.")
    scenarios, looks = _scenarios(study), study.sampling.looks
    options = {name: _options(study, specified, name) for name in specified}

    def simulate(name: str, scenario: Scenario) -> Prospect:
        return _prospect(scenario.label, specified[name], scenario.population(study.design), looks, options[name])

    # NumPy lets threads run side by side, and each simulation has its own generator.
    with ThreadPoolExecutor(min(MOST_THREADS, os.cpu_count() or 1)) as pool:
        found = list(pool.map(lambda job: simulate(*job), product(specified, scenarios)))
    return Planned(
        looks=looks,
        simulations=study.planning.simulations,
        seed=study.planning.seed,
        target=study.planning.target,
        largest_n=LARGEST_N,
        assumed=bool(study.planning.means or study.planning.sd),
        scenarios=scenarios,
        prospects={name: found[at * len(scenarios) : (at + 1) * len(scenarios)] for at, name in enumerate(specified)},
    )


def why_not_planned(study: StudyFile) -> str:
    """What the study lacks to be simulated, or nothing."""
    try:
        _scenarios(study)
    except CannotPlanError as error:
        return str(error)
    return ""


def support_without_effect(study: StudyFile, name: str) -> float | None:
    """How likely the hypothesis is to reach its desired support when there is no effect, if that can be told yet."""
    specified = specify_all(study)
    try:
        population, options = _scenarios(study)[-1].population(study.design), _options(study, specified, name)
    except CannotPlanError:
        return None
    return design_analysis(specified[name].rule, population, looks=study.sampling.looks, **options).supported.value

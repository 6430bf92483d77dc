"""A plan's hypotheses evaluated on one set of estimates."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import combinations
from typing import Literal

from coder.bayes.display import Displayed, Table, power_of_ten
from coder.bayes.estimates import Estimates
from coder.bayes.factors import evaluate
from coder.bayes.formatting import from_log10, probability
from coder.bayes.hypotheses.hypothesis import Hypothesis
from coder.bayes.results import BayesFactors
from coder.study.claims.specified import Specified, evaluated_with
from coder.study.schema.study_file import StudyFile

Verdict = Literal["supported", "refuted", "undecided"]
_VERDICTS = {"supported": "reached, for", "refuted": "reached, against", "undecided": "not reached"}


@dataclass(frozen=True)
class Judgement:
    """A Bayes factor beside the support that was desired."""

    log10_bf: float
    bf: float
    support: float | None
    verdict: Verdict
    error_probability: float
    """Of preferring the side that the Bayes factor favours, at even prior odds."""


def judge(log10_bf: float, support: float | None) -> Judgement:
    reached = support is not None and abs(log10_bf) >= math.log10(support)
    odds_against = 10 ** -abs(log10_bf)
    return Judgement(
        log10_bf=log10_bf,
        bf=power_of_ten(log10_bf),
        support=support,
        verdict="undecided" if not reached else "supported" if log10_bf > 0 else "refuted",
        error_probability=odds_against / (1 + odds_against),
    )


@dataclass(frozen=True)
class Reading:
    """One hypothesis in the forms in which it is shown."""

    text: str
    words: str
    tokens: tuple[tuple[str, str], ...]

    @classmethod
    def of(cls, hypothesis: Hypothesis) -> "Reading":
        return cls(hypothesis.text, hypothesis.plain(), hypothesis.tokens())


@dataclass(frozen=True)
class Outcome:
    name: str
    reading: Reading
    independent_constraints: int
    log10_fit: float
    log10_complexity: float
    log10_bf_u: float
    numerical_error: float
    against_complement: Judgement


@dataclass(frozen=True)
class Duel:
    first: str
    second: str
    judgement: Judgement


@dataclass(frozen=True)
class Rivalry:
    names: list[str]
    factors: BayesFactors
    duels: list[Duel]
    """Empty where the hypotheses cannot share a prior."""
    support: float | None
    winner: str | None
    """The hypothesis that beats every rival by the desired support."""


@dataclass(frozen=True, repr=False)
class Outcomes(Displayed):
    hypotheses: dict[str, Outcome]
    rivalries: list[Rivalry]
    notes: list[str]

    @property
    def decided(self) -> bool:
        """Whether every desired support is reached, which ends data collection."""
        alone = all(one.against_complement.verdict != "undecided" for one in self.hypotheses.values())
        return alone and all(rivals.winner for rivals in self.rivalries if rivals.support and rivals.duels)

    def _content(self) -> list[str | Table]:
        judged = {f"{name} against its complement": one.against_complement for name, one in self.hypotheses.items()}
        judged |= {f"{d.first} against {d.second}": d.judgement for rivalry in self.rivalries for d in rivalry.duels}
        rows = [
            [
                label,
                from_log10(found.log10_bf),
                probability(found.error_probability),
                f"{found.support:g}: {_VERDICTS[found.verdict]}" if found.support else "not chosen",
            ]
            for label, found in judged.items()
        ]
        key = "\n".join(f"{name}: {one.reading.text}" for name, one in self.hypotheses.items())
        return [key, [["", "Bayes factor", "Error probability", "Desired support"], *rows], *self.notes]


def _rivalry(names: list[str], factors: BayesFactors, support: float | None) -> Rivalry:
    matrix = factors.log10_matrix
    if matrix is None:
        return Rivalry(names, factors, [], support, None)
    places = range(len(names))
    duels = [Duel(names[i], names[j], judge(float(matrix[i][j]), support)) for i, j in combinations(places, 2)]
    winners = (
        names[i]
        for i in places
        if all(judge(float(matrix[i][j]), support).verdict == "supported" for j in places if j != i)
    )
    return Rivalry(names, factors, duels, support, next(winners, None))


def evaluate_together(
    together: list[Specified], estimates: Estimates, fraction: float
) -> tuple[BayesFactors, Iterator[Outcome]]:
    hypotheses = [one.on(estimates) for one in together]
    factors = evaluate(estimates, hypotheses, fraction=fraction, posterior="normal")
    return factors, (
        Outcome(
            name=one.choice.name,
            reading=Reading.of(hypothesis),
            independent_constraints=result.independent_constraints,
            log10_fit=result.log10_fit,
            log10_complexity=result.log10_complexity,
            log10_bf_u=result.log10_bf_u,
            numerical_error=result.error,
            against_complement=judge(result.log10_bf_c, one.choice.support),
        )
        for one, hypothesis, result in zip(together, hypotheses, factors.hypotheses, strict=True)
    )


def evaluate_plan(study: StudyFile, specified: Mapping[str, Specified], estimates: Estimates) -> Outcomes:
    supports = {comparison.hypotheses[0]: comparison.support for comparison in study.comparisons}
    found: dict[str, Outcome] = {}
    rivalries, notes = [], []
    for name in specified:
        if name not in found:
            names = evaluated_with(study, name)
            factors, outcomes = evaluate_together([specified[one] for one in names], estimates, study.analysis.fraction)
            found |= {outcome.name: outcome for outcome in outcomes}
            notes += [f"{', '.join(names)}: {note}" for note in factors.notes]
            if len(names) > 1:
                rivalries.append(_rivalry(names, factors, supports[names[0]]))
    return Outcomes({name: found[name] for name in specified}, rivalries, notes)

"""How each Bayes factor changes with the choices that the method leaves to the researcher."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from coder.bayes.estimates import Estimates
from coder.errors import UserError
from coder.study.claims.specified import Specified, evaluated_with, original_of, specify
from coder.study.results.outcomes import Judgement, evaluate_together
from coder.study.schema.study_file import StudyFile

FRACTIONS = (1, 2, 3)
LEVELS = (90, 95, 99)


@dataclass(frozen=True)
class Variation:
    label: str
    judgement: Judgement


@dataclass(frozen=True)
class Sensitivity:
    fractions: list[Variation]
    others: list[Variation]
    same_verdict: bool


def alternatives(study: StudyFile, one: Specified) -> Iterator[tuple[str, Specified]]:
    """The hypothesis with one choice made otherwise, as far as the original's figures allow."""
    choice = one.choice
    changes: dict[str, dict[str, Any]] = {}
    if choice.kind == "minimal difference" and len(one.hypothesis.mentioned) > 2:
        other = "extremes" if choice.between == "adjacent" else "adjacent"
        changes[f"the gap between {'the extremes' if other == 'extremes' else 'adjacent groups'}"] = {"between": other}
    if one.terms:
        changes |= {f"{level}% intervals": {"level": level} for level in LEVELS if level != choice.level}
        groups = list(dict.fromkeys(name for term in one.terms for name in term.weights))
        kind = "difference" if choice.kind == "mean intervals" else "mean"
        changes[f"intervals on {kind}s"] = {"kind": f"{kind} intervals", "groups": groups, "pairs": []}
    for label, change in changes.items():
        with suppress(UserError):
            frozen = () if "kind" in change else one.terms
            yield label, specify(choice.model_copy(update=change), study.design, original_of(study), frozen)


def sensitivity(study: StudyFile, specified: Mapping[str, Specified], estimates: Estimates, name: str) -> Sensitivity:
    def judged(one: Specified, fraction: float) -> Judgement:
        names = evaluated_with(study, name)
        _, outcomes = evaluate_together(
            [one if rival == name else specified[rival] for rival in names], estimates, fraction
        )
        return list(outcomes)[names.index(name)].against_complement

    planned = study.analysis.fraction
    fractions = [Variation(f"{f:g}", judged(specified[name], f)) for f in sorted({*FRACTIONS, planned})]
    others = [Variation(label, judged(other, planned)) for label, other in alternatives(study, specified[name])]
    return Sensitivity(fractions, others, len({found.judgement.verdict for found in fractions + others}) == 1)

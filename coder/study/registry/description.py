"""A plan as both documents describe it."""

from dataclasses import dataclass, replace
from importlib.metadata import version
from platform import python_version
from typing import Any

from coder import __version__
from coder.data.settings import DataDecision
from coder.models.means.original.reconstruct import Check, Original
from coder.study.claims.key_result import original_evidence, reproduction, why_no_evidence
from coder.study.claims.specified import Appraisal, Specified, appraise, evaluated_with, original_of
from coder.study.evidence import Evidence
from coder.study.registry.plan import CoderAgreement, Expectation, Plan
from coder.study.registry.registration import Registration
from coder.study.results.outcomes import Reading
from coder.study.results.sensitivity import alternatives
from coder.study.schema.study_file import Choice


@dataclass(frozen=True)
class PlannedHypothesis:
    choice: Choice
    reading: Reading
    basis: str
    """Empty where the study does not say."""
    rivals: list[str]
    has_equality: bool
    appraisal: Appraisal
    too_wide: bool
    alternatives: list[str]


@dataclass(frozen=True)
class Description:
    study: dict[str, Any]
    """Without the data section, whose rules may list participants' ids; `steps` says the same without them."""
    groups: list[str]
    looks: list[int]
    original: Original
    reconstructed: bool
    """Whether any of the original's means, SDs or n is."""
    check: Check | None
    """Of the original's descriptives against its key test."""
    evidence: Evidence | None
    why_no_evidence: str
    expectations: list[Expectation]
    agreement: list[CoderAgreement]
    hypotheses: list[PlannedHypothesis]
    steps: list[DataDecision]
    reads_raw_data: bool


def _reading(one: Specified) -> Reading:
    """Before there are data, a minimal difference has its gaps in SDs: a > b + 0.2 SD."""
    reading = Reading.of(one.hypothesis)
    if one.choice.kind != "minimal difference":
        return reading
    steps = sum(relation != "=" for relation in one.hypothesis.chains[0].relations)
    gap = one.choice.gap / (steps if one.choice.between == "extremes" else 1)
    margin = [("operator", "+"), ("number", f"{gap:.3g}"), ("unit", "SD")]
    tokens: list[tuple[str, str]] = []
    for step in one.hypothesis.constraints:
        left = [*step.left.tokens, *margin * (step.relation == "<")]
        right = [*step.right.tokens, *margin * (step.relation == ">")]
        tokens += [("and", "&"), *left, ("relation", step.relation), *right]
    return replace(reading, tokens=tuple(tokens[1:]))


def describe(plan: Plan) -> Description:
    study, original = plan.study, original_of(plan.study)
    hypotheses = []
    for name, one in plan.specified().items():
        appraisal = appraise(one.hypothesis, study.design, original)
        hypotheses.append(
            PlannedHypothesis(
                choice=one.choice,
                reading=_reading(one),
                basis=one.basis,
                rivals=[rival for rival in evaluated_with(study, name) if rival != name],
                has_equality=one.hypothesis.has_equality,
                appraisal=appraisal,
                too_wide=appraisal.too_wide,
                alternatives=[label for label, _ in alternatives(study, one)],
            )
        )
    return Description(
        study=study.model_dump(mode="json", exclude={"data", "report", "hypotheses"}),
        groups=list(study.design.cells),
        looks=study.sampling.looks,
        original=original,
        reconstructed=any("reconstructed" in group.sources.values() for group in original.groups.values()),
        check=reproduction(study),
        evidence=original_evidence(study),
        why_no_evidence=why_no_evidence(study),
        expectations=plan.expectations,
        agreement=plan.agreement,
        hypotheses=hypotheses,
        steps=study.data.describe(study.design),
        reads_raw_data=study.data.reads_raw_data,
    )


def version_record(registration: Registration) -> dict[str, Any]:
    return registration.model_dump(exclude={"plan"})


def software() -> dict[str, str]:
    libraries = {name: version(name) for name in ("NumPy", "SciPy", "pandas")}
    return {"repcoder": __version__, "Python": python_version(), **libraries}

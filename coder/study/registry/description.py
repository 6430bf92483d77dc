"""A plan as both documents describe it."""

from dataclasses import dataclass, field
from typing import Any

from coder.data.design import Design
from coder.data.settings import DataDecision
from coder.models.charts import Chart
from coder.models.finding import Finding
from coder.models.protocol import Meaning, Reproduction
from coder.study.bias.weighed import Evidence
from coder.study.claims.appraisal import Appraisal, appraise
from coder.study.claims.key_result import original_evidence
from coder.study.claims.modelled import ModelledClaim
from coder.study.claims.reading import Reading, planned_reading
from coder.study.claims.specified import key_effect
from coder.study.claims.variations import alternatives
from coder.study.plain import PRIVATE
from coder.study.registry.plan import CoderAgreement, Expectation, Plan
from coder.study.registry.registration import Registration
from coder.study.schema.claim import Choice, Contest


@dataclass(frozen=True)
class PlannedHypothesis:
    choice: Choice
    reading: Reading
    basis: str
    """Empty where the study does not say."""
    rivals: list[str]
    has_equality: bool
    appraisal: Appraisal
    alternatives: list[str]


@dataclass(frozen=True)
class PlannedClaim:
    name: str
    design: Design
    passages: str
    """The model's file in `templates/models/`."""
    analysis: object
    """What those passages print of the planned analysis."""
    meanings: dict[str, Meaning]
    finding: Finding
    original: object
    """What they print of the original."""
    check: Reproduction | None
    evidence: Evidence | None
    why_no_evidence: str
    hypotheses: list[PlannedHypothesis]
    comparisons: list[Contest]
    steps: list[DataDecision]
    reads_raw_data: bool
    chart: Chart | None = field(metadata=PRIVATE)


@dataclass(frozen=True)
class Description:
    study: dict[str, Any]
    """Without the data section, whose rules may list participants' ids; `steps` says the same without them."""
    looks: list[int]
    sampled_groups: int
    expectations: list[Expectation]
    agreement: list[CoderAgreement]
    claims: list[PlannedClaim]
    file_hashes: dict[str, str]


def _claim(one: ModelledClaim) -> PlannedClaim:
    claim, model, evidence = one.claim, one.model, original_evidence(one.model)
    hypotheses = [
        PlannedHypothesis(
            choice=specified.choice,
            reading=planned_reading(specified, model.meanings),
            basis=specified.basis,
            rivals=[rival for rival in claim.evaluated_with(name) if rival != name],
            has_equality=specified.hypothesis.has_equality,
            appraisal=appraise(specified.hypothesis, model),
            alternatives=[label for label, _ in alternatives(specified, model)],
        )
        for name, specified in one.hypotheses.items()
    ]
    return PlannedClaim(
        name=claim.name,
        design=claim.design,
        passages=model.passages,
        analysis=model.summary,
        meanings=model.meanings,
        finding=claim.original,
        original=model.original.summary,
        check=model.original.reproduction(key_effect(model)),
        evidence=None if isinstance(evidence, str) else evidence,
        why_no_evidence=evidence if isinstance(evidence, str) else "",
        hypotheses=hypotheses,
        comparisons=claim.comparisons,
        steps=model.brief.data.describe(claim.design, model.needs),
        reads_raw_data=model.brief.data.reads_raw_data or bool(model.needs.numbers or model.needs.labels),
        chart=model.original.chart(),
    )


def describe(plan: Plan) -> Description:
    return Description(
        study=plan.study.model_dump(mode="json", exclude={"data", "report", "claims"}),
        looks=plan.study.sampling.looks,
        sampled_groups=plan.study.sampled_groups,
        expectations=plan.expectations,
        agreement=plan.agreement,
        claims=[_claim(one) for one in plan.claims()],
        file_hashes=plan.file_hashes,
    )


def version_record(registration: Registration) -> dict[str, Any]:
    return registration.model_dump(exclude={"plan", "reasons", "maker", "withheld"})

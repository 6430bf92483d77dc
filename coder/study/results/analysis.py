"""The registered plan evaluated on the replication's data."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from coder.bayes.display import Displayed, Table
from coder.data.prepare import prepare
from coder.data.prepared import Prepared
from coder.data.settings import DataFile
from coder.errors import UserError
from coder.models.means.classical import FTest, omnibus
from coder.study.claims.key_result import both_attempts, key_effect, why_no_pair
from coder.study.claims.specified import Specified
from coder.study.evidence import Pair
from coder.study.plain import PRIVATE, fields
from coder.study.registry.description import Description, describe, software
from coder.study.registry.deviations import STOPPED_EARLY, Deviation, changes, file_deviations, sampling_deviations
from coder.study.registry.plan import Plan, current_plan
from coder.study.registry.preregistration import Version, history
from coder.study.registry.registration import registrations
from coder.study.results import accumulation, estimation
from coder.study.results.accumulation import Part, WithOriginal
from coder.study.results.estimation import Difference, GroupMean, IntervalCheck
from coder.study.results.outcomes import Judgement, Outcomes, evaluate_plan
from coder.study.results.sensitivity import Sensitivity, sensitivity
from coder.study.schema.study_file import StudyFile
from coder.study.storage.folder import StudyFolder

# Below this n per group, the normal approximation to the posterior is noticeably too narrow.
SMALL_N = 20
CONTINUE = (
    "The desired support is not reached, so the plan is to collect another batch.\n"
    f"To end here instead, give your reason under report > reasons > {STOPPED_EARLY}."
)


@dataclass(frozen=True)
class Exploration:
    """The plan as it now stands, where that differs from the registered one."""

    outcomes: Outcomes
    groups: list[GroupMean]


@dataclass(frozen=True, repr=False)
class Results(Displayed):
    title: str
    authors: list[str]
    notice: str
    link: str
    versions: list[Version]
    """Empty if the study was never registered."""
    deviations: list[Deviation]
    interim: Deviation | None
    """The plan says to continue. This becomes a deviation once a reason is given for ending here."""
    data_plan_registered: bool
    plan: Description
    data: Prepared
    groups: list[GroupMean]
    outcomes: Outcomes
    final: Part
    small_groups: bool
    adjusted: bool
    disagreement: bool
    """An ordering is favoured while a hypothesis about sizes is not."""
    intervals: dict[str, list[IntervalCheck]]
    differences: list[Difference]
    omnibus: FTest | None
    evidence: Pair | None
    why_no_evidence: str
    batches: list[Part]
    sensitivity: dict[str, Sensitivity]
    sites: list[Part]
    site_product: dict[str, Judgement]
    with_original: dict[str, WithOriginal]
    exploratory: Exploration | None
    software: dict[str, str]
    study: StudyFile = field(metadata=PRIVATE)

    def to_dict(self) -> dict[str, Any]:
        return fields(self)

    def _content(self) -> list[str | Table]:
        basis = f"Registered plan, version {len(self.versions)}" if self.versions else "Not registered: exploratory"
        deviations = ", ".join(deviation.key for deviation in self.deviations) or "none"
        return [
            f"{basis}. Fraction: {self.study.analysis.fraction:g}. Deviations: {deviations}.",
            *self.outcomes._content(),
            *[CONTINUE] * bool(self.interim),
        ]


def read_data(folder: StudyFolder, study: StudyFile, files: list[DataFile]) -> Prepared:
    if not files:
        raise UserError(
            f"{folder.read().path} names no data file. Copy the file into {folder.path} and name it under "
            "data > files, as in: files: [data.csv]"
        )
    return prepare(folder.path, study.data.model_copy(update={"files": files}), study.design)


def read_pilot(study: StudyFile, path: Path) -> Prepared:
    """The user names this file themselves, so it may lie anywhere."""
    files = [DataFile(path=path.name)]
    return prepare(path.parent, study.data.model_copy(update={"files": files}), study.design)


def _confirmatory(registered: Plan, current: Plan) -> Plan:
    """A plan that never said how to score raw data has to borrow that part from the current one."""
    if registered.study.data.reads_raw_data:
        return registered
    return registered.model_copy(update={"study": registered.study.model_copy(update={"data": current.study.data})})


def _explored(folder: StudyFolder, plan: Plan, current: Plan, files: list[DataFile]) -> Exploration | None:
    if not current.study.hypotheses or not any(change.decides_results for change in changes(plan, current)):
        return None
    estimates = read_data(folder, current.study, files).estimates()
    return Exploration(evaluate_plan(current.study, current.specified(), estimates), estimation.group_means(estimates))


def _direction_without_size(specified: dict[str, Specified], outcomes: Outcomes) -> bool:
    leanings = {
        (
            one.choice.kind == "minimal difference" or bool(one.hypothesis.intervals),
            found.against_complement.log10_bf > 0,
        )
        for one, found in zip(specified.values(), outcomes.hypotheses.values(), strict=True)
        if not one.hypothesis.has_equality
    }
    return {(False, True), (True, False)} <= leanings


def analyse(folder: StudyFolder) -> Results:
    document, current, registered = folder.read(), current_plan(folder), registrations(folder)
    now = document.value
    plan = _confirmatory(registered[-1].plan, current) if registered else current
    study, specified = plan.study, plan.specified()
    if not specified:
        raise UserError(f"{document.path} has no hypotheses to evaluate. Add one under hypotheses.")
    try:
        data = read_data(folder, study, now.data.files)
    except UserError as error:
        if (study.data, study.design) == (current.study.data, current.study.design):
            raise
        raise UserError(
            f"{error}\nThe report follows the registered plan, not your later changes. If that plan cannot be "
            f'applied, register the change with its reason: repcoder prereg "{folder.path}" --amend "REASON"'
        ) from None
    estimates = data.estimates()
    outcomes = evaluate_plan(study, specified, estimates)
    final = accumulation.part("all", study, estimates, outcomes)
    sizes = accumulation.group_sizes(study, estimates)
    batches = accumulation.by_batch(study, specified, data)
    sites = accumulation.by_site(study, specified, data)
    found: list[Deviation] = []
    if registered:
        found += [*changes(registered[-1].plan, current), *file_deviations(now.data.files)]
        found += sampling_deviations(study.sampling, sizes, batches, final)
    found = [replace(deviation, reason=now.report.reasons.get(deviation.key, "")) for deviation in found]
    interim = next((one for one in found if one.key == STOPPED_EARLY and not one.reason), None)
    return Results(
        title=now.title,
        authors=now.authors,
        notice=now.notice,
        link=now.report.link,
        versions=history(registered),
        deviations=[deviation for deviation in found if deviation is not interim],
        interim=interim,
        data_plan_registered=bool(registered) and registered[-1].plan.study.data == study.data,
        plan=describe(plan),
        data=data,
        groups=estimation.group_means(estimates),
        outcomes=outcomes,
        final=final,
        small_groups=min(sizes) < SMALL_N,
        adjusted=bool(estimates.covariates),
        disagreement=_direction_without_size(specified, outcomes),
        intervals={
            name: estimation.interval_checks(one.hypothesis, estimates)
            for name, one in specified.items()
            if one.hypothesis.intervals
        },
        differences=estimation.differences(study.design, estimates, key_effect(study)),
        omnibus=omnibus(estimates) if len(estimates.names) > 2 else None,
        evidence=both_attempts(study, estimates),
        why_no_evidence=why_no_pair(study),
        batches=batches,
        sensitivity={name: sensitivity(study, specified, estimates, name) for name in specified},
        sites=sites,
        site_product=accumulation.product_over(sites, specified),
        with_original=accumulation.with_original(study, specified, outcomes),
        exploratory=_explored(folder, plan, current, now.data.files),
        software=software(),
        study=study,
    )

"""What is done, what is wrong, and what comes next."""

import math
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from coder.bayes.formatting import number
from coder.errors import UserError
from coder.files import RESULTS_FILE
from coder.study.claims.key_result import reproduction
from coder.study.claims.specified import appraise, original_means, original_of
from coder.study.plain import fields
from coder.study.prospects import why_not_planned
from coder.study.registry.deviations import changes
from coder.study.registry.plan import Plan, current_plan, gaps
from coder.study.registry.registration import Registration, registrations
from coder.study.results.analysis import CONTINUE, analyse, read_data, read_pilot
from coder.study.results.outcomes import evaluate_plan
from coder.study.results.verification import verify
from coder.study.storage.folder import REPORT, StudyFolder

State = Literal["done", "todo", "problem", "note"]
_MARKS = {"done": "[done]   ", "todo": "[to do]  ", "problem": "[problem]", "note": "[note]   "}


@dataclass(frozen=True)
class Step:
    name: str
    state: State
    lines: list[str]


@dataclass(frozen=True, repr=False)
class Status:
    steps: list[Step]

    @property
    def next(self) -> Step | None:
        return next((step for state in ("problem", "todo") for step in self.steps if step.state == state), None)

    def to_dict(self) -> dict[str, Any]:
        return fields(self)

    def __repr__(self) -> str:
        parts = [f"{_MARKS[s.state]} {s.name}\n" + textwrap.indent("\n".join(s.lines), " " * 10) for s in self.steps]
        return "\n".join([*parts, "", f"Next: {self.next.name}." if self.next else "Everything is done."])


def _coding(folder: StudyFolder, plan: Plan) -> Step:
    coded = folder.coding(plan.study.coder).value.root.values()
    undecided = sum(statement.kind == "expectation" and not statement.decision for statement in coded)
    tested = sum(bool(expectation.tests) for expectation in plan.expectations)
    lines = [f"Expectations: {len(plan.expectations)} accepted, {tested} linked to a test, {undecided} undecided."]
    lines += [
        f"Agreement with {found.coder}: kappa {'undefined' if found.kappa is None else number(found.kappa)}, "
        f"{found.unsettled} disagreements to settle."
        for found in plan.agreement
    ]
    if tested:
        return Step("Coding", "done", lines)
    remedy = f"Accept and link statements with repcoder code, or in coding/{plan.study.coder}.yaml."
    return Step("Coding", "note" if plan.study.hypotheses else "todo", [*lines, remedy])


def _groups(plan: Plan) -> Step:
    if not plan.study.design.cells:
        return Step("Groups", "todo", ["Name the groups under design > factors."])
    original, check = original_of(plan.study), reproduction(plan.study)
    whole = all(None not in (group.mean, group.sd, group.n) for group in original.groups.values())
    agrees = check is None or check.agrees is not False
    low, high = plan.study.design.scale or (-math.inf, math.inf)
    outside = [
        f"Check {name}: its mean of {mean:g} lies outside design > scale."
        for name, mean in original_means(original).items()
        if not low <= mean <= high
    ]
    lines = [str(original), *([str(check)] if check else []), *outside]
    return Step("Groups", "done" if whole and agrees and not outside else "note", lines)


def _hypotheses(plan: Plan) -> Step:
    if not plan.study.hypotheses:
        return Step("Hypotheses", "todo", ["Add one under hypotheses."])
    original, lines, doubts = original_of(plan.study), [], []
    untested = {expectation.id for expectation in plan.expectations if not expectation.tests}
    for name, one in plan.specified().items():
        gap = f", by at least {one.choice.gap:g} SD ({one.choice.between})" * (one.choice.kind == "minimal difference")
        lines.append(f"{name}: {one.hypothesis.text}{gap}")
        found = appraise(one.hypothesis, plan.study.design, original)
        if found.contradicted:
            doubts.append(f"Check {name}: the original's own means break {found.contradicted[0]}. A reversed scale?")
        if found.too_wide:
            doubts.append(f"Check {name}: its intervals may be too wide to be refuted. Consider an ordering instead.")
        doubts += [f"Check {name}: {id_} is linked to no test." for id_ in one.choice.statements if id_ in untested]
    return Step("Hypotheses", "note" if doubts else "done", lines + doubts)


def _ready(plan: Plan) -> list[str]:
    if lacking := why_not_planned(plan.study):
        return ["The plan can be registered with repcoder prereg, but would have no design analysis.", lacking]
    return ["The plan is complete. Try repcoder plan, then repcoder prereg."]


def _registration(plan: Plan, registered: list[Registration]) -> Step:
    if not registered:
        missing = [f"{place}: {remedy}" for place, remedy in gaps(plan.study).items()]
        return Step("Registration", "todo", missing or _ready(plan))
    latest = registered[-1]
    lines = [f"Version {latest.version} of {latest.date}, fingerprint {latest.fingerprint[:16]}…"]
    changed = [f"Changed since: {c.key}, from {c.registered} to {c.now}" for c in changes(latest.plan, plan)]
    advice = ['The report will list these. To register them instead: repcoder prereg --amend "REASON"'] * bool(changed)
    return Step("Registration", "note" if changed else "done", lines + changed + advice)


def _report(folder: StudyFolder) -> Iterator[Step]:
    results = analyse(folder)
    unexplained = [found for found in results.deviations if not found.reason]
    if unexplained:
        lines = [
            f"{found.key}: {found.what}. Registered: {found.registered}. Now: {found.now}" for found in unexplained
        ]
        yield Step("Deviations", "todo", ["Give a reason for each, under report > reasons:", *lines])
    if not folder.file(f"{REPORT}/{RESULTS_FILE}").exists():
        yield Step("Report", "todo", ["Run repcoder report."])
    elif verify(folder, results):
        yield Step("Report", "done", [f"{folder.file(REPORT)} is up to date."])
        if results.interim:
            yield Step("More data", "todo", [CONTINUE])
    else:
        yield Step("Report", "todo", ["The files have changed since the report was made. Run repcoder report."])


def _data_and_report(folder: StudyFolder) -> Iterator[Step]:
    study, name = folder.read().value, "Data"
    if not study.data.files:
        yield Step(name, "todo", ["When you have data, copy them into the folder and name them under data > files."])
        return
    try:
        yield Step(name, "done", [str(read_data(folder, study, study.data.files))])
        name = "Report"
        yield from _report(folder) if study.hypotheses else ()
    except UserError as error:
        yield Step(name, "problem", [str(error)])


def _trial_run(plan: Plan, pilot: Path) -> Step:
    data = read_pilot(plan.study, pilot)
    outcomes = evaluate_plan(plan.study, plan.specified(), data.estimates())
    return Step("Pilot data", "note", [str(data), "", str(outcomes), "This is a trial. Nothing was saved."])


def status(folder: StudyFolder, pilot: Path | None = None) -> Status:
    plan = current_plan(folder)
    before = [_coding(folder, plan), _groups(plan), _hypotheses(plan), _registration(plan, registrations(folder))]
    return Status([*before, *([_trial_run(plan, pilot)] if pilot else _data_and_report(folder))])

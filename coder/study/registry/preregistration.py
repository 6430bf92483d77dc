"""What a preregistration states."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from coder.errors import UserError
from coder.models.protocol import CannotPlanError
from coder.study.prospects import Planned, plan_design
from coder.study.registry.description import Description, describe, software, version_record
from coder.study.registry.deviations import Deviation, changes
from coder.study.registry.plan import Plan, current_plan, question, require_complete
from coder.study.registry.registration import Registration, freeze
from coder.study.schema.study_file import Answers
from coder.study.storage.folder import REPORT, StudyFolder


@dataclass(frozen=True)
class Version:
    record: dict[str, Any]
    changes: list[Deviation]
    """From the version before."""


def history(registered: list[Registration]) -> list[Version]:
    amendments = [changes(before.plan, after.plan) for before, after in pairwise(registered)]
    return [Version(version_record(one), changed) for one, changed in zip(registered, [[], *amendments], strict=False)]


@dataclass(frozen=True)
class Preregistration:
    versions: list[Version]
    """Up to this one. Empty for a draft."""
    plan: Description
    questions: dict[str, str]
    planned: Planned | None
    why_not_planned: str
    software: dict[str, str]


def preregistration(plan: Plan, registered: list[Registration]) -> Preregistration:
    try:
        planned, why_not = plan_design(plan.claims()), ""
    except CannotPlanError as error:
        planned, why_not = None, error.explanation
    questions = {name: question(name) for name in Answers.model_fields}
    return Preregistration(history(registered), describe(plan), questions, planned, why_not, software())


def next_registration(folder: StudyFolder, earlier: list[Registration], reason: str) -> Registration:
    """The current plan, frozen as the first version or as an amendment."""
    plan, document = current_plan(folder), folder.read()
    require_complete(plan, document)
    data_present = bool(document.value.data.files)
    if earlier:
        _require_amendment(folder, plan, earlier[-1], reason)
    elif reason:
        raise UserError(f"{folder.path} has no registration to amend. Register it without --amend.")
    if data_present and folder.file(REPORT).exists() and plan.study.answers.data_status != "seen":
        raise UserError(
            f"{folder.path} has data and a report, so its plan cannot state that the data are unseen. Set "
            "answers > data_status to 'seen'. If these were only trial data, take them out of data > files."
        )
    return freeze(plan, earlier, reason, data_present=data_present)


def _require_amendment(folder: StudyFolder, plan: Plan, latest: Registration, reason: str) -> None:
    registered = f"{folder.path} is registered (version {latest.version}, in {latest.folder})"
    if plan == latest.plan:
        raise UserError(f"{registered}, and the plan has not changed since. There is nothing new to register.")
    if not reason:
        changed = ", ".join(change.key for change in changes(latest.plan, plan)) or "title, authors or form"
        raise UserError(f'{registered}. To register the changes ({changed}), say why: --amend "REASON"')

"""The coders of a study: what each has decided, how far they agree, and the end of their blindness."""

from typing import Any

from coder.study.schema.statements import Agreement, Statement, agreement
from coder.study.storage.folder import StudyFolder


def statements_of(folder: StudyFolder, coder: str, study: str) -> list[Statement]:
    return [statement for statement in folder.coding(coder).value.root.values() if statement.belongs_to(study)]


def agreement_of(folder: StudyFolder, first: str, second: str, study: str) -> Agreement:
    return agreement(statements_of(folder, first, study), statements_of(folder, second, study))


def is_blind(folder: StudyFolder, coder: str, study: str) -> bool:
    """Whether this coder's decisions on the study are not yet fixed for comparison."""
    decided = [statement for statement in statements_of(folder, coder, study) if statement.decision]
    return not any(one.blind for one in decided) or any(one.rule and not one.blind for one in decided)


def end_blind(folder: StudyFolder, coder: str, study: str) -> None:
    """Fix the decisions from which κ is computed. Call it before this coder's decisions meet another's."""

    def fix(values: dict[str, Any]) -> None:
        for label, statement in folder.coding(coder).value.root.items():
            if statement.decision and not statement.blind and statement.belongs_to(study):
                values[label]["blind"] = statement.decision

    with folder.locked():
        if is_blind(folder, coder, study):
            folder.edit_coding(coder, fix)

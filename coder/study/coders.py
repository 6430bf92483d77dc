"""The coders of a study: what each has decided, how far they agree, and the end of their blindness."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from coder.coding.agreement import cohen_kappa
from coder.study.schema.statements import Statement
from coder.study.storage.folder import StudyFolder


@dataclass(frozen=True)
class Disagreement:
    first: Statement | None
    second: Statement | None
    """None where that coder never had the sentence before them."""


@dataclass(frozen=True)
class Agreement:
    sentences: int
    kappa: float | None
    disagreements: list[Disagreement]

    @property
    def unsettled(self) -> list[Disagreement]:
        return [pair for pair in self.disagreements if not (pair.first and pair.first.settled)]


def _independent(statements: Iterable[Statement]) -> dict[str, Statement]:
    """A coder's statements as they were before any comparison."""
    coded = {statement.key: statement for statement in statements}
    if not any(statement.blind for statement in coded.values()):
        return coded
    blind = {key: one.blind or (one.decision if one.rule else None) for key, one in coded.items()}
    return {key: one.model_copy(update={"decision": blind[key]}) for key, one in coded.items()}


def agreement(first: Iterable[Statement], second: Iterable[Statement]) -> Agreement:
    """Over sentences that both decided. One that only one added counts as rejected by another who has finished."""
    coders = [_independent(first), _independent(second)]
    either = coders[0] | coders[1]
    flags = [key for key, statement in either.items() if statement.rule]
    finished = [all(key in coded and coded[key].decision for key in flags) for coded in coders]
    votes, disagreements = [], []
    for key in either:
        pair = [coded.get(key) for coded in coders]
        cast = [one.decision if one else None for one in pair]
        decisions = [vote or ("reject" if done else None) for vote, done in zip(cast, finished, strict=True)]
        if any(cast) and all(decisions):
            votes.append([decision == "accept" for decision in decisions])
            if decisions[0] != decisions[1]:
                disagreements.append(Disagreement(*pair))
    kappa = cohen_kappa([vote[0] for vote in votes], [vote[1] for vote in votes]) if votes else None
    return Agreement(len(votes), kappa, disagreements)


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

"""A pilot's SDs become the study's assumptions, so that its design analysis needs no data file."""

from pathlib import Path
from typing import Any

from coder.errors import UserError
from coder.study.registry.plan import current_plan
from coder.study.results.observed import observe_pilot
from coder.study.schema.shorthand import in_full
from coder.study.storage.folder import StudyFolder


def assume_from_pilot(folder: StudyFolder, path: Path) -> list[str]:
    """Gives what the user should know. An intercept that the study already has is kept."""
    with folder.read().locating():
        fits = [(one.claim, one.fit) for one in observe_pilot(current_plan(folder).claims(), path)]
    found: dict[int, dict[str, Any]] = {}
    notes = []
    for claim, fit in fits:
        if assumed := fit.as_pilot():
            given = claim.claim.planning.estimates.keys() | claim.model.original.values.keys()
            found[claim.index] = assumed.model_dump(exclude_defaults=True, exclude={"estimates": set(given)})
            notes += [f"The SDs of the pilot's {sum(fit.sizes):g} participants are now under planning.", *fit.notes]
    if not found:
        raise UserError(
            "A pilot gives its SDs only to a regression or a mixed model.", remedy="Type what you assume instead."
        )

    def write(values: dict[str, Any]) -> None:
        with in_full(values) as full:
            for index, assumed in found.items():
                planning = full["claims"][index].setdefault("planning", {})
                if intercept := assumed.pop("estimates", None):
                    assumed["estimates"] = (planning.get("estimates") or {}) | intercept
                planning.update(assumed)

    folder.edit(write)
    return list(dict.fromkeys(notes))

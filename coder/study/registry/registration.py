"""Frozen plans: `registrations/1/plan.json`, and one more for each amendment."""

import hashlib
import json
from datetime import date
from pathlib import Path
from typing import Any

from coder import __version__
from coder.errors import UserError
from coder.files import write_atomically
from coder.record import Record
from coder.study.registry.plan import Plan
from coder.study.storage.folder import StudyFolder
from coder.study.storage.yamlfile import MAX_BYTES

REGISTRATIONS = "registrations"
PLAN_FILE = "plan.json"


class Registration(Record):
    version: int
    date: str
    reason: str
    """Why the earlier version was amended."""
    previous: str
    """The earlier version's fingerprint."""
    data_present: bool
    """Whether the study named any data file at that moment."""
    repcoder: str
    plan: Plan
    fingerprint: str

    @property
    def folder(self) -> str:
        return f"{REGISTRATIONS}/{self.version}"

    def write(self, folder: Path) -> None:
        record = self.model_dump(mode="json", by_alias=True)
        write_atomically(folder / PLAN_FILE, json.dumps(record, indent=1, ensure_ascii=False) + "\n")


def _fingerprint(record: dict[str, Any]) -> str:
    """Of the stored values, not their layout, so that neither git's line endings nor a later schema changes it."""
    values = {key: value for key, value in record.items() if key != "fingerprint"}
    return hashlib.sha256(json.dumps(values, separators=(",", ":")).encode()).hexdigest()


def freeze(plan: Plan, earlier: list[Registration], reason: str, *, data_present: bool) -> Registration:
    unsigned = Registration(
        version=len(earlier) + 1,
        date=date.today().isoformat(),
        reason=reason,
        previous=earlier[-1].fingerprint if earlier else "",
        data_present=data_present,
        repcoder=__version__,
        plan=plan,
        fingerprint="",
    )
    return unsigned.model_copy(update={"fingerprint": _fingerprint(unsigned.model_dump(mode="json", by_alias=True))})


def _read(path: Path) -> Registration:
    restore = "Restore it from your registry or a backup. To change the plan, edit study.yaml and use --amend."
    if not path.is_file() or path.stat().st_size > 5 * MAX_BYTES:
        raise UserError(f"{path} is missing or far too large. {restore}")
    try:
        record = json.loads(path.read_bytes())
        registration = Registration.model_validate(record)
    except (ValueError, RecursionError):
        raise UserError(f"{path} is damaged, or comes from a newer repcoder. {restore}") from None
    if registration.fingerprint != _fingerprint(record):
        raise UserError(f"{path} was changed after it was registered: it no longer fits its fingerprint. {restore}")
    return registration


def registrations(folder: StudyFolder) -> list[Registration]:
    """Every version, oldest first, each checked against its fingerprint and the one before it."""
    count = sum(path.name.isdecimal() for path in folder.file(REGISTRATIONS).glob("*"))
    found: list[Registration] = []
    for version in range(1, count + 1):
        path = folder.file(f"{REGISTRATIONS}/{version}/{PLAN_FILE}")
        registration = _read(path)
        if (registration.version, registration.previous) != (version, found[-1].fingerprint if found else ""):
            raise UserError(f"{path} does not follow the version before it. Restore every version from a backup.")
        found.append(registration)
    return found

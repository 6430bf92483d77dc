"""Recompute a report from its files, and name what differs."""

import json
import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from coder.errors import UserError
from coder.files import RESULTS_FILE
from coder.study.plain import fields
from coder.study.results.analysis import Results, analyse
from coder.study.storage.folder import REPORT, StudyFolder

# Wide enough for another processor's rounding, and far below what any document prints.
TOLERANCE = 1e-6
MAX_BYTES = 50_000_000
SHOWN = 25
# They estimate the rounding itself, so another machine may differ in them freely.
_NOT_COMPARED = {"software", "error", "numerical_error"}
_CAUSES_FIRST = ("versions", "deviations", "claims", "outcomes")


@dataclass(frozen=True)
class Mismatch:
    place: str
    reported: Any
    recomputed: Any


@dataclass(frozen=True, repr=False)
class Verification:
    compared: int
    changed_files: list[str]
    mismatches: list[Mismatch]
    other_software: dict[str, str]
    """The versions that made the report, where they differ from the ones here."""

    def __bool__(self) -> bool:
        return not self.mismatches

    def to_dict(self) -> dict[str, Any]:
        return {"verified": bool(self), **fields(self)}

    def __repr__(self) -> str:
        made_with = ", ".join(f"{name} {version}" for name, version in self.other_software.items())
        note = [f"The report was made with other versions: {made_with}."] if made_with else []
        if self:
            return "\n".join([f"Verified: all {self.compared:,} values of the report follow from the files.", *note])
        files = [f"  The data file {name} is new, changed or gone since the report." for name in self.changed_files]
        lines = [
            f"  {one.place}: reported {_brief(one.reported)}, recomputed {_brief(one.recomputed)}"
            for one in self.mismatches[:SHOWN]
        ]
        more = [f"  … and {len(self.mismatches) - SHOWN} more."] if len(self.mismatches) > SHOWN else []
        return "\n".join(["Not verified: the report does not follow from the files.", *files, *lines, *more, *note])


def _brief(value: Any) -> str:
    if isinstance(value, dict) and "now" in value:
        return f'a change from "{value.get("registered")}" to "{value["now"]}"'
    text = "nothing" if value is None else f"{value:.7g}" if isinstance(value, float) else json.dumps(value)
    return text if len(text) <= 70 else f"{text[:70]}…"


def _by_name(items: list[Any]) -> dict[str, Any]:
    names = [item.get("key") or item.get("name") if isinstance(item, dict) else None for item in items]
    usable = all(isinstance(name, str) for name in names) and len(set(names)) == len(names)
    return dict(zip(names if usable else map(str, range(1, len(items) + 1)), items, strict=True))  # type: ignore[arg-type]


def _leaves(reported: Any, recomputed: Any, place: tuple[str, ...] = ()) -> Iterator[Mismatch]:
    if isinstance(reported, list) and isinstance(recomputed, list):
        reported, recomputed = _by_name(reported), _by_name(recomputed)
    if not (isinstance(reported, dict) and isinstance(recomputed, dict)):
        yield Mismatch(" > ".join(place), reported, recomputed)
        return
    for key in recomputed | reported:
        if key not in _NOT_COMPARED or (key == "error" and isinstance(recomputed.get(key), dict)):
            yield from _leaves(reported.get(key), recomputed.get(key), (*place, key))


def _agree(pair: Mismatch) -> bool:
    if isinstance(pair.reported, float) and isinstance(pair.recomputed, float):
        return math.isclose(pair.reported, pair.recomputed, rel_tol=TOLERANCE, abs_tol=1e-9)
    return bool(pair.reported == pair.recomputed)


def _reported(folder: StudyFolder) -> dict[str, Any]:
    path = folder.file(f"{REPORT}/{RESULTS_FILE}")
    if not path.is_file():
        raise UserError(f"{path} does not exist, so there is nothing to verify. Run repcoder report first.")
    try:
        reported = json.loads(path.read_bytes()) if path.stat().st_size <= MAX_BYTES else None
        return {**reported, "software": {**reported["software"]}, "hashes": {**reported["claims"][0]["data"]["hashes"]}}  # type: ignore[index,dict-item]
    except (ValueError, RecursionError, TypeError, KeyError):
        raise UserError(f"{path} is damaged. Restore it, or make the report again.") from None


def verify(folder: StudyFolder, results: Results | None = None) -> Verification:
    """`results` spares a caller who has just analysed the folder a second analysis."""
    reported, recomputed = _reported(folder), (results or analyse(folder)).to_dict()
    before, after = reported.pop("hashes"), recomputed["claims"][0]["data"]["hashes"]
    pairs = list(_leaves(reported, {key: recomputed[key] for key in _CAUSES_FIRST} | recomputed))
    return Verification(
        compared=len(pairs),
        changed_files=[name for name in before | after if before.get(name) != after.get(name)],
        mismatches=[pair for pair in pairs if not _agree(pair)],
        other_software={k: v for k, v in reported["software"].items() if recomputed["software"].get(k) != v},
    )

"""A study's own templates, some of which may have been written for the results of format 1."""

import hashlib
import re
import shutil
from codecs import BOM_UTF8
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from coder.errors import UserError
from coder.files import inside, shipped, write_atomically

TEMPLATES = "templates"
_MARK = b"{# Written for format 1. Delete this line once the template is adapted. #}\n"
# Release 0.1's own templates. A copy that nobody changed expresses no wish, so today's takes its place.
_UNCHANGED = {
    "fa27f7b423b3",
    "54c171215e1d",
    "64d1e44cec2d",
    "ae68768b98bb",
    "b57ea56ed074",
    "1907faaefc11",
    "4d8b571f0a42",
}
# Only a template that builds on the others, or on results that have since moved, can have been broken by the move.
_USES_WHAT_MOVED = re.compile(
    rb"%+ (?:import|macro) |\b(?:plan|planned|groups|omnibus|differences|intervals|evidence|disagreement|adjusted"
    rb"|small_groups|why_no_evidence|smallest_n|exploratory|data\.(?:flow|notes|hashes|ranges|sites|batches))\b"
)


@dataclass(frozen=True)
class OwnTemplates:
    folder: Path | None = None
    files: dict[str, Path] = field(default_factory=dict)
    """By the name of the standard template that each replaces."""
    of_format_1: frozenset[str] = frozenset()
    """These give way to the standard ones if they no longer work."""

    def current(self) -> "OwnTemplates":
        return OwnTemplates(
            self.folder, {name: path for name, path in self.files.items() if name not in self.of_format_1}
        )


def _is_unchanged_copy(path: Path) -> bool:
    return hashlib.sha256(path.read_bytes().replace(b"\r\n", b"\n")).hexdigest()[:12] in _UNCHANGED


def found_in(study: Path, *, is_format_1: bool) -> OwnTemplates:
    folder = inside(study, TEMPLATES)
    names = [path.relative_to(folder).as_posix() for path in sorted(folder.rglob("*.qmd")) if path.is_file()]
    files = {name: inside(folder, name) for name in names if not _is_unchanged_copy(inside(folder, name))}
    texts = {name: path.read_bytes() for name, path in files.items()}
    old = (
        name for name, text in texts.items() if _MARK.strip() in text or (is_format_1 and _USES_WHAT_MOVED.search(text))
    )
    return OwnTemplates(folder, files, frozenset(old))


def mark_as_format_1(study: Path) -> None:
    """When the study file leaves format 1, nothing else would tell."""
    found = found_in(study, is_format_1=True)
    for name in found.of_format_1:
        if _MARK.strip() not in (text := found.files[name].read_bytes()):
            write_atomically(found.files[name], _MARK + text.removeprefix(BOM_UTF8))


def copy_standard(study: Path, names: Sequence[str]) -> list[Path]:
    """Gives the new copies. One that is there stays, unless it is release 0.1's and unchanged."""
    paths = sorted(shipped(TEMPLATES).rglob("*.qmd"))
    standard = {path.relative_to(shipped(TEMPLATES)).with_suffix("").as_posix(): path for path in paths}
    del standard["project"]
    wanted = [name.removesuffix(".qmd") for name in names] or list(standard)
    if unknown := [name for name in wanted if name not in standard]:
        raise UserError(f"There is no template '{unknown[0]}'.", remedy=f"The templates are: {', '.join(standard)}.")
    copies = {standard[name]: inside(study, f"{TEMPLATES}/{name}.qmd") for name in wanted}
    for copy in copies.values():
        copy.parent.mkdir(parents=True, exist_ok=True)
    free = {source: copy for source, copy in copies.items() if not copy.exists() or _is_outdated(copy, source)}
    return [Path(shutil.copyfile(source, copy)) for source, copy in free.items()]


def _is_outdated(copy: Path, source: Path) -> bool:
    return _is_unchanged_copy(copy) and copy.read_bytes() != source.read_bytes()

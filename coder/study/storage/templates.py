"""A study's own templates, some of which may have been written for the results of format 1."""

import hashlib
from dataclasses import dataclass, field
from pathlib import Path

from coder.files import inside, write_atomically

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


def is_unchanged_copy(path: Path) -> bool:
    return hashlib.sha256(path.read_bytes().replace(b"\r\n", b"\n")).hexdigest()[:12] in _UNCHANGED


def found_in(study: Path, *, is_format_1: bool) -> OwnTemplates:
    folder = inside(study, TEMPLATES)
    names = [path.relative_to(folder).as_posix() for path in sorted(folder.rglob("*.qmd")) if path.is_file()]
    files = {name: inside(folder, name) for name in names if not is_unchanged_copy(inside(folder, name))}
    marked = {name for name, path in files.items() if _MARK.strip() in path.read_bytes()}
    return OwnTemplates(folder, files, frozenset(files if is_format_1 else marked))


def mark_as_format_1(study: Path) -> None:
    """When the study file leaves format 1, nothing else would tell."""
    for path in found_in(study, is_format_1=False).current().files.values():
        write_atomically(path, _MARK + path.read_bytes().removeprefix(b"\xef\xbb\xbf"))

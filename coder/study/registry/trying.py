"""A plan that fails on its own data or its pilot is not frozen."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from coder.errors import UserError
from coder.files import sha256, write_atomically
from coder.study.registry.plan import Plan
from coder.study.results.observed import observe, observe_pilot
from coder.study.storage.folder import CACHE, StudyFolder

_LAST_PILOT = f"{CACHE}/pilot.json"


def remember_pilot(folder: StudyFolder, pilot: Path) -> None:
    with suppress(OSError):  # the trial says so itself if the file is missing, and the folder may be read-only
        noted = json.dumps({"path": str(pilot.resolve()), "sha256": sha256(pilot)})
        write_atomically(folder.file(f"{CACHE}/.gitignore"), "*\n")
        write_atomically(folder.file(_LAST_PILOT), noted)


def last_pilot(folder: StudyFolder) -> Path | None:
    """Only the very file that was tried, so that a stranger's folder cannot have any other analysed."""
    with suppress(OSError, ValueError, TypeError, KeyError):
        noted = json.loads(folder.file(_LAST_PILOT).read_bytes())
        if (path := Path(noted["path"])).is_file() and sha256(path) == noted["sha256"]:
            return path
    return None


@contextmanager
def _refusing(what: str, way_out: str = "") -> Iterator[None]:
    try:
        yield
    except UserError as error:
        error.remedy = f"{error.remedy}\nThe plan fails on {what}, so it was not frozen. {way_out}".strip(" ")
        raise


def require_that_it_works(folder: StudyFolder, plan: Plan, pilot: Path | bool) -> None:
    data = folder.read().value.data
    # A file may be named before it exists.
    if any(folder.file(file.path).exists() or any(folder.path.glob(file.path)) for file in data.files):
        with _refusing("the study's data"):
            for one in observe(plan.claims(), folder.path, data):
                one.outcomes  # noqa: B018 - it raises
    if path := last_pilot(folder) if pilot is True else pilot:
        way_out = "If that is not its pilot, try the right file, or register with --no-pilot." * (pilot is True)
        # A pilot may be too small for the model, so it only has to be read and scored.
        with _refusing(f"the pilot {path.name}", way_out):
            observe_pilot(plan.claims(), path)

"""Data files in the study folder: finding them, showing their first rows, and taking in new ones."""

import glob
import hashlib
import re
from itertools import count
from pathlib import PureWindowsPath
from typing import Annotated, Any

from fastapi import APIRouter, Body, Request
from starlette.concurrency import run_in_threadpool

from coder.data.reading.datatable import SUFFIXES, DataTable, read_table
from coder.data.rules.expressions import written_column
from coder.data.settings import DataFile
from coder.errors import UserError
from coder.files import sha256, write_atomically
from coder.study.claims.modelled import ModelledClaim
from coder.study.storage.folder import StudyFolder
from coder.web.session import MainCoder

router = APIRouter()
DATA, PILOT = "data", "pilot"
ROWS_SHOWN = 30
COLUMNS_SHOWN = 200
VALUES_SHOWN = 20


@router.get("/tables")
def tables(session: MainCoder) -> Any:
    folder = session.folder
    found = (path for part in ("*", f"{DATA}/*", f"{PILOT}/*") for path in folder.path.glob(part))
    names = [path.relative_to(folder.path).as_posix() for path in found if path.suffix.lower() in SUFFIXES]
    return {"paths": sorted(names), "suffixes": SUFFIXES}


def _column(table: DataTable, name: str) -> dict[str, Any]:
    values = table.text(name).fillna("")
    distinct = [value for value in values.unique()[: VALUES_SHOWN + 2] if value]
    return {
        "name": name,
        "first": [value[:60] for value in values.head(ROWS_SHOWN)],
        "values": sorted(distinct) if len(distinct) <= VALUES_SHOWN else [],
    }


@router.post("/table")
def first_rows(session: MainCoder, pilot: Annotated[str, Body(embed=True)] = "") -> Any:
    """Of the pilot file, or else of the study's first data file."""
    folder = session.folder
    files = [DataFile(path=pilot)] if pilot else folder.read().value.data.files
    if not files:
        raise UserError("The study names no data file yet.")
    file = files[0]
    name = file.path
    if not folder.file(name).exists():
        name = min(glob.glob(name, root_dir=folder.path), default=name)  # noqa: PTH207 - pathlib refuses some patterns
    table = read_table(folder.file(name), name=name, sheet=file.sheet, decimal=file.decimal, dates=file.dates)
    names = [column for column in table.columns if column and table.columns.count(column) == 1]
    return {
        "path": name,
        "count": len(table),
        "names": {column: written_column(column) for column in names},
        "rows": table.rows[:ROWS_SHOWN].tolist(),
        "columns": [_column(table, column) for column in names[:COLUMNS_SHOWN]],
    }


def keep(folder: StudyFolder, name: str, content: bytes, *, pilot: bool) -> str:
    """Copy a file into the study under a name that is free, and give its path there. Nothing is overwritten."""
    given = PureWindowsPath(name)
    if given.suffix.lower() not in SUFFIXES:
        raise UserError(f"{given.name} is not a kind of data file that can be read. Use one of: {', '.join(SUFFIXES)}.")
    stem = re.sub(r"[^\w .,()-]", "_", given.stem).strip(" .")[:60] or "data"
    paths = (f"{PILOT if pilot else DATA}/{stem}{f'-{n}' if n > 1 else ''}{given.suffix.lower()}" for n in count(1))
    digest = hashlib.sha256(content).hexdigest()
    with folder.locked():
        path = next(path for path in paths if not folder.file(path).exists() or sha256(folder.file(path)) == digest)
        if not folder.file(path).exists():
            write_atomically(folder.file(path), content)
    return path


@router.post("/upload")
async def upload(session: MainCoder, request: Request, name: str, pilot: bool = False) -> Any:
    return {"path": await run_in_threadpool(keep, session.folder, name, await request.body(), pilot=pilot)}


@router.post("/cells")
def cells(session: MainCoder, claim: int, pilot: Annotated[str, Body(embed=True)] = "") -> Any:
    session.check_claim(claim)
    data = session.folder.data(session.folder.file(pilot) if pilot else None, claim=session.study.claims[claim].name)
    return data.to_dict(private=True)


@router.get("/scoring")
def scoring(session: MainCoder, claim: int) -> Any:
    """The data plan in the words of the preregistration. It needs no file."""
    model = session.model(claim)
    brief = model.brief
    with ModelledClaim(session.study, claim, model, {}).in_data():
        brief.data.check(brief.design, model.needs)
    return [{"sentence": step.sentence, "rule": step.rule} for step in brief.data.describe(brief.design, model.needs)]

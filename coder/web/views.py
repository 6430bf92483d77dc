"""Routes for what the page shows about the plan. The modules behind them are slow to import, so they load late."""

from typing import Annotated, Any

from fastapi import APIRouter, Body, Request
from starlette.concurrency import run_in_threadpool

from coder.errors import UserError
from coder.web.messages import cause
from coder.web.session import MainCoder

router = APIRouter(prefix="/api")


@router.get("/grid")
def completed_grid(session: MainCoder) -> Any:
    from coder.web import grid

    return grid.completed(session.folder.read().value)


@router.get("/evidence")
def evidence(session: MainCoder) -> Any:
    from coder.web import grid

    return grid.evidence(session.folder.read().value)


@router.get("/offers")
def offers(session: MainCoder) -> Any:
    from coder.web import formulas

    return formulas.offers(session.folder.read().value, session.folder.coding(session.coder).value)


@router.get("/hypotheses")
def hypotheses(session: MainCoder) -> Any:
    from coder.web import formulas

    study = session.folder.read().value
    return {choice.name: formulas.reading(study, choice) for choice in study.hypotheses}


@router.post("/hypothesis")
def try_hypothesis(session: MainCoder, choice: dict[str, Any]) -> Any:
    from coder.web import formulas

    return formulas.trial(session.folder.read(), choice)


@router.post("/chance")
def chance_without_effect(session: MainCoder, choice: dict[str, Any]) -> Any:
    from coder.web import formulas

    return formulas.chance_without_effect(session.folder.read(), choice)


@router.get("/tables")
def tables(session: MainCoder) -> Any:
    from coder.web import datafiles

    return datafiles.tables_in(session.folder)


@router.post("/table")
def table(session: MainCoder, pilot: Annotated[str, Body(embed=True)] = "") -> Any:
    from coder.web import datafiles

    return datafiles.first_rows(session.folder, pilot)


@router.post("/cells")
def cells(session: MainCoder, pilot: Annotated[str, Body(embed=True)] = "") -> Any:
    try:
        return session.folder.data(session.folder.file(pilot) if pilot else None).to_dict()
    except UserError as error:
        return {"problem": cause(error)}


@router.get("/scoring")
def scoring(session: MainCoder) -> Any:
    """The data plan in the words of the preregistration. It needs no file."""
    study = session.folder.read().value
    try:
        study.data.check(study.design)
    except UserError as error:
        return {"problem": cause(error)}
    return {"steps": [{"sentence": step.sentence, "rule": step.rule} for step in study.data.describe(study.design)]}


@router.post("/upload")
async def upload(session: MainCoder, request: Request, name: str, pilot: bool = False) -> Any:
    from coder.web import datafiles

    return {"path": await run_in_threadpool(datafiles.keep, session.folder, name, await request.body(), pilot=pilot)}

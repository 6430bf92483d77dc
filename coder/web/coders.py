"""Suggested links between statements, and agreement between coders."""

from typing import Annotated, Any

from fastapi import APIRouter, Body

from coder.errors import UserError
from coder.study.schema.statements import Statement, agreement, flagged
from coder.web.session import AnyCoder, MainCoder, Session, load_libraries

router = APIRouter(prefix="/api")


@router.get("/links")
def links(session: MainCoder) -> dict[str, list[tuple[str, float]]]:
    """For each accepted expectation, the reports that may test it, best first."""
    from coder.coding.claims.links import suggest_links

    coded, study = session.folder.coding(session.coder).value.root, session.folder.read().value.original.study
    reports = {
        name: report.text
        for name, report in coded.items()
        if report.kind == "test"
        and (report.accepted or not (report.decision or (study and report.study not in ("", study))))
    }
    names = list(reports)
    return {
        name: [(names[index], score) for index, score in suggest_links(statement.text, list(reports.values()))]
        for name, statement in coded.items()
        if statement.kind == "expectation" and statement.accepted
    }


@router.post("/coders")
def invite(session: MainCoder, name: Annotated[str, Body(embed=True)]) -> dict[str, str]:
    """The address of a page on which a second coder sees none of the first's decisions."""
    name = name.strip()
    session.folder.coding(name)
    if name.casefold() == session.coder.casefold():
        raise UserError(f"'{session.coder}' is the main coder. Give the second coder another name.")
    return {"address": session.access.address(name)}


def _undecided(session: Session, coder: str, study: str) -> int:
    decided = {one.key for one in session.folder.coding(coder).value.root.values() if one.decision}
    return sum(Statement(**entry).key not in decided for entry in flagged(session.folder.scan(), study).values())


def _compared(session: Session, main: str, second: str, study: str) -> dict[str, Any]:
    waiting = {coder: left for coder in (main, second) if (left := _undecided(session, coder, study))}
    if session.coder in waiting:
        return {"coder": second, "waiting": waiting}
    ours = session.folder.coding(main).value.root
    agreed = agreement(ours.values(), session.folder.coding(second).value.root.values())
    ids = {statement.key: name for name, statement in ours.items()}
    disagreements = [
        {
            **either.model_dump(include={"kind", "page", "study", "quote", "rule"}),
            "id": ids.get(either.key),
            "settled": pair.first and pair.first.settled,
            "votes": [
                {"coder": coder, "decision": (one and one.decision) or "reject", "note": one.note if one else ""}
                for coder, one in ((main, pair.first), (second, pair.second))
            ],
        }
        for pair in agreed.disagreements
        if (either := pair.first or pair.second)
    ]
    return {
        "coder": second,
        "waiting": waiting,
        "sentences": agreed.sentences,
        "kappa": agreed.kappa,
        "disagreements": disagreements,
    }


@router.get("/agreement")
def agreements(session: AnyCoder) -> list[dict[str, Any]]:
    """Nobody sees another's decisions before having made all of their own."""
    load_libraries()
    study = session.folder.read().value
    main = study.coder
    others = [coder for coder in session.folder.coders() if coder != main] if session.coder == main else [session.coder]
    return [_compared(session, main, other, study.original.study) for other in others]

"""The study file and a coder's decisions: reading them, and saving changes to them."""

import hashlib
from typing import Any, Literal

from fastapi import APIRouter, HTTPException
from pydantic import BaseModel, Field

from coder.errors import ConflictError, UserError
from coder.study.schema.statements import Coding
from coder.study.schema.study_file import REQUIRED_ANSWERS, Answers, StudyFile
from coder.study.storage.yamlfile import Document
from coder.web.changes import Change, edit_for
from coder.web.messages import cause
from coder.web.session import AnyCoder, Session, require_main

router = APIRouter(prefix="/api")


class Edit(BaseModel):
    file: Literal["study", "coding"]
    changes: list[Change] = Field(min_length=1, max_length=200)


def _documents(session: Session) -> tuple[Document[StudyFile], Document[Coding]]:
    try:
        return session.folder.read(), session.folder.coding(session.coder)
    except (UserError, OSError) as error:
        # Not the edit's fault, so the page keeps it and tries again when the file has been mended.
        raise HTTPException(503, str(error)) from None


def revision(study: Document[StudyFile], coding: Document[Coding]) -> str:
    return study.revision + coding.revision


def _state(session: Session, known: str = "") -> dict[str, Any]:
    study, coding = _documents(session)
    progress = {
        "registered": session.folder.file("registrations/1").is_dir(),
        "reported": session.folder.file("report").is_dir(),
    }
    if revision(study, coding) == known:
        return progress
    main = study.value.coder == session.coder
    return progress | {
        "revision": revision(study, coding),
        "main": main,
        "study": study.value.model_dump(mode="json", by_alias=True, include=None if main else {"original": {"study"}}),
        "cells": list(study.value.design.cells) if main else [],
        "coding": coding.value.model_dump(mode="json"),
    }


@router.get("/session")
def about(session: AnyCoder) -> dict[str, Any]:
    path = session.folder.path.resolve()
    return {
        "coder": session.coder,
        "folder": path.name,
        "id": hashlib.sha256(f"{path}\n{session.coder}".encode(errors="replace")).hexdigest()[:16],
        "questions": [
            {"name": name, "text": field.description, "required": name in REQUIRED_ANSWERS}
            for name, field in Answers.model_fields.items()
        ],
    }


@router.get("/state")
def state(session: AnyCoder, known: str = "") -> dict[str, Any]:
    return _state(session, known)


@router.post("/edit")
def save(session: AnyCoder, edit: Edit) -> dict[str, Any]:
    _documents(session)
    try:
        if edit.file == "study":
            require_main(session)
            session.folder.edit(edit_for(StudyFile, edit.changes))
        else:
            session.folder.edit_coding(session.coder, edit_for(Coding, edit.changes))
    except ConflictError:
        raise
    except UserError as error:
        raise UserError(cause(error)) from None
    return _state(session)

"""Planning, registering and reporting, and the files that they make."""

import re
import threading
from dataclasses import asdict
from typing import Annotated, Any

from fastapi import APIRouter, Body, HTTPException, Request
from fastapi.responses import FileResponse

from coder.errors import ConflictError, UserError
from coder.web.session import MainCoder, Session
from coder.web.state import revision

router = APIRouter()
_SERVED = re.compile(r"(?:(?:draft|report|registrations/\d+)/[\w-]+\.(?:html|pdf|docx)|[\w-]+\.zip)")
# A folder may come from a stranger, so a document gets no scripts, no network, and an origin of its own.
_SANDBOX = "sandbox; default-src 'none'; style-src 'unsafe-inline' data:; img-src data:; font-src data:"
_drawing = threading.Lock()  # Matplotlib is not safe across threads


def _link(session: Session, name: str) -> dict[str, str]:
    changed = session.folder.file(name).stat().st_mtime_ns
    return {"path": name, "address": f"/{session.access.documents}/files/{name}?{changed}"}


def _links(session: Session, folder: str) -> dict[str, dict[str, str]]:
    """A folder's documents, by format."""
    names = (f"{folder}/{path.name}" for path in sorted(session.folder.file(folder).glob("*")))
    return {name.rpartition(".")[2]: _link(session, name) for name in names if _SERVED.fullmatch(name)}


@router.get("/files/{name:path}")
def document(request: Request, name: str) -> FileResponse:
    path = request.app.state.folder.file(name) if _SERVED.fullmatch(name) else None
    if not (path and path.is_file()):
        raise HTTPException(404, "The study has no such document.")
    headers = {"content-security-policy": _SANDBOX, "referrer-policy": "no-referrer"}
    return FileResponse(path, headers=headers, filename=None if name.endswith(".html") else name.rpartition("/")[2])


@router.post("/api/plan")
def design_analysis(session: MainCoder) -> Any:
    return session.folder.plan().to_dict()


@router.get("/api/registration")
def registration(session: MainCoder) -> Any:
    from coder.study.registry.deviations import changes
    from coder.study.registry.plan import current_plan, gaps
    from coder.study.registry.registration import registrations

    registered = registrations(session.folder)
    found: dict[str, Any] = {
        "versions": [
            {
                **one.model_dump(include={"version", "date", "reason", "fingerprint"}),
                "files": _links(session, one.folder),
            }
            for one in registered
        ],
        "gaps": gaps(session.folder.read().value),
    }
    try:
        plan = current_plan(session.folder)
    except UserError as error:
        return found | {"problem": str(error)}
    return found | {
        "changed": not registered or plan != registered[-1].plan,
        "changes": [asdict(change) for change in changes(registered[-1].plan, plan)] if registered else [],
    }


@router.post("/api/draft")
def draft(session: MainCoder) -> Any:
    with _drawing:
        session.folder.prereg(draft=True)
    return _links(session, "draft")


@router.post("/api/register")
def register(session: MainCoder, seen: Annotated[str, Body()], reason: Annotated[str, Body()] = "") -> Any:
    with _drawing, session.folder.locked():
        if seen != revision(session.folder.read(), session.folder.coding(session.coder)):
            raise ConflictError("The study was changed elsewhere just now, so nothing was registered. Check it first.")
        return [path.name for path in session.folder.prereg(amend=reason)]


@router.post("/api/bundle")
def bundle(session: MainCoder) -> Any:
    return _link(session, session.folder.bundle().name)


@router.get("/api/deviations")
def deviations(session: MainCoder) -> Any:
    results = session.folder.analyse()
    return {
        "registered": bool(results.versions),
        "deviations": [asdict(one) for one in results.deviations],
        "interim": results.interim and asdict(results.interim),
    }


@router.get("/api/report")
def last_report(session: MainCoder) -> Any:
    return _links(session, "report")


@router.post("/api/report")
def report(session: MainCoder) -> Any:
    with _drawing:
        session.folder.report()
    return _links(session, "report")

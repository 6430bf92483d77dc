"""The application: its routes, and how errors reach the page."""

import mimetypes
from pathlib import Path

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp

from coder.errors import ConflictError, UserError
from coder.project import Study
from coder.web import coders, documents, paper, state, views
from coder.web.guards import Access, Guard
from coder.web.messages import for_page


def _explain(_: Request, error: Exception) -> JSONResponse:
    match error:
        case ConflictError():
            status, message = 409, str(error)
        case UserError():
            status, message = 400, for_page(str(error))
        case HTTPException():
            status, message = error.status_code, error.detail
        case OSError():
            status, message = 503, f"{error.filename or 'The study folder'}: {error.strerror or error}."
        case RequestValidationError():
            status, message = 400, f"The request is malformed: {error.errors()[0]['msg']}."
        case _:
            status, message = 500, "repcoder met a fault of its own. The terminal shows the details."
    return JSONResponse({"error": message}, status)


def create_app(folder: Study, access: Access) -> ASGIApp:
    # Windows takes this type from its registry, where it is often text/plain, and browsers refuse such modules.
    mimetypes.add_type("text/javascript", ".js")
    app = FastAPI(openapi_url=None)
    app.state.folder, app.state.access = folder, access
    for kind in (UserError, HTTPException, OSError, RequestValidationError, Exception):
        app.add_exception_handler(kind, _explain)
    for module in (paper, state, coders, views, documents):
        app.include_router(module.router)
    app.mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True))
    return Guard(app, access)

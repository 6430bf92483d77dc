"""The paper: its sentences, and pictures of its pages."""

import threading
from typing import Annotated, Any

from fastapi import APIRouter, BackgroundTasks, Query, Response
from fastapi.responses import JSONResponse

from coder.papers.pdf.pictures import page_picture
from coder.study.storage.folder import PAPER
from coder.web.session import AnyCoder, load_libraries

router = APIRouter()
_warming = threading.Lock()


def _warm_up() -> None:
    if _warming.acquire(blocking=False):
        threading.Timer(1, load_libraries).start()


@router.get("/api/paper")
def paper(session: AnyCoder) -> Response:
    scan: dict[str, Any] = session.folder.scan()
    return JSONResponse(scan)


@router.get("/pages/{page}.png")
def picture(
    session: AnyCoder, after: BackgroundTasks, page: int, scale: Annotated[float, Query(ge=0.5, le=5)] = 2
) -> Response:
    after.add_task(_warm_up)  # only now, so that the slow imports do not hold up the first page
    png = page_picture(session.folder.file(PAPER), page, scale)
    return Response(png, media_type="image/png", headers={"cache-control": "private, max-age=3600"})

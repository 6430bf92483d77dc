"""What a request works on: the study folder, as one coder sees it."""

import importlib
import threading
from dataclasses import dataclass
from functools import cache
from typing import Annotated

from fastapi import Depends, Request

from coder.errors import UserError
from coder.project import Study
from coder.web.guards import Access

_SLOW_TO_IMPORT = ("coder.coding.claims.links", "coder.web.grid", "coder.web.formulas", "coder.web.datafiles")
_importing = threading.Lock()


@dataclass(frozen=True)
class Session:
    folder: Study
    coder: str
    access: Access


@cache
def _import_all() -> None:
    for name in _SLOW_TO_IMPORT:
        importlib.import_module(name)


def load_libraries() -> None:
    """In one thread at a time: SciPy and pandas can fail when two threads import them at once."""
    with _importing:
        _import_all()


def _session(request: Request) -> Session:
    return Session(request.app.state.folder, request.state.coder, request.app.state.access)


AnyCoder = Annotated[Session, Depends(_session)]


def require_main(session: Session) -> None:
    main = session.folder.read().value.coder
    if session.coder != main:
        raise UserError(f"Only the main coder ({main}) works on the study. You code independently.")


def _main_session(session: AnyCoder) -> Session:
    require_main(session)
    load_libraries()
    return session


MainCoder = Annotated[Session, Depends(_main_session)]

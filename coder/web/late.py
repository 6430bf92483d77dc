"""The views need pandas and more of SciPy, which are slow to import. They load once the first screen is up."""

import importlib
import threading
from functools import cache

from starlette.types import ASGIApp

_importing = threading.Lock()


def load_views() -> ASGIApp:
    """In one thread at a time: SciPy and pandas can fail when two threads import them at once."""
    with _importing:
        router: ASGIApp = importlib.import_module("coder.web.views.routes").router
    return router


@cache
def load_soon() -> None:
    timer = threading.Timer(1, load_views)
    timer.daemon = True
    timer.start()

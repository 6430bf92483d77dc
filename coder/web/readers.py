"""Worker processes that read PDFs. Each paper has its own, so that a slow or a damaged one holds up nothing else."""

import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from multiprocessing import get_context
from typing import Any, TypeVar, cast

from coder.errors import UserError

MOST_AT_ONCE = 4
SLOW_SECONDS = 2
Result = TypeVar("Result")


def _serve(connection: Any) -> None:
    from coder.coding.workers import follow_parent
    from coder.web.reader_tasks import warm_up

    follow_parent()
    warm_up()
    with suppress(EOFError, ConnectionError):
        while True:
            work, arguments = connection.recv()
            try:
                result = work(*arguments)
            except (UserError, OSError) as error:
                result = error
            except Exception:
                result = RuntimeError(traceback.format_exc())
            connection.send(result)


class _Worker:
    def __init__(self) -> None:
        context = get_context("spawn")  # a fork would copy the locks that the server's threads hold
        self.connection, theirs = context.Pipe()
        self.process = context.Process(target=_serve, args=[theirs], daemon=True)
        self.process.start()
        theirs.close()

    def ask(self, work: Callable[..., object], arguments: tuple[object, ...]) -> object:
        try:
            self.connection.send((work, arguments))
            return self.connection.recv()
        except (EOFError, ConnectionError):
            raise UserError("This PDF stopped the reader.", remedy="Print it to a new PDF, and use that.") from None


class Readers:
    def __init__(self) -> None:
        self._idle: _Worker | None = None
        self._lock, self._room = threading.Lock(), threading.Semaphore(MOST_AT_ONCE)

    def prepare(self) -> None:
        """Have a worker ready for the next paper."""
        with self._lock:
            self._idle = self._idle or _Worker()

    def run(self, work: Callable[..., Result], *arguments: object) -> Result:
        with self._room:
            idle = self._exchange(None)
            worker = idle if idle and idle.process.is_alive() else _Worker()
            relief = threading.Timer(SLOW_SECONDS, self.prepare)
            relief.start()
            try:
                result = worker.ask(work, arguments)
            finally:
                relief.cancel()
            self.close(keeping=worker)
        if isinstance(result, Exception):
            raise result
        return cast("Result", result)

    def _exchange(self, worker: _Worker | None) -> _Worker | None:
        with self._lock:
            idle, self._idle = self._idle, worker
        return idle

    def close(self, keeping: _Worker | None = None) -> None:
        if spare := self._exchange(keeping):
            spare.process.terminate()
            spare.connection.close()

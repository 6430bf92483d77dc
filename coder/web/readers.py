"""Worker processes that read PDFs. Each paper has its own, so that a slow or a damaged one holds up nothing else."""

import threading
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from multiprocessing import get_context
from typing import TypeVar

from coder.errors import UserError

MOST_AT_ONCE = 4
SLOW_SECONDS = 2
Result = TypeVar("Result")


def _warm_up() -> None:
    from coder.coding.flags.flagging import flagger
    from coder.coding.flags.patterns import spacy_vocabulary
    from coder.coding.parallel import start_worker

    start_worker()
    spacy_vocabulary()
    flagger()
    import coder.project  # noqa: F401 - starting a study needs it


def _new_worker() -> ProcessPoolExecutor:
    # A fork would copy the locks that the server's threads hold.
    worker = ProcessPoolExecutor(1, get_context("spawn"), _warm_up)
    worker.submit(int)  # it starts with its first task
    return worker


class Readers:
    def __init__(self) -> None:
        self._idle: list[ProcessPoolExecutor] = []
        self._lock, self._room = threading.Lock(), threading.Semaphore(MOST_AT_ONCE)

    def prepare(self) -> None:
        """Have a worker ready for the next paper."""
        with self._lock:
            self._idle = self._idle or [_new_worker()]

    def run(self, work: Callable[..., Result], *arguments: object) -> Result:
        with self._room:
            with self._lock:
                worker = self._idle.pop() if self._idle else _new_worker()
            relief = threading.Timer(SLOW_SECONDS, self.prepare)
            relief.start()
            try:
                task = worker.submit(work, *arguments)
                if not isinstance(task.exception(), BrokenProcessPool):
                    self._release(worker)
                return task.result()
            except BrokenProcessPool:
                raise UserError("This PDF stopped the reader.", remedy="Print it to a new PDF, and use that.") from None
            finally:
                relief.cancel()

    def _release(self, worker: ProcessPoolExecutor) -> None:
        self.close()
        with self._lock:
            self._idle.append(worker)

    def close(self) -> None:
        with self._lock:
            idle, self._idle = self._idle, []
        for worker in idle:
            worker.shutdown(wait=False, cancel_futures=True)

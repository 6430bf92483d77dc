"""Scanning many papers on all cores."""

import os
import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager, suppress
from functools import cache, partial
from itertools import islice
from multiprocessing import parent_process
from pathlib import Path
from threading import Thread
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from coder.errors import UserError
from coder.papers.paper import Paper
from coder.papers.read import read_paper

if TYPE_CHECKING:
    from coder.coding.flags.flagging import Flagger
    from coder.coding.scanned import Scan

PAPERS_WORTH_A_SPACY = 30
"""From so many papers for each worker, it pays that each loads spaCy itself. Below, the workers only read."""
AHEAD = 16
"""Papers that may wait for their turn, beside two for each worker. This bounds memory."""


class Failure(NamedTuple):
    file: Path
    message: str


def find_pdfs(paths: Iterable[Path]) -> list[Path]:
    """The named files, and the PDFs in the named folders and below them."""
    files: list[Path] = []
    for path in paths:
        if not path.is_dir():
            files.append(path)
            continue
        found = [each for each in path.rglob("*.[pP][dD][fF]") if not each.name.startswith(".") and not each.is_dir()]
        if not found:
            raise UserError(
                f"{path} holds no PDF files.", remedy="Name a PDF, or a folder with files that end in .pdf."
            )
        files += sorted(found)
    return list(dict.fromkeys(files))


def scan_files(files: Sequence[Path], rules: Sequence[Path] = ()) -> Iterator["Scan | Failure"]:
    """One result for each file, in order. A bad file gives a Failure and the others go on."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    workers = max(1, min(cores, len(files), 61))  # Windows allows no more
    many = len(files) >= PAPERS_WORTH_A_SPACY * workers
    work = partial(_work, tuple(rules) if many else None)
    remaining = deque(files)
    while remaining:
        with _pool(workers) as pool, suppress(BrokenProcessPool):
            pending = deque(pool.submit(work, file) for file in islice(remaining, AHEAD + 2 * workers))
            finish = _finisher(rules, load_spacy=not many)  # while the workers are busy
            while pending:
                result = pending.popleft().result()
                yield finish(remaining.popleft(), result)
                if len(pending) < len(remaining):
                    pending.append(pool.submit(work, remaining[len(pending)]))
        if remaining:
            suspect = remaining.popleft()
            yield _finisher(rules, load_spacy=False)(suspect, _alone(work, suspect))


@contextmanager
def _pool(workers: int) -> Iterator[ProcessPoolExecutor]:
    pool = ProcessPoolExecutor(workers, initializer=start_worker)
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)


def start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends it without a traceback
    if hasattr(os, "nice"):
        os.nice(3)  # every result passes through the main process, which must not wait for a core
    Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """A worker whose parent was killed would otherwise wait for work for ever."""
    if parent := parent_process():
        parent.join()
        os._exit(1)


def _alone(work: Callable[[Path], "Paper | Scan | Failure"], file: Path) -> "Paper | Scan | Failure":
    """After a worker has died, find out whether this file was the cause."""
    with _pool(1) as pool:
        try:
            return pool.submit(work, file).result()
        except BrokenProcessPool:
            return Failure(file, f"{file} stopped the PDF reader. Print it to a new PDF and scan that.")


def _finisher(
    rules: Sequence[Path], *, load_spacy: bool
) -> Callable[[Path, "Paper | Scan | Failure"], "Scan | Failure"]:
    from coder.coding.flags.patterns import spacy_vocabulary
    from coder.coding.scan import flagger, scan_paper

    flag = flagger(rules)
    if load_spacy:
        spacy_vocabulary()

    def finish(file: Path, result: "Paper | Scan | Failure") -> "Scan | Failure":
        return _guarded(partial(scan_paper, paper=result, flag=flag), file) if isinstance(result, Paper) else result

    return finish


def _work(rules: tuple[Path, ...] | None, file: Path) -> "Paper | Scan | Failure":
    return _guarded(read_paper, file) if rules is None else _guarded(partial(_scan, rules), file)


def _scan(rules: tuple[Path, ...], file: Path) -> "Scan":
    from coder.coding.scan import scan_paper

    return scan_paper(file, read_paper(file), _workers_flagger(rules))


@cache
def _workers_flagger(rules: tuple[Path, ...]) -> "Flagger":
    from coder.coding.scan import flagger

    return flagger(rules)


Result = TypeVar("Result")


def _guarded(work: Callable[[Path], Result], file: Path) -> Result | Failure:
    try:
        return work(file)
    except UserError as error:
        return Failure(file, str(error))
    except OSError as error:
        return Failure(file, f"{file}: {error.strerror or error}.")
    except Exception as error:  # a fault that one paper brings out must not cost the other thousand
        return Failure(file, f"{file} could not be scanned, through a fault in repcoder: {error!r}.")

"""Scanning many papers on all cores."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from functools import cache, partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from coder.coding.flags.flagging import Flagger, Flagging, flagger
from coder.coding.flags.rules import load_rules
from coder.coding.workers import flagger_apart, pool_of
from coder.errors import UserError
from coder.papers.paper import Paper

if TYPE_CHECKING:
    from coder.coding.scanned import Scan

PAPERS_WORTH_A_SPACY = 30
"""From so many papers for each worker, it pays that each loads spaCy itself. Below, the workers only read."""
AHEAD = 16
"""Papers that may wait for their turn, beside two for each worker. This bounds memory."""
Result = TypeVar("Result")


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
    if rules:
        load_rules(rules)  # a fault in them is told once, and not for each paper
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    workers = max(1, min(cores, len(files), 61))  # Windows allows no more
    if len(files) >= PAPERS_WORTH_A_SPACY * workers:
        yield from _in_workers(partial(_scan, tuple(rules)), files, workers, lambda: lambda _, scan: scan)
        return
    with flagger_apart(rules) as flag:
        from coder.papers.read import read_paper

        yield from _in_workers(read_paper, files, workers, partial(_finisher, flag))


def _in_workers(
    work: Callable[[Path], Result],
    files: Sequence[Path],
    workers: int,
    finisher: Callable[[], Callable[[Path, Result], "Scan"]],
) -> Iterator["Scan | Failure"]:
    """`finisher` makes what finishes each result in this process. It is called once the workers are busy."""

    def finished(file: Path, result: Result | Failure) -> "Scan | Failure":
        return result if isinstance(result, Failure) else _guarded(lambda file: finish(file, result), file)

    guarded, remaining = partial(_guarded, work), deque(files)
    while remaining:
        with pool_of(workers) as pool, suppress(BrokenProcessPool):
            pending = deque(pool.submit(guarded, file) for file in islice(remaining, AHEAD + 2 * workers))
            finish = finisher()
            while pending:
                result = pending.popleft().result()
                yield finished(remaining.popleft(), result)
                if len(pending) < len(remaining):
                    pending.append(pool.submit(guarded, remaining[len(pending)]))
        if remaining:
            finish, suspect = finisher(), remaining.popleft()
            yield finished(suspect, _alone(work, suspect))


def _alone(work: Callable[[Path], Result], file: Path) -> Result | Failure:
    """After a worker has died, find out whether this file was the cause."""
    with pool_of(1) as pool:
        try:
            return pool.submit(_guarded, work, file).result()
        except BrokenProcessPool:
            return Failure(file, f"{file} stopped the PDF reader. Print it to a new PDF and scan that.")


def _finisher(flag: Flagging) -> Callable[[Path, Paper], "Scan"]:
    from coder.coding.scan import scan_paper

    return partial(scan_paper, flag=flag)


def _scan(rules: tuple[Path, ...], file: Path) -> "Scan":
    from coder.coding.scan import scan_paper
    from coder.papers.read import read_paper

    return scan_paper(file, read_paper(file), _workers_flagger(rules))


@cache
def _workers_flagger(rules: tuple[Path, ...]) -> Flagger:
    return flagger(rules)


def _guarded(work: Callable[[Path], Result], file: Path) -> Result | Failure:
    try:
        return work(file)
    except UserError as error:
        return Failure(file, str(error))
    except OSError as error:
        return Failure(file, f"{file}: {error.strerror or error}.")
    except Exception as error:  # a fault that one paper brings out must not cost the other thousand
        return Failure(file, f"{file} could not be scanned, through a fault in repcoder: {error!r}.")

"""Processes that work for the main one, and end with it."""

import gc
import os
import signal
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from multiprocessing import Pipe, Process, parent_process
from pathlib import Path
from threading import Thread
from types import ModuleType
from typing import TYPE_CHECKING

from coder.coding.flags.flagging import Flag, Flagger, flagger
from coder.coding.flags.matching import spacy_vocabulary
from coder.papers.paper import Sentence

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

AskForFlags = Callable[[Sequence[Sentence], Mapping[int, list[tuple[int, int]]]], Future[list[Flag]]]
"""Takes what a Flagger takes, and returns at once."""


@contextmanager
def loading_for_good() -> Iterator[None]:
    """What a process loads here it keeps to its end, so the garbage collector need never look at it."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


@contextmanager
def pool_of(workers: int) -> Iterator[ProcessPoolExecutor]:
    pool = ProcessPoolExecutor(workers, initializer=_start_reader)
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def flagger_apart(rules: Sequence[Path]) -> Iterator[AskForFlags]:
    """Flags in a process of its own, which imports spaCy and flags while this one does the rest."""
    ours, theirs = Pipe()
    process = Process(target=_serve_flags, args=(theirs, rules), daemon=True)
    process.start()
    theirs.close()

    def flag(sentences: Sequence[Sentence], tests: Mapping[int, list[tuple[int, int]]]) -> list[Flag]:
        # Rules do not look at boxes, which would be most of the message.
        ours.send(([(s.text, s.page, s.role, s.study, s.kind, s.heading, s.paragraph) for s in sentences], tests))
        answer: list[Flag] | Exception = ours.recv()
        if isinstance(answer, Exception):
            raise answer
        return answer

    messenger = ThreadPoolExecutor(1)
    try:
        yield lambda sentences, tests: messenger.submit(flag, sentences, tests)
    finally:
        process.terminate()
        process.join()
        messenger.shutdown(cancel_futures=True)
        ours.close()


@cache
def workers_flagger(rules: tuple[Path, ...] = ()) -> Flagger:
    """Only for a process of ours, since it leaves out spaCy's command line, which is a quarter of its import."""
    stand_in = ModuleType("spacy.cli.info")
    vars(stand_in)["info"] = None
    sys.modules.setdefault(stand_in.__name__, stand_in)
    with loading_for_good():
        spacy_vocabulary()
        return flagger(rules)


def _serve_flags(connection: "Connection", rules: Sequence[Path]) -> None:
    follow_parent()
    flag = workers_flagger(tuple(rules))
    while True:
        try:
            sentences, tests = connection.recv()
        except EOFError:
            return
        try:
            connection.send(flag([Sentence(*fields) for fields in sentences], tests))
        except Exception as error:  # it is the main process that reports a paper's failure
            connection.send(error)


def _start_reader() -> None:
    follow_parent()
    if hasattr(os, "nice"):
        os.nice(3)  # every result passes through the main process, which must not wait for a core


def follow_parent() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends it without a traceback
    Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """A worker whose parent was killed would otherwise wait for work for ever."""
    if parent := parent_process():
        parent.join()
        os._exit(1)

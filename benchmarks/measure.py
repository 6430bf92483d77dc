"""Clocks and memory gauges. Each benchmark module has `run()`, which yields rows, and headings between tables."""

import gc
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import timeit
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

SHARED = Path(os.environ.get("REPCODER_SHARED", Path(__file__).parents[2] / "shared"))
REPCODER = [sys.executable, "-m", "coder"]


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float | None = None


@dataclass(frozen=True)
class Row:
    what: str
    ours: Cost | None = None
    peer: Cost | None = None
    note: str = ""
    case: str = ""
    """The column, where one action is timed on several inputs."""


@dataclass(frozen=True)
class Heading:
    title: str
    peer: str = ""


def call(work: Callable[[], object], runs: int = 5) -> Cost:
    """The median time of a call."""
    return Cost(statistics.median(timeit.repeat(work, "gc.enable()", number=1, repeat=runs, globals={"gc": gc})))


# A child's peak memory starts at its parent's, so a small process in between starts and measures the command.
_GAUGE = """
import resource, subprocess, sys, time
start = time.perf_counter()
status = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
sys.exit(status)
"""


def command(*arguments: object, runs: int = 3) -> Cost:
    """The median time of a command, start-up included, and the peak memory of its largest process."""
    times, peaks = [], []
    for _ in range(runs):
        done = subprocess.run([sys.executable, "-c", _GAUGE, *map(str, arguments)], capture_output=True, text=True)
        if done.returncode:
            raise RuntimeError(f"{arguments} failed: {done.stderr}")
        seconds, peak = map(float, done.stdout.split())
        times.append(seconds)
        peaks.append(peak / (1e6 if sys.platform == "darwin" else 1e3))
    return Cost(statistics.median(times), max(peaks))


@cache
def r_has(package: str) -> bool:
    loading = ["Rscript", "-e", f"library({package})"]
    return bool(shutil.which("Rscript")) and not subprocess.run(loading, capture_output=True).returncode


def summary(rows: Sequence[Row], which: str) -> Row:
    """The geometric mean of the cases that the peer takes, or of all without a peer."""
    compared = [row for row in rows if row.peer] or rows
    ours = Cost(statistics.geometric_mean(row.ours.seconds for row in compared))
    peer = compared[0].peer and Cost(statistics.geometric_mean(row.peer.seconds for row in compared))
    return Row(f"{which}: geometric mean of {len(compared)} cases", ours, peer)


def scratch() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="repcoder-benchmark-")

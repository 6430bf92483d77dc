"""Clocks and memory gauges. Each benchmark module has `run()`, which yields rows."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
import tracemalloc
from collections.abc import Callable
from dataclasses import dataclass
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


def call(work: Callable[[], object], runs: int = 5) -> Cost:
    """The median time of a call, and the peak of what one more call allocates."""
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return Cost(statistics.median(times), peak / 1e6)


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


def scratch() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="repcoder-benchmark-")

"""Print every benchmark, or the named ones, as Markdown tables."""

import pkgutil
import sys
from importlib import import_module

import benchmarks
from benchmarks.measure import Cost, Row


def duration(cost: Cost | None) -> str:
    if cost is None:
        return ""
    return f"{cost.seconds:.2f} s" if cost.seconds >= 1 else f"{cost.seconds * 1000:.3g} ms"


def line(row: Row) -> str:
    memory = f"{row.ours.megabytes:.0f} MB" if row.ours and row.ours.megabytes is not None else ""
    ratio = f"{row.peer.seconds / row.ours.seconds:,.1f}×" if row.ours and row.peer else ""
    return f"| {row.what} | {duration(row.ours)} | {memory} | {duration(row.peer)} | {ratio} | {row.note} |"


def main() -> None:
    everything = [found.name for found in pkgutil.iter_modules(benchmarks.__path__) if found.name != "__main__"]
    for name in sys.argv[1:] or everything:
        if run := getattr(import_module(f"benchmarks.{name}"), "run", None):
            print(f"\n## {name}\n\n| What | Time | Peak memory | Peer | Faster by | Note |\n" + "| --- " * 6 + "|")
            for row in run():
                print(line(row), flush=True)


if __name__ == "__main__":
    main()

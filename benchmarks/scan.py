"""`scan` beside statcheck, which extracts and checks tests and does nothing else."""

import json
import subprocess
from collections.abc import Iterator
from pathlib import Path

import typst

import coder
from benchmarks.measure import REPCODER, SHARED, Cost, Row, call, command, r_has, scratch

SCANNED = "jacowitz1995"
"""Has no text layer, so statcheck cannot read it."""
ONE_PAPER = "todd2016"
MANY = 1000

STATCHECK = """
suppressMessages(library(statcheck))
files <- commandArgs(TRUE)
check <- function() checkPDF(files, messages = FALSE)
"""
CHAPTER = """
= Experiment {number}
#lorem(900) We predicted that the tea group would be calmer than the milk group.
== Method
#lorem(1500)
== Results
#for _ in range(12) [#lorem(80) Calm was higher in the tea group (_M_ = 5.18, _SD_ = 1.20) than in the milk group
(_M_ = 4.35, _SD_ = 0.99), _t_\\(46) = 2.54, _p_ = .015, _d_ = 0.74. #parbreak()]
== Discussion
#lorem(900)
"""


def run() -> Iterator[Row]:
    papers = [pdf for pdf in sorted((SHARED / "papers" / "pdf").glob("*.pdf")) if pdf.stem != SCANNED]
    with scratch() as name:
        folder = Path(name)
        if papers:
            yield from _beside_statcheck("One paper", [pdf for pdf in papers if pdf.stem == ONE_PAPER])
            yield from _beside_statcheck(f"{len(papers)} papers", papers)
        for pages in (30, 300):
            yield from _beside_statcheck(f"A simulated thesis of {pages} pages", [_thesis(folder, pages)])
        if papers:
            yield _many(folder / "many", papers)


def _beside_statcheck(what: str, files: list[Path]) -> Iterator[Row]:
    has_peer = r_has("statcheck")
    ours = command(*REPCODER, "scan", *files, "--json")
    yield Row(f"{what}, command", ours, command(*with_statcheck("invisible(check())"), *files) if has_peer else None)
    coder.scan(files[0])
    ours = call(lambda: [coder.scan(file) for file in files], runs=3)
    yield Row(f"{what}, library", ours, _loaded_statcheck(files) if has_peer else None, "loaded; one core")


def with_statcheck(code: str) -> list[str]:
    return ["Rscript", "-e", "; ".join([*STATCHECK.strip().splitlines(), code])]


def _loaded_statcheck(files: list[Path]) -> Cost:
    code = 'invisible(check()); seconds <- replicate(3, system.time(check())[["elapsed"]]); cat("", median(seconds))'
    done = subprocess.run([*with_statcheck(code), *map(str, files)], capture_output=True, text=True, check=True)
    return Cost(json.loads(done.stdout.split()[-1]))


def _thesis(folder: Path, pages: int) -> Path:
    """Ten pages to a chapter."""
    chapters = "#pagebreak()".join(CHAPTER.format(number=number + 1) for number in range(pages // 10))
    source = f'#set page(numbering: "1")\n#set par(leading: 1.1em)\n#text(20pt)[Tea and calm]\n{chapters}'
    path = folder / f"thesis{pages}.pdf"
    path.write_bytes(typst.compile(source.encode("utf-8"), ignore_system_fonts=True))
    return path


def _many(folder: Path, papers: list[Path]) -> Row:
    folder.mkdir()
    for number in range(MANY):
        (folder / f"{number}.pdf").symlink_to(papers[number % len(papers)].resolve())
    cost = command(*REPCODER, "scan", folder, "--csv", folder / "results", runs=1)
    return Row(f"{MANY:,} papers to CSV, command", cost, note=f"the same {len(papers)} papers again and again")

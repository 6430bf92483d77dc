"""`repcoder scan`."""

import json
import shutil
import sys
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import typer


def scan(
    paths: Annotated[list[Path], typer.Argument(metavar="PDF_OR_FOLDER...", help="Papers, or folders of papers.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print one line of JSON for each paper.")] = False,
    csv: Annotated[Path | None, typer.Option(metavar="DIR", help="Write four CSV files into this folder.")] = None,
    rules: Annotated[list[Path] | None, typer.Option(metavar="FILE", help="Add your own rules. Repeatable.")] = None,
) -> None:
    """Flag a paper's expectations and tests, extract its statistics and check them.

    \b
    Examples:
      repcoder scan paper.pdf
      repcoder scan papers/ --csv results/
    """
    from coder.coding.batch import Failure, find_pdfs, scan_files
    from coder.coding.export import csv_files
    from coder.coding.summary import brief, counted, printable, summary

    files = find_pdfs(paths)
    several = len(files) > 1
    failures = 0
    with csv_files(csv) if csv else nullcontext() as write:
        for done, result in enumerate(scan_files(files, rules or ()), start=1):
            if several:
                typer.echo(printable(f"[{done}/{len(files)}] {result.file.name}"), err=True)
            if isinstance(result, Failure):
                failures += 1
                typer.echo(printable(f"Error: {result.message}"), err=True)
                if write:
                    write({"file": str(result.file), "error": result.message})
                continue
            record = result.to_dict() if as_json or write else {}
            if write:
                write(record)
            if as_json:
                typer.echo(json.dumps(record, allow_nan=False))
            else:
                width = max(60, min(shutil.get_terminal_size((100, 24)).columns, 120))
                typer.echo(brief(result) if several else summary(result, width))
    if csv:
        typer.echo(f"Wrote papers.csv, sentences.csv, tests.csv and descriptives.csv in {csv}", err=True)
    if failures:
        if several:
            typer.echo(f"{counted(failures, 'file')} of {len(files)} could not be scanned.", err=True)
        sys.exit(2)

"""`repcoder scan`."""

import json
import shutil
import sys
import textwrap
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from coder.coding.scanned import Scan
    from coder.study.evidence import Evidence

EVIDENCE_KEYS = ("face_value", "mitigated", "log10_face_value", "log10_mitigated", "m", "convention", "notes")
EVIDENCE_NOTE = (
    "Bayes factors are for an effect over none, and take each test to compare two equal groups. For another design, "
    'run: repcoder evidence "t(31) = 2.27" --design paired'
)


def scan(
    paths: Annotated[list[Path], typer.Argument(metavar="PDF_OR_FOLDER...", help="Papers, or folders of papers.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print one line of JSON for each paper.")] = False,
    csv: Annotated[Path | None, typer.Option(metavar="DIR", help="Write CSV files into this folder.")] = None,
    rules: Annotated[list[Path] | None, typer.Option(metavar="FILE", help="Add your own rules. Repeatable.")] = None,
    evidence: Annotated[
        bool, typer.Option("--evidence", help="Add face-value and bias-mitigated Bayes factors to t, F(1, df) and r.")
    ] = False,
) -> None:
    """Draft a paper's claims, flag its expectations and tests, extract its statistics and check them.

    \b
    Examples:
      repcoder scan paper.pdf
      repcoder scan papers/ --csv results/
    """
    from coder.bayes.formatting import counted
    from coder.coding.export import COLUMNS, csv_files
    from coder.coding.parallel import Failure, find_pdfs, scan_files
    from coder.coding.summary import printable

    files = find_pdfs(paths)
    several = len(files) > 1
    failures = 0
    more_columns = [f"evidence_{key}" for key in EVIDENCE_KEYS] if evidence else []
    with csv_files(csv, more_columns) if csv else nullcontext() as write:
        for done, result in enumerate(scan_files(files, rules or ()), start=1):
            if several:
                typer.echo(printable(f"[{done}/{len(files)}] {result.file.name}"), err=True)
            if isinstance(result, Failure):
                failures += 1
                typer.echo(printable(f"Error: {result.message}"), err=True)
                record = {"file": str(result.file), "error": result.message}
            else:
                weighed = _weigh(result) if evidence else None
                record = _record(result, weighed) if as_json or write else {}
                typer.echo(json.dumps(record, allow_nan=False) if as_json else _text(result, weighed, several))
            if write:
                write(record)
    if evidence and not as_json:
        typer.echo(f"\n{textwrap.fill(EVIDENCE_NOTE, _width())}")
    if csv:
        typer.echo(f"Wrote {', '.join(f'{name}.csv' for name in COLUMNS)} in {csv}", err=True)
    if failures and several:
        typer.echo(f"{counted(failures, 'file')} of {len(files)} could not be scanned.", err=True)
    if failures:
        sys.exit(2)


def _weigh(result: "Scan") -> dict[int, "Evidence"]:
    """The evidence in each test that the method covers, by the test's index."""
    from coder.errors import UserError
    from coder.study.bias.attempt import attempt
    from coder.study.evidence import evidence

    covered = {}
    for index, test in enumerate(result.tests):
        with suppress(UserError):
            attempt(test)
            covered[index] = test
    return dict(zip(covered, evidence(list(covered.values())), strict=True)) if covered else {}


def _record(result: "Scan", weighed: dict[int, "Evidence"] | None) -> dict[str, Any]:
    record = result.to_dict()
    if weighed is not None:
        for index, test in enumerate(record["tests"]):
            full = weighed[index].to_dict() if index in weighed else None
            test["evidence"] = full and {key: full[key] for key in EVIDENCE_KEYS}
    return record


def _text(result: "Scan", weighed: dict[int, "Evidence"] | None, several: bool) -> str:
    from coder.bayes.formatting import from_log10
    from coder.coding.summary import brief, summary

    remarks = {
        index: f"BF₁₀ = {from_log10(each.log10_face_value)} at face value, {from_log10(each.log10_mitigated)} mitigated"
        for index, each in (weighed or {}).items()
    }
    return brief(result, remarks) if several else summary(result, _width(), remarks)


def _width() -> int:
    return max(60, min(shutil.get_terminal_size((100, 24)).columns, 120))

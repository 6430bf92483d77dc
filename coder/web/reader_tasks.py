"""What the worker processes do. A worker imports this module, and not the server."""

import importlib
from pathlib import Path
from typing import Any

from coder.coding.statistics.reported import Check, ReportedMean, ReportedTest
from coder.project import Study


def warm_up() -> None:
    """Load and build what the first paper would otherwise wait for."""
    from coder.coding.flags.flagging import flagger
    from coder.coding.flags.patterns import spacy_vocabulary

    spacy_vocabulary()
    flagger()
    for module in ("coder.papers.read", "coder.coding.scan", "coder.study.from_paper.starting"):
        importlib.import_module(module)


def scanned(folder: Path) -> str:
    return Study(folder).scanned().stored()


def start(pdf: Path, folder: Path) -> None:
    Study.new(pdf, folder)


def demo(folder: Path) -> None:
    from coder.demo import run_example

    run_example("simulated-rest", folder)


def check(pdf: Path) -> dict[str, Any]:
    """Every test and mean that could be checked, with the sentence that holds it."""
    from coder.coding.scan import scan

    found = scan(pdf)
    checks: list[tuple[ReportedTest | ReportedMean, Check]] = [
        *((test, test.check) for test in (*found.tests, *found.other_results)),
        *((test, test.effect_check) for test in found.tests if test.effect_check.failed),
        *((mean, mean.grim) for mean in found.descriptives if mean.grim.failed),
    ]
    rows = [
        {
            "page": item.page,
            "text": item.text or str(item),
            "verdict": check.verdict,
            "failed": check.failed,
            "note": check.note,
            "sentence": "" if item.sentence is None else found.paper.sentences[item.sentence].quotation,
        }
        for item, check in sorted(checks, key=lambda pair: pair[0].page or 0)
    ]
    return {"title": found.paper.title, "warnings": found.paper.warnings, "checks": rows}

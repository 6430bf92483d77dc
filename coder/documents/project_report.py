"""The project report: many originals and their replications on one scale."""

from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from statistics import median
from typing import Any

from coder import __version__
from coder.documents import project_figures
from coder.documents.render import render
from coder.errors import UserError
from coder.files import FORMATS, RESULTS_FILE
from coder.study.bias.comparison import Comparison

MAX_STUDIES = 2_000
STEM = "project"


def render_project(comparison: Comparison, out: Path, formats: Sequence[str] = FORMATS) -> list[Path]:
    if len(comparison.entries) > MAX_STUDIES:
        raise UserError(f"A project report takes up to {MAX_STUDIES:,} studies. Split them, or use --json.")
    if (out / RESULTS_FILE).exists() and not (out / f"{STEM}.qmd").exists():
        raise UserError(
            f"{out} has another document's {RESULTS_FILE}, which would be overwritten. Choose a new folder."
        )
    figures = {}
    if comparison.pairs:
        figures["attempts"] = project_figures.attempts(comparison)
    if any(entry.original for entry in comparison.entries):
        figures["mitigation"] = project_figures.mitigation(comparison)
    software = {"repcoder": __version__} | {name: version(name) for name in ("NumPy", "SciPy")}
    results = comparison.to_dict() | {"summary": _summary(comparison), "software": software}
    return render("project.qmd", results, figures, out, STEM, results=results, formats=formats)


def _summary(comparison: Comparison) -> dict[str, Any]:
    """The figures that the text quotes, beyond the counts."""
    entries, pairs = comparison.entries, comparison.pairs
    originals = [entry.original for entry in entries if entry.original]
    attempts = originals + [entry.replication for entry in entries if entry.replication]
    shrinkage = [one.log10_face_value - one.log10_mitigated for one in originals]
    strong = [(comparison.strength(p.original.log10_mitigated) == "effect", comparison.outcome(p), p) for p in pairs]
    winners = [
        pair.original.n > pair.replication.n if original else pair.replication.n > pair.original.n
        for original, outcome, pair in strong
        if original == (outcome in ("weak", "null"))
    ]
    return {
        "log10_median_shrinkage": median(shrinkage) if shrinkage else None,
        "log10_largest_shrinkage": max(shrinkage, default=None),
        "median_original_n": median(pair.original.n for pair in pairs) if pairs else None,
        "median_replication_n": median(pair.replication.n for pair in pairs) if pairs else None,
        "stronger_was_larger": sum(winners),
        "unknown_direction": sum(pair.direction == "unknown" for pair in pairs),
        "opposite": [e.study for e in entries if e.pair and comparison.outcome(e.pair) == "opposite"],
        "tests": len(attempts),
        "tests_without_design": sum(one.design is None for one in attempts),
        "cautions": [{"study": entry.study, "text": text} for entry in entries for text in entry.cautions],
    }

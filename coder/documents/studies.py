"""A study's two documents."""

from collections.abc import Sequence
from pathlib import Path

from coder.documents import figures
from coder.documents.render import render
from coder.study.claims.specified import original_means
from coder.study.plain import plain
from coder.study.registry.preregistration import Preregistration
from coder.study.results.analysis import Results


def render_preregistration(content: Preregistration, out: Path, templates: Path, formats: Sequence[str]) -> list[Path]:
    study, drawn = content.plan.study, {}
    if original_means(content.plan.original):
        drawn["original"] = figures.original_means(content.plan.original, study["design"]["outcome"])
    if content.planned:
        drawn["planning"] = figures.prospects(content.planned)
    values = plain(content)
    template = f"{study['form']}.qmd"
    return render(template, values, drawn, out, "preregistration", results=values, overrides=templates, formats=formats)


def render_report(results: Results, out: Path, templates: Path, formats: Sequence[str]) -> list[Path]:
    drawn = {"means": figures.both_means(results)}
    if results.intervals:
        drawn["intervals"] = figures.intervals(results.intervals)
    if sum(bool(batch.judgements) for batch in results.batches) > 1:
        drawn["updating"] = figures.updating(results.batches)
    values = results.to_dict()
    return render("report.qmd", values, drawn, out, "report", results=values, overrides=templates, formats=formats)

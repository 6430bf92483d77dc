"""The figures of the preregistration and the report."""

import math
import textwrap
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator, PercentFormatter

from coder.bayes.formatting import from_log10
from coder.documents.style import ACCENT, DASHES, GREY, INK, MARKERS, PALE, new_figure, styled
from coder.models.means.original.reconstruct import Original
from coder.study.prospects import Planned
from coder.study.results.accumulation import Part
from coder.study.results.analysis import Results
from coder.study.results.estimation import IntervalCheck

Z_95 = 1.959964
MOST_POINTS = 400
"""A group's scores beyond this many are thinned evenly, since they would only blot each other out."""
TALLEST = 8.0


def _rows(labels: Sequence[str], inches_each: float) -> tuple[Figure, Axes]:
    """One row a label, from the top. Long names fit at the side where they would collide along the bottom."""
    wrapped = [textwrap.fill(label, 34) for label in labels]
    each = max(inches_each, 0.17 * max(label.count("\n") + 1 for label in wrapped))
    figure = new_figure(min(TALLEST, 0.95 + each * len(labels)))
    axes = figure.subplots()
    axes.set_yticks(range(len(labels)), wrapped, fontsize=min(10, 480 / len(labels)))
    axes.set_ylim(len(labels) - 0.5, -0.5)
    axes.tick_params(axis="y", length=0)
    return figure, axes


def _legend(figure: Figure, axes: Axes) -> None:
    handles, labels = axes.get_legend_handles_labels()
    unique = dict(zip(labels, handles, strict=True))
    figure.legend(list(unique.values()), list(unique), loc="outside upper right", ncols=min(len(unique), 5))


def _draw_original(axes: Axes, original: Original, offset: float) -> None:
    for row, group in enumerate(original.groups.values()):
        if group.mean is not None:
            reach = Z_95 * group.sd / math.sqrt(group.n) if group.sd and group.n else 0
            axes.errorbar(group.mean, row + offset, xerr=reach, fmt="s", color=INK, mfc="white", label="Original")


@styled
def original_means(original: Original, outcome: str) -> Figure:
    figure, axes = _rows(list(original.groups), 0.3)
    _draw_original(axes, original, 0)
    axes.set_xlabel(textwrap.fill(outcome, 80))
    return figure


@styled
def both_means(results: Results) -> Figure:
    figure, axes = _rows([group.name for group in results.groups], 0.55)
    _draw_original(axes, results.plan.original, -0.27)
    jitter = np.random.default_rng(0)
    for row, group in enumerate(results.groups):
        if (scores := results.data.scores) is not None:
            values = np.sort(scores["score"][scores["cell"] == group.name].to_numpy())
            values = values[np.linspace(0, len(values) - 1, min(len(values), MOST_POINTS)).round().astype(int)]
            heights = row + jitter.uniform(0.12, 0.38, len(values))
            axes.scatter(values, heights, s=6, color=GREY, alpha=0.5, linewidths=0, label="Participants")
        reach = [[group.mean - group.low], [group.high - group.mean]]
        axes.errorbar(group.mean, row - 0.03, xerr=reach, fmt="o", color=ACCENT, label="Replication")
    axes.set_xlabel(textwrap.fill(results.study.design.outcome, 80))
    _legend(figure, axes)
    return figure


@styled
def intervals(checks: dict[str, list[IntervalCheck]]) -> Figure:
    """One panel a hypothesis, because means and differences lie on different parts of the scale."""
    heights = [len(found) + 0.8 for found in checks.values()]
    figure = new_figure(min(TALLEST, 0.6 + 0.33 * sum(heights)))
    panels = figure.subplots(len(checks), squeeze=False, height_ratios=heights)[:, 0]
    for axes, (name, found) in zip(panels, checks.items(), strict=True):
        axes.use_sticky_edges = False
        for row, check in enumerate(found):
            axes.barh(row, check.high - check.low, 0.65, check.low, color=PALE, label="Hypothesised interval")
            reach = check.estimate.high - check.estimate.estimate
            axes.errorbar(check.estimate.estimate, row, xerr=reach, fmt="o", color=ACCENT, label="Replication")
        axes.set_yticks(range(len(found)), [textwrap.fill(f"{name}: {check.label}", 38) for check in found])
        axes.set_ylim(len(found) - 0.5, -0.5)
        axes.tick_params(axis="y", length=0)
    _legend(figure, panels[0])
    return figure


@styled
def prospects(planned: Planned) -> Figure:
    found = [(f"{name}, {one.scenario}", one.simulated) for name, all_ in planned.prospects.items() for one in all_]
    figure, axes = _rows([label for label, _ in found], 0.22)
    start = np.zeros(len(found))
    looks = (("supported", "Support for", ACCENT, ""), ("undecided", "Undecided", "white", ""))
    for verdict, label, colour, hatch in (*looks, ("refuted", "Support against", PALE, "////")):
        shares = [getattr(simulated, verdict).value for _, simulated in found]
        axes.barh(range(len(found)), shares, 0.7, start, color=colour, hatch=hatch, ec=INK, lw=0.5, label=label)
        start += shares
    axes.set(xlim=(0, 1), xlabel="Share of simulated studies")
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    _legend(figure, axes)
    return figure


@styled
def updating(batches: list[Part]) -> Figure:
    usable = [batch for batch in batches if batch.judgements]
    figure = new_figure(2.8)
    axes = figure.subplots()
    sizes = [batch.participants or 0 for batch in usable]
    supports = set()
    for index, (name, last) in enumerate(usable[-1].judgements.items()):
        values = [batch.judgements[name].log10_bf for batch in usable]
        marker, dash = MARKERS[index % len(MARKERS)], DASHES[index % len(DASHES)]
        axes.plot(sizes, values, marker=marker, linestyle=dash, color=ACCENT, label=name)
        supports.add(last.support)
    for support in filter(None, supports):
        for sign in (1, -1):
            axes.axhline(sign * math.log10(support), color=GREY, lw=0.8, dashes=(6, 3), label="Desired support")
    axes.axhline(0, color=PALE, lw=0.8, zorder=0)
    axes.yaxis.set_major_locator(MaxNLocator(7, integer=True))
    axes.yaxis.set_major_formatter(FuncFormatter(lambda log, _: f"{10**log:g}" if abs(log) < 5 else from_log10(log)))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.set(xlabel="Participants analysed", ylabel="Bayes factor")
    _legend(figure, axes)
    return figure

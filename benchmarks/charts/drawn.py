"""Simulated charts in many styles, as PDFs, with the place of everything that a person would click."""

import io
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any, Literal

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from PIL import Image

Place = tuple[float, float]
WIDTH, HEIGHT = 3.4, 2.5
"""In inches: one column of a journal."""
_FILLS = (["0.25", "0.65"], ["black", "white"], ["white", "0.85"], ["#4472c4", "#ed7d31"], ["#66c2a5", "#ffd92f"])


@dataclass(frozen=True)
class AimedChart:
    """Places are in points from the page's top left corner."""

    path: Path
    page: int
    shape: Literal["bar", "point"]
    axis: tuple[float, float]
    ticks: list[Place]
    values: list[float]
    marks: list[Place]
    errors: list[float]
    ends: list[Place]
    style: str = ""


def draw_chart(seed: int, path: Path) -> AimedChart:
    random = Random(seed)
    shape: Literal["bar", "point"] = "point" if seed % 3 == 2 else "bar"
    upright = random.random() < 0.8
    low, high = random.choice([(0, 100), (1, 7), (400, 700), (-2, 4), (0, 0.6)])
    span, count = high - low, random.choice([2, 4, 6])
    values = [low + span * random.uniform(0.15, 0.85) for _ in range(count)]
    values = [value + 0.8 * (abs(value) < 0.4 and low < 0) for value in values]
    errors = [span * random.uniform(0.025, 0.1) for _ in values]
    if shape == "bar":
        positions = [index // 2 * 2.6 + index % 2 for index in range(count)]
    else:
        positions = [index // 2 + index % 2 * 0.12 * count**0.5 for index in range(count)]
    figure = Figure((WIDTH, HEIGHT), dpi=72)
    axes = figure.add_axes((0.17, 0.15, 0.78, 0.78))
    style = (_bars if shape == "bar" else _points)(axes, random, upright, positions, values, errors)
    style |= _frame(axes, random, upright, low, high)
    style |= _save(figure, random, path)

    def place(position: float, value: float) -> Place:
        x, y = axes.transData.transform((position, value) if upright else (value, position))
        return float(x), HEIGHT * 72 - float(y)

    edge = (axes.get_xlim() if upright else axes.get_ylim())[0]
    ticks = [(x - 1.5 * upright, y + 1.5 * (not upright)) for x, y in (place(edge, low), place(edge, high))]
    outwards = [value + (error if value > 0 else -error) for value, error in zip(values, errors, strict=True)]
    marks, ends = (list(map(place, positions, each)) for each in (values, outwards))
    return AimedChart(
        path, 1, shape, (low, high), ticks, values, marks, errors, ends, str(style | {"upright": upright})
    )


def _bars(
    axes: Axes, random: Random, upright: bool, positions: list[float], values: list[float], errors: list[float]
) -> dict[str, Any]:
    fills, hatch = random.choice(_FILLS), random.choice([None, None, None, "///", "xxx", "..."])
    outline = random.choice([0.5, 1, 1.4] + [0, 0, 0] * ("white" not in fills and not hatch))
    cap, width, labelled = random.choice([0, 2, 4]), random.choice([0.8, 1]), random.random() < 0.3
    bars = (axes.bar if upright else axes.barh)(
        positions,
        values,
        width,
        color=fills,
        edgecolor="black",
        linewidth=outline,
        hatch=hatch,
        capsize=cap,
        error_kw={"linewidth": random.choice([0.5, 1])},
        **{"yerr" if upright else "xerr": errors},
    )
    if labelled:
        axes.bar_label(bars, fmt="%.1f", fontsize=7, padding=1.5)
    return {"fills": fills, "hatch": hatch, "outline": outline, "cap": cap, "labelled": labelled}


def _points(
    axes: Axes, random: Random, upright: bool, positions: list[float], values: list[float], errors: list[float]
) -> dict[str, Any]:
    markers, size, cap = random.sample("os^Dv", 2), random.choice([4, 6, 8]), random.choice([0, 2, 4])
    colours, hollow = random.choice([["black", "black"], ["black", "0.55"], _FILLS[3]]), random.random() < 0.4
    for series in (0, 1):
        data = positions[series::2], values[series::2]
        axes.errorbar(
            *(data if upright else data[::-1]),
            marker=markers[series],
            markersize=size,
            markerfacecolor="white" if hollow and series else colours[series],
            color=colours[series],
            linestyle=("-", "--")[series],
            linewidth=0.9,
            capsize=cap,
            **{"yerr" if upright else "xerr": errors[series::2]},
        )
    axes.margins(0.3)
    return {"markers": markers, "size": size, "cap": cap, "hollow": hollow}


def _frame(axes: Axes, random: Random, upright: bool, low: float, high: float) -> dict[str, Any]:
    grid = random.choice([None, None, "0.85", "black", "white"])
    scale, other = (axes.yaxis, axes.xaxis) if upright else (axes.xaxis, axes.yaxis)
    scale.set_ticks([low + (high - low) * step / 6 for step in range(7)])
    scale.set_major_formatter("{x:.3g}")
    (axes.set_ylim if upright else axes.set_xlim)(low, high + (high - low) * random.choice([0, 0.04]))
    other.set_ticks([])
    axes.tick_params(labelsize=8)
    axes.set_axisbelow(True)
    axes.spines[["top", "right"]].set_visible(random.random() < 0.4)
    if grid:
        scale.grid(color=grid, linewidth=0.6)
        axes.set_facecolor("0.92" if grid == "white" else "white")
    return {"grid": grid}


def _save(figure: Figure, random: Random, path: Path) -> dict[str, Any]:
    dpi, quality = random.choice([None, 150, 150, 200, 300]), random.choice([50, 75, 90])
    if dpi is None:
        figure.savefig(path)
        return {}
    # Drawn finely and then shrunk, since Matplotlib moves lines to whole pixels.
    png = io.BytesIO()
    figure.savefig(png, format="png", dpi=600, pil_kwargs={"compress_level": 0})
    picture = Image.open(png).convert("RGB").resize((round(WIDTH * dpi), round(HEIGHT * dpi)), Image.Resampling.LANCZOS)
    picture.save(path, resolution=dpi, quality=quality)
    return {"dpi": dpi, "JPEG quality": quality}

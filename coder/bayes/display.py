"""Results as text for a terminal and as HTML for a notebook, from one description of their content."""

import math
import textwrap
from collections.abc import Sequence
from html import escape

Table = Sequence[Sequence[str]]
"""Rows of cells. The first row is the header, and the first column holds labels."""

_WIDTH = 100


class Displayed:
    """A result that prints as paragraphs and tables."""

    def _content(self) -> Sequence[str | Table]:
        raise NotImplementedError

    def __str__(self) -> str:
        return "\n\n".join(_paragraph(part) if isinstance(part, str) else _columns(part) for part in self._content())

    def __repr__(self) -> str:
        return str(self)

    def _repr_html_(self) -> str:
        return "\n".join(
            f"<p>{escape(part).replace(chr(10), '<br>')}</p>" if isinstance(part, str) else _html_table(part)
            for part in self._content()
        )


def power_of_ten(log10_value: float) -> float:
    """Infinite or zero beyond the range of a float."""
    return math.inf if log10_value > 308 else float(10.0**log10_value)


def json_power(log10_value: float) -> float | None:
    """None beyond the range of a float, where only the logarithm can carry the value."""
    return power_of_ten(log10_value) if abs(log10_value) <= 307 else None


def _paragraph(text: str) -> str:
    lines = text.split("\n")
    return "\n".join(
        textwrap.fill(line, _WIDTH, subsequent_indent="    " if len(lines) > 1 else "", break_on_hyphens=False)
        for line in lines
    )


def _columns(table: Table) -> str:
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    words = [any(cell[:1].isalpha() for cell in column[1:]) for column in zip(*table, strict=True)]
    layout = "  ".join(f"{{:{'<' if not at or words[at] else '>'}{width}}}" for at, width in enumerate(widths))
    return "\n".join(layout.format(*row).rstrip() for row in table)


def _html_table(table: Table) -> str:
    def row(cells: Sequence[str], tag: str) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells) + "</tr>"

    body = "".join(row(cells, "td") for cells in table[1:])
    return f"<table><thead>{row(table[0], 'th')}</thead><tbody>{body}</tbody></table>"

"""Rows of means, SDs and totals under the data, as people add them in a spreadsheet."""

import re
from dataclasses import replace
from itertools import pairwise

import numpy as np

from coder.bayes.formatting import counted
from coder.data import mended
from coder.data.reading.contents import DataTable, reading_offer
from coder.data.reading.stack import FilePart
from coder.data.values.columns import fold
from coder.data.values.numerals import Floats
from coder.errors import UserError

_MOST_ROWS = 10
_FEWEST_ABOVE = 4
_MOST_FILES, _MOST_CELLS = 50, 2_000_000  # nobody adds unlabelled statistics by hand to more than that
_SURE = re.compile(
    r"(grand |overall )?(totals?|sum|means?|averages?|avg|overall|median|st\.? ?dev\w*|std\w*"
    r"|standard (deviation|error)|mittelwert|summe|gesamt|gemiddelde|totaal|moyenne)( \(?\w+\)?)?"
)
_LIKELY = re.compile(r"m|n|sd|se|sem|min|max|minimum|maximum|count|var|variance|mdn|mw")
_TELLING = frozenset({"mean", "sd", "population sd", "sum"})
"""Statistics that no participant's own value is bound to equal."""


def without_footers(parts: list[FilePart]) -> list[FilePart]:
    return [replace(part, table=_without_footer(part.table, part.footer, len(parts) <= _MOST_FILES)) for part in parts]


def _without_footer(table: DataTable, answer: str | None, by_numbers: bool) -> DataTable:
    start = None if answer == "keep" else footer_start(table, by_numbers=by_numbers)
    if start is None:
        return table
    if answer == "skip":
        shorter = table.first(start).noting(
            f"the statistics in the last {counted(len(table) - start, 'row')} were left out."
        )
        return replace(shorter, mended=[*table.mended, mended.FOOTER])
    raise UserError(
        "This looks like a total or an average of the rows above, not a participant.",
        remedy="Say whether the rows from here on are data.",
        where=table.place(np.arange(start, len(table))),
        offers=[
            reading_offer("They are statistics: leave them out", "footer", "skip"),
            reading_offer("They are data", "footer", "keep"),
        ],
    )


def footer_start(table: DataTable, *, by_numbers: bool = True) -> int | None:
    """The place of the first row of statistics, if there are any."""
    by_numbers = by_numbers and len(table) * len(table.read) <= _MOST_CELLS
    numeric = [column for column in table.read.values() if by_numbers and np.mean(~np.isnan(column.numbers)) > 0.5]
    numbers = np.array([column.numbers for column in numeric]).reshape(len(numeric), len(table))
    for start in range(max(len(table) - _MOST_ROWS, 2), len(table)):
        label = _label(table, start)
        if _SURE.fullmatch(label):
            return start
        if (
            start >= _FEWEST_ABOVE
            and len(numeric)
            and _holds_statistics(table, numbers, start, bool(_LIKELY.fullmatch(label)))
        ):
            return start
    return None


def _label(table: DataTable, position: int) -> str:
    """The row's first word-like cell, unless the rows above have it too, or others like it, in that column."""
    back = len(table) - position
    if back > len(table.tail):
        return ""
    for at, cell in enumerate(table.tail[-back][:3]):
        if (word := fold(cell[:30]).rstrip(":=. ")) and (_SURE.fullmatch(word) or _LIKELY.fullmatch(word)):
            above = (fold(row[at][:30]).rstrip(":=. ") for row in table.tail[:-back] if len(row) > at)
            others_empty = not any(map(str.strip, table.tail[-back][:at]))
            return word if word not in above and (others_empty or not _SURE.fullmatch(word)) else ""
    return ""


def _holds_statistics(table: DataTable, numbers: Floats, start: int, is_labelled: bool) -> bool:
    matched = _matched(numbers, start, start)
    if not matched:
        return False
    if is_labelled:
        return True
    always_filled = [column for column in table.read.values() if not column.missing[:start].any()]
    set_apart = table.rows[start] - table.rows[start - 1] > 1 or any(column.missing[start] for column in always_filled)
    below = []
    for row in range(start + 1, len(table)):
        below.append(_matched(numbers, start, row))
        if not (below[-1] or set_apart):
            return False
    telling = {name: digits for row in (matched, *below) for name, digits in row.items() if name in _TELLING}
    digits = sum(digits for name, digits in telling.items() if name != "population sd" or "sd" not in telling)
    return digits >= (3 if set_apart else 6)


def _matched(numbers: Floats, start: int, row: int) -> dict[str, int]:
    """The statistics of the rows above `start` that most of this row equals, with how many digits say so."""
    filled = [column for column in numbers if not np.isnan(column[row]) and not _counts_up(column[: row + 1])]
    hits: dict[str, list[int]] = {}
    for column in filled[:8]:
        above, value = column[:start][~np.isnan(column[:start])], column[row]
        whole, _, decimals = f"{value:.10g}".partition(".")
        digits = 0 if value in above else len((whole + decimals).lstrip("-0"))
        for name, statistic in _statistics(above).items() if len(above) >= _FEWEST_ABOVE else ():
            if abs(statistic - value) <= 0.501 * 10.0 ** -len(decimals):
                hits.setdefault(name, []).append(digits)
    return {name: sum(digits) for name, digits in hits.items() if 2 * len(digits) > min(len(filled), 8)}


def _statistics(values: Floats) -> dict[str, float]:
    n, total, ordered = len(values), float(values.sum()), np.sort(values)
    squares = float((centred := values - total / n) @ centred)
    return {
        "mean": total / n,
        "sd": (squares / (n - 1)) ** 0.5,
        "population sd": (squares / n) ** 0.5,
        "sum": total,
        "median": float(ordered[(n - 1) // 2] + ordered[n // 2]) / 2,
        "min": float(ordered[0]),
        "max": float(ordered[-1]),
        "n": n,
    }


def _counts_up(values: Floats) -> bool:
    return all(later - earlier == 1 for earlier, later in pairwise(values[-5:].tolist()))

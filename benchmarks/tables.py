"""Measurements as Markdown tables."""

from collections.abc import Iterable

from benchmarks.measure import Cost, Heading, Row

_TEXTS = ("What", "Note")


def markdown(items: Iterable[Heading | Row]) -> str:
    """Each heading starts a table. Rows that differ only in their case share a line, and empty columns are left out."""
    tables: list[tuple[Heading, dict[str, dict[str, str]]]] = []
    for item in items:
        if isinstance(item, Heading):
            tables.append((item, {}))
        else:
            heading, lines = tables[-1]
            lines.setdefault(item.what, {}).update(_cells(item, heading.peer))
    return "".join(f"## {heading.title}\n\n{_table(list(lines.values()))}\n\n" for heading, lines in tables if lines)


def _cells(row: Row, peer: str) -> dict[str, str]:
    """The memory that is shown is that of the last case, which is the largest."""
    cells = {"What": row.what, row.case or ("repcoder" if peer else "Time"): _duration(row.ours)}
    if row.ours and row.ours.megabytes is not None:
        cells["Peak memory"] = f"{row.ours.megabytes:,.0f} MB"
    if row.ours and row.peer:
        gain = row.peer.seconds / row.ours.seconds
        cells |= {peer: _duration(row.peer), "Faster by": f"{gain:,.0f}×" if gain >= 20 else f"{gain:.1f}×"}
    return cells | {"Note": row.note}


def _duration(cost: Cost | None) -> str:
    if cost is None:
        return ""
    if cost.seconds < 0.1:
        return f"{float(f'{cost.seconds * 1000:.2g}'):g} ms"
    return f"{cost.seconds:.{2 if cost.seconds < 10 else 0}f} s"


def _table(lines: list[dict[str, str]]) -> str:
    filled = dict.fromkeys(column for line in lines for column, text in line.items() if text)
    columns = sorted(filled, key=lambda column: (column == "Note", column == "Peak memory"))
    rules = ["---" if column in _TEXTS else "---:" for column in columns]
    rows = [columns, rules, *([line.get(column, "").replace("|", r"\|") for column in columns] for line in lines)]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)

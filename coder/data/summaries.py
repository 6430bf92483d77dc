"""Tables of each group's mean, SD and n. Batches and sites of them combine exactly as their raw data would."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from coder.bayes.estimates import Estimates, from_summaries
from coder.data.columns import Ints, garbled, listing, quoted
from coder.data.numerals import Floats
from coder.data.origins import Origins, origins
from coder.data.stack import Stack
from coder.data.tables import Table
from coder.errors import UserError

COLUMNS = ("group", "mean", "sd", "n")
OPTIONAL = ("site", "batch", "correlation")


def holds_summaries(table: Table) -> bool:
    return all(map(table.has, COLUMNS))


def lacks(table: Table) -> str:
    absent = " or ".join(name for name in COLUMNS if not table.has(name))
    columns = listing([quoted(name) for name in table.columns], 12)
    return f"has no column {absent}, so it is not a table of summaries (group, mean, sd, n). Its columns are: {columns}"


@dataclass(frozen=True)
class Sample:
    """The people of one between-group in one file, site and batch."""

    site: str
    batch: str
    cells: list[int]
    n: float
    means: Floats
    covariance: Floats


@dataclass(frozen=True)
class Summaries:
    names: list[str]
    blocks: list[list[str]]
    unequal_variances: bool
    samples: list[Sample]
    sites: Origins
    batches: Origins

    def __call__(self, site: str | None = None, batches: list[str] | None = None) -> Estimates:
        by_block = defaultdict(list)
        for sample in self.samples:
            if site in {None, sample.site} and (batches is None or sample.batch in batches):
                by_block[tuple(sample.cells)].append(sample)
        size = len(self.names)
        means, ns, covariance = np.zeros(size), np.zeros(size), np.zeros((size, size))
        for block, samples in by_block.items():
            at = list(block)
            ns[at], means[at], covariance[np.ix_(at, at)] = _combined(samples)
        if absent := [name for name, n in zip(self.names, ns, strict=True) if not n]:
            raise UserError(f"The summaries have no row for {listing(absent)}. Give one for each group of the design.")
        if few := [name for name, n in zip(self.names, ns, strict=True) if n <= 1]:
            raise UserError(f"The group {few[0]} has one participant. It needs at least two.")
        sds = np.sqrt(covariance.diagonal())
        divisor = np.where(sds > 0, sds, 1)
        correlation = covariance / divisor / divisor[:, None]
        np.fill_diagonal(correlation, 1)
        return from_summaries(
            self.names,
            means,
            sds,
            ns,
            unequal_variances=self.unequal_variances,
            blocks=self.blocks,
            correlation=correlation,
        )


def _combined(samples: list[Sample]) -> tuple[float, Floats, Floats]:
    """Sums of squares and products: those within the samples, and those of their means around the whole's."""
    if len(samples) == 1:
        return samples[0].n, samples[0].means, samples[0].covariance
    ns, means = np.array([sample.n for sample in samples]), np.array([sample.means for sample in samples])
    mean = ns @ means / ns.sum()
    within = np.tensordot(ns - 1, np.array([sample.covariance for sample in samples]), 1)
    return ns.sum(), mean, (within + (ns * (means - mean).T) @ (means - mean)) / (ns.sum() - 1)


def read_summaries(
    stack: Stack,
    names: Sequence[str],
    blocks: list[list[str]],
    *,
    unequal_variances: bool,
    correlation: float | None = None,
) -> Summaries:
    means, sds, ns = _numbers(stack)
    cells = _cells(stack, names)
    sites, batches = (_origins(stack, setting) for setting in ("site", "batch"))
    block_of = {names.index(name): [names.index(other) for other in block] for block in blocks for name in block}
    gathered: dict[tuple[int, ...], dict[int, int]] = defaultdict(dict)
    for row, (cell, *origin) in enumerate(
        np.array([cells, sites.places, batches.places, stack.part_of_row]).T.tolist()
    ):
        if (earlier := gathered[(*origin, block_of[cell][0])].setdefault(cell, row)) != row:
            raise UserError(
                f"{stack.place(np.array([earlier, row]))}: two rows summarise {quoted(names[cell])}. "
                "Remove one, or tell them apart with a column named batch or site."
            )
    samples = []
    for (site, batch, _, first), row_of in gathered.items():
        block = block_of[first]
        rows = np.array([row_of.get(cell, -1) for cell in block])
        if (rows < 0).any() or np.ptp(ns[rows]):
            raise UserError(
                f"{stack.place(rows[rows >= 0])}: {listing([names[cell] for cell in block])} hold the same people, "
                "so each needs a row, with the same n."
            )
        correlations = _correlations(stack, rows, correlation) if len(block) > 1 else 1
        covariance = np.outer(sds[rows], sds[rows]) * correlations
        samples.append(Sample(sites.names[site], batches.names[batch], block, ns[rows[0]], means[rows], covariance))
    return Summaries(list(names), blocks, unequal_variances, samples, sites, batches)


def _numbers(stack: Stack) -> tuple[Floats, Floats, Floats]:
    means, sds, ns = (np.concatenate([part.table.floats(name) for part in stack.parts]) for name in COLUMNS[1:])
    sds[(ns == 1) & np.isnan(sds)] = 0
    faults = {
        "the mean is missing": np.isnan(means),
        "the sd is missing": np.isnan(sds),
        "n is missing": np.isnan(ns),
        "the sd is negative": sds < 0,
        "n is less than 1 or more than a trillion": (ns < 1) | (ns > 1e12),
    }
    for fault, rows in faults.items():
        if rows.any():
            raise UserError(f"{stack.place(np.flatnonzero(rows))}: {fault}. Correct it, or remove the row.")
    for part in stack.parts:
        table, sizes = part.table, part.table.floats("n")
        above = sizes[table.rows < (table.totals_row or 0)]
        if len(above) > 1 and np.isclose(sizes[len(above)], above.sum()):
            raise UserError(
                f"{table.name}, row {table.totals_row} totals the rows above. Remove it; if it is a group, rename it."
            )
    return means, sds, ns


def _cells(stack: Stack, names: Sequence[str]) -> Ints:
    groups = stack.column("group")
    cells = groups.find(names)
    if len(unknown := np.flatnonzero(cells < 0)):
        label = groups.label(unknown[0])
        fault = f"{quoted(label)} is none of {listing(names, 64)}" if label else "the group has no name"
        raise UserError(f"{stack.place(unknown)}: {fault}. Correct it, or remove the row.{garbled(label)}")
    return cells


def _origins(stack: Stack, setting: str) -> Origins:
    in_files = all(getattr(part, setting) for part in stack.parts)
    found = origins(stack, setting, stack.column(setting) if stack.has(setting) and not in_files else None)
    if (found.places < 0).any():
        raise UserError(f"{stack.place(np.flatnonzero(found.places < 0))}: the {setting} is missing. Fill it in.")
    return found


def _correlations(stack: Stack, rows: Ints, planned: float | None) -> Floats:
    given = np.array([np.nan if planned is None else planned])
    if stack.has("correlation"):
        given = np.concatenate([part.table.floats("correlation") for part in stack.parts])[rows]
    found = set(given[~np.isnan(given)].tolist())
    if len(found) != 1 or not -1 / (len(rows) - 1) < min(found) < 1:
        raise UserError(
            f"{stack.place(rows)}: these groups hold the same people, so their means and SDs are not enough. Give "
            f"one correlation, between {-1 / (len(rows) - 1):.2g} and 1, in a column named correlation or as "
            "data.correlation; or use the raw data."
        )
    return np.where(np.eye(len(rows)), 1.0, found.pop())

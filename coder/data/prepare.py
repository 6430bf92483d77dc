"""A study's data files, through its plan."""

from pathlib import Path

import numpy as np

from coder.data import summaries
from coder.data.columns import listing
from coder.data.design import Design
from coder.data.plan import DataPlan
from coder.data.prepared import FlowStep, Prepared, Range
from coder.data.recipe import Recipe, compile_plan
from coder.data.stack import Part, Stack, read_parts
from coder.errors import UserError

__all__ = ["FlowStep", "Prepared", "Range", "prepare"]


def prepare(folder: Path, plan: DataPlan, design: Design) -> Prepared:
    """Read, score and exclude as the plan says. The files are only read."""
    if not design.cells:
        raise UserError("design.factors: the design has no groups yet. Name each factor and its levels first.")
    recipe = compile_plan(plan, design)
    parts = read_parts(folder, plan.files, [*recipe.names, *summaries.COLUMNS, *summaries.OPTIONAL])
    summarised = [part.table.name for part in parts if _is_summaries(part, recipe)]
    if len(summarised) == len(parts):
        return _prepare_summaries(Stack(parts), recipe)
    other = next(part.table for part in parts if part.table.name not in summarised)
    if summarised:
        raise UserError(f"data.files: {summarised[0]} holds summaries and {other.name} does not. Use one kind.")
    if not plan.reads_raw_data:
        raise UserError(
            f"{other.name} {summaries.lacks(other)}. If it holds raw data, name the score's column as data.outcome."
        )
    from coder.data.raw import prepare_rows  # summaries do without pandas

    ids = [name for expression in recipe.participant for name in expression.node.names]
    return prepare_rows(Stack(parts, plan.missing_codes, ids), recipe)


def _is_summaries(part: Part, recipe: Recipe) -> bool:
    scored_here = recipe.outcome_names and all(map(part.table.has, recipe.outcome_names))
    return summaries.holds_summaries(part.table) and not scored_here


def _prepare_summaries(stack: Stack, recipe: Recipe) -> Prepared:
    plan, design, rows = recipe.plan, recipe.design, np.arange(len(stack))
    if plan.covariates:
        raise UserError(f"{stack.name}: summaries cannot be adjusted for {listing(plan.covariates)}. Use the raw data.")
    names = list(design.cells)
    found = summaries.read_summaries(
        stack, names, design.blocks, unequal_variances=design.unequal_variances, correlation=plan.correlation
    )
    means = stack.column("mean").numbers
    if design.scale and len(outside := rows[(means < design.scale[0]) | (means > design.scale[1])]):
        raise UserError(
            f"{stack.place(outside)}: the mean {means[outside[0]]:g} lies outside the design's scale, from "
            f"{design.scale[0]:g} to {design.scale[1]:g}. Correct the one that is wrong."
        )
    sizes = found().ns
    if (fractional := stack.column("n").numbers % 1 > 0).any():
        raise UserError(f"{stack.place(rows[fractional])}: n is not a whole number. Give the number of participants.")
    at_sites = {site: means[found.sites.places == place] for place, site in enumerate(found.sites.names)}
    unapplied = "The data are summaries, so the plan's scoring and exclusions were not applied here."
    return Prepared(
        None,
        found.sites.among(rows),
        found.batches.among(rows),
        [FlowStep("In the summaries", "people", 0, 0, dict(zip(names, map(int, sizes), strict=True)))],
        [Range(site, "mean", float(own.min()), float(own.max()), 0, len(own)) for site, own in at_sites.items()],
        stack.notes + [unapplied] * bool(plan.reads_raw_data or plan.exclude),
        stack.hashes,
        found,
    )

"""A study's data files, through its plan."""

from pathlib import Path

import numpy as np

from coder.data.design import Design
from coder.data.prepared import Prepared
from coder.data.reading.stack import FilePart, Stack, read_parts
from coder.data.rows import summaries
from coder.data.rows.raw import prepare_rows
from coder.data.rules.recipe import Recipe, compile_plan
from coder.data.settings import DataPlan
from coder.data.tidy import Needs
from coder.data.values.columns import listing
from coder.errors import UserError


def prepare(folder: Path, plan: DataPlan, design: Design, needs: Needs | None = None) -> Prepared:
    if needs:
        return _prepare(folder, plan, design, needs)
    from coder.models.means import fitting  # TEMPORARY, until the study layer passes needs

    found = _prepare(folder, plan, design, fitting.needs(design))
    vars(found)["estimates"] = lambda **part: fitting.estimate(design, found.table(**part), plan.correlation)
    return found


def _prepare(folder: Path, plan: DataPlan, design: Design, needs: Needs) -> Prepared:
    """Read, score and exclude as the plan says. The files are only read."""
    if needs.scores and not design.cells:
        raise UserError("The design has no groups yet.", remedy="Name each factor and its levels first.")
    recipe, columns = compile_plan(plan, design, needs), needs.summaries
    parts = read_parts(folder, plan.files, [*recipe.names, *(summaries.names_of(columns) if columns else ())])
    summarised = [part.table.name for part in parts if _is_summaries(part, recipe)]
    if columns and len(summarised) == len(parts):
        stack = Stack(parts)
        if plan.covariates:
            raise UserError(f"Summaries cannot be adjusted for {listing(plan.covariates)}. Use the raw data.")
        if plan.outcome or plan.exclude:
            stack.notes.append("The data are summaries, so the plan's scoring and exclusions were not applied here.")
        if "n" in columns.numbers and len(broken := np.flatnonzero(stack.column("n").numbers % 1 > 0)):
            raise UserError("n is not a whole number. Give the number of participants.", where=stack.place(broken))
        return summaries.prepare_summaries(stack, columns, design.scale)
    other = next(part.table for part in parts if part.table.name not in summarised)
    if summarised:
        raise UserError(f"{summarised[0]} holds summaries and {other.name} does not. Use one kind.")
    if not recipe.reads_raw_data:
        cause = summaries.lacks(other, columns) if columns else "The plan has no outcome."
        raise UserError(cause, remedy="If it holds raw data, name the score's column.", where=other.name)
    ids = [name for expression in recipe.participant for name in expression.node.names]
    return prepare_rows(Stack(parts, plan.missing_codes, ids), recipe)


def _is_summaries(part: FilePart, recipe: Recipe) -> bool:
    scored_here = recipe.outcome_names and all(map(part.table.has, recipe.outcome_names))
    columns = recipe.needs.summaries
    return columns is not None and summaries.holds_summaries(part.table, columns) and not scored_here

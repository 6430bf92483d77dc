"""A data plan in plain sentences, for the preregistration and the report."""

from collections.abc import Iterator

from coder.data.design import Design
from coder.data.rules.expressions import Node, parse
from coder.data.rules.recipe import Recipe, compile_plan
from coder.data.settings import DataDecision, DataPlan, Exclusion, Factor, Recode
from coder.data.tidy import Needs
from coder.data.values.ids import is_personal

_IF_MISSING = {
    "keep": "but not if a missing value leaves it open",
    "exclude": "or if a missing value leaves it open",
    "stop": "and the analysis stops if a missing value leaves it open",
}


def without_ids(text: str, plan: DataPlan) -> str:
    """An expression with the values that it compares ids with replaced by their number."""
    ids = {name.casefold() for column in plan.participant for name in parse(column).names}

    def about_ids(node: Node) -> bool:
        return any(name.casefold() in ids or is_personal(name) for name in node.names)

    for name, meaning in plan.compute.items():
        if (node := parse(meaning)).kind in {"name", "lower", "number", "left", "right", "part"} and about_ids(node):
            ids.add(name.casefold())
    hidden: dict[tuple[int, int], str] = {}
    for node in parse(text).walk():
        if node.kind == "in" and node.span and about_ids(node):
            hidden[node.span] = f"[{len(node.value)} listed id{'s' * (len(node.value) != 1)}]"
        elif node.kind in {"=", "!=", "contains", "starts_with", "ends_with"} and about_ids(node):
            hidden |= {side.span: "[an id]" for side in node.args if side.span and side.kind in {"text", "constant"}}
    for (start, end), words in sorted(hidden.items(), reverse=True):
        text = text[:start] + words + text[end:]
    return " ".join(text.split())


def rule_label(rule: Exclusion, plan: DataPlan) -> str:
    return rule.reason or without_ids(rule.people or rule.trials, plan)


def describe(plan: DataPlan, design: Design, needs: Needs) -> list[DataDecision]:
    recipe = compile_plan(plan, design, needs)
    if not recipe.reads_raw_data:
        summaries = DataDecision("outcome", "scoring", "The data are entered as each group's mean, SD and n.")
        return [summaries, *_model(plan, design)]
    return [*_cells(recipe), *_scoring(plan), *_exclusions(plan), *_missing(plan, design), *_model(plan, design)]


def _reason(reason: str) -> str:
    return f"{reason[0].upper()}{reason[1:].rstrip('.')}. " if reason else ""


def _cells(recipe: Recipe) -> Iterator[DataDecision]:
    plan = recipe.plan
    if plan.participant:
        yield DataDecision("participant", "cells", "Participants are identified by:", ", ".join(plan.participant))
    else:
        yield DataDecision("participant", "cells", "Each row of the data is one participant.")
    for source in recipe.sources:
        key, name = source.expression.key, " and ".join(source.factors)
        if key == "group":
            yield DataDecision(key, "cells", f"The level of {name} is read from:", without_ids(plan.group, plan))
        elif key == "outcome":
            yield DataDecision(
                f"factors.{name}", "cells", f"The level of {name} is the one whose outcome was answered."
            )
        else:
            yield from _factor(key, name, plan.factors.get(name, Factor()), plan)
    for key, column in (("site", plan.site), ("batch", plan.batch)):
        if column:
            yield DataDecision(key, "cells", f"The {key} is read from:", column)


def _factor(key: str, name: str, factor: Factor, plan: DataPlan) -> Iterator[DataDecision]:
    for level, condition in factor.when.items():
        sentence = f"The level of {name} is {level} where this holds:"
        yield DataDecision(f"{key}.when.{level}", "cells", sentence, without_ids(condition, plan))
    if not factor.when:
        by_ids = factor.column in plan.participant or is_personal(factor.column)
        codes = "; ".join(
            f"{level} is coded {f'by {len(codes)} listed ids' if by_ids else ' or '.join(codes)}"
            for level, codes in factor.levels.items()
        )
        sentence = f"The level of {name}{f' ({codes})' if codes else ''} is read from:"
        yield DataDecision(key, "cells", sentence, without_ids(factor.column, plan) if factor.column else name)


def _recoding(key: str, recode: Recode, plan: DataPlan) -> DataDecision:
    changes = []
    if recode.missing:
        changes.append(f"{' or '.join(recode.missing)} counts as missing")
    if recode.labels:
        changes.append("answers are scored " + ", ".join(f"{text} = {to:g}" for text, to in recode.labels.items()))
    if recode.to:
        changes.append("each value is replaced by")
    where = f", where {without_ids(recode.where, plan)}" if recode.where else ""
    end = ":" if recode.to else "."
    sentence = f"{_reason(recode.reason)}In {recode.columns}{where}, {', and '.join(changes)}{end}"
    return DataDecision(key, "scoring", sentence, without_ids(recode.to, plan) if recode.to else "")


def _scoring(plan: DataPlan) -> Iterator[DataDecision]:
    for index, recode in enumerate(plan.recode):
        yield _recoding(f"recode.{index}", recode, plan)
    for columns, (low, high) in plan.scales.items():
        yield DataDecision(
            f"scales.{columns}", "scoring", f"Values of {columns} must lie between {low:g} and {high:g}."
        )
    for name, text in plan.compute.items():
        yield DataDecision(f"compute.{name}", "scoring", f"The value {name} is computed as:", without_ids(text, plan))
    if not plan.outcome:
        return
    if isinstance(plan.outcome, str):
        yield DataDecision("outcome", "scoring", "The outcome is scored as:", without_ids(plan.outcome, plan))
    else:
        for level, text in plan.outcome.items():
            sentence = f"The outcome for {level} is scored as:"
            yield DataDecision(f"outcome.{level}", "scoring", sentence, without_ids(text, plan))
    if plan.trials:
        sentence = f"A participant's score in a group is the {plan.trials} of the outcome over their remaining trials."
        yield DataDecision("trials", "scoring", sentence)


def _exclusions(plan: DataPlan) -> Iterator[DataDecision]:
    for index, rule in enumerate(plan.exclude):
        who = "Participants" if rule.people else "Trials"
        sentence = f"{_reason(rule.reason)}{who} are excluded if this holds, {_IF_MISSING[rule.if_missing]}:"
        yield DataDecision(f"exclude.{index}", "exclusion", sentence, without_ids(rule.people or rule.trials, plan))


def _missing(plan: DataPlan, design: Design) -> Iterator[DataDecision]:
    if plan.missing_codes:
        yield DataDecision(
            "missing_codes", "missing", f"In every column, {' or '.join(plan.missing_codes)} counts as missing."
        )
    lacks = "a score in each of their conditions" if design.within else "a score"
    covariate = ", or without a covariate," if plan.covariates else ""
    sentence = f"Participants without a group or without {lacks}{covariate} are left out and counted."
    yield DataDecision("missing", "missing", f"{sentence} Nothing is imputed unless the scoring says so.")


def _model(plan: DataPlan, design: Design) -> Iterator[DataDecision]:
    if plan.covariates:
        sentence = "Means are adjusted, with centred covariates and slopes that the groups share, for:"
        yield DataDecision(
            "covariates", "model", sentence, ", ".join(without_ids(text, plan) for text in plan.covariates)
        )
    if plan.correlation is not None and design.within:
        sentence = (
            f"Where only summaries are given, a participant's scores are taken to correlate {plan.correlation:g}."
        )
        yield DataDecision("correlation", "model", sentence)

"""A plan with its expressions parsed, its shorthands expanded and its factors matched to the design."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import reduce
from itertools import combinations, product

from coder.data.design import Design
from coder.data.rules.expressions import TRUE, Node, parse, parse_columns
from coder.data.settings import DataPlan, Exclusion, Factor, Recode
from coder.data.tidy import Needs
from coder.errors import UserError

Levels = Mapping[str, str]
PERSON, CELL = Node("person"), Node("cell")
_UNITS = {"person": PERSON, "participant": PERSON, "cell": CELL}
_NOT_CONDITIONS = frozenset({"+", "-", "/", "text", "day", "moment", "log", "left", "right", "part"})


@dataclass(frozen=True)
class Compiled:
    key: str
    """Its dotted place in the plan."""
    node: Node


@dataclass(frozen=True)
class LevelSource:
    """An expression whose values stand for levels of one or more factors."""

    expression: Compiled
    meanings: dict[str, Levels]

    @property
    def factors(self) -> list[str]:
        return list(next(iter(self.meanings.values())))


@dataclass(frozen=True)
class Recipe:
    plan: DataPlan
    design: Design
    participant: list[Compiled]
    site: Compiled | None
    batch: Compiled | None
    sources: list[LevelSource]
    outcomes: list[tuple[Levels, Compiled]]
    slots: list[Levels]
    """The levels that stand side by side in every row. A file with one score a row has one slot."""
    rules: list[tuple[Exclusion, Compiled]]
    covariates: dict[str, Compiled]
    scales: list[Compiled]
    needs: Needs
    numbers: dict[str, Compiled]
    labels: dict[str, Compiled]

    @property
    def reads_raw_data(self) -> bool:
        return bool(self.outcomes if self.needs.scores else self.numbers or self.labels)

    @property
    def expressions(self) -> list[Compiled]:
        return [
            *self.participant,
            *filter(None, (self.site, self.batch)),
            *(source.expression for source in self.sources),
            *(expression for _, expression in (*self.outcomes, *self.rules)),
            *self.covariates.values(),
            *self.scales,
            *self.numbers.values(),
            *(label for name, label in self.labels.items() if name not in self.design.factors),
        ]

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys(name for expression in self.expressions for name in expression.node.names))

    @property
    def outcome_names(self) -> list[str]:
        return list(
            dict.fromkeys(
                name
                for outcome in (*(each for _, each in self.outcomes), *self.numbers.values())
                for name in outcome.node.names
            )
        )

    @property
    def summarises_trials(self) -> bool:
        """Whether the outcome itself turns a person's rows into one value."""
        return bool(self.outcomes) and all(is_per_person(outcome.node) for _, outcome in self.outcomes)

    @property
    def compares_people(self) -> bool:
        """Whether one person's fate or score depends on the others, as with a cut-off in SDs."""
        return any(_compares_people(expression.node) for expression in self.expressions)


def loose_parts(node: Node) -> Iterator[Node]:
    """The names and summaries that no summary encloses."""
    if node.kind in {"name", "summary"}:
        yield node
    else:
        for arg in node.args:
            yield from loose_parts(arg)


def is_per_person(node: Node) -> bool:
    parts = list(loose_parts(node))
    return all(part.kind == "summary" and part.value[0] != "z" for part in parts) and any(
        PERSON in inner.args[2:] for part in parts for inner in part.walk() if inner.kind == "summary"
    )


def _compares_people(node: Node) -> bool:
    return any(part.kind == "summary" and PERSON not in part.args[2:] for part in node.walk())


@contextmanager
def _at(key: str) -> Iterator[None]:
    try:
        yield
    except UserError as error:
        place = tuple(int(step) if step.isdigit() else step for step in key.split(".", 1))
        raise UserError(f"{str(error).rstrip('.')}.", place=place) from None


class _Names:
    """What each recoded or computed name stands for, in terms of the files' columns."""

    def __init__(self, plan: DataPlan) -> None:
        self.meanings: dict[str, Node] = {}
        for index, recode in enumerate(plan.recode):
            with _at(f"recode.{index}"):
                columns = parse_columns(recode.columns)
                self.meanings |= {column.casefold(): self._recoded(column, recode) for column in columns}
        for name, text in plan.compute.items():
            self.meanings[name.strip("`").casefold()] = self.expression(f"compute.{name}", text).node

    def expression(self, key: str, text: str) -> Compiled:
        with _at(key):
            return Compiled(key, _expanded(parse(text), self.meanings))

    def column(self, name: str) -> Node:
        return _expanded(Node("name", value=name), self.meanings)

    def _recoded(self, column: str, recode: Recode) -> Node:
        old = new = self.column(column)
        if recode.missing:
            new = Node("blank", (new,), recode.missing)
        if recode.labels:
            new = Node("labels", (new,), recode.labels)
        if recode.to:
            new = _expanded(parse(recode.to), self.meanings | {"value": new})
        if recode.where:
            where = _expanded(parse(recode.where), self.meanings | {"value": old})
            new = Node("if", (Node("first", (where, Node("constant", value=0.0))), new, old))
        return Node("recoded", (new,), column)


def _expanded(node: Node, meanings: Mapping[str, Node]) -> Node:
    if node.kind == "unit" and node.value.casefold() in _UNITS:
        return _UNITS[node.value.casefold()]
    if node.kind in {"name", "unit"}:
        return meanings.get(node.value.casefold()) or Node("name", value=node.value)
    return Node(node.kind, tuple(_expanded(arg, meanings) for arg in node.args), node.value) if node.args else node


def compile_plan(plan: DataPlan, design: Design, needs: Needs) -> Recipe:
    _check_files(plan)
    names = _Names(plan)
    outcomes = _outcomes(plan, design, names)
    sources = _sources(plan, design, names, outcomes)
    sourced = {factor for source in sources for factor in source.factors}
    recipe = Recipe(
        plan,
        design,
        participant=[_identity("participant", text) for text in plan.participant],
        site=_identity("site", plan.site) if plan.site else None,
        batch=_identity("batch", plan.batch) if plan.batch else None,
        sources=sources,
        outcomes=outcomes,
        slots=list(_crossed(design, [factor for factor in design.factors if factor not in sourced]).values()),
        rules=[
            (rule, names.expression(f"exclude.{index}", rule.people or rule.trials))
            for index, rule in enumerate(plan.exclude)
        ],
        covariates={text.strip("`"): names.expression("covariates", text) for text in plan.covariates},
        scales=list(_scales(plan, names)),
        needs=needs,
        numbers={name: Compiled("compute", names.column(name)) for name in needs.numbers},
        labels={name: Compiled("compute", names.column(name)) for name in needs.labels},
    )
    if recipe.reads_raw_data:
        _check_people(recipe)
        _check_rules(recipe)
    return recipe


def _identity(key: str, text: str) -> Compiled:
    with _at(key):
        node = parse(text)
        if not node.names or any(part.kind == "summary" for part in node.walk()):
            raise UserError(f"'{text}' must name a column. Put a name that starts with a digit in `backticks`")
        return Compiled(key, node)


def _crossed(design: Design, factors: Sequence[str]) -> dict[str, Levels]:
    crossed = product(*(design.factors[factor] for factor in factors))
    return {"_".join(levels): dict(zip(factors, levels, strict=True)) for levels in crossed}


def _outcomes(plan: DataPlan, design: Design, names: _Names) -> list[tuple[Levels, Compiled]]:
    if isinstance(plan.outcome, str) or not plan.outcome:
        return [({}, names.expression("outcome", str(plan.outcome)))] if plan.outcome else []
    several = [factor for factor, levels in design.factors.items() if len(levels) > 1]
    subsets = [list(chosen) for size in range(1, len(several) + 1) for chosen in combinations(several, size)]
    subsets.sort(key=lambda chosen: not set(chosen) <= set(design.within))
    for factors in (*subsets, list(design.factors)):
        crossed = _crossed(design, factors)
        if set(crossed) == set(plan.outcome):
            return [(crossed[name], names.expression(f"outcome.{name}", plan.outcome[name])) for name in crossed]
    likely = _crossed(design, [factor for factor in design.factors if factor in design.within] or list(design.factors))
    raise UserError(
        f"data.outcome: {', '.join(plan.outcome)} are not all the levels of a factor, or of crossed factors. "
        f"Give one entry for each of: {', '.join(likely) or 'the groups, once the design has factors'}."
    )


def _sources(
    plan: DataPlan, design: Design, names: _Names, outcomes: list[tuple[Levels, Compiled]]
) -> list[LevelSource]:
    if unknown := [factor for factor in plan.factors if factor not in design.factors]:
        raise UserError(
            f"data.factors: '{unknown[0]}' is not a factor of the design. "
            f"Its factors are: {', '.join(design.factors) or 'none yet'}."
        )
    sources = [_factor_source(name, factor, design, names) for name, factor in plan.factors.items()]
    keyed = outcomes[0][0] if outcomes else {}
    left = [
        name for name in design.factors if name not in plan.factors and not (name in keyed and name in design.within)
    ]
    if plan.group and design.factors and not left:
        raise UserError("data.group: `factors` and `outcome` already give every factor. Remove `group`.")
    if plan.group and left:
        return [*sources, LevelSource(names.expression("group", plan.group), _crossed(design, left))]
    for name in left:
        if name in keyed:
            sources.append(_filled_source(name, design, outcomes))
        elif len(design.factors[name]) > 1:
            sources.append(_factor_source(name, Factor(), design, names))
    return sources


def _filled_source(factor: str, design: Design, outcomes: list[tuple[Levels, Compiled]]) -> LevelSource:
    """People are at the level whose outcome they answered."""

    def answered(level: str) -> Node:
        filled = [Node("filled", (outcome.node,)) for levels, outcome in outcomes if levels[factor] == level]
        return reduce(lambda one, other: Node("or", (one, other)), filled)

    levels = design.factors[factor]
    return LevelSource(
        Compiled("outcome", Node("when", tuple(map(answered, levels)), levels)), _crossed(design, [factor])
    )


def _factor_source(name: str, factor: Factor, design: Design, names: _Names) -> LevelSource:
    key, levels = f"factors.{name}", design.factors[name]
    if unknown := [level for level in (*factor.levels, *factor.when) if level not in levels]:
        raise UserError(
            f"data.{key}: '{unknown[0]}' is not a level of {name}. Write the level first and then what marks it "
            f"in the data. The levels are: {', '.join(levels)}."
        )
    if factor.when:
        if absent := [level for level in levels if level not in factor.when]:
            raise UserError(f"data.{key}: `when` has no condition for '{absent[0]}'. Give one for each level.")
        conditions = tuple(names.expression(key, factor.when[level]).node for level in levels)
        expression = Compiled(key, Node("when", conditions, levels))
    else:
        expression = names.expression(key, factor.column) if factor.column else Compiled(key, names.column(name))
    meanings: dict[str, Levels] = {}
    for level in levels:
        for code in factor.levels.get(level) or [level]:
            if meanings.setdefault(code, {name: level}) != {name: level}:
                raise UserError(f"data.{key}: '{code}' stands for two levels. Give each level its own codes.")
    return LevelSource(expression, meanings)


def _scales(plan: DataPlan, names: _Names) -> Iterator[Compiled]:
    for columns, (low, high) in plan.scales.items():
        with _at("scales"):
            if low >= high:
                raise UserError(f"the scale of {columns} must run from its lowest value to its highest")
            for column in parse_columns(columns):
                yield Compiled("scales", Node("bounded", (names.column(column),), (low, high)))


def _check_files(plan: DataPlan) -> None:
    for setting, column in (("site", plan.site), ("batch", plan.batch)):
        given = [bool(getattr(file, setting)) for file in plan.files]
        if any(given) and not all(given) and not column:
            raise UserError(f"data.files: {plan.files[given.index(False)].path} has no {setting}. Give every file one.")


def _check_people(recipe: Recipe) -> None:
    plan = recipe.plan
    in_rows = [factor for source in recipe.sources for factor in source.factors if factor in recipe.design.within]
    per_person = any(part is PERSON for expression in recipe.expressions for part in expression.node.walk())
    if not plan.participant and (in_rows or plan.trials or per_person):
        raise UserError("data.participant: people have several rows here, so name the column that tells them apart.")
    if plan.trials == "sum" and recipe.summarises_trials:
        raise UserError("data.trials: the outcome is already one value a person. Remove `trials`.")
    for source in recipe.sources:
        if _compares_people(source.expression.node) or CELL in source.expression.node.walk():
            raise UserError(f"data.{source.expression.key}: a level cannot depend on other people, or on the cell.")
    if taken := {"person", "cell", "score", "site", "batch"} & set(recipe.covariates):
        raise UserError(f"data.covariates: the name '{taken.pop()}' is taken. Give it another under `compute`.")


def _check_rules(recipe: Recipe) -> None:
    for _, rule in recipe.rules:
        if rule.node.kind in _NOT_CONDITIONS or not (rule.node.names or PERSON in rule.node.walk()):
            raise UserError(f"data.{rule.key}: a rule is a condition on columns, such as age < 18.")
        summaries = [part for part in rule.node.walk() if part.kind == "summary" and CELL not in part.args[2:]]
        if len(recipe.slots) > 1 and any("outcome" in summary.names for summary in summaries):
            raise UserError(
                f"data.{rule.key}: each level has its own outcome, so summarise it `per cell`, or name the columns."
            )


def items_of(node: Node) -> Iterator[Node]:
    """The columns that share the outcome's scale, because it is their mean or one of them."""
    if node.kind in {"name", "recoded"}:
        yield node
    elif node.kind in {"mean", "median", "first"}:
        for arg in node.args:
            yield from items_of(arg)
    elif node.kind == "summary" and node.value[0] == "mean" and node.args[1] is TRUE:
        yield from items_of(node.args[0])

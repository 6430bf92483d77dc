"""A person's choices become hypotheses that the engine can evaluate."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import pairwise

from coder.bayes.estimates import Estimates, from_summaries
from coder.bayes.hypotheses.hypothesis import Hypothesis
from coder.bayes.kinds import MinimalDifference, intervals
from coder.bayes.language import parse_hypotheses
from coder.data.design import Design
from coder.errors import UserError
from coder.models.means.original.reconstruct import Original, complete
from coder.record import Record
from coder.study.schema.study_file import Choice, StudyFile
from coder.study.storage.yamlfile import FieldError

# An interval that covers this share of what is possible leaves little room for a result outside it.
WIDE_SHARE = 0.25


class Term(Record):
    """A mean or a difference in the original, around which an interval is laid."""

    weights: dict[str, float]
    centre: float
    se: float


@dataclass(frozen=True)
class Specified:
    choice: Choice
    hypothesis: Hypothesis
    """For a minimal difference, its ordering: the gaps wait for the replication's SDs."""
    terms: tuple[Term, ...] = ()

    @property
    def rule(self) -> Hypothesis | MinimalDifference:
        if self.choice.kind == "minimal difference":
            return MinimalDifference(self.hypothesis, self.choice.gap, self.choice.between)
        return self.hypothesis

    @property
    def basis(self) -> str:
        """Where in the original it comes from. Empty if nothing says so: it may be the replicators' own rival."""
        return self.choice.basis or ("results" if self.terms else "theory" if self.choice.statements else "")

    def on(self, estimates: Estimates) -> Hypothesis:
        rule = self.rule
        return rule.resolve(estimates) if isinstance(rule, MinimalDifference) else rule


@contextmanager
def at(*place: str | int) -> Iterator[None]:
    """Say where in `study.yaml` an error belongs."""
    try:
        yield
    except FieldError as error:
        raise FieldError((*place, *error.place), str(error)) from None
    except UserError as error:
        raise FieldError(place, str(error)) from None


def _known(design: Design) -> str:
    return f"The groups are: {', '.join(design.cells)}" if design.cells else "First fill in design > factors"


def require_groups(names: Sequence[str], design: Design) -> None:
    if unknown := [name for name in names if name not in design.cells]:
        raise UserError(f"'{unknown[0]}' is not a group. {_known(design)}.")


def original_of(study: StudyFile) -> Original:
    for name in study.original.descriptives:
        if name not in study.design.cells:
            raise FieldError(
                ("original", "descriptives", name),
                f"'{name}' is not a group, so remove or rename it among the original's means. {_known(study.design)}.",
            )
    with at("original", "reconstruct"):
        return complete(study.design, study.original.descriptives, study.original.reconstruct)


def original_means(original: Original) -> dict[str, float]:
    return {name: group.mean for name, group in original.groups.items() if group.mean is not None}


def original_estimates(study: StudyFile) -> Estimates:
    original = original_of(study)
    columns = [[getattr(group, what) for group in original.groups.values()] for what in ("mean", "sd", "n")]
    if any(None in column for column in columns) or (study.design.within and original.correlation() is None):
        raise UserError(
            "with_original needs the original's mean, SD and n for every group, and paired tests for a within factor."
        )
    return from_summaries(
        list(original.groups),
        *columns,
        unequal_variances=study.design.unequal_variances,
        blocks=study.design.blocks,
        correlation=original.correlation(),
    )


def parse_one(formula: str, design: Design) -> Hypothesis:
    if not design.cells:
        raise UserError("there are no groups yet. First fill in design > factors.")
    first, *others = parse_hypotheses(formula, list(design.cells))
    if others:
        raise UserError("';' separates hypotheses. Give each its own entry, or join their parts with '&'.")
    return first


def _needed(original: Original, name: str, what: str) -> float:
    value: float | None = getattr(original.groups[name], what)
    if value is None:
        raise UserError(
            f"an interval needs the original's {what} of '{name}'. "
            "Give it under original > descriptives, or reconstruct it from a reported test."
        )
    return value


def interval_terms(choice: Choice, design: Design, original: Original) -> list[Term]:
    require_groups([*choice.groups, *(name for pair in choice.pairs for name in pair)], design)
    groups = choice.groups or list(design.cells)
    if choice.kind == "mean intervals":
        return [
            Term(
                weights={name: 1},
                centre=_needed(original, name, "mean"),
                se=_needed(original, name, "sd") / math.sqrt(_needed(original, name, "n")),
            )
            for name in groups
        ]
    pairs = choice.pairs or list(pairwise(groups))
    if not pairs or any(first == second for first, second in pairs):
        raise UserError("a difference needs two different groups.")
    return [
        Term(
            weights={first: 1, second: -1},
            centre=_needed(original, first, "mean") - _needed(original, second, "mean"),
            se=original.difference_se(first, second),
        )
        for first, second in pairs
    ]


def specify(choice: Choice, design: Design, original: Original, frozen: Sequence[Term] = ()) -> Specified:
    """`frozen` are the terms of a registration, which count even if a later release would reconstruct others."""
    if choice.formula:
        with at("formula"):
            specified = Specified(choice, parse_one(choice.formula, design))
            specified.rule  # noqa: B018 - a minimal difference checks here that its formula is an ordering
        if choice.kind == "ordering" and (specified.hypothesis.has_equality or specified.hypothesis.intervals):
            raise UserError("an ordering has no equalities or intervals. Use the kind 'free'.")
    else:
        if not design.cells:
            raise UserError("there are no groups yet. First fill in design > factors.")
        terms = tuple(frozen or interval_terms(choice, design, original))
        around = [(term.weights, term.centre, term.se) for term in terms]
        specified = Specified(choice, intervals(around, list(design.cells), choice.level / 100), terms)
    # Limits that were typed are taken to be the original's too, unless the study says otherwise.
    if choice.with_original and (choice.basis == "results" or (specified.hypothesis.intervals and not choice.basis)):
        raise FieldError(
            ("with_original",),
            "this hypothesis comes from the original's results, so multiplying in the original's Bayes factor "
            "would count those data twice. Remove with_original.",
        )
    return specified


def specify_all(study: StudyFile, frozen: Mapping[str, Sequence[Term]] | None = None) -> dict[str, Specified]:
    original, specified = original_of(study), {}
    for index, choice in enumerate(study.hypotheses):
        with at("hypotheses", index):
            specified[choice.name] = specify(choice, study.design, original, (frozen or {}).get(choice.name, ()))
    return specified


def evaluated_with(study: StudyFile, name: str) -> list[str]:
    """The hypotheses that share a prior with this one, itself included."""
    return next((rivals.hypotheses for rivals in study.comparisons if name in rivals.hypotheses), [name])


@dataclass(frozen=True)
class Appraisal:
    """What can be said of a hypothesis before there are data."""

    contradicted: list[str] | None
    """The inequalities that the original's own means break, which is how a reversed scale shows. None if unknown."""
    scale_share: float | None
    """The largest share of what is possible on the response scale that one of its intervals covers."""
    allows_no_effect: bool
    """Whether its intervals hold when all groups are equal."""

    @property
    def too_wide(self) -> bool:
        return self.allows_no_effect or (self.scale_share or 0) > WIDE_SHARE


def appraise(hypothesis: Hypothesis, design: Design, original: Original) -> Appraisal:
    means = original_means(original)
    known = all(name in means for name in hypothesis.mentioned)
    # Observed means are never exactly equal, so they cannot contradict an equality.
    broken = [text for text in hypothesis.violations(means) if "=" not in text] if known else None
    spans = [(span, sum(map(abs, span.weights.values()))) for span in hypothesis.intervals]
    shares = [
        (span.high - span.low) / (reach * (design.scale[1] - design.scale[0])) for span, reach in spans if design.scale
    ]
    # A common value x fits an interval if low < x * (sum of weights) < high.
    lowest, highest = -math.inf, math.inf
    for span, _ in spans:
        if total := sum(span.weights.values()):
            low, high = sorted((span.low / total, span.high / total))
            lowest, highest = max(lowest, low), min(highest, high)
        elif not span.low < 0 < span.high:
            highest = -math.inf
    compares_groups = bool(spans) and len(hypothesis.mentioned) > 1
    return Appraisal(broken, max(shares, default=None), compares_groups and lowest < highest)

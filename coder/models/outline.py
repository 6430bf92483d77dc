"""What a person can say about a model: which of the original's figures it takes, and what can be assumed."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from coder.data.design import Design
from coder.data.settings import DataPlan
from coder.models.counts.model import Counts
from coder.models.formula.predictors import Predictors
from coder.models.printed import PrintedOriginal
from coder.models.protocol import Brief, ModelSettings
from coder.models.ranks.model import Ranks
from coder.models.regression.assumed import participant_column
from coder.models.regression.model import FormulaSettings, Regression

_MEASURES = {"units": ["b", "beta"], "standardised": ["beta"], "log odds": ["b", "odds_ratio"], "correlation": ["r"]}


@dataclass(frozen=True)
class Outline:
    section: Literal["descriptives", "estimates"]
    """Where the original's figures stand."""
    names: list[str]
    measures: list[str]
    """The settings that can hold the figure of each name, the usual one first."""
    needs_scores: bool
    variables: list[str]
    """The columns or computed names that the model reads, apart from the design's factors."""
    numeric_predictors: list[str] = field(default_factory=list)
    random_effects: dict[str, list[str]] = field(default_factory=dict)
    """For each grouping factor."""
    predictors: list[str] = field(default_factory=list)
    simple_slopes: list[str] = field(default_factory=list)
    """Those of the names that follow from the coefficients."""
    person: str | None = None
    """The grouping factor that is the participant."""
    assumes_variances: bool = False
    """Whether a design analysis can work out its standard errors from assumed SDs."""
    has_residual_sd: bool = False


def outline(settings: ModelSettings, design: Design, participant: Sequence[str] = ()) -> Outline:
    """It rests on the settings and the factors alone, so it is there while the rest of the claim is at fault."""
    model = settings.model(Brief(Design(factors=design.factors), data=DataPlan(participant=list(participant))))
    original, needs = model.original, model.needs
    variables = [name for name in (*needs.numbers, *needs.labels) if name not in design.factors]
    if not isinstance(original, PrintedOriginal):
        measures = {Counts: ["percent", "count"], Ranks: ["median", "mean"]}.get(type(model), ["mean"])
        return Outline("descriptives", list(design.cells), measures, needs.scores, variables)
    kinds = dict.fromkeys(metric.kind for metric in original.metrics.values())
    measures = list(dict.fromkeys(measure for kind in kinds for measure in _MEASURES[kind]))
    found = Outline("estimates", list(original.metrics), measures, needs.scores, [] if model.lacking else variables)
    return _with_formula(found, model) if isinstance(model, Regression) else found


def _with_formula(found: Outline, model: Regression) -> Outline:
    equation = model.equation
    effects: dict[str, list[str]] = {}
    for term in equation.formula.random:
        own = Predictors(term.effects, equation.levels, equation.contrasts).names
        effects.setdefault(":".join(term.grouping), []).extend(own)
    predictors = [each.name for each in equation.formula.predictors]
    return replace(
        found,
        numeric_predictors=[name for name in predictors if name not in equation.levels],
        random_effects=effects,
        predictors=predictors,
        simple_slopes=[each.name for each in equation.margins if each.slope_of],
        assumes_variances=True,
        has_residual_sd=equation.family == "gaussian",
        person=participant_column(equation, model.brief),
    )


def formula_of(settings: ModelSettings) -> str:
    return settings.formula if isinstance(settings, FormulaSettings) else ""

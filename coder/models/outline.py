"""What a person can say about a model: which of the original's figures it takes, and what can be assumed."""

from dataclasses import dataclass, field
from typing import Literal

from coder.data.design import Design
from coder.models.counts.model import Counts
from coder.models.formula.predictors import Predictors
from coder.models.printed import PrintedOriginal
from coder.models.protocol import Brief, ModelSettings
from coder.models.ranks.model import Ranks
from coder.models.regression.model import Regression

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


def outline(settings: ModelSettings, design: Design) -> Outline:
    """It rests on the settings and the factors alone, so it is there while the rest of the claim is at fault."""
    model = settings.model(Brief(Design(factors=design.factors)))
    original, needs = model.original, model.needs
    variables = [name for name in (*needs.numbers, *needs.labels) if name not in design.factors]
    if not isinstance(original, PrintedOriginal):
        measures = {Counts: ["percent", "count"], Ranks: ["median", "mean"]}.get(type(model), ["mean"])
        return Outline("descriptives", list(design.cells), measures, needs.scores, variables)
    kinds = dict.fromkeys(metric.kind for metric in original.metrics.values())
    measures = list(dict.fromkeys(measure for kind in kinds for measure in _MEASURES[kind]))
    found = Outline("estimates", list(original.metrics), measures, needs.scores, [] if model.lacking else variables)
    if isinstance(model, Regression):
        equation = model.equation
        for term in equation.formula.random:
            effects = Predictors(term.effects, equation.levels, equation.contrasts).names
            found.random_effects.setdefault(":".join(term.grouping), []).extend(effects)
        found.predictors.extend(each.name for each in equation.formula.predictors)
        found.numeric_predictors.extend(name for name in found.predictors if name not in design.factors)
    return found

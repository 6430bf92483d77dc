"""Hypotheses as the page shows them: offers to start from, and the reading of one that is being written."""

from contextlib import suppress
from dataclasses import asdict
from itertools import count
from typing import Any

from fastapi import APIRouter

from coder.bayes.hypotheses.chains import spaced
from coder.bayes.language import Hypothesis
from coder.coding.claims.offers import offer_formulas
from coder.coding.claims.predictions import draft_ordering
from coder.errors import UserError, at
from coder.models.protocol import Model
from coder.study.claims.appraisal import appraise
from coder.study.claims.modelled import modelled
from coder.study.claims.phrasing import planned_reading
from coder.study.claims.plots import plot_of
from coder.study.claims.prospects import support_without_effect
from coder.study.claims.specified import Specified, key_effect, parse_one, specify
from coder.study.coders import statements_of
from coder.study.plain import plain
from coder.study.schema.claim import Choice
from coder.web.operations import as_choice
from coder.web.problems import problem
from coder.web.session import MainCoder
from coder.web.views.original_result import spans_of

router = APIRouter()


def _found_effect(model: Model) -> str:
    with suppress(UserError):
        return effect.text if (effect := key_effect(model)) else ""
    return ""


def _meaning(formula: str, model: Model) -> set[object]:
    """The same for a < b as for b > a."""
    with suppress(UserError):
        steps = parse_one(formula, model).constraints
        return {(frozenset(step.weights.items()), step.constant, step.is_equality) for step in steps}
    return {formula}


@router.get("/offers")
def offers(session: MainCoder, claim: int) -> Any:
    study, model = session.study, session.model(claim)
    design, names = model.brief.design, [choice.name for choice in study.hypotheses]
    cells = {name: cell for name, cell in design.cells.items() if name in model.meanings}
    coded = statements_of(session.folder, session.coder, study.original.study)
    expectations = [one for one in coded if one.kind == "expectation" and one.accepted]
    formulas = [asdict(offer) for offer in offer_formulas(cells, model.original.values)]
    if not any(not offer["null"] for offer in formulas) and (effect := _found_effect(model)):
        formulas.insert(0, {"label": "What the key test found", "formula": effect, "kind": "ordering", "null": False})
    taken = [_meaning(choice.formula, model) for choice in study.claims[claim].hypotheses if choice.kind == "ordering"]
    return {
        "name": next(name for n in count(1) if (name := f"H{n}") not in names),
        "drafts": {one.key: draft_ordering(one.text, cells, design.outcome) for one in expectations if cells},
        "formulas": [offer | {"taken": _meaning(offer["formula"], model) in taken} for offer in formulas],
    }


def _in_the_originals_units(one: Specified, model: Model) -> Hypothesis | None:
    """A minimal difference has its gaps from the original's SDs here. None if those are not known."""
    if one.choice.kind != "minimal difference":
        return one.hypothesis
    with suppress(UserError):
        return one.on(model.original.estimates(one.hypothesis.mentioned))
    return None


def reading(model: Model, choice: Choice) -> dict[str, Any]:
    specified = specify(choice, model)
    hypothesis, shown = specified.hypothesis, planned_reading(specified, model)
    resolved, appraisal = _in_the_originals_units(specified, model), appraise(hypothesis, model)
    return asdict(appraisal) | {
        "tokens": list(spaced(shown.tokens)),
        "words": shown.words,
        "notes": hypothesis.notes,
        "is_ordering": not (hypothesis.has_equality or hypothesis.intervals),
        "only_equalities": all(step.is_equality for step in hypothesis.constraints),
        "short_of_gap": resolved and appraise(resolved, model).contradicted,
        "plot": plain(plot_of(resolved or hypothesis, spans_of(model), judged=resolved is not None)),
    }


@router.get("/hypotheses")
def hypotheses(session: MainCoder) -> Any:
    """Of every claim, by name."""
    found = {}
    for index, claim in enumerate(session.study.claims):
        for place, choice in enumerate(claim.hypotheses):
            try:
                model = session.model(index)
                with at("claims", index, "hypotheses", place):
                    found[choice.name] = reading(model, choice)
            except UserError as error:
                found[choice.name] = {"problem": problem(error)}
    return found


@router.post("/hypothesis")
def trial(session: MainCoder, claim: int, choice: dict[str, Any]) -> Any:
    """The reading of a hypothesis that is not in the study. Nothing is saved."""
    return reading(session.model(claim), as_choice(choice))


@router.post("/chance")
def chance_without_effect(session: MainCoder, claim: int, choice: dict[str, Any]) -> float | None:
    """How often the planned sample would support this hypothesis alone if there were no effect."""
    session.check_claim(claim)
    study, alone = session.study, as_choice(choice | {"secondary": False})
    claims = [
        one.model_copy(update={"hypotheses": [alone] * (index == claim), "comparisons": []})
        for index, one in enumerate(study.claims)
    ]
    return support_without_effect([modelled(study.model_copy(update={"claims": claims}))[claim]], alone.name)

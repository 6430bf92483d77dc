"""Hypotheses as the page shows them: offers to start from, and the reading of one that is being written."""

from dataclasses import asdict
from typing import Any

from coder.bayes.hypotheses.chains import spaced
from coder.bayes.hypotheses.lexer import written_name
from coder.coding.claims.offers import offer_formulas
from coder.coding.claims.predictions import draft_ordering
from coder.errors import UserError
from coder.study.claims.specified import appraise, original_means, original_of, specify
from coder.study.prospects import support_without_effect
from coder.study.schema.statements import Coding
from coder.study.schema.study_file import Choice, StudyFile
from coder.study.storage import yamlfile
from coder.study.storage.yamlfile import Document
from coder.web.messages import cause


def offers(study: StudyFile, coding: Coding) -> dict[str, Any]:
    cells = study.design.cells
    expectations = {name: one for name, one in coding.root.items() if one.kind == "expectation" and one.accepted}
    return {
        "names": {name: written_name(name) for name in cells},
        "drafts": {name: draft_ordering(one.text, cells, study.design.outcome) for name, one in expectations.items()},
        "formulas": [asdict(offer) for offer in offer_formulas(cells, original_means(original_of(study)))],
    }


def reading(study: StudyFile, choice: Choice) -> dict[str, Any]:
    try:
        original = original_of(study)
        hypothesis = specify(choice, study.design, original).hypothesis
    except UserError as error:
        return {"problem": cause(error)}
    appraisal, means = appraise(hypothesis, study.design, original), original_means(original)
    return {
        "tokens": list(spaced(hypothesis.tokens())),
        "plain": hypothesis.plain(),
        "mentioned": hypothesis.mentioned,
        "notes": hypothesis.notes,
        "has_equality": hypothesis.has_equality,
        "intervals": [interval._asdict() for interval in hypothesis.intervals],
        "constraints": [
            {
                "weights": dict(one.weights),
                "sides": [dict(one.left.weights), dict(one.right.weights)],
                "equality": one.is_equality,
                "holds": one.margin(means) > 0 if one.weights.keys() <= means.keys() else None,
            }
            for one in hypothesis.constraints
        ],
        **asdict(appraisal),
        "too_wide": appraisal.too_wide,
    }


def _with_only(document: Document[StudyFile], choice: dict[str, Any]) -> StudyFile:
    return yamlfile.edited(document, lambda values: values.update(hypotheses=[choice], comparisons=None)).value


def trial(document: Document[StudyFile], choice: dict[str, Any]) -> dict[str, Any]:
    """The reading of a hypothesis that is not in the study. Nothing is saved."""
    try:
        study = _with_only(document, choice)
    except UserError as error:
        return {"problem": cause(error)}
    return reading(study, study.hypotheses[0])


def chance_without_effect(document: Document[StudyFile], choice: dict[str, Any]) -> float | None:
    study = _with_only(document, choice)
    return support_without_effect(study, study.hypotheses[0].name)

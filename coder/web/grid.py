"""The original's numbers as the page shows them: the completed grid, its checks, and the evidence of the key test."""

from typing import Any

from coder.bayes.formatting import from_log10
from coder.errors import UserError
from coder.models.means.original.reconstruct import reproduce
from coder.study.claims.key_result import key_effect, original_evidence, why_no_evidence
from coder.study.claims.specified import original_of
from coder.study.schema.study_file import StudyFile
from coder.web.messages import cause


def completed(study: StudyFile) -> dict[str, Any]:
    try:
        original = original_of(study)
    except UserError as error:
        return {"problem": cause(error)}
    checks = [
        reproduce(original, study.design, item.test, item.groups, effect=item.effect, against=item.against).to_dict()
        if item.test
        else None
        for item in study.original.reconstruct
    ]
    return {**original.to_dict(), "checks": checks}


def _effect_problem(study: StudyFile) -> str:
    try:
        key_effect(study)
    except UserError as error:
        return cause(error)
    return ""


def evidence(study: StudyFile) -> dict[str, Any]:
    about_effect = {"effect_problem": _effect_problem(study)}
    try:
        found = original_evidence(study)
    except UserError as error:
        return about_effect | {"problem": "" if about_effect["effect_problem"] else cause(error)}
    if found is None:
        return about_effect | {"problem": why_no_evidence(study) if study.original.result.test else ""}
    return about_effect | {
        "face_value": from_log10(found.log10_face_value),
        "mitigated": from_log10(found.log10_mitigated),
        "upper_bound": from_log10(found.log10_upper_bound),
        "models": [
            (
                model.name.capitalize(),
                "ruled out" if model.log10_bf is None else from_log10(model.log10_bf),
                f"{model.posterior_weight:.0%}",
            )
            for model in found.models
        ],
        "notes": [found.convention, *found.notes],
    }

"""A study of one claim may write that claim's settings at the top. Several claims share a design written there."""

from typing import Any

from coder.errors import Place
from coder.models.finding import Assumptions, Finding

_WHOLE = ("design", "model", "hypotheses", "comparisons")
_IN_PART = {"original": tuple(Finding.model_fields), "planning": tuple(Assumptions.model_fields)}
_SHARED = ("design", "planning")


def split_off_claim(values: dict[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """The study's own values, and those at the top that belong to a claim."""
    study = {key: value for key, value in values.items() if key not in _WHOLE}
    claim = {key: values[key] for key in _WHOLE if key in values}
    for section, keys in _IN_PART.items():
        if isinstance(settings := values.get(section), dict):
            study[section] = {key: value for key, value in settings.items() if key not in keys}
            claim[section] = {key: value for key, value in settings.items() if key in keys}
    return study, claim


def with_claims(values: dict[str, Any]) -> dict[str, Any]:
    study, top = split_off_claim(values)
    claims = study.get("claims")
    if not claims:
        return {**study, "claims": [top]}
    if stray := [key for key, value in top.items() if key not in _SHARED and _says_something(value)]:
        what = "the original's result" if stray[0] == "original" else f"'{stray[0]}'"
        raise ValueError(f"the study lists claims, so {what} cannot stand at the top. Move it into its claim")
    return {**study, "claims": [_with_shared(claim, top) for claim in claims]} if isinstance(claims, list) else study


def _says_something(value: Any) -> bool:
    return any(map(_says_something, value.values())) if isinstance(value, dict) else bool(value)


def _with_shared(claim: Any, top: dict[str, Any]) -> Any:
    if not isinstance(claim, dict):
        return claim
    merged = dict(claim)
    for section in _SHARED:
        shared, own = top.get(section) or {}, claim.get(section) or {}
        if not isinstance(shared, dict):
            merged[section] = shared
        elif isinstance(own, dict):
            merged[section] = {**shared, **{key: value for key, value in own.items() if value is not None}}
    return merged


def as_written(place: Place, values: dict[str, Any]) -> Place:
    """Where a setting of a claim stands in a file with these values."""
    if len(place) < 2 or place[0] != "claims":
        return place
    claims, index, within = values.get("claims"), place[1], place[2:]
    if not claims:
        return within
    if not (within and within[0] in _SHARED and isinstance(index, int)):
        return place
    return within if _holds(values, within[:2]) and not _holds(claims[index], within[:2]) else place


def _holds(values: Any, place: Place) -> bool:
    for step in place:
        values = values.get(step) if isinstance(values, dict) else None
    return values is not None

"""What differs from a registered plan, found by comparison."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from coder.data.settings import DataFile
from coder.models.precision import VALUES_ONLY
from coder.study.registry.plan import Plan
from coder.study.schema.claim import Choice

# Neither a new title nor the arrival of data departs from the plan.
_FREE_TO_CHANGE = {"format", "title", "authors", "notice", "form", "coder", "report", "answers.data_status"}
_DECIDES_RESULTS = (
    "claims",
    "model",
    "design",
    "hypotheses",
    "comparisons",
    "analysis",
    "data",
    "original.descriptives",
    "original.estimates",
    "original.recon",
)
_SECTIONS = {"answers": "Answer", "data": "Data handling", "hypotheses": "Hypothesis", "planning": "Design analysis"}


@dataclass(frozen=True)
class Deviation:
    key: str
    """Its reason goes in `study.yaml`, under report > reasons > this key."""
    what: str
    registered: str
    now: str
    reason: str = ""

    @property
    def decides_results(self) -> bool:
        return self.key.startswith(_DECIDES_RESULTS)


def _entries(plan: Plan) -> dict[str, Any]:
    """With several claims, a claim's settings have its name in front. Hypotheses have names of their own."""
    whole = plan.model_dump(mode="json", by_alias=True, context=VALUES_ONLY)
    study = whole["study"] | {"hypotheses": {choice.name: choice for choice in plan.study.hypotheses}}
    claims = study.pop("claims")
    entries = {"coding": whole["expectations"], "paper": whole["paper_sha256"]} | _settings(study)
    entries |= {f"script.{name}": f"SHA-256 {digest[:16]}…" for name, digest in plan.file_hashes.items()}
    for claim in claims:
        name, _ = claim.pop("name"), claim.pop("hypotheses")
        own = {key: value for key, value in _settings(claim).items() if value or not key.startswith("data.")}
        entries |= own if len(claims) == 1 else {f"claims.{name}.{key}": value for key, value in own.items()}
    return {key: value for key, value in entries.items() if key not in _FREE_TO_CHANGE}


def _settings(sections: dict[str, Any]) -> dict[str, Any]:
    entries: dict[str, Any] = {}
    for section, value in sections.items():
        if section not in _FREE_TO_CHANGE:
            in_parts = isinstance(value, dict) and section != "model"
            entries |= {f"{section}.{key}": part for key, part in value.items()} if in_parts else {section: value}
    return entries


def _said(value: Any) -> str:
    if isinstance(value, Choice):
        return _said(value.model_dump(exclude_defaults=True, exclude={"name"}))
    if isinstance(value, Mapping):
        given = {key: part for key, part in value.items() if part not in (None, "", [], {})}
        parts = (
            f"{key} ({_said(part)})" if isinstance(part, dict) else f"{key}: {_said(part)}"
            for key, part in given.items()
        )
        return ", ".join(parts) or "none"
    if isinstance(value, list | tuple):
        return ("; " if any(isinstance(item, dict) for item in value) else ", ").join(map(_said, value)) or "none"
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "none" if value in (None, "") else f"{value:.12g}" if isinstance(value, float) else str(value)


def _data_steps(plan: Plan, key: str) -> list[str]:
    """In the words of the documents, because a rule as written may list participants' ids."""
    model = plan.claims()[0].model
    steps = model.brief.data.describe(model.brief.design, model.needs)
    wanted = key.removeprefix("data.")
    return [
        f"{step.sentence} {step.rule}." if step.rule else step.sentence
        for step in steps
        if step.key.split(".")[0] == wanted
    ]


def _only_differences(old: Any, new: Any) -> tuple[Any, Any]:
    if isinstance(old, list) and isinstance(new, list) and all(isinstance(item, dict | str) for item in old + new):
        trimmed = [item for item in old if item not in new], [item for item in new if item not in old]
    elif isinstance(old, dict) and isinstance(new, dict):
        trimmed = tuple(
            {key: part for key, part in a.items() if b.get(key) != part} for a, b in ((old, new), (new, old))
        )  # type: ignore[assignment]
    else:
        return old, new
    return trimmed if any(trimmed) else (old, new)


def _shown(key: str, plans: tuple[Plan, Plan], old: Any, new: Any) -> tuple[str, str]:
    if key.startswith("data."):
        before, after = (
            " ".join(steps) or "none" for steps in _only_differences(*(_data_steps(p, key) for p in plans))
        )
        return before, after if after != before else "Changed in a detail that is not printed, such as a list of ids."
    if key == "paper":
        return f"SHA-256 {old[:12]}…", f"SHA-256 {new[:12]}…"
    if key in ("coding", "original.descriptives", "original.estimates", "original.reconstruct"):
        old, new = _only_differences(old, new)
    return _said(old), _said(new)


def _label(key: str) -> str:
    section, _, setting = key.partition(".")
    if section == "script":
        return f"Analysis script {setting}"
    name = _SECTIONS.get(section, section.capitalize())
    return f"{name} {setting}" if section == "hypotheses" else f"{name}: {setting.replace('_', ' ')}".removesuffix(": ")


def changes(registered: Plan, current: Plan) -> list[Deviation]:
    before, after = _entries(registered), _entries(current)
    # A bundle leaves the PDF out, and that is no change of plan.
    after["paper"] = after["paper"] or before["paper"]
    return [
        Deviation(key, _label(key), *_shown(key, (registered, current), before.get(key), after.get(key)))
        for key in before | after
        if before.get(key) != after.get(key)
    ]


def file_deviations(files: Sequence[DataFile]) -> Iterator[Deviation]:
    """Files are named after registering, so their own settings could otherwise change the analysis unseen."""
    altered = [
        *(f"{name} is read from {other} in {file.path}" for file in files for name, other in file.columns.items()),
        *(f"{name} is taken as missing in {file.path}" for file in files for name in file.absent),
    ]
    if altered:
        yield Deviation("files.columns", "Data columns", "As the plan names them", "; ".join(altered))

"""Renaming, adding and removing factors and their levels, with everything that names them."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import product
from typing import Any

from coder.bayes.language import written_name
from coder.errors import UserError
from coder.study.claims.modelled import model_of
from coder.study.editing.changes import revise
from coder.study.editing.formulas import followed
from coder.study.editing.hypotheses import drop_hypotheses
from coder.study.schema.study_file import StudyFile
from coder.study.storage.folder import StudyFolder

Values = dict[str, Any]
Names = Mapping[str, str]
"""Each old name that is still there, with its new one."""


@dataclass(frozen=True)
class Regrouping:
    """What becomes of one factor."""

    factor: str
    """Its name until now. Empty for a new factor."""
    name: str
    levels: Sequence[tuple[str, str]]
    """Each level's name until now, empty for a new one, with its name from now on. No levels: remove the factor."""

    @property
    def kept(self) -> Names:
        return {old: new for old, new in self.levels if old}

    def factors(self, old: Mapping[str, list[str]]) -> dict[str, list[str]]:
        own = [(self.name, [new for _, new in self.levels])] if self.levels else []
        entries = [each for entry in old.items() for each in (own if entry[0] == self.factor else [entry])]
        return dict(entries if self.factor else [*entries, *own])

    def groups(self, old: Mapping[str, list[str]]) -> Names:
        """A group that is split or merged is no longer the group that it was."""
        if not self.factor:
            only = [new for _, new in self.levels] if len(self.levels) == 1 else []
            return {"_".join(cell): "_".join([*cell, level]) for cell in product(*old.values()) for level in only}
        at, found = list(old).index(self.factor), {}
        for cell in product(*old.values()):
            if cell[at] in self.kept:
                found["_".join(cell)] = "_".join([*cell[:at], self.kept[cell[at]], *cell[at + 1 :]])
            elif not self.levels and len(old[self.factor]) == 1 < len(old):
                found["_".join(cell)] = "_".join([*cell[:at], *cell[at + 1 :]])
        return found

    def among(self, factors: Sequence[str]) -> list[str]:
        return [self.name if name == self.factor else name for name in factors if self.levels or name != self.factor]


def _rekeyed(entries: Values, names: Names) -> Values:
    return {names[name]: value for name, value in entries.items() if name in names}


def _renamed(listed: Sequence[str], names: Names) -> list[str]:
    return [names[name] for name in listed if name in names]


def _parameters(study: StudyFile, index: int) -> list[str]:
    with suppress(UserError):
        return list(model_of(study, index).meanings)
    return list(study.claims[index].design.cells)


def _coefficients(names: Sequence[str], change: Regrouping) -> Names:
    """Names such as `load[high-low]` and `load[high-low]:age` hold the factor and its levels."""
    found = {}
    for name in names:
        own = re.search(rf"(?<![^:]){re.escape(change.factor)}\[(.*?)\]", name)
        if not own:
            found[name] = name
            continue
        insides = {
            **change.kept,
            **{f"{a}-{b}": f"{x}-{y}" for (a, x), (b, y) in product(change.kept.items(), repeat=2)},
        }
        if own[1] in insides:
            found[name] = f"{name[: own.start()]}{change.name}[{insides[own[1]]}]{name[own.end() :]}"
    return found


def _follow_original(original: Values, change: Regrouping, known: Sequence[str], names: Names) -> list[str]:
    lost = [
        f"The original's numbers for {name} were removed." for name in original["descriptives"] if name not in names
    ]
    for setting in original.keys() & {"descriptives", "estimates"}:
        original[setting] = _rekeyed(original[setting], names)
    effect = followed(original["result"]["effect"], known, names)
    original["result"]["effect"] = effect
    tests = []
    for test in original["reconstruct"]:
        # One that compared all groups must not come to mean other groups.
        compared = test["groups"] or known
        if all(name in names for name in compared) and len(change.among(test["effect"])) == len(test["effect"]):
            grew = not test["groups"] and len(change.levels) > len(change.kept) and bool(change.factor)
            groups = _renamed(compared if grew else test["groups"], names)
            halfway, effect = _renamed(test["halfway"], names), change.among(test["effect"])
            tests.append(test | {"groups": groups, "halfway": halfway, "effect": effect})
        else:
            lost.append(f"{test['test'] or 'An effect size'} no longer fits the groups, and was removed.")
    original["reconstruct"] = tests
    return lost


def _follow_hypotheses(claim: Values, change: Regrouping, known: Sequence[str], names: Names) -> list[str]:
    gone, notes = [], []
    for choice in claim["hypotheses"]:
        new = {
            "formula": followed(choice["formula"], known, names),
            "groups": _renamed(choice["groups"], names),
            "pairs": [pair for old in choice["pairs"] if len(pair := _renamed(old, names)) == 2],
            "effect": change.among(choice["effect"]),
        }
        if any(choice[setting] and not new[setting] for setting in new):
            gone.append(choice["name"])
            notes.append(f"{choice['name']} was about groups that are gone, and was removed.")
        elif new["formula"] != followed(choice["formula"], known, {name: names.get(name, name) for name in known}):
            notes.append(f"{choice['name']} is now {new['formula']}.")
        choice.update(new)
    drop_hypotheses(claim, gone)
    return notes


def _follow_data(data: Values, change: Regrouping, groups: Names, others: Sequence[str]) -> None:
    """`others` are the levels of the other factors."""
    if isinstance(data["outcome"], dict):
        data["outcome"] = _rekeyed(data["outcome"], {**{name: name for name in others}, **change.kept, **groups})
    if change.factor not in data["factors"]:
        return
    source = data["factors"].pop(change.factor)
    if change.levels:
        data["factors"][change.name] = source | {key: _rekeyed(source[key], change.kept) for key in ("levels", "when")}


def _keep_codes(data: Values, change: Regrouping) -> None:
    """Data that were read by the design's own names still hold the old ones."""
    source = data["factors"].get(change.factor, {"column": "", "levels": {}, "when": {}})
    codes = {old: [old] for old, new in change.kept.items() if old != new}
    if not source["when"] and (codes or change.name != change.factor):
        column = source["column"] or data["group"] or written_name(change.factor)
        levels = {old: source["levels"].get(old, [old]) for old in change.kept}
        data["factors"][change.factor], data["group"] = source | {"column": column, "levels": levels}, ""


def _follow(claim: Values, change: Regrouping, known: Sequence[str]) -> list[str]:
    design, planning = claim["design"], claim["planning"]
    cells = {"_".join(cell) for cell in product(*design["factors"].values())}
    names = {**_coefficients([name for name in known if name not in cells], change), **change.groups(design["factors"])}
    design["factors"], design["within"] = change.factors(design["factors"]), change.among(design["within"])
    for setting in planning.keys() & {"means", "estimates"}:
        planning[setting] = _rekeyed(planning[setting], names)
    if change.factor and change.levels and "formula" in claim["model"]:
        word = rf"`{re.escape(change.factor)}`|(?<![\w.`]){re.escape(change.factor)}(?![\w.`(])"
        claim["model"]["formula"] = re.sub(word, lambda _: written_name(change.name), claim["model"]["formula"])
    return _follow_original(claim["original"], change, known, names) + _follow_hypotheses(claim, change, known, names)


def _check(factors: Mapping[str, list[str]], change: Regrouping, index: int) -> None:
    place, names = ("claims", index, "design", "factors"), [new for _, new in change.levels]
    if change.factor and not (change.factor in factors and change.kept.keys() <= set(factors[change.factor])):
        raise UserError(f"The claim has no factor '{change.factor}' with these levels.", place=place)
    if change.levels and not (change.name and all(names)):
        raise UserError("A factor and each of its levels need a name.", place=place)
    if change.levels and change.name != change.factor and change.name in factors:
        raise UserError(f"There is a factor '{change.name}' already.", remedy="Choose another name.", place=place)


def regroup(folder: StudyFolder, change: Regrouping, claim: int = 0) -> list[str]:
    """Change a factor of this claim and of every claim that has the same one. Returns what could not simply follow."""
    notes: list[str] = []

    def revision(values: Values) -> None:
        study = StudyFile.model_validate(values)
        factors = study.claims[claim].design.factors
        _check(factors, change, claim)
        alike = [
            index
            for index, other in enumerate(study.claims)
            if index == claim or (change.factor and other.design.factors.get(change.factor) == factors[change.factor])
        ]
        plans = [values["data"], *(values["claims"][index]["data"] for index in alike)]
        one_column = isinstance(study.data.with_claim(study.claims[claim].data).outcome, str)
        # A column of whole groups' names can stand for a factor only if there is no other.
        by_factor = not study.data.group or len(factors) == 1
        if change.factor and one_column and by_factor and any(plan["outcome"] for plan in plans):
            _keep_codes(next((plan for plan in plans[1:] if change.factor in plan["factors"]), plans[0]), change)
        others = [level for name, levels in factors.items() if name != change.factor for level in levels]
        for plan in plans:
            _follow_data(plan, change, change.groups(factors), others)
        for index in alike:
            notes.extend(_follow(values["claims"][index], change, _parameters(study, index)))

    revise(folder, revision)
    return notes


def rename_group(folder: StudyFolder, old: str, new: str, claim: int = 0) -> None:
    """Rename a level in the design, the original's numbers, the hypotheses, the assumptions and the data plan."""
    for factor, levels in folder.read().value.claims[claim].design.factors.items():
        if old in levels:
            regroup(folder, Regrouping(factor, factor, [(one, new if one == old else one) for one in levels]), claim)
            return
    raise UserError(f"No factor has a level '{old}'.", place=("claims", claim, "design", "factors"))

"""The original's key test, and the same contrast in the replication."""

import math
from collections.abc import Mapping

from coder.bayes.estimates import Estimates
from coder.bayes.hypotheses.chains import Constraint
from coder.bayes.language import written_name
from coder.errors import UserError
from coder.models.means.classical import contrast
from coder.models.means.original.reconstruct import Check, reproduce
from coder.study.claims.specified import at, original_means, original_of, parse_one
from coder.study.evidence import Evidence, NotCoveredError, Pair, compare, evidence
from coder.study.schema.study_file import StudyFile


def key_effect(study: StudyFile) -> Constraint | None:
    """What the key test compares, as an inequality that held in the original."""
    means, typed = original_means(original_of(study)), study.original.result.effect
    if not typed and len(study.design.cells) == len(set(means.values())) == 2:
        typed = " < ".join(written_name(name) for name in sorted(means, key=means.__getitem__))
    if not typed:
        return None
    with at("original", "result", "effect"):
        effect, *others = parse_one(typed, study.design).constraints
        if others or effect.is_equality:
            raise UserError("this must be one inequality, such as 'high > low' or 'a1 - b1 > a2 - b2'.")
        if effect.weights.keys() <= means.keys() and effect.margin(means) < 0:
            raise UserError(f"the original's means run against '{typed}'. Write the direction that it found.")
    return effect


def tested_against(effect: Constraint | None) -> float | None:
    """The number with which the effect compares a single mean, if that is what it does."""
    return effect.constant / sum(effect.weights.values()) if effect and len(effect.weights) == 1 else None


def _design(study: StudyFile, sizes: Mapping[str, float | None]) -> tuple[str | None, list[float] | None]:
    """The design of the key test and its n, where it is one of those that the bias models know."""
    effect = key_effect(study)
    groups = list(effect.weights if effect else study.design.cells)
    blocks = [block for block in study.design.blocks if set(block) & set(groups)]
    known = [n for block in blocks if (n := sizes[block[0]])]
    if len(blocks) == 1:
        # The df need not be n − 1: covariates lower them, and a variance pooled with other groups raises them.
        return "one-sample" if len(groups) == 1 else "paired", known or None
    if len(blocks) != 2 or len(groups) != 2:
        return None, None
    if len(known) == 2:
        return "two-groups", known
    return "two-groups" if len(study.design.blocks) == 2 else None, None


def _weighed(study: StudyFile) -> Evidence | str:
    """The original's evidence, or why there is none."""
    if not study.original.result.test:
        return "The study names no test of the original, under original > result > test."
    design, n = _design(study, {name: group.n for name, group in original_of(study).groups.items()})
    with at("original", "result", "test"):
        try:
            return evidence(study.original.result.test, design=design, n=n)
        except NotCoveredError as reason:
            return f"Its evidence cannot be weighed for publication bias. {reason}"


def original_evidence(study: StudyFile) -> Evidence | None:
    return found if isinstance(found := _weighed(study), Evidence) else None


def why_no_evidence(study: StudyFile) -> str:
    return found if isinstance(found := _weighed(study), str) else ""


def why_no_pair(study: StudyFile) -> str:
    unnamed = "The study does not say what the original's test compares, under original > result > effect."
    return why_no_evidence(study) or ("" if key_effect(study) else unnamed)


def both_attempts(study: StudyFile, estimates: Estimates) -> Pair | None:
    original, effect = original_evidence(study), key_effect(study)
    if original is None or effect is None:
        return None
    found = contrast(estimates, effect.weights)
    t = (found.estimate - effect.constant) / found.se
    design, n = _design(study, dict(zip(estimates.names, estimates.ns.tolist(), strict=True)))
    # Signed like the original and rounded as it is printed, so that a reader gets the same from the printed test.
    printed = f"t({round(found.df, 1):.10g}) = {t * math.copysign(1, original.t):z.2f}"
    return compare(original, evidence(printed, design=design, n=n), same_direction=t >= 0)


def reproduction(study: StudyFile) -> Check | None:
    """Whether the original's descriptives give its key test."""
    test, effect = study.original.result.test, key_effect(study)
    if not (test and study.design.cells):
        return None
    groups = [name for name in study.design.cells if not effect or name in effect.weights]
    return reproduce(original_of(study), study.design, test, groups, against=tested_against(effect))

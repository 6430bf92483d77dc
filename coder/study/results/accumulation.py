"""Evidence over batches, over sites, and together with the original."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from coder.bayes.estimates import Estimates
from coder.data.prepared import Prepared
from coder.errors import UserError
from coder.study.claims.specified import Specified, original_estimates
from coder.study.results.outcomes import Judgement, Outcomes, evaluate_plan, judge
from coder.study.schema.study_file import StudyFile


@dataclass(frozen=True)
class Part:
    """The data up to one batch, or of one site."""

    label: str
    smallest_n: float | None
    participants: float | None
    judgements: dict[str, Judgement]
    """Empty if these data alone cannot be analysed, as when a group has nobody in it."""
    decision: Literal["stop: support", "stop: maximum", "continue"] = "continue"


def group_sizes(study: StudyFile, estimates: Estimates) -> list[float]:
    """One n for each set of participants."""
    sizes = dict(zip(estimates.names, estimates.ns, strict=True))
    return [float(sizes[block[0]]) for block in study.design.blocks]


def part(label: str, study: StudyFile, estimates: Estimates, outcomes: Outcomes) -> Part:
    sizes = group_sizes(study, estimates)
    # Groups never fill evenly, so it is their mean size that is held against the maximum.
    exhausted = bool(study.sampling.looks) and sum(sizes) >= study.sampling.looks[-1] * len(sizes)
    return Part(
        label=label,
        smallest_n=min(sizes),
        participants=sum(sizes),
        judgements={name: one.against_complement for name, one in outcomes.hypotheses.items()},
        decision="stop: support" if outcomes.decided else "stop: maximum" if exhausted else "continue",
    )


def _subset(label: str, study: StudyFile, specified: Mapping[str, Specified], data: Prepared, by: str) -> Part:
    try:
        estimates = data.estimates(**{by: label})
        return part(label, study, estimates, evaluate_plan(study, specified, estimates))
    except UserError:
        return Part(label, None, None, {})


def by_batch(study: StudyFile, specified: Mapping[str, Specified], data: Prepared) -> list[Part]:
    return [_subset(batch, study, specified, data, "through_batch") for batch in data.batches]


def by_site(study: StudyFile, specified: Mapping[str, Specified], data: Prepared) -> list[Part]:
    return [_subset(site, study, specified, data, "site") for site in data.sites] if len(data.sites) > 1 else []


def product_over(sites: list[Part], specified: Mapping[str, Specified]) -> dict[str, Judgement]:
    usable = [site for site in sites if site.judgements]
    return {
        name: judge(sum(site.judgements[name].log10_bf for site in usable), one.choice.support)
        for name, one in specified.items()
        if usable
    }


@dataclass(frozen=True)
class WithOriginal:
    original: Judgement
    product: Judgement


def with_original(study: StudyFile, specified: Mapping[str, Specified], ours: Outcomes) -> dict[str, WithOriginal]:
    wanted = [name for name, one in specified.items() if one.choice.with_original]
    theirs = evaluate_plan(study, specified, original_estimates(study)) if wanted else ours
    pairs = {name: [found.hypotheses[name].against_complement for found in (theirs, ours)] for name in wanted}
    return {
        name: WithOriginal(first, judge(first.log10_bf + second.log10_bf, first.support))
        for name, (first, second) in pairs.items()
    }

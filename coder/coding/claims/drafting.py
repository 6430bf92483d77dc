"""Drafting each study's claims from what a scan found."""

from dataclasses import replace

from coder.coding.claims.draft import DraftCell, DraftClaim, DraftFactor
from coder.coding.findings import Findings


def draft_claims(found: Findings) -> tuple[DraftClaim, ...]:
    claims = []
    for test in found.tests:
        means = [mean for mean in found.descriptives if mean.sentence == test.sentence and mean.group]
        if test.sentence is not None and len(means) == 2 and test.kind in ("t", "F"):
            names = tuple(mean.group or "" for mean in means)
            claim = DraftClaim(
                study=test.study,
                outcome="",
                model="means",
                tests=(test,),
                result=found.paper.sentences[test.sentence].quotation,
                factors=(DraftFactor("condition", names),),
                cells=tuple(DraftCell((name,), mean) for name, mean in zip(names, means, strict=True)),
                formula="c1 > c2" if means[0].mean > means[1].mean else "c1 < c2",
                formula_from="results",
            )
            claims.append(claim)
    return tuple(replace(claim, number=number) for number, claim in enumerate(claims, start=1))

"""The design analysis, and values to start the sampling plan from."""

import math
from contextlib import suppress
from typing import Any

from fastapi import APIRouter

from coder.errors import UserError
from coder.study.claims.specified import key_effect
from coder.web.session import MainCoder, Session

router = APIRouter()
USUAL_SUPPORT = 10
TIMES_THE_ORIGINAL = 2.5
"""Simonsohn's (2015) rule of thumb for a replication's sample."""
ANY_SAMPLE = 100


@router.get("/plan")
def design_analysis(session: MainCoder) -> Any:
    return session.folder.plan().to_dict()


def _original_n(session: Session) -> float | None:
    """Per sampled group, in the first claim."""
    with suppress(UserError):
        model = session.model(0)
        finding = model.brief.finding
        sizes = model.original.tested_sample(key_effect(model)).n or [
            n for one in finding.descriptives.values() if (n := one.n)
        ]
        return max(sizes) if sizes else finding.n and finding.n / session.study.sampled_groups
    return None


@router.get("/sampling")
def sampling(session: MainCoder) -> Any:
    study, original = session.study, _original_n(session)
    return {
        "groups": study.sampled_groups,
        "support": USUAL_SUPPORT,
        "n": math.ceil(TIMES_THE_ORIGINAL * original) if original else ANY_SAMPLE,
        "why_n": f"{TIMES_THE_ORIGINAL:g} times the original's" if original else "",
        "error_probabilities": {one.name: 1 / (1 + one.support) for one in study.hypotheses if one.support},
    }

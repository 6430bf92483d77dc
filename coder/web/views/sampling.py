"""The design analysis, and values to start the sampling plan from."""

from typing import Any

from fastapi import APIRouter

from coder.study.claims.suggestions import suggest_sample
from coder.study.plain import plain
from coder.web.session import MainCoder

router = APIRouter()


@router.get("/plan")
def design_analysis(session: MainCoder) -> Any:
    return session.folder.plan().to_dict()


@router.get("/sampling")
def sampling(session: MainCoder) -> Any:
    return plain(suggest_sample(session.study))

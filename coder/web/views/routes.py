"""Every view, under `api/`."""

from fastapi import APIRouter

from coder.web.views import (
    datafiles,
    figures,
    forms,
    hypotheses,
    mean_grid,
    modelling,
    original_result,
    planning,
    progress,
    registering,
)

router = APIRouter()
for module in (
    original_result,
    mean_grid,
    modelling,
    figures,
    forms,
    hypotheses,
    planning,
    datafiles,
    registering,
    progress,
):
    router.include_router(module.router)

"""Every view, under `api/`."""

from fastapi import APIRouter

from coder.web.views import (
    chart_reading,
    composing,
    datafiles,
    forms,
    mean_grid,
    modelling,
    original_result,
    progress,
    registering,
    sampling,
)

router = APIRouter()
for module in (
    original_result,
    mean_grid,
    modelling,
    chart_reading,
    forms,
    composing,
    sampling,
    datafiles,
    registering,
    progress,
):
    router.include_router(module.router)

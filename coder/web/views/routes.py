"""Every view, under `api/`."""

from fastapi import APIRouter

from coder.web.views import (
    datafiles,
    figures,
    forms,
    hypotheses,
    means,
    modelling,
    original,
    planning,
    progress,
    registering,
)

router = APIRouter()
for module in (original, means, modelling, figures, forms, hypotheses, planning, datafiles, registering, progress):
    router.include_router(module.router)

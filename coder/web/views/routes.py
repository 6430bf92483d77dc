"""Every view, under `api/`."""

from fastapi import APIRouter

from coder.web.views import datafiles, hypotheses, means, original, planning, progress, registering

router = APIRouter()
for module in (original, means, hypotheses, planning, datafiles, registering, progress):
    router.include_router(module.router)

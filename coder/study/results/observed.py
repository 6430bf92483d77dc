"""A claim with its data."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from coder.data.prepare import prepare, prepare_pilot
from coder.data.prepared import Prepared
from coder.data.settings import DataPlan
from coder.errors import UserError
from coder.models.protocol import Fit
from coder.study.claims.modelled import ModelledClaim
from coder.study.results.outcomes import Outcomes, evaluate_claim


@dataclass(frozen=True)
class Observed:
    claim: ModelledClaim
    data: Prepared

    def fitted(self, *, site: str | None = None, through_batch: str | None = None) -> Fit:
        if site is None and through_batch in (None, *self.data.batches[-1:]):
            return self.fit
        return self.claim.model.fit(self.data.table(site=site, through_batch=through_batch))

    @cached_property
    def fit(self) -> Fit:
        return self.claim.model.fit(self.data.table())

    @cached_property
    def outcomes(self) -> Outcomes:
        return evaluate_claim(self.claim, self.fit.estimates)


def observe(claims: list[ModelledClaim], folder: Path, current: DataPlan) -> list[Observed]:
    """Files are named after registering, so they come from the `current` data plan."""
    if not current.files:
        raise UserError(
            "The study names no data file.",
            remedy=f"Copy the file into {folder} and name it, as in files: [data.csv]",
            place=("data", "files"),
        )
    observed = []
    for claim in claims:
        brief = claim.model.brief
        with claim.in_data():
            data = prepare(folder, brief.data.with_data_of(current), brief.design, claim.model.needs)
        observed.append(Observed(claim, data))
    return observed


def observe_pilot(claims: list[ModelledClaim], path: Path) -> list[Observed]:
    """The user names this file themselves, so it may lie anywhere."""
    observed = []
    for claim in claims:
        brief = claim.model.brief
        with claim.in_data():
            observed.append(Observed(claim, prepare_pilot(path, brief.data, brief.design, claim.model.needs)))
    return observed

"""`coder.Study`: everything that can be done with a study folder. The commands and the page both call this."""

# Each method imports what it needs, so that opening a study does not load pandas or Matplotlib.
from __future__ import annotations

import shutil
from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from coder.errors import UserError
from coder.files import FORMATS, shipped
from coder.study.storage.folder import REPORT, StudyFolder

if TYPE_CHECKING:
    from coder.data.prepared import Prepared
    from coder.study.prospects import Planned
    from coder.study.results.analysis import Results
    from coder.study.results.verification import Verification
    from coder.study.status import Status

TEMPLATES = "templates"


class Study(StudyFolder):
    """A replication study: `Study("folder")` opens one, and `Study.new("paper.pdf", "folder")` starts one."""

    def status(self, pilot: str | PathLike[str] | None = None) -> Status:
        """What is done, what is wrong, and what comes next. With `pilot`, the plan is tried on that file."""
        from coder.study.status import status

        return status(self, Path(pilot) if pilot else None)

    def plan(self) -> Planned:
        """The design analysis of the plan as it now stands."""
        from coder.study.prospects import plan_design
        from coder.study.registry.plan import current_plan

        with self.read().locating():
            return plan_design(current_plan(self).claims())

    def data(self, pilot: str | PathLike[str] | None = None, *, claim: str = "") -> Prepared:
        """A claim's data after scoring and exclusions, by the plan as it now stands; by default the first claim's.

        `pilot` is a file to try the plan on.
        """
        from coder.study.registry.plan import current_plan
        from coder.study.results.observed import observe, observe_pilot

        document, claims = self.read(), current_plan(self).claims()
        chosen = [one for one in claims if claim in ("", one.claim.name)][:1]
        if not chosen:
            raise UserError(f"There is no claim '{claim}'. The claims are: {', '.join(c.claim.name for c in claims)}.")
        with document.locating():
            if pilot:
                return observe_pilot(chosen, Path(pilot))[0].data
            return observe(chosen, self.path, document.value.data.files)[0].data

    def prereg(self, *, draft: bool = False, amend: str = "", formats: Sequence[str] = FORMATS) -> list[Path]:
        """Freeze the plan and render the preregistration. `amend` is the reason for registering a changed plan."""
        from coder.documents.studies import render_preregistration
        from coder.study.registry.plan import current_plan
        from coder.study.registry.preregistration import next_registration, preregistration
        from coder.study.registry.registration import registrations

        templates = self.file(TEMPLATES)
        if draft:
            return render_preregistration(
                preregistration(current_plan(self), []), self.file("draft"), templates, formats
            )
        with self.locked():
            earlier = registrations(self)
            new = next_registration(self, earlier, amend.strip())
            with self.staging(new.folder) as stage:
                made = render_preregistration(preregistration(new.plan, [*earlier, new]), stage, templates, formats)
                new.write(stage)
        return [self.file(new.folder) / path.name for path in made]

    def analyse(self) -> Results:
        """Evaluate the registered plan on the data. Nothing is written."""
        from coder.study.results.analysis import analyse

        return analyse(self)

    def report(self, *, formats: Sequence[str] = FORMATS, results: Results | None = None) -> list[Path]:
        """Render the report, from `results` if you have analysed already."""
        from coder.documents.studies import render_report

        with self.locked():
            return render_report(results or self.analyse(), self.file(REPORT), self.file(TEMPLATES), formats)

    def verify(self) -> Verification:
        """Recompute the report from the folder. The result is true if nothing differs."""
        from coder.study.results.verification import verify

        return verify(self)

    def bundle(self, *, with_paper: bool = False, with_data: bool = False) -> Path:
        """A zip file for a registry, without the original PDF and the data unless they are asked for."""
        from coder.study.results.bundle import bundle

        return bundle(self, with_paper=with_paper, with_data=with_data)

    def copy_templates(self, names: Sequence[str] = ()) -> list[Path]:
        """Copy templates into the study, all of them by default, where they replace the standard ones."""
        paths = sorted(shipped(TEMPLATES).rglob("*.qmd"))
        standard = {path.relative_to(shipped(TEMPLATES)).with_suffix("").as_posix(): path for path in paths}
        del standard["project"]
        wanted = [name.removesuffix(".qmd") for name in names] or list(standard)
        if unknown := [name for name in wanted if name not in standard]:
            raise UserError(f"There is no template '{unknown[0]}'. The templates are: {', '.join(standard)}.")
        copies = {standard[name]: self.file(f"{TEMPLATES}/{name}.qmd") for name in wanted}
        for copy in copies.values():
            copy.parent.mkdir(parents=True, exist_ok=True)
        return [Path(shutil.copyfile(source, copy)) for source, copy in copies.items() if not copy.exists()]

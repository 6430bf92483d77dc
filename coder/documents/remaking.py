"""Make a study's documents again and compare them, since whoever edits one can also edit its hash."""

import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from itertools import takewhile
from pathlib import Path

from coder.documents import engines
from coder.documents.render import maker
from coder.documents.studies import render_preregistration, render_report
from coder.files import FORMATS, RESULTS_FILE
from coder.study.registry.preregistration import preregistration
from coder.study.registry.registration import registrations
from coder.study.registry.seals import Rendered, rendered, stored_report
from coder.study.results.analysis import Results
from coder.study.results.mismatches import Matcher
from coder.study.storage.folder import REPORT, StudyFolder

Make = Callable[..., object]
_AT_ONCE = 2


@dataclass(frozen=True)
class Remade:
    edited: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def _words(pdf: Path) -> list[str] | None:
    import pypdfium2

    try:
        with closing(pypdfium2.PdfDocument(pdf)) as pages:
            return [word for page in pages for word in page.get_textpage().get_text_range().split()]
    except pypdfium2.PdfiumError:
        return None


def _same(stored: Path, again: Path) -> bool:
    if not again.exists():
        return False
    # Another machine may have other fonts for rare letters.
    return stored.read_bytes() == again.read_bytes() or (stored.suffix == ".pdf" and _words(stored) == _words(again))


def _by_quarto(made: Rendered) -> bool:
    return bool(engines.find_quarto() and made.seal and not made.seal.without_quarto)


def _made_again(made: Rendered, make: Make, out: Path) -> Rendered:
    make(out, formats=[end for end in FORMATS if f"{made.stem}.{end}" in made.names])
    return rendered(out, made.stem)


def _differing(made: Rendered, again: Rendered) -> list[str]:
    names = [name for name in made.names if not _same(made.path / name, again.path / name)]
    results_differ = any(Matcher(same_code=True).compare(made.results, again.results))
    return [*names, RESULTS_FILE] if results_differ else names


def remade(folder: StudyFolder, results: Results | None) -> Remade:
    """Only the same code, templates and programs give the same bytes. Without `results`, the report is passed over."""
    templates, registered, found = folder.templates(), registrations(folder), Remade()
    whole = list(takewhile(lambda one: not one.plan.study.data.is_withheld, registered))
    for one in registered[len(whole) :]:
        found.notes.append(f"This copy withholds values of the plan, so in {one.folder} only hashes were checked.")
    stored = {one.folder: one.documents(folder) for one in whole} | ({REPORT: stored_report(folder)} if results else {})
    stored = {name: made for name, made in stored.items() if made.seal and made.names}
    present_maker = maker(templates)
    ours = {name for name, made in stored.items() if made.seal and made.seal.maker == present_maker}
    makers: dict[str, Make] = {
        one.folder: partial(render_preregistration, preregistration(one.plan, registered[: one.version]))
        for one in whole
        if one.folder in ours
    }
    if results and REPORT in ours:
        makers[REPORT] = partial(render_report, results)
    # Other programs do much of the work, so the documents are made side by side.
    with tempfile.TemporaryDirectory(prefix="repcoder-") as scratch, ThreadPoolExecutor(_AT_ONCE) as pool:
        jobs = {
            name: pool.submit(_made_again, stored[name], partial(make, templates=templates), Path(scratch, name))
            for name, make in makers.items()
        }
        for name, made in stored.items():
            if name in jobs and _by_quarto(made) == _by_quarto(again := jobs[name].result()):
                found.edited.extend(f"{name}/{one}" for one in _differing(made, again))
            else:
                found.notes.append(
                    f"Other software or templates made the documents in {name}, so only their hashes were checked."
                )
    return found

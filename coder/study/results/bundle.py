"""One file to upload to a registry."""

import io
import zipfile
from pathlib import Path

from coder.errors import UserError
from coder.files import FORMATS, RESULTS_FILE, write_atomically
from coder.study.claims.modelled import modelled
from coder.study.registry.registration import REGISTRATIONS, registrations
from coder.study.results.observed import observe
from coder.study.storage.folder import PAPER, REPORT, STUDY_FILE, StudyFolder

BUNDLE = "bundle.zip"
# Named one by one, so that whatever else lies in the folder stays private.
_DOCUMENTS = (RESULTS_FILE, "figures/*.png", *(f"{{stem}}.{end}" for end in ("qmd", *FORMATS)))
_PATTERNS = (
    STUDY_FILE,
    "coding/*.yaml",
    "templates/**/*.qmd",
    f"{REGISTRATIONS}/*/plan.json",
    *(f"{REGISTRATIONS}/*/{name.format(stem='preregistration')}" for name in _DOCUMENTS),
    *(f"{REPORT}/{name.format(stem='report')}" for name in _DOCUMENTS),
)


def bundle(folder: StudyFolder, *, with_paper: bool = False, with_data: bool = False) -> Path:
    if not registrations(folder):
        raise UserError(f"{folder.path} has no registration to upload. Run repcoder prereg first.")
    study = folder.read().value
    names = [path.relative_to(folder.path).as_posix() for pattern in _PATTERNS for path in folder.path.glob(pattern)]
    names += [PAPER] if with_paper else []
    names += observe(modelled(study), folder.path, study.data.files)[0].data.hashes if with_data else []
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for name in sorted(set(names)):
            archive.write(folder.file(name), name)
    write_atomically(folder.file(BUNDLE), packed.getvalue())
    return folder.file(BUNDLE)

"""Results and a template become a document in every format."""

import json
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

from coder.documents import engines, inert, style
from coder.documents.templating import fill
from coder.errors import UserError
from coder.files import FORMATS, RESULTS_FILE, inside, write_atomically


def render(
    template: str,
    context: dict[str, Any],
    figures: Mapping[str, Figure],
    out: Path,
    stem: str,
    *,
    results: dict[str, Any],
    overrides: Path | None = None,
    formats: Sequence[str] = FORMATS,
) -> list[Path]:
    """Write the documents, their `.qmd`, figures and `results.json` to `out`, and return the documents' paths.

    All is made in a scratch folder first. A failure then leaves earlier files whole, and Quarto never sees the
    study folder, where it would pick up settings and filters.
    """
    if unknown := [format_ for format_ in formats if format_ not in FORMATS]:
        raise UserError(f"'{unknown[0]}' is not a format. The formats are: {', '.join(FORMATS)}.")
    pictures = {f"figures/{name}.png": figure for name, figure in figures.items()}
    body = fill(template, {**context, "figures": list(figures)}, overrides)
    try:
        inert.check_source(body)
        tree = engines.parse(body)
        inert.check_tree(tree, pictures)
    except UserError as error:
        raise UserError(f"{overrides or template}: {error}") from None
    documents = [f"{stem}.{format_}" for format_ in formats]
    with tempfile.TemporaryDirectory(prefix="repcoder-") as scratch:
        work = Path(scratch)
        (work / "figures").mkdir()
        for name, figure in pictures.items():
            style.save(figure, work / name)
        (work / f"{stem}.qmd").write_bytes((engines.front_matter(stem.capitalize()) + body).encode())
        (work / RESULTS_FILE).write_bytes(json.dumps(results, indent=1, ensure_ascii=False, allow_nan=False).encode())
        engines.convert(work, stem, tree, formats)
        # Word first: Windows refuses to replace a file that is open in it, and then nothing else has changed.
        for name in (*sorted(documents), f"{stem}.qmd", *pictures, RESULTS_FILE):
            write_atomically(inside(out, name), (work / name).read_bytes())
    # A format that was not made again would show the old numbers beside the new ones.
    for format_ in set(FORMATS) - set(formats):
        (out / f"{stem}.{format_}").unlink(missing_ok=True)
    return [out / name for name in documents]

"""Write the two reference pages from the code: `python docs/generate.py`. A test checks that they are current."""

import json
import types
import typing
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import typer
from pydantic import BaseModel
from pydantic.fields import FieldInfo

from coder.cli.app import app
from coder.study.schema.statements import Statement
from coder.study.schema.study_file import StudyFile

STUDY_FILE = """\
# The study file

<!-- Written by docs/generate.py from the schema. -->

A study is a folder of plain files. The coding page and a text editor change the same files, and comments survive a save.

| Path | Holds |
| --- | --- |
| `study.yaml` | What you decide: the settings below |
| `coding/NAME.yaml` | One coder's decisions, each with its quotation and page |
| `paper.pdf` | The original paper |
| `registrations/N/` | A frozen plan (`plan.json`) and its preregistration. Never edit these |
| `draft/`, `report/` | The latest draft and report, replaced at each run |
| `templates/` | Your own [templates](documents.md#templates), if any |
| `.cache/` | The paper's scan and a lock. Safe to delete, and ignored by git |

Files are UTF-8. An empty setting takes its default. Names keep their spelling, so `10`, `no` and `1.10` need no quotation marks; text that holds `: ` or ` #`, or starts with a symbol, does. YAML's tags and aliases are refused.
"""
COMMANDS = """\
# Commands

<!-- Written by docs/generate.py from the commands' own help. -->

`repcoder COMMAND --help` prints the same. Results go to standard output and progress to standard error. A mistake in the input exits with status 2 and one message.
"""
WORDS = {str: "text", int: "whole number", float: "number", bool: "true or false"}


def kind(annotation: Any) -> str:
    origin, parts = typing.get_origin(annotation), typing.get_args(annotation)
    if origin is typing.Annotated:
        return kind(parts[0])
    if origin is typing.Literal:
        return " or ".join(f"`{part}`" for part in parts)
    if origin in (typing.Union, types.UnionType):
        return ", or ".join(kind(part) for part in parts if part is not type(None))
    if origin is dict:
        return f"names, each with: {kind(parts[1])}"
    if origin in (list, tuple):
        return f"{'list' if origin is list else 'pair'} of: {kind(parts[0])}"
    return WORDS.get(annotation, "settings (below)")


def models_in(annotation: Any) -> Iterator[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for part in typing.get_args(annotation):
        yield from models_in(part)


def default(field: FieldInfo) -> str:
    if field.is_required():
        return "required"
    value = field.get_default(call_default_factory=True)
    if isinstance(value, BaseModel) or (not value and value is not False):
        return ""
    return f"`{value if isinstance(value, str) else json.dumps(value)}`"


def sections(model: type[BaseModel], title: str, path: str = "") -> Iterator[str]:
    rows = [
        f"| `{name}` | {kind(field.annotation)} | {default(field)} | {' '.join((field.description or '').split())} |"
        for name, field in model.model_fields.items()
    ]
    yield "\n".join([f"## {title}\n\n| Setting | Kind | Default | Meaning |\n| --- | --- | --- | --- |", *rows])
    for name, field in model.model_fields.items():
        for inner in models_in(field.annotation):
            yield from sections(inner, f"{path}{name}", f"{path}{name} > ")


def command_help() -> Iterator[str]:
    group: Any = typer.main.get_command(app)
    for name, command in group.commands.items():
        context = command.context_class(command, info_name=f"repcoder {name}", terminal_width=110)
        yield f"## {name}\n\n```text\n{command.get_help(context)}\n```"


def pages() -> dict[str, str]:
    settings = [*sections(StudyFile, "study.yaml"), *sections(Statement, "An entry of coding/NAME.yaml")]
    return {
        "study-file.md": STUDY_FILE + "\n" + "\n\n".join(settings) + "\n",
        "commands.md": COMMANDS + "\n" + "\n\n".join(command_help()) + "\n",
    }


if __name__ == "__main__":
    for page, text in pages().items():
        Path(__file__).with_name(page).write_text(text, encoding="utf-8", newline="\n")

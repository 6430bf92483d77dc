"""Write the reference pages from the code: `python docs/generate.py`. A test checks that they are current."""

import json
import re
import types
import typing
from collections import deque
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import typer
from pydantic import BaseModel
from pydantic.fields import FieldInfo

from coder.cli.app import app
from coder.data.rules.glossary import FUNCTIONS
from coder.models.protocol import ModelSettings
from coder.study.schema.statements import Statement
from coder.study.schema.study_file import StudyFile

STUDY_FILE = """\
# The study file

<!-- Written by docs/generate.py from the schema. -->

A study is a folder of plain files. The page and a text editor change the same files, and comments survive a save.

| Path | Holds |
| --- | --- |
| `study.yaml` | What you decide: the settings below |
| `coding/NAME.yaml` | One coder's decisions, each with its quotation and page |
| `paper.pdf` | The original paper |
| `registrations/N/` | A frozen plan (`plan.json`) and its preregistration. Never edit these |
| `draft/`, `report/` | The latest draft and report, replaced at each run |
| `templates/` | Your own [templates](documents.md#templates), if any |
| `.cache/` | The paper's scan and a lock. Safe to delete, and ignored by git |

Files are UTF-8. An empty setting takes its default, and a switch (`true` or `false`) is off unless its row says otherwise. Names keep their spelling, so `10`, `no` and `1.10` need no quotation marks; text that holds `: ` or ` #`, or starts with a symbol, does. YAML's tags and aliases are refused.
"""
COMMANDS = """\
# Commands

<!-- Written by docs/generate.py from the commands' own help. -->

`repcoder COMMAND --help` prints the same. Results go to standard output and progress to standard error. A mistake in the input exits with status 2 and one message.
"""
RULE_FUNCTIONS = """\
# Functions

<!-- Written by docs/generate.py from the page's own help. -->

These are the functions of the [rule language](expressions.md).

| Example | Gives |
| --- | --- |
"""
WORDS = {str: "text", int: "whole number", float: "number", bool: "switch"}
Paths = dict[type[BaseModel], str]


def link(model: type[BaseModel], paths: Paths) -> str:
    anchor = re.sub(r"[^\w ]", "", paths[model]).replace(" ", "-")
    return f"[{model_kind(model) or 'settings'}](#{anchor})"


def model_kind(model: type[BaseModel]) -> str:
    return typing.get_args(model.model_fields["kind"].annotation)[0] if issubclass(model, ModelSettings) else ""


def kind(annotation: Any, paths: Paths) -> str:
    origin, parts = typing.get_origin(annotation), typing.get_args(annotation)
    if origin is typing.Annotated:
        return kind(parts[0], paths)
    if origin is typing.Literal:
        return ", ".join(f"`{part}`" for part in parts if part)
    if origin in (typing.Union, types.UnionType):
        return ", or ".join(filter(None, (kind(part, paths) for part in parts if part is not type(None))))
    if origin is dict:
        return f"name: {kind(parts[1], paths)}"
    if origin in (list, tuple):
        return f"{'list' if origin is list else 'pair'} of {kind(parts[0], paths)}"
    return link(annotation, paths) if annotation in paths else WORDS[annotation]


def models_in(annotation: Any) -> Iterator[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for part in typing.get_args(annotation):
        yield from models_in(part)


def default(field: FieldInfo) -> str:
    if field.is_required():
        return "; required"
    value = field.get_default(call_default_factory=True)
    if isinstance(value, BaseModel) or not value:
        return ""
    return f"; default `{value if isinstance(value, str) else json.dumps(value)}`"


def shortest_paths() -> Paths:
    """Settings that can stand in several places are listed once, at the shallowest."""
    paths: Paths = {}
    waiting: deque[tuple[type[BaseModel], list[str]]] = deque([(StudyFile, [])])
    while waiting:
        model, names = waiting.popleft()
        if model not in paths:
            paths[model] = " > ".join(names) + (f": {model_kind(model)}" if model_kind(model) else "")
            for name, field in model.model_fields.items():
                waiting.extend((inner, [*names, name]) for inner in models_in(field.annotation))
    return paths


def row(*cells: str) -> str:
    return "| " + " | ".join(" ".join(cell.split()).replace("|", "\\|") for cell in cells) + " |"


def section(model: type[BaseModel], title: str, paths: Paths) -> str:
    rows = [
        row(f"`{name}`", kind(field.annotation, paths) + default(field), field.description or "")
        for name, field in model.model_fields.items()
    ]
    return "\n".join([f"## {title}\n\n| Setting | Kind | Meaning |\n| --- | --- | --- |", *rows])


def settings() -> Iterator[str]:
    paths = shortest_paths()
    top = ["", *StudyFile.model_fields]
    for model, path in sorted(paths.items(), key=lambda item: (top.index(item[1].split(" > ")[0]), item[1])):
        yield section(model, path or "study.yaml", paths)
    yield section(Statement, "An entry of coding/NAME.yaml", paths)


def command_help() -> Iterator[str]:
    group: Any = typer.main.get_command(app)
    for name, command in group.commands.items():
        context = command.context_class(command, info_name=f"repcoder {name}", terminal_width=110)
        usage = re.sub(r"(\n\nOptions:)?\n  --help .*", "", command.get_help(context))
        yield f"## {name}\n\n```text\n{usage}\n```"


def pages() -> dict[str, str]:
    functions = [row(f"`{function.example}`", function.help) for function in FUNCTIONS]
    return {
        "study-file.md": STUDY_FILE + "\n" + "\n\n".join(settings()) + "\n",
        "commands.md": COMMANDS + "\n" + "\n\n".join(command_help()) + "\n",
        "data/functions.md": RULE_FUNCTIONS + "\n".join(functions) + "\n",
    }


if __name__ == "__main__":
    for page, text in pages().items():
        (Path(__file__).parent / page).write_text(text, encoding="utf-8", newline="\n")

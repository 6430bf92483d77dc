"""Edits from the page. Each says what the tab saw, so that none overwrites a value that it has not seen."""

from collections.abc import Callable, Sequence
from copy import deepcopy
from functools import reduce
from typing import Any

from pydantic import BaseModel, Field, ValidationError

from coder.errors import ConflictError, UserError

Place = Sequence[str | int]
_CHANGED = "This was changed in another tab or in the file, so your change was not saved."
_BLANK: tuple[object, ...] = (None, "", [], {})


class Change(BaseModel):
    path: list[str | int] = Field(min_length=1, max_length=8)
    old: Any = None
    new: Any = None
    """None removes the value."""


def _child(node: Any, step: str | int) -> Any:
    if isinstance(step, int):
        return node[step] if isinstance(node, list) and 0 <= step < len(node) else None
    return node.get(step) if isinstance(node, dict) else None


def _without_blanks(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_blanks(item) for key, item in value.items() if item not in _BLANK}
    return [_without_blanks(item) for item in value] if isinstance(value, list) else value


def _merged(written: Any, meant: Any, new: Any) -> Any:
    """`new`, in the file's own spelling wherever it means the same. Untouched defaults thus stay out of the file."""
    if not (isinstance(written, dict) and isinstance(meant, dict) and isinstance(new, dict)):
        return written if meant == new and not isinstance(new, dict) else _without_blanks(new)
    merged = {
        key: _merged(written.get(key), meant.get(key), item)
        for key, item in new.items()
        if (key in written if item == meant.get(key) else item not in _BLANK)
    }
    # The order of a mapping is the file's, unless the page reordered it: that of the factors names the groups.
    return merged if [*new] != [*meant] else {key: merged[key] for key in (*written, *merged) if key in merged}


def _put(written: Any, meant: Any, path: Place, new: Any, depth: int = 1) -> Any:
    """The written values with `new` at `path`. `meant` is the same part of the file after validation."""
    if not path:
        return None if new is None else _merged(written, meant, new)
    step, kind = path[0], list if isinstance(path[0], int) else dict
    if meant not in _BLANK and not isinstance(meant, kind):
        raise ConflictError(_CHANGED)
    if not isinstance(written, kind):
        written = _without_blanks(meant) if written else kind()
    value = _put(_child(written, step), _child(meant, step), path[1:], new, depth + 1)
    if isinstance(step, int):
        if step < 0:
            raise UserError("A position in a list cannot be negative.")
        written[step : step + 1] = [] if value is None else [value]
    elif value is not None:
        written[step] = value
    elif depth > 2 or isinstance(_child(meant, step), dict):
        written.pop(step, None)
    elif step in written:
        written[step] = None  # a section's own setting keeps its line, and so its comment
    return written


def _apply(written: dict[str, Any], meant: Any, changes: Sequence[Change], values: Sequence[Any]) -> None:
    for change, value in zip(changes, values, strict=True):
        present = reduce(_child, change.path, meant)
        if present not in _BLANK or value not in _BLANK:
            _put(written, meant, change.path, value)


def edit_for(model: type[BaseModel], changes: Sequence[Change]) -> Callable[[dict[str, Any]], None]:
    """An edit of a file's written values, which raises ConflictError unless the file still holds what the tab saw."""

    def edit(written: dict[str, Any]) -> None:
        current = model.model_validate(written)
        meant = current.model_dump(mode="json", by_alias=True)

        def holds(values: Sequence[Any]) -> bool:
            """Compared after validation, so that 4.50 is 4.5 and a blank is the default."""
            trial = deepcopy(written)
            _apply(trial, meant, changes, values)
            try:
                return model.model_validate(trial) == current
            except ValidationError:
                return False

        if holds([change.old for change in changes]):
            _apply(written, meant, changes, [change.new for change in changes])
        elif not holds([change.new for change in changes]):  # an edit whose answer was lost is sent again
            raise ConflictError(_CHANGED)

    return edit

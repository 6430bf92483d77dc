"""JSON as jsPsych and JATOS write it: a list of trials, an object that holds one, or several of these in a row."""

import json
import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

import numpy as np

from coder.data.reading.contents import DataTable, HowToRead, Wanted, reading_offer
from coder.data.values.columns import DataColumn, Numbering, ValueSet, fold, listing
from coder.data.values.lists import as_cell
from coder.data.values.numerals import Notation
from coder.errors import UserError

RECORD = "record"
"""The column that numbers the results of a file that holds several. JATOS writes one for each run."""
STARTS_LIKE_JSON = re.compile(rb'(?:\xef\xbb\xbf)?\s*(?:\[\s*)*\{\s*["}]')
_BETWEEN = re.compile(r"[\s,]*")
_Trial = dict[str, Any]


def read_json(text: str, name: str, wanted: Wanted, how: HowToRead) -> DataTable:
    results = [_trials(value, name, how.sheet) for value in _values(text, name)]
    trials = list(chain.from_iterable(results))
    columns = list(dict.fromkeys(chain.from_iterable(trials)))
    notation = Notation("point", how.dates)
    read = {
        index: _column([trial.get(key) for trial in trials], notation)
        for index, key in enumerate(columns)
        if wanted(key)
    }
    if RECORD not in map(fold, columns):
        numbers = np.repeat(np.arange(len(results)), list(map(len, results)))
        read[len(columns)] = DataColumn(numbers, ValueSet([str(n + 1) for n in range(len(results))]))
        columns.append(RECORD)
    return DataTable(name, columns, np.arange(1, len(trials) + 1), read, is_sparse=True)


def _values(text: str, name: str) -> Iterator[Any]:
    decoder, at = json.JSONDecoder(strict=False), 0
    while (at := _BETWEEN.match(text, at).end()) < len(text):  # type: ignore[union-attr]
        try:
            value, at = decoder.raw_decode(text, at)
        except (ValueError, RecursionError) as error:
            where = f"{name}, line {error.lineno}" if isinstance(error, json.JSONDecodeError) else name
            raise UserError("The JSON is broken or cut off here.", remedy="Export it again.", where=where) from None
        is_nested = isinstance(value, list) and value and all(isinstance(inner, list) for inner in value)
        yield from value if is_nested else [value]


def _is_table(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(row, dict) for row in value)


def _trials(value: Any, name: str, asked: str) -> list[_Trial]:
    if isinstance(value, list) and all(isinstance(row, dict) for row in value):
        return [trial for row in value for trial in _unfolded(row, name, asked)] if asked else value
    if not isinstance(value, dict):
        raise UserError("This JSON holds no table.", remedy="Export a list with one object a row.", where=name)
    return _unfolded(value, name, asked)


def _unfolded(result: _Trial, name: str, asked: str) -> list[_Trial]:
    """The list of trials in an object. What stands beside it, such as the participant's id, goes to every trial."""
    lists = [key for key, value in result.items() if _is_table(value) and (not asked or fold(key) == fold(asked))]
    if len(lists) > 1:
        offers = [reading_offer(f"Read the list '{key}'", "sheet", key) for key in lists[:8]]
        cause = f"The rows could be in several lists: {listing(lists)}."
        raise UserError(cause, remedy="Say which to read.", where=name, offers=offers)
    if not lists:
        return [result]
    shared = {key: value for key, value in result.items() if not _is_table(value)}
    return [shared | trial for trial in result[lists[0]]]


def _column(values: list[Any], notation: Notation) -> DataColumn:
    numbering = Numbering()
    codes = numbering([value if type(value) is str else as_cell(value) for value in values])
    return DataColumn(codes, ValueSet(list(numbering.seen), notation))

"""JSON as jsPsych and JATOS write it: a list of trials, an object that holds one, or several of these in a row."""

import json
import re
from collections.abc import Collection, Iterator
from itertools import chain
from typing import Any

import numpy as np

from coder.data.reading.contents import DataTable, HowToRead, Wanted, reading_offer
from coder.data.values.columns import DataColumn, Enumerator, ValueSet, fold, listing
from coder.data.values.lists import as_cell
from coder.data.values.numerals import Notation
from coder.errors import UserError

RECORD = "record"
"""The column that numbers the results of a file that holds several. JATOS writes one for each run."""
STARTS_LIKE_JSON = re.compile(rb'(?:\xef\xbb\xbf)?\s*(?:\[\s*)*\{\s*["}]')
_BETWEEN = re.compile(r"[\s,]*")
_Trial = dict[str, Any]


def read_json(text: str, name: str, expected: Collection[str], wanted: Wanted, how: HowToRead) -> DataTable:
    values = list(_values(text, name))
    results = [_trials(value, name, how.sheet, expected) for value in values]
    is_plain = all(trials is value for trials, value in zip(results, values, strict=True))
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
    return DataTable(name, columns, np.arange(1, len(trials) + 1), read, is_plain=is_plain, is_sparse=True)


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


def _trials(value: Any, name: str, asked: str, expected: Collection[str]) -> list[_Trial]:
    """What stands beside a list of trials, such as the participant's id, goes to every trial."""
    rows = [value] if isinstance(value, dict) else value
    if not isinstance(rows, list) or not all(isinstance(row, dict) for row in rows):
        raise UserError("This JSON holds no table.", remedy="Export a list with one object a row.", where=name)
    is_wrapper = isinstance(value, dict) and "trial_type" not in value
    if (inner := _inner_list(rows[0], name, asked, expected, is_wrapper=is_wrapper) if rows else None) is None:
        return rows
    shared = [{key: value for key, value in row.items() if key != inner} for row in rows]
    lists: Iterator[list[_Trial]] = (row[inner] if _is_table(row.get(inner)) else [{}] for row in rows)
    return [outer | trial for outer, trials in zip(shared, lists, strict=True) for trial in trials]


def _inner_list(row: _Trial, name: str, asked: str, expected: Collection[str], *, is_wrapper: bool) -> str | None:
    """The list that holds the trials, if the columns that are expected stand there and not beside it."""
    lists = [key for key, value in row.items() if _is_table(value)]
    if asked:
        lists = [key for key in lists if fold(key) == fold(asked)]
    elif lists and (expected or not is_wrapper):
        lacking = set(expected) - set(map(fold, row))
        lists = [key for key in lists if not lacking.isdisjoint(map(fold, set().union(*row[key])))]
    if len(lists) > 1:
        offers = [reading_offer(f"Read the list '{key}'", "sheet", key) for key in lists[:8]]
        cause = f"The rows could be in several lists: {listing(lists)}."
        raise UserError(cause, remedy="Say which to read.", where=name, offers=offers)
    return lists[0] if lists else None


def _column(values: list[Any], notation: Notation) -> DataColumn:
    numbering = Enumerator()
    codes = numbering([value if type(value) is str else as_cell(value) for value in values])
    return DataColumn(codes, ValueSet(list(numbering.seen), notation))

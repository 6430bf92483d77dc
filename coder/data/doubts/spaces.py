"""Text that misses what it is compared with only by a space, as `cor rect` misses `correct`."""

from collections.abc import Sequence

import numpy as np

from coder.data.values.columns import DataColumn, Enumerator, Mask, key, quoted
from coder.data.values.unanswered import real_offer, recode_offer
from coder.errors import Offer


def nearest(column: DataColumn, listed: Sequence[str]) -> DataColumn:
    """For each row, the listed value that has the same letters. Missing where there is none."""
    by_letters = {key(value).replace(" ", ""): value for value in listed}
    of_each_value = DataColumn.of(by_letters.get(text.replace(" ", ""), "") for text in column.vocabulary.keys)
    return of_each_value.take(column.codes)


def differ_by_spaces(one: DataColumn, other: DataColumn) -> Mask:
    def alike(space: str) -> Mask:
        number = Enumerator()
        left, right = (
            number(text.replace(" ", space) for text in column.vocabulary.keys)[column.codes] for column in (one, other)
        )
        return np.asarray(left == right)

    return alike("") & ~alike(" ")


def answers(column: str, held: str, wanted: str) -> list[Offer]:
    old, new = (held, wanted) if " " in wanted else (" ", "")
    return [
        recode_offer(f"{quoted(held)} is {quoted(wanted)}", column, to=f'replace(value, "{old}", "{new}")'),
        real_offer(f"{quoted(held)} is another value", column, held),
    ]

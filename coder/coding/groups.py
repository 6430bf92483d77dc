"""Naming the group that a mean in running text belongs to."""

import re
from collections.abc import Sequence
from typing import NamedTuple


class Mention(NamedTuple):
    """Where one or more means are printed together."""

    start: int
    end: int
    means: int
    subscript: str


def name_groups(text: str, mentions: Sequence[Mention]) -> list[list[str | None]]:
    return [[" ".join(re.findall(r"[\w-]+", text[: each.start])[-2:]) or None] * each.means for each in mentions]

"""The pattern language of rule files."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import prod

from coder.errors import UserError

START, CITATION, STATISTIC, NUMBER = "^", "<citation>", "<statistic>", "<number>"
TOKEN = re.compile(r"\w+|<(?:citation|statistic|number)>|\S")
MOST_VARIANTS = 500
MOST_OPEN_GAPS = 3


@dataclass(frozen=True)
class Slot:
    """The words that may stand at one place of a pattern."""

    words: frozenset[str]
    wildcards: tuple[str, ...]
    """Regular expressions, for words that were written with a star."""


Gap = int | None
"""At most so many words; None for any number."""


@dataclass(frozen=True, eq=False)
class Pattern:
    slots: tuple[Slot, ...]
    gaps: tuple[Gap, ...]
    """Between each slot and the next."""


def parse_pattern(text: str, lists: Mapping[str, Sequence[str]]) -> Pattern:
    steps: list[Slot | Gap] = []
    for part in text.lower().split():
        if part in ("...", "…"):
            steps.append(None)
        elif re.fullmatch(r"~[0-9]{1,3}", part):
            steps.append(int(part[1:]))
        elif re.search(r"[|@*]", part):
            steps.append(_slot(part.split("|"), lists))
        else:
            steps.extend(_slot([word], lists) for word in TOKEN.findall(part))
    if not steps or not isinstance(steps[0], Slot) or not isinstance(steps[-1], Slot):
        raise UserError(f'the pattern "{text}" must begin and end with a word.')
    if prod(step + 1 for step in steps if isinstance(step, int)) > MOST_VARIANTS or steps.count(None) > MOST_OPEN_GAPS:
        raise UserError(
            f'the pattern "{text}" has too many or too wide gaps.', remedy="Split it into simpler patterns."
        )
    slots: list[Slot] = []
    gaps: list[Gap] = []
    for step in steps:
        if isinstance(step, Slot):
            slots.append(step)
            gaps.append(0)
        else:
            gaps[-1] = None if step is None or gaps[-1] is None else gaps[-1] + step
    return Pattern(tuple(slots), tuple(gaps[:-1]))


def _slot(choices: list[str], lists: Mapping[str, Sequence[str]]) -> Slot:
    words: list[str] = []
    for choice in choices:
        if choice.startswith("@") and choice[1:] not in lists:
            raise UserError(f"there is no word list {choice}. The lists are: {', '.join(sorted(lists))}.")
        words += lists[choice[1:]] if choice.startswith("@") else [choice]
    for word in words:
        if not TOKEN.fullmatch(word.strip("*")) or (word.startswith("*") and word.endswith("*")):
            raise UserError(
                f'"{word}" is not a single word, with at most a star at one end.',
                remedy="Give a phrase a pattern of its own.",
            )
    starred = {word for word in words if "*" in word}
    wildcards = sorted(re.escape(word).replace(r"\*", r"\w*") for word in starred)
    return Slot(frozenset(words) - starred, tuple(wildcards))

"""The pattern language of rule files, compiled to spaCy Matcher patterns."""

import gc
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import chain, product
from math import prod
from typing import TYPE_CHECKING, Any

from coder.errors import UserError

if TYPE_CHECKING:
    from spacy.matcher import Matcher
    from spacy.vocab import Vocab

START, CITATION, STATISTIC, NUMBER = "^", "<citation>", "<statistic>", "<number>"
TOKEN = re.compile(r"<(?:citation|statistic|number)>|\w+|[^\w\s]")
MOST_VARIANTS = 500
MOST_OPEN_GAPS = 3


@dataclass(frozen=True)
class Slot:
    """The words that may stand at one place of a pattern."""

    words: frozenset[str]
    wildcards: tuple[str, ...]
    """Regular expressions, for words that were written with a star."""

    def attributes(self) -> dict[str, Any]:
        if self.wildcards or NUMBER in self.words:
            words = (r"\d+" if word == NUMBER else re.escape(word) for word in sorted(self.words))
            return {"ORTH": {"REGEX": f"^(?:{'|'.join([*self.wildcards, *words])})$"}}
        return {"ORTH": {"IN": sorted(self.words)} if len(self.words) > 1 else min(self.words)}


Gap = int | None
"""At most so many words; None for any number."""


@dataclass(frozen=True)
class Pattern:
    steps: tuple[Slot | Gap, ...]

    @property
    def slots(self) -> list[Slot]:
        return [step for step in self.steps if isinstance(step, Slot)]

    @cached_property
    def too_far(self) -> int:
        """So many words are more than any of the bounded gaps can hold."""
        return 1 + sum(step for step in self.steps if isinstance(step, int))

    def matches(self, words: list[str]) -> bool:
        vocabulary = spacy_vocabulary()
        from spacy.tokens import Doc

        return bool(self._matcher(Doc(vocabulary, words=words)))

    @cached_property
    def _matcher(self) -> "Matcher":
        vocabulary = spacy_vocabulary()
        from spacy.matcher import Matcher

        matcher = Matcher(vocabulary, validate=False)
        matcher.add("pattern", [list(chain(*variant)) for variant in product(*map(_spelled_out, self.steps))])
        return matcher


def _spelled_out(step: Slot | Gap) -> list[list[dict[str, Any]]]:
    if isinstance(step, Slot):
        return [[step.attributes()]]
    # The Matcher's own {,n} takes time exponential in n; one variant for each length does not.
    return [[{"OP": "*"}]] if step is None else [[{}] * length for length in range(step + 1)]


@cache
def spacy_vocabulary() -> "Vocab":
    """The first call imports spaCy, a quarter faster for not collecting garbage meanwhile."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        from spacy.vocab import Vocab
    finally:
        if collecting:
            gc.enable()
    return Vocab()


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
    return Pattern(tuple(steps))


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

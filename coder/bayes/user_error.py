"""The root of every error that a user can mend. It lives here because the statistics import nothing else."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

Place = tuple[str | int, ...]
"""The way to a setting of a study file, such as `("data", "exclude", 0)`."""


def written_place(place: Place) -> str:
    return " > ".join(f"item {step + 1}" if isinstance(step, int) else step for step in place)


@dataclass(frozen=True)
class Offer:
    """One answer to a question that an error asks. The page shows it as a button, the terminal as a line to type."""

    label: str
    """The answer in a person's words, such as `99 means "no answer"`."""
    place: Place
    value: Any
    append: bool = False
    """Add the value to the list at that place, rather than replace what is there."""

    def __str__(self) -> str:
        how = "add {1} under {0}" if self.append else "set {0} to {1}"
        return f"{self.label}: {how.format(written_place(self.place), _flow(self.value))}"


def _flow(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_flow(key)}: {_flow(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_flow, value))}]"
    text = str(value).lower() if isinstance(value, bool) else str(value)
    bare = text.replace("_", "").replace("-", "").replace(".", "").isalnum()
    return text if bare else "'" + text.replace("'", "''") + "'"


class UserError(ValueError):
    """Bad input. The cause and the remedy name no setting, so that they fit the page as well as the terminal."""

    def __init__(
        self, cause: str, *, remedy: str = "", place: Place = (), where: str = "", offers: Sequence[Offer] = ()
    ) -> None:
        super().__init__(cause)
        self.cause, self.remedy, self.offers = cause, remedy, tuple(offers)
        self.place = place
        """The setting at fault, or the one that is lacking."""
        self.where = where
        """The file and the line at fault. For a setting, whoever knows the study file adds them."""

    def __str__(self) -> str:
        steps = written_place(self.place)
        where = f"{self.where} ({steps})" if self.where and steps else self.where or steps
        said = f"{where}: {self.explanation}" if where else self.explanation
        return "\n  - ".join([said, *map(str, self.offers)])

    @property
    def explanation(self) -> str:
        return f"{self.cause} {self.remedy}".strip()


@contextmanager
def at(*place: str | int) -> Iterator[None]:
    """Errors from within belong to this setting, or to the one that they name below it. Offers for it move along."""
    try:
        yield
    except UserError as error:
        own, error.place = error.place, (*place, *error.place)
        error.offers = tuple(replace(one, place=error.place) if one.place == own else one for one in error.offers)
        raise


class TextError(UserError):
    """A fault in a text, between the characters `start` and `end`."""

    subject: str

    def __init__(self, cause: str, text: str, start: int, end: int) -> None:
        super().__init__(cause)
        self.args = (cause, text, start, end)
        self.text, self.start, self.end = text, start, end

    @property
    def explanation(self) -> str:
        left = max(0, self.start - 50)
        shown = "".join(letter if letter.isprintable() else " " for letter in self.text[left : left + 100])
        pointer = " " * (self.start - left) + "^" * max(1, min(self.end - self.start, 50))
        return f"{self.subject}, character {self.start + 1}: {self.cause}\n  {shown}\n  {pointer}"


class HypothesisError(TextError):
    subject = "Hypothesis"

"""The root of every error that a user can mend. It lives here because the statistics import nothing else."""


class UserError(ValueError):
    """Bad input. The message names the place, the cause and the remedy, and is shown as it is."""


class HypothesisError(UserError):
    """A fault in the text of a hypothesis, between the characters `start` and `end`."""

    def __init__(self, cause: str, text: str, start: int, end: int) -> None:
        super().__init__(cause, text, start, end)
        self.cause, self.text, self.start, self.end = cause, text, start, end

    def __str__(self) -> str:
        left = max(0, self.start - 50)
        shown = "".join(letter if letter.isprintable() else " " for letter in self.text[left : left + 100])
        pointer = " " * (self.start - left) + "^" * max(1, min(self.end - self.start, 50))
        return f"Hypothesis, character {self.start + 1}: {self.cause}\n  {shown}\n  {pointer}"

"""Cut the text of hypotheses into tokens. The groups' names decide where the cuts go: `2-back` may be one name."""

import math
import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from coder.bayes.user_error import HypothesisError

_NUMBER = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
_NUMERIC_NAME = re.compile(rf"[-+]?{_NUMBER}")
_SIMPLE_NAME = re.compile(r"[^\W\d]\w*")
_TERM = re.compile(r"[^\W\d]\w*(?:\[\w+\]|:\w+)*")  # such as x:cond[high]
_LINE_BREAK = re.compile(r"[\n\r]")
_OPERATORS = re.compile(r"[-+*/<>=&;,()]")
_TOKEN = re.compile(
    r"""(?P<QUOTED>`[^`]*`|"[^"]*"|'[^']*'|“[^”]*”|‘[^’]*’)"""
    r"|(?P<RELATION><=|>=|==|[<>=≤≥])|(?P<ADD>[-+−–])|(?P<MULTIPLY>[*×·/])|(?P<AND>&&?|(?i:and)\b)"
    r"|(?P<OPEN>\()|(?P<CLOSE>\))|(?P<COMMA>,)|(?P<END>;)"
    rf"|(?P<NUMBER>{_NUMBER})|(?P<WORD>(?i:or)\b|[^\W\d][\w.:~\[\]]*(?: +(?!(?i:and|or)\b)\w[\w.:~\[\]]*)*)"
)
# A continuous parameter never equals a bound, so ≤ and < are the same hypothesis.
_SPELLINGS = {"<=": "<", "≤": "<", ">=": ">", "≥": ">", "==": "=", "-": "−", "–": "−", "*": "×", "·": "×"}
_OPENERS = ("NAME", "NUMBER", "OPEN", "ADD")
_NO_COMPLEMENTS = "Write each alternative as its own hypothesis, with ; between them. Complements are always tested."
_STRAYS = {
    "^": "powers are not linear. Use sums and multiples of groups.",
    "|": f"'or' and absolute values can't be used; an interval is -0.2 < a - b < 0.2. {_NO_COMPLEMENTS}",
    **dict.fromkeys("!≠", f"'not equal' can't be used. {_NO_COMPLEMENTS}"),
    **dict.fromkeys("`\"'“‘", "this quotation mark is never closed."),
}


class Lexeme(NamedTuple):
    kind: str
    value: str
    start: int
    end: int
    quoted: bool = False

    @property
    def is_bare_number(self) -> bool:
        """A group that is named by a number, and written without backticks."""
        return self.kind == "NAME" and not self.quoted and looks_numeric(self.value)


def written_name(name: str) -> str:
    """A name as it is written in a hypothesis: in backticks unless it is one plain word or a model's term."""
    return name if _TERM.fullmatch(name) and name.lower() != "and" else f"`{name}`"


def looks_numeric(name: str) -> bool:
    return _NUMERIC_NAME.fullmatch(name) is not None


def known_names(names: Sequence[str]) -> str:
    return f"The known names are: {', '.join(map(written_name, names))}."


class Scanner:
    """Reads one text, for one set of names."""

    def __init__(self, text: str, names: Sequence[str]) -> None:
        self.text = text
        self.names = {unicodedata.normalize("NFC", name): name for name in names}
        # Names that the token pattern would cut up, longest first.
        self._awkward = sorted((n for n in self.names if n and not _SIMPLE_NAME.fullmatch(n)), key=len, reverse=True)

    def lexemes(self) -> Iterator[Lexeme]:
        position, previous, depth = 0, None, 0
        while position < len(self.text):
            if self.text[position].isspace():
                position += 1
                continue
            lexeme = self._awkward_name(position) or self._token(position)
            if previous and not depth and self._starts_anew(previous, lexeme):
                yield Lexeme("END", ";", previous.end, lexeme.start)
            elif previous and previous.kind == "NUMBER" and lexeme.kind in ("NAME", "OPEN"):
                yield self._implied_product(previous, lexeme)
            yield lexeme
            position, previous = lexeme.end, lexeme
            depth += (lexeme.kind == "OPEN") - (lexeme.kind == "CLOSE")

    def notes(self, lexemes: Sequence[Lexeme]) -> tuple[str, ...]:
        """Every reading that the writer may not expect, so that none is silent."""
        has_bare_groups = any(each.is_bare_number for each in lexemes)
        notes = []
        for each in lexemes:
            written = self.text[each.start + each.quoted : each.end - each.quoted]
            if each.is_bare_number:
                notes.append(f"{written} was read as a group, not as a number.")
            elif each.kind == "NAME" and written not in self.names:
                notes.append(f"'{written}' was read as {each.value}.")
            elif each.kind == "NUMBER" and (has_bare_groups or any(n.startswith(written) for n in self._awkward)):
                notes.append(f"{written} was read as a number, not as a group.")
        return tuple(dict.fromkeys(notes))

    def _starts_anew(self, previous: Lexeme, lexeme: Lexeme) -> bool:
        """A line break separates hypotheses, unless a sign such as & or < on either side joins the lines."""
        could_end, could_start = previous.kind in ("NAME", "NUMBER", "CLOSE"), lexeme.kind in _OPENERS
        return could_end and could_start and bool(_LINE_BREAK.search(self.text, previous.end, lexeme.start))

    def _fault(self, cause: str, start: int, end: int) -> HypothesisError:
        return HypothesisError(cause, self.text, start, end)

    def _known(self) -> str:
        return known_names(list(self.names))

    def _awkward_name(self, start: int) -> Lexeme | None:
        for name in self._awkward:
            end = start + len(name)
            if self.text.startswith(name, start) and not re.match(r"[\w.:~\[]", self.text[end : end + 1]):
                pieces = [piece.strip() for piece in _OPERATORS.split(name) if piece.strip()]
                named = [piece in self.names for piece in pieces if piece in self.names or not looks_numeric(piece)]
                if named and all(named) and pieces != [name]:
                    cause = f"'{name}' is a name, but also a formula of other names. Write `{name}` for the name"
                    raise self._fault(f"{cause}, or put the formula's own names in backticks.", start, end)
                return Lexeme("NAME", self.names[name], start, end)
        return None

    def _token(self, start: int) -> Lexeme:
        match = _TOKEN.match(self.text, start)
        if not match:
            stray = self.text[start]
            cause = _STRAYS.get(stray, f"{stray!r} has no meaning here. {self._known()}")
            raise self._fault(cause, start, start + 1)
        kind, written, end = str(match.lastgroup), match.group(), match.end()
        if kind == "QUOTED":
            return Lexeme("NAME", self._resolve(written[1:-1], start, end, abbreviated=False), start, end, True)
        if kind == "WORD" or written in self.names:
            return Lexeme("NAME", self._resolve(written, start, end, abbreviated=True), start, end)
        if kind == "NUMBER":
            self._check_number(written, start, end)
        elif kind == "ADD" and written != "+":
            self._check_hyphen(start)
        return Lexeme(kind, _SPELLINGS.get(written, written), start, end)

    def _resolve(self, written: str, start: int, end: int, *, abbreviated: bool) -> str:
        """An exact name wins; then the same in another case; then the only name that starts so."""
        if written in self.names:
            return self.names[written]
        folded = written.casefold()
        found = [name for name in self.names if name.casefold() == folded]
        if not found and abbreviated:
            found = [name for name in self.names if name.casefold().startswith(folded)]
        if len(found) > 1:
            raise self._fault(f"'{written}' could be {' or '.join(found)}. Write more of the name.", start, end)
        if folded == "or":
            raise self._fault(_STRAYS["|"], start, end)
        # 'dose1' is a mistake, and no abbreviation of 'dose10'.
        if not found or re.match(r"\d\.?\d", found[0][len(written) - 1 :]):
            raise self._fault(f"there is no group or estimate named '{written}'. {self._known()}", start, end)
        return self.names[found[0]]

    def _check_number(self, written: str, start: int, end: int) -> None:
        if not math.isfinite(float(written)):
            raise self._fault("this number is too large.", start, end)
        if re.match(r",[0-9]", self.text[end : end + 2]):
            raise self._fault("write decimals with a point, and thousands without a comma.", start, end + 2)

    def _check_hyphen(self, at: int) -> None:
        """Beside a group named 2-back, a mistyped '3-back' must not become a subtraction."""
        if not any(re.search("[-–]", name) for name in self._awkward):
            return
        before, after = re.search(r"[\w.]+$", self.text[max(0, at - 80) : at]), re.match(r"[\w.]+", self.text[at + 1 :])
        if before and after and not {before.group(), after.group()} <= self.names.keys():
            written = before.group() + self.text[at] + after.group()
            cause = f"there is no group named '{written}'. To subtract, put spaces around the minus. {self._known()}"
            raise self._fault(cause, at - len(before.group()), at + 1 + after.end())

    def _implied_product(self, number: Lexeme, factor: Lexeme) -> Lexeme:
        """'2a' is 2*a, unless it could be a mistyped name."""
        if not factor.quoted and any(name[0].isdigit() for name in self._awkward):
            written = self.text[number.start : factor.end]
            cause = f"there is no group named '{written}'. To multiply, write *. {self._known()}"
            raise self._fault(cause, number.start, factor.end)
        return Lexeme("MULTIPLY", "×", number.end, number.end)

"""Values that are no numbers, and numbers that may be no values."""

import re
from collections.abc import Collection, Sequence

import numpy as np

from coder.data.values.columns import DataColumn, Ints, Mask, ValueSet, quoted
from coder.data.values.numerals import Floats, could_be_choices, could_be_thousands
from coder.errors import Offer, UserError

_ABOVE = (9, 77, 88, 97, 98, 99, 666, 777, 888, 997, 998, 999, 8888, 9998, 9999, 99_999, 999_999)
_BELOW = (-1, -2, -7, -8, -9, -66, -77, -88, -97, -98, -99, -888, -998, -999, -9999, -99_999)
_CODES = np.array([*_ABOVE, *_BELOW], float)
_NO_ANSWER = re.compile(
    r"\b(no (answer|response|data)|not (answered|applicable|asked)|missing|refus\w+|declined?|skipped|n/?a|prefer not"
    r"|(do not|don.?t) know|keine angabe|weiß nicht|fehlend\w*|weet niet|geen antwoord|no sabe|sans réponse)\b",
    re.IGNORECASE,
)
_RATING_POINTS = 12
_SLIDER_TOP = 75  # beside values above this, 99 is an answer on a scale to 100
_FEWEST_TO_TELL = 5


def missing_offer(value: str, column: str = "") -> Offer:
    """A negative code cannot be meant otherwise in another column, but 99 can be an age."""
    label = f'{value} means "no answer"'
    if column and not value.startswith("-"):
        name = column if column.isidentifier() else f"`{column}`"
        return Offer(f"{label} in {column}", ("data", "recode"), {"columns": name, "missing": [value]}, append=True)
    return Offer(label, ("data", "missing_codes"), value, append=True)


def not_a_number(subject: str, text: str, where: str) -> UserError:
    def read_as(label: str, mark: str) -> Offer:
        return Offer(label, ("data", "reading", "decimal"), mark)

    holds = f"{subject} holds {quoted(text)}"
    if could_be_thousands(text):
        marks = ("point", "comma") if "." in text else ("comma", "point")
        meanings = (text.replace(",", ".") + " with three decimals", re.sub(r"[.,]", "", text))
        offers = [read_as(f"{text} is {meaning}", mark) for meaning, mark in zip(meanings, marks, strict=True)]
        cause = f"{holds}, whose mark may be for decimals or for thousands."
        return UserError(cause, remedy="Say which mark is the decimal one.", where=where, offers=offers)
    if could_be_choices(text):
        offers = [read_as(f"{text} is a number with a decimal comma", "comma")] * (text.count(",") == 1)
        remedy = "For a list of choices, use has(), items() or item(), or count it as no answer."
        cause = f"{holds}, which may be a list of choices."
        return UserError(cause, remedy=remedy, where=where, offers=[*offers, missing_offer(text)])
    remedy = "Give it a number by a recode, take the number out of a label with number_in(), or count it as no answer."
    offers = [missing_offer(text)] if len(text) <= 40 else []
    return UserError(f"{holds}, which is not a number.", remedy=remedy, where=where, offers=offers)


def labelled_as_no_answer(column: DataColumn, real: Collection[float]) -> Mask:
    """SPSS and Stata label such codes, often without declaring them missing."""
    values = column.vocabulary
    if not values.is_labelled:
        return np.zeros(len(column.codes), bool)
    pairs = zip(values.labels, values.texts, strict=True)
    coded = np.array([label != text and bool(_NO_ANSWER.search(label)) for label, text in pairs])
    return np.asarray((coded & ~np.isin(values.numbers, list(real)))[column.codes])


def likely_code(values: Floats, real: Collection[float]) -> float | None:
    """A customary code for "no answer" that lies apart from the other values, or is far commoner than any."""
    present = [code for code in np.intersect1d(values[values == np.rint(values)], _CODES).tolist() if code not in real]
    if not present:
        return None
    values = values[~np.isnan(values)]
    for code in sorted(present, key=abs, reverse=True):
        neighbours = [other for other in present if abs(other - code) <= max(2, abs(code) / 4) and not -7 < other <= 9]
        others = values[~np.isin(values, [code, *neighbours])]
        if len(others) >= 3 and (_lies_apart(code, others) or _is_spike(code, values, others)):
            return float(code)
    return None


def _lies_apart(code: float, others: Floats) -> bool:
    low, high = others.min(), others.max()
    gap, span = (low - code if code < 0 else code - high), high - low
    if gap <= 0:
        return False
    if abs(code) <= 9:  # only beside a rating scale whose near end is in use
        is_rating = (
            len(others) >= 20 and span >= 3 and low >= 0 and high <= (7 if code > 0 else 100) and not (others % 1).any()
        )
        at_end = np.mean(others == (high if code > 0 else low)) >= 0.05
        only_positive = code < 0 and low > 10 and len(others) >= 10
        return bool(gap >= 2 and ((is_rating and (code <= -7 or (at_end and (code > 0 or low > 0)))) or only_positive))
    if 0 < code <= 99 and high > (_RATING_POINTS if code < 99 else _SLIDER_TOP):
        return False
    return bool(gap > span / 2 or code < 0 <= low)


def _is_spike(code: float, values: Floats, others: Floats) -> bool:
    count = np.count_nonzero(values == code)
    if abs(code) < 99 or count < max(4, len(values) / 200):
        return False
    sizes = np.unique(others, return_counts=True)[1]
    return bool(len(sizes) > 20 and count > 3 * sizes.max())


def of_another_kind(column: DataColumn, named: Sequence[str], listed: Mask, files: Ints) -> Ints:
    """The rows of files that hold only codes where a plan names only labels, or the reverse, and so never match."""
    are_numbers = ~np.isnan(ValueSet(named).numbers)
    if are_numbers.any() != are_numbers.all() or not (are_numbers.all() or listed.any()):
        return np.arange(0)
    filled = ~column.missing
    as_named = filled & (column.unread != are_numbers.all()) | listed
    size = int(files.max(initial=0)) + 1
    foreign = (np.bincount(files[filled], minlength=size) >= _FEWEST_TO_TELL) & ~(
        np.bincount(files[as_named], minlength=size) > 0
    )
    return np.flatnonzero(foreign[files] & filled)


def real_numbers(written: Sequence[str]) -> list[float]:
    return [float(number) for number in ValueSet(written).numbers]


def undeclared_code(subject: str, column: str, code: float, label: str, where: str) -> UserError:
    value = f"{code:.15g}"
    why = f"labelled {quoted(label)}" if label else "unlike the other values"
    real = Offer(f"{value} is a real value", ("data", "real_values"), value, append=True)
    return UserError(
        f'{subject} holds {value}, which is {why} and looks like a code for "no answer".',
        remedy="Say whether it is missing or real.",
        where=where,
        offers=[missing_offer(value, column), real],
    )

"""Finding t, F, r, χ² and z tests in text, whether it comes from a paper or from a person."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import get_args

from coder.coding.statistics import symbols
from coder.coding.statistics.numbers import MINUS_LOOKALIKES, UNREADABLE, Number, plain, read_number
from coder.coding.statistics.reported import ReportedTest, TestKind

__all__ = ["ReportedTest", "find_tests"]

_MAY_HOLD_A_TEST = re.compile(r"[=<>≤≥≈~¼\\\ufffd.](?:(?<!\.)|\d)")
_AFTER_A_COEFFICIENT = re.compile(r"(?<!\w)(?:S\.?E\.?|[bBβ]) ?= ?-?[\d.]+[,;] ?$")
_JOINED = re.compile(r"[\s,;()\[\]]*(?:and )?")
_THOUSANDS_AT_END = re.compile(r"(?:\d,|(?:[2-9]|\d\d), (?=\d{3}$))\d{3}(?:\.\d+)?[ ,]*$")
_MOST_ITEMS = 12


@dataclass
class _Tail:
    """What follows a statistic."""

    end: int
    p: re.Match[str] | None = None
    more_ps: list[Number] = field(default_factory=list)
    not_significant: bool = False
    effect: tuple[str, float] | None = None
    dfs: str | None = None
    n: int | None = None
    for_all: bool = False
    """The p value also speaks for the statistics before this one."""


def find_tests(text: str, doubtful: Collection[int] = ()) -> list[ReportedTest]:
    """Every test in the text, in order. `doubtful` holds the indices of characters that are a guess."""
    folded = plain(text)
    if not _MAY_HOLD_A_TEST.search(folded):
        return []
    heads = sorted([*symbols.HEAD.finditer(folded), *symbols.CORRELATION_IN_WORDS.finditer(folded)], key=re.Match.end)
    tests: list[ReportedTest] = []
    for head, values, tail in _statements(folded, heads):
        for index, value in enumerate(values):
            test = _test(head, value, tail, doubtful)
            if index and len(tail.more_ps) == len(values) - 1:
                test = replace(test, p=tail.more_ps[index - 1].value, p_decimals=tail.more_ps[index - 1].decimals)
            if index:
                test = replace(test, effect_name=None, effect_size=None)
            if _is_a_test(test, head):
                tests.append(replace(test, text=_closed(text, *test.span)))
    return tests


def _statements(text: str, heads: list[re.Match[str]]) -> list[tuple[re.Match[str], list[re.Match[str]], _Tail]]:
    """Each statistic with its values and its tail. They are read from the right, since a p value can be shared."""
    statements: list[tuple[re.Match[str], list[re.Match[str]], _Tail]] = []
    starts = {head.start() for head in heads if not _could_be_effect_size(head)}
    for head in reversed(heads):
        more = list(_listed(text, head.end())) if head.groupdict().get("operator") == "=" else []
        values = [head, *more] if more and (head["plural"] or "and" in more[-1][0]) else [head]
        tail = _read_tail(text, values[-1].end(), starts)
        if tail.p is None and not tail.not_significant:
            if statements and _shares_p(head, tail, statements[-1][0], statements[-1][2]):
                later = statements[-1][2]
                tail = replace(tail, p=later.p, end=later.end, for_all=later.for_all)
            else:
                tail.p = symbols.P_BEFORE.search(text, max(0, head.start() - 40), head.start())
        statements.append((head, values, tail))
    return statements[::-1]


def _could_be_effect_size(head: re.Match[str]) -> bool:
    return head[0].startswith(("r", "f", "R2")) and not head.groupdict().get("dfs")


def _shares_p(head: re.Match[str], tail: _Tail, later_head: re.Match[str], later: _Tail) -> bool:
    """As in "r = .6, t(236) = 11.4, p < .001" and "t(9) = 3.1, t(9) = 4.2, both ps < .05"."""
    joined = _JOINED.fullmatch(head.string, tail.end, later_head.start())
    if not joined or not later.p or later.more_ps:
        return False
    is_pearson = _kind(head) == "r" and not head.groupdict().get("rank")
    return later.for_all or (is_pearson and _kind(later_head) != "r" and not re.search(r"[;)]|and", joined[0]))


def _listed(text: str, position: int) -> Iterator[re.Match[str]]:
    """The later numbers of a list such as "3.36, 4.10 and 5.51"."""
    for _ in range(_MOST_ITEMS):
        if not (found := symbols.NEXT_VALUE.match(text, position)):
            return
        yield found
        position = found.end()


def _read_tail(text: str, position: int, next_statistics: Collection[int]) -> _Tail:
    tail = _Tail(position)
    depth = 0
    for _ in range(_MOST_ITEMS):
        item = symbols.ITEM.match(text, tail.end)
        if not item or any(start in next_statistics for start in range(item.end("gap"), item.end())):
            break
        depth += sum(map(item["gap"].count, "([")) - sum(map(item["gap"].count, ")]"))
        finished = tail.p is not None and (item["p_name"] or ";" in item["gap"] or depth < 0)
        if finished or (item["other"] and " " in item["other"] and tail.p):
            break
        depth += sum(map(text[item.end("gap") : item.end()].count, "(["))
        tail.end = item.end()
        _take(item, tail)
    return tail


def _take(item: re.Match[str], tail: _Tail) -> None:
    if item["p_name"]:
        tail.p, tail.for_all = item, bool(item["p_plural"] or item["every"])
        for more in _listed(item.string, item.end()):
            tail.more_ps.append(read_number(more["value"]))
            tail.end = more.end()
    elif item["size"] and not tail.effect:
        name = next(name for index, name in enumerate(symbols.EFFECT_NAMES) if item[f"effect{index}"])
        if not re.search(r"[<>≤≥]", item[0]):
            tail.effect = name, read_number(item["size"]).value
    elif item["n"]:
        tail.n = int(item["n"].replace(",", ""))
    tail.dfs = tail.dfs or item["dfs"]
    tail.not_significant |= bool(item["ns"])


def _kind(head: re.Match[str]) -> TestKind:
    kinds: tuple[TestKind, ...] = get_args(TestKind)
    return next((kind for kind in kinds if head.groupdict().get(kind)), "r")


def _test(head: re.Match[str], value: re.Match[str], tail: _Tail, doubtful: Collection[int]) -> ReportedTest:
    parts, kind = head.groupdict(), _kind(head)
    # The 1 and 2 of a bare F1 or t2 name the analysis, by subjects or by items.
    low_dfs = None if kind != "chi2" and parts.get("low_dfs") in ("1", "2") else parts.get("low_dfs")
    if parts.get("chi2") == "χ" and low_dfs:  # the subscript came before the square
        low_dfs = low_dfs.removesuffix("2")
    df1, df2, n = _read_dfs(kind, parts.get("dfs") or low_dfs or tail.dfs or "")
    operator = (parts.get("operator", "=") or "").strip()
    number = read_number(value["value"])
    start = head.start() if "operator" in parts else head.start("value")
    printed = head.string[start : tail.end]
    tails = symbols.TAILS.search(re.sub(r"\b([pP])(?=one|two)", r"\1 ", printed))
    test = ReportedTest(
        kind,
        df1,
        df2,
        number.value,
        symbols.OPERATORS.get(operator) or symbols.LOOKALIKES.get(operator, "="),
        p_relation="ns" if tail.not_significant else None,
        effect_name=tail.effect[0] if tail.effect else None,
        effect_size=tail.effect[1] if tail.effect else None,
        n=n or tail.n,
        decimals=number.decimals,
        variant=_variant(head, tail),
        tails=(1 if tails["one"] else 2) if tails else None,
        adjusted=bool(symbols.ADJUSTED.search(printed)),
        doubtful=tuple(_doubts(head, value, tail.p, doubtful)),
        span=(start, tail.end),
    )
    return _with_p(test, tail.p) if tail.p else test


def _variant(head: re.Match[str], tail: _Tail) -> str | None:
    if _kind(head) != "r":
        return None
    parts = head.groupdict()
    before = head.string[max(0, head.start() - 20) : head.start()].lower()
    lone_rs = parts.get("plural") == "s" and parts["operator"] == "=" and not tail.for_all
    if parts.get("rank") or lone_rs or "spearman" in before:
        return "rank"
    return "partial" if parts.get("partial") or "partial" in before else None


def _read_dfs(kind: TestKind, printed: str) -> tuple[float | None, float | None, int | None]:
    """df1, df2 and n."""
    printed = re.sub(r"\(cid:\d+\)|(?<=[Nnf]) 5 ", "=", printed)
    sample = re.search(r"[Nn]\D*(\d+(?:[, ]\d{3}(?!\d))*)", printed)
    n = int(re.sub(r"\D", "", sample[1])) if sample else None
    printed = printed.replace(sample[0], "") if sample else printed
    numbers = re.findall(r"\d+(?:\.\d+)?", printed)
    if len(numbers) > (2 if kind == "F" or (kind == "chi2" and not n) else 1) and _THOUSANDS_AT_END.search(printed):
        numbers[-2:] = [numbers[-2] + numbers[-1]]
    dfs = [float(number) for number in numbers]
    if kind == "z":
        return None, None, n
    if len(dfs) == 2 and kind == "chi2":
        return dfs[0], None, n or int(dfs[1])
    if len(dfs) == 2 and kind == "F":
        return dfs[0], dfs[1], n
    if len(dfs) == 2 and dfs[0] == 1:  # t(1, 23), written as if it were an F
        return dfs[1], None, n
    return (dfs[0] if len(dfs) == 1 else None), None, n


def _with_p(test: ReportedTest, found: re.Match[str]) -> ReportedTest:
    operator = found["p_operator"].strip()
    relation = "=" if operator in ("of", ":") else symbols.OPERATORS.get(operator) or symbols.LOOKALIKES.get(operator)
    digits = read_number(re.sub(r"^(-?),", r"\1.", found["p"] or "1"))
    exponent = int(found["exponent"] or found["bare_exponent"] or (2 if found["percent"] else 0))
    p = float(Decimal(repr(digits.value)).scaleb(-exponent))
    return replace(test, p_relation=relation or "?", p=p, p_decimals=digits.decimals + exponent)


def _doubts(
    head: re.Match[str], value: re.Match[str], p: re.Match[str] | None, doubtful: Collection[int]
) -> Iterator[str]:
    def guessed(found: re.Match[str], group: str) -> bool:
        return group in found.re.groupindex and any(index in doubtful for index in range(*found.span(group)))

    def unknown(found: re.Match[str], group: str) -> bool:
        known = (*symbols.OPERATORS, "of", "was", ":")
        return guessed(found, group) or found.groupdict().get(group, "=").strip() not in known

    if guessed(head, "dfs") or guessed(head, "low_dfs"):
        yield "df"
    if unknown(head, "operator"):
        yield "relation"
    printed = value["value"]
    # A font that leaves 5 for "=" leaves 2 for a minus sign.
    may_be_minus = (
        head.groupdict().get("operator") == "5" and re.match(r"2[\d.]*\.\d", printed) and _kind(head) in "trz"
    )
    if printed[0] in MINUS_LOOKALIKES or (printed[0] in "-+" and value.start("value") in doubtful):
        yield "sign"
    elif may_be_minus or guessed(value, "value"):
        yield "value"
    if p and unknown(p, "p_operator"):
        yield "p_relation"
    if p and (guessed(p, "p") or UNREADABLE in p.string[p.end("p_operator") : p.end()]):
        yield "p"


def _is_a_test(test: ReportedTest, head: re.Match[str]) -> bool:
    """Tell a test from a time t, a coordinate z, a function f or a column head."""
    parts = head.groupdict()
    has_p = test.p_relation is not None
    if test.kind == "r" and (parts.get("low_dfs") == "2" or (abs(test.value) > 1 and not (parts["dfs"] and has_p))):
        return False
    if parts.get("named"):  # any word can be a subscript, so everything else must be there
        return has_p and test.df1 is not None and (test.kind == "F") == (test.df2 is not None)
    if parts.get("t") == "T" or parts.get("F") == "f":
        return test.df1 is not None and (has_p or test.df2 is not None or bool(parts["dfs"] and test.decimals))
    if has_p:
        return True
    if parts.get("operator", "").strip() not in (*symbols.OPERATORS, "¼", UNREADABLE):
        return False
    if test.df1 is not None:
        return not parts["low_dfs"] or test.df2 is not None or (test.kind != "F" and test.decimals > 1)
    return test.kind in "tz" and bool(_AFTER_A_COEFFICIENT.search(head.string, max(0, head.start() - 30), head.start()))


def _closed(text: str, start: int, end: int) -> str:
    """The printed test, with the bracket that its last item leaves open."""
    printed = text[start:end]
    for opening, closing in ("[]", "()"):
        if printed.count(opening) > printed.count(closing) and text.startswith(closing, start + len(printed)):
            printed += closing
    return printed

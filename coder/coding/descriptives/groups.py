"""Naming the group that a mean in running text belongs to, from the shape of its sentence."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

LONGEST_NAME = 5
LONGEST_CLAUSE = 11
REACH = 600
"""So many characters around a mean can name it."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_PREPOSITIONS = _words(
    "in for on at with without after before following during under among across to of by from toward towards about "
    "between within over when if whether while"
)
_LINKS = _words(
    "and or but nor than versus vs whereas although though however that which who whose as so because both either "
    "neither compared relative followed also then only respectively , ; : — . ( ) [ ]"
)
_DETERMINERS = _words("the a an their his her its our this these those each")
_REPORTS = _words(
    "show shows showed reported rated scored produced elicited yielded revealed indicated exhibited displayed "
    "expressed performed responded recalled remembered judged demonstrated resulted led outperformed exceeded"
)
_VERBS = _REPORTS | _words(
    "is are was were be been being did do does had has have would could gave made took felt saw found chose spent "
    "held drew told thought got ate won lost kept paid wrote read perceived received viewed experienced completed"
)
_COMPARATIVES = _words(
    "more less fewer greater higher lower larger smaller bigger stronger weaker faster slower quicker better worse "
    "poorer longer shorter easier harder older younger highest lowest fastest slowest most least significantly"
)
_BOUNDARIES = _PREPOSITIONS | _LINKS | _DETERMINERS | _VERBS | _COMPARATIVES
_CLAUSE_ENDS = _LINKS - _words("who that which also only then")
_OPENS_A_NAME = _PREPOSITIONS | _words("the than vs versus ,")
_GROUP_NOUNS = _words("condition conditions group groups")
_PEOPLE = _words("participants subjects observers people individuals those children students patients men women")

_WORD = re.compile(r"[^\W_][\w'’/+%°‐-]*(?:[.–]\d+|(?<=\d),\d{3}[\w-]*)?|[,;:—()\[\]]")
_COMPARISON = re.compile(
    r"\b(?:than|versus|vs\b\.?|(?:as )?compared (?:to|with)|relative to|(?:in comparison|as opposed) to)"
)
_ASIDE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_STATISTIC = re.compile(r"\w+ *[=<>≤≥] ?[-−–]?\d*\.?\d+")
_NO_LABEL = re.compile(
    r"(?i)[=<>]|\b(?:fig(?:ure)?s?|tables?|see|panel|i\.e|e\.g)\b|\.\s\d|^\W*(?:\d+\w?|and|vs|with|mean)?\W*$"
    r"|^\W*(?:adjusted|estimated|(?:estimated )?marginal)\W*$"
)
_DIFFERENCE = re.compile(r"(?i)diff")
_NO_NAME = re.compile(r"(?i)[\d.]+%?|they|we|it|there|i")
_NOT_A_GROUP = re.compile(r"(?i)diff.*|adj\w*|change|rt|scores?|ratings?|values?")
_AFTERWARDS = re.compile(
    r"\)?,? (?:respectively,? |(?!and|but|than)[a-z]+s )?(?:for|in|among) (?P<names>(?:[^();.=]|\.\d){2,150})"
)
_AHEAD = re.compile(r"[ ,]*(?:(?!and|than|but|compared|whereas)[a-z]+ +){0,3}?(?:for|in|among|of) (?P<names>.{2,150})")


class Mention(NamedTuple):
    """Where one or more means are printed together."""

    start: int
    end: int
    means: int
    subscript: str


class _Context(NamedTuple):
    lead: str
    """What stands before the mention inside its own bracket."""
    before: str
    """The prose since the last mention."""
    earlier: str
    """The prose before that."""
    after: str
    """The prose up to the next mention."""
    later: str
    """All the prose that follows."""
    bracketed: bool


def name_groups(text: str, mentions: Sequence[Mention]) -> list[list[str | None]]:
    """For each mention, a name for each of its means."""
    prose = _without_asides(text)
    names: list[list[str | None]] = []
    outer: list[str | None] = []
    clause = ""
    for first, last in _runs(text, mentions):
        previous = mentions[first - 1].end if first else 0
        following = mentions[last + 1].start if last + 1 < len(mentions) else len(text)
        start, end = mentions[first].start, mentions[last].end
        bracketed = prose[start] != text[start]
        near = max(0, start - REACH)
        parts = (prose[previous:start], prose[near:previous], prose[end:following], prose[end : end + REACH])
        before, earlier, after, later = (_STATISTIC.sub("", part) for part in parts)
        lead = text[max(previous, near + len(prose[near:start].rstrip()) if bracketed else 0) : start]
        if re.match(r" (?:for|in) ", lead) and start - len(lead) == previous:
            lead = re.sub(r"^[^,;]*", "", lead)  # these words name the mean before
        context = _Context(lead, before, earlier, after, later, bracketed)
        run = mentions[first : last + 1]
        count = sum(mention.means for mention in run)
        tail = text[end:following]
        found = iter([_worded(_single(context, tail), context)] if count == 1 else _several(context, tail, count))
        named_by_prose = count == 1 and bracketed and not (_label(context) or run[0].subscript)
        if named_by_prose and (pair := _contrasted(clause, before)):
            names[-1], found = [pair[0]], iter(pair[1:])
        clause = before if named_by_prose else ""
        for mention in run:
            own = None if mention.means > 1 or _NOT_A_GROUP.fullmatch(mention.subscript) else mention.subscript
            outer.append(_closing_phrase(_WORD.findall(prose[near:start])) if own or _label(context) else None)
            names.append([own or name for name in [next(found) for _ in range(mention.means)]])
    return _told_apart(names, outer)


def compared_groups(clause: str) -> tuple[str, str] | None:
    """The two sides of "… higher in A than in B", where they are so alike in form that there is no doubt."""
    prose = _without_asides(clause)
    comparisons = list(_COMPARISON.finditer(prose))
    if not comparisons:
        return None
    left, right = _WORD.findall(prose[: comparisons[-1].start()]), _WORD.findall(prose[comparisons[-1].end() :])
    first, second = _counterpart(left, right), _opening_phrase(right)
    if not first or not second or first == second or len(f"{first} {second}".split()) > 2 * LONGEST_NAME:
        return None
    are_side_by_side = " ".join(left).endswith(first) and left[-len(first.split()) - 1 :][0] in _OPENS_A_NAME
    return (first, second) if are_side_by_side or first.split()[-1] == second.split()[-1] else None


def _worded(name: str | None, context: _Context) -> str | None:
    """A number or a pronoun names nothing. The group may then follow, as in "from 3 to 9 (M = 5) for adults"."""
    if not name or not _NO_NAME.fullmatch(name):
        return name
    if (ahead := _AHEAD.match(context.after)) and not context.after.lstrip().startswith(","):
        return _opening_phrase(_WORD.findall(ahead["names"]))
    return _subject(_WORD.findall(context.before))


def _contrasted(first: str, second: str) -> tuple[str, str] | None:
    """Where both sides of a comparison begin alike, as "for tea from a pot" and "than for tea from a bag" do."""
    comparison = _COMPARISON.match(second.strip(" ,").removeprefix("rather "))
    if not comparison:
        return None
    left, right = _WORD.findall(first), _WORD.findall(comparison.string[comparison.end() :])
    starts = [index for index in range(len(left)) if len(right) > 2 and left[index : index + 2] == right[:2]]
    if not starts or _GROUP_NOUNS & {*left[starts[-1] :], *right}:
        return None
    left = left[starts[-1] :]
    shared = next((i for i, pair in enumerate(zip(left, right, strict=False)) if pair[0] != pair[1]), None)
    if shared is None or not set(left[1:shared]) - _BOUNDARIES:
        return None
    # A last word or two, such as "one" or "not", say little without what they follow.
    start = shared if left[shared - 1] in _DETERMINERS or min(len(left), len(right)) > shared + 1 else 1
    sides = [words[start + (words[start] in _DETERMINERS) :] for words in (left, right)]
    if any(not 0 < len(words) < LONGEST_CLAUSE or (_CLAUSE_ENDS | _REPORTS) & set(words) for words in sides):
        return None
    return None if _is_predicate(sides[0]) else (" ".join(sides[0]), " ".join(sides[1]))


def _told_apart(names: list[list[str | None]], outer: list[str | None]) -> list[list[str | None]]:
    """In "cats (day 1: …) and dogs (day 1: …)", the words before each bracket complete the name."""
    counts = Counter(name for group in names for name in group)
    differ = len(set(outer)) > 1
    return [
        [f"{phrase}, {name}" if name and phrase and counts[name] > 1 and name not in phrase else name for name in group]
        if differ
        else group
        for group, phrase in zip(names, outer, strict=True)
    ]


def _without_asides(text: str) -> str:
    """The text with everything in brackets blanked, index for index."""
    for _ in range(3):
        text = _ASIDE.sub(lambda aside: " " * len(aside[0]), text)
    return re.sub(r"[(\[].*", lambda unclosed: " " * len(unclosed[0]), text)


def _runs(text: str, mentions: Sequence[Mention]) -> list[tuple[int, int]]:
    """First and last of mentions that follow each other directly, as in "M = 2.5 vs. M = 3.2"."""
    runs: list[tuple[int, int]] = []
    for index, mention in enumerate(mentions):
        between = text[mentions[index - 1].end : mention.start] if index else "-"
        alike = bool(_DIFFERENCE.match(mention.subscript)) == bool(_DIFFERENCE.match(mentions[index - 1].subscript))
        if alike and re.fullmatch(r"\)?[,;]? ?(?:vs\.?|versus|and)? ?", between):
            runs[-1] = (runs[-1][0], index)
        else:
            runs.append((index, index))
    return runs


def _single(context: _Context, tail: str) -> str | None:
    if label := _label(context):
        return label
    afterwards = _AFTERWARDS.match(tail)
    inside = context.bracketed and not tail.startswith(")")
    if not context.bracketed and (ahead := _AHEAD.match(context.after)):
        name = _opening_phrase(_WORD.findall(ahead["names"]))
        return name if name and " " in name else _named_group(_WORD.findall(context.before)) or name
    if afterwards and inside:
        return _opening_phrase(_WORD.findall(afterwards["names"]))
    before = _WORD.findall(context.before)
    if not _COMPARISON.search(context.before) and (comparison := _COMPARISON.search(context.after)):
        between = _WORD.findall(context.after[: comparison.start()])
        other = _WORD.findall(context.after[comparison.end() :])
        # "... were slower (M = 5) in the load condition than ..."
        if between and other and between[0] == other[0] and other[0] in _PREPOSITIONS:
            return _closing_phrase(between)
        if not between or not _closing_phrase(before):
            return _counterpart(before, other) or _subject(_WORD.findall(context.earlier))
    if context.bracketed and not _is_predicate(before):
        since_comparison = _WORD.findall(_COMPARISON.split(context.before)[-1])
        is_followed_by_a_verb = _last_of(since_comparison, _VERBS) > _last_of(since_comparison, _GROUP_NOUNS)
        if is_followed_by_a_verb and (acting := _named_group(since_comparison)):
            return acting
        return _closing_phrase(before) or _named_group(before) or _subject(before)
    clause = before if _named_group(before) or _subject(before) else _WORD.findall(context.earlier)
    return _named_group(clause) or (None if context.bracketed else _measure(before)) or _subject(clause)


def _label(context: _Context) -> str | None:
    """As in "(control: M = 3" and "; women, M = 4"."""
    if not context.bracketed and not context.lead.rstrip().endswith(":"):
        return None
    label = re.split(r"[(;—]|[,:] (?=\S)|(?<!\w)\[(?!.*\])", context.lead.rstrip(" ,:(["))[-1]
    words = _WORD.findall(_ASIDE.sub("", label))
    if _NO_LABEL.search(label) or len(words) > LONGEST_NAME + 1:
        return None
    return _opening_phrase(words) if words and words[0].lower() in _BOUNDARIES else " ".join(words) or None


def _several(context: _Context, tail: str, count: int) -> list[str | None]:
    before = _WORD.findall(context.before)
    labels = re.split(r" (?:vs\.?|versus) ", re.split(r"[(;]|[,:] (?=\S)", context.lead.rstrip(" ,:("))[-1])
    if len(labels) == count and all(0 < len(label.split()) <= 3 for label in labels):
        return [label.strip(" =") for label in labels]
    afterwards = _AFTERWARDS.match(tail)
    if afterwards and len(items := _items(afterwards["names"].split("respectively")[0])) >= count:
        return [_opening_phrase(item) for item in items[:count]]
    if count == 2 and (comparisons := list(_COMPARISON.finditer(context.before))):
        left, right = (_WORD.findall(part) for part in context.before.rsplit(comparisons[-1][0], 1))
        return [_counterpart(left, right), _opening_phrase(right)]
    if count == 2 and (comparison := _COMPARISON.search(context.later)):
        right = _WORD.findall(context.later[comparison.end() :])
        left = _WORD.findall(context.earlier + context.before + context.later[: comparison.start()])
        return [_counterpart(left, right), _opening_phrase(right)]
    named = [_closing_phrase(before[: index + 1]) for index, word in enumerate(before) if word in _GROUP_NOUNS]
    if len(named) == count:
        return named
    items = _items(context.before)[-count:]
    in_order = re.search(r"respectively|between|vs|versus", context.before) or "respectively" in tail
    if in_order and len(items) == count and all(len(item) <= LONGEST_NAME for item in items[1:]):
        return [_closing_phrase(item) for item in items]
    return [None] * count


def _items(text: str) -> list[list[str]]:
    return [words for part in re.split(r",|\b(?:and|or|vs|versus)\b", text) if (words := _WORD.findall(part))]


def _counterpart(left: list[str], right: list[str]) -> str | None:
    """The group before "than", which is put as the one after it is."""
    other = (_opening_phrase(right) or "").split()
    if other and other[-1] in _GROUP_NOUNS and (named := _named_group(left)):
        return named
    lowered = [word.lower() for word in left]
    opener = right[0].lower() if right else ""
    if opener in _PREPOSITIONS and opener in lowered:
        return _opening_phrase(left[_last_of(left, {opener}) :])
    if "who" in right[:3] and "who" in lowered:
        return _opening_phrase(left[max(0, lowered.index("who") - 1) :])
    if _PEOPLE & {word.lower() for word in right[:2]} and _ends_in_predicate(left) and (subject := _subject(left)):
        return _named_group(left) or subject
    if len(left) > 2 and (left[-2] == opener in ("a", "an") or (left[-2] in ("for", "in") and len(other) == 2)):
        return _closing_phrase(left)
    if other and other[-1].lower() in lowered and other[-1].lower() not in _BOUNDARIES:
        return _closing_phrase(left[: _last_of(left, {other[-1].lower()}) + 1])
    if opener not in _PREPOSITIONS and (
        _is_predicate(left) or _is_predicate(left[: _last_of(left, {"in", "on", "at", "of", "to", "with"})])
    ):
        return _named_group(left) or _subject(left)
    return _closing_phrase(left) or _named_group(left) or _subject(left)


def _ends_in_predicate(words: list[str]) -> bool:
    """Whether the people that are compared came before the verb, as in "cat owners were more willing to help"."""
    return not _PEOPLE & {word.lower() for word in words[_last_of(words, _COMPARATIVES) :]} and bool(
        _PEOPLE & {word.lower() for word in words}
    )


def _last_of(words: list[str], wanted: Collection[str]) -> int:
    return max((index for index, word in enumerate(words) if word.lower() in wanted), default=0)


def _is_predicate(words: list[str]) -> bool:
    """Whether the words end in what is said of a group ("were more accurate"), and not in the group."""
    for index in reversed(range(len(words))[-LONGEST_NAME:]):
        word = words[index]
        if (word in _COMPARATIVES and _is_boundary(words, index)) or word in ("was", "were", "be"):
            reach = LONGEST_NAME if word in _COMPARATIVES else LONGEST_CLAUSE
            return not {"who", "when", "whether"} & set(words[-reach:])
        if word.lower() in _BOUNDARIES:
            break
    return False


def _is_boundary(words: list[str], index: int) -> bool:
    """The A of "set A" is no article, and "older" in "than older adults" is part of the name."""
    word = words[index].lower()
    if index and words[index - 1] == "the" and word in _PREPOSITIONS:  # "the within condition"
        return False
    if word in _COMPARATIVES and index + 1 < len(words) and words[index + 1].lower() not in _BOUNDARIES:
        return bool(index) and words[index - 1].lower() not in _OPENS_A_NAME and not words[index - 1].isdigit()
    return word in _BOUNDARIES and not (index and words[index] == "A")


def _closing_phrase(words: list[str]) -> str | None:
    """The noun phrase or the short clause that ends the words."""
    idle = ("of",) if "who" in words[-4:] else ("of", "not", "did", "do", "were", "was")
    while words and (words[-1] in _LINKS or words[-1] in idle):
        words = words[:-1]
    start = len(words)
    while start and len(words) - start < LONGEST_NAME and not _is_boundary(words, start - 1):
        start -= 1
    if start == len(words) - 1 and start > 1 and words[start - 1] in ("of", "with", "without"):
        start -= 1 if _is_boundary(words, start - 2) else 2
    if start < len(words) - 1 and words[-1] in _GROUP_NOUNS:
        return " ".join(words[start:])
    for index in range(len(words) - 2, max(-1, len(words) - LONGEST_CLAUSE), -1):
        if words[index] in ("who", "when"):
            return " ".join(words[max(0, index - (words[index] == "who")) :])
        if words[index] in _LINKS:
            break
    return " ".join(words[start:]) or None


def _opening_phrase(words: list[str]) -> str | None:
    """The noun phrase or the short clause that begins the words."""
    end = next((index for index, word in enumerate(words) if index and word in _CLAUSE_ENDS), len(words))
    words = words[: min(end, LONGEST_CLAUSE + 2)]
    if named := _named_group(words, first=True):
        return named
    if {"who", "when"} & set(words[:3]):
        return " ".join(
            words[words[0] == "did" : next((i for i in range(3, len(words)) if words[i] in _REPORTS), None)]
        )
    start = 0
    while start < len(words) and _is_boundary(words, start):
        start += 1
    end = next((index for index in range(start, len(words)) if _is_boundary(words, index)), len(words))
    if (
        end == start + 1
        and words[end : end + 1] in (["of"], ["for"], ["to"])
        and (rest := _opening_phrase(words[end:]))
    ):
        return f"{words[start]} {words[end]} {rest}"
    return " ".join(words[start:end][:LONGEST_NAME]) or None


def _named_group(words: list[str], *, first: bool = False) -> str | None:
    """The last or first "… condition" or "… group"."""
    ends = [
        index for index in range(1, len(words)) if words[index] in _GROUP_NOUNS and not _is_boundary(words, index - 1)
    ]
    return _closing_phrase(words[: ends[0 if first else -1] + 1]) if ends else None


def _is_verb(words: list[str], index: int) -> bool:
    following = " ".join(words[index + 1 : index + 2])
    if words[index] in _VERBS or (following in _COMPARATIVES and not _is_boundary(words, index)):
        return True
    return words[index].endswith("ed") and (words[index - 1].lower() in _PEOPLE or following.endswith("ly"))


def _subject(words: list[str]) -> str | None:
    """What stands before the verb of the last clause that has one."""
    starts = [0, *(index + 1 for index, word in enumerate(words) if word in _LINKS - {"who", "and", "as"})]
    for start in reversed(starts):
        for index in range(start + 1, min(len(words), start + LONGEST_CLAUSE)):
            word = words[index]
            if _is_verb(words, index):
                if "who" in words[start:index] and words[index - 1] == "who":
                    continue
                subject = _closing_phrase(words[start:index])
                return None if subject and subject.lower() in ("they", "we", "it", "there", "i") else subject
            if word in _LINKS - {"who", "and"}:
                break
    return None


def _measure(words: list[str]) -> str | None:
    """In "the mean latency of the controls was 512 ms", "controls"."""
    while words and (words[-1].lower() in _BOUNDARIES or words[-1].lower() in ("mean", "average")):
        words = words[:-1]
    return _closing_phrase(words)

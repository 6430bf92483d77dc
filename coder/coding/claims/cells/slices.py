"""The slices of a table that a test may compare: some labels vary, and the others name the outcome or the setting."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations, product
from math import prod

from coder.coding.claims.cells.naming import Layout, factor_name, short_names, words_of
from coder.coding.claims.cells.stated import StatedFactor, named_in, order_of, stated_factors
from coder.coding.claims.draft import DraftFactor
from coder.coding.claims.part import Part
from coder.coding.claims.reports import Family
from coder.coding.claims.stems import stems
from coder.coding.statistics.reported import Descriptive

MOST_CELLS, MOST_LABELS, MOST_FACTORS, MOST_TRIED = 16, 7, 3, 30
_MEASURE = re.compile(
    r"\b(?:RTs?|ERs?|ACC)\b|(?i:\b(?:times?(?! ?\d)|errors?|accuracy|latenc\w+|ratings?|scores?|estimates?|rates?|age"
    r"|proportion|percent\w*|number|duration|correct)\b|\((?:ms|s|%)\W)"
)
_STUDY = re.compile(r"(?i)(?:experiment|study|exp\.?) ?(\d+[a-z]?)")
_TOTAL = re.compile(r"(?i)(?:total|overall|all|combined|(?:full|whole) sample|difference|mean|average)\b")
_Axis = tuple[str, ...]


@dataclass(frozen=True, slots=True)
class _Slice:
    varying: tuple[_Axis, ...]
    fixed: tuple[tuple[str, _Axis], ...]
    """Each label that all its means share, with the labels that it was chosen from."""
    means: tuple[Descriptive, ...]


def layouts_in_tables(family: Family, part: Part) -> Iterator[tuple[float, Layout]]:
    key = family.key
    sentence = part.sentences[key.sentence]
    lead_in = part.lead_in(key.sentence)
    later = " ".join(report.clause for report in family.follow_ups)
    said = dict.fromkeys(stems(f"{lead_in} {later}"), 0.6)
    if key.test.table is None:
        said |= dict.fromkeys(stems(sentence.text), 0.8)
    said |= dict.fromkeys(stems(key.topic), 1.0) | dict.fromkeys(stems(sentence.heading), 1.3)
    named = _STUDY.findall(key.clause)
    stated = stated_factors(part.text)
    scored = []
    for index, means in part.tables.items():
        table = part.paper.tables[index]
        own = tuple(mean for mean in means if mean.study in (part.study, None) or part.study is None)
        own = tuple(mean for mean in means if [mean.study] == named[-1:]) or own
        cited = key.test.table == index or (table.label and table.label in f"{lead_in} {sentence.text}")
        if not (own or cited) or (not cited and abs(table.page - sentence.page) > 2 and not table.study):
            continue
        for one in _slices(own or tuple(means)):
            if tested := _tested(one, family, said, stated):
                scored.append((_score(one, tested, said, stated) + 0.5 * bool(cited), one, tested))
    scored.sort(key=lambda entry: -entry[0])
    for place, (score, one, tested) in enumerate(scored[:MOST_TRIED]):
        # Where the words fit two slices equally well, only arithmetic can choose.
        is_clear = place == 0 and (len(scored) == 1 or score > scored[1][0])
        yield min(score, 1.8) if is_clear else min(score, 0) / 2, _layout(one, tested, stated)


@lru_cache(maxsize=32)
def _slices(means: tuple[Descriptive, ...]) -> list[_Slice]:
    by_depth = defaultdict(list)
    for mean in means:
        by_depth[len(mean.labels)].append(mean)
    return [one for depth, alike in by_depth.items() if depth <= MOST_LABELS for one in _cut(alike, depth)]


def _cut(means: Sequence[Descriptive], depth: int) -> Iterator[_Slice]:
    axes = [tuple(dict.fromkeys(mean.labels[place] for mean in means)) for place in range(depth)]
    free = [place for place, axis in enumerate(axes) if len(axis) > 1]
    for varying in (chosen for size in range(MOST_FACTORS) for chosen in combinations(free, size + 1)):
        others = [place for place in range(depth) if place not in varying]
        groups: dict[_Axis, dict[_Axis, Descriptive]] = defaultdict(dict)
        for mean in means:
            levels = tuple(mean.labels[place] for place in varying)
            if not any(map(_TOTAL.match, levels)):
                groups[tuple(mean.labels[place] for place in others)][levels] = mean
        for labels, cells in groups.items():
            own = tuple(tuple(dict.fromkeys(axis)) for axis in zip(*cells, strict=True))
            if len(cells) == prod(map(len, own)) <= MOST_CELLS and all(map(_is_a_factor, own)):
                fixed = tuple(zip(labels, (axes[place] for place in others), strict=True))
                yield _Slice(own, fixed, tuple(cells[levels] for levels in product(*own)))


@lru_cache(maxsize=256)
def _is_a_factor(axis: _Axis) -> bool:
    measures = [found[0].lower() for label in axis if (found := _MEASURE.search(label))]
    return len(axis) > 1 and (not measures or measures == measures[:1] * len(axis)) and not _STUDY.match(axis[0])


@lru_cache(maxsize=1024)
def _own_words(label: str, axis: _Axis) -> frozenset[str]:
    words = stems(" ".join(words_of(label)))
    return words - frozenset.intersection(*map(stems, axis)) or words


def _mention(label: str, axis: _Axis, said: Mapping[str, float]) -> float:
    words = _own_words(label, axis)
    return sum(said.get(word, 0) for word in words) / (len(words) or 1)


@lru_cache(maxsize=256)
def _stated_as(axis: _Axis, stated: tuple[StatedFactor, ...]) -> StatedFactor | None:
    def has_its_levels(factor: StatedFactor) -> bool:
        levels = stems(" ".join(factor.levels))
        return len(factor.levels) == len(axis) and all(_own_words(label, axis) & levels for label in axis)

    return next(filter(has_its_levels, stated), None)


def _involvement(axis: _Axis, clause: str, said: Mapping[str, float], stated: tuple[StatedFactor, ...]) -> float:
    factor = _stated_as(axis, stated) or StatedFactor(factor_name(axis, "-"), axis)
    return 2 * named_in(factor, clause) + sum(_mention(label, axis, said) for label in axis) / len(axis)


def _tested(
    one: _Slice, family: Family, said: Mapping[str, float], stated: tuple[StatedFactor, ...]
) -> tuple[int, ...]:
    """The factors that the test is about; none if the slice has the wrong shape for it."""
    key, places = family.key, range(len(one.varying))
    clause = re.split(r"ANOVA|revealed|showed|yielded", key.topic)[-1]
    likeliest = sorted(places, key=lambda place: -_involvement(one.varying[place], clause, said, stated))
    tested = tuple(sorted(likeliest[: order_of(key)]))
    df = prod(len(one.varying[place]) - 1 for place in tested)
    is_contrast = key.groups == 2 and key.effect == "comparison" and len(one.means) <= 4 and len(one.varying) == 1
    return tested if len(tested) == order_of(key) and (df == key.groups - 1 or is_contrast) else ()


def _score(one: _Slice, tested: Sequence[int], said: Mapping[str, float], stated: tuple[StatedFactor, ...]) -> float:
    """Above 0 if the words around the test name the groups that vary, and single out each label that is fixed."""
    score = 0.0
    for place, axis in enumerate(one.varying):
        mentions = sorted(_mention(label, axis, said) for label in axis)
        named = max(mentions[-2], 0.7 * mentions[-1], 0.6 * bool(_stated_as(axis, stated)))
        if place not in tested and len(axis) > 2 and not _stated_as(axis, stated):
            return -10  # a long list is one of items or measures, over which no test averages
        score += 2 * named - 0.6 if place in tested else -0.2 - (mentions[-1] - mentions[0]) - 0.5 * (not named)
    for label, axis in one.fixed:
        if len(axis) > 1 and not _STUDY.match(label):
            rival = max(_mention(other, axis, said) for other in axis if other != label)
            lead = _mention(label, axis, said) - rival
            score += min(2 * lead, 0.4) if lead else -1
    return score


def _layout(one: _Slice, tested: tuple[int, ...], stated: tuple[StatedFactor, ...]) -> Layout:
    factors: list[DraftFactor] = []
    for axis in one.varying:
        name = known.name if (known := _stated_as(axis, stated)) else factor_name(axis)
        name += f"_{len(factors) + 1}" if any(name == factor.name for factor in factors) else ""
        factors.append(DraftFactor(name, tuple(short_names(axis))))
    labels = [label for label, _ in one.fixed if not _STUDY.match(label)]
    outcome = ", ".join(sorted(labels, key=lambda label: not _MEASURE.search(label)))
    return Layout(tuple(factors), tuple(product(*(factor.levels for factor in factors))), one.means, tested, outcome)

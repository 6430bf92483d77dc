"""Which of a study's tests is likeliest to be its key claim, and which sentence predicts it.

Both are weighted sums of a few features. The weights are in weights.json.
"""

import json
import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path

from coder.coding.claims.links import CONFIRMS, hypothesis_labels, terms
from coder.coding.claims.part import Part
from coder.coding.claims.reports import MARGINAL, Family
from coder.coding.flags.flagging import Flag

Features = dict[str, float]

_CHECK = re.compile(
    r"manipulation (?:check|was|had|of \w+ was)|\bchecks?\b|pre-?test|pilot|norming|preliminary|exclu[ds]|counterbalanc"
    r"|reliab(?:ility|ilities)|to (?:verify|ensure|confirm|validate)|as intended|randomi[sz]ation|demographic"
    r"|successful(?:ly)? (?:manip|induc)|baseline differences|sphericity|levene|confirming that"
)
_NUISANCE = re.compile(r"\b(?:gender|sex|age|order|blocks?|practice|education|covariates?)\b")
_ASIDE = re.compile(
    r"\b(?:explorator|unexpected|unsurprising|not surprising|ancillar|supplement|secondary|additional|robust|remained"
    r"|controll(?:ing|ed) for|for completeness|less (?:relevant|important)|also|in addition|finally|interestingly)"
)
_KEY = re.compile(
    r"\b(?:critical|crucial|important|key|central|of (?:\w+ )?interest|(?:main|primary) (?:hyp|pred|anal|que|dep|res)"
    r"|replicat|to test (?:our|the|this) (?:\w+ )?(?:hyp|pred))"
)
_DIRECTION = re.compile(
    r"\b(?:than|more|less|greater|higher|lower|larger|smaller|faster|slower|better|worse|(?:in|de)creas\w+|reduc\w+"
    r"|stronger|weaker|positive(?:ly)?|negative(?:ly)?|compared|relative to)\b"
)
_OWN = re.compile(r"\b(?:we|i|our)\b(?: \w+){0,3} (?:predict|expect|hypothes|anticipat|propos|reason)")


@cache
def weights(name: str) -> Mapping[str, float]:
    stored: dict[str, dict[str, float]] = json.loads(Path(__file__).with_name("weights.json").read_bytes())
    return stored[name]


def weighed(features: Features, name: str) -> float:
    return sum(weights(name).get(feature, 0) * value for feature, value in features.items())


class Ranker:
    def __init__(self, part: Part, families: Sequence[Family]) -> None:
        self._part, self._families = part, families
        self._said = [self._words(family) for family in families]
        self._expected = {flag.sentence: terms(part.sentences[flag.sentence].text) for flag in part.expectations}
        holders = Counter(term for own in (*self._said, *self._expected.values()) for term in own)
        documents = len(self._said) + len(self._expected)
        self._rarity = {term: math.log(1 + documents / count) / (1 + (" " in term)) for term, count in holders.items()}

    def _words(self, family: Family) -> frozenset[str]:
        """Those of its clauses, and of the sentence that puts a bare test into words."""
        sentences, last = self._part.sentences, family.reports[-1].sentence + 1
        texts = [report.clause for report in family.reports]
        if family.key.test.table is None:
            texts.append(sentences[family.key.sentence].text[family.key.test.span[1] :].split("=")[0])
            goes_on = last < len(sentences) and sentences[last].paragraph == sentences[last - 1].paragraph
            texts += [sentences[last].text] if goes_on and last not in self._part.tested else []
        return frozenset().union(*map(terms, texts))

    def _weight(self, words: Iterable[str]) -> float:
        return sum(self._rarity.get(word, 1.0) for word in words)

    def _likeness(self, ours: frozenset[str], theirs: frozenset[str]) -> float:
        shared = ours & theirs
        return self._weight(shared) / math.sqrt(self._weight(ours) * self._weight(theirs)) if shared else 0.0

    def claim_features(self) -> list[Features]:
        """For each family, in their order."""
        part = self._part
        abstract = frozenset().union(*(terms(each.text) for each in part.sentences if each.kind == "abstract"))
        title = terms(part.paper.title or "")
        everything = [self._own_features(family) for family in self._families]
        likeness = {
            "like the abstract": [self._likeness(said, abstract) for said in self._said],
            "like the title": [self._likeness(said, title) for said in self._said],
            "like an expectation": [
                max((self._likeness(said, self._expected[x.sentence]) * x.score for x in part.expectations), default=0)
                for said in self._said
            ],
        }
        earlier = 0
        for place, features in enumerate(everything):
            features |= {name: values[place] / (max(values) or 1) for name, values in likeness.items()}
            features |= {"effects before it": math.log1p(earlier), "first effect": not earlier}
            earlier += not any(features[name] for name in ("no effect", "check", "check nearby", "outside the results"))
        return everything

    def _own_features(self, family: Family) -> Features:
        part, key = self._part, family.key
        sentence, in_table = part.sentences[key.sentence], key.test.table is not None
        clause, lead_in = key.clause.lower(), part.lead_in(key.sentence).lower()
        text = clause if in_table else sentence.text.lower()
        later = " ".join(part.sentences[report.sentence].text for report in family.follow_ups)
        qualified = any(
            other.key.effect == "interaction" and other.key.p < 0.05 and 0 <= other.key.sentence - key.sentence <= 3
            for other in self._families
        )
        return {
            "no effect": key.p > MARGINAL,
            "a bound": key.test.relation != "=",
            "outside the results": sentence.role != "results" and not in_table,
            "in a note": sentence.kind != "body" and not in_table,
            "in a table": in_table,
            "check": bool(_CHECK.search(f"{sentence.heading.lower()} {text}")),
            "check nearby": bool(_CHECK.search(lead_in)),
            "intercept": "intercept" in clause and "random" not in clause,
            "nuisance": bool(_NUISANCE.search(clause)),
            "an aside": bool(_ASIDE.search(f"{sentence.heading.lower()} {clause}")),
            "aside nearby": bool(_ASIDE.search(lead_in)),
            "confirms": bool(CONFIRMS.search(clause) or hypothesis_labels(key.clause)),
            "confirms nearby": bool(CONFIRMS.search(f"{text} {later}")),
            "called key": bool(_KEY.search(clause)),
            "key nearby": bool(_KEY.search(lead_in) or CONFIRMS.search(lead_in)),
            "interaction": key.effect == "interaction" and key.p <= MARGINAL,
            "qualified": key.effect == "main effect" and qualified,
            "followed up": bool(family.follow_ups),
            "means": any(report.means for report in family.reports),
            "compares": bool(_DIRECTION.search(f"{clause} {later}")),
            "figure": "fig" in text or "Fig" in later,
            "model fit": key.groups > 2 and bool(re.search(r"R ?2|variance(?<!of variance)|model|regress", text)),
            "goes on": key.topic != key.clause,
            "correlation": key.test.kind == "r",
            "indirect": key.test.variant == "indirect",
        }

    def link_features(self, place: int) -> dict[int, Features]:
        """For one family, those of each expectation, by its sentence."""
        flags, key = self._part.expectations, self._families[place].key
        likeness = [self._likeness(self._said[place], self._expected[flag.sentence]) for flag in flags]
        best = max(likeness, default=0) or 1
        named = hypothesis_labels(f"{self._part.sentences[key.sentence].heading} {key.clause}")
        return {
            flag.sentence: self._expectation_features(flag, key.sentence, named, key.p <= MARGINAL)
            | {"likeness": alike, "relative likeness": alike / best}
            for flag, alike in zip(flags, likeness, strict=True)
        }

    def _expectation_features(self, flag: Flag, result: int, named: set[str], has_effect: bool) -> Features:
        sentence = self._part.sentences[flag.sentence]
        text = sentence.text.lower()
        between = sum(flag.sentence < other.sentence < result for other in self._part.expectations)
        return {
            "score": flag.score,
            "own study": sentence.study is not None and sentence.study == self._part.study,
            "another study": sentence.study not in (None, self._part.study),
            "names the study": bool(re.search(rf"(?:stud(?:y|ies)|experiments?) {self._part.study}\b", text)),
            "if, then": bool(re.search(r"\bif\b.*\b(?:should|would|expect|predict)", text)),
            "compares": bool(re.search(r"\b(?:than|compared|relative to|vs|versus)\b", text)),
            "denies the result": bool(re.search(r"\b(?:no|not)\b", text)) == has_effect,
            "after the result": flag.sentence >= result,
            "expectations between": math.log1p(between),
            "in the introduction": sentence.role == "introduction",
            "same hypothesis": bool(named & hypothesis_labels(sentence.text)),
            "direction": bool(_DIRECTION.search(text)),
            "the authors' own": bool(_OWN.search(text)),
            "length": math.log(len(text) / 200),
        }

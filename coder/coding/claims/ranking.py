"""Which of a study's tests is likeliest to be its key claim, and which sentence predicts it.

Both are weighted sums of a few features. The weights are in weights.json.
"""

import json
import math
import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from itertools import repeat
from operator import mul
from pathlib import Path

from coder.coding.claims.links import CONFIRMS, hypothesis_labels, terms
from coder.coding.claims.part import Part
from coder.coding.claims.reports import MARGINAL, Family, Report
from coder.coding.flags.flagging import Flag

WEIGHTS = Path(__file__).with_name("weights.json")
Features = dict[str, float]

_CHECK = re.compile(
    r"manipulation (?:check|was|had|of \w+ was)|\bchecks?\b|pre-?test|pilot|norming|preliminary|exclu[ds]|counterbalanc"
    r"|reliab(?:ility|ilities)|to (?:verify|ensure|confirm|validate)|as intended|randomi[sz]ation|demographic"
    r"|successful(?:ly)? (?:manip|induc)|baseline differences|sphericity|levene|confirming that"
    r"|manipulation[’']s|(?:effectiveness|success) of (?:\w+ ){1,3}manip"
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
_NOT_FOUND = re.compile(r"\b(?:no (?:\w+ )?(?:evidence|effect|differ|support)|did not|not (?:find|replicate)|fail)")
_RIVAL = re.compile(r"(?:in contrast|by contrast|on the other hand|alternatively|conversely|however)\b")
_OWN = re.compile(r"\b(?:we|i|our)\b(?: \w+){0,3} (?:predict|expect|hypothes|anticipat|propos|reason)")


@cache
def weights(name: str) -> Mapping[str, float]:
    stored: dict[str, dict[str, float]] = json.loads(WEIGHTS.read_bytes())
    return stored[name]


def weighed(features: Features, name: str) -> float:
    return float(sum(map(mul, map(weights(name).__getitem__, features), features.values())))


class Ranker:
    def __init__(self, part: Part, families: Sequence[Family]) -> None:
        self._part, self._families = part, families
        self._said = [self._words(family) for family in families]
        self._expected = {flag.sentence: terms(part.sentences[flag.sentence].text) for flag in part.expectations}
        self._places = sorted(self._expected)
        holders = Counter(term for own in (*self._said, *self._expected.values()) for term in own)
        documents = len(self._said) + len(self._expected)
        self._rarity = {term: math.log(1 + documents / count) / (1 + (" " in term)) for term, count in holders.items()}
        self._whole = cache(self._weight)

    def _words(self, family: Family) -> frozenset[str]:
        """Those of its clauses, and of the sentence that puts a bare test into words."""
        sentences, last = self._part.sentences, family.reports[-1].sentence + 1
        texts = [report.clause for report in family.reports]
        if family.key.test.table is None:
            texts.append(sentences[family.key.sentence].text[family.key.test.span[1] :].split("=")[0])
            goes_on = last < len(sentences) and sentences[last].paragraph == sentences[last - 1].paragraph
            texts += [sentences[last].text] if goes_on and last not in self._part.tested else []
        return frozenset().union(*map(terms, texts))

    def _weight(self, words: frozenset[str]) -> float:
        return sum(map(self._rarity.get, words, repeat(1.0)))

    def _likeness(self, ours: frozenset[str], theirs: frozenset[str]) -> float:
        shared = ours & theirs
        return self._weight(shared) / math.sqrt(self._whole(ours) * self._whole(theirs)) if shared else 0.0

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
        summary = (each.text for each in part.sentences if each.kind == "abstract")
        denied = frozenset().union(*(terms(text) for text in summary if _NOT_FOUND.search(text)))
        nulls = [self._likeness(said, denied) for said in self._said]
        earlier = 0
        for place, features in enumerate(everything):
            features |= {name: values[place] / (max(values) or 1) for name, values in likeness.items()}
            features["no effect, as the abstract says"] = features["no effect"] * nulls[place] / (max(nulls) or 1)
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
            "figure": "fig" in text or "Fig" in later,
            "model fit": key.groups > 2 and bool(re.search(r"R ?2|variance(?<!of variance)|model|regress", text)),
            "goes on": key.topic != key.clause,
            "correlation": key.test.kind == "r",
            "indirect": key.test.variant == "indirect",
        }

    def link_features(self, place: int) -> dict[int, Features]:
        """For one family, those of each expectation, by its sentence."""
        flags, key = self._part.expectations, self._families[place].key
        sentence, lead_in = self._part.sentences[key.sentence], self._part.lead_in(key.sentence, 3)
        around = self._said[place] | terms(lead_in) | terms(sentence.heading)
        likeness = [self._likeness(self._said[place], self._expected[flag.sentence]) for flag in flags]
        wider = [self._likeness(around, self._expected[flag.sentence]) for flag in flags]
        best = max(likeness, default=0) or 1
        named = hypothesis_labels(f"{sentence.heading} {key.clause}") or hypothesis_labels(lead_in)
        return {
            flag.sentence: self._expectation_features(flag, key, named)
            | {"likeness": alike, "relative likeness": alike / best, "likeness around": near / (max(wider) or 1)}
            for flag, alike, near in zip(flags, likeness, wider, strict=True)
        }

    def _expectation_features(self, flag: Flag, key: Report, named: set[str]) -> Features:
        sentence, study = self._part.sentences[flag.sentence], self._part.study
        wording, labels, studies = _wording(sentence.text)
        between = bisect_left(self._places, key.sentence) - bisect_right(self._places, flag.sentence)
        return wording | {
            "score": flag.score,
            "own study": sentence.study is not None and sentence.study == study,
            "another study": sentence.study not in (None, study),
            "names another study": bool(studies) and study not in studies,
            "about mediation": wording["about mediation"] != (key.test.variant == "indirect"),
            "denies the result": wording["denies the result"] and key.p <= MARGINAL,
            "after the result": flag.sentence >= key.sentence,
            "expectations between": math.log1p(max(0, between)),
            "in the introduction": sentence.role == "introduction",
            "same hypothesis": bool(named & labels),
        }


@lru_cache(maxsize=512)
def _wording(expectation: str) -> tuple[Features, set[str], list[str]]:
    """Its features that hold for any result, the hypotheses that it names, and the studies."""
    text = expectation.lower()
    features: Features = {
        "numbered": bool(hypothesis_labels(expectation[:20])),
        "second of two rivals": bool(_RIVAL.match(text)),
        "spelt out": text.startswith(("specifically", "more specifically", "in other words", "that is")),
        "about mediation": "mediat" in text,
        "compares": bool(re.search(r"\b(?:than|compared|relative to|vs|versus)\b", text)),
        "denies the result": bool(re.search(r"\b(?:no|not|fail\w*)\b", text)),
        "direction": bool(_DIRECTION.search(text)),
        "the authors' own": bool(_OWN.search(text)),
        "length": math.log(len(text) / 200),
    }
    return features, hypothesis_labels(expectation), re.findall(r"(?:study|experiment) (\d+[a-z]?)", text)

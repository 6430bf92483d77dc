"""Which model a test comes from, and what it is a test of, by the words around it."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from coder.coding.claims.cells.people import error_df
from coder.coding.claims.draft import ClaimModel
from coder.coding.claims.part import Part
from coder.coding.claims.reports import Report

# Separate patterns, since one that begins with fixed letters is found many times faster.
_SIGNS = {
    "mixed": (
        r"mixed[- ](?:effect|(?:linear |logit |logistic )?(?:mod|reg))(?![\w, -]{0,30}(?:anc?ova|of variance))",
        *("linear mixed", "logit mixed", "logistic mixed", "multi-?level", "hierarchical linear (?!reg)"),
        *("random (?:intercept|slope|effect)", r"lm(?:ms?\b|er|e4)", r"hlm\b"),
    ),
    "counts": ("logi(?:stic|t)", "chi-squared? test"),
    "regression": ("regress(?:ion|ed)",),
    "means": ("anc?ova", "of (?:co)?variance(?! in)", r" t[- ]?tests?\b", "wilcoxon", "whitney", "kruskal"),
}
_METHODS = {name: [re.compile(sign) for sign in signs] for name, signs in _SIGNS.items()}
_STOP = (
    r"than|that|which|who|when|was|were|is|are|in|for|with|as|by|from|revealed|showed|yielded|indicated|and|but|to|on"
    r"|did|compared|relative|among|across|between|after|during|if|at|such|we|there|using|the|their|a|an|based|toward"
    r"|following|over|confirmed"
)
_WORD = rf"(?!(?:{_STOP})\b)[^\W\d][\w’'-]*+ ?"
# A noun phrase, also as in "willingness to help".
_NOUNS = re.compile(rf"(?:[Tt]he |their |participants[’'] )?((?:{_WORD}|(?<=ty |cy |ss |on |od )to ){{1,6}})")
_MORE = r"(?:more|less|fewer|higher|lower|greater|larger|smaller|stronger|better|worse|longer)"
# The outcome's name follows each of these, unless the pattern holds it.
_ANALYSED = re.compile(
    r"(?:OVA\)?|variance|[Aa]nalys[ie]s|tests?|effects? of [\w -]{1,40}?|interaction) on |with (?=[\w -]+ as the dep)"
    r"|\b(?:[Pp]redicting|regress(?:ed|ing)|submitted|analy[sz]ed|[Aa]nalys[ie]s of(?! (?:co)?var)) "
)
_CUES = [
    _ANALYSED,
    re.compile(rf"(?:^|, |that )(?=[\w’' -]{{2,50}}? (?:was|were|is) (?:\w+ly |not )*(?!more|less)(?:{_MORE}|differ))"),
    re.compile(r"(?:more|less) ((?:likely|willing|motivated) to (?:(?!than|when|if|compared|that)[\w’'-]++ ?){1,6})"),
    re.compile(r"\b(?:as|was|were|be) (?:still |also )?(?:\w+ly )?(?:more|less) (?!likely|often)([\w-]+)"),
    re.compile(rf"(?:associated with|correlated (?:with|to)|related to|(?<![Aa]s |he )predicted) (?:{_MORE} )?"),
    re.compile(rf"\b{_MORE} (?!likely|often)"),
    re.compile(r"\b(?=faster|slower)|differences? (?:between \w+ )?in |^(?:For|Regarding) (?=[\w ]+s,)"),
]
_PLOTTED = re.compile(r"\b(?:[Mm]ean|[Aa]verage) ")
_USUAL_NAMES = {"faster": "response time", "slower": "response time", "how accurate": "accuracy"}
_NO_OUTCOME = re.compile(
    r"(?i)result|discussion|analys|experiment|study|hypothes|method|finding|participants|data|test|model|phase|note"
    r"|our |predict|th[ie]s|versus|across|but|\w+ly$|(?:how|they|scores?|ratings?|variables?)?$"
    r"|.*(?:effect|interaction|significant|check)"
)
_ASIDE = re.compile(r" ?\([^()]*\)")


def model_of(report: Report, part: Part) -> ClaimModel:
    test = report.test
    if test.variant == "indirect" or "Sobel" in report.clause:
        return "mediation"
    if test.kind == "r":
        return "correlation"
    if test.kind in ("U", "W", "H", "Q"):
        return "other" if test.kind == "Q" else "means"
    caption = part.paper.tables[test.table].caption if test.table is not None else ""
    near = _methods(f"{part.lead_in(report.sentence)} {report.clause} {caption}")
    anywhere = _methods(part.text)
    in_percent = report.means and all(mean.unit == "%" and not mean.sd for mean in report.means)
    if test.kind in ("z", "chi2") and (in_percent or (test.n and "mixed" not in near)):
        return "counts"
    if test.kind in ("b", "OR") and not anywhere - {"means"}:  # "analysed as in Study 1"
        anywhere = _methods(" ".join(each.text for each in part.sentences if each.role in ("methods", "results")))
    if test.kind in ("b", "OR") or (test.kind in ("z", "chi2") and "means" not in near):
        if "mixed" in near or "mixed" in anywhere:
            return "mixed"
        is_logistic = "counts" in (near or anywhere) or test.effect_name == "odds ratio" or "Wald" in test.text
        has_a_t = test.statistic is not None and test.statistic.kind == "t"
        return "counts" if test.kind != "b" or (is_logistic and not has_a_t) else "regression"
    said = {"means"} if "ANOVA" in report.clause and "mixed" not in near else near or anywhere
    if "mixed" in said and (near or _counts_trials(report, part) or not ("means" in said or report.means)):
        return "mixed"
    is_a_slope = (
        near == {"regression"}
        or bool(re.search(r"R2|Step \d", report.clause))
        or (said == {"regression"} and test.kind == "t")
    )
    return "regression" if is_a_slope and not report.means else "means"


def _counts_trials(report: Report, part: Part) -> bool:
    """Whether the test has far more df than the study has people."""
    return (error_df(report) or 0) > 3 * max((size.n for size in part.sizes), default=1000)


@lru_cache(maxsize=64)
def _methods(text: str) -> frozenset[str]:
    lowered = text.lower()
    return frozenset(name for name, signs in _METHODS.items() if any(sign.search(lowered) for sign in signs))


def outcome_of(report: Report, part: Part) -> str:
    """A guess for a person to confirm; empty if there is none."""
    sentence = part.sentences[report.sentence]
    if report.test.table is not None:
        caption = part.paper.tables[report.test.table].caption
        return _outcome_in([caption]) if report.test.kind in ("b", "OR") else report.clause
    heading = re.sub(r"^[\d. ]+|[.:]$", "", sentence.heading)
    if heading and len(heading.split()) <= 4 and not any(map(_NO_OUTCOME.match, heading.split())):
        return heading
    own = sentence.text if len(report.clause) < 40 else report.clause
    analysis = [x.text for x in part.sentences[report.sentence :: -1][:12] if x.heading == sentence.heading]
    return (
        _outcome_in([own, part.lead_in(report.sentence, 2)])
        or _outcome_in(part.caption_cited_by(report.sentence), [_PLOTTED])
        or _outcome_in(analysis, [_ANALYSED])
    )


def _outcome_in(passages: Iterable[str], cues: Sequence[re.Pattern[str]] = _CUES) -> str:
    for text in (_ASIDE.sub("", passage) for passage in passages):
        for cue in filter(None, (pattern.search(text) for pattern in cues)):
            nouns = _NOUNS.match(text, cue.end())
            phrase = f"how {cue[1]}" if cue.lastindex else nouns[1] if nouns else ""
            phrase = re.sub(r"(?: (?:of|the|a|to|and|in|more|less))* ?$|(?<=faster|slower) .*", "", phrase)
            if not _NO_OUTCOME.match(phrase):
                return _USUAL_NAMES.get(phrase, phrase)
    return ""

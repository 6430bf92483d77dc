"""The section and the study that each paragraph belongs to."""

import re
from dataclasses import dataclass
from itertools import groupby

from coder.papers.blocks import Style
from coder.papers.headings import ROLES, Meaning, meaning, studies_named
from coder.papers.paper import Role, Sentence
from coder.papers.paragraphs import Paragraph

_FRONT_MATTER = re.compile(
    r"Key ?words|KEY ?WORDS|Received|Accepted|©|Copyright|Correspond|Address correspond|E-?mail|Citation:|Editor:"
    r"|Funding:|Competing [Ii]nterests|Supplemental materials?:|This article was published|Author Note|Word count"
)
_FIRST_REFERENCE = re.compile(r"1\. ?(?:[A-Z]\. )*[A-Z][\w’'-]+,? (?:[A-Z]{1,3}\b|et al)")
_TESTED = re.compile(r"\b[pP] ?[<=>≤] ?0?\.\d|\b[tF] ?\(\d")
_RECRUITED = re.compile(
    r"\b(?:[Ww]e (?:recruited|tested \d)|(?:were|was) (?:recruited|randomly assigned)|participated|took part|[Nn] = \d)"
)
_AFFILIATION = re.compile(r"Universit|Department|Institut|College|School of|@")


@dataclass(slots=True)
class _Place:
    role: Role = "introduction"
    study: str | None = None
    heading: str = ""
    opener: Paragraph | None = None
    """The heading that set the role."""
    study_opener: Paragraph | None = None


def assign_sections(paragraphs: list[Paragraph], style: Style) -> None:
    start = _start_of_text(paragraphs, style)
    _mark_front(paragraphs[:start])
    rest = paragraphs[start:]
    meanings = {p: meaning(p.text) for p in rest if p.kind == "heading"}
    last_of_studies = max((i for i, p in enumerate(rest) if p in meanings and _opens_work(meanings[p])), default=-1)
    place = _Place()
    for i, paragraph in enumerate(rest):
        if _begins_references(rest, i, place):
            place = _Place("references")
        says = meanings.get(paragraph)
        if says and place.role == "references" and not (says.name or says.study):
            paragraph.kind = "body"
        elif says:
            _enter(place, paragraph, says, more_to_come=i < last_of_studies)
        paragraph.role, paragraph.study, paragraph.heading = place.role, place.study, place.heading
        if paragraph.sheets[0].page == rest[0].sheets[0].page and _is_front_matter(paragraph, style):
            paragraph.role = "front"
            paragraph.kind = "abstract" if paragraph.kind == "abstract" else "other"
        elif place.role == "references" and paragraph.kind in ("caption", "table note"):
            paragraph.role = "other"
    _number_first_study(rest)
    for _, part in groupby((p for p in rest if p.role != "front"), key=lambda p: p.study):
        _find_unheaded_sections(list(part), whole_paper=not any(p.role == "results" for p in rest))


def study_of_table(caption: str, citing: list[Sentence]) -> str | None:
    """The one study that the caption names, or else the study whose text first cites the table."""
    if len(named := studies_named(caption)) == 1:
        return named[0]
    number = re.match(r"(?i)table ?(\w+)", caption)
    cites = re.compile(rf"\bTables? {number[1]}\b") if number else None
    return next((one.study for one in citing if cites and one.study and cites.search(one.text)), None)


def _begins_references(paragraphs: list[Paragraph], i: int, place: _Place) -> bool:
    """A list of references with no heading: numbered from 1, with a year in each of the first entries."""
    if place.role == "references" or paragraphs[i].kind not in ("body", "heading", "footnote"):
        return False
    if not _FIRST_REFERENCE.match(paragraphs[i].lines[0].text):
        return False
    text = " ".join(paragraph.text for paragraph in paragraphs[i : i + 12])[:700]
    return " 2. " in text and len(re.findall(r"\((?:[^()]* )?(?:19|20)\d\d\)", text)) >= 3


def _number_first_study(paragraphs: list[Paragraph]) -> None:
    """Where the first numbered study is the second, the method and results before it are the first."""
    second = next((i for i, p in enumerate(paragraphs) if p.study), 0)
    if second and re.match(r"2(?!\d)", paragraphs[second].study or ""):
        for paragraph in paragraphs[:second]:
            if paragraph.role in ("methods", "results", "discussion"):
                paragraph.study = "1"


def _find_unheaded_sections(paragraphs: list[Paragraph], *, whole_paper: bool) -> None:
    """In a study or a short report with no Results heading, method and results are told by what they say."""
    if any(p.role == "results" for p in paragraphs) or not (paragraphs[0].study or whole_paper):
        return
    text = [p for p in paragraphs if p.role == "introduction"]
    body = [(i, p.text) for i, p in enumerate(text) if p.kind == "body"]
    tested = [i for i, words in body if _TESTED.search(words)]
    if not tested:
        return
    recruited = next((i for i, words in body if _RECRUITED.search(words) and i < tested[0]), tested[0])
    for i, paragraph in enumerate(text[recruited:], recruited):
        paragraph.role = "methods" if i < tested[0] else "results" if i <= tested[-1] else "discussion"


def _opens_work(says: Meaning) -> bool:
    return bool(says.study) or says.name in ("results", "general")


def _is_front_matter(paragraph: Paragraph, style: Style) -> bool:
    if paragraph.kind in ("abstract", "other"):
        return True
    if paragraph.kind == "footnote":
        return not paragraph.lines[0].marked or bool(_AFFILIATION.search(paragraph.text))
    return (
        paragraph.kind == "body"
        and not style.fits(paragraph.lines[0].size)
        and bool(_FRONT_MATTER.match(paragraph.text))
    )


def _start_of_text(paragraphs: list[Paragraph], style: Style) -> int:
    """The first paragraph after title, authors and abstract."""
    if not paragraphs:
        return 0
    first_page = paragraphs[0].sheets[0].page
    start, in_abstract = None, False
    for i, paragraph in enumerate(paragraphs):
        page = paragraph.sheets[0].page
        if paragraph.kind == "heading":
            says = meaning(paragraph.text)
            structured = in_abstract and (
                paragraph.stop is not None or not _is_set_as_text(paragraphs[i + 1 : i + 2], style)
            )
            if says.name == "abstract" and page <= first_page + 2:
                start, in_abstract = None, True
            elif says.name == "keywords" and page <= first_page + 2 and (start is None or in_abstract or i - start < 3):
                start, in_abstract = None, False
            elif (says.name in ("introduction", "methods", "results") or says.study) and not structured:
                opens = says.name == "introduction" and (start is None or page <= paragraphs[start].sheets[0].page + 1)
                return i if opens or start is None else start
        elif paragraph.kind == "body":
            follows = meaning(paragraphs[i - 1].text).name if i and paragraphs[i - 1].kind == "heading" else None
            labelled = follows in ("abstract", "keywords", "back") or (in_abstract and paragraphs[i - 1].stop)
            if start is None and not labelled and _is_set_as_text([paragraph], style) and _is_substantial(paragraph):
                start = i - (i > 2 and paragraphs[i - 1].kind == "heading" and page > first_page)
            if start is not None and page > paragraphs[start].sheets[0].page + 1:
                break
    return start or 0


def _is_set_as_text(paragraphs: list[Paragraph], style: Style) -> bool:
    lines = [line for paragraph in paragraphs for line in paragraph.lines]
    own = [line for line in lines if style.fits(line.size) and line.face == style.face]
    return 2 * len(own) > len(lines) and max(line.right - line.left for line in own[:3]) < 1.25 * style.width


def _is_substantial(paragraph: Paragraph) -> bool:
    text = paragraph.text
    if _FRONT_MATTER.match(text) or len(_AFFILIATION.findall(text)) * 150 > len(text):
        return False
    return len(re.findall(r" [a-z]{2,}", text)) >= 6 and (len(text) > 200 or text.endswith("."))


def _mark_front(paragraphs: list[Paragraph]) -> None:
    heading = ""
    named = any(p.kind == "heading" and meaning(p.text).name == "abstract" for p in paragraphs)
    in_abstract = not named
    for paragraph in paragraphs:
        if paragraph.kind == "heading":
            heading = paragraph.text
            name = meaning(heading).name
            in_abstract = name == "abstract" or (in_abstract and name not in ("keywords", "back")) or not named
        elif paragraph.kind == "body":
            is_abstract = in_abstract and _is_substantial(paragraph) and (named or len(paragraph.text) > 250)
            paragraph.kind = "abstract" if is_abstract else "other"
        paragraph.heading = heading


def _enter(place: _Place, heading: Paragraph, says: Meaning, *, more_to_come: bool) -> None:
    place.heading = heading.text.rstrip(".:—– ")
    role = ROLES.get(says.name or "")
    run_in = heading.stop is not None
    if says.study:
        if place.role in ("references", "other") and not role:
            return
        within_section = place.role in ("methods", "results") and place.opener and _is_below(heading, place.opener)
        if place.role == "discussion" and place.study is None and place.opener and _is_below(heading, place.opener):
            return
        place.study, place.study_opener = says.study, heading
        if role or not within_section:
            place.role, place.opener = role or "introduction", None
    elif says.name == "method_part":
        if place.role == "introduction":
            place.role = "methods"
    elif role:
        if says.name == "back" and (run_in and place.role == "methods" and more_to_come):
            return
        if (
            says.name == "introduction"
            and place.role != "introduction"
            and place.opener
            and _is_below(heading, place.opener)
        ):
            return
        above_study = place.study_opener and not more_to_come and _same_rank(heading, place.study_opener)
        if role in ("references", "other") or says.name == "general" or (above_study and role == "discussion"):
            place.study = None
        place.role, place.opener = role, heading
    elif (
        place.study_opener
        and place.study
        and _same_rank(heading, place.study_opener)
        and not (place.opener and _same_rank(heading, place.opener))
        and place.opener
    ):
        place.study, place.opener = None, None
        if says.depth:
            place.role = "introduction" if more_to_come else "discussion"


def _same_rank(a: Paragraph, b: Paragraph) -> bool:
    return a.level == b.level and meaning(a.text).depth == meaning(b.text).depth


def _is_below(heading: Paragraph, opener: Paragraph) -> bool:
    """Whether a heading is plainly of lower rank than the one that opened the section."""
    depth, opener_depth = meaning(heading.text).depth, meaning(opener.text).depth
    if depth and opener_depth:
        return depth > opener_depth
    assert heading.level and opener.level
    _, size, capitals, run_in = heading.level
    _, opener_size, opener_capitals, opener_run_in = opener.level
    return (not run_in, size + 2 * capitals) < (not opener_run_in, opener_size + 2 * opener_capitals)

"""The section and the study that each paragraph belongs to."""

import re
from dataclasses import dataclass

from coder.papers.blocks import Style
from coder.papers.headings import ROLES, Meaning, meaning
from coder.papers.paper import Role
from coder.papers.paragraphs import Paragraph

_FRONT_MATTER = re.compile(
    r"Key ?words|KEY ?WORDS|Received|Accepted|©|Copyright|Correspond|Address correspond|E-?mail|Citation:|Editor:"
    r"|Funding:|Competing [Ii]nterests|Supplemental materials?:|This article was published|Author Note|Word count"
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
        if paragraph in meanings:
            _enter(place, paragraph, meanings[paragraph], more_to_come=i < last_of_studies)
        paragraph.role, paragraph.study, paragraph.heading = place.role, place.study, place.heading
        if paragraph.sheets[0].page == rest[0].sheets[0].page and _is_front_matter(paragraph, style):
            paragraph.role, paragraph.kind = "front", "other"


def _opens_work(says: Meaning) -> bool:
    return bool(says.study) or says.name == "results"


def _is_front_matter(paragraph: Paragraph, style: Style) -> bool:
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
            if start is None and not follows and _is_set_as_text([paragraph], style) and _is_substantial(paragraph):
                if not (in_abstract and paragraphs[i - 1].stop is not None):
                    start = i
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
        if place.role in ("references", "other") and run_in:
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

import random
from contextlib import closing

import pypdfium2 as pdfium
import pytest

from coder.papers.read import read_paper
from tests.typeset import typeset

WORDS = (
    "walkers remembered considerably more information about gardens than visitors who remained comfortably seated "
    "during the afternoon and their performance in laboratory conditions was of particular interest to us"
)
COLUMNS = """#set page(paper: "a5", columns: 2, margin: (x: 36pt, y: 54pt), numbering: "1",
  header: text(8pt)[Journal of Invented Findings 12 (2021) 33–48 #h(1fr) Lind and Okafor])
#set text(9pt)
#set par(justify: true, first-line-indent: 1em, spacing: 0.65em)
"""
MANUSCRIPT = """#set page(margin: 72pt, header: context [WALKING AND MEMORY #h(1fr) #counter(page).display()])
#set text(12pt)
#set par(leading: 1.4em, spacing: 1.4em, first-line-indent: 2em)
#set par.line(numbering: "1")
"""
FRONT = """#place(top, scope: "parent", float: true)[
  #rect(width: 100%, text(8pt)[This paper was invented for a test, and none of the numbers in it are real ones.])
  #align(center)[
    #text(16pt, weight: "bold")[Does Walking Help Us to Remember? \\ Evidence From Two Gardens]

    #text(11pt)[Åsa van der Lind#super[1], J. R. Okafor#super[2], and Mei Tanaka#super[1,2]]

    #text(8pt, style: "italic")[Department of Psychology, University of Nowhere]

    #text(8pt)[doi:10.5555/invented.2021.0042]
  ]
  *Abstract*

  We took people for a walk and asked them what they had seen on the way, and they were able to tell us.
]
"""
FIGURE = """#figure(placement: top, scope: "{}", caption: [Recall in the two groups. Bars show the range.],
  rect(width: 100%, height: 70pt, text(7pt, font: "DejaVu Sans Mono")[Recall 10 20 30 #h(1fr) Walk]))"""
TABLE = """#figure(placement: top, caption: figure.caption(position: top)[Recall in Study 2], [
#table(columns: 3, stroke: none, align: left, [Group], [_M_], [_SD_], [Long walk], [−4.25#super[a]], [1.10],
  [Sitting], [3.50], [0.95])
#align(left, text(7.5pt)[_Note._ Scores run from −9 to 9.])])
"""
ROWS = [["Group", "M", "SD"], ["Long walk", "−4.25", "1.10"], ["Sitting", "3.50", "0.95"]]


def invented(seed, count):
    chance = random.Random(seed)
    made = [" ".join(chance.choices(WORDS.split(), k=chance.randint(8, 30))).capitalize() for _ in range(count)]
    return [
        f"{words}, t({i + 10}) = −2.{i:02}, p < .05." if i % 3 == 2 else f"{words}." for i, words in enumerate(made)
    ]


def prose(sentences):
    text = "".join(one + ("\n\n" if i % 4 == 3 else " ") for i, one in enumerate(sentences))
    return text.replace("<", "\\<") + "\n\n"


def read(tmp_path, source):
    return read_paper(typeset(tmp_path / "paper.pdf", source))


def texts(paper, kind="body"):
    return [sentence.text for sentence in paper.sentences if sentence.kind == kind]


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("scope", ["column", "parent"])
def test_sentences_cross_columns_pages_and_figures(tmp_path, seed, scope):
    sentences = invented(seed, 80)
    note = "#footnote[One of the visitors went home before the end of it all.]\n\n"
    body = prose(sentences[:28]) + FIGURE.format(scope) + "\n\n" + prose(sentences[28:48]).rstrip() + note
    paper = read(tmp_path, COLUMNS + body + prose(sentences[48:]))
    assert len(paper.page_sizes) > 2
    assert texts(paper) == sentences
    assert texts(paper, "caption") == ["Figure 1: Recall in the two groups.", "Bars show the range."]
    assert texts(paper, "footnote") == ["One of the visitors went home before the end of it all."]
    assert not any("Invented" in one.text or "Walk" in one.text.split() for one in paper.sentences)


def test_a_figure_at_the_top_left_and_a_sentence_that_crosses_to_the_right(tmp_path):
    sentence = " ".join([WORDS] * 9).capitalize() + "."
    (found,) = (
        one for one in read(tmp_path, COLUMNS + FIGURE.format("column") + sentence).sentences if one.kind == "body"
    )
    assert found.text == sentence
    assert found.boxes[0].right < found.boxes[-1].left
    assert found.boxes[0].top > min(box.top for box in found.boxes) + 70


def test_line_numbers_stamps_and_a_cover_sheet_stay_out(tmp_path):
    sentences = invented(1, 40)
    cover = "#page[Research Repository \\ Citation for published version: Lind (2021).]\n"
    stamp = """#set page(background: [#place(left + horizon, rotate(-90deg, reflow: true, text(8pt)[Confidential]))
      #rotate(-40deg, text(60pt, gray)[DRAFT COPY])])\n"""
    paper = read(tmp_path, cover + stamp + MANUSCRIPT + prose(sentences))
    assert [one.text for one in paper.sentences] == sentences
    assert paper.sentences[0].page == 2


def test_title_authors_year_and_doi(tmp_path):
    sentences = invented(2, 60)
    paper = read(tmp_path, COLUMNS + FRONT + prose(sentences) + "= Results\nIt did.")
    assert paper.title == "Does Walking Help Us to Remember? Evidence From Two Gardens"
    assert paper.authors == ("Åsa van der Lind", "J. R. Okafor", "Mei Tanaka")
    assert (paper.year, paper.doi) == (2021, "10.5555/invented.2021.0042")
    assert texts(paper, "abstract")[0].startswith("We took people")
    assert [one.text for one in paper.sentences if one.role == "introduction"] == sentences


STUDIES = [
    ("", "introduction", None),
    ("= Experiment 1: A Short Walk", "introduction", "1"),
    ("== Method", "methods", "1"),
    ("*Participants.* ", "methods", "1"),
    ("== Results and Discussion", "results", "1"),
    ("= Study 2A", "introduction", "2a"),
    ("== Procedure", "methods", "2a"),
    ("== Results", "results", "2a"),
    ("== Discussion", "discussion", "2a"),
    ("= General Discussion", "discussion", None),
    ("== Limitations", "discussion", None),
    ("= Acknowledgments", "other", None),
    ("= References", "references", None),
]
SPACED = [
    ("", "introduction", None),
    ("M E T H O D", "methods", None),
    ("R E S U LT S", "results", None),
    ("R EF ER ENC ES", "references", None),
]
METHODS_LAST = [
    ("", "introduction", None),
    ("= Results", "results", None),
    ("== Experiment 1", "results", "1"),
    ("== Experiment 2", "results", "2"),
    ("= Discussion", "discussion", None),
    ("= Materials and Methods", "methods", None),
    ("== Experiment 1", "methods", "1"),
]
FIRST_UNNUMBERED = [
    ("= Introduction", "introduction", None),
    ("= Method", "methods", "1"),
    ("= Results", "results", "1"),
    ("= Experiment II", "introduction", "2"),
    ("== Results", "results", "2"),
    ("= Discussion", "discussion", None),
]


@pytest.mark.parametrize("layout", [COLUMNS, COLUMNS + '#set heading(numbering: "1.1.")\n', MANUSCRIPT])
@pytest.mark.parametrize("outline", [STUDIES, SPACED, METHODS_LAST, FIRST_UNNUMBERED])
def test_sections_and_studies(tmp_path, layout, outline):
    parts = [invented(i, 4) for i in range(len(outline))]
    source = "".join(
        heading + ("" if heading.endswith(" ") else "\n\n") + prose(part)
        for (heading, _, _), part in zip(outline, parts, strict=True)
    )
    paper = read(tmp_path, layout + source)
    places = [next((one.role, one.study) for one in paper.sentences if part[1] in one.text) for part in parts]
    assert places == [(role, study) for _, role, study in outline]
    assert len(texts(paper, "heading")) == len([heading for heading, _, _ in outline if heading])


def test_where_sentences_end(tmp_path):
    sentences = [
        "Some walk, e.g. Lind et al. (2020) did, and some sit (cf. Fig. 2).",
        "We thank J. R. Okafor and Dr. Tanaka.",
        "The mean was 3.5 (S.D. = 1.2) vs. 4.5, n.s.",
        "The rest were in Group B.",
        "They asked “Why?”",
        "Nobody knew (see Exp. 2. It is below) or cared.",
        "Hypothesis 2. Walking helps.",
    ]
    assert [one.text for one in read(tmp_path, " ".join(sentences)).sentences] == sentences


def test_hyphens_at_the_ends_of_lines(tmp_path):
    lines = [
        "The walkers were given a garden-path sentence and some infor-",
        "mation about it, and then they were given another garden-",
        "path sentence and a scale that was said to measure their self-",
        "esteem and that of the people around them who were non-",
        "English speakers, with t(20) = −",
        "2.10 in all.",
    ]
    assert read(tmp_path, " \\\n".join(lines)).sentences[0].text == (
        "The walkers were given a garden-path sentence and some information about it, and then they were given "
        "another garden-path sentence and a scale that was said to measure their self-esteem and that of the people "
        "around them who were non-English speakers, with t(20) = −2.10 in all."
    )


@pytest.mark.parametrize("turned", [False, True])
def test_a_table_is_rows_of_cells_and_no_part_of_the_text(tmp_path, turned):
    sentences = invented(3, 44)
    table = (
        f"#rotate(-90deg, reflow: true, box(width: 150pt)[{TABLE.replace('placement: top, ', '')}])"
        if turned
        else TABLE
    )
    paper = read(tmp_path, COLUMNS + prose(sentences[:28]) + table + "\n\n" + prose(sentences[28:]))
    (found,) = paper.tables
    assert [[cell.text for cell in row] for row in found.rows] == ROWS
    assert (found.caption, found.study) == ("Table 1: Recall in Study 2", "2")
    assert [found.note] == texts(paper, "table note") == ["Note. Scores run from −9 to 9."]
    assert texts(paper) == sentences


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_boxes_lie_on_the_words_as_the_page_is_shown(tmp_path, rotation):
    source = """#set page(width: 300pt, height: 200pt, margin: 30pt)
    We set out at dawn. #text(red)[Walking is good for all of us.] So we went on."""
    with closing(pdfium.PdfDocument(typeset(tmp_path / "plain.pdf", source))) as document:
        page = document[0]
        page.set_cropbox(10, 20, 290, 195)
        page.set_rotation(rotation)
        document.save(tmp_path / "turned.pdf")
        pixels = page.render(rev_byteorder=True).to_numpy().astype(int)
    rows, columns = (pixels[..., 0] - pixels[..., 2] > 60).nonzero()
    (box,) = read_paper(tmp_path / "turned.pdf").sentences[1].boxes
    assert box[1:] == pytest.approx((columns.min(), rows.min(), columns.max(), rows.max()), abs=3)


def test_an_article_that_begins_below_the_end_of_another(tmp_path):
    sentences = invented(5, 30)
    ending = "".join(f"{i}. A. Lind, Gardens {i}, 12 (200{i}).\n\n" for i in range(1, 7))
    other = f"#set enum(tight: true)\nIt was all that the last article had to say about the matter.\n\n{ending}"
    title = '#text(16pt, weight: "bold")[Walking Helps Us to Remember]\n\n'
    paper = read(tmp_path, other + title + prose(sentences) + "= Results\nIt did.")
    assert paper.title == "Walking Helps Us to Remember"
    assert [one.text for one in paper.sentences if one.role == "introduction"] == sentences
    assert paper.sentences[0].role == "other"


def test_a_report_without_headings_is_parted_by_what_it_says(tmp_path):
    parts = {
        "introduction": "Walkers have long been thought to remember more than those who stay at home all day.",
        "methods": "We recruited 40 adults and asked half of them to go for a walk around the garden.",
        "results": "The walkers remembered more of the words than the others did, t(38) = 2.50, p = .017.",
        "discussion": "It seems that a walk is good for the memory as well as for the legs.",
    }
    paper = read(tmp_path, "#set page(width: 300pt)\n" + "\n\n".join(parts.values()))
    assert {one.role: one.text for one in paper.sentences} == parts


def test_a_manuscript_has_its_tables_after_the_references(tmp_path):
    text = (
        "= Study 1\n== Results\nThe means are all in Table 1 at the end.\n\nInsert Table 1 about here\n= References\n"
    )
    table = """Lind, A. (2001). On walking. _Gardens, 3_, 1–9. #pagebreak()
    #set par(first-line-indent: 0em)
    *Table 1*

    _Recall by Group_
    #table(columns: (1fr, 1fr, 1fr), stroke: none, [Group], [_M_], [_SD_], [Long walk], [−4.25], [1.10],
      [Sitting], [3.50], [0.95])
    _Note._ Scores run from −9 to 9."""
    paper = read(tmp_path, MANUSCRIPT + prose(invented(6, 30)) + text + table)
    (found,) = paper.tables
    assert [[cell.text for cell in row] for row in found.rows] == ROWS
    assert (found.caption, found.note, found.study) == (
        "Table 1 Recall by Group",
        "Note. Scores run from −9 to 9.",
        "1",
    )
    assert [one.text for one in paper.sentences if one.role == "results"] == [
        "Results",
        "The means are all in Table 1 at the end.",
    ]


def test_each_word_of_a_crowded_page_has_its_own_box(tmp_path):
    text = " ".join(f"Walkers in garden {number} remembered more than those who sat." for number in range(300))
    paper = read_paper(typeset(tmp_path / "crowded.pdf", f"#set text(5pt)\n{text}"))
    assert len(paper.page_sizes) == 1
    assert " ".join(sentence.text for sentence in paper.sentences) == text
    places = [(box.top, box.left) for sentence in paper.sentences for box in sentence.boxes]
    assert places == sorted(set(places))

import pytest

from coder.errors import UserError
from coder.study.schema.study_file import Citation
from coder.study.storage.cuttext import require_whole_texts
from tests.studies import PLAN, make_study

TITLE = "title: A simulated study"


@pytest.mark.parametrize(
    ("old", "new", "whole"),
    [
        (TITLE, "title: Replication #2 of a study", "Replication #2 of a study"),
        (TITLE, "title: #MeToo again", "#MeToo again"),
        (
            "They rate a picture.",
            "They rate\n    and we count the # of errors.",
            "They rate and we count the # of errors.",
        ),
        ("outcome: Liking", "outcome: Item # 3", "Item # 3"),
        ("{people: age < 18, reason: Under age}", "people: age < 18\n      reason: Rule #1", "Rule #1"),
    ],
)
def test_text_that_a_hash_cuts_short_gets_a_message(tmp_path, old, new, whole):
    study = make_study(tmp_path, PLAN.replace(old, new))
    for action in (study.status, study.prereg, study.report):
        with pytest.raises(UserError, match=r"line \d+.*cut short") as error:
            action()
    assert error.value.offers[0].value == whole


@pytest.mark.parametrize(
    "line", ['title: "Study #2"', "title: Study  #2", "title: A # to do", "title: C#", "title: |\n  A #2"]
)
def test_comments_and_quoted_text_pass(tmp_path, line):
    plan = PLAN.replace(TITLE, line).replace("first_batch: 20", "first_batch: 20 #each")
    assert require_whole_texts(make_study(tmp_path, plan).read()) is None


@pytest.mark.parametrize(
    ("typed", "people"),
    [
        (["Last", "A.", "Other", "B."], ["Last, A.", "Other, B."]),
        ("Last, A., Other, B.", ["Last, A.", "Other, B."]),
        ("van Dam, A.-M., Li, B. C., & Öz, É.", ["van Dam, A.-M.", "Li, B. C.", "Öz, É."]),
        ("Last, A. and Other, B.", ["Last, A.", "Other, B."]),
        (
            ["Last, Ann", "Bo Li", "X. Wu", "Health and Work Group"],
            ["Last, Ann", "Bo Li", "X. Wu", "Health and Work Group"],
        ),
    ],
)
def test_authors_are_people(typed, people):
    assert Citation(authors=typed).authors == people
    assert Citation(authors=people).authors == people


@pytest.mark.usefixtures("without_quarto")
def test_the_reference_has_its_authors_and_its_journal(tmp_path):
    paper = "original:\n  authors: [Last, A., Other, B.]\n  year: 2001\n  title: Liking\n  journal: Invented Letters\n"
    made = make_study(tmp_path, PLAN.replace("original:\n", paper)).report(formats=["html"])[0]
    assert "Last, A., &amp; Other, B. (2001). Liking. <em>Invented Letters.</em>" in made.read_text(encoding="utf-8")

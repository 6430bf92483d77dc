import re
import runpy
import shlex
import shutil
from pathlib import Path

import pytest

from tests.studies import make_study

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
pytestmark = pytest.mark.usefixtures("without_quarto")


def blocks(page):
    return re.findall(r"^```(\w+)\n(.*?)^```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)


def test_the_tutorial_and_then_the_library_page_run_as_written(repcoder, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    plan, reported = tmp_path / "my-study" / "study.yaml", []
    for language, text in blocks("docs/tutorial.md"):
        if language == "yaml":
            whole = text if "format:" in text else re.sub(r"  files:.*\n", text, plan.read_text(encoding="utf-8"))
            plan.write_text(whole, encoding="utf-8")
            continue
        for program, *arguments in map(shlex.split, text.splitlines()):
            if program == "cp":
                shutil.copy(*arguments)
            elif arguments[0] != "code":  # it serves until it is stopped, and has its own tests
                done = repcoder(*arguments)
                assert done.status == 0, done.err
                reported += re.findall(r"its complement +(\S+)", done.out) if arguments[0] == "report" else []
    assert reported == re.findall(r"`(\d+\.\d+)`", (ROOT / "docs/tutorial.md").read_text(encoding="utf-8"))
    exec("".join(text for _, text in blocks("docs/library.md")), {})


def test_the_readmes_study_can_be_registered_and_reported(tmp_path):
    (plan,) = [text for language, text in blocks("README.md") if language == "yaml"]
    study = make_study(tmp_path, plan + "planning: {simulations: 100}\n")
    study.prereg(formats=["html"])
    study.file("data.csv").write_text("group,mean,sd,n\nhigh,4.4,1.1,100\nlow,4,1.2,100\n", encoding="utf-8")
    study.edit(lambda values: values["data"].update(files=["data.csv"]))
    results = study.analyse()
    assert (len(results.outcomes.hypotheses), results.deviations) == (5, [])


def test_the_generated_pages_are_current():
    for page, text in runpy.run_path(str(ROOT / "docs/generate.py"))["pages"]().items():
        assert (ROOT / "docs" / page).read_text(encoding="utf-8") == text, "Run: python docs/generate.py"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / name if name else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]

"""Nothing typed or decided is lost, and nothing is overwritten unseen."""

import subprocess
import sys
from contextlib import contextmanager

from playwright.sync_api import expect

from tests.web.actions import button, decisions, enter, go, saved


@contextmanager
def command(study):
    arguments = [sys.executable, "-m", "coder", "code", study.path, "--no-browser"]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline().strip()
        finally:
            server.kill()


def stop_refreshing(tab):
    tab.route("**/api/state?known=*", lambda route: route.fulfill(json={}))


def test_decisions_outlive_a_killed_server(study, tabs):
    with command(study) as address:
        tab = tabs(f"{address}#tests")
        tab.keyboard.press("a")
        saved(tab)
    tab.keyboard.press("r")
    expect(tab.get_by_role("alert")).to_contain_text("keeps 1 change")
    expect(tab.locator("#saved")).to_have_text("Not saved")
    assert decisions(study) == {"E1": None, "T1": "accept", "T2": None}
    with command(study) as address:
        saved(tabs(address))
        expect(tab.get_by_role("alert")).not_to_contain_text("keeps")
    assert decisions(study) == {"E1": None, "T1": "accept", "T2": "reject"}


def test_a_stale_tab_is_told_and_keeps_its_text(study, address, tabs):
    stale, other = tabs(f"{address}#tests"), tabs(f"{address}#tests")
    stop_refreshing(stale)
    other.keyboard.press("a")
    saved(other)
    stale.keyboard.type("rr")
    expect(stale.get_by_role("alert")).to_contain_text("changed in another tab")
    saved(stale)
    assert decisions(study) == {"E1": None, "T1": "accept", "T2": "reject"}
    expect(other.locator("#progress")).to_have_text("2 of 2 decided")

    go(stale, "Study")
    study.edit(lambda values: values["original"].update(journal="Theirs"))
    enter(stale, "Journal, volume and pages", "Mine\n")
    expect(stale.locator(".problem")).to_contain_text("changed this to “Theirs”")
    expect(stale.get_by_label("Journal")).to_have_value("Mine")
    assert study.read().value.original.journal == "Theirs"
    button(stale, "Keep mine").click()
    saved(stale)
    assert study.read().value.original.journal == "Mine"


def test_refused_text_stays_beside_its_reason(study, address, tabs):
    tab = tabs(address)
    enter(tab, "Year", "last year\n")
    expect(tab.locator(".problem")).to_contain_text("whole number")
    go(tab, "Groups")
    tab.get_by_role("link", name="Mend it").click()
    expect(tab.get_by_label("Year")).to_have_value("last year")
    enter(tab, "Year", "2019\n")
    saved(tab)
    assert study.read().value.original.year == 2019


def test_decisions_wait_while_an_editor_has_broken_the_file(study, address, tabs):
    tab, path = tabs(f"{address}#tests"), study.file("coding/main.yaml")
    whole = path.read_text(encoding="utf-8")
    path.write_text(f"{whole}E9: [unclosed\n", encoding="utf-8")
    tab.keyboard.press("a")
    expect(tab.get_by_role("alert")).to_contain_text("main.yaml, line")
    assert "unclosed" in path.read_text(encoding="utf-8")
    path.write_text(f"{whole}# mended\n", encoding="utf-8")
    saved(tab)
    assert decisions(study)["T1"] == "accept"
    assert "# mended" in path.read_text(encoding="utf-8")


def test_a_number_keeps_its_report_when_the_suggestions_change(study, address, tabs):
    study.edit_coding("main", lambda values: [entry.update(decision="accept") for entry in values.values()])
    tab = tabs(f"{address}#links")
    expect(tab.locator(".candidate").first).to_contain_text("felt more focused")
    tab.route("**/api/links", lambda route: route.fulfill(json={"E1": [["T2", 0.9], ["T1", 0.1]]}))
    with tab.expect_response("**/api/links") as reranked:
        tab.keyboard.press("1")
    reranked.value.finished()
    tab.keyboard.press("2")
    saved(tab)
    assert study.coding("main").value.root["E1"].tested_by == ["T1", "T2"]

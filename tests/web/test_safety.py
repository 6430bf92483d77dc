"""Nothing typed or decided is lost, and nothing is overwritten unseen."""

import os
import random
import subprocess
import sys
from contextlib import contextmanager

from playwright.sync_api import expect

from tests.web.actions import button, click_in_paper, decisions, enter, go, saved
from tests.web.papers import UNFLAGGED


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

    button(stale, "Keep mine").click()
    saved(stale)
    assert decisions(study)["T1"] == "reject"

    go(stale, "paper")
    study.edit(lambda values: values["original"].update(journal="Theirs"))
    enter(stale, "Journal, volume and pages", "Mine\n")
    expect(stale.locator(".problem")).to_contain_text("changed this to “Theirs”")
    expect(stale.get_by_label("Journal")).to_have_value("Mine")
    assert study.read().value.original.journal == "Theirs"
    button(stale, "Keep mine").click()
    saved(stale)
    assert study.read().value.original.journal == "Mine"


def test_refused_text_stays_beside_its_reason(study, address, tabs):
    tab = tabs(f"{address}#paper")
    enter(tab, "Year", "last year\n")
    expect(tab.locator(".problem")).to_contain_text("whole number")
    go(tab, "design")
    button(tab, "Mend it").click()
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


class Workers:
    """Two tabs and an editor, each at its own things, with a record of all that they did."""

    def __init__(self, study, rng):
        self.study, self.rng, self.tabs = study, rng, []
        self.unused = rng.sample([words[-16:] for words in UNFLAGGED], len(UNFLAGGED))
        self.added, self.linked, self.notes, self.typed, self.lines = set(), set(), {}, {}, []

    def add(self, tab):
        if self.unused:
            words, links = self.unused.pop(), self.rng.random() < 0.5
            go(tab, "links" if links else "tests")
            click_in_paper(tab, self.study, words)
            tab.keyboard.press("a")
            self.added.add(words)
            self.linked |= {words} if links else set()
            if not links:
                self.notes[words] = f"About {words}"
                tab.keyboard.type(f"n{self.notes[words]}\n")

    def type(self, tab):
        label, setting = [("Journal, volume and pages", "journal"), ("DOI", "doi")][self.tabs.index(tab)]
        self.typed[setting] = f"text {self.rng.randrange(10**6)}"
        go(tab, "paper")
        enter(tab, label, f"{self.typed[setting]}\n")

    def edit(self, _):
        name = self.rng.choice(["study.yaml", "coding/main.yaml"])
        mark = f"X{self.rng.randrange(10**9)}"
        line = f"# {mark}\n" if name == "study.yaml" else f"{mark}: {{kind: test, page: 1, quote: Typed {mark}}}\n"
        with self.study.file(name).open("a", encoding="utf-8") as file:
            file.write(line)
            file.flush()
            # Unlike an editor's save, an append can go unnoticed into a file that was replaced while it was open.
            if os.path.samestat(os.fstat(file.fileno()), self.study.file(name).stat()):
                self.lines.append((name, mark))

    def work(self, turns):
        for _ in range(turns):
            self.rng.choice([self.add, self.add, self.type, self.edit])(self.rng.choice(self.tabs))


def test_two_tabs_an_editor_and_a_killed_server_lose_nothing(tea, tabs):
    tea.edit_coding("main", lambda values: values["E1"].update(decision="accept"))
    workers = Workers(tea, random.Random(int(os.environ.get("SEED", 3))))
    for launch in range(3):
        with command(tea) as address:
            former, workers.tabs = workers.tabs, [tabs(address)]
            saved(workers.tabs[0])
            workers.tabs.append(tabs(address))
            for tab in former[:1]:  # the other stays open
                tab.close()
            if launch < 2:
                workers.work(5)
        if launch < 2:
            workers.work(4)
    coded = tea.coding("main").value.root

    def found(statements):
        return {words for words in workers.added for one in statements if words in one.quote.replace("’", "'")}

    assert len(workers.added) > 5
    assert found([one for one in coded.values() if one.accepted]) == workers.added
    assert found([coded[label] for label in coded["E1"].tested_by]) == workers.linked
    assert {words: one.note for one in coded.values() if one.note for words in found([one])} == workers.notes
    assert tea.read().value.original.model_dump(include=set(workers.typed)) == workers.typed
    assert [(name, mark) for name, mark in workers.lines if mark not in tea.file(name).read_text("utf-8")] == []

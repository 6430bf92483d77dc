"""The page alone, in Chromium, from a new study to its report."""

import csv
import json
import re
from collections import Counter

from playwright.sync_api import expect

from coder.files import shipped
from coder.study.registry.registration import registrations
from tests.web.actions import button, click_in_paper, decisions, enter, go, plan, saved

BATCH = shipped("reports") / "simulated-rest/data/simulated-batch-1.csv"
TITLE = 'Rest: "a*b*c" for $5 or $9 @home <b> {{< env HOME >}} #set'


def tab_to(tab, target):
    for _ in range(60):
        if target.evaluate("node => node === document.activeElement"):
            return
        tab.keyboard.press("Tab")
    raise AssertionError(f"The Tab key does not reach {target}")


def press(tab, target):
    expect(target).to_be_enabled()
    tab_to(tab, target)
    tab.keyboard.press("Space")


def write(tab, label, text):
    tab_to(tab, tab.get_by_label(label, exact=True))
    tab.keyboard.type(text)


def next_step(tab, title):
    tab.keyboard.press("Escape")
    tab.keyboard.press("]")
    expect(tab.locator("#title")).to_contain_text(title)


def test_from_a_new_study_to_a_registered_plan_by_keyboard_alone(study, address, tabs):
    tab = tabs(address)
    next_step(tab, "state an expectation")
    expect(tab.locator("#quote")).to_contain_text("We predicted")
    tab.keyboard.press("a")
    next_step(tab, "report a test")
    tab.keyboard.type("ar")
    next_step(tab, "tested")
    expect(tab.get_by_text("Untested: drops out")).to_be_visible()
    tab.locator(".candidate").wait_for()
    tab.keyboard.press("1")
    expect(tab.get_by_text("✓ 1 test")).to_be_visible()

    next_step(tab, "compared")
    write(tab, "Outcome", "Felt focus")
    write(tab, "Scale", "1 to 7")
    press(tab, button(tab, "Use these"))
    expect(tab.get_by_text("2 groups")).to_be_visible()
    next_step(tab, "find")
    expect(tab.get_by_label("SD of game", exact=True)).to_have_value("1.08")
    press(tab, button(tab, "Check and reconstruct"))
    press(tab, button(tab, "Use t(58) = 2.36"))
    expect(tab.get_by_text("The grid reproduces t(58) = 2.36")).to_be_visible()
    next_step(tab, "evidence")
    press(tab, tab.get_by_label("t(58) = 2.36"))
    # t(58) = 2.36 with m = 15 and so c = 4: (1 + 2.36² / 58)^29.5 / (4 (1 + 0.59² / 58)^29.5)
    expect(tab.locator("#face-value")).to_have_text("3.13")

    next_step(tab, "evaluate")
    press(tab, button(tab, "Check the draft"))
    expect(tab.get_by_text("The original's own means agree")).to_be_visible()
    tab.reload()
    assert study.read().value.hypotheses == []
    press(tab, button(tab, "Add H1"))
    button(tab, "Edit H1").wait_for()

    next_step(tab, "convince")
    write(tab, "Desired support for H1", "10")
    write(tab, "First batch", "30")
    press(tab, button(tab, "Run the design analysis"))
    expect(tab.get_by_role("row", name="no effect")).to_be_visible()
    next_step(tab, "data")
    next_step(tab, "Preregister")
    write(tab, "The title of your replication", TITLE)
    write(tab, "Its authors", "A. One, B. Two")
    write(tab, "Do any data of the replication exist yet?", "No")
    write(tab, "What effect did the original find, in your own words?", "Rest helps.")
    write(tab, "Who will take part, and how will you recruit and assign them?", "Adults.")
    write(tab, "What will participants do, step by step?", "Rest, or play.")
    expect(tab.frame_locator("iframe").get_by_text("Draft preregistration")).to_be_visible()
    press(tab, button(tab, "Register…"))
    press(tab, button(tab, "Freeze the plan"))
    expect(tab.get_by_text("Version 1, registered")).to_be_visible()
    expect(tab.frame_locator("iframe").get_by_text(TITLE).first).to_be_visible()

    [registered] = registrations(study)
    frozen, [hypothesis] = registered.plan.study, registered.plan.study.hypotheses
    assert (frozen.title, frozen.authors, frozen.design.scale) == (TITLE, ["A. One", "B. Two"], (1, 7))
    assert (hypothesis.kind, hypothesis.statements, hypothesis.support) == ("ordering", ["E1"], 10)
    assert hypothesis.formula in ("rest > game", "game < rest")
    assert (frozen.original.descriptives["rest"].mean, frozen.original.descriptives["rest"].page) == (4.81, 1)
    assert [(one.id, [test.id for test in one.tests]) for one in registered.plan.expectations] == [("E1", ["T1"])]
    assert decisions(study) == {"E1": "accept", "T1": "accept", "T2": "reject"}


def test_from_data_to_a_report_with_a_deviation_and_an_amendment(study, address, tabs):
    plan(study)
    study.edit(lambda values: values["data"].update(outcome="mean(focus1 to focus3)"))
    study.prereg(formats=["html"])
    with BATCH.open(encoding="utf-8") as file:
        kept = Counter(row["condition"] for row in csv.DictReader(file) if row["attention"] != "fail")
    tab = tabs(f"{address}#data")
    tab.locator("#pilot-file").set_input_files(BATCH)
    enter(tab, "New rule", 'attention = "fail"')
    enter(tab, "Reason for the new rule", "Inattentive\n")
    counts = tab.locator("#flow").get_by_role("row", name="Inattentive").get_by_role("cell")
    expect(counts).to_contain_text(["", str(kept["rest"]), str(kept["game"])])
    assert study.read().value.data.files == []
    tab.locator("#data-file").set_input_files(BATCH)
    expect(tab.get_by_label("Site of data/simulated-batch-1.csv")).to_be_visible()

    go(tab, "Report")
    tab.locator(".card", has_text="Inattentive").get_by_label("Why?").fill("The check was forgotten.")
    button(tab, "Make the report").click()
    expect(tab.frame_locator("iframe").get_by_text("The check was forgotten.")).to_be_visible()
    assert "data.exclude" in [
        one["key"] for one in json.loads(study.file("report/results.json").read_bytes())["deviations"]
    ]

    go(tab, "Register")
    expect(button(tab, "Register the amendment")).to_be_disabled()
    tab.get_by_label("Do any data of the replication exist yet?").select_option("seen")
    enter(tab, "Why do you amend it?", "An attention check")
    button(tab, "Register the amendment").click()
    button(tab, "Freeze the plan").click()
    expect(tab.get_by_text("Version 2, registered")).to_be_visible()
    assert registrations(study)[1].reason == "An attention check"
    button(tab, "Make the bundle").click()
    with tab.expect_download() as download:
        tab.get_by_role("link", name="Download bundle.zip").click()
    assert download.value.path().read_bytes() == study.file("bundle.zip").read_bytes()


def test_an_interim_look_asks_for_a_reason_only_to_end_there(study, address, tabs):
    plan(study)
    study.edit(lambda values: values["data"].update(outcome="focus1", files=["batch.csv"]))
    study.edit(lambda values: values["sampling"].update(batch_size=30, maximum=150))
    study.edit(lambda values: values["hypotheses"][0].update(support=1000))
    study.file("batch.csv").write_bytes(BATCH.read_bytes())
    study.prereg(formats=["html"])
    tab = tabs(f"{address}#report")
    tab.get_by_label("To end here instead").fill("The money ran out.")
    button(tab, "Make the report").click()
    expect(tab.frame_locator("iframe").get_by_text("The money ran out.")).to_be_visible()


def test_adding_correcting_noting_and_undoing(study, address, tabs):
    tab = tabs(f"{address}#expectations")
    before = study.coding("main").text
    place = button(tab, "Reject").first.bounding_box()
    tab.keyboard.press("r")
    click_in_paper(tab, study, "If a break works")
    assert button(tab, "Reject").first.bounding_box() == place
    tab.keyboard.press("a")
    saved(tab)
    assert decisions(study) == {"E1": "reject", "T1": None, "T2": None, "E2": "accept"}
    tab.reload()
    tab.locator("#title").wait_for()
    tab.keyboard.type("uu")
    saved(tab)
    assert study.coding("main").text.strip() == before.strip()

    tab.keyboard.type("/makes demands\n")
    tab.keyboard.press("Escape")
    tab.keyboard.type("nare <b>rare</b>")
    tab.keyboard.press("Escape")
    tab.keyboard.press("c")
    enter(tab, "Corrected text", "A game is demanding.")
    tab.keyboard.press("Escape")
    tab.keyboard.press("a")
    expect(tab.locator("#quote")).to_have_text("A game is demanding.")
    saved(tab)
    added = study.coding("main").value.root["E2"]
    assert (added.decision, added.note, added.corrected) == ("accept", "are <b>rare</b>", "A game is demanding.")
    assert added.quote.startswith("A game is a welcome change")


def test_a_reversed_scale_and_wide_intervals_are_pointed_out(study, address, tabs):
    plan(study, rest={"mean": 4.8, "sd": 2, "n": 6}, game={"mean": 4.2, "sd": 2, "n": 6})
    tab = tabs(f"{address}#hypotheses")
    button(tab, "Your own formula").click()
    tab.keyboard.type("rest < gam")
    expect(tab.locator(".notice")).to_contain_text("gam")
    tab.keyboard.type("e")
    expect(tab.get_by_text("The original's own means disagree")).to_be_visible()
    tab.keyboard.press("Enter")
    expect(button(tab, "Add H2 all the same")).to_be_visible()
    button(tab, "Intervals on differences").click()
    # 0.6 ± 1.96 · 2 · √(2 / 6), out of the 12 points from −6 to 6
    expect(tab.locator(".formula")).to_have_text("−1.66 < rest − game < 2.86")
    expect(tab.locator(".notice")).to_contain_text("covers 38%")
    enter(tab, "Desired support", "3")
    expect(tab.locator(".notice")).to_contain_text(re.compile(r"With no effect.* \d+% of the time"))
    button(tab, "Cancel").click()
    saved(tab)
    assert len(study.read().value.hypotheses) == 1


def test_merging_cells_and_renaming_a_group(study, address, tabs):
    plan(study)
    tab = tabs(f"{address}#means")
    button(tab, "Use M = 4.81").click()
    button(tab, "Merge M = 4.17").click()
    expect(tab.get_by_label("Mean of rest", exact=True)).to_have_attribute("placeholder", "≈ 4.49")
    go(tab, "Groups")
    button(tab, "Edit condition").click()
    enter(tab, "Its levels, separated by commas", "high load, 10\n")
    expect(tab.locator(".tag.name")).to_have_text(["high load", "10"])
    go(tab, "Means")
    button(tab, "Move to 10").click()
    expect(tab.get_by_label("Mean of 10", exact=True)).to_have_attribute("placeholder", "≈ 4.49")
    assert list(study.read().value.original.descriptives) == ["10"]


def test_messages_name_the_pages_places_and_not_the_files(client, study):
    plan(study)
    assert "in the Means step" in client.post("api/plan").json()["error"]
    rules = [{"people": "age < 18"}, {"people": "age <"}]
    study.edit(lambda values: values["data"].update(outcome="score", exclude=rules))
    assert client.get("api/scoring").json()["problem"].startswith("Exclusion rule 2: ")

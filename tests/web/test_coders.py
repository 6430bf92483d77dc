from playwright.sync_api import expect

from tests.web.actions import button, decisions, enter, go, plan, saved


def decide(study, **decided):
    study.edit_coding("main", lambda values: [values[name].update(decision=one) for name, one in decided.items()])


def test_a_second_coder_is_sent_nothing_of_the_firsts_work(client, study):
    plan(study)
    decide(study, E1="accept", T1="accept", T2="reject")
    second = client.post("api/coders", json={"name": "second"}).json()["address"]
    state = client.get(f"{second}api/state").json()
    assert (state["coding"], state["study"]) == ({}, {"original": {"study": ""}})
    assert client.get(f"{second}api/agreement").json() == [{"coder": "second", "waiting": {"second": 3}}]
    for route in ("links", "offers", "hypotheses", "grid", "registration", "report"):
        assert "Only the main coder" in client.get(f"{second}api/{route}").json()["error"]
    edit = {"file": "study", "changes": [{"path": ["coder"], "old": "main", "new": "second"}]}
    assert "Only the main coder" in client.post(f"{second}api/edit", json=edit).json()["error"]
    assert "is the main coder" in client.post("api/coders", json={"name": "MAIN"}).json()["error"]


def test_agreement_is_shown_and_settled(study, address, tabs):
    decide(study, E1="accept", T1="accept", T2="reject")
    first = tabs(f"{address}#agreement")
    enter(first, "Their name", "second\n")
    second = tabs(first.get_by_role("link", name="Open the page").get_attribute("href"))
    expect(second.locator("#progress")).to_have_text("0 of 1 decided")
    second.keyboard.type("a]rr")
    saved(second)
    go(second, "Agreement")
    # They agree on 2 of 3, and by chance would on 2/3 · 1/3 + 1/3 · 2/3.
    expect(second.locator("#kappa")).to_have_text("0.40")
    button(first, "Settle as rejected").click()
    saved(first)
    disputed = study.coding("main").value.root["T1"]
    assert (disputed.decision, disputed.settled) == ("accept", "reject")
    assert decisions(study, "second") == {"E1": "accept", "T1": "reject", "T2": "reject"}
    expect(first.locator("#kappa")).to_have_text("0.40")

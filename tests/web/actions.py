"""What a person does on the page."""

from playwright.sync_api import expect

PLAN = {
    "title": "Rest again",
    "authors": ["A. Replicator"],
    "design": {"outcome": "Focus", "scale": [1, 7], "factors": {"condition": ["rest", "game"]}},
    "hypotheses": [{"name": "H1", "kind": "ordering", "formula": "rest > game", "support": 10}],
    "sampling": {"first_batch": 30},
    "planning": {"simulations": 200},
    "answers": {
        "data_status": "not collected",
        "effect": "Rest helps.",
        "participants": "Adults.",
        "procedure": "Rest.",
    },
}


def plan(study, **descriptives):
    def edit(values):
        values.update(PLAN)
        values["original"]["descriptives"] = descriptives

    study.edit(edit)


def go(tab, step):
    """By its name, as in the address."""
    tab.evaluate("(name) => (location.hash = name)", step)
    tab.locator(f"nav a[aria-current][href='#{step}']").first.wait_for()


def button(tab, name):
    return tab.get_by_role("button", name=name)


def enter(tab, label, text):
    """With real keys, over whatever the field holds."""
    tab.get_by_label(label, exact=True).click()
    tab.keyboard.press("ControlOrMeta+a")
    tab.keyboard.type(text)


def saved(tab):
    expect(tab.locator("#saved")).to_have_text("Saved")


def decisions(study, coder="main"):
    return {name: statement.decision for name, statement in study.coding(coder).value.root.items()}


def click_in_paper(tab, study, words):
    scan = study.scan()
    page, left, top, right, bottom = next(one for one in scan["sentences"] if words in one["text"].replace("’", "'"))[
        "boxes"
    ][0]
    sheet = tab.locator(f"#page-{page}")
    scale = sheet.bounding_box()["width"] / scan["page_sizes"][page - 1][0]
    sheet.click(position={"x": scale * (left + right) / 2, "y": scale * (top + bottom) / 2})


def operate(client, name, /, **values):
    """What the page has the server do."""
    return client.post(f"api/do/{name}", json={"seen": client.get("api/state").json()["revision"], **values})


def edit(client, *changes, file="study"):
    """Each change is a path, the old value and the new."""
    listed = [{"file": file, "path": path, "old": old, "new": new} for path, old, new in changes]
    return client.post("api/edit", json={"changes": listed})


def key_of(client, kind, words):
    return next(f"{kind} {one['spot']}" for one in client.get("api/paper").json()["sentences"] if words in one["text"])


def press(tab, name):
    """By keyboard alone: Tab until the control has the focus, then Enter."""
    control = button(tab, name)
    control.wait_for()
    for _ in range(60):
        if control.evaluate("(one) => one === document.activeElement"):
            return tab.keyboard.press("Enter")
        tab.keyboard.press("Tab")
    raise AssertionError(f"Tab does not reach '{name}'")


def freeze(tab, opening):
    button(tab, opening).click()
    button(tab, "Freeze the plan").click()

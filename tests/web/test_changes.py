import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from coder.errors import ConflictError, UserError
from coder.study.schema.study_file import StudyFile
from coder.web.changes import Change, edit_for
from tests.web.actions import decisions, plan


def apply(study, path, old, new):
    return study.edit(edit_for(StudyFile, [Change(path=path, old=old, new=new)])).value


def as_seen(study):
    return study.read().value.model_dump(mode="json")


def test_a_change_keeps_comments_and_other_peoples_edits(study):
    path = study.file("study.yaml")
    path.write_text(path.read_text("utf-8").replace("  journal:", "  journal: Mind  # checked"), "utf-8")
    assert apply(study, ["original", "year"], None, 2020).original.journal == "Mind"
    assert "# checked" in path.read_text("utf-8")


def test_a_value_that_the_tab_has_not_seen_is_never_overwritten(study):
    apply(study, ["title"], "", "Theirs")
    with pytest.raises(ConflictError):
        apply(study, ["title"], "", "Mine")
    with pytest.raises(ConflictError):
        apply(study, ["title"], None, None)
    assert apply(study, ["title"], "Theirs", "Mine").title == "Mine"


def test_values_are_compared_by_meaning(study):
    study.edit(lambda values: values.update(authors="One Author", analysis={"fraction": "2.50"}))
    assert apply(study, ["analysis", "fraction"], 2.5, None).analysis.fraction == 3
    assert apply(study, ["analysis", "fraction"], None, 1).analysis.fraction == 1
    assert apply(study, ["authors", 1], None, "Another").authors == ["One Author", "Another"]


def test_an_emptied_field_removes_its_entry(study):
    apply(study, ["report", "reasons", "data.exclude"], None, "Because")
    apply(study, ["planning", "means", "10"], None, 4)
    assert apply(study, ["report", "reasons", "data.exclude"], "Because", None).report.reasons == {}
    assert apply(study, ["planning", "means", "10"], 4, None).planning.means == {}


def test_an_edit_that_is_sent_twice_counts_once(study):
    plan(study)
    second = {"name": "H2", "kind": "free", "formula": "rest = game"}
    for _ in range(2):
        assert len(apply(study, ["hypotheses", 1], None, second).hypotheses) == 2
    first = as_seen(study)["hypotheses"][0]
    apply(study, ["hypotheses", 0], first, None)
    with pytest.raises(ConflictError):
        apply(study, ["hypotheses", 0], first, None)
    assert [choice.name for choice in study.read().value.hypotheses] == ["H2"]


def test_defaults_that_the_page_sends_back_stay_out_of_the_file(study):
    plan(study)
    seen = as_seen(study)["hypotheses"][0]
    apply(study, ["hypotheses", 0], seen, seen | {"support": 5})
    assert study.read().written["hypotheses"] == [
        {"name": "H1", "kind": "ordering", "formula": "rest > game", "support": "5"}
    ]


def test_the_factors_keep_the_order_that_the_page_gave(study):
    apply(study, ["design", "factors"], {}, {"a": ["10", "no"], "b": ["x"]})
    changed = apply(study, ["design", "factors"], as_seen(study)["design"]["factors"], {"c": ["10", "no"], "b": ["x"]})
    assert list(changed.design.cells) == ["10_x", "no_x"]


def test_any_change_is_saved_whole_or_refused_with_a_message(study):
    plan(study, rest={"mean": 4})
    rng = random.Random(5)
    values = [None, "", "x", "a: b #c", 2, -1.5, True, [], ["x"], [1, 7], {}, {"mean": 1}, [{"name": "H9"}], [[None]]]
    for _ in range(150):
        node, path = as_seen(study), []
        while isinstance(node, dict | list) and (not path or rng.random() < 0.8):
            steps = list(node) if isinstance(node, dict) else list(range(len(node)))
            path.append(rng.choice(steps * 4 + ["new", 3, -1]))
            node = node[path[-1]] if path[-1] in steps else None
        before = study.read().text
        try:
            apply(study, path[:8], node, rng.choice(values))
        except UserError:
            assert study.read().text == before


def test_of_simultaneous_edits_none_is_lost_and_one_wins_each_value(client, study):
    def send(job):
        name, field, value = job
        edit = {"file": "coding", "changes": [{"path": [name, field], "old": None, "new": value}]}
        return client.post("api/edit", json=edit).status_code

    rivals = [("E1", "note", f"note {n}") for n in range(6)]
    with ThreadPoolExecutor(9) as pool:
        statuses = list(pool.map(send, [*rivals, *((name, "decision", "accept") for name in decisions(study))]))
    assert sorted(statuses[:6]) == [200, *[409] * 5]
    assert study.coding("main").value.root["E1"].note == f"note {statuses.index(200)}"
    assert set(decisions(study).values()) == {"accept"}


def test_a_plan_that_changed_since_the_tab_saw_it_is_not_registered(client, study):
    plan(study)
    seen = client.get("api/state").json()["revision"]
    study.edit(lambda values: values["hypotheses"][0].update(formula="rest < game"))
    assert client.post("api/register", json={"seen": seen}).status_code == 409
    assert not study.file("registrations").exists()

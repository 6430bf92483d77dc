import json
import subprocess
import sys

import pytest


def test_one_test(repcoder):
    outcome = repcoder("evidence", "F(1, 31) = 5.17")
    assert outcome.status == 0
    assert all(text in outcome.out for text in ("2.91", "0.81", "Exponential bias", "m = (df + 2)/4", "no sign"))


def test_settings_reach_the_result(repcoder):
    options = ["--design", "paired", "--prior-scale", "0.5", "--alpha", "0.01", "--weights", "2,1,1,0", "--json"]
    result = json.loads(repcoder("evidence", "t(31) = 2.27", *options).out)
    assert [result[key] for key in ("m", "prior_scale", "alpha", "weights")] == [32, 0.5, 0.01, [0.5, 0.25, 0.25, 0]]


def test_two_tests(repcoder):
    options = ["--opposite", "--replication-n", "40+80"]
    assert "opposite way" in repcoder("evidence", "F(1, 38) = 6", "F(1, 118) = 20", *options).out
    result = json.loads(repcoder("evidence", "t(38) = 2.4", "t(118) = 1", *options, "--json").out)
    assert result["replication"]["m"] == pytest.approx(80 / 3)


def test_a_table(repcoder, tmp_path):
    path = tmp_path / "my pairs (final).csv"
    path.write_text("study,original,replication\n007,t(31) = 2.27,t(70) = -3.4\n", encoding="utf-8")
    (pair,) = json.loads(repcoder("evidence", path, "--json").out)["pairs"]
    assert pair["study"] == "007"
    assert pair["original_mitigated"] < pair["original_face_value"] < pair["replication_face_value"]
    assert "1 in the OPPOSITE direction" in repcoder("evidence", path).out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["F(2, 81) = 4.97"], "not covered"),
        (["t(31)", "=", "2.27"], "quotation marks"),
        (["missing.csv"], "There is no file missing.csv"),
        (["t(31) = 2", "--report", "out"], "--report needs"),
        (["t(31) = 2", "--same"], "two tests"),
        (["t(31) = 2", "--weights", "equal"], "four numbers"),
        (["x" * 5000], "longer than"),
    ],
)
def test_mistakes_exit_with_a_remedy(repcoder, arguments, message):
    outcome = repcoder("evidence", *arguments)
    assert (outcome.status, outcome.out) == (2, "")
    assert message in outcome.err


def test_one_test_loads_no_heavy_library():
    run = [sys.executable, "-X", "importtime", "-m", "coder", "evidence", "t(31) = 2.27"]
    imports = subprocess.run(run, capture_output=True, encoding="utf-8", check=True).stderr
    assert not [name for name in ("pandas", "scipy.stats", "matplotlib", "spacy") if f" {name}\n" in imports]

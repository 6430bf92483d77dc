"""A study that any release stored opens whole, with the results that it had."""

import json
import shutil
from pathlib import Path

import pytest

from coder.project import Study
from coder.study.schema.study_file import FORMAT

STORED = Path(__file__).with_name("formats")


def bayes_factors(outcomes):
    alone = [one["against_complement"]["log10_bf"] for one in outcomes["hypotheses"].values()]
    return alone + [duel["judgement"]["log10_bf"] for rivalry in outcomes["rivalries"] for duel in rivalry["duels"]]


@pytest.mark.usefixtures("without_quarto")
@pytest.mark.parametrize("version", range(1, FORMAT + 1))
def test_a_stored_study_opens_whole(tmp_path, version):
    study = Study(shutil.copytree(STORED / str(version), tmp_path / "study"))
    then, now = json.loads(study.file("report/results.json").read_bytes()), study.analyse().to_dict()
    assert bayes_factors(now["outcomes"]) == pytest.approx(bayes_factors(then["outcomes"]))
    assert bayes_factors(now["exploratory"]["outcomes"]) == pytest.approx(
        bayes_factors(then["exploratory"]["outcomes"])
    )
    assert [one["record"] for one in now["versions"]] == [one["record"] for one in then["versions"]]
    assert [one["key"] for one in now["deviations"]] == [one["key"] for one in then["deviations"]]
    for part in ("expectations", "agreement"):
        assert now["plan"][part] == then["plan"][part]
    assert now["plan"]["study"]["answers"].items() >= then["plan"]["study"]["answers"].items()
    assert study.report(formats=["html"])[0].exists()

from tests.studies import PLAN, make_study, register, scores


def test_a_known_export_gets_its_usual_settings_until_the_plan_is_frozen(tmp_path):
    rows = scores().assign(StartDate="2025-03-01", Finished=1, ResponseId=lambda rows: rows["id"])
    study = make_study(tmp_path, PLAN, rows)

    def offered(**options):
        return [line for stage in study.status(**options).steps if stage.name == "Export" for line in stage.lines]

    assert "Qualtrics" in offered()[0]
    assert "Finished = false" in offered()[1]
    register(study)
    assert not offered()
    assert offered(pilot=study.file("data.csv"))

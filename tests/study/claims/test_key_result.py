from coder.study.claims.key_result import original_evidence
from coder.study.registry.plan import current_plan
from tests.studies import make_study

MIXED = """\
format: 2
model: y ~ x + (1 | id)
original:
  result: {{test: "t(1840) = 2.50"}}
  n: {n}
"""


def test_the_df_of_a_mixed_model_are_not_taken_for_participants(tmp_path):
    def weighed(n):
        return original_evidence(current_plan(make_study(tmp_path, MIXED.format(n=n))).claims()[0].model)

    assert "m = n/4 = 10.00" in weighed(40).convention
    assert "need not count participants" in weighed("")

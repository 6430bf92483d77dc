import re
from pathlib import Path

import pytest


@pytest.mark.parametrize("page", ["hypotheses.md", "method.md", "from-bain.md"])
def test_the_examples_run_and_their_assertions_hold(page):
    text = (Path(__file__).parents[2] / "docs" / page).read_text(encoding="utf-8")
    examples = re.findall(r"```python\n(.*?)```", text, flags=re.DOTALL)
    assert examples
    exec(compile("\n".join(examples), page, "exec"), {})

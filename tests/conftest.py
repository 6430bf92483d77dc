import sys
from dataclasses import dataclass

import pytest

from coder.cli.app import main


@dataclass
class Outcome:
    status: int
    out: str
    err: str


@pytest.fixture
def repcoder(monkeypatch, capsys):
    """Run the command in this process: `repcoder("bf", path, "a > b")`."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["repcoder", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        return Outcome(stop.value.code, *capsys.readouterr())

    return run

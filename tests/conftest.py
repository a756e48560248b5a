import shlex
import sys
from pathlib import Path

import pytest

from peloton.cli.main import main

DATA = Path(__file__).parents[2] / "shared" / "data"


@pytest.fixture(scope="session")
def shared_data():
    """The folder of real stages, rides and maps, which is not part of the project."""
    if not DATA.is_dir():
        pytest.skip("the real stages, rides and maps are not here")
    return DATA


@pytest.fixture
def peloton_command(monkeypatch, capsys, tmp_path):
    """Run `peloton ...` in an empty folder, for its exit code, output and errors."""
    monkeypatch.chdir(tmp_path)

    def run(line):
        monkeypatch.setattr(sys, "argv", ["peloton", *shlex.split(line)])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, *capsys.readouterr()

    return run

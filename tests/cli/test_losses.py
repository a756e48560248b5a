"""No command loses a finished batch, and none ends in a traceback on an unkind machine."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from peloton import Field, InputError

SHORT = "flat --last-km 2 --riders 16"
TOUR = "tour one-week --last-km 2 --riders 16"
VERSION_1 = Path(__file__).parents[1] / "analysis" / "samples" / "version-1.parquet"


@pytest.fixture
def peloton(peloton_command, monkeypatch, tmp_path):
    """With journals kept apart from the user's."""
    monkeypatch.setattr("peloton.analysis.runs.runner.user_cache_path", lambda name: tmp_path / "cache")
    return peloton_command


@pytest.mark.parametrize("ending", ["csv", "parquet"])
@pytest.mark.parametrize("stored_by", [f"batch {SHORT} --runs 3", f"{TOUR} --runs 3"])
def test_no_output_replaces_a_stored_batch(peloton, tmp_path, stored_by, ending):
    assert peloton(f"{stored_by} -o runs.{ending}")[0] == 0
    (tmp_path / f"link.{ending}").symlink_to(kept := tmp_path / f"runs.{ending}")
    before = kept.read_bytes()
    for line in (
        f"batch {SHORT} --runs 3 --seed 9 -o",
        f"batch {SHORT} --runs 5 --rain -o",
        f"batch {SHORT} --runs 3 --odds",
        f"race {SHORT} -o",
        f"race {SHORT} --telemetry",
        f"{TOUR} -o",
        f"{TOUR} --runs 2 -o",
    ):
        for name in ("runs", "link"):
            assert (peloton(f"{line} {name}.{ending}")[0], kept.read_bytes()) == (2, before), line
    with pytest.raises(InputError, match="holds a finished batch"):
        Field.load("club").save(kept)
    assert (peloton(f"{stored_by} -o runs.{ending}")[0], kept.read_bytes()) == (0, before)
    assert not list(tmp_path.glob("*.journal"))


def test_a_batch_in_csv_gives_way_to_more_of_its_runs_but_not_to_fewer(peloton, tmp_path):
    codes = [peloton(f"batch {SHORT} --runs {runs} -o runs.csv")[0] for runs in (3, 4, 2)]
    assert (codes, pd.read_csv(tmp_path / "runs.csv")["run"].nunique()) == ([0, 0, 2], 4)


def test_a_stored_batch_prints_what_it_printed_when_it_was_raced(peloton):
    raced = peloton(f"batch {SHORT} --runs 4 --seed 7 -o runs.parquet --json")[1]
    assert json.loads(peloton("batch runs.parquet --json")[1]) == json.loads(raced)
    assert peloton(f"batch {SHORT} --runs 4 --seed 7")[1].startswith(peloton("batch runs.parquet")[1])
    for wrong in ("--rain", "--runs 5", "--odds runs.parquet"):
        assert peloton(f"batch runs.parquet {wrong}")[0] == 2


def test_a_batch_of_version_1_gives_its_odds_in_every_form(peloton, tmp_path):
    shutil.copy(VERSION_1, tmp_path / "old.parquet")
    code, said, notes = peloton("batch old.parquet --report old.html --odds odds.csv")
    assert (code, "Winning time 2:14" in said, "another version" in notes) == (0, True, True)
    assert pd.read_csv(tmp_path / "odds.csv")["win_probability"].tolist() == [1, 0]
    assert json.loads(peloton("batch old.parquet --json")[1])["runs"] == 2


def test_a_batch_runs_with_a_damaged_journal_in_the_cache_or_with_no_cache(peloton, tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("peloton.analysis.odds.Tally.add", lambda *_: sys.exit(3))
        peloton(f"batch {SHORT} --runs 2")
    (journal,) = (tmp_path / "cache").rglob("*.journal")
    journal.write_bytes(journal.read_bytes()[:1000])
    assert peloton(f"batch {SHORT} --runs 2")[0] == 0
    shutil.rmtree(tmp_path / "cache")
    (tmp_path / "cache").touch()
    assert peloton(f"batch {SHORT} --runs 2")[0] == 0


@pytest.mark.parametrize("line", ["course info {}.gpx", "batch {}.parquet", "field club -o {}/field.csv"])
def test_a_name_that_is_too_long_is_a_message(peloton, line):
    code, _, complaint = peloton(line.format("x" * 300))
    assert (code, "too long" in complaint) == (2, True)


def version_into(stdout):
    command = [sys.executable, "-c", "from peloton.cli.main import main; main()", "--version"]
    done = subprocess.run(command, stdout=stdout, stderr=subprocess.PIPE, text=True, check=False)
    return done.returncode, done.stderr


def test_output_that_cannot_be_written_is_one_line_of_complaint():
    with Path(os.devnull).open() as only_to_read:
        code, complaint = version_into(only_to_read)
    assert (code, complaint.startswith("peloton: "), complaint.count("\n")) == (2, True, 1)


def test_a_closed_pipe_ends_a_command_in_silence():
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "w") as pipe:
        assert version_into(pipe) == (1, "")

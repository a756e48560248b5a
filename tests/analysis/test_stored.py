import shutil
from dataclasses import replace
from datetime import time
from pathlib import Path

import pandas as pd
import pytest

import peloton
from peloton import InputError
from peloton.analysis import stored_batch
from peloton.formats.racing.batch_file import open_batch_file, write_batch_file

VERSION_1 = Path(__file__).parent / "samples" / "version-1.parquet"
TABLES = ("riders", "teams", "endings", "decisive_moves", "winning_times", "timetable")


@pytest.fixture(scope="module")
def raced(finale, tmp_path_factory):
    path = tmp_path_factory.mktemp("stored") / "runs.parquet"
    return path, peloton.odds(replace(finale, start_time=time(15, 30)), runs=8, seed=5, output=path)


def test_a_stored_batch_gives_the_odds_and_the_report_that_it_gave_when_raced(raced, tmp_path):
    path, then = raced
    now = peloton.odds(path)
    assert (now.runs, now.seed, now.notes, now.winner_time_s) == (8, 5, (), then.winner_time_s)
    for table in TABLES:
        pd.testing.assert_frame_equal(getattr(now, table), getattr(then, table))
    peloton.write_report(then, tmp_path / "then.html")
    peloton.write_report(now, tmp_path / "now.html")
    assert (tmp_path / "now.html").read_bytes() == (tmp_path / "then.html").read_bytes()


def test_another_engine_reads_it_and_says_that_the_seeds_are_not_its_own(raced, monkeypatch):
    monkeypatch.setattr(stored_batch, "engine_version", lambda: "newer")
    odds = peloton.odds(str(raced[0]))
    assert odds.riders.equals(raced[1].riders)
    assert "another version of the engine" in odds.notes[0]


def test_the_first_runs_may_be_counted_but_no_more_than_there_are(raced):
    assert peloton.odds(raced[0], runs=3).runs == 3
    assert peloton.batch(raced[0]).equals(pd.read_parquet(raced[0]))
    with pytest.raises(InputError, match="holds 8 runs"):
        peloton.odds(raced[0], runs=9)


def test_a_time_trial_of_version_1_gives_its_odds_and_report(tmp_path):
    odds = peloton.odds(VERSION_1)
    assert odds.riders[["name", "win_probability"]].to_numpy().tolist() == [
        ["Lenz Morlach", 1],
        ["Marzio Fiorasi", 0],
    ]
    assert odds.timetable.set_index("place")["slow_s"].to_dict() == {"Finish": 134, "Last rider in": 137}
    assert odds.endings.empty
    peloton.write_report(odds, tmp_path / "old.html")
    assert "Lenz Morlach wins" in (tmp_path / "old.html").read_text("utf-8")


def test_a_road_race_stored_without_its_course_is_decided_by_the_kilometre(raced, tmp_path):
    (path, then), old = raced, tmp_path / "old.parquet"
    write_batch_file(old, {"version": 1}, open_batch_file(path).parts())
    now = peloton.odds(old)
    assert now.riders.equals(then.riders)
    assert now.endings.equals(then.endings)
    decided_km = pd.read_parquet(old).groupby("run")["decisive_m"].first().dropna() // 1000
    moves = now.decisive_moves
    assert dict(zip(moves["start_m"] / 1000, 8 * moves["probability"], strict=True)) == dict(
        decided_km.value_counts()
    )
    peloton.write_report(now, tmp_path / "old.html")
    assert moves["place"][0] in (tmp_path / "old.html").read_text("utf-8")


def test_a_damaged_batch_is_refused_or_read_right_and_never_misread(raced, tmp_path):
    path = Path(shutil.copy(raced[0], tmp_path))
    whole = path.read_bytes()
    cuts = [whole[:size] for size in (0, 3, 1000, len(whole) - 1)]
    spoilt = [whole[:at] + b"\xff\x00\xff" + whole[at + 3 :] for at in range(0, len(whole), len(whole) // 60)]
    refused = 0
    for content in cuts + spoilt:
        path.write_bytes(content)
        try:
            assert peloton.odds(path).riders.equals(raced[1].riders)
        except InputError:
            refused += 1
    assert refused > len(cuts)

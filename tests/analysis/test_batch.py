import json
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import peloton
from peloton import InputError, Race, Weather
from peloton.analysis import batch as batches
from peloton.analysis.runs import identity
from peloton.analysis.runs.journal import open_journal
from peloton.formats.racing.batch_file import open_batch_file

SAMPLES = Path(__file__).parent / "samples"


@pytest.fixture(scope="module")
def rows(finale):
    return peloton.batch(finale, runs=12, seed=5, jobs=1)


@pytest.fixture
def raced(monkeypatch):
    """The runs that were really raced."""
    runs, race = [], batches.StageRuns.__call__
    monkeypatch.setattr(batches.StageRuns, "__call__", lambda job, run: (runs.append(run), race(job, run))[1])
    return runs


def stop_after(runs):
    def progress(done, total):
        if done == runs:
            raise KeyboardInterrupt

    return progress


def test_a_run_is_the_race_of_its_seed_on_any_number_of_threads(finale, rows):
    alone, run = Race(finale, seed=8).run(), rows[rows["run"] == 3].reset_index(drop=True)
    pd.testing.assert_frame_equal(run[alone.results.columns], alone.results)
    assert (run["seed"][0], run["wind_mps"][0]) == (8, alone.weather.wind_mps)
    assert peloton.batch(finale, runs=12, seed=5, jobs=3).equals(rows)


def test_the_odds_are_what_pandas_makes_of_the_rows(finale, rows, monkeypatch):
    monkeypatch.setattr(batches, "_ROWS_A_PART", 120)
    odds = peloton.odds(finale, runs=12, seed=5)
    riders, winners = odds.riders.set_index("bib"), rows[rows["rank"] == 1]
    podiums = rows[rows["rank"] <= 3]
    assert (12 * riders["podium_probability"]).round()[lambda n: n > 0].to_dict() == dict(
        podiums["bib"].value_counts()
    )
    assert riders["seed"].dropna().to_dict() == winners.groupby("bib")["seed"].min().to_dict()
    by_team = odds.teams.set_index("team")["podium_probability"][lambda share: share > 0]
    assert by_team.to_dict() == (podiums.groupby("team")["run"].nunique() / 12).to_dict()
    endings = odds.endings.set_index("ending")["probability"]
    assert endings["solo"] == (rows[rows["gap_s"] == 0].groupby("run").size() == 1).mean()
    assert endings[:3].sum() == pytest.approx(1)
    assert odds.decisive_moves["probability"].sum() == pytest.approx(winners["decisive_m"].notna().mean())
    assert odds.winner_time_s["median"] == sorted(winners["time_s"])[5]
    assert odds.timetable["median_s"].iloc[-2] == odds.winner_time_s["median"]
    assert odds.timetable["median_s"].is_monotonic_increasing


def test_passing_times_are_those_of_the_first_rider(finale, rows):
    race = Race(finale, seed=5, record=True)
    race.run()
    steps, places = race.telemetry(), batches.StageRuns(finale, 5).checkpoints
    seen_s = [steps["time_s"][steps["distance_m"] >= place.distance_m].min() for place in places]
    assert json.loads(rows["passing_s"][0])[:-1] == pytest.approx(seen_s, abs=2)


def test_the_decisive_move_is_found_where_it_was_ordered(finale):
    away = peloton.Order(1, "solo", at_m=1000, power_w=680, for_s=9000)  # the climb runs from 1.3 to 2 km
    rows = peloton.batch(replace(finale, orders=[away], legs={1: 1.5}), runs=7)
    assert 1000 < rows.query("rank == 1")["decisive_m"].median() < 3000


def test_an_interrupted_batch_goes_on_to_the_same_rows(finale, rows, raced, tmp_path):
    path = tmp_path / "runs.parquet"
    with pytest.raises(KeyboardInterrupt):
        peloton.batch(finale, runs=12, seed=5, output=path, progress=stop_after(7))
    assert not path.exists()
    raced.clear()
    peloton.batch(finale, runs=12, seed=5, output=path)
    assert len(raced) == 5
    assert pd.read_parquet(path).equals(rows)
    assert list(tmp_path.iterdir()) == [path]


def test_more_runs_extend_a_file_and_fewer_leave_it_whole(finale, rows, raced, tmp_path):
    path = tmp_path / "runs.parquet"
    peloton.odds(finale, runs=8, seed=5, output=path)
    assert peloton.batch(finale, runs=12, seed=5, output=path).equals(rows)
    assert peloton.odds(finale, runs=3, seed=5, output=path).runs == 3
    assert sorted(raced) == list(range(12))
    assert pd.read_parquet(path).equals(rows)


@pytest.mark.parametrize("finished", [False, True])
def test_other_runs_are_never_mixed_in(finale, tmp_path, monkeypatch, finished):
    path = tmp_path / "runs.parquet"
    try:
        peloton.batch(finale, runs=3, output=path, progress=stop_after(9 if finished else 2))
    except KeyboardInterrupt:
        assert not finished
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    with pytest.raises(InputError, match=r"runs\.parquet.*another scenario"):
        peloton.batch(replace(finale, weather=Weather(rain=True)), runs=3, output=path)
    with pytest.raises(InputError, match="another --seed"):
        peloton.batch(finale, runs=3, seed=2, output=path)
    monkeypatch.setattr(identity, "engine_version", lambda: "newer")
    with pytest.raises(InputError, match="another version of the engine"):
        peloton.batch(finale, runs=3, output=path)
    assert before == {file: file.read_bytes() for file in tmp_path.iterdir()}


def test_directors_that_differ_only_in_what_they_hold_are_told_apart(finale):
    def led_by(power_w):
        director = {"Altura": lambda race: peloton.Order(1, "chase", power_w=power_w)}
        return identity.Identity.of(replace(finale, directors=director), 1)

    assert led_by(300) == led_by(300) != led_by(301)


def test_a_director_is_another_once_a_setting_in_its_script_has_changed(finale):
    def script(power_w):
        names = {"peloton": peloton, "POWER_W": power_w}
        exec("def power(): return POWER_W", names)
        exec("def director(race): return [peloton.Order(b, 'chase', power_w=power()) for b in (1, 2)]", names)
        return identity.Identity.of(replace(finale, directors={"Altura": names["director"]}), 1)

    assert script(300) == script(300) != script(301)


@pytest.mark.parametrize("name", ["runs.parquet", "runs.parquet.journal"])
def test_a_file_that_is_not_a_batch_is_left_alone(finale, tmp_path, name):
    pd.DataFrame({"mine": [1]}).to_parquet(tmp_path / name)
    with pytest.raises(InputError, match=r"not (a|the journal of a) batch"):
        peloton.batch(finale, runs=1, output=tmp_path / "runs.parquet")
    assert pd.read_parquet(tmp_path / name)["mine"].tolist() == [1]


@pytest.mark.parametrize("when", ["racing", "writing"])
def test_a_full_disk_loses_no_finished_run(finale, rows, raced, tmp_path, when):
    resource = pytest.importorskip("resource")
    path, limits = tmp_path / "runs.parquet", resource.getrlimit(resource.RLIMIT_FSIZE)
    kept = 6 if when == "racing" else 12

    def fill_the_disk(done, total):
        if done == kept:
            resource.setrlimit(resource.RLIMIT_FSIZE, (2000, limits[1]))

    try:
        with pytest.raises(InputError, match=r"runs\.parquet.*cannot be written"):
            peloton.batch(finale, runs=12, seed=5, output=path, progress=fill_the_disk)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    raced.clear()
    assert peloton.batch(finale, runs=12, seed=5, output=path).equals(rows)
    assert len(raced) == 12 - kept


def test_a_killed_process_leaves_its_runs_and_shuts_out_a_second_writer(finale, rows, raced, tmp_path):
    path = tmp_path / "runs.parquet"
    script = f"""
import time, peloton
def hold(done, total):
    if done == 9:
        print(flush=True)
        time.sleep(600)
scenario = peloton.Scenario.load("classic", last_km=14, riders=24)
peloton.batch(scenario, runs=12, seed=5, output={str(path)!r}, progress=hold)
"""
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as first:
        try:
            assert first.stdout.readline()
            with pytest.raises(InputError, match="another batch is writing"):
                peloton.batch(finale, runs=12, seed=5, output=path)
        finally:
            first.kill()
    assert peloton.batch(finale, runs=12, seed=5, output=path).equals(rows)
    assert len(raced) == 3


def test_rows_in_csv_keep_a_name_as_text(finale, tmp_path):
    riders = [replace(finale.field.riders[0], name="=1+1"), *finale.field.riders[1:]]
    peloton.batch(replace(finale, field=peloton.Field(riders)), runs=2, output=tmp_path / "rows.csv")
    table = pd.read_csv(tmp_path / "rows.csv")
    assert (len(table), *table.query("bib == 1")["name"]) == (48, "'=1+1", "'=1+1")


def test_a_lone_rider_in_a_time_trial_has_odds_but_no_endings():
    odds = peloton.odds(peloton.Scenario.load("time-trial", last_km=2, riders=1), runs=2)
    assert odds.riders["win_probability"].tolist() == [1]
    assert odds.endings.empty
    assert odds.decisive_moves.empty


def test_files_of_version_1_still_open(tmp_path):
    (part,) = open_batch_file(SAMPLES / "version-1.parquet").parts()
    assert part[["run", "rank"]].to_numpy().tolist() == [[0, 1], [0, 2], [1, 1], [1, 2]]
    copy = Path(shutil.copy(SAMPLES / "version-1.journal", tmp_path))
    with open_journal(copy, identity.Identity("engine", "question", 1)) as journal:
        assert np.frombuffer(journal.read(0, range(9)), "u1").tolist() == [7, 8]

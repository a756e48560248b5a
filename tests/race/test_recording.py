from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from peloton import InputError, Race, Scenario, Weather
from peloton.formats.common.archive import read_archive, write_archive
from peloton.race.recorded import recorder
from peloton.race.recorded.groups import groups_at
from peloton.race.recorded.recorder import record_race
from peloton.race.recorded.recording import CHANNELS
from peloton.race.recorded.saved import open_race, save_race
from peloton.race.recorded.standings import virtual_standings

SAMPLE = Path(__file__).parent / "samples" / "version-1.race"


@pytest.fixture(scope="module")
def scenario():
    return Scenario.load("mountain", last_km=6, riders=24, weather=Weather(wind_mps=5, wind_from_deg=300))


@pytest.fixture(scope="module")
def recording(scenario):
    return record_race(Race(scenario, seed=3))


def test_a_recording_is_the_race_that_the_seed_gives(scenario, recording):
    race = Race(scenario, seed=3, record=True)
    result, telemetry = race.run(), race.telemetry()
    assert [row.bib for row in recording.sheet] == result.results["bib"].tolist()
    assert [event.text for event in recording.events] == result.events["text"].tolist()
    steps, riders = (
        recording.time_s.searchsorted(telemetry["time_s"]),
        telemetry["bib"].map(recording.index_of_bib),
    )
    for name in ("distance_m", "offset_m", "speed_mps", "power_w", "exposure", "fuel_frac"):
        assert (
            np.abs(recording.values(name, steps, riders) - telemetry[name]).max()
            <= 0.51 * CHANNELS[name].unit
        )
    assert (np.take(recording.tasks, recording.channels["task"][steps, riders]) == telemetry["task"]).all()
    assert recording.finish_s.min() == pytest.approx(result.winner_time_s + 0.5, abs=0.55)


def test_a_wind_from_the_north_west_blows_to_the_south_east(recording):
    weather = recording.weather_at(3000)
    assert [weather["wind_east_mps"], weather["wind_north_mps"]] == pytest.approx([4.33, -2.5], abs=0.01)


def test_riders_move_smoothly_between_steps(recording):
    moments = [recording.moment(time_s) for time_s in np.arange(100, 104, 0.02)]
    speeds_mps = np.diff([moment.distance_m for moment in moments], axis=0) / 0.02
    assert np.abs(speeds_mps - [moment.speed_mps for moment in moments[1:]]).max() < 0.15
    assert np.abs(np.diff([moment.offset_m for moment in moments], 2, axis=0)).max() < 0.005


def test_groups_are_named_and_timed_as_on_television(recording):
    """Two lead by a minute and one by 20 s; one is 30 s behind the other twenty. All ride at 10 m/s."""
    behind_m = np.array([0, 2, 400, *(600 + np.arange(20)), 900])
    channels = {name: np.zeros((300, 24), int) for name in CHANNELS}
    channels["distance_m"][:] = 100 * (10 * np.arange(300)[:, None] - behind_m)
    channels["group"][:], channels["speed_mps"][:] = [1, 1, 2, *[3] * 20, 4], 200
    riders = tuple(replace(rider, contender=at in (5, 6)) for at, rider in enumerate(recording.riders))
    made = replace(
        recording, time_s=np.arange(300.0), channels=channels, riders=riders, bunch=np.full(300, 5)
    )
    groups = [
        (group.title, len(group.riders), round(group.gap_s)) for group in groups_at(made, made.moment(200.5))
    ]
    assert groups == [("Breakaway", 2, 0), ("Chaser", 1, 40), ("Peloton", 20, 60), ("Dropped", 1, 90)]

    favourites_ahead = tuple(replace(rider, contender=at < 3) for at, rider in enumerate(recording.riders))
    made = replace(made, riders=favourites_ahead, bunch=np.full(300, 0))
    assert groups_at(made, made.moment(200.5))[1].title == "Chaser"

    favourites_home = replace(made, bunch=np.full(300, -1))
    assert "Peloton" not in [group.title for group in groups_at(favourites_home, made.moment(200.5))]


def test_the_main_group_is_the_one_that_the_engine_takes_for_the_bunch(scenario, recording):
    race, agreed = Race(scenario, seed=3), []
    for time_s in np.arange(20, recording.finish_s.min(), 20):
        race.advance(time_s)
        main = next(group for group in groups_at(recording, recording.moment(time_s)) if group.main)
        agreed.append(race.state.riders["in_the_bunch"][main.riders].mean() > 0.5)
    assert np.mean(agreed) > 0.95


def test_leaders_wear_their_jerseys_and_the_virtual_standings_end_as_the_real_ones(scenario):
    bibs = [rider.bib for rider in scenario.field.riders]
    standings = {bib: 7.0 * place for place, bib in enumerate(reversed(bibs))}
    stage = scenario.changed(standings=standings, points={bibs[-1]: 90, bibs[2]: 80}, bonuses_s=())
    recording = record_race(Race(stage, seed=3))
    assert {one.bib: one.jersey for one in recording.riders if one.jersey} == {
        bibs[-1]: "overall",
        bibs[2]: "points",
    }

    def standing_at(time_s):
        rows = virtual_standings(recording, time_s, groups_at(recording, recording.moment(time_s)))
        return {bibs[rider]: gap_s for rider, gap_s in rows}

    assert standing_at(2) == standings
    overall = Race(stage, seed=3).run().overall()
    assert standing_at(recording.time_s[-1]) == pytest.approx(
        dict(zip(overall["bib"], overall["gap_s"], strict=True)), abs=1
    )


def test_a_one_day_race_has_no_jerseys_and_no_standings(scenario):
    recording = record_race(Race(scenario.changed(one_day=True)))
    assert recording.race_leader == -1
    assert not virtual_standings(recording, 60, groups_at(recording, recording.moment(60)))


def test_a_race_too_large_to_record_is_refused(scenario, monkeypatch):
    monkeypatch.setattr(recorder, "MOST_CELLS", 1000)
    with pytest.raises(InputError, match="too large to record"):
        record_race(Race(scenario))


def test_a_saved_race_opens_to_the_bit_and_is_small(recording, tmp_path):
    save_race(tmp_path / "a.race", recording)
    opened = open_race(tmp_path / "a.race")
    assert (opened.riders, opened.events, opened.sheet) == (
        recording.riders,
        recording.events,
        recording.sheet,
    )
    assert all((opened.channels[name] == channel).all() for name, channel in recording.channels.items())
    assert (opened.bunch == recording.bunch).all()
    six_hours_of_176 = 6 * 3600 * 176 / recording.channels["group"].size
    assert (tmp_path / "a.race").stat().st_size * six_hours_of_176 < 20e6


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda race, columns: race["riders"].pop(), "steps of"),
        (lambda race, columns: race["tasks"].clear(), "task has no name"),
        (lambda race, columns: race["sheet"].pop(), "result sheet"),
        (lambda race, columns: race["events"][0].update(bibs=[999]), "stranger"),
        (lambda race, columns: race.update(seed="x"), "`seed`"),
        (lambda race, columns: columns.pop("race/time_s"), "number of steps"),
        (lambda race, columns: columns["race/time_s"].fill(1), "out of order"),
        (lambda race, columns: columns.update({"race/bunch": np.int16([9])}), "bunch"),
        (lambda race, columns: race["riders"][0].update(deficit_s=-1.0), "deficit"),
        (lambda race, columns: columns["race/rain"].fill(np.nan), "rain"),
        (lambda race, columns: columns["race/distance_m"].fill(1), "backwards"),
    ],
)
def test_a_damaged_race_is_refused_with_its_cause(tmp_path, damage, cause):
    archive = read_archive(SAMPLE, "race", 1)
    damage(archive.document["race"], archive.columns)
    write_archive(tmp_path / "bad.race", "race", 1, archive)
    with pytest.raises(InputError, match=rf"bad\.race: is damaged.*{cause}"):
        open_race(tmp_path / "bad.race")


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.integers(1, SAMPLE.stat().st_size - 1))
def test_a_race_cut_off_anywhere_is_refused(tmp_path_factory, length):
    path = tmp_path_factory.getbasetemp() / "cut.race"
    path.write_bytes(SAMPLE.read_bytes()[:length])
    with pytest.raises(InputError, match=r"cut\.race"):
        open_race(path)


def test_a_race_saved_by_version_1_still_opens():
    recording = open_race(SAMPLE)
    assert (recording.course.distance_m, len(recording.riders)) == (pytest.approx(600), 4)
    winner = recording.index_of_bib[recording.sheet[0].bib]
    assert recording.finish_s.argmin() == winner
    assert int(recording.finish_s[winner]) == recording.sheet[0].time_s
    assert recording.riders[winner].name in recording.events[-1].text
    assert sum(group.main for group in groups_at(recording, recording.moment(10))) == 1


def test_the_story_calls_the_climb_to_the_line_the_final_one(tmp_path):
    (tmp_path / "hill.csv").write_text("distance_m,height_m\n0,100\n2000,100\n7000,500\n")
    story = " ".join(Race(Scenario.load(tmp_path / "hill.csv", riders=24), seed=1).run().events["text"])
    assert "on the final climb" in story and "category" not in story

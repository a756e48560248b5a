from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from peloton import Course, Field, Order, Race, Scenario
from peloton.course.laps import circuit_of
from peloton.engine.enums import EventKind
from peloton.engine.incidents import mishaps
from peloton.engine.records import table
from peloton.engine.state import EventRow
from peloton.race.rules import classify, same_times_s, time_limit_frac


def sheet(course, finish_s, lapped=False, **columns):
    """Official results for riders who crossed the line at these times."""
    race = Race(Scenario.load(course, riders=len(finish_s)))
    riders = race.state.riders
    for name, column in {"finish_s": riders["start_s"] + finish_s, **columns}.items():
        riders[name] = column
    return classify(riders, race.model.day, race.scenario.terrain, np.full(len(riders), lapped))


def test_a_new_time_starts_at_a_gap_of_a_second_between_wheels():
    assert same_times_s(np.array([100.7, 101.6, 102.5, 104.0]), 1.12).tolist() == [100, 100, 100, 104]


@pytest.mark.parametrize(("course", "gap_s"), [("flat", 0), ("mountain", 4)])
def test_the_bunch_is_allowed_three_seconds_on_a_sprint_stage(course, gap_s):
    finish_s = 14_000 + 0.1 * np.arange(40) + 2.5 * (np.arange(40) >= 20)
    assert sheet(course, finish_s)["gap_s"][-1] == gap_s


def test_a_rider_held_up_in_the_last_3_km_keeps_his_groups_time_but_not_his_place():
    result = sheet("flat", np.array([14_090, 14_000, 14_000.2]), rule_company=0b10, rule_mishap=[1, 0, 0])
    assert (result["rider"].tolist(), result["gap_s"].tolist()) == ([1, 2, 0], [0, 0, 0])


def test_the_late_are_out_and_those_with_no_time_have_abandoned():
    result = sheet("flat", np.array([np.nan, 14_000, 14_900, 16_000]))
    assert result["status"].tolist() == ["finished", "finished", "over_limit", "abandoned"]
    assert np.isnan(result["rank"][2:]).all()


def test_the_jury_keeps_a_large_group_in_the_race():
    finish_s = np.array([14_000] * 20 + [16_000] * 19 + [16_500.0])
    result = sheet("flat", finish_s)
    assert result["status"].tolist() == ["finished"] * 39 + ["over_limit"]
    assert result["reprieved"].tolist() == [False] * 20 + [True] * 19 + [False]


@pytest.mark.parametrize(("starters", "late", "stay"), [(20, 5, True), (20, 4, False), (3, 1, False)])
def test_clemency_takes_a_group_of_over_a_fifth_of_the_starters(starters, late, stay):
    finish_s = np.array([14_000.0] * (starters - late) + [16_000] * late)
    assert (sheet("flat", finish_s)["status"][-1] == "finished") == stay


def test_a_time_trial_is_ranked_by_time_taken_and_not_by_arrival():
    result = sheet("time-trial", np.array([2300.5, 2300.25, 2299.0]))
    assert (result["rider"].tolist(), result["gap_s"].tolist()) == ([2, 1, 0], [0, 1.25, 1.5])


def test_a_pile_up_gives_nothing_to_riders_who_were_already_dropped():
    race = Race(Scenario.load("flat", last_km=2, riders=5))
    model, state = race.model, race.state
    state.order[:], state.riders["distance_m"] = range(5), [500, 498, 496, 300, 298]
    mishaps._note_for_the_rule(model, state, SimpleNamespace(first=0, count=3), state.riders[1], 400.0)
    assert state.riders["rule_mishap"].tolist() == [0, 1, 1, 0, 0]
    assert state.riders["rule_company"].tolist() == [2, 2, 2, 0, 0]


def test_one_who_is_dropped_between_two_mishaps_gets_the_time_of_his_second_group():
    finish_s = np.array([14_000, 14_070, 14_020, 14_090.0])
    result = sheet("flat", finish_s, rule_company=[0b10, 0b10, 0b100, 0b110], rule_mishap=[0, 1, 0, 2])
    assert (result["rider"].tolist(), result["gap_s"].tolist()) == ([0, 2, 1, 3], [0, 20, 0, 20])


def test_a_faller_who_cannot_finish_is_placed_last_with_his_groups_time():
    finish_s = np.array([np.nan, np.nan, 14_000, 14_300, 17_000])
    result = sheet("flat", finish_s, rule_company=[0, 2, 2, 0, 0], rule_mishap=[0, 1, 0, 0, 0])
    assert result["rider"].tolist() == [2, 3, 1, 4, 0]
    assert result["status"].tolist() == ["finished"] * 3 + ["over_limit", "abandoned"]
    assert (result["rank"][2], result["gap_s"][2]) == (3, 0)


def test_the_story_does_not_say_that_such_a_faller_abandons():
    race = Race(Scenario.load("flat", last_km=2, riders=8))
    race.advance(np.inf)
    riders = race.state.riders
    riders["rule_company"], riders["rule_mishap"][3], riders["finish_s"][3] = 0b10, 1, np.nan
    race._event_rows.append(table(EventRow, 1, {"kind": EventKind.ABANDON, "rider": 3, "opens": True}))
    result = race.run()
    assert result.events.query("kind in ('abandon', 'placed_last')")["kind"].tolist() == ["placed_last"]
    assert result.results.iloc[-1][["bib", "rank"]].tolist() == [4, 8]


@pytest.fixture
def criterium(tmp_path):
    """Twenty laps of a kilometre, as a track that was ridden."""
    turns = np.linspace(0, 40 * np.pi, 2001)
    lat_deg, lon_deg = (np.degrees(159.2 * side(turns) / 6_371_000) for side in (np.sin, np.cos))
    points = "".join(
        f'<trkpt lat="{lat:.7f}" lon="{lon + 9:.7f}"><ele>9</ele></trkpt>'
        for lat, lon in zip(lat_deg, lon_deg, strict=True)
    )
    (tmp_path / "laps.gpx").write_text(f"<gpx><trk><trkseg>{points}</trkseg></trk></gpx>")
    return Course.load(tmp_path / "laps.gpx")


def test_the_last_lap_is_found_in_a_course_file_a_saved_course_and_a_track(criterium, tmp_path):
    (counted := Course.load("circuit")).save(tmp_path / "saved.course")
    for course, laps in ((counted, 12), (Course.load(tmp_path / "saved.course"), 12), (criterium, 20)):
        assert circuit_of(course).bell_m == pytest.approx(course.distance_m * (1 - 1 / laps), abs=15)
    assert circuit_of(Course.load("flat")) is None


def test_a_lapped_rider_is_not_ranked(criterium, monkeypatch):
    monkeypatch.setattr("peloton.race.rules.time_limit_frac", lambda *_, **__: 1.0)
    field = Scenario.load("flat", riders=8).field
    slow = Order(2, "sit_up", power_w=120, for_s=9000)
    results = Race(Scenario(criterium, field=field, orders=[slow])).run().results
    assert results.set_index("bib")["status"][2] == "over_limit"
    assert results.query("status == 'finished'")["gap_s"].max() < 100  # a lap at 36 km/h


def test_a_bunch_that_the_break_has_lapped_stays_in_the_race():
    finish_s = np.array([14_000] * 2 + [14_100] * 16 + [14_200] * 2, float)
    status = sheet("flat", finish_s, lapped=finish_s > 14_000)["status"]
    assert status.tolist() == ["finished"] * 18 + ["over_limit"] * 2


def test_the_time_limit_suits_the_field_that_races():
    def limit_frac(field, winner_kmh):
        terrain = Scenario.load("mountain").changed(field=field).terrain
        return time_limit_frac(terrain, winner_kmh / 3.6, time_trial=False)

    club = Field.load("club")
    mixed = Field(
        [replace(rider, cp_w=rider.cp_w * (1 - 0.004 * at)) for at, rider in enumerate(club.riders)]
    )
    assert limit_frac(Field.load(), 38) == pytest.approx(0.18, abs=0.002)  # the Tour's own scale
    assert limit_frac(club, 27.5) == pytest.approx(0.18, abs=0.025)
    assert limit_frac(mixed, 27.5) > 0.28


def test_the_end_of_a_stage_has_the_time_limit_of_all_of_it():
    results = Race(Scenario.load("mountain", last_km=14).changed(mishaps=False)).run().results
    assert results["gap_s"].max() > 0.25 * results["time_s"].min()
    assert (results["status"] == "finished").all()

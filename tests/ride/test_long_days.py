"""Forecasts, stops, cut-offs, food, laps and braking."""

import datetime

import numpy as np
import pytest

from peloton import Course, InputError, Scenario, Weather, pace, supposed_athlete

HEAD = "location_id,latitude,longitude,elevation,utc_offset_seconds,timezone\n"
COLUMNS = "location_id,time,wind_speed_10m (m/s),wind_direction_10m (°),temperature_2m (°C)\n"
SEVEN = datetime.datetime(2026, 7, 5, 7)


@pytest.fixture
def forecast(tmp_path):
    """A day's forecast for places that are so many km north, from a function of the km and the hour."""

    def write(weather, places_km=(0,)):
        about = [f"{at},{45 + km / 111.195},3,100,7200,Europe/Paris\n" for at, km in enumerate(places_km)]
        hours = [
            f"{at},2026-07-05T{hour:02}:00,{','.join(map(str, weather(km, hour)))}\n"
            for at, km in enumerate(places_km)
            for hour in range(24)
        ]
        (tmp_path / "day.csv").write_text(HEAD + "".join(about) + "\n" + COLUMNS + "".join(hours))
        return tmp_path / "day.csv"

    return write


def test_a_slow_rider_meets_the_wind_of_his_own_place_and_hour(track, athlete, forecast):
    path = forecast(lambda km, hour: (8 if km > 50 else 6 * (hour >= 9), 0, 15), places_km=(20, 100))
    plan = pace(track(np.arange(0, 90_001, 500)), athlete, intensity=0.45, forecast=path, start=SEVEN)
    distance_m, clock_s, headwind_mps = (
        plan.course.grid.distance_m[1:],
        plan.clock_s[1:],
        plan.outing.cells.headwind_mps,
    )
    near = distance_m < 55_000
    assert headwind_mps[near] == pytest.approx(np.interp(clock_s[near], [3600, 7200], [0, 3]), abs=0.05)
    assert headwind_mps[distance_m > 65_000] == pytest.approx(4, abs=0.01)


@pytest.mark.parametrize("start", ["2026-07-05T07:00:00", "2026-07-05T10:00:00+05:00"])
def test_a_scenarios_forecast_is_read_to_the_riders_own_finish(road, forecast, tmp_path, peloton, start):
    road((90, 0)), forecast(lambda _, hour: (8 * (hour >= 11), 0, 15))
    (tmp_path / "day.toml").write_text(
        f'course = "road.csv"\nstart = {start}\n[weather]\nforecast = "day.csv"'
    )
    scenario, slow = Scenario.load(tmp_path / "day.toml"), supposed_athlete(90, 80)
    plan = pace(scenario, slow)
    given = pace(
        scenario.course, slow, forecast=tmp_path / "day.csv", start=datetime.datetime.fromisoformat(start)
    )
    assert plan.time_s == given.time_s == peloton("pace day.toml --ftp 90 --mass 80 --json")["time_s"]
    assert plan.hours[0].headwind_mps == 0 and plan.hours[-1].headwind_mps > 2
    assert pace(scenario.changed(weather=Weather()), slow).hours[-1].headwind_mps == 0


def test_the_best_start_has_the_tailwind_and_not_the_heat(road, athlete, forecast):
    course, window = road((30, 0)), {"start": SEVEN, "latest_start": datetime.time(13)}
    windy = pace(
        course, athlete, forecast=forecast(lambda _, hour: (5 * (hour in (10, 11)), 180, 15)), **window
    )
    assert windy.start_time == datetime.time(10) and len(windy.starts) == 25
    assert windy.segments[0].headwind_mps == pytest.approx(-2.5, abs=0.05)
    warming = forecast(lambda _, hour: (0, 0, min(17 + 2 * hour, 45)))
    assert pace(road((8, 7)), athlete, forecast=warming, intensity=0.7, **window).start_time == datetime.time(
        7
    )


def test_a_forecast_that_ends_too_soon_is_refused(road, athlete, forecast):
    with pytest.raises(InputError, match="change the start or the forecast"):
        pace(road((90, 0)), athlete, forecast=forecast(lambda *_: (3, 0, 15)), start=datetime.time(22))


def test_a_stop_costs_its_time_and_a_restart_and_comes_after_its_split(road, athlete):
    course, steady = road((20, 0)), {"intensity": 0.8, "aid_m": [12_000]}
    straight, stopping = (
        pace(course, athlete, **steady),
        pace(course, athlete, stops_s={12_000: 300}, **steady),
    )
    assert 305 < stopping.time_s - straight.time_s < 320 and not stopping.bends
    aid, finish = stopping.splits
    assert (aid.kind, aid.stop_s, aid.time_s) == ("aid", 300, pytest.approx(straight.splits[0].time_s, abs=5))
    assert aid.time_low_s < aid.time_s < aid.time_high_s and finish.time_s == stopping.time_s


def test_cut_offs_are_judged_on_the_plan_and_on_a_slow_day(road, athlete):
    course = road((40, 0))
    half_s = pace(course, athlete).time_s / 2
    cut_offs = {10_000: half_s, 20_000: 1.01 * half_s, 40_000: datetime.time(0, 30)}
    plan = pace(course, athlete, cut_offs=cut_offs, start=datetime.time(23, 30))
    assert plan.splits[-1].cut_off_s == 3600
    assert plan.warnings[0] == "on a slow day you would miss cut-off 2"
    assert plan.warnings[1].startswith("this plan misses the last cut-off by")
    with pytest.raises(InputError, match=r"write \+1:30"):
        pace(course, athlete, cut_offs={40_000: datetime.time(1, 30)}, start=datetime.time(9))


def test_the_hours_add_up_and_food_follows_the_length_of_the_race(road, athlete):
    short, middling, long = (pace(road((km, 0)), athlete) for km in (30, 55, 150))
    assert [each.food_gph for each in (short, middling, long)] == [0, 30, 90]
    assert long.hours[0].work_j == pytest.approx(3600 * long.segments[0].power_w, rel=0.005)
    assert sum(hour.work_j for hour in long.hours) == pytest.approx(long.work_j)
    assert (long.hours[-1].end_s, long.hours[-1].end_m) == pytest.approx((long.time_s, 150_000))
    gentle = pace(road((100, 0)), athlete, intensity=0.4)
    assert gentle.food_gph == pytest.approx(gentle.hours[0].burnt_g, abs=5) and gentle.food_gph < 60


def test_laps_are_found_in_a_track_that_only_repeats_itself(track, athlete):
    ring_m = 1500j - 1500j * np.exp(2j * np.pi * np.arange(300) / 100)
    stem_m = np.arange(-4000, 0, 100)
    plan = pace(track([*stem_m, *ring_m, *np.arange(0, 2000, 100)]), athlete)
    laps = [each for each in plan.splits if each.kind == "lap"]
    assert [lap.distance_m for lap in laps] == pytest.approx(4000 + 3000 * np.pi * np.arange(1, 4), abs=450)
    assert laps[1].takes_s == pytest.approx(laps[1].time_s - laps[0].time_s)


def test_a_hairpin_is_named_on_the_way_down_and_not_on_the_way_up(athlete):
    course = Course.load("mountain")
    plan, grid = pace(course, athlete), course.grid
    hairpins = np.abs(grid.curvature_pm) > 1 / 15
    assert (hairpins & (grid.grade_frac > 0.05)).any() and len(plan.bends) > 10
    assert all(np.interp(bend.distance_m, grid.distance_m, grid.grade_frac) < 0.03 for bend in plan.bends)
    for at_m in grid.distance_m[hairpins & (grid.grade_frac < -0.05)]:
        assert np.abs(np.array(plan.turns_m) - at_m).min() < 150
    wet = pace(course, athlete, rain=True)
    assert min(bend.speed_mps for bend in wet.bends) < 0.8 * min(bend.speed_mps for bend in plan.bends)

import itertools
from dataclasses import replace

import fitdecode
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.integrate import solve_ivp

from peloton import Course, InputError, Race, Ride, Scenario, Weather, pace
from peloton.race.conditions.weather import Hourly
from peloton.race.pacing_plan import race_plan
from peloton.ride.ghost import ghost_on
from peloton.ride.model.bodies import holdable_w, supposed_athlete
from peloton.ride.model.cells import Air, Cells, cells_of_road
from peloton.ride.model.solo import Body, ride_solo
from peloton.ride.model.time_trial import Trial
from peloton.ride.pacing.export import save_fit_course, save_fit_workout


@pytest.fixture
def road(tmp_path):
    """A straight road north from (kilometres, gradient in percent) sections."""

    def load(*sections):
        rises_m = [grade_pct for km, grade_pct in sections for _ in range(round(10 * km))]
        rows = [f"{100 * at},{height_m}" for at, height_m in enumerate(np.cumsum([300, *rises_m]))]
        (tmp_path / "road.csv").write_text("\n".join(["distance_m,height_m", *rows]))
        return Course.load(tmp_path / "road.csv")

    return load


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.floats(150, 450), st.floats(-0.04, 0.1), st.floats(-4, 6))
def test_the_solo_loop_agrees_with_an_ode_solver(power_w, grade_frac, headwind_mps):
    road_npkg = 9.81 * (grade_frac + 0.004)
    cells = Cells(10.0, *(np.full(300, float(value)) for value in (road_npkg, headwind_mps, 3, 1.2, 30)))
    run = ride_solo(cells, Body(80, 0.3, 0.3), np.full(300, power_w))

    def slopes(_, state):
        speed_mps = state[0]
        air_n = 0.6 * 0.3044 * (speed_mps + headwind_mps) * np.hypot(speed_mps + headwind_mps, 3)
        force_n = 0.976 * power_w / speed_mps - air_n - 80 * road_npkg - 0.091 - 0.0087 * speed_mps
        return force_n / 81.447 / speed_mps, 1 / speed_mps

    exact = solve_ivp(slopes, (50, 3000), (run.speed_mps[4], 0), method="LSODA", rtol=1e-7)
    assert run.time_s[5:].sum() == pytest.approx(exact.y[1, -1], rel=5e-4)


def test_a_calm_flat_road_is_ridden_evenly_at_what_can_be_held(road):
    plan = pace(road((37, 0)), supposed_athlete(270, 80, "road"))
    assert plan.time_s == pytest.approx(3600, rel=0.04)
    assert [segment.power_w for segment in plan.segments] == [pytest.approx(270, abs=3)]
    assert pace(road((180, 0)), plan.athlete).even_power_w == pytest.approx(0.85 * 270, rel=0.04)


def test_hills_are_ridden_harder_within_both_limits(road, athlete):
    plan = pace(road(*[(2, 6), (2, -6)] * 5), athlete)
    up_w, down_w = ([each.power_w for each in plan.segments[side::2]] for side in (0, 1))
    assert len(plan.segments) == 10 and min(up_w) > 1.2 * max(down_w)
    assert 0.015 < 1 - plan.time_s / plan.even_time_s < 0.06
    assert min(each.w_balance_j for each in plan.segments) > 0
    assert plan.normalised_power_w <= holdable_w(270, 20_000, plan.time_s)
    assert sum(each.time_s for each in plan.segments) == pytest.approx(plan.time_s)


def test_no_plan_on_a_grid_beats_the_one_found(road, athlete):
    course = road((2, 7), (2, -4), (3, 0))
    cells = cells_of_road(course.route.road, course.grid.heading_rad, Air(), athlete.crr, athlete.handling)
    trial = Trial(athlete, Body.of(athlete, "road"), cells, np.ones(700), np.array([0, 200, 400]))
    shapes = itertools.product([1.0], np.linspace(0.3, 1, 15), np.linspace(0.6, 1.1, 15))
    best_s = min(trial.run(trial.hardest(300 * np.array(shape))).time_s.sum() for shape in shapes)
    assert trial.run(trial.fastest(np.full(3, 270.0))).time_s.sum() < best_s + 0.1


def test_a_kilogram_counts_on_a_climb_and_drag_on_the_flat(road, athlete):
    climb, flat = (pace(road(section), athlete) for section in ((8, 8), (20, 0)))
    assert climb.worth_s["one_kg"] == pytest.approx(climb.time_s / 80, rel=0.15)
    assert flat.worth_s["hundredth_m2"] == pytest.approx(flat.time_s * 0.01 / 0.32 / 3, rel=0.15)
    assert flat.worth_s["one_kg"] < flat.worth_s["hundredth_m2"] / 4
    stronger = pace(flat.course, replace(athlete, cp_w=280))
    assert flat.worth_s["ten_w"] == pytest.approx(flat.time_s - stronger.time_s, abs=3)


def test_a_dead_turn_costs_time_and_the_way_into_the_wind_gets_more_power(tmp_path, road, athlete):
    north_deg = 45 + np.arange(81) * 100 / 111_195
    rows = [f"{lat_deg:.7f},3,300" for lat_deg in [*north_deg, *north_deg[-2::-1]]]
    (tmp_path / "turn.csv").write_text("\n".join(["lat,lon,height_m", *rows]))
    course = Course.load(tmp_path / "turn.csv")
    calm = pace(course, athlete)
    assert calm.turns_m == (pytest.approx(8000, abs=20),)
    assert 1 < calm.time_s - pace(road((16, 0)), athlete).time_s < 15
    out, back = pace(course, athlete, wind_mps=8).segments
    assert out.power_w > back.power_w + 10 and "headwind" in out.terrain


def test_a_wall_that_the_rider_cannot_climb_is_refused(road):
    with pytest.raises(InputError, match="too steep"):
        pace(road((3, 22)), supposed_athlete(80, 120, "road"))


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("time-trial", {"wind_mps": 6, "wind_from_deg": 270}),
        ("classic", {"rain": True}),
        ("mountain", {"temperature_c": 32}),
    ],
)
def test_the_engine_rides_a_plan_in_the_promised_time(athlete, name, options):
    plan = pace(Course.load(name, last_km=50), athlete, **options)
    assert race_plan(plan) == pytest.approx(plan.time_s, rel=0.003)


def test_a_rider_file_joins_a_field_and_races_its_own_body(tmp_path, athlete):
    replace(athlete, name="Kim", cp_w=450, peak_w=1400).save(tmp_path / "kim.toml")
    scenario = Scenario.load(
        "mountain", last_km=5, field="club", riders=12, guests=[tmp_path / "kim.toml", athlete]
    )
    results = Race(scenario).run().results
    assert len(results) == 14 and results["name"][0] == "Kim" and "You" in set(results["name"])


def test_the_head_unit_gets_the_road_and_the_powers(tmp_path, athlete):
    plan = pace(Course.load("time-trial"), athlete)
    save_fit_course(tmp_path / "course.fit", plan)
    save_fit_workout(tmp_path / "workout.fit", plan)

    def messages(file, name):
        with fitdecode.FitReader(tmp_path / file, check_crc=fitdecode.CrcCheck.RAISE) as reader:
            return [
                frame
                for frame in reader
                if frame.frame_type == fitdecode.FIT_FRAME_DATA and frame.name == name
            ]

    prompts = [
        (each.get_value("distance"), each.get_value("name"))
        for each in messages("course.fit", "course_point")
    ]
    assert prompts == [
        (pytest.approx(each.start_m, abs=0.1), f"{each.power_w:.0f} W") for each in plan.segments
    ]
    assert Ride.load(tmp_path / "course.fit").elapsed_s == pytest.approx(plan.time_s, abs=1)
    assert Course.load(tmp_path / "course.fit").distance_m == pytest.approx(plan.course.distance_m, rel=0.002)
    for step, segment in zip(messages("workout.fit", "workout_step"), plan.segments, strict=True):
        assert step.get_value("duration_distance") == pytest.approx(segment.end_m - segment.start_m, abs=0.1)
        assert (
            step.get_value("custom_target_power_low")
            < 1000 + segment.power_w
            < step.get_value("custom_target_power_high")
        )


def test_a_ghost_keeps_the_pace_of_the_last_lap_and_skips_its_stop(tmp_path, truth, as_ride):
    frame = truth().ride(np.repeat([150.0, 280.0], 2300))
    frame[frame["distance_m"].between(2000, 9000)].to_csv(tmp_path / "course.csv", index=False)
    course = Course.load(tmp_path / "course.csv")
    times_s = np.interp([26_000, 29_000, 33_000], frame["distance_m"], frame["time_s"])
    frame.loc[frame["distance_m"] > 28_000, "time_s"] += 500
    ghost = ghost_on(as_ride(frame), course)
    assert np.interp([3000, 7000], ghost.distance_m, ghost.time_s) == pytest.approx(
        times_s[1:] - times_s[0], abs=4
    )
    with pytest.raises(InputError, match="does not follow"):
        ghost_on(as_ride(frame), Course.load("time-trial"))


def test_a_dip_and_a_wall_in_one_segment_are_not_called_flat(road, athlete):
    (whole,) = pace(road((0.5, -8), (0.5, 9)), athlete, segments=1).segments
    assert (whole.terrain, whole.ascent_m) == ("rolling", pytest.approx(45, abs=5))
    assert pace(road((1, 0.5)), athlete, segments=1).segments[0].terrain == "flat"


def test_a_plan_is_made_for_its_scenarios_weather(road, athlete):
    course = road((10, 0))
    weather = Weather(wind_mps=(4, 8), wind_from_deg=(340, 20), temperature_c=5, rain=0.7)
    scenario, given = Scenario(course, weather=weather), {"temperature_c": 5, "rain": True}
    assert pace(scenario, athlete).time_s == pace(course, athlete, wind_mps=6, **given).time_s
    assert pace(scenario, athlete, wind_mps=0).time_s == pace(course, athlete, **given).time_s
    assert pace(Scenario(course), athlete).time_s == pace(course, athlete).time_s
    assert "no direction" in pace(Scenario(course, weather=Weather(wind_mps=3)), athlete).notes[0]


def test_a_plan_meets_a_forecast_wind_where_the_rider_will(road, athlete):
    hourly = Hourly((0, 1800, 2400), wind_mps=(0, 0, 8), wind_from_deg=(0, 0, 0))
    plan = pace(Scenario(road((40, 0)), weather=Weather(hourly=hourly)), athlete)
    assert plan.segments[0].headwind_mps < 0.3 and plan.segments[-1].headwind_mps > 3
    assert race_plan(plan) == pytest.approx(plan.time_s, rel=0.003)


def test_the_command_takes_a_scenarios_weather_unless_told_otherwise(road, tmp_path, peloton_command):
    road((5, 0))
    weather = "[weather]\nwind_kmh = 20\nwind_from_deg = 270\nrain = true\n"
    (tmp_path / "day.toml").write_text('course = "road.csv"\n' + weather)
    assert "rain, wind 20 km/h from the w" in peloton_command("pace day.toml --ftp 250 --mass 80")[1].lower()
    assert "dry, calm" in peloton_command("pace day.toml --ftp 250 --mass 80 --wind 0@0 --dry")[1]

import itertools
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.integrate import solve_ivp

from peloton import (
    Athlete,
    Course,
    InputError,
    NoAnswerError,
    Race,
    Scenario,
    Weather,
    fit_rider,
    pace,
    replay,
)
from peloton.race.conditions.weather import Hourly
from peloton.race.pacing_plan import race_plan
from peloton.ride.ghost import ghost_on
from peloton.ride.model.bodies import holdable_w, supposed_athlete
from peloton.ride.model.cells import Air, Cells
from peloton.ride.model.legs import Legs
from peloton.ride.model.outing import Outing
from peloton.ride.model.solo import Body, ride_solo
from peloton.ride.model.time_trial import Trial


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.floats(150, 450), st.floats(-0.04, 0.1), st.floats(-4, 6))
def test_the_solo_loop_agrees_with_an_ode_solver(power_w, grade_frac, headwind_mps):
    road_npkg = 9.81 * (grade_frac + 0.004)
    cells = Cells(10.0, *(np.full(300, float(value)) for value in (road_npkg, headwind_mps, 3, 1.2, 30)))
    run = ride_solo(cells, Body(80.0, 0.3, 0.3), np.full(300, power_w))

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
    assert [segment.power_w for segment in plan.segments] == [pytest.approx(0.96 * 270, abs=3)]
    assert pace(road((180, 0)), plan.athlete).even_power_w == pytest.approx(0.78 * 270, rel=0.02)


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
    trial = Trial(Outing.of(course, athlete, "road", {}), Legs.of(athlete), np.array([0, 200, 400]))
    shapes = itertools.product([1.0], np.linspace(0.3, 1, 15), np.linspace(0.6, 1.1, 15))
    best_s = min(trial.run(trial.hardest(300 * np.array(shape))).time_s.sum() for shape in shapes)
    assert trial.run(trial.best(np.full(3, 270.0))).time_s.sum() < best_s + 0.1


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
    (turn,) = calm.bends
    assert (turn.kind, turn.distance_m) == ("dead turn", pytest.approx(8000, abs=20))
    assert 1 < calm.time_s - pace(road((16, 0)), athlete).time_s < 15
    out, back = pace(course, athlete, wind_mps=8).segments
    assert out.power_w > back.power_w + 10 and "headwind" in out.terrain


def test_a_climb_that_needs_a_lower_gear_is_warned_of(road):
    rider = supposed_athlete(170, 90, "road")
    assert ["gear" in pace(road((3, grade_pct)), rider).warnings[0] for grade_pct in (6, 12)] == [False, True]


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


def least_balance_frac(plan, cp_w, w_prime_j):
    """Skiba's balance, with no fading of CP."""
    balance_j = least_j = w_prime_j
    for time_s, power_w in zip(plan.run.time_s, plan.run.power_w, strict=True):
        if power_w > cp_w:
            balance_j -= (power_w - cp_w) * time_s
        else:
            balance_j = w_prime_j - (w_prime_j - balance_j) * np.exp((power_w - cp_w) * time_s / w_prime_j)
        least_j = min(least_j, balance_j)
    return least_j / w_prime_j


@pytest.mark.parametrize(("cp_sd_w", "w_prime_sd_j"), [(3, 1000), (8, 4000), (20, 8000)])
def test_a_rider_one_deviation_weaker_can_just_ride_the_plan(road, athlete, cp_sd_w, w_prime_sd_j):
    unsure = replace(athlete, uncertainty={"cp_w": cp_sd_w, "w_prime_j": w_prime_sd_j})
    plan = pace(road((2, 0), (1.5, 8)), unsure)
    assert 0 < least_balance_frac(plan, 270 - cp_sd_w, 20_000 - w_prime_sd_j) < 0.25
    assert plan.reserve_frac > w_prime_sd_j / 20_000
    assert plan.margin_fracs == pytest.approx({"cp_w": cp_sd_w / 270, "w_prime_j": w_prime_sd_j / 20_000})


@pytest.mark.parametrize(("km", "low", "high"), [(40, 0.83, 0.92), (90, 0.75, 0.83), (180, 0.66, 0.75)])
def test_a_triathlon_is_ridden_as_coaches_advise(road, km, low, high):
    course, rider = road((km, 0)), supposed_athlete(250, 80, "tt")
    plan, all_out = (pace(course, rider, triathlon=run) for run in (True, False))
    assert low < plan.intensity < high and plan.intensity < 0.93 * all_out.intensity
    assert pace(course, rider).triathlon == (km > 40)


def test_an_intensity_is_a_share_of_the_best_hour_and_a_cap_holds(road, athlete):
    course = road(*[(3, 0), (1, 5), (1, -5)] * 4)
    free, capped = (pace(course, athlete, intensity=0.8, max_power_w=most_w) for most_w in (None, 220))
    best_hour_w = 270 * (1 - 0.08 * np.log(2)) + 20_000 / 3600
    assert [free.normalised_power_w, capped.normalised_power_w] == pytest.approx(
        [0.8 * best_hour_w] * 2, rel=1e-3
    )
    assert max(each.power_w for each in capped.segments) <= 220 < max(each.power_w for each in free.segments)
    assert free.time_s < capped.time_s < capped.even_time_s and not free.warnings


def test_a_goal_time_takes_the_least_effort_that_makes_it_stops_and_all(road, athlete):
    course = road(*[(3, 0), (1, 5), (1, -5)] * 4)
    plan = pace(course, athlete, goal_time_s=2700, stops_s={10_000: 120})
    assert (plan.time_s, sum(each.time_s for each in plan.segments)) == pytest.approx((2700, 2700), abs=1)
    as_hard = pace(course, athlete, intensity=plan.intensity, stops_s={10_000: 120})
    assert as_hard.time_s == pytest.approx(2700, abs=2) and plan.even_time_s > 2715


def test_a_target_that_is_too_hard_is_warned_of_and_then_refused(road, athlete):
    course = road((100, 0))
    assert "needs a good day" in pace(course, athlete, intensity=0.87).warnings[0]
    rash = pace(course, athlete, intensity=0.95)
    assert "more than the 0.89 that you can hold" in rash.warnings[0] and rash.margin_fracs is None
    with pytest.raises(NoAnswerError, match=r"2:00:00 is out of reach.* 2:[34]\d:\d\d, at an intensity"):
        pace(course, athlete, goal_time_s=7200)
    with pytest.raises(NoAnswerError, match="under 150 W"):
        pace(course, athlete, intensity=0.8, max_power_w=150)


def test_the_range_holds_nine_in_ten_of_riders_and_days_drawn_at_random(road, athlete):
    plan = pace(road((4, 0), (2, 5), (2, -5)), replace(athlete, uncertainty={"cda_m2": 0.03, "crr": 0.001}))
    outing, times_s = plan.outing, []
    for cda, crr, mass, north, east, power, model in np.random.default_rng(1).normal(size=(400, 7)):
        body = Body(80 + 1.6 * mass, 0.32 + 0.03 * cda, 0.32 + 0.03 * cda)
        day = replace(
            outing, body=body, crr=0.005 + 0.001 * crr, air=Air().with_wind_added(1.2 * north, 1.2 * east)
        )
        times_s.append(day.ride(plan.asked_w * (1 + 0.025 * power)).time_s.sum() * (1 + 0.02 * model))
    assert np.quantile(times_s, [0.05, 0.95]) == pytest.approx([plan.time_low_s, plan.time_high_s], rel=0.008)


def test_the_fits_doubts_reach_the_plan_until_the_number_is_given(truth, as_ride, road, tmp_path):
    fit_rider(
        [as_ride(truth(hills_m=0.5, wind_mps=0).ride(np.full(2400, 150.0)))], total_mass_kg=80
    ).athlete.save(tmp_path / "me.toml")
    me, course = Athlete.load(tmp_path / "me.toml"), road((10, 0))
    doubted, told = (" ".join(pace(course, me, crr=crr).warnings) for crr in (None, 0.004))
    assert "no hard effort" in doubted and "Crr leans" in doubted and "sprint" not in doubted
    assert "no hard effort" in told and "Crr leans" not in told


def test_a_plan_and_a_replay_ride_the_same_rider(truth, intervals_w, as_ride, tmp_path):
    heavy = truth(mass_kg=92, wind_mps=0)
    me = fit_rider([as_ride(heavy.ride(intervals_w))], total_mass_kg=80).athlete
    another = as_ride(heavy.ride(np.full(1500, 200.0), start_s=1.7e9), "another")
    plan, replayed = pace(Course.load(tmp_path / "another.csv"), me, max_power_w=200), replay(another, me)
    assert plan.time_s == pytest.approx(replayed.predicted_s, rel=0.005)
    assert plan.time_s == pytest.approx(1500, rel=0.015)


def test_drag_follows_yaw_only_in_a_crosswind(road, athlete):
    course, sailing = road((10, 0)), {0: 0.32, 10: 0.29, 20: 0.29}
    assert pace(course, athlete, cda_m2=sailing).time_s == pytest.approx(pace(course, athlete).time_s)
    across = {"wind_mps": 6, "wind_from_deg": 90}
    plan = pace(course, athlete, cda_m2=sailing, **across)
    assert plan.yaw_deg == pytest.approx(np.degrees(np.arctan(3 * plan.time_s / 10_000)), abs=0.3)
    assert plan.time_s == pytest.approx(pace(course, athlete, cda_m2=0.29, **across).time_s, rel=1e-3)

"""Nothing but power moves a rider: the books are kept again here, from the telemetry alone."""

import numpy as np
import pytest

from peloton import InputError, Race, Scenario, Weather


@pytest.fixture(scope="module")
def race():
    weather = Weather(wind_mps=5, wind_from_deg=200)
    race = Race(Scenario.load("mountain", last_km=60, riders=48, weather=weather), seed=2, record=True)
    race.run()
    return race


@pytest.fixture(scope="module")
def steps(race):
    rows = race.telemetry().sort_values(["bib", "time_s"])
    changes = rows.groupby("bib")[["time_s", "distance_m", "speed_mps", "height_m"]].diff()
    return rows.join(changes.add_prefix("d_")).dropna(subset="d_time_s")


def test_every_riders_energy_balances(steps):
    mean_mps = steps.d_distance_m / steps.d_time_s
    air_mps = mean_mps + steps.headwind_mps
    drag_n = (
        0.5 * steps.air_density_kgpm3 * (steps.cda_m2 + 0.0044) * steps.exposure * air_mps * air_mps.abs()
    )
    losses_n = drag_n + steps.crr * steps.mass_kg * 9.81 + (91 + 8.7 * mean_mps) / 1000
    spent_j = losses_n * steps.d_distance_m + steps.brake_w * steps.d_time_s
    spent_j += steps.mass_kg * 9.81 * steps.d_height_m + (steps.mass_kg + 1.45) * mean_mps * steps.d_speed_mps
    made_j = 0.976 * steps.power_w * steps.d_time_s
    assert (spent_j.groupby(steps.bib).sum() / made_j.groupby(steps.bib).sum()).between(0.99, 1.01).all()


def test_distance_is_the_integral_of_speed(steps):
    assert np.allclose(
        steps.d_distance_m, (steps.speed_mps - steps.d_speed_mps / 2) * steps.d_time_s, atol=1e-3
    )


def test_w_prime_is_spent_but_never_overdrawn(steps):
    balance_j = steps.groupby("bib")["w_balance_j"]
    assert 0 <= (balance_j.min() / balance_j.max()).min() < 0.3


def test_riders_are_hardly_ever_on_top_of_each_other(steps):
    rows = steps.sort_values(["time_s", "distance_m"])
    touching = (rows.time_s.diff() == 0) & (rows.distance_m.diff() < 1.2) & (rows.offset_m.diff().abs() < 0.3)
    assert touching.mean() < 0.005


def test_the_winner_is_the_first_over_the_line(race, steps):
    past = steps[steps.distance_m >= race.scenario.course.distance_m]
    line_s = past.time_s - (past.distance_m - race.scenario.course.distance_m) / past.speed_mps
    result = race.run()
    assert past.bib[line_s.idxmin()] == result.results["bib"][0]
    assert result.winner_time_s == pytest.approx(line_s.min(), abs=1)


def test_a_race_that_was_not_recorded_says_so(race):
    with pytest.raises(InputError, match="record=True"):
        Race(race.scenario).telemetry()

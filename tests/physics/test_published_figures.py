import numpy as np
import pytest

from peloton.physics import air, cornering, drafting, physiology


@pytest.mark.parametrize(
    ("height_m", "temperature_c", "density_kgpm3"), [(0, 15, 1.225), (1000, 8.5, 1.112), (2000, 2, 1.007)]
)
def test_dry_air_is_that_of_the_standard_atmosphere(height_m, temperature_c, density_kgpm3):
    found = air.air_density_kgpm3(np.array(height_m), np.array(temperature_c), 0.0)
    assert found == pytest.approx(density_kgpm3, abs=0.001)


def test_a_westerly_blows_from_the_left_of_a_rider_going_north_and_behind_one_going_east():
    head_mps, cross_mps = air.wind_on_road_mps(np.array(10.0), np.radians(270), np.radians([0, 90]))
    assert head_mps / air.WIND_SHARE == pytest.approx([0, -10])
    assert cross_mps / air.WIND_SHARE == pytest.approx([10, 0])


@pytest.mark.parametrize(
    ("gap_m", "drags_pct"),
    [(0.15, [61.6, 49.6, 44.1, 42.0]), (1.0, [65.2, 54.3, 49.7, 48.0]), (5.0, [70.8, 63.0, 61.0, 60.4])],
)
def test_a_line_of_riders_has_the_drag_that_blocken_2018_found(gap_m, drags_pct):
    saving, found_pct = 0.0, []
    for _ in drags_pct:
        saving = drafting.wake_saving(drafting.BICYCLE_LENGTH_M + gap_m, 0.0, 0.0, saving)
        found_pct.append(100 * (1 - saving))
    assert found_pct == pytest.approx(drags_pct, abs=2.5)


def test_in_a_crosswind_the_shelter_is_beside_the_wheel():
    in_the_gutter, in_the_echelon = (
        drafting.wake_saving(2.0, across_m, 0.58, 0.0) for across_m in (0.0, 1.1)
    )
    assert in_the_gutter < 0.2 * in_the_echelon


def test_a_rider_brakes_before_a_bend_and_takes_it_within_his_grip():
    curvature_pm = np.where(np.arange(30) == 20, 1 / 15, 0.0)
    limits_mps = cornering.speed_limits_mps(curvature_pm, np.zeros(30), np.full(30, 0.9), 10.0)
    assert limits_mps[20] == pytest.approx(np.sqrt(0.75 * 0.9 * 9.81 * 15))
    assert (limits_mps[19] ** 2 - limits_mps[20] ** 2) / 20 == pytest.approx(0.75 * 0.6 * 9.81)
    assert limits_mps[21] == pytest.approx(cornering.TOP_SPEED_MPS)


def test_w_prime_lasts_as_long_as_the_critical_power_model_says_and_never_overfills():
    balance_j = 20_000.0
    for _ in range(200):
        balance_j = physiology.next_w_balance_j(balance_j, 20_000.0, 400.0, 500.0, 1.0)
    assert balance_j == pytest.approx(0)
    for _ in range(1000):
        balance_j = physiology.next_w_balance_j(balance_j, 20_000.0, 400.0, 100.0, 1.0)
    assert 19_990 < balance_j <= 20_000


@pytest.mark.parametrize(
    ("recovery", "time_constant_s"),
    [(1.0, 22_000 / 200), (physiology.ELITE_RECOVERY, 2287.2 * 200**-0.688)],
    ids=["Skiba 2015", "Bartram 2018"],
)
def test_an_empty_w_prime_refills_with_the_published_time_constant(recovery, time_constant_s):
    balance_j = 0.0
    for _ in range(60):
        balance_j = physiology.next_w_balance_j(balance_j, 22_000.0, 400.0, 200.0, 1.0, recovery)
    assert balance_j == pytest.approx(22_000 * (1 - np.exp(-60 / time_constant_s)), rel=0.02)


def test_height_costs_what_bassett_1999_measured():
    assert physiology.altitude_frac(2000.0) == pytest.approx(0.916, abs=0.001)


@pytest.mark.parametrize(("temperature_c", "power_w"), [(17.0, 329), (22.0, 324), (27.0, 322), (32.0, 309)])
def test_heat_costs_what_peiffer_and_abbiss_2011_measured(temperature_c, power_w):
    assert 329 * physiology.heat_frac(temperature_c) == pytest.approx(power_w, abs=3)

import cmath
import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.integrate import solve_ivp
from scipy.optimize import brentq

from peloton.physics import power

loads = st.builds(
    lambda mass_kg, cda_m2, headwind_mps, grade_frac, crosswind_mps: power.Load(
        mass_kg,
        power.drag_kgpm(1.2, cda_m2, 1.0),
        headwind_mps,
        mass_kg * power.road_npkg(grade_frac, 0.004),
        crosswind_mps,
    ),
    st.floats(45, 130),
    st.floats(0.08, 0.6),
    st.floats(-20, 20),
    st.floats(-0.25, 0.25),
    st.floats(-15, 15),
)
quick = settings(deadline=None, derandomize=True, max_examples=200)


def test_the_worked_example_of_martin_1998():
    headwind_mps = 2.94 * math.cos(math.radians(310 - 340))
    load = power.Load(
        90.0, power.drag_kgpm(1.2234, 0.2565, 1.0), headwind_mps, 90 * power.road_npkg(0.003, 0.0032)
    )
    assert power.drive_needed_w(load, 8.28, 8.45, 56.42) / 0.976 == pytest.approx(213.4, abs=0.3)
    assert power.solve_speed_mps(load, 0.976 * 213.4, 8.28, 56.42, 1.0) == pytest.approx(8.45, abs=0.01)


@quick
@given(loads, st.floats(5, 1800))
def test_steady_speed_is_the_root_that_scipy_finds(load, drive_w):
    def surplus_w(speed_mps):
        apparent_mps, yaw_rad = cmath.polar(complex(speed_mps + load.headwind_mps, load.crosswind_mps))
        force_n = (
            load.drag_kgpm * apparent_mps**2 * math.cos(yaw_rad) + load.road_n + (91 + 8.7 * speed_mps) / 1000
        )
        return force_n * speed_mps - drive_w

    assert power.steady_speed_mps(load, drive_w) == pytest.approx(brentq(surplus_w, 0, 100), abs=1e-3)


@quick
@given(loads, st.floats(0, 1800), st.floats(0, 28), st.floats(0, 60))
def test_a_step_balances_from_any_guess_or_else_stops(load, drive_w, from_mps, guess_mps):
    to_mps = power.solve_speed_mps(load, drive_w, from_mps, 1.0, guess_mps)
    needed_w = power.drive_needed_w(load, from_mps, to_mps, 1.0)
    assert needed_w == pytest.approx(drive_w, abs=0.01) or (to_mps == 0 and needed_w > drive_w)


@pytest.mark.parametrize(("grade_frac", "headwind_mps"), [(-0.08, 0.0), (0.0, -12.0)])
def test_a_descent_or_a_tailwind_rolls_a_rider_away_as_the_equation_of_motion_says(grade_frac, headwind_mps):
    load = power.Load(80.0, 0.2, headwind_mps, 80 * power.road_npkg(grade_frac, 0.004))

    def gain_mps2(_, speed_mps):
        air_mps = speed_mps + headwind_mps
        return -(0.2 * air_mps * abs(air_mps) + load.road_n + (91 + 8.7 * speed_mps) / 1000) / 81.45

    speed_mps = 0.0
    for _ in range(30):
        speed_mps = power.solve_speed_mps(load, 0.0, speed_mps, 1.0, speed_mps)
    assert speed_mps == pytest.approx(solve_ivp(gain_mps2, (0, 30), [0.0], rtol=1e-8).y[0, -1], rel=0.002)


def test_a_rider_who_stops_pedalling_on_a_wall_stands_and_does_not_roll_back():
    wall = power.Load(80.0, 0.2, 0.0, 80 * power.road_npkg(0.25, 0.004))
    assert (
        power.solve_speed_mps(wall, 0.0, 1.0, 1.0, 1.0)
        == power.solve_speed_mps(wall, 0.0, 0.0, 1.0, 0.0)
        == 0
    )

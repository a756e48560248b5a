"""The power balance of a bicycle, and the speed that a given power buys.

After Martin et al. (1998), J. Appl. Biomech. 14(3), 276-291. `drive_w` is the power at the rear wheel:
pedal power times the chain's efficiency, and negative under braking.
"""

import math
from typing import NamedTuple, TypeVar, cast

import numpy as np

from peloton.base.arrays import Floats
from peloton.base.kernel import kernel

Values = TypeVar("Values", float, Floats)

GRAVITY_MPS2 = 9.81
CHAIN_EFFICIENCY = 0.976  # this and the next four: Martin et al. (1998)
SPOKE_CDA_M2 = 0.0044
WHEEL_INERTIA_KG = 0.14 / 0.311**2  # I / r² of both wheels
BEARING_N = 0.091
BEARING_N_PER_MPS = 0.0087
BICYCLE_KG = 7.0  # the UCI's minimum of 6.8 kg, and a bottle cage or two

_TOLERANCE_W = 1e-3
_FASTEST_MPS = 200.0  # the top of every bracket
_MOST_ITERATIONS = 80  # enough for bisection alone to close the bracket


class Load(NamedTuple):
    """All that holds one rider back at one spot."""

    mass_kg: float  # with the bicycle
    drag_kgpm: float  # air drag over the square of the airspeed
    headwind_mps: float
    road_n: float  # gravity and rolling resistance; negative on a descent
    crosswind_mps: float = 0.0


@kernel
def drag_kgpm(air_density_kgpm3: float, cda_m2: float, exposure: float) -> float:
    """1/2 rho (CdA + spokes) k. The exposure k is 1 in clean air and lower in shelter."""
    return 0.5 * air_density_kgpm3 * (cda_m2 + SPOKE_CDA_M2) * exposure


def road_npkg(grade_frac: Values, crr: Values) -> Values:
    """g (sin a + Crr cos a): gravity and rolling resistance for each kilogram, on a slope of tan a."""
    return GRAVITY_MPS2 * (grade_frac + crr) / cast(Values, np.hypot(1.0, grade_frac))


@kernel
def air_n(load: Load, speed_mps: float) -> float:
    """Air drag along the road. A tailwind that outruns the rider pushes him, and gives a negative drag.

    The whole drag lies along the apparent wind and grows with its square, so a crosswind holds him back too.
    CdA is taken to be the same from every side.
    """
    airspeed_mps = speed_mps + load.headwind_mps
    apparent_mps: float = np.sqrt(airspeed_mps * airspeed_mps + load.crosswind_mps * load.crosswind_mps)
    return load.drag_kgpm * airspeed_mps * apparent_mps


@kernel
def bearings_n(speed_mps: float) -> float:
    return BEARING_N + BEARING_N_PER_MPS * speed_mps


@kernel
def force_needed_n(load: Load, from_mps: float, to_mps: float, dt_s: float) -> float:
    """The force at the tyre that changes the speed evenly over one step."""
    mean_mps = 0.5 * (from_mps + to_mps)
    inertia_n = (load.mass_kg + WHEEL_INERTIA_KG) * (1.0 / dt_s) * (to_mps - from_mps)
    return air_n(load, mean_mps) + load.road_n + bearings_n(mean_mps) + inertia_n


@kernel
def stiffness_kgps(load: Load, mean_mps: float, dt_s: float) -> float:
    """How fast that force rises with the speed at the end of the step. A crosswind hardly adds to it."""
    air_kgps = load.drag_kgpm * abs(mean_mps + load.headwind_mps)
    return air_kgps + 0.5 * BEARING_N_PER_MPS + (load.mass_kg + WHEEL_INERTIA_KG) * (1.0 / dt_s)


@kernel
def drive_needed_w(load: Load, from_mps: float, to_mps: float, dt_s: float) -> float:
    """The power that changes the speed evenly over one step. Kinetic energy balances exactly."""
    return force_needed_n(load, from_mps, to_mps, dt_s) * 0.5 * (from_mps + to_mps)


@kernel
def solve_speed_mps(load: Load, drive_w: float, from_mps: float, dt_s: float, guess_mps: float) -> float:
    """The speed at the end of a step: the root of the power balance, by Newton's method in a bracket.

    The force needed rises with the speed, so the residual changes sign once and every iterate narrows the
    bracket. A rider who would roll backwards stops instead.
    """
    low_mps, high_mps, speed_mps = 0.0, _FASTEST_MPS, guess_mps
    for _ in range(_MOST_ITERATIONS):
        mean_mps = 0.5 * (from_mps + speed_mps)
        force_n = force_needed_n(load, from_mps, speed_mps, dt_s)
        residual_w = force_n * mean_mps - drive_w
        # At a standstill no force does work, so the residual alone cannot see the pull of a descent.
        if abs(residual_w) < _TOLERANCE_W * min(mean_mps, 1.0):
            return speed_mps
        if residual_w > 0.0 or (mean_mps == 0.0 and drive_w <= 0.0 <= force_n):
            high_mps = speed_mps
        else:
            low_mps = speed_mps
        if high_mps - low_mps < 1e-9:
            break
        speed_mps -= residual_w / (0.5 * force_n + stiffness_kgps(load, mean_mps, dt_s) * mean_mps)
        if not low_mps < speed_mps < high_mps:
            speed_mps = 0.5 * (low_mps + high_mps)
    return low_mps


@kernel
def steady_speed_mps(load: Load, drive_w: float) -> float:
    """The speed that a power holds: the mean speed of an endless step, in which inertia plays no part."""
    return 0.5 * solve_speed_mps(load, drive_w, 0.0, math.inf, 24.0)

"""One rider alone on a road, at a given power for each cell of it: the loop under replay and pacing.

It steps by distance, so that a time changes smoothly with a power, and keeps to the engine's limits.
"""

import math
from typing import NamedTuple

import numpy as np

from peloton.base.arrays import Floats
from peloton.base.kernel import inner_kernel, kernel
from peloton.formats.racing.rider_file import Athlete, Position
from peloton.physics.power import (
    CHAIN_EFFICIENCY,
    WHEEL_INERTIA_KG,
    Load,
    Values,
    drag_kgpm,
    drive_needed_w,
)
from peloton.physics.riding import geared_w, trial_cda_m2
from peloton.ride.model.bodies import cda_in_m2
from peloton.ride.model.cells import Cells

_CRAWL_MPS = 0.9  # a rider who would go slower than this pedals, whatever his orders
_STALLING_MPS, _COASTING_MPS = 3.0, 5.0
_TOLERANCE_MPS = 1e-5
_MOST_ITERATIONS = 30


class Body(NamedTuple):
    """A rider and bicycle.

    `upright_cda_m2` takes over on a slow climb. `yaw_factors` scale either, and are for each whole degree of
    yaw from 0; the last holds from there on.
    """

    mass_kg: float
    cda_m2: float
    upright_cda_m2: float
    yaw_factors: Floats = np.ones(1)

    @classmethod
    def of(cls, athlete: Athlete, position: Position) -> "Body":
        """A rider's body in a position. Plans and replays both ride this."""
        factors = {0.0: 1.0} | dict(athlete.yaw_factors)
        return cls(
            float(athlete.climbing_mass_kg),
            float(cda_in_m2(athlete, position)),
            float(cda_in_m2(athlete, "road")),
            np.interp(np.arange(math.ceil(max(factors)) + 1), list(factors), list(factors.values())),
        )


class Run(NamedTuple):
    """For each cell: the time that it took, the speed at its end, and the power that was given."""

    time_s: Floats
    speed_mps: Floats
    power_w: Floats

    @property
    def normalised_w(self) -> float:
        """The steady power that would tire the rider as much."""
        return float(np.average(self.power_w**4, weights=self.time_s) ** 0.25)


def ride_solo(cells: Cells, body: Body, power_w: Floats, rescue_w: float = 0.0) -> Run:
    """Ride the cells from a standing start. A rider who is coasting to a halt gives `rescue_w`."""
    run = Run(*np.empty((3, len(power_w))))
    _ride(cells, body, power_w, float(rescue_w), run)
    return run


@inner_kernel
def yaw_deg(speed_mps: Values, headwind_mps: Values, crosswind_mps: Values) -> Values:
    """The angle between the road and the air that a rider meets."""
    angle_deg: Values = np.degrees(np.arctan2(np.abs(crosswind_mps), speed_mps + headwind_mps))
    return angle_deg


@inner_kernel
def _cda_m2(body: Body, speed_mps: float, headwind_mps: float, crosswind_mps: float) -> float:
    cda_m2, last = trial_cda_m2(body.cda_m2, body.upright_cda_m2, speed_mps), len(body.yaw_factors) - 1
    if last == 0:
        return cda_m2
    angle_deg = min(yaw_deg(speed_mps, headwind_mps, crosswind_mps), last)
    below = min(int(angle_deg), last - 1)
    low, high = body.yaw_factors[below], body.yaw_factors[below + 1]
    return float(cda_m2 * (low + (high - low) * (angle_deg - below)))


@inner_kernel
def _needed_w(load: Load, from_mps: float, to_mps: float, step_m: float) -> float:
    return drive_needed_w(load, from_mps, to_mps, 2.0 * step_m / (from_mps + to_mps))


@inner_kernel
def _next_speed_mps(load: Load, power_w: float, from_mps: float, step_m: float) -> float:
    """Newton's method on the balance of forces, which rises with the speed, kept above a crawl."""
    to_mps = max(from_mps, _CRAWL_MPS)
    for _ in range(_MOST_ITERATIONS):
        mean_mps = 0.5 * (from_mps + to_mps)
        drive_w = CHAIN_EFFICIENCY * geared_w(power_w, mean_mps, load.mass_kg)
        short_n = (_needed_w(load, from_mps, to_mps, step_m) - drive_w) / mean_mps
        stiffness = (
            (load.mass_kg + WHEEL_INERTIA_KG) * to_mps / step_m
            + load.drag_kgpm * abs(mean_mps + load.headwind_mps)
            + 0.5 * drive_w / (mean_mps * mean_mps)
        )
        last_mps, to_mps = to_mps, max(to_mps - short_n / stiffness, _CRAWL_MPS)
        if abs(to_mps - last_mps) < _TOLERANCE_MPS:
            break
    return to_mps


@kernel
def _ride(cells: Cells, body: Body, power_w: Floats, rescue_w: float, run: Run) -> None:
    speed_mps = 0.0
    for at in range(len(power_w)):
        cda_m2 = _cda_m2(body, speed_mps, cells.headwind_mps[at], cells.crosswind_mps[at])
        drag = drag_kgpm(cells.air_density_kgpm3[at], cda_m2, 1.0)
        road_n = body.mass_kg * cells.road_npkg[at]
        load = Load(body.mass_kg, drag, cells.headwind_mps[at], road_n, cells.crosswind_mps[at])
        from_mps = speed_mps
        stalling_frac = min((_COASTING_MPS - from_mps) / (_COASTING_MPS - _STALLING_MPS), 1.0)
        given_w = max(power_w[at], rescue_w * stalling_frac)
        speed_mps = min(_next_speed_mps(load, given_w, from_mps, cells.step_m), cells.limit_mps[at])
        run.time_s[at], run.speed_mps[at] = 2.0 * cells.step_m / (from_mps + speed_mps), speed_mps
        run.power_w[at] = max(_needed_w(load, from_mps, speed_mps, cells.step_m), 0.0) / CHAIN_EFFICIENCY

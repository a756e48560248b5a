"""The power that a rider gave at each place of a road, and where a foot went down."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from peloton.base.arrays import Floats, Ints, running_median, runs
from peloton.course.road import Road
from peloton.ride.fit.part import Part
from peloton.ride.seconds import Seconds

_STOP_S = 2  # a shorter standstill is a slip of the sensor
_RESCUE_FRAC = 0.6  # of the mean power; an estimate
_DEAD_W, _DEAD_REACH, _LONGEST_COAST_M = 15.0, 10, 400.0
_GRADE_BANDS_FRAC = (-0.06, -0.04, -0.02, -0.01, 0.01, 0.02, 0.04, 0.06)
_WORTH_A_NOTE_M = 100.0


class RiddenPower(NamedTuple):
    """The power in each cell, the cells that end in a stop, and what to give when coasting to a halt."""

    power_w: Floats
    stops: Ints
    rescue_w: float
    notes: list[str]


def ridden_power(part: Part, road: Road) -> RiddenPower:
    """Lay a ride's power on its road. Where the meter was silent, the usual power for the slope is taken."""
    seconds, road_m = part.ride.seconds, road.distance_m
    power_w = _cell_power_w(seconds, road_m)
    rescue_w = _RESCUE_FRAC * float(np.nanmean(power_w))
    silent = np.isnan(power_w) | _dead_cells(power_w, road)
    bands = np.digitize(np.diff(road.height_m) / road_m[1], _GRADE_BANDS_FRAC)
    for band in np.unique(bands[silent]):
        alike_w = power_w[(bands == band) & ~silent]
        power_w[(bands == band) & silent] = alike_w.mean() if alike_w.size else part.ride.mean_power_w
    guessed_m = road_m[1] * (silent & (road_m[1:] > part.start_m) & (road_m[:-1] < part.end_m)).sum()
    note = f"no power for {guessed_m / 1000:.1f} km; took the ride's usual for the slope"
    return RiddenPower(
        power_w, _stop_cells(seconds, road_m), rescue_w, [note] * int(guessed_m > _WORTH_A_NOTE_M)
    )


def _cell_power_w(seconds: Seconds, road_m: Floats) -> Floats:
    """The mean over each cell's length, and not over its time, which would tell the speed."""
    heard_m = np.where(np.isnan(seconds.power_w), 0.0, seconds.speed_mps)
    watt_metres, metres = (
        np.diff(np.interp(road_m, seconds.distance_m, np.append(0.0, np.cumsum(column))))
        for column in (np.nan_to_num(seconds.power_w) * heard_m, heard_m)
    )
    return np.where(metres > 0.1, watt_metres / np.maximum(metres, 0.1), np.nan)


def _dead_cells(power_w: Floats, road: Road) -> NDArray[np.bool_]:
    """Where a meter read next to nothing for further than anybody coasts without going downhill."""
    dead, step_m = np.zeros(len(power_w), dtype=bool), road.distance_m[1]
    for start, stop in runs(running_median(np.nan_to_num(power_w), _DEAD_REACH) < _DEAD_W):
        rise_m = np.diff(road.height_m[start : stop + 1])
        for foot, top in runs(rise_m > -0.005 * step_m):
            dead[start + foot : start + top] = (top - foot) * step_m > _LONGEST_COAST_M
    return dead


def _stop_cells(seconds: Seconds, road_m: Floats) -> Ints:
    stops_m = [seconds.distance_m[start] for start, stop in runs(~seconds.moving) if stop - start >= _STOP_S]
    cells = np.rint(np.array(stops_m) / road_m[1]).astype(np.intp) - 1
    return np.asarray(cells[(cells >= 0) & (cells < len(road_m) - 1)])

"""A ride's recorded power, put through the physics over its own road.

The prediction sees the power at each place and where the rider stopped, and no other time or speed.
"""

from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from peloton.base.arrays import Floats, Ints, running_median, runs
from peloton.base.errors import InputError
from peloton.formats.racing.rider_file import Athlete, RideDay
from peloton.ride.fit.part import Part, ride_key, start_temperature_c
from peloton.ride.model.cells import Air, cells_of_road
from peloton.ride.model.solo import Body, Run, ride_solo
from peloton.ride.ride import Ride

_STOP_S = 2  # a shorter standstill is a slip of the sensor
_RESCUE_FRAC = 0.6  # of the mean power; an estimate
_DEAD_W, _DEAD_REACH, _LONGEST_COAST_M = 15.0, 10, 400.0
_GRADE_BANDS_FRAC = (-0.06, -0.04, -0.02, -0.01, 0.01, 0.02, 0.04, 0.06)


@dataclass(frozen=True, eq=False)
class Replay:
    """A ride's real time beside the time that the physics gives for its power.

    Attributes:
        actual_s: The moving time, as ridden.
        predicted_s: The moving time, as predicted.
        notes: A sentence for each thing that had to be supposed.
        ride: The ride that was replayed.
        along_m: Distances along the ride, about 10 m apart.
        actual_splits_s: The real moving time at each of those distances.
        predicted_splits_s: The predicted time at each of them.
    """

    actual_s: float
    predicted_s: float
    notes: tuple[str, ...]
    ride: Ride = field(repr=False)
    along_m: Floats = field(repr=False)
    actual_splits_s: Floats = field(repr=False)
    predicted_splits_s: Floats = field(repr=False)

    @property
    def error_frac(self) -> float:
        """How far out the prediction is: 0.02 is 2% too slow."""
        return self.predicted_s / self.actual_s - 1


def replay(
    ride: Ride, athlete: Athlete, *, from_km: float | None = None, to_km: float | None = None
) -> Replay:
    """Predict a ride's time from its recorded power, to test a rider's numbers.

    The wind is the one that was fitted for this ride, or else calm.

    Args:
        ride: An outdoor ride with measured power and heights.
        athlete: The rider, from `fit_rider` or a rider file.
        from_km: Count the time from this kilometre.
        to_km: Count the time up to this kilometre.
    """
    part = Part.of(ride, from_km, to_km)
    if part.lack:
        raise InputError(
            f"{ride.source}: {part.lack}, so it cannot be replayed; name an outdoor ride with power"
        )
    day = next((day for day in athlete.rides if day.ride == ride_key(ride)), None)
    notes = []
    if day is None:
        day = RideDay(ride=ride_key(ride), position="tt" if athlete.cda_m2 is None else "road")
        notes.append("the rider was not fitted to this ride, so its wind is not known and is taken as calm")
    model = ReplayModel(part, day, athlete)
    if model.guessed_m > 100:
        notes.append(f"no power for {model.guessed_m / 1000:.1f} km; took the ride's usual for the slope")
    road_m, seconds = part.road.distance_m, ride.seconds
    distance_m = np.concatenate(
        [[part.start_m], road_m[(road_m > part.start_m) & (road_m < part.end_m)], [part.end_m]]
    )
    actual_s = np.interp(distance_m, seconds.distance_m, seconds.moving_s)
    run = model.run(day.handling or athlete.handling)
    predicted_s = np.interp(distance_m, road_m, np.append(0.0, np.cumsum(run.time_s)))
    actual_s, predicted_s = actual_s - actual_s[0], predicted_s - predicted_s[0]
    if not actual_s[-1]:
        raise InputError(f"{ride.source}: never gets above a walking pace, so it cannot be replayed")
    return Replay(
        float(actual_s[-1]), float(predicted_s[-1]), tuple(notes), ride, distance_m, actual_s, predicted_s
    )


class ReplayModel:
    """A whole ride's road, power and stops, ready for one rider to ride at any speed through bends."""

    def __init__(self, part: Part, day: RideDay, athlete: Athlete) -> None:
        road, body = part.road, Body.of(athlete, day.position)
        self._body = body._replace(mass_kg=body.mass_kg * day.mass_frac)
        self._road = replace(
            road, height_m=np.interp(road.distance_m + day.height_lag_m, road.distance_m, road.height_m)
        )
        temperature_c = start_temperature_c(part.ride)
        air = Air(wind_mps=day.wind_mps, wind_from_deg=day.wind_from_deg, temperature_c=temperature_c)
        self._cells = cells_of_road(
            self._road, road.heading_rad, air, athlete.crr, 1.0, self._stop_cells(part)
        )
        self._power_w = self._cell_power_w(part)
        self._rescue_w = _RESCUE_FRAC * float(np.nanmean(self._power_w))
        self.guessed_m = self._fill_silences(part)

    def run(self, handling: float) -> Run:
        """Ride the road with its recorded power, at this speed through bends."""
        cells = self._cells._replace(limit_mps=handling * self._cells.limit_mps)
        return ride_solo(cells, self._body, self._power_w, self._rescue_w)

    def _stop_cells(self, part: Part) -> Ints:
        seconds, road_m = part.ride.seconds, self._road.distance_m
        stops_m = [
            seconds.distance_m[start] for start, stop in runs(~seconds.moving) if stop - start >= _STOP_S
        ]
        cells = np.rint(np.array(stops_m) / road_m[1]).astype(np.intp) - 1
        return np.asarray(cells[(cells >= 0) & (cells < len(road_m) - 1)])

    def _cell_power_w(self, part: Part) -> Floats:
        """The mean over each cell's length, and not over its time, which would tell the speed."""
        seconds, road_m = part.ride.seconds, self._road.distance_m
        heard_m = np.where(np.isnan(seconds.power_w), 0.0, seconds.speed_mps)
        watt_metres, metres = (
            np.diff(np.interp(road_m, seconds.distance_m, np.append(0.0, np.cumsum(column))))
            for column in (np.nan_to_num(seconds.power_w) * heard_m, heard_m)
        )
        return np.where(metres > 0.1, watt_metres / np.maximum(metres, 0.1), np.nan)

    def _dead_cells(self) -> NDArray[np.bool_]:
        """Where a meter read next to nothing for further than anybody coasts without going downhill."""
        dead, step_m = np.zeros(len(self._power_w), dtype=bool), self._road.distance_m[1]
        for start, stop in runs(running_median(np.nan_to_num(self._power_w), _DEAD_REACH) < _DEAD_W):
            rise_m = np.diff(self._road.height_m[start : stop + 1])
            for foot, top in runs(rise_m > -0.005 * step_m):
                dead[start + foot : start + top] = (top - foot) * step_m > _LONGEST_COAST_M
        return dead

    def _fill_silences(self, part: Part) -> float:
        road_m, silent = self._road.distance_m, np.isnan(self._power_w) | self._dead_cells()
        bands = np.digitize(np.diff(self._road.height_m) / road_m[1], _GRADE_BANDS_FRAC)
        for band in np.unique(bands[silent]):
            alike_w = self._power_w[(bands == band) & ~silent]
            self._power_w[(bands == band) & silent] = (
                alike_w.mean() if alike_w.size else part.ride.mean_power_w
            )
        return float(road_m[1] * (silent & (road_m[1:] > part.start_m) & (road_m[:-1] < part.end_m)).sum())

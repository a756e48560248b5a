"""A ride's recorded power, put through the physics over its own road.

The prediction sees the power at each place and where the rider stopped, and no other time or speed.
"""

from dataclasses import dataclass, field, replace

import numpy as np

from peloton.base.arrays import Floats
from peloton.base.errors import InputError
from peloton.formats.racing.rider_file import Athlete, RideDay
from peloton.ride.fit.part import Part, ride_key, start_temperature_c
from peloton.ride.fit.ridden_power import ridden_power
from peloton.ride.model.cells import Air, cells_of_road
from peloton.ride.model.solo import Body, Run, ride_solo
from peloton.ride.ride import Ride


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

    The rider is the one that a plan is made for. The wind is that fitted for this ride, or else calm.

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
    notes += model.ridden.notes
    road_m, seconds = part.road.distance_m, ride.seconds
    distance_m = np.concatenate(
        [[part.start_m], road_m[(road_m > part.start_m) & (road_m < part.end_m)], [part.end_m]]
    )
    actual_s = np.interp(distance_m, seconds.distance_m, seconds.moving_s)
    run = model.run(athlete.handling)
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
        road, self._body = part.road, Body.of(athlete, day.position)
        road = replace(
            road, height_m=np.interp(road.distance_m + day.height_lag_m, road.distance_m, road.height_m)
        )
        air = Air(day.wind_mps, day.wind_from_deg, start_temperature_c(part.ride))
        self.ridden = ridden_power(part, road)
        self._cells = cells_of_road(road, road.heading_rad, air, athlete.crr, 1.0, self.ridden.stops)

    def run(self, handling: float) -> Run:
        """Ride the road with its recorded power, at this speed through bends."""
        cells = self._cells._replace(limit_mps=handling * self._cells.limit_mps)
        return ride_solo(cells, self._body, self.ridden.power_w, self.ridden.rescue_w)

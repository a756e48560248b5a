"""The part of a ride that is fitted or replayed, and what both need to know about it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from peloton.base.arrays import Floats
from peloton.base.errors import InputError
from peloton.physics.air import LAPSE_CPM
from peloton.ride.model.cells import MILD_C
from peloton.ride.ride import Ride
from peloton.ride.road import RideRoad

_SHORTEST_M = 200.0


@dataclass(frozen=True, eq=False)
class Part:
    """A ride from one distance to another."""

    ride: Ride
    start_m: float
    end_m: float

    @classmethod
    def of(cls, ride: Ride, from_km: float | None, to_km: float | None) -> "Part":
        """Mark part of a ride; all of it by default. An end past the ride's is the ride's."""
        length_m = ride.distance_m or 0.0
        start_m, end_m = 1000 * (from_km or 0.0), length_m if to_km is None else min(1000 * to_km, length_m)
        if (from_km or to_km is not None) and not 0 <= start_m <= end_m - _SHORTEST_M:
            raise InputError(
                f"{ride.source}: is {length_m / 1000:.1f} km long; "
                f"--from-km and --to-km must mark at least {_SHORTEST_M:g} m of that"
            )
        return cls(ride, start_m, end_m)

    @property
    def seconds(self) -> NDArray[np.bool_]:
        """Which of the ride's seconds are in it."""
        middle_m = self.ride.seconds.middle_m
        return (middle_m >= self.start_m) & (middle_m <= self.end_m)

    @property
    def lack(self) -> str:
        """What keeps physics from being run on this ride, if anything."""
        if self.ride.not_cycling:
            return self.ride.not_cycling
        if not self.ride.has_power:
            return "has no measured power"
        if self.ride.road is None:
            return "covers no distance"
        return "" if self.ride.road.has_heights else "has no heights"

    @property
    def road(self) -> RideRoad:
        """The road of the whole ride, for a part that has no `lack`."""
        assert self.ride.road is not None
        return self.ride.road


def ride_key(ride: Ride) -> str:
    """What a rider file knows a ride by, whatever file it comes in."""
    if ride.started:
        return ride.started.strftime("%Y-%m-%d %H:%M:%S UTC")
    return f"{(ride.distance_m or 0) / 1000:.1f} km in {ride.elapsed_s:.0f} s"


def start_temperature_c(ride: Ride) -> float:
    """The air's temperature at the start's height, from the whole ride: a device sets out warm."""
    if not ride.has("temperature_c") or ride.road is None:
        return MILD_C
    road = ride.road
    above_m: Floats = np.interp(ride.columns["distance_m"], road.distance_m, road.height_m) - road.height_m[0]
    return float(np.clip(np.nanmedian(ride.columns["temperature_c"] + LAPSE_CPM * above_m), -20, 50))

"""One rider alone on a course, in one day's weather."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from peloton.base.arrays import Floats
from peloton.course.course import Course
from peloton.formats.racing.rider_file import Athlete, Position
from peloton.physics.physiology import altitude_frac, heat_frac
from peloton.ride.model.cells import Air, Cells, cells_of_road
from peloton.ride.model.solo import Body, Run, ride_solo


@dataclass(frozen=True, eq=False)
class Outing:
    """All that turns power into time. `rest_s` is how long the rider stands before each cell."""

    course: Course
    body: Body
    crr: float
    handling: float
    rest_s: Floats
    air: Air

    @classmethod
    def of(
        cls, course: Course, athlete: Athlete, position: Position, stops_s: Mapping[float, float]
    ) -> "Outing":
        """A rider on a calm, mild day, who stands for `stops_s` at those distances."""
        rest_s = np.zeros(len(course.grid.distance_m) - 1)
        for distance_m, stop_s in stops_s.items():
            rest_s[min(max(round(distance_m / course.grid.step_m), 1), len(rest_s) - 1)] += stop_s
        return cls(course, Body.of(athlete, position), athlete.crr, athlete.handling, rest_s, Air())

    @cached_property
    def cells(self) -> Cells:
        """The road under the weather."""
        road, heading_rad = self.course.route.road, self.course.grid.heading_rad
        return cells_of_road(
            road, heading_rad, self.air, self.crr, self.handling, np.flatnonzero(self.rest_s[1:])
        )

    @cached_property
    def air_frac(self) -> Floats:
        """The share of CP that height and heat leave in each cell."""
        height_m = self.course.grid.height_m
        return np.asarray(altitude_frac(height_m) * heat_frac(self.air.temperatures_c(height_m)))[:-1]

    def ride(self, power_w: Floats, rescue_w: float = 0.0) -> Run:
        """Ride at a power for each cell."""
        return ride_solo(self.cells, self.body, power_w, rescue_w)

    def clock_s(self, run: Run) -> Floats:
        """When a run reaches each of the road's samples, with the stops before it."""
        return np.append(0.0, np.cumsum(run.time_s + self.rest_s))

"""Where the last lap of a circuit starts, so that the commissaires can tell who was lapped."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from peloton.course.course import Course

_ON_THE_LINE_M = 20.0  # a recorded track misses its own earlier laps by less
_SHORTEST_LAP_M = 200.0


class Circuit(NamedTuple):
    """The race first crosses its finish line at `from_m`, and for the last time but one at `bell_m`."""

    from_m: float
    bell_m: float


@lru_cache(maxsize=32)
def circuit_of(course: Course) -> Circuit | None:
    """The laps that a course ends with, whether they were counted in its file or only ridden in its track."""
    roads, grid = course.route.roads, course.grid
    if (laps := sum(road is roads[-1] for road in roads)) > 1:
        lap_m = roads[-1].length_m
        return Circuit(course.distance_m - laps * lap_m, course.distance_m - lap_m)
    off_m = np.hypot(grid.east_m - grid.east_m[-1], grid.north_m - grid.north_m[-1])
    same_way = np.cos(grid.heading_rad - grid.heading_rad[-1]) > 0
    earlier = grid.distance_m < course.distance_m - _SHORTEST_LAP_M
    if not (passes := np.flatnonzero((off_m < _ON_THE_LINE_M) & same_way & earlier)).size:
        return None
    last = passes[grid.distance_m[passes] > grid.distance_m[passes[-1]] - _SHORTEST_LAP_M / 2]
    return Circuit(float(grid.distance_m[passes[0]]), float(grid.distance_m[last[off_m[last].argmin()]]))

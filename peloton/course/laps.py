"""The laps that a course ends with, whether they were counted in its file or only ridden in its track."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from peloton.base.arrays import runs
from peloton.course.course import Course

_ON_THE_LINE_M = 20.0  # a recorded track misses its own earlier laps by less
_SHORTEST_LAP_M = 200.0


class Circuit(NamedTuple):
    """The race first crosses its finish line at `from_m`, and for the last time but one at `bell_m`."""

    from_m: float
    bell_m: float


def counted_lines_m(course: Course) -> list[float]:
    """Where each lap that the course's file counts starts, even before the start; none if it counts none."""
    roads = course.route.roads
    laps = sum(road is roads[-1] for road in roads)
    return [course.distance_m - left * roads[-1].length_m for left in range(laps if laps > 1 else 0, 0, -1)]


def _crossings_m(course: Course) -> list[float]:
    """The distances at which the track is on its finish line, the start among them, with a lap to go."""
    grid = course.grid
    off_m = np.hypot(grid.east_m - grid.east_m[-1], grid.north_m - grid.north_m[-1])
    near = (off_m < _ON_THE_LINE_M) & (np.cos(grid.heading_rad - grid.heading_rad[-1]) > 0)
    lines_m = [float(grid.distance_m[start + off_m[start:stop].argmin()]) for start, stop in runs(near)]
    return [at_m for at_m in lines_m if at_m < course.distance_m - _SHORTEST_LAP_M]


def lap_lines_m(course: Course) -> list[float]:
    """The distances at which the race crosses its finish line and goes on."""
    return [at_m for at_m in _crossings_m(course) if at_m > _SHORTEST_LAP_M]


@lru_cache(maxsize=32)
def circuit_of(course: Course) -> Circuit | None:
    """Find where the laps start, and the last of them, so that the commissaires can tell who was lapped."""
    lines_m = counted_lines_m(course) or _crossings_m(course)
    return Circuit(lines_m[0], lines_m[-1]) if lines_m else None


def first_round_m(course: Course) -> float:
    """The distance at which the first lap ends, after any run-in; the whole length if there are no laps."""
    grid, ends_m = course.grid, [*lap_lines_m(course), course.distance_m]
    from_the_line = np.hypot(grid.east_m[-1], grid.north_m[-1]) < _ON_THE_LINE_M
    return ends_m[0] if from_the_line or len(ends_m) == 1 else ends_m[1]

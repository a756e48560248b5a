"""The laps that a course ends with, whether they were counted in its file or only ridden in its track."""

import numpy as np

from peloton.base.arrays import runs
from peloton.course.course import Course

_ON_THE_LINE_M = 20.0  # a recorded track misses its own earlier laps by less
_SHORTEST_LAP_M = 200.0


def lap_lines_m(course: Course) -> list[float]:
    """The distances at which the race crosses its finish line and goes on."""
    grid = course.grid
    off_m = np.hypot(grid.east_m - grid.east_m[-1], grid.north_m - grid.north_m[-1])
    near = (off_m < _ON_THE_LINE_M) & (np.cos(grid.heading_rad - grid.heading_rad[-1]) > 0)
    lines_m = [float(grid.distance_m[start + off_m[start:stop].argmin()]) for start, stop in runs(near)]
    return [at_m for at_m in lines_m if _SHORTEST_LAP_M < at_m < course.distance_m - _SHORTEST_LAP_M]


def first_round_m(course: Course) -> float:
    """The distance at which the first lap ends, after any run-in; the whole length if there are no laps."""
    grid, ends_m = course.grid, [*lap_lines_m(course), course.distance_m]
    from_the_line = np.hypot(grid.east_m[-1], grid.north_m[-1]) < _ON_THE_LINE_M
    return ends_m[0] if from_the_line or len(ends_m) == 1 else ends_m[1]

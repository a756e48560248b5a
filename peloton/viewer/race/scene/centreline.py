"""The course as a smooth curve on the ground, which runs on straight beyond the start and finish."""

from functools import cache

import numpy as np
from numpy.typing import ArrayLike
from scipy.interpolate import CubicSpline
from scipy.spatial import cKDTree

from peloton.base.arrays import Floats, Points
from peloton.course.course import Course

FINE = 8  # samples to a step of the course's grid

_RUN_ON_STEPS = 60
_SAME_ROAD_M, _LAP_M = 1.5, 300.0


class Centreline:
    """The middle of the road, sampled every metre or so.

    `repeats` marks road that the course has already been over. `winding` sums the root of the curvature:
    straight pieces that span equal amounts of it stray equally far.
    """

    def __init__(self, course: Course) -> None:
        grid = course.grid
        coarse = grid.east_m - 1j * grid.north_m
        run_on = np.arange(1, _RUN_ON_STEPS + 1)
        before, after = (
            coarse[end] + (coarse[end] - coarse[inner]) * run_on for end, inner in ((0, 1), (-1, -2))
        )
        coarse = np.concatenate([before[::-1], coarse, after])
        steps = np.arange(FINE * (len(coarse) - 1) + 1) / FINE
        curve = CubicSpline(np.arange(len(coarse)), coarse)
        self.length_m, self.step_m = course.distance_m, grid.step_m / FINE
        self.distance_m: Floats = (steps - _RUN_ON_STEPS) * grid.step_m
        self.points: Points = curve(steps)
        self.ahead: Points = np.exp(1j * np.angle(curve(steps, 1)))
        self.half_width_m = np.interp(self.distance_m, grid.distance_m, grid.width_m) / 2
        self.height_m = np.interp(self.distance_m, grid.distance_m, grid.height_m)
        self.surface = grid.surface[
            np.clip(np.rint(steps).astype(int) - _RUN_ON_STEPS, 0, len(grid.surface) - 1)
        ]
        turns_rad = np.abs(np.angle(self.ahead[1:] / self.ahead[:-1]))
        changes = np.abs(np.diff(self.half_width_m)) + (np.diff(self.surface) != 0)
        changes[:-1] += changes[1:]
        self.winding = np.append(0, np.cumsum(np.sqrt((turns_rad + 1e-5) * self.step_m) + 4 * changes))
        self.every = cache(lambda stride: self.points[::stride].copy())
        low = complex(grid.east_m.min(), -grid.north_m.max())
        self.span = complex(np.ptp(grid.east_m), np.ptp(grid.north_m))
        self.middle = low + self.span / 2
        self._tree = cKDTree(pairs(self.points), balanced_tree=False)
        _, near = self._tree.query(pairs(coarse), k=12, distance_upper_bound=_SAME_ROAD_M)
        repeats = near.min(axis=1) < FINE * np.arange(len(coarse)) - _LAP_M / self.step_m
        self.repeats = repeats.repeat(FINE)[: len(steps)]
        self.repeats[self.distance_m < 0] = False

    def index(self, distance_m: float) -> int:
        """Find the sample at a distance along the road."""
        return min(
            max(round((distance_m - float(self.distance_m[0])) / self.step_m), 0), len(self.points) - 1
        )

    def at(self, distance_m: ArrayLike, left_m: ArrayLike = 0.0) -> tuple[Points, Points]:
        """Points so far along the road and so far left of its middle, and the way ahead at each."""
        steps = (np.asarray(distance_m) - self.distance_m[0]) / self.step_m
        first = np.minimum(np.maximum(steps, 0), len(self.points) - 2).astype(int)
        share = steps - first
        point = self.points[first] + share * (self.points[first + 1] - self.points[first])
        ahead = self.ahead[first] + np.minimum(np.maximum(share, 0), 1) * (
            self.ahead[first + 1] - self.ahead[first]
        )
        return point - 1j * ahead * np.asarray(left_m), ahead

    def point(self, distance_m: float, left_m: float = 0.0) -> complex:
        """Find one point so far along the road and so far left of its middle."""
        return complex(self.at(distance_m, left_m)[0])

    def clearance_m(self, points: Points) -> Floats:
        """How far each point is from the edge of the road; infinite if that is far."""
        apart_m, nearest = self._tree.query(pairs(points), distance_upper_bound=30)
        return np.asarray(apart_m - self.half_width_m[np.minimum(nearest, len(self.points) - 1)])


def pairs(points: Points) -> Floats:
    """Turn complex points into rows of two numbers, for a k-d tree."""
    return np.stack([points.real, points.imag], axis=-1)

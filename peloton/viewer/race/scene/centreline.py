"""The course as a smooth curve in the world, which runs on a little beyond the start and finish."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import ndimage
from scipy.interpolate import CubicSpline
from scipy.spatial import cKDTree

from peloton.base.arrays import Floats, Points, smooth
from peloton.course.course import Course
from peloton.viewer.graphics.perspective import places

FINE = 8  # samples to a step of the course's grid

_RUN_ON_STEPS = 60
_SAME_ROAD_M, _LAP_STEPS, _PARALLEL = 9.0, 40, 0.9  # so near, so much later, and by this cosine
_OPENINGS, _BETWEEN_LEGS_M, _LEGS_WITHIN_RAD = 4, 4.5, 1.0
_MERGES, _ASIDE_M, _ABOVE_M = 3, 0.4, 0.05  # a passage that is then so near to a later one is not drawn
_MERGE_STEPS = 8  # over which one passage moves onto another
_NEAR_M, _GUTTER_M = 45.0, 0.5


class Centreline:
    """The middle of the road, sampled every metre or so.

    Where the course passes a spot again, every passage is moved onto the last, and `repeats` marks the
    earlier ones. `bend_pm` is the curvature, positive to the left.
    """

    def __init__(self, course: Course) -> None:
        grid = course.grid
        whole = _run_on(_run_on(places(grid.east_m + 1j * grid.north_m, grid.height_m)[::-1])[::-1])
        coarse, height_m = whole[:, 0] + 1j * whole[:, 1], smooth(whole[:, 2], 1.0)
        coarse, height_m, repeats = _merged(
            _opened(coarse, np.pad(grid.width_m, _RUN_ON_STEPS, "edge")), height_m
        )
        knots, steps = np.arange(len(coarse)), np.arange(FINE * (len(coarse) - 1) + 1) / FINE
        curve, profile = CubicSpline(knots, coarse), CubicSpline(knots, height_m)
        self.length_m, self.step_m = course.distance_m, grid.step_m / FINE
        self.distance_m: Floats = (steps - _RUN_ON_STEPS) * grid.step_m
        self.points: Points = curve(steps)
        self.ahead: Points = np.exp(1j * np.angle(curve(steps, 1)))
        self.height_m: Floats = profile(steps)
        self.grade_frac: Floats = profile(steps, 1) / grid.step_m
        turns_rad = np.angle(self.ahead[1:] / self.ahead[:-1])
        self.bend_pm = smooth(np.append(turns_rad, 0), FINE / 2) / self.step_m
        self.half_width_m = np.interp(self.distance_m, grid.distance_m, smooth(grid.width_m, 1.0)) / 2
        self.surface = np.pad(grid.surface, _RUN_ON_STEPS, "edge")[np.rint(steps).astype(int)]
        self.repeats = repeats.repeat(FINE)[: len(steps)]
        self.span = complex(np.ptp(grid.east_m), np.ptp(grid.north_m))
        self.middle = complex(grid.east_m.min(), grid.north_m.min()) + self.span / 2
        self._tree = cKDTree(pairs(self.points[:: FINE // 2]), balanced_tree=False)

    def index(self, distance_m: float) -> int:
        """Find the sample at a distance along the road."""
        return min(
            max(round((distance_m - float(self.distance_m[0])) / self.step_m), 0), len(self.points) - 1
        )

    def indices(self, distance_m: ArrayLike) -> NDArray[np.intp]:
        """Find the samples at distances along the road."""
        steps = (np.asarray(distance_m) - self.distance_m[0]) / self.step_m
        return np.asarray(np.minimum(np.maximum(steps + 0.5, 0), len(self.points) - 1).astype(int))

    def at(self, distance_m: ArrayLike, left_m: ArrayLike = 0.0) -> tuple[Points, Floats, Points]:
        """Give points so far along the road and left of its middle, their heights and the way ahead."""
        steps = (np.asarray(distance_m) - self.distance_m[0]) / self.step_m
        first = np.minimum(np.maximum(steps, 0), len(self.points) - 2).astype(int)
        share = np.minimum(np.maximum(steps - first, 0), 1)
        point, height_m, ahead = (
            column[first] + share * (column[first + 1] - column[first])
            for column in (self.points, self.height_m, self.ahead)
        )
        return point + 1j * ahead * np.asarray(left_m), height_m, ahead

    def place(self, distance_m: ArrayLike, left_m: ArrayLike = 0.0, up_m: ArrayLike = 0.0) -> Floats:
        """Give the places in the world that are so far along the road, left of its middle and above it."""
        point, height_m, _ = self.at(distance_m, left_m)
        return places(point, height_m + np.asarray(up_m))

    def gutter_m(self, distance_m: float) -> float:
        """Give how far left of the middle a rider is, who keeps to the right-hand edge."""
        return float(_GUTTER_M - self.half_width_m[self.index(distance_m)])

    def nearest(self, points: Points) -> tuple[Floats, Floats]:
        """Give how far each point is from the edge of the road, infinite if far, and the road's height."""
        apart_m, found = self._tree.query(pairs(points), distance_upper_bound=_NEAR_M)
        at = np.minimum(found * (FINE // 2), len(self.points) - 1)
        along_m = np.clip(((points - self.points[at]) / self.ahead[at]).real, -3, 3)
        aside_m = np.sqrt(np.maximum(apart_m**2 - along_m**2, 0))
        return aside_m - self.half_width_m[at], self.height_m[at] + along_m * self.grade_frac[at]


def pairs(points: Points) -> Floats:
    """Turn complex points into rows of two numbers, for a k-d tree."""
    return np.asarray(points, complex)[..., None].view(float)


def _run_on(road: Floats) -> Floats:
    """Go on from the last place: along an earlier passage, as on a circuit, or else straight and level."""
    step, earlier = (road[-1] - road[-2]) * (1, 1, 0), road[: -_RUN_ON_STEPS - _LAP_STEPS]
    near = np.linalg.norm(earlier[:-1, :2] - road[-1, :2], axis=1) < 2 * _SAME_ROAD_M
    for at in np.flatnonzero(near & (np.diff(earlier, axis=0) @ step > _PARALLEL * step @ step))[-1:]:
        return np.concatenate([road, road[at + 1 : at + 1 + _RUN_ON_STEPS] + road[-1] - road[at]])
    return np.concatenate([road, road[-1] + step * np.arange(1, _RUN_ON_STEPS + 1)[:, None]])


def _opened(points: Points, width_m: Floats) -> Points:
    """A track draws a hairpin as a narrow V, whose upper leg would lie over the lower. Push them apart."""
    for _ in range(_OPENINGS):
        ahead = np.exp(1j * np.angle(np.gradient(points)))
        one, other = (
            cKDTree(pairs(points)).query_pairs(width_m.max() + _BETWEEN_LEGS_M, output_type="ndarray").T
        )
        heading_rad = np.unwrap(np.angle(ahead))
        turn_rad, off = heading_rad[other] - heading_rad[one], (points[other] - points[one]) / ahead[one]
        legs = (other - one <= _LAP_STEPS) & (np.abs(np.abs(turn_rad) - np.pi) < _LEGS_WITHIN_RAD)
        short_m = np.maximum(width_m[one] + _BETWEEN_LEGS_M - np.sign(turn_rad) * off.imag, 0) * legs
        push_m, side = np.zeros(len(points)), np.zeros(len(points))
        for leg in (one, other):
            np.maximum.at(push_m, leg, short_m / 2)
            side[leg[legs]] = -np.sign(turn_rad[legs])
        points = points + 1j * ahead * smooth(side * push_m, 1.0)
    return points


class _Later(NamedTuple):
    """For each point of a road, the last passage that comes near it, and the moves onto that."""

    met: NDArray[np.bool_]
    parallel: NDArray[np.bool_]
    aside_m: Points
    rise_m: Floats

    @classmethod
    def of(cls, points: Points, height_m: Floats) -> "_Later":
        own, along = np.arange(len(points)), np.gradient(points)
        last, close = own.copy(), cKDTree(pairs(points)).query_pairs(_SAME_ROAD_M, output_type="ndarray")
        np.maximum.at(last, *close[close[:, 1] - close[:, 0] > _LAP_STEPS].T)
        last -= np.abs(points[last - 1] - points) < np.abs(points[last] - points)
        ahead, met = np.exp(1j * np.angle(along)), last > own
        off = (points - points[last]) / ahead[last]
        grade_frac = np.gradient(height_m) / np.maximum(np.abs(along), 1)
        parallel = ndimage.binary_opening(
            met & (np.abs((ahead / ahead[last]).real) > _PARALLEL), iterations=3
        )
        return cls(
            met,
            parallel,
            -1j * off.imag * ahead[last],
            height_m[last] + off.real * grade_frac[last] - height_m,
        )


def _merged(points: Points, height_m: Floats) -> tuple[Points, Floats, NDArray[np.bool_]]:
    """Two passages of one road differ by some metres in a track, and one would bury the other's riders."""
    for _ in range(_MERGES):
        later = _Later.of(points, height_m)
        points = points + _spread(later.aside_m, later.parallel)
        height_m = height_m + _spread(later.rise_m, later.met).real
    later = _Later.of(points, height_m)
    same = later.parallel & (np.abs(later.aside_m) < _ASIDE_M) & (np.abs(later.rise_m) < _ABOVE_M)
    return points, height_m, ndimage.binary_erosion(same, iterations=4)


def _spread(changes: Floats | Points, known: NDArray[np.bool_]) -> Points:
    """Changes where they are known, fading to none a little way off."""
    fixed = np.flatnonzero(known | ~ndimage.binary_dilation(known, iterations=_MERGE_STEPS))
    return np.asarray(np.interp(np.arange(len(known)), fixed, np.where(known, changes, 0)[fixed]), complex)

"""The height of the ground round a course, and what is on it."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import cKDTree

from peloton.base.arrays import Floats, Points
from peloton.course.course import Course
from peloton.viewer.graphics.colours import palette
from peloton.viewer.race.scene.centreline import FINE, Centreline, pairs
from peloton.viewer.race.scene.chance import ease, noise
from peloton.viewer.race.scene.hills import Hills

VERGE_M = 2.4  # of level grass on either side of the road
TREE_LINE_M = 1950.0

_KNOLLS_M, _KNOLL_HEIGHTS_M = (640, 290, 120, 43, 15), (150, 70, 30, 13, 5)  # in the roughest country
_REAL_KNOLLS = (0, 0, 0.3, 1, 1)  # the shares of those that a raster is too coarse to hold
_PIN_STRIDE, _PINS, _PIN_REACH_M = 3 * FINE, 8, 420.0
_BANK_M, _BELOW_ROAD_M = 8.0, 0.12

_COVER_M = (830, 190, 520)  # the spacings of forests, of copses and of villages
_WOODED_HEIGHTS_M, _WOODED = (0, 900, 1500, TREE_LINE_M, 2200), (-0.5, -0.25, -0.15, -0.6, -2)
_FARMED_UP_TO_M, _VILLAGES_FROM = (1500.0, 1100.0), (0.68, 0.8)
_TOWN_M, _HIGHEST_TOWN_M = (450.0, 300.0), 1300.0  # round the start, the finish and each sprint
_BLURRED_M, _USUAL_WOOD = (150.0, 600.0), 0.35
_WOODS_OFF_M, _FIELDS_OFF_M = (3.0, 14.0), (0.0, 11.0)  # from the road
_GRASS_HEIGHTS_M, _DRY_PATCHES_M = (0, 600, 1300, 1900, 2400, 2800, 3200), (23, 140)
_GRASS = palette("#7fa548 #78a247 #769f48 #8aa150 #9d9a64 #9b9486 #e4e8ee").astype(float)
_DRY, _WOOD_FLOOR, _SEA = palette("#a9ad5c #39643a #3f7fa8").astype(float)


class Cover(NamedTuple):
    """What is on the land at some points. Each runs from 0 to 1, and is the rule from a half."""

    wood: Floats
    farm: Floats
    village: Floats


class Land:
    """The ground round a course. It meets the road, and goes on without end.

    `hills` are its large shapes, and noise adds the knolls. What then lies between it and the road is made
    up at pins along the road, and fades with the distance from them. `built_up` says which points are in a
    town, if a map does.
    """

    def __init__(
        self,
        course: Course,
        line: Centreline,
        hills: Hills,
        built_up: Callable[[Points], NDArray[np.bool_]] | None,
    ) -> None:
        self._line, self.hills, self._built_up = line, hills, built_up
        self._knolls_m = np.multiply(_KNOLL_HEIGHTS_M, _REAL_KNOLLS if self.hills.real else 1.0)
        towns, up_m, _ = line.at([0, course.distance_m - 200, *(mark.distance_m for mark in course.sprints)])
        self._towns = np.unique(towns[up_m < _HIGHEST_TOWN_M].round(-2))
        pins = _PIN_STRIDE * np.flatnonzero(~line.repeats[::_PIN_STRIDE])
        self._pins = cKDTree(pairs(line.points[pins]), balanced_tree=False)
        self._lift_m = np.append(line.height_m[pins] - self._unpinned_m(line.points[pins]), 0)

    def height_m(self, points: Points) -> Floats:
        """Give the height of the ground at points."""
        return self.survey(points)[0]

    def survey(self, points: Points) -> tuple[Floats, Floats]:
        """Give the height of the ground at points, and how far each is from the edge of the road."""
        apart_m, pins = self._pins.query(pairs(points), _PINS, distance_upper_bound=_PIN_REACH_M)
        apart_m = np.minimum(apart_m, _PIN_REACH_M) + VERGE_M
        weights = (1 / apart_m - 1 / apart_m[..., -1:]) ** 2  # none at the furthest, so that nothing jumps
        lift_m = (weights * self._lift_m[pins]).sum(axis=-1) / (weights.sum(axis=-1) + 1e-18)
        height_m = self._unpinned_m(points) + lift_m * ease(apart_m[..., 0], _PIN_REACH_M, 0)
        clear_m, road_m = self._line.nearest(points)
        level = ease(clear_m, VERGE_M + _BANK_M, VERGE_M)
        return height_m + level * (road_m - _BELOW_ROAD_M - height_m), clear_m

    def cover(self, points: Points, height_m: Floats) -> Cover:
        """Say what is on the land at points, whose heights are known. Rough country is wooded, not farmed."""
        forest, copse, settled = noise(points, _COVER_M)
        rough, ashore = np.minimum(2.5 * self.hills.roughness(points), 1), ~self.hills.at_sea(points)
        town = ease(np.abs(points[..., None] - self._towns).min(axis=-1, initial=np.inf), *_TOWN_M)
        if self._built_up:
            town, settled = self._built_up(points).astype(float), 0 * settled
        wooded = 0.7 * forest + 0.45 * copse + 0.3 * rough + np.interp(height_m, _WOODED_HEIGHTS_M, _WOODED)
        wood = ease(wooded - town, -0.08, 0.08)
        tame = (1 - wood) * ease(height_m + 700 * rough, *_FARMED_UP_TO_M)
        village = np.maximum(tame * ease(settled + 0.2 * copse, *_VILLAGES_FROM), town)
        return Cover(wood * ashore, np.maximum(tame - village, 0) * ashore, village * ashore)

    def colours(self, points: Points, height_m: Floats, clear_m: Floats, cell_m: float = 0.0) -> Floats:
        """Give the colour of the ground before it is lit. The fourth part says how far it is farmed.

        Points that are far apart, by `cell_m`, cannot show where each wood is, and take an even shade.
        """
        (wood, farm, _), blur = self.cover(points, height_m), ease(cell_m, *_BLURRED_M)
        wood += blur * (_USUAL_WOOD * (height_m < TREE_LINE_M) - wood)
        colours = np.stack([np.interp(height_m, _GRASS_HEIGHTS_M, part) for part in _GRASS.T], axis=-1)
        colours += ease(noise(points, _DRY_PATCHES_M).sum(axis=0), -0.3, 1.6)[..., None] * (_DRY - colours)
        colours += (wood * ease(clear_m, *_WOODS_OFF_M))[..., None] * (_WOOD_FLOOR - colours)
        colours[..., 3] = 255 * farm * (blur < 1) * ease(clear_m, *_FIELDS_OFF_M)
        colours[self.hills.at_sea(points) & (clear_m > _BANK_M), :3] = _SEA[:3]
        return colours

    def _unpinned_m(self, points: Points) -> Floats:
        knolls_m = np.einsum("k,k...->...", self._knolls_m, 0.4 - np.abs(noise(points, _KNOLLS_M)))
        return np.asarray(self.hills.height_m(points) + self.hills.roughness(points) * knolls_m)

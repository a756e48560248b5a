"""The large shapes of the land round a course, as rasters: made up to suit the road, or else real."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage

from peloton.base.arrays import Floats, Points
from peloton.course.course import Course
from peloton.maps.heights.relief import Box as Bounds
from peloton.viewer.race.scene.centreline import FINE, Centreline
from peloton.viewer.race.scene.chance import ease

_CELLS, _REAL_CELLS, _COARSE_CELLS = 768, 1536, 128  # along a side
_MARGIN_M = 16_000.0
_HILLY_FRAC, _HILLY_OVER_M, _FLOOR_OVER_M = (0.004, 0.05), 4000.0, 1500.0  # how the road's slopes are judged
_RELIEF_M, _ON_A_PLAIN = (70.0, 1350.0), 0.04  # of hills above the road; and the share of it that a plain has
_VALLEY_M = 5600.0  # from the road to where they are highest
_RIDGES_M, _RIDGE_SHARES, _TROUGH = (5200, 2400, 1100), (1.3, 0.65, 0.26), -0.55  # spacings, and heights
_HILLSIDE_M, _HILLSIDE_FRAC = 900.0, 0.42  # a mountain road runs across a slope: so wide, and so steep
_HILLSIDE_TURNS_M = 12_000.0
_SMOOTH_BY_THE_ROAD, _ROUGH_FROM_M = 0.22, (200.0, 2200.0)

_Raster = NDArray[np.float32]


class Hills:
    """Rasters of a square round a course, which are mirrored beyond it. They are `real` if it has heights."""

    def __init__(self, course: Course, line: Centreline) -> None:
        self._side_m = max(line.span.real, line.span.imag) + 2 * _MARGIN_M
        self._corner, self._road = line.middle - self._side_m * (0.5 + 0.5j), line.points[::FINE]
        road_m, side = line.height_m[::FINE], _CELLS // 2
        away_m = ndimage.distance_transform_edt(self._gathered(1, side) == 0) * self._side_m / side
        hilly = ease(self._spread(np.abs(line.grade_frac[::FINE]), _HILLY_OVER_M), *_HILLY_FRAC)
        relief_m = _resized((_ON_A_PLAIN + hilly) * np.clip(0.9 * np.ptp(road_m), *_RELIEF_M), side)
        self._height_m = self._made_up_m(road_m, relief_m, away_m)
        wild = _SMOOTH_BY_THE_ROAD + (1 - _SMOOTH_BY_THE_ROAD) * ease(away_m, *_ROUGH_FROM_M)
        self._roughness = ((relief_m / _RELIEF_M[1]) ** 0.9 * wild).astype(np.float32)
        located, self._sea = course.route.road.located, np.zeros((1, 1), np.float32)
        relief = course.surroundings.relief(course.plane, self.bounds, _REAL_CELLS) if located else None
        self.real = relief is not None
        if relief:
            self._take(relief.height_m)

    @property
    def bounds(self) -> Bounds:
        """The west, east, south and north of the square, in metres on the course's plane."""
        west_m, south_m = self._corner.real, self._corner.imag
        return west_m, west_m + self._side_m, south_m, south_m + self._side_m

    def height_m(self, points: Points) -> Floats:
        """Look up the height at points."""
        return self._sample(self._height_m, points)

    def roughness(self, points: Points) -> Floats:
        """Look up how broken the land is at points, from 0 to about 1 in high mountains."""
        return self._sample(self._roughness, points)

    def at_sea(self, points: Points) -> NDArray[np.bool_]:
        """Tell which points are in the sea."""
        return self._sample(self._sea, points) > 0.5 if self.real else np.zeros(points.shape, bool)

    def _made_up_m(self, road_m: Floats, relief_m: _Raster, away_m: Floats) -> _Raster:
        """Ridges as high as the road is steep, with the road on the sides of their valleys."""
        random, cell_m = np.random.default_rng(0), self._side_m / len(away_m)

        def humps(spacing_m: float, side: int) -> _Raster:
            return _resized(
                random.uniform(-1, 1, (min(round(self._side_m / spacing_m) + 2, side),) * 2), side
            )

        ridges = sum(
            share * (1 - np.abs(humps(spacing_m, _CELLS))) ** 2
            for spacing_m, share in zip(_RIDGES_M, _RIDGE_SHARES, strict=True)
        )
        # Nearness to the road is a ridge, so its slope is up on one side of the road and down on the other
        nearness = ndimage.gaussian_filter(
            np.exp(-0.5 * (away_m / _HILLSIDE_M) ** 2), 0.5 * _HILLSIDE_M / cell_m
        )
        north_m, east_m = np.gradient(nearness * _HILLSIDE_M**2 * _HILLSIDE_FRAC, cell_m)
        way_rad = 4 * humps(_HILLSIDE_TURNS_M, len(away_m))
        hillside_m = (east_m * np.cos(way_rad) + north_m * np.sin(way_rad)) * relief_m / _RELIEF_M[1]
        height_m = _resized(self._spread(road_m, _FLOOR_OVER_M), _CELLS) + _resized(hillside_m, _CELLS)
        height_m += (ridges + _TROUGH) * _resized(relief_m * ease(away_m, 0, _VALLEY_M) ** 0.7, _CELLS)
        for side in (_CELLS // 8, _CELLS // 4, _CELLS // 2, _CELLS):  # bring it to the road, ever more finely
            misses_m = road_m - self._sample(height_m, self._road)
            total_m, count = (
                ndimage.gaussian_filter(self._gathered(values, side), 1.2) for values in (misses_m, 1)
            )
            height_m += _resized(total_m / (count + 0.003 * self._side_m / side), _CELLS)
        return height_m

    def _take(self, real_m: Floats) -> None:
        """Put real heights in place of the made-up ones, which are moved to meet them where they end."""
        known, side = ~np.isnan(real_m), len(real_m)
        made_up_m = _resized(self._height_m, side)
        apart_m, near = (
            ndimage.gaussian_filter(_resized(values, _COARSE_CELLS), 3)
            for values in (np.where(known, real_m - made_up_m, 0), known)
        )
        made_up_m = made_up_m + _resized(apart_m / np.maximum(near, 0.3), side)
        self._height_m = np.where(known, real_m, made_up_m).astype(np.float32)
        self._sea = (np.abs(real_m) < 0.01).astype(np.float32)  # rasters give the sea as exactly 0

    def _spread(self, values: Floats, over_m: float) -> Floats:
        """A coarse raster of the values that the nearest road has, blurred."""
        count = self._gathered(1, _COARSE_CELLS)
        nearest = ndimage.distance_transform_edt(count == 0, return_distances=False, return_indices=True)
        means = self._gathered(values, _COARSE_CELLS) / np.maximum(count, 1)
        return np.asarray(
            ndimage.gaussian_filter(means[tuple(nearest)], over_m * _COARSE_CELLS / self._side_m)
        )

    def _gathered(self, values: Floats | float, side: int) -> Floats:
        """The sum of the road's values in each cell of a raster."""
        cells = (self._road - self._corner) * (side / self._side_m)
        at = cells.imag.astype(int) * side + cells.real.astype(int)
        return (
            np.bincount(at, np.broadcast_to(values, at.shape), side * side).reshape(side, side).astype(float)
        )

    def _sample(self, raster: _Raster, points: Points) -> Floats:
        cells = (points - self._corner) * (len(raster) / self._side_m) - (0.5 + 0.5j)
        return np.asarray(
            ndimage.map_coordinates(raster, np.array([cells.imag, cells.real]), float, order=1, mode="mirror")
        )


def _resized(raster: NDArray[Any], side: int) -> _Raster:
    return np.asarray(
        Image.fromarray(raster.astype(np.float32)).resize((side, side), Image.Resampling.BICUBIC)
    )

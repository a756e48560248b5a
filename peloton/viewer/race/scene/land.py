"""The land round the course, as one shaded image. Without a raster, its hills are made up to fit the road."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage

from peloton.base.arrays import Floats, Points
from peloton.course.course import Course
from peloton.maps.heights.relief import Box as Bounds
from peloton.maps.heights.relief import hillshade
from peloton.viewer.graphics.camera import Camera
from peloton.viewer.graphics.colours import Colour, Colours, graded, palette
from peloton.viewer.graphics.drawing import Drawing
from peloton.viewer.race.scene.centreline import FINE, Centreline

_CELLS, _COARSE = 1024, 8
_MARGIN_M, _MARGIN_SHARE = 6000.0, 0.4
_TINT_HEIGHTS_M = (0, 500, 1100, 1700, 2200, 2700, 3300)
_TINTS = palette("#8fae62 #84a65c #6a9352 #80a35e #9aac78 #aaa897 #e9ebee")
_RIDGES_M = (5200, 2300, 1000, 450)  # the spacings of made-up ridges


class Land:
    """The hills round a course.

    `image` covers a square of the ground, and fades far from the road to `colour`.
    """

    def __init__(self, course: Course, line: Centreline) -> None:
        extent_m = max(line.span.real, line.span.imag)
        margin_m = _MARGIN_M + _MARGIN_SHARE * extent_m
        self._side_m = extent_m + 2 * margin_m
        self._corner = line.middle - self._side_m * (0.5 + 0.5j)
        self._cell_m = self._side_m / _CELLS
        self._height_m, away_m = self._made_up_heights(line)
        inside = np.clip(1.8 * (0.98 - away_m / margin_m), 0, 1)
        if (
            course.surroundings.dem
            and course.route.road.located
            and (relief := course.surroundings.relief(course.plane, self.bounds, _CELLS))
        ):
            known = ~np.isnan(relief.height_m[::-1])
            self._height_m = np.where(known, relief.height_m[::-1], self._height_m).astype(np.float32)
            inside *= np.clip(2 * ndimage.uniform_filter(known.astype(np.float32), 60) - 1, 0, 1)
        shade = hillshade(self._height_m[::-1].astype(float), self._cell_m)[::-1] - 0.5**0.5  # 0 where level
        self._light = 1 + 0.34 * np.tanh(3.4 * shade, dtype=np.float32)
        tints = graded(np.arange(0, 3400, 10), _TINT_HEIGHTS_M, _TINTS)
        tinted = (
            tints[np.clip(self._height_m / 10, 0, len(tints) - 1).astype(int), :3] * self._light[..., None]
        )
        usual = graded(np.median(self._height_m), _TINT_HEIGHTS_M, _TINTS)
        self.colour: Colour = tuple(usual.tolist())
        self.image = np.full((_CELLS, _CELLS, 4), 255, np.uint8)
        self.image[..., :3] = np.minimum(usual[:3] + inside[..., None] * (tinted - usual[:3]), 255)

    @property
    def bounds(self) -> Bounds:
        """The west, east, south and north of the image, in metres on the course's plane."""
        west_m, north_m = self._corner.real, -self._corner.imag
        return west_m, west_m + self._side_m, north_m - self._side_m, north_m

    def height_m(self, points: Points) -> Floats:
        """Look up the height of points of the ground."""
        return self._sample(self._height_m, points)

    def light(self, points: Points) -> Floats:
        """Look up the light on points: 1 on level ground, more on a slope that faces the sun."""
        return self._sample(self._light, points)

    def tint(self, points: Points) -> Colours:
        """The colour of unfarmed ground, before shading."""
        return graded(self.height_m(points), _TINT_HEIGHTS_M, _TINTS)

    def draw(self, drawing: Drawing, camera: Camera) -> None:
        """Draw the image."""
        side = self._side_m * camera.zoom * camera.turn
        centre = camera.to_screen(self._corner + self._side_m * (0.5 + 0.5j))
        drawing.image(centre, side)

    def _sample(self, raster: NDArray[np.float32], points: Points) -> Floats:
        cells = (points - self._corner) / self._cell_m
        return np.asarray(
            ndimage.map_coordinates(
                raster, [cells.imag - 0.5, cells.real - 0.5], float, order=1, mode="nearest"
            )
        )

    def _made_up_heights(self, line: Centreline) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        """Ground that meets the road, with ridges as high as the road is hilly; and how far off it is."""
        side, cell_m = _CELLS // _COARSE, self._cell_m * _COARSE
        cells = (line.points[::FINE] - self._corner) / cell_m
        at = cells.imag.astype(int) * side + cells.real.astype(int)
        height_m = line.height_m[::FINE]
        steepness = np.abs(np.gradient(height_m)) / (FINE * line.step_m)
        count = np.bincount(at, minlength=side * side).reshape(side, side)
        away, nearest = ndimage.distance_transform_edt(count == 0, return_indices=True)
        floor_m, steepness = (
            (np.bincount(at, values, side * side).reshape(side, side) / np.maximum(count, 1))[tuple(nearest)]
            for values in (height_m, steepness)
        )
        far = np.clip(away * cell_m / 2500, 0, 1)
        floor_m += far * (ndimage.gaussian_filter(floor_m, 5) - floor_m)
        hilly = np.clip((ndimage.gaussian_filter(steepness, 6) - 0.008) / 0.04, 0.03, 1)
        relief_m = hilly * np.clip(0.8 * np.ptp(height_m), 60, 1100) * (0.25 + 0.75 * far)
        floor, relief = (_enlarged(ndimage.gaussian_filter(raster, 1)) for raster in (floor_m, relief_m))
        random = np.random.default_rng(0)
        ridges = np.full((_CELLS, _CELLS), -0.45, np.float32)
        for spacing_m in (spacing_m for spacing_m in _RIDGES_M if spacing_m > 2 * self._cell_m):
            knots = round(self._side_m / spacing_m) + 2
            ridges += (
                spacing_m / _RIDGES_M[0] * (1 - np.abs(_enlarged(random.uniform(-1, 1, (knots, knots)))))
            )
        return floor + relief * 0.7 * ridges, _enlarged(away * cell_m)


def _enlarged(raster: Floats) -> NDArray[np.float32]:
    return np.asarray(
        Image.fromarray(raster.astype(np.float32)).resize((_CELLS, _CELLS), Image.Resampling.BICUBIC)
    )

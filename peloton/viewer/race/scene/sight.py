"""Which tiles a camera can see. What is out of its frame, or behind a hill, is neither made nor drawn."""

import bisect
import math
from collections.abc import Iterator

import numpy as np

from peloton.viewer.graphics.perspective import Perspective
from peloton.viewer.race.scene.land import Land
from peloton.viewer.race.scene.tile import OVERHANG_M, Tile

_BEARINGS, _AWAY_M = 21, np.geomspace(25, 6000, 13)
_DOUBT_FRAC, _DOUBT_M = 0.025, 2.0  # a hill is taken to be so much lower, as it is tried only in places
_STEEPEST_RAD = 0.36  # a camera that looks down more than this sees too little land to gain by it


class _Skyline:
    """For each bearing in a view, how steeply the land rises to its skyline within each distance."""

    def __init__(self, land: Land, view: Perspective) -> None:
        self._heading_rad = view.heading_rad
        self._half_rad = 1.15 * math.atan(
            view.width_m / view.distance_m / 2
        )  # the frame is wider at its foot
        self._away_m: list[float] = []
        if view.pitch_rad < _STEEPEST_RAD:
            bearings_rad = view.heading_rad + self._half_rad * np.linspace(-1, 1, _BEARINGS)
            points = complex(*view.eye[:2]) + _AWAY_M[:, None] * np.exp(1j * bearings_rad)
            rises_frac = (land.height_m(points) - _DOUBT_M - view.eye[2]) / _AWAY_M[:, None] - _DOUBT_FRAC
            self._away_m, self._rises_frac = _AWAY_M.tolist(), np.maximum.accumulate(rises_frac).tolist()

    def hides(self, east_m: float, north_m: float, radius_m: float, top_m: float) -> bool:
        """Tell whether an upright cylinder is hidden. It is measured from the eye."""
        away_m = math.hypot(east_m, north_m)
        if not (ring := bisect.bisect(self._away_m, away_m - radius_m)):
            return False
        bearing_rad = math.remainder(math.atan2(north_m, east_m) - self._heading_rad, math.tau)
        middle, reach = (
            angle_rad / self._half_rad * (_BEARINGS - 1) / 2
            for angle_rad in (bearing_rad + self._half_rad, math.asin(radius_m / away_m))
        )
        rises_frac = self._rises_frac[ring - 1][max(int(middle - reach), 0) : max(int(middle + reach) + 2, 0)]
        return top_m / (away_m - math.copysign(radius_m, top_m)) < min(rises_frac, default=-math.inf)


class Sight:
    """Tells which parts of the stage a camera can see. It is asked often, so it works on plain numbers."""

    def __init__(self, land: Land, view: Perspective) -> None:
        self._eye, self._far_m, self._skyline = view.eye.tolist(), view.far_m, _Skyline(land, view)
        self._sides = [(x, y, z, abs(x) + abs(y), abs(z)) for x, y, z in view.sides.tolist()]

    def quarters_of(self, tile: Tile) -> Iterator[tuple[float, int]]:
        """Give the distance and the number of each quarter of a tile that is in sight."""
        (east_m, north_m, up_m), half_m = self._eye, tile.side_m / 4
        for number, (x, y, z, tall_m) in enumerate(tile.boxes):
            x, y, z = x - east_m, y - north_m, z - up_m
            wide_m, high_m = half_m + OVERHANG_M / 2, tall_m + OVERHANG_M + 0.05 * half_m
            for a, b, c, d, e in self._sides:
                if a * x + b * y + c * z + d * wide_m + e * high_m < 0:
                    break
            else:
                away_m = math.hypot(max(abs(x) - half_m, 0), max(abs(y) - half_m, 0), max(abs(z) - tall_m, 0))
                if away_m < self._far_m and not self._skyline.hides(x, y, 1.3 * wide_m, z + high_m):
                    yield away_m, number

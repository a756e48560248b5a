"""The road under a ride, measured by the ride's own distance, so that every sample has its place on it."""

from dataclasses import dataclass

import numpy as np

from peloton.base.arrays import Floats
from peloton.base.errors import InputError
from peloton.base.geometry import Plane
from peloton.course.build.bends import smooth_road
from peloton.course.road import SHORTEST_M, USUAL_WIDTH_M, Road, even_samples_m
from peloton.formats.tracks.device_log import Samples
from peloton.maps.heights.clean import clean_heights

LONGEST_M = 10_000_000.0

_LEAST_STEP_M = 6.0  # about the scatter of a GPS fix
_SUDDEN_M, _SUDDEN_FRAC = 3.0, 0.4  # no road rises by more than this height and this gradient in a step


@dataclass(frozen=True, eq=False)
class RideRoad(Road):
    """The road of a ride. It is level if the ride has no heights, and runs north if it has no positions."""

    east_m: Floats
    north_m: Floats
    has_heights: bool
    notes: tuple[str, ...]

    @property
    def heading_rad(self) -> Floats:
        """The compass heading at each sample."""
        return np.arctan2(np.gradient(self.east_m), np.gradient(self.north_m))


def road_of_samples(samples: Samples) -> RideRoad | None:
    """Build the road from a ride's cleaned samples. None for a ride that went nowhere."""
    distance_m = samples["distance_m"]
    if not SHORTEST_M <= distance_m[-1] <= LONGEST_M:
        return None
    grid_m = even_samples_m(distance_m[-1])
    height_m, notes = _heights_m(distance_m, samples["height_m"], grid_m)
    lat_deg = lon_deg = np.full_like(grid_m, np.nan)
    east_m, north_m, curvature_pm = np.zeros_like(grid_m), grid_m, np.zeros_like(grid_m)
    rows = np.flatnonzero(~np.isnan(samples["lat_deg"]))
    rows = rows[np.diff(distance_m[rows] // _LEAST_STEP_M, prepend=-1) > 0]
    if len(rows) > 2:
        plane = Plane(samples["lat_deg"][rows[0]], samples["lon_deg"][rows[0]])
        along_m = np.concatenate([[0.0], distance_m[rows[1:-1]], grid_m[-1:]])
        points_m = plane.project(samples["lat_deg"][rows], samples["lon_deg"][rows])
        if np.ptp(points_m, axis=1).max() > SHORTEST_M / 2:  # else the receiver stood beside a trainer
            east_m, north_m, curvature_pm = smooth_road(along_m, *points_m, grid_m)
            lat_deg, lon_deg = plane.locate(east_m, north_m)
    level = height_m is None
    return RideRoad(
        grid_m,
        lat_deg,
        lon_deg,
        np.zeros_like(grid_m) if height_m is None else height_m,
        curvature_pm,
        np.full_like(grid_m, USUAL_WIDTH_M),
        np.zeros(len(grid_m), np.uint8),
        east_m,
        north_m,
        not level,
        tuple(notes),
    )


def _heights_m(distance_m: Floats, height_m: Floats, grid_m: Floats) -> tuple[Floats | None, list[str]]:
    if not np.nan_to_num(height_m).any():
        return None, []
    told = ~np.isnan(height_m)
    rolling = np.append(True, np.diff(distance_m) > 0)
    rows = rolling & (told if told.mean() < 0.5 else True)  # some devices give a height only now and then
    try:
        return clean_heights(
            distance_m[rows], height_m[rows] - _drift_m(distance_m[rows], height_m[rows]), grid_m
        )
    except InputError as error:
        return None, [f"ignored the heights: the ride {error}"]


def _drift_m(distance_m: Floats, height_m: Floats) -> Floats:
    """What an altimeter gained or lost while the rider stood: sudden steps with no other near them."""
    told = np.flatnonzero(~np.isnan(height_m))
    drift_m = np.zeros_like(height_m)
    if len(told) > 20:
        rise_m = np.diff(height_m[told])
        sudden = np.abs(rise_m) > _SUDDEN_M + _SUDDEN_FRAC * np.diff(distance_m[told])
        alone = np.convolve(sudden, np.ones(19), "same") == 1
        drift_m[told[1:]] = np.cumsum(rise_m * (sudden & alone))
        drift_m -= np.median(drift_m[told])
    return drift_m

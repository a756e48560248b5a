"""The height of the ground under a road, from the user's rasters."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from peloton.base.errors import InputError
from peloton.base.geodesy import Floats
from peloton.base.wording import listed
from peloton.course.heights import clean_heights
from peloton.course.notes import area
from peloton.course.smoothing import runs

File = str | os.PathLike[str]
Rasters = File | Iterable[File] | None

_MOST_OUTSIDE, _MOST_VOID = 0.005, 0.5  # shares of the points
_OWN_SHARE = 0.9  # a track keeps its heights if this many of its points have one
_PORTAL_M = 60.0  # a raster's cell is wider than the mouth of a tunnel or the end of a bridge


def raster_paths(dem: Rasters) -> tuple[Path, ...]:
    return tuple(map(Path, [dem] if isinstance(dem, str | os.PathLike) else dem or ()))


def road_heights(
    grid_m: Floats,
    lat_deg: Floats,
    lon_deg: Floats,
    aloft: NDArray[np.bool_],
    dem: Sequence[Path],
    recorded: tuple[Floats, Floats] | None,
) -> tuple[Floats, list[str]]:
    """Clean heights at even samples, and notes. Where the road is `aloft`, it keeps one gradient."""
    distance_m, height_m = recorded or (grid_m, np.full_like(grid_m, np.nan))
    notes = []
    if dem and np.mean(np.nan_to_num(height_m) != 0) < _OWN_SHARE:
        distance_m, height_m = grid_m, ground_m(dem, lat_deg, lon_deg)
    elif dem:
        notes.append("the track has heights of its own, so the rasters only shade its map")
    grounded = np.ones(len(distance_m), dtype=bool)
    for start, stop in runs(aloft):
        reach_m = min(_PORTAL_M, grid_m[stop - 1] - grid_m[start])
        grounded[
            slice(*np.searchsorted(distance_m, [grid_m[start] - reach_m, grid_m[stop - 1] + reach_m]))
        ] = False
    grounded |= grounded.sum() < 2
    height_m, cleaning_notes = clean_heights(distance_m[grounded], height_m[grounded], grid_m)
    return height_m, notes + cleaning_notes


def ground_m(dem: Sequence[Path], lat_deg: Floats, lon_deg: Floats) -> Floats:
    """Heights at evenly spread points, with NaN in voids. Refuses rasters that leave out part of the way."""
    from peloton.formats.raster import read_ground

    height_m, covered = read_ground(dem, lat_deg, lon_deg)
    if np.mean(~covered) > _MOST_OUTSIDE:
        raise outside(dem, lat_deg, lon_deg, ~covered)
    if np.isnan(height_m).mean() > _MOST_VOID:
        raise outside(dem, lat_deg, lon_deg, np.isnan(height_m))
    return height_m


def outside(dem: Sequence[Path], lat_deg: Floats, lon_deg: Floats, lacking: NDArray[np.bool_]) -> InputError:
    """The error that says which area is needed."""
    corners = np.unique(np.floor([lat_deg[lacking], lon_deg[lacking]]).astype(int), axis=1).T.tolist()
    tiles = [f"{'NS'[lat < 0]}{abs(lat):02}{'EW'[lon < 0]}{abs(lon):03}" for lat, lon in corners]
    names = listed([path.name for path in dem])
    return InputError(
        f"{max(lacking.mean(), 0.01):.0%} of the road has no height in {names}; "
        f"it needs {area(lat_deg, lon_deg)}, so add the SRTM tile{'s' * (len(tiles) > 1)} "
        f"{listed(tiles, 8)} with --dem"
    )

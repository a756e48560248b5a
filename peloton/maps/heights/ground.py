"""The height of the ground under a road, from the user's rasters."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from peloton.base.arrays import Floats, runs
from peloton.base.errors import InputError
from peloton.base.files import FilePath
from peloton.base.text import Routine, area, counted, listed
from peloton.maps.heights.clean import clean_heights, without_false_zeros

Rasters = FilePath | Iterable[FilePath] | None

_MOST_OUTSIDE, _MOST_VOID = 0.005, 0.5  # shares of the points
_OWN_SHARE = 0.9  # a track keeps its heights if this many of its points have one
_LONGEST_VOID_M = 20_000.0
_PORTAL_M = 60.0  # a raster's cell is wider than the mouth of a tunnel or the end of a bridge


def raster_paths(dem: Rasters) -> tuple[Path, ...]:
    """Whatever the user gave as `dem`, as a tuple of paths."""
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
    own_m = np.nan_to_num(height_m)
    if dem and (np.mean(own_m != 0) < _OWN_SHARE or not np.ptp(own_m)):
        distance_m, height_m = grid_m, ground_m(dem, lat_deg, lon_deg)
    elif dem and (voids := np.isnan(height_m := without_false_zeros(distance_m, height_m))).any():
        from peloton.formats.geo.raster import read_ground

        height_m = _filled(distance_m, height_m, grid_m, read_ground(dem, lat_deg, lon_deg).height_m)
        if filled := int((voids & ~np.isnan(height_m)).sum()):
            notes.append(Routine(f"took {counted(filled, 'missing height')} from the rasters"))
    elif dem:
        notes.append(Routine("the track has heights of its own, so the rasters only shade its map"))
    _require_heights_throughout(distance_m, height_m)
    grounded = np.ones(len(distance_m), dtype=bool)
    for start, stop in runs(aloft):
        reach_m = min(_PORTAL_M, grid_m[stop - 1] - grid_m[start])
        grounded[
            slice(*np.searchsorted(distance_m, [grid_m[start] - reach_m, grid_m[stop - 1] + reach_m]))
        ] = False
    grounded |= grounded.sum() < 2
    height_m, cleaning_notes = clean_heights(distance_m[grounded], height_m[grounded], grid_m)
    return height_m, notes + cleaning_notes


def _require_heights_throughout(distance_m: Floats, height_m: Floats) -> None:
    """A void that could hide a mountain is not guessed at."""
    missing = np.isnan(without_false_zeros(distance_m, height_m))
    for start, stop in runs(missing) if not missing.all() else ():
        from_m, to_m = distance_m[max(start - 1, 0)], distance_m[min(stop, len(missing) - 1)]
        if distance_m[stop - 1] - distance_m[start] > _LONGEST_VOID_M:
            raise InputError(
                f"has no heights from km {from_m / 1000:.1f} to {to_m / 1000:.1f}; "
                "give a raster of that part with --dem, or export it with elevation throughout"
            )


def _filled(distance_m: Floats, height_m: Floats, grid_m: Floats, raster_m: Floats) -> Floats:
    """A track's voids take the shape of the ground, raised or lowered to meet the heights on either side."""
    under_m = np.interp(distance_m, grid_m, raster_m)
    both = ~np.isnan(height_m - under_m)
    if not both.any():
        return height_m
    offset_m = np.interp(distance_m, distance_m[both], (height_m - under_m)[both])
    return np.where(np.isnan(height_m), under_m + offset_m, height_m)


def ground_m(dem: Sequence[Path], lat_deg: Floats, lon_deg: Floats) -> Floats:
    """Heights at evenly spread points, with NaN in voids. Refuses rasters that leave out part of the way."""
    from peloton.formats.geo.raster import read_ground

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

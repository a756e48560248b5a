"""The height of the ground under a road, from the user's rasters."""

import math
import os
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from peloton.base.errors import InputError
from peloton.base.geodesy import Floats
from peloton.base.wording import listed

File = str | os.PathLike[str]
Rasters = File | Iterable[File] | None

_MOST_OUTSIDE, _MOST_VOID = 0.005, 0.5  # shares of the points


def raster_paths(dem: Rasters) -> tuple[Path, ...]:
    return tuple(map(Path, [dem] if isinstance(dem, str | os.PathLike) else dem or ()))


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
    lats, lons = (
        f"{math.floor(axis.min() * 100) / 100:.2f} to {math.ceil(axis.max() * 100) / 100:.2f}"
        for axis in (lat_deg, lon_deg)
    )
    names = listed([path.name for path in dem])
    return InputError(
        f"{max(lacking.mean(), 0.01):.0%} of the road has no height in {names}; "
        f"it needs latitudes {lats} and longitudes {lons}, so add the SRTM tile{'s' * (len(tiles) > 1)} "
        f"{listed(tiles, 8)} with --dem"
    )

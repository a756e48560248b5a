"""The ground as a picture: its heights, and the light on its slopes."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from peloton.base.arrays import Floats
from peloton.base.geometry import Plane

Box = tuple[float, float, float, float]  # west, east, south and north, in metres on a plane

_SUN = np.array([-0.5, 0.5, 0.5**0.5])  # east, north and up: in the north-west, 45° high, as on most maps


@dataclass(frozen=True, eq=False)
class Relief:
    """A picture of the ground that fills `box`, with its southern row first.

    `light` is the `hillshade`. Both arrays are NaN where nothing is known.
    """

    box: Box
    height_m: Floats
    light: Floats


def hillshade(height_m: Floats, cell_m: float) -> Floats:
    """The light on each cell of a grid of heights, whose southern row comes first.

    It runs from 0, on a slope that faces away from the sun, to 1; level ground has 0.71.
    """
    north_frac, east_frac = np.gradient(height_m, cell_m)
    facing = _SUN[2] - _SUN[0] * east_frac - _SUN[1] * north_frac
    return np.asarray(facing / np.sqrt(1 + east_frac**2 + north_frac**2)).clip(0, 1)


def read_relief(dem: Sequence[Path], plane: Plane, box: Box, pixels: int) -> Relief | None:
    """Read a box from rasters, with `pixels` along its longer side. None if they have no height in it."""
    from scipy import ndimage

    from peloton.formats.geo.raster import read_ground

    west_m, east_m, south_m, north_m = box
    cell_m = max(east_m - west_m, north_m - south_m) / pixels
    across_m, up_m = (
        np.linspace(low_m, high_m, 2 * max(round((high_m - low_m) / cell_m), 2) + 1)[1::2]
        for low_m, high_m in ((west_m, east_m), (south_m, north_m))
    )
    height_m, covered = read_ground(dem, *plane.locate(*np.meshgrid(across_m, up_m)))
    void = np.isnan(height_m)
    if void.all():
        return None
    nearest = ndimage.distance_transform_edt(void, return_distances=False, return_indices=True)
    height_m = ndimage.gaussian_filter(height_m[tuple(nearest)], 1.0)
    return Relief(box, *np.where(covered, [height_m, hillshade(height_m, cell_m)], np.nan))

"""Square cells of ground cut from a raster, round the places that are asked about."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from peloton.base.arrays import Floats
from peloton.base.errors import InputError
from peloton.base.geometry import Plane
from peloton.formats.geo.raster import finest_cell_m, read_ground
from peloton.maps.places import Place

_COARSEST_M = 30.0  # a coarser raster is interpolated to this
_MARGIN_CELLS, _LEAST_MARGIN_M = 150, 500.0  # round the places, or as much as they are apart
_USUAL_SIDE, _LONGEST_SIDE = 1500, 3000  # in cells: before they grow, and if their size is given
_FARTHEST_M = 200_000.0


class Cut(NamedTuple):
    """The heights of a grid's cells, in rows from the north.

    `corner_m` is east and north of the middle of the first cell, on `plane`.
    """

    height_m: Floats
    cell_m: float
    plane: Plane
    corner_m: tuple[float, float]


def cut_ground(path: Path, places: list[Place], cell_m: float | None) -> Cut:
    """Read a raster's heights round some places, in cells of `cell_m` or of a size that suits."""
    lat_deg, lon_deg = np.transpose([(place.lat_deg, place.lon_deg) for place in places])
    for place, covered in zip(places, read_ground([path], lat_deg, lon_deg).covered, strict=True):
        if not covered:
            raise InputError(f"{place.name} is outside {path.name}; check that it is LAT,LON in that order")
    plane = Plane(places[0].lat_deg, places[0].lon_deg)
    points_m = np.array(plane.project(lat_deg, lon_deg))
    apart_m = float(np.ptp(points_m, axis=1).max())
    if apart_m > _FARTHEST_M:
        raise InputError(f"the places are over {_FARTHEST_M / 1000:g} km apart, which is too far for a grid")
    wished_m = cell_m or min(finest_cell_m([path], places[0].lat_deg, places[0].lon_deg), _COARSEST_M)
    margin_m = max(apart_m, _MARGIN_CELLS * wished_m, _LEAST_MARGIN_M)
    side_m = apart_m + 2 * margin_m
    if cell_m and side_m > _LONGEST_SIDE * cell_m:
        raise InputError(
            f"cells of {cell_m:g} m are too many here; give {side_m / _LONGEST_SIDE + 0.05:.1f} m or more"
        )
    cell_m = cell_m or max(wished_m, side_m / _USUAL_SIDE)
    east_m, north_m = (
        cell_m * np.arange(np.floor((axis.min() - margin_m) / cell_m), (axis.max() + margin_m) / cell_m + 1)
        for axis in points_m
    )
    north_m = north_m[::-1]
    height_m, covered = read_ground([path], *plane.locate(*np.meshgrid(east_m, north_m)))
    rows, columns = (np.flatnonzero(covered.any(axis=axis)) for axis in (1, 0))
    if min(len(rows), len(columns)) < 2:
        raise InputError(f"{path}: is under two cells of {cell_m:g} m across; give a smaller --cell")
    corner_m = float(east_m[columns[0]]), float(north_m[rows[0]])
    return Cut(height_m[np.ix_(rows, columns)], cell_m, plane, corner_m)


def slope_deg(cut: Cut) -> Floats:
    """The steepest way down from each cell; NaN in a void and beside one."""
    slope = np.degrees(np.arctan(np.hypot(*np.gradient(cut.height_m, cut.cell_m))))
    return np.where(np.isnan(cut.height_m), np.nan, slope)

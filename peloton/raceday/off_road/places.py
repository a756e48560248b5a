"""How places are written on a grid: `X,Y` in cells, or `LAT,LON` on one that is cut from a raster."""

import re
from typing import TYPE_CHECKING

import numpy as np

from peloton.base.arrays import Floats
from peloton.base.errors import InputError
from peloton.maps.locate import Where
from peloton.maps.places import Place, position
from peloton.routing.graph import Indices
from peloton.routing.grid import Cell

if TYPE_CHECKING:
    from peloton.raceday.off_road.slopes import Cut

_X_Y = re.compile(r"[(\[]? *(-?\d{1,9})(?:\.0*)? *[,; ] *(-?\d{1,9})(?:\.0*)? *[)\]]?")


def spelled(where: Where) -> str:
    """A place as text, however it was given."""
    if isinstance(where, str):
        return where.strip()
    return ",".join(np.format_float_positional(float(number), 7, trim="-") for number in where)


def on_earth(where: Where) -> Place:
    """Read a place as a latitude and longitude."""
    if place := position(spelled(where)):
        return place
    raise InputError(f"{spelled(where)!r} is no position; a raster has no names, so give LAT,LON")


def cell_at(where: Where, cut: "Cut | None") -> Cell:
    """The row and column of a place, which may lie outside the grid."""
    if cut:
        place = on_earth(where)
        east_m, north_m = cut.plane.project(np.array(place.lat_deg), np.array(place.lon_deg))
        row, column = (cut.corner_m[1] - north_m) / cut.cell_m, (east_m - cut.corner_m[0]) / cut.cell_m
        return round(float(row)), round(float(column))
    if found := _X_Y.fullmatch(spelled(where)):
        return int(found[2]), int(found[1])
    raise InputError(f"{spelled(where)!r} is no cell; give X,Y in whole cells from the top left, as 12,30")


def points_of(cells: Indices, cut: "Cut | None") -> Floats:
    """A row of latitude and longitude, or else of X and Y, for each cell."""
    if cut is None:
        return cells[:, ::-1].astype(float)
    east_m, north_m = cut.corner_m[0] + cut.cell_m * cells[:, 1], cut.corner_m[1] - cut.cell_m * cells[:, 0]
    return np.column_stack(cut.plane.locate(east_m, north_m))

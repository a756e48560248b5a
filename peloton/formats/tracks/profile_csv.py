"""CSV courses: distance and height, or latitude, longitude and height."""

from contextlib import suppress
from pathlib import Path

import numpy as np

from peloton.base.arrays import Floats
from peloton.base.errors import InputError
from peloton.formats.common.headings import DEGREES, FEET, KILOMETRES, METRES, MILES, Column
from peloton.formats.common.table import Table, read_table
from peloton.formats.common.times import read_times
from peloton.formats.tracks.device_log import track_of_segments
from peloton.formats.tracks.track import Track, position_fault

_DISTANCES = ("distance", "dist", "cumulativedistance", "totaldistance", "distanz", "distancia", "afstand")
_HEIGHTS = ("height", "elevation", "altitude", "ele", "elev", "alt", "enhancedaltitude", "hohe", "hoogte")
PLACE_COLUMNS = (
    Column("distance", (*_DISTANCES, *KILOMETRES, *MILES), KILOMETRES | METRES | MILES | FEET),
    Column("height", _HEIGHTS, METRES | FEET),
    Column("lat", ("latitude", "lat", "positionlat"), DEGREES),
    Column("lon", ("longitude", "lon", "lng", "long", "positionlong"), DEGREES),
)
_NEED = "a height, and a distance or a position (such as `distance_km,height_m` or `lat,lon,height_m`)"
_SURELY_METRES = 1500.0  # no course has this many kilometres


def read_profile(path: Path) -> Track:
    """Read a course from a table: by its positions if it has them, and else by its distances."""
    table = read_table(
        path,
        (*PLACE_COLUMNS, Column("time", ("timestamp", "datetime", "time"))),
        lambda keys: "height" in keys and ("distance" in keys or keys >= {"lat", "lon"}),
        _NEED,
    )
    height_m, notes = table.numbers("height"), table.notes
    if table.lacks_unit("height"):
        if "distance" in table.headings and table.headings["distance"].unit in MILES | FEET:
            raise table.no_unit("height", "m", "ft")
        table.note_unit("height", "metres")
    if {"lat", "lon"} <= table.headings.keys():
        lat_deg, lon_deg = table.numbers("lat"), table.numbers("lon")
        rows = np.flatnonzero(~np.isnan(lat_deg + lon_deg) & ((lat_deg != 0) | (lon_deg != 0)))
        if rows.size:
            if fault := position_fault(lat_deg[rows], lon_deg[rows]):
                raise table.error(rows[fault[0]], fault[1])
            if lost := len(height_m) - len(rows):
                notes.append(f"left out {lost} of {len(height_m)} rows that have no position")
            line = {"lat_deg": lat_deg[rows], "lon_deg": lon_deg[rows], "height_m": height_m[rows]}
            with suppress(InputError):  # times only tell the order, and a course can do without them
                line["time_s"] = read_times(table.texts("time"), [], table.error)[rows]
            return track_of_segments(path, [line], notes=notes)
        if "distance" not in table.headings:
            raise InputError(f"{path}: no row has a position; export it with latitude and longitude")
    distance_m = _distances_m(table)
    return Track(height_m, distance_m=distance_m, notes=tuple(notes))


def _distances_m(table: Table) -> Floats:
    heading, distance = table.headings["distance"], table.filled("distance")
    if (back := np.flatnonzero(distance[1:] < distance[:-1])).size:
        raise table.error(back[0] + 1, f"{heading.text} goes backwards; it must count up from the start")
    if heading.unit:
        return distance
    height_unit = table.headings["height"].unit
    if distance[-1] > _SURELY_METRES and height_unit not in FEET:
        unit, scale = "metres", 1.0
    elif distance[-1] < _SURELY_METRES / 5 and height_unit in METRES:
        unit, scale = "kilometres", 1000.0
    else:
        raise table.no_unit("distance", "km", "m", "mi")
    table.note_unit("distance", unit)
    return distance * scale

"""A list of places: a table with names, positions or both, or the waypoints of a GPX file."""

import re
from pathlib import Path
from typing import NamedTuple

import numpy as np

from peloton.base.arrays import Floats
from peloton.base.errors import InputError
from peloton.formats.common.files import extension
from peloton.formats.common.headings import DEGREES, Column
from peloton.formats.common.table import Table, read_table
from peloton.formats.tracks.gpx import read_gpx_waypoints
from peloton.formats.tracks.track import position_fault

_COLUMNS = (
    Column("name", ("name", "label", "post")),
    Column("place", ("place", "town", "location", "position")),
    Column("lat", ("latitude", "lat", "y"), DEGREES),
    Column("lon", ("longitude", "lon", "lng", "long", "x"), DEGREES),
    Column("coordinates", ("coordinates", "coords", "latlon", "latlng", "latlong")),
)
_LAT_LON = re.compile(r"\(?([-+]?\d+(?:\.\d*)?) *[,; ] *([-+]?\d+(?:\.\d*)?)\)?")


class Listed(NamedTuple):
    """A place in a list. `where` is a name on the map or `LAT,LON`; without a `name`, it goes by that."""

    where: str
    name: str = ""


def read_places(path: Path) -> tuple[list[Listed], list[str]]:
    """Read a list of places, with notes on how the file was read."""
    return (_waypoints(path), []) if extension(path) == ".gpx" else _rows(path)


def _waypoints(path: Path) -> list[Listed]:
    waypoints = read_gpx_waypoints(path)
    if not waypoints:
        raise InputError(f"{path}: has no waypoints; mark each place with one")
    return [Listed(f"{point.lat_deg:.7f},{point.lon_deg:.7f}", point.name) for point in waypoints]


def _rows(path: Path) -> tuple[list[Listed], list[str]]:
    def enough(keys: set[str]) -> bool:
        return bool(keys & {"name", "place", "coordinates"}) or keys >= {"lat", "lon"}

    table = read_table(path, _COLUMNS, enough, "place, or lat and lon")
    if ("lat" in table.headings) != ("lon" in table.headings):
        raise InputError(f"{path}: has only one of the columns lat and lon; add the other")
    names, places = table.texts("name"), table.texts("place")
    lat_deg, lon_deg = _positions_deg(table)
    if fault := position_fault(np.nan_to_num(lat_deg), np.nan_to_num(lon_deg)):
        raise table.error(*fault)
    listed = []
    for row, (name, place, lat, lon) in enumerate(zip(names, places, lat_deg, lon_deg, strict=True)):
        if np.isnan(lat) != np.isnan(lon) or (np.isnan(lat) and not (place or name)):
            raise table.error(row, "needs a place, or both lat and lon")
        where = place or name if np.isnan(lat) else f"{lat:.7f},{lon:.7f}"
        listed.append(Listed(where, name or place))
    table.note_unknown("name, place, lat and lon")
    return listed, [f"{path}: {note}" for note in table.notes]


def _positions_deg(table: Table) -> Floats:
    """A row of latitudes and one of longitudes, NaN for none. `lat` and `lon` come before `coordinates`."""
    degrees = np.array([table.numbers("lat"), table.numbers("lon")])
    for row, text in enumerate(table.texts("coordinates")):
        if text and np.isnan(degrees[:, row]).all():
            if not (found := _LAT_LON.fullmatch(text)):
                raise table.error(row, f"{text!r:.40} is no position; write LAT,LON in decimal degrees")
            degrees[:, row] = float(found[1]), float(found[2])
    return degrees

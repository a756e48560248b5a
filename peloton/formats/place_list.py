"""A list of places: a table with names, positions or both, or the waypoints of a GPX file."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from peloton.base.errors import InputError
from peloton.formats.files import extension
from peloton.formats.gpx import read_gpx
from peloton.formats.headings import Column
from peloton.formats.table import read_table
from peloton.formats.track import OnlyWaypointsError, position_fault

_DEGREES = {"deg": 1.0, "degrees": 1.0}
_COLUMNS = (
    Column("name", ("name", "label", "post")),
    Column("place", ("place", "town", "location", "position")),
    Column("lat", ("latitude", "lat"), _DEGREES),
    Column("lon", ("longitude", "lon", "lng", "long"), _DEGREES),
)


class Listed(NamedTuple):
    """`where` is a name on the map or `LAT,LON`. Without a `name`, it goes by that."""

    where: str
    name: str = ""


def read_places(path: Path) -> list[Listed]:
    return _waypoints(path) if extension(path) == ".gpx" else _rows(path)


def _waypoints(path: Path) -> list[Listed]:
    try:
        waypoints = read_gpx(path).waypoints
    except OnlyWaypointsError as only:
        waypoints = only.waypoints
    if not waypoints:
        raise InputError(f"{path}: has no waypoints; mark each place with one")
    return [Listed(f"{point.lat_deg:.7f},{point.lon_deg:.7f}", point.name) for point in waypoints]


def _rows(path: Path) -> list[Listed]:
    def enough(keys: set[str]) -> bool:
        return bool(keys & {"name", "place"}) or keys >= {"lat", "lon"}

    table = read_table(path, _COLUMNS, enough, "place, or lat and lon")
    if ("lat" in table.headings) != ("lon" in table.headings):
        raise InputError(f"{path}: has only one of the columns lat and lon; add the other")
    count = len(table.rows)
    names, places = (table.texts(key) if key in table.headings else [""] * count for key in ("name", "place"))
    lat_deg, lon_deg = (
        table.numbers(key) if key in table.headings else np.full(count, np.nan) for key in ("lat", "lon")
    )
    if fault := position_fault(np.nan_to_num(lat_deg), np.nan_to_num(lon_deg)):
        raise table.error(*fault)
    listed = []
    for row, (name, place, lat, lon) in enumerate(zip(names, places, lat_deg, lon_deg, strict=True)):
        if np.isnan(lat) != np.isnan(lon) or (np.isnan(lat) and not (place or name)):
            raise table.error(row, "needs a place, or both lat and lon")
        where = place or name if np.isnan(lat) else f"{lat:.7f},{lon:.7f}"
        listed.append(Listed(where, name or place))
    return listed

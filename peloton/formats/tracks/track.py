"""What a track or profile file holds, before any cleaning."""

from dataclasses import dataclass

import numpy as np

from peloton.base.arrays import Floats
from peloton.base.errors import InputError
from peloton.formats.common.files import File


@dataclass(frozen=True)
class Waypoint:
    """A named place. `kind` is the file's own word for it (a GPX type or symbol), or empty."""

    name: str
    kind: str
    lat_deg: float
    lon_deg: float
    description: str = ""


@dataclass(frozen=True, eq=False)
class Track:
    """Points in riding order, with positions or else distances. A height that is missing is NaN."""

    height_m: Floats
    lat_deg: Floats | None = None
    lon_deg: Floats | None = None
    distance_m: Floats | None = None
    name: str = ""
    waypoints: tuple[Waypoint, ...] = ()
    notes: tuple[str, ...] = ()


class OnlyWaypointsError(InputError):
    """A file that says where a course goes, but not by which roads."""

    def __init__(self, path: File, waypoints: list[Waypoint]) -> None:
        super().__init__(f"{path}: holds no track or route, only waypoints; give --map to join them by road")
        self.waypoints = tuple(waypoints)


def rounded_points(track: Track) -> list[tuple[float, float, float]]:
    """Latitude, longitude and height as files give them: to a centimetre."""
    assert track.lat_deg is not None and track.lon_deg is not None
    columns = track.lat_deg.round(7), track.lon_deg.round(7), track.height_m.round(2)
    return list(zip(*(column.tolist() for column in columns), strict=True))


def position_fault(lat_deg: Floats, lon_deg: Floats) -> tuple[int, str] | None:
    """The index of the first position that is not on Earth, and what is wrong with it."""
    wrong = np.flatnonzero(~((np.abs(lat_deg) <= 90) & (np.abs(lon_deg) <= 180)))
    if not wrong.size:
        return None
    at = int(wrong[0])
    if abs(lat_deg[at]) <= 90:
        return at, f"longitude {lon_deg[at]:g} is outside -180 to 180; positions must be in degrees (WGS 84)"
    return at, (
        f"latitude {lat_deg[at]:g} is outside -90 to 90; "
        "check that positions are in degrees, and whether lat and lon are swapped"
    )

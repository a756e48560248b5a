"""What a track or profile file holds, before any cleaning: a line, or only the places to pass."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from peloton.base.arrays import Floats
from peloton.base.errors import InputError
from peloton.base.geometry import steps_m
from peloton.formats.common.files import File, extension, read_text

_SPARSE_M = 1500.0  # a track whose points are usually this far apart only says what to pass
_LIST_MARK = re.compile(r"^(?:[-*•]|\d{1,3}[.)])\s+")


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


@dataclass(frozen=True)
class Itinerary:
    """The places that a course passes, each a name, or a latitude and a longitude."""

    places: tuple[str | tuple[float, float], ...]
    waypoints: tuple[Waypoint, ...] = ()


def read_itinerary(path: Path, read_track: Callable[[Path], Track]) -> Itinerary | Track:
    """Read a list of names, a file of waypoints or a very sparse track as places; else a track."""
    if extension(path) == ".txt":
        lines = [_LIST_MARK.sub("", line.strip()).strip('",; \t') for line in read_text(path).splitlines()]
        names = [line for line in lines if line and not line.startswith("#")]
        mostly_words = 2 * sum(name[0].isalpha() for name in names) > len(names)
        if mostly_words or not re.search(r"[^\W\d]", "".join(names)):  # or only positions, with no header
            return Itinerary(tuple(names))
    try:
        track = read_track(path)
    except OnlyWaypointsError as error:
        return Itinerary(tuple((place.lat_deg, place.lon_deg) for place in error.waypoints), error.waypoints)
    if track.lat_deg is None or track.lon_deg is None or len(track.lat_deg) < 2:
        return track
    if np.median(steps_m(track.lat_deg, track.lon_deg)) < _SPARSE_M:
        return track
    return Itinerary(tuple(zip(track.lat_deg.tolist(), track.lon_deg.tolist(), strict=True)), track.waypoints)

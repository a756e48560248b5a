"""Files that list the places of a course, and leave the roads between them to a map."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from peloton.base.geometry import steps_m
from peloton.formats.common.files import extension, read_text
from peloton.formats.tracks.track import OnlyWaypointsError, Track, Waypoint

_SPARSE_M = 1500.0  # a track whose points are usually this far apart only says what to pass
_LIST_MARK = re.compile(r"^(?:[-*•]|\d{1,3}[.)])\s+")


@dataclass(frozen=True)
class Itinerary:
    """Each place is a name, or a latitude and a longitude."""

    places: tuple[str | tuple[float, float], ...]
    waypoints: tuple[Waypoint, ...] = ()


def read_itinerary(path: Path, read_track: Callable[[Path], Track]) -> Itinerary | Track:
    """A text file of names, a file of waypoints or a very sparse track; anything else is a track."""
    if extension(path) == ".txt":
        lines = [_LIST_MARK.sub("", line.strip()).strip('",; \t') for line in read_text(path).splitlines()]
        names = [line for line in lines if line and not line.startswith("#")]
        if 2 * sum(name[0].isalpha() for name in names) > len(names) or not re.search(
            r"[^\W\d]", "".join(names)
        ):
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

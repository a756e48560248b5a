"""Garmin's Training Center XML: activities and courses."""

from contextlib import suppress

import numpy as np
from lxml import etree

from peloton.base.errors import InputError
from peloton.formats.common.files import File
from peloton.formats.common.times import read_times
from peloton.formats.common.xml import Document, local_name, text_of
from peloton.formats.tracks.device_log import Log, log_of_segments, on_earth
from peloton.formats.tracks.track import Waypoint

_PLACE = {"latitudedegrees": "lat_deg", "longitudedegrees": "lon_deg"}
_CHANNELS = _PLACE | {
    "time": "time_s",
    "altitudemeters": "height_m",
    "distancemeters": "distance_m",
    "speed": "speed_mps",
    "watts": "power_w",
    "heartratebpm": "heart_rate_bpm",
    "cadence": "cadence_rpm",
}


def read_tcx(path: File) -> Log:
    """Read the activities of a TCX file, or else its course."""
    document = Document(path, "TCX", "trainingcenterdatabase", salvage=True)
    root = document.root
    course = root.find("{*}Courses/{*}Course")
    tracks = list(root.iter("{*}Track"))
    recorded = [track for track in tracks if next(track.iterancestors("{*}Course"), None) is None]
    planned = course is not None and not recorded
    tracks = tracks if planned else recorded
    return log_of_segments(
        path,
        [document.channels(document.whole(track.iter("{*}Trackpoint")), _CHANNELS) for track in tracks],
        name=text_of(course, "{*}Name") if planned else "",
        sport=list(map(_sport, tracks)),
        planned=planned,
        waypoints=_waypoints(document),
        notes=document.notes,
        lap_starts_s=_lap_starts_s(root),
    )


def _lap_starts_s(root: etree._Element) -> list[float]:
    """None at all unless each can be read, as the others would have the wrong numbers."""
    stamps = [stamp for lap in root.iter("{*}Lap") if (stamp := lap.get("StartTime", "").strip())]
    with suppress(InputError):
        starts_s = read_times(stamps, [], lambda _, fault: InputError(fault))
        if not np.isnan(starts_s).any():
            return list(starts_s.tolist())
    return []


def _sport(track: etree._Element) -> str:
    """In a multisport session, the track of a transition lies outside every activity."""
    holder = next(track.iterancestors("{*}Activity", "{*}Transition"), None)
    if holder is None:
        return ""
    return str(holder.get("Sport", "")) if (tag := local_name(holder.tag)) == "activity" else tag


def _waypoints(document: Document) -> list[Waypoint]:
    points = document.whole(document.root.iter("{*}CoursePoint"))
    places = document.channels(points, _PLACE)
    lat_deg, lon_deg = (places.get(channel, np.zeros(len(points))) for channel in _PLACE.values())
    return [
        Waypoint(text_of(point, "{*}Name"), text_of(point, "{*}PointType"), lat, lon)
        for point, lat, lon in zip(points, lat_deg, lon_deg, strict=True)
        if on_earth(lat, lon)
    ]

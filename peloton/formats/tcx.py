"""Garmin's Training Center XML: activities and courses."""

import numpy as np

from peloton.formats.files import File
from peloton.formats.log import Log, log_of_segments, on_earth
from peloton.formats.markup import Document, text_of
from peloton.formats.track import Waypoint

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
    document = Document(path, "TCX", "trainingcenterdatabase", salvage=True)
    root = document.root
    activity, course = root.find(".//{*}Activity"), root.find("{*}Courses/{*}Course")
    tracks = (document.whole(track.iter("{*}Trackpoint")) for track in root.iter("{*}Track"))
    return log_of_segments(
        path,
        [document.channels(points, _CHANNELS) for points in tracks],
        name="" if course is None else text_of(course, "{*}Name"),
        sport="" if activity is None else activity.get("Sport", ""),
        planned=activity is None and course is not None,
        waypoints=_waypoints(document),
        notes=document.notes,
    )


def _waypoints(document: Document) -> list[Waypoint]:
    points = document.whole(document.root.iter("{*}CoursePoint"))
    places = document.channels(points, _PLACE)
    lat_deg, lon_deg = (places.get(channel, np.zeros(len(points))) for channel in _PLACE.values())
    return [
        Waypoint(
            text_of(points[at], "{*}Name"), text_of(points[at], "{*}PointType"), lat_deg[at], lon_deg[at]
        )
        for at in np.flatnonzero(on_earth(lat_deg, lon_deg))
    ]

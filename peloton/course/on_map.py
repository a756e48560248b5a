"""Which roads of a map a course uses."""

from dataclasses import dataclass

import numpy as np

from peloton.base.arrays import Floats
from peloton.base.errors import InputError
from peloton.base.geometry import along_m
from peloton.base.text import area
from peloton.course.course import Course
from peloton.maps.locate import coverage
from peloton.maps.match import Match, match_track
from peloton.maps.roadmap import RoadMap
from peloton.maps.trace import Trace

_LEAST_SHARE = 0.02  # of a track; with less than this on the map, the map is of somewhere else


@dataclass(frozen=True, eq=False)
class Footprint:
    """The edges under a course, in riding order, once for every pass.

    Piece `i` of `trace` is ridden from `from_m[i]` to `to_m[i]` of the course. Where the course leaves the
    map, one piece does not lead on to the next.
    """

    trace: Trace
    from_m: Floats
    to_m: Floats


def footprint(roadmap: RoadMap, course: Course) -> Footprint:
    """Find the edges of a map that a course runs along."""
    road = course.route.road
    if not road.located:
        raise InputError(f"{course.name} is a profile with no positions, so it is on no map")
    matches = matched_stretches(roadmap, road.lat_deg, road.lon_deg)
    ends_m = [np.interp(one.trace.distance_m, one.distance_m, road.distance_m[one.fixes]) for one in matches]
    columns = zip(*((one.trace.edges, one.trace.start_m, one.trace.end_m) for one in matches), strict=True)
    edges, start_m, end_m = map(np.concatenate, columns)
    from_m, to_m = (np.concatenate([at_m[part] for at_m in ends_m]) for part in (slice(-1), slice(1, None)))
    return Footprint(Trace(edges, start_m, end_m), from_m, to_m)


def matched_stretches(roadmap: RoadMap, lat_deg: Floats, lon_deg: Floats) -> list[Match]:
    """Match a track to the map, and refuse it if next to none of it is on a road."""
    matches, track_m = match_track(roadmap.prepared, lat_deg, lon_deg), along_m(lat_deg, lon_deg)
    if sum(np.ptp(track_m[match.fixes]) for match in matches) <= _LEAST_SHARE * track_m[-1]:
        raise InputError(
            f"the course follows no road of the map: it needs {area(lat_deg, lon_deg)}, "
            f"and {coverage(roadmap.network)}"
        )
    return matches

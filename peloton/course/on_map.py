"""Which roads of a map a course uses."""

from functools import lru_cache

import numpy as np

from peloton.base.arrays import Floats
from peloton.base.errors import InputError
from peloton.base.geometry import along_m
from peloton.base.text import area
from peloton.course.course import Course
from peloton.course.footprint import Footprint
from peloton.course.road import Road
from peloton.maps.cache import PreparedMap
from peloton.maps.locate import coverage
from peloton.maps.match import Match, match_track
from peloton.maps.roadmap import RoadMap

_LEAST_SHARE = 0.02  # of a track; with less than this on the map, the map is of somewhere else


def footprint(roadmap: RoadMap, course: Course, *, with_neutral: bool = False) -> Footprint:
    """Find the edges of a map that a course runs along. Its neutral section lies at negative distances.

    A course that was laid on this map knows them already. Any other is matched to it, once.
    """
    road, own = course.route.road, course.surroundings.roadmap
    if not road.located:
        raise InputError(f"{course.name} is a profile with no positions, so it is on no map")

    def under(road: Road) -> Footprint:
        laid_here = own is not None and own.prepared is roadmap.prepared
        return road.under if road.under and laid_here else _matched(roadmap.prepared, road)

    if with_neutral and course.neutral:
        return Footprint.joined([under(course.neutral).moved(-course.neutral.length_m), under(road)])
    return under(road)


@lru_cache(maxsize=2)
def _matched(prepared: PreparedMap, road: Road) -> Footprint:
    parts = []
    for match in matched_stretches(prepared, road.lat_deg, road.lon_deg):
        at_m = np.interp(match.trace.distance_m, match.distance_m, road.distance_m[match.fixes])
        parts.append(Footprint(match.trace, at_m[:-1], at_m[1:]))
    return Footprint.joined(parts)


def matched_stretches(prepared: PreparedMap, lat_deg: Floats, lon_deg: Floats) -> list[Match]:
    """Match a track to the map, and refuse it if next to none of it is on a road."""
    matches, track_m = match_track(prepared, lat_deg, lon_deg), along_m(lat_deg, lon_deg)
    if sum(np.ptp(track_m[match.fixes]) for match in matches) <= _LEAST_SHARE * track_m[-1]:
        raise InputError(
            f"the course follows no road of the map: it needs {area(lat_deg, lon_deg)}, "
            f"and {coverage(prepared.network)}"
        )
    return matches

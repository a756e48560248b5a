"""What a map adds to a course: the bends of real roads, and the names of climbs."""

from dataclasses import replace

import numpy as np

from peloton.base.arrays import Floats
from peloton.base.geometry import along_m
from peloton.base.text import at_km
from peloton.course.build.line import Centreline, centreline_of_trace
from peloton.course.climbs import Climb
from peloton.course.course import Course
from peloton.course.footprint import Footprint
from peloton.course.on_map import matched_stretches
from peloton.maps.roadmap import RoadMap

_NOTED_GAP_M = 200.0
_SUMMIT_M = 400.0  # a climb takes the name of a place this near its top


def onto_roads(
    roadmap: RoadMap, lat_deg: Floats, lon_deg: Floats
) -> tuple[Centreline, Floats, Footprint, list[str]]:
    """Put a track onto the roads that it followed.

    Returns the line, the distance along it to each point of the track, the roads under it, and notes.
    """
    matches, track_m = matched_stretches(roadmap.prepared, lat_deg, lon_deg), along_m(lat_deg, lon_deg)
    starts = [0, *(match.fixes[-1] + 1 for match in matches)]
    stops = [*(match.fixes[0] for match in matches), len(lat_deg)]
    parts = [Centreline.plain(lat_deg[: stops[0]], lon_deg[: stops[0]])]
    for match, start, stop in zip(matches, starts[1:], stops[1:], strict=True):
        parts.append(centreline_of_trace(roadmap.network, match.trace))
        parts.append(Centreline.plain(lat_deg[start:stop], lon_deg[start:stop]))
    line = Centreline(*map(np.concatenate, zip(*parts, strict=True)))
    line_m = along_m(line.lat_deg, line.lon_deg)

    firsts_m = line_m[np.cumsum([len(part.lat_deg) for part in parts])[:-1:2]]
    fixes_m = [first_m + match.distance_m for first_m, match in zip(firsts_m, matches, strict=True)]
    fixes = np.concatenate([[0], *(match.fixes for match in matches), [-1]])
    known_m = np.maximum.accumulate(np.concatenate([[0], *fixes_m, line_m[-1:]]))
    ends_m = np.concatenate([[0], *(at_m[[0, -1]] for at_m in fixes_m), line_m[-1:]]).reshape(-1, 2)
    gaps_m = ends_m[np.ptp(ends_m, axis=1) > _NOTED_GAP_M]
    note = f"{np.diff(gaps_m).sum() / 1000:.1f} km follow no road of the map and are kept as drawn"
    notes = [f"{note}, from {at_km(gaps_m[:, 0])}"] if len(gaps_m) else []
    laid = zip(matches, fixes_m, strict=True)
    under = Footprint.joined([Footprint.along(match.trace, at_m[0], at_m[-1]) for match, at_m in laid])
    return line, np.interp(track_m, track_m[fixes], known_m), under, notes


def name_climbs(roadmap: RoadMap, course: Course) -> Course:
    """Name each nameless climb after a pass at its top, or else a village."""
    road, nearest = course.route.road, roadmap.prepared.gazetteer.nearest

    def named(climb: Climb) -> Climb:
        top = round(climb.end_m / road.distance_m[1])
        near = road.lat_deg[top], road.lon_deg[top], _SUMMIT_M
        place = nearest(*near, ("pass",)) or nearest(*near, ("town", "village", "hamlet"))
        return replace(climb, name=climb.name or (place.name if place else None))

    return replace(course, climbs=tuple(map(named, course.climbs)))

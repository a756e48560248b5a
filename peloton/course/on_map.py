"""Courses on a map: a track put onto its roads, and the roads that a course uses."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from peloton.base.arrays import Floats
from peloton.base.errors import InputError
from peloton.base.geometry import along_m
from peloton.base.text import area, at_km
from peloton.course.climbs import Climb
from peloton.course.course import Course
from peloton.course.road import Centreline, Road, road_of_line
from peloton.maps.locate import coverage
from peloton.maps.match import Match, match_track
from peloton.maps.network import Network
from peloton.maps.roadmap import RoadMap
from peloton.maps.trace import Trace

_LEAST_SHARE = 0.02  # of a track; with less than this on the map, the map is of somewhere else
_NOTED_GAP_M = 200.0
_SUMMIT_M = 400.0  # a climb takes the name of a place this near its top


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
    road = course.route.road
    if not road.located:
        raise InputError(f"{course.name} is a profile with no positions, so it is on no map")
    matches = _matches(roadmap, road.lat_deg, road.lon_deg)
    ends_m = [np.interp(one.trace.distance_m, one.distance_m, road.distance_m[one.fixes]) for one in matches]
    columns = zip(*((one.trace.edges, one.trace.start_m, one.trace.end_m) for one in matches), strict=True)
    edges, start_m, end_m = map(np.concatenate, columns)
    from_m, to_m = (np.concatenate([at_m[part] for at_m in ends_m]) for part in (slice(-1), slice(1, None)))
    return Footprint(Trace(edges, start_m, end_m), from_m, to_m)


def centreline_of_trace(network: Network, trace: Trace) -> Centreline:
    line = trace.line(network)
    roads = network.roads[trace.edges[line.piece] // 2]
    aloft = roads["tunnel"] | roads["bridge"]
    return Centreline(line.lat_deg, line.lon_deg, roads["width_m"].astype(float), roads["surface"], aloft)


def road_of_trace(network: Network, trace: Trace, dem: Sequence[Path]) -> tuple[Road, list[str]]:
    """The road and notes on it. With no raster it is level."""
    level = None if dem else (trace.distance_m[[0, -1]], np.zeros(2))
    road, notes = road_of_line(centreline_of_trace(network, trace), dem, level)
    return road, notes if dem else ["the course is level; give it heights with --dem"]


def onto_roads(roadmap: RoadMap, lat_deg: Floats, lon_deg: Floats) -> tuple[Centreline, Floats, list[str]]:
    """A track with the bends of the roads that it followed, the distance to each of its points, and notes."""
    matches, track_m = _matches(roadmap, lat_deg, lon_deg), along_m(lat_deg, lon_deg)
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
    return line, np.interp(track_m, track_m[fixes], known_m), notes


def name_climbs(roadmap: RoadMap, course: Course) -> Course:
    """Climbs that have no name take that of a pass at the top, or else of a village."""
    road, nearest = course.route.road, roadmap.atlas.gazetteer.nearest

    def named(climb: Climb) -> Climb:
        top = round(climb.end_m / road.distance_m[1])
        near = road.lat_deg[top], road.lon_deg[top], _SUMMIT_M
        place = nearest(*near, ("pass",)) or nearest(*near, ("town", "village", "hamlet"))
        return replace(climb, name=climb.name or (place.name if place else None))

    return replace(course, climbs=tuple(map(named, course.climbs)))


def _matches(roadmap: RoadMap, lat_deg: Floats, lon_deg: Floats) -> list[Match]:
    matches, track_m = match_track(roadmap.atlas, lat_deg, lon_deg), along_m(lat_deg, lon_deg)
    if sum(np.ptp(track_m[match.fixes]) for match in matches) <= _LEAST_SHARE * track_m[-1]:
        raise InputError(
            f"the course follows no road of the map: it needs {area(lat_deg, lon_deg)}, "
            f"and {coverage(roadmap.network)}"
        )
    return matches

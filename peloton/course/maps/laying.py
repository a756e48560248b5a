"""Courses on a map: a track put onto its roads, a way through towns, and the roads that a course uses."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path

import numpy as np

from peloton.base.errors import InputError
from peloton.base.geodesy import Floats, along_m, apart_m
from peloton.course.climbs import Climb
from peloton.course.course import Course
from peloton.course.maps.head_on import WORTH_AVOIDING_M, HeadOn
from peloton.course.maps.journey import NoRouteError
from peloton.course.maps.locating import Where, coverage, find_place, find_spot
from peloton.course.maps.matching import Match, match_track
from peloton.course.maps.modes import Mode
from peloton.course.maps.network import Network, Spot
from peloton.course.maps.places import Place
from peloton.course.maps.planner import Planner, Stop
from peloton.course.maps.roadmap import RoadMap
from peloton.course.maps.trace import Trace
from peloton.course.notes import area, places
from peloton.course.road import Centreline, Road, road_of_line

MAX_PLACES = 500

_LEAST_SHARE = 0.02  # of a track; with less than this on the map, the map is of somewhere else
_NOTED_GAP_M = 200.0
_TOWN_M = 600.0  # from its centre
_SHORT_CUT_M = 150.0  # of new road, that may be taken to spare a loop in a town
# Estimates: how much dearer a road is made that is ridden both ways, and the share of it that may remain
_HEAD_ON_FACTOR, _HEAD_ON_LEFT = 3.0, 0.25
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
    road = course._route.road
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
        parts.append(centreline_of_trace(roadmap._network, match.trace))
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
    notes = [f"{note}, from {places(gaps_m[:, 0])}"] if len(gaps_m) else []
    return line, np.interp(track_m, track_m[fixes], known_m), notes


def through_places(roadmap: RoadMap, wheres: Sequence[Where]) -> tuple[Trace, list[Place]]:
    """The roads that best suit a race, from each place to the next."""
    if not 2 <= len(wheres) <= MAX_PLACES:
        raise InputError(f"a course needs from 2 to {MAX_PLACES} places, not {len(wheres)}")
    stops = [find_place(roadmap._atlas, where) for where in wheres]
    spots = [find_spot(roadmap._atlas, stop, Mode.BIKE) for stop in stops]
    planner = roadmap._planner(Mode.BIKE, "race")
    if trace := planner.trace(spots):
        towns = [stop for stop in stops[1:-1] if stop.kind not in ("", "pass", "street")]
        return _not_head_on(planner, spots, towns, _through_towns(planner, trace, towns)), stops
    at = next((at for at, pair in enumerate(pairwise(spots)) if not planner.trace(pair)), 0)
    raise NoRouteError(f"no route for a road bicycle from {stops[at].name} to {stops[at + 1].name}")


def name_climbs(roadmap: RoadMap, course: Course) -> Course:
    """Climbs that have no name take that of a pass at the top, or else of a village."""
    road, nearest = course._route.road, roadmap._atlas.gazetteer.nearest

    def named(climb: Climb) -> Climb:
        top = round(climb.end_m / road.distance_m[1])
        near = road.lat_deg[top], road.lon_deg[top], _SUMMIT_M
        place = nearest(*near, ("pass",)) or nearest(*near, ("town", "village", "hamlet"))
        return replace(climb, name=climb.name or (place.name if place else None))

    return replace(course, climbs=tuple(map(named, course.climbs)))


def _matches(roadmap: RoadMap, lat_deg: Floats, lon_deg: Floats) -> list[Match]:
    matches, track_m = match_track(roadmap._atlas, lat_deg, lon_deg), along_m(lat_deg, lon_deg)
    if sum(np.ptp(track_m[match.fixes]) for match in matches) <= _LEAST_SHARE * track_m[-1]:
        raise InputError(
            f"the course follows no road of the map: it needs {area(lat_deg, lon_deg)}, "
            f"and {coverage(roadmap._network)}"
        )
    return matches


def _not_head_on(planner: Planner, spots: list[Spot], towns: list[Place], trace: Trace) -> Trace:
    """A race does not come back the way it went, if another road spares it most of that."""
    met = HeadOn(planner.network, trace)
    if met.length_m < WORTH_AVOIDING_M:
        return trace
    for edges in met.sides:
        costs = planner.edge_cost[edges]
        planner.set_costs(edges, _HEAD_ON_FACTOR * costs)
        try:
            other = _through_towns(planner, planner.trace(spots) or trace, towns)
        finally:
            planner.set_costs(edges, costs)
        if HeadOn(planner.network, other).length_m < _HEAD_ON_LEFT * met.length_m:
            return other
    return trace


def _through_towns(planner: Planner, trace: Trace, towns: list[Place]) -> Trace:
    """A race passes through a town; it does not ride in to the middle and out again, but at a road's end."""
    for town in towns:
        starts = np.column_stack(planner.network.locate(trace.edges, trace.start_m))
        inside = apart_m(starts[:, 0], starts[:, 1], town.lat_deg, town.lon_deg) < _TOWN_M
        inside[0] = False
        for enters, leaves in np.flatnonzero(np.diff(inside, append=False)).reshape(-1, 2)[::-1].tolist():
            first, last = (Stop(int(trace.edges[at]), float(trace.end_m[at])) for at in (enters, leaves))
            direct = planner.trace([first, last]) or trace[enters + 1 : leaves + 1]
            new_m = direct.length_m[~np.isin(direct.edges, trace.edges[enters : leaves + 1])].sum()
            across_m = apart_m(*planner.network.locate(first.edge, 0.0), *planner.network.locate(*last))
            if new_m < _SHORT_CUT_M < across_m:
                trace = Trace.joined([trace[: enters + 1], direct, trace[leaves + 1 :]])
    return trace

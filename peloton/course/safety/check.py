"""All the hazards of a course, each place once."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from peloton.base.arrays import Points, joined_runs
from peloton.base.geometry import Plane
from peloton.base.text import KMH_PER_MPS, length
from peloton.course.course import Course
from peloton.course.footprint import Footprint
from peloton.course.grid import RoadGrid
from peloton.course.on_map import footprint
from peloton.course.passing import Passing
from peloton.course.road import STEP_M
from peloton.course.safety.at_speed import approach_mps, narrowings, sharp_bends
from peloton.course.safety.finish import STRAIGHT_M, Obstacle, bends, stretches_of
from peloton.course.safety.hazard import Hazard
from peloton.course.safety.meetings import meetings
from peloton.maps.network import Network

# All of these are estimates.
_HEAD_KMH, _TAIL_KMH = 45.0, 30.0  # as far apart as the first and the last rider of a hard club race
_AT_SPEED_KMH = 40.0
_DARK_M = 60.0  # daylight reaches through a shorter tunnel
_ONE_RAILWAY_M = 50.0
_RAMP_M = 20.0  # either side of a bridge or a tunnel, where the road is still not level with another
_PROBES = 30  # points of one hazard that are looked for on another
_SAME_PLACE_M, _SHORTEST_LAP_M = 15.0, 300.0


def find_hazards(course: Course, days: Sequence[Passing] = ()) -> list[Hazard]:
    """Find what makes a course unsafe, in riding order. Tunnels, rails and roundabouts need its map.

    `days` tell when the head and the tail of the race pass. With none, a well spread field is supposed.
    """
    road, grid, roadmap = course.route.road, course.grid, course.surroundings.roadmap
    days = days or [Passing.steady(road.length_m, _HEAD_KMH / KMH_PER_MPS, _TAIL_KMH / KMH_PER_MPS)]
    found = [*sharp_bends(grid), *_fast(grid, narrowings(road))]
    obstacles, level = [*bends(road)], np.zeros(len(grid.distance_m), np.int8)
    if roadmap and road.located:
        network, under = roadmap.network, footprint(roadmap, course)
        whole = footprint(roadmap, course, with_neutral=True)
        found += [*_tunnels(network, whole), *_level_crossings(network, whole)]
        obstacles += stretches_of("roundabout", network, under)
        for trait, storey in (("bridge", 1), ("tunnel", -1)):
            for from_m, to_m, _ in stretches_of(trait, network, under):
                level[slice(*np.searchsorted(grid.distance_m, [from_m - _RAMP_M, to_m + _RAMP_M]))] = storey
    found += [*meetings(grid, days, level), *_finish(grid, obstacles)]
    return _each_once(course, sorted(found, key=lambda hazard: hazard.distance_m))


def new_hazards(course: Course, old: Course) -> list[Hazard]:
    """The hazards of a changed course that the old one does not have."""
    known = [(one.kind, _Place.of(old, one, old.plane)) for one in find_hazards(old)]
    found = [(one, _Place.of(course, one, old.plane)) for one in find_hazards(course)]
    return [
        one
        for one, place in found
        if not any(kind == one.kind and there.holds(place, either_way=one.serious) for kind, there in known)
    ]


def _fast(grid: RoadGrid, hazards: Iterable[Hazard]) -> Iterator[Hazard]:
    for hazard in hazards:
        speed_kmh = np.interp(hazard.distance_m, grid.distance_m, approach_mps(grid)) * KMH_PER_MPS
        if speed_kmh >= _AT_SPEED_KMH:
            yield replace(hazard, text=f"{hazard.text}, at {speed_kmh:.0f} km/h")


def _tunnels(network: Network, under: Footprint) -> Iterator[Hazard]:
    for from_m, to_m, _ in stretches_of("tunnel", network, under):
        roads = network.roads[under.between(from_m, to_m).trace.edges // 2]
        if to_m - from_m > _DARK_M and not roads["lit"].all():
            doubt = "unlit" if roads["unlit"].any() else "which the map does not show as lit"
            yield Hazard("tunnel", from_m, to_m, f"Tunnel of {length(to_m - from_m)}, {doubt}")


def _level_crossings(network: Network, under: Footprint) -> Iterator[Hazard]:
    tracks = [(round(one.from_m), round(one.to_m)) for one in stretches_of("level_crossing", network, under)]
    for from_m, to_m in joined_runs(tracks, _ONE_RAILWAY_M):
        name = network.name(under.between(from_m - 1, to_m + 1).trace.edges[0] // 2)
        yield Hazard(
            "level_crossing", float(from_m), float(to_m), "Level crossing" + f" on {name}" * bool(name)
        )


def _finish(grid: RoadGrid, obstacles: list[Obstacle]) -> Iterator[Hazard]:
    """A roundabout is told before the bends that it is made of."""
    line_m = float(grid.distance_m[-1])
    if late := [one for one in obstacles if one.to_m > line_m - STRAIGHT_M]:
        from_m, to_m, name = max(late, key=lambda one: (one.name == "roundabout", one.to_m))
        where = f"{length(line_m - to_m)} after" if line_m - to_m >= grid.step_m else "in"
        yield Hazard(
            "finish", from_m, to_m, f"The finish is {where} a {name}; {STRAIGHT_M:g} m should be straight"
        )


class _Place(NamedTuple):
    """The road under a hazard, as points every few metres, and the way in which it is ridden."""

    points_m: Points
    ahead: Points

    @classmethod
    def of(cls, course: Course, hazard: Hazard, plane: Plane) -> "_Place":
        road = course.whole_road
        at_m = np.arange(hazard.distance_m - STEP_M, hazard.end_m + 2 * STEP_M, STEP_M)
        east_m, north_m = plane.project(
            *(np.interp(at_m, road.distance_m, axis) for axis in (road.lat_deg, road.lon_deg))
        )
        return cls(east_m + 1j * north_m, np.gradient(east_m + 1j * north_m))

    def holds(self, other: "_Place", *, either_way: bool) -> bool:
        """Whether any of another lies on this road."""
        probes = slice(None, None, len(other.points_m) // _PROBES + 1)
        near = np.abs(self.points_m[:, None] - other.points_m[probes]) < _SAME_PLACE_M
        same_way = (self.ahead[:, None] * other.ahead[probes].conj()).real > 0
        return bool(np.any(near & (same_way | either_way)))


def _each_once(course: Course, hazards: list[Hazard]) -> list[Hazard]:
    """One that a later lap meets again joins the first. A bend or a narrowing is another on the way back."""
    firsts: list[tuple[Hazard, _Place]] = []
    for hazard in hazards:
        place = _Place.of(course, hazard, course.plane)
        for at, (first, there) in enumerate(firsts):
            lap_on = first.kind == hazard.kind and hazard.distance_m > first.end_m + _SHORTEST_LAP_M
            if lap_on and there.holds(place, either_way=hazard.serious):
                passed_m = max((first.distance_m, *first.again_m)) + first.end_m - first.distance_m
                again_m = [hazard.distance_m] * (hazard.distance_m > passed_m + _SHORTEST_LAP_M)
                firsts[at] = replace(first, again_m=(*first.again_m, *again_m)), there
                break
        else:
            firsts.append((hazard, place))
    return [hazard for hazard, _ in firsts]

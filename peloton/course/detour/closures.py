"""Roads that are shut on race day, and where a course runs into them."""

import datetime
import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from peloton.base.errors import InputError, require_range
from peloton.course.course import Course
from peloton.course.diversion import KeptClosure, ShutStretch
from peloton.course.footprint import Footprint
from peloton.course.on_map import footprint
from peloton.formats.common.times import seconds_between
from peloton.formats.racing.closure_text import ClosureText
from peloton.maps.locate import NEAR_M, Span, find_place, find_spans
from peloton.maps.modes import EVERYONE, Mode
from peloton.maps.network import Network
from peloton.maps.roadmap import RoadMap

MOST_CLOSURES = 100

# For a stretch of the course: when the first rider gets to its start, and when the last has left its end
Occupied = Callable[[float, float], tuple[float, float]]

_WIDEST_AREA_M = 20_000.0
_MOVED_M = 20.0  # a new download of a map may have moved a road so far
_MIDNIGHT = datetime.time()
_JUNCTION_M = 8.0  # a road that is shut this near a junction blocks the junction


@dataclass(frozen=True)
class ClosedRoad:
    """Stretches of a map that are shut to `modes`, from `from_s` until `until_s` of the race clock."""

    name: str
    spans: tuple[Span, ...]
    modes: Mode = EVERYONE
    from_s: float = -math.inf
    until_s: float = math.inf
    start: datetime.time | None = None

    @property
    def all_day(self) -> bool:
        """Whether it has no hours."""
        return self.from_s == -math.inf and self.until_s == math.inf


class Block(NamedTuple):
    """Where a closure cuts the course: from `from_m` to `to_m`, on these pieces of its footprint."""

    closure: ClosedRoad
    first: int
    last: int
    from_m: float
    to_m: float


def roadmap_of(course: Course) -> RoadMap:
    """The map that a course was loaded with, which it must have."""
    if course.surroundings.roadmap is None:
        raise InputError("this needs the roads round the course; give an OpenStreetMap extract with --map")
    return course.surroundings.roadmap


def closed_road(
    text: ClosureText, course: Course, under: Footprint, start: datetime.time | None
) -> ClosedRoad:
    """Find on the map the closure that a user typed.

    `under` is the footprint of the course, and `start` the time of day at which the race clock is 0.
    """
    roadmap, modes = roadmap_of(course), Mode.parse(text.modes) if text.modes else EVERYONE
    if text.stretch_m:
        require_on_course(text, course)
        name, spans = _stretch(roadmap.network, under, text.place, *text.stretch_m)
    elif text.radius_m is not None:
        name, spans = _area(roadmap, text.place, text.radius_m)
    else:
        name, spans = _point_or_street(roadmap, under, text.place, modes)
    return ClosedRoad(name, spans, modes, *text.hours_s(start), start if text.starts or text.ends else None)


def keeping(course: Course, closures: Iterable[ClosedRoad]) -> Course:
    """The course with these closures added, to go with it to every command and file."""
    kept = (_kept(roadmap_of(course).network, closure) for closure in closures)
    return replace(course, closures=tuple(dict.fromkeys((*course.closures, *kept))))


def closures_of(course: Course, roadmap: RoadMap, start: datetime.time | None) -> list[ClosedRoad]:
    """Find on a map the closures that a course keeps. `start` is the race's time of day, if known."""
    closures = []
    for kept in course.closures:
        later_s = (
            0.0 if start is None or kept.start_s is None else seconds_between(_MIDNIGHT, start) - kept.start_s
        )
        from_s = -math.inf if kept.from_s is None else kept.from_s - later_s
        until_s = math.inf if kept.until_s is None else kept.until_s - later_s
        spans = tuple(span for stretch in kept.stretches for span in _spans_at(roadmap, stretch))
        closures.append(ClosedRoad(kept.name, spans, Mode.parse(kept.modes), from_s, until_s))
    return closures


def _kept(network: Network, closure: ClosedRoad) -> KeptClosure:
    road, from_m, to_m = np.reshape(closure.spans, (-1, 3)).T
    roads = road.astype(int)
    lat_deg, lon_deg = network.locate(2 * roads, (from_m + to_m) / 2)
    columns = lat_deg.round(8), lon_deg.round(8), (to_m - from_m).round(2), network.roads["way"][roads]
    stretches = tuple(map(ShutStretch, *(column.tolist() for column in columns)))
    from_s, until_s = (
        time_s if math.isfinite(time_s) else None for time_s in (closure.from_s, closure.until_s)
    )
    start_s = seconds_between(_MIDNIGHT, closure.start) if closure.start else None
    return KeptClosure(closure.name, stretches, closure.modes.word, from_s, until_s, start_s)


def _spans_at(roadmap: RoadMap, stretch: ShutStretch) -> list[Span]:
    """Several, where the middle is a junction within one way. Without its way, a carriageway comes first."""
    near = roadmap.prepared.index.near(stretch.lat_deg, stretch.lon_deg, _MOVED_M)
    roads = roadmap.network.roads[near.road]
    own, driven = roads["way"] == stretch.way, (roads["modes"] & Mode.CAR).any(axis=1)
    off_m = np.where(own if own.any() else driven | ~driven.any(), near.off_m, np.inf)
    found = off_m < off_m.min(initial=np.inf) + 0.01
    from_m, to_m = (
        (near.along_m + side * stretch.length_m / 2).clip(0, roads["length_m"])[found] for side in (-1, 1)
    )
    return list(zip(near.road[found].tolist(), from_m.tolist(), to_m.tolist(), strict=True))


def require_on_course(text: ClosureText, course: Course) -> None:
    """Refuse a closure whose kilometres are not on the course."""
    for at_m in text.stretch_m or ():
        require_range("a closed kilometre", at_m / 1000, 0, round(course.distance_m / 1000, 1))


def blocks_of(
    network: Network, under: Footprint, closures: Iterable[ClosedRoad], occupied: Occupied | None = None
) -> list[Block]:
    """Each time that the course meets a closure, in riding order. With `occupied`, only within its hours."""
    trace, blocks = under.trace, list[Block]()
    for closure in closures:
        met = []
        for road, from_m, to_m in closure.spans:
            for piece in np.flatnonzero(trace.edges // 2 == road).tolist():
                low_m, high_m = along_edge(network, trace.edges[piece], from_m, to_m)
                ends_m = trace.start_m[piece], trace.end_m[piece]
                if low_m <= ends_m[1] and high_m >= ends_m[0]:
                    course_m = np.interp([low_m, high_m], ends_m, (under.from_m[piece], under.to_m[piece]))
                    met.append((piece, *course_m.tolist()))
        passes: list[Block] = []
        for piece, from_m, to_m in sorted(met):
            if passes and from_m - passes[-1].to_m < 2 * _JUNCTION_M:
                passes[-1] = passes[-1]._replace(last=piece, to_m=max(to_m, passes[-1].to_m))
            else:
                passes.append(Block(closure, piece, piece, from_m, to_m))
        for block in passes:
            first_s, last_s = occupied(block.from_m, block.to_m) if occupied else (-math.inf, math.inf)
            if first_s < closure.until_s and last_s > closure.from_s:
                blocks.append(block)
    return sorted(blocks, key=lambda block: block.from_m)


def neutral_note(course: Course, closure: ClosedRoad) -> str:
    """A warning if a closure stops the riders before kilometre zero, where no detour is sought."""
    roadmap = roadmap_of(course)
    neutral = footprint(roadmap, course, with_neutral=True).between(-course.neutral_m, 0)
    blocked = course.neutral and closure.modes & Mode.BIKE and blocks_of(roadmap.network, neutral, [closure])
    return f"the closure of {closure.name} blocks the neutral section; lay that out afresh" * bool(blocked)


def along_edge(network: Network, edge: int, from_m: float, to_m: float) -> tuple[float, float]:
    """A span of a road as one of an edge of it, or the other way about."""
    length_m = float(network.length_m[edge])
    return (length_m - to_m, length_m - from_m) if edge % 2 else (from_m, to_m)


def _stretch(
    network: Network, under: Footprint, name: str, from_m: float, to_m: float
) -> tuple[str, tuple[Span, ...]]:
    trace, spans = under.trace, []
    from_m = min(from_m, under.to_m[-1]) if from_m - under.to_m[-1] < NEAR_M else from_m
    pieces = np.flatnonzero((under.from_m <= to_m) & (under.to_m >= from_m)).tolist()
    if not pieces:
        raise InputError(f"at {name} the course follows no road of the map")
    for piece in pieces:
        ends_m = (under.from_m[piece], under.to_m[piece]), (trace.start_m[piece], trace.end_m[piece])
        edge = int(trace.edges[piece])
        spans.append((edge // 2, *along_edge(network, edge, *np.interp([from_m, to_m], *ends_m).tolist())))
    return f"{network.name(spans[len(spans) // 2][0]) or 'the road'} at {name.lower()}", tuple(spans)


def _area(roadmap: RoadMap, where: str, radius_m: float) -> tuple[str, tuple[Span, ...]]:
    require_range("the radius of a closed area", radius_m, 1, _WIDEST_AREA_M, "m")
    place, length_m = find_place(roadmap.prepared, where), roadmap.network.roads["length_m"]
    near = roadmap.prepared.index.near(place.lat_deg, place.lon_deg, radius_m, every_pass=True)
    half_m = np.sqrt(radius_m**2 - near.off_m**2)
    from_m, to_m = (
        np.maximum(near.along_m - half_m, 0),
        np.minimum(near.along_m + half_m, length_m[near.road]),
    )
    spans = tuple(zip(near.road.tolist(), from_m.tolist(), to_m.tolist(), strict=True))
    return f"every road within {radius_m:,.0f} m of {place.name}", spans


def _point_or_street(
    roadmap: RoadMap, under: Footprint, where: str, modes: Mode
) -> tuple[str, tuple[Span, ...]]:
    """A point means the carriageway, not the pavement or the cycle path that may be a metre nearer."""
    prepared, network = roadmap.prepared, roadmap.network
    name, spans = find_spans(prepared, where, modes)
    road, along_m, end_m = spans[0]
    if along_m != end_m:
        return name, spans
    place = find_place(prepared, where)
    near = prepared.index.near(place.lat_deg, place.lon_deg, NEAR_M / 4)
    driven = network.roads["modes"][near.road].max(axis=1) & Mode.CAR > 0
    if not place.kind and (found := np.flatnonzero(driven | np.isin(near.road, under.trace.edges // 2))).size:
        road, along_m = int(near.road[found[0]]), float(near.along_m[found[0]])
    shut = [(road, along_m, along_m)]
    for edge, off_m in ((2 * road, along_m), (2 * road + 1, network.length_m[2 * road] - along_m)):
        if off_m < _JUNCTION_M:
            arms = network.leaving(network.tail[edge]).tolist()
            shut += [(arm // 2, *along_edge(network, arm, 0.0, 0.0)) for arm in arms]
    return f"{network.name(road) or 'the road'} at {place.name}", tuple(shut)

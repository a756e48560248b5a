"""The roads that best suit a race from each place to the next, without its riders meeting head-on."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from peloton.base.errors import InputError
from peloton.base.geometry import apart_m, steps_m
from peloton.course.build.finish_line import with_straight_finish
from peloton.course.build.head_on import HeadOn, Meeting
from peloton.maps.journey import NoRouteError
from peloton.maps.locate import NEAR_M, Where, find_place, find_spot
from peloton.maps.modes import Mode
from peloton.maps.network import Spot
from peloton.maps.places import Place
from peloton.maps.planner import Planner, Stop
from peloton.maps.roadmap import RoadMap
from peloton.maps.trace import Trace
from peloton.routing.graph import Indices

MAX_PLACES = 500

_TOWN_M, _OUTSKIRTS_M = 600.0, 1000.0  # from its centre
_SAME_SPOT_M = 1.0
_SHORT_CUT_M = 150.0  # of new road, that may be taken to spare a loop in a town
_SPUR_FACTOR = 4.0  # a spur is at most this many times as long as a place is wide, there and back
# Estimates. A road that is ridden both ways is made so many times dearer, and dearer again by so much in
# all, which is what sends a course round a short one. Another way may keep this share of it.
_HEAD_ON_FACTOR, _HEAD_ON_M, _HEAD_ON_LEFT = 3.0, 10_000.0, 0.25
_MOST_LEGS = 1000  # that are planned again in search of other roads, for the longest meetings first


def through_places(roadmap: RoadMap, wheres: Sequence[Where]) -> tuple[Trace, list[Place]]:
    """Find a way for a race through these places in order. Returns it, and the places as found."""
    if not 2 <= len(wheres) <= MAX_PLACES:
        raise InputError(f"a course needs from 2 to {MAX_PLACES} places, not {len(wheres)}")
    stops = [find_place(roadmap.prepared, where) for where in wheres]
    spots = [find_spot(roadmap.prepared, stop, Mode.BIKE) for stop in stops]
    planner = roadmap.planner(Mode.BIKE, "race")
    if trace := planner.trace(spots):
        trace = _Itinerary(planner, stops, spots).untangled(trace)
        if _is_town(stops[-1]):
            trace = with_straight_finish(planner.network, trace, stops[-1], loop=_is_loop(planner, trace))
        return trace, stops
    at = next((at for at, pair in enumerate(pairwise(spots)) if not planner.trace(pair)), 0)
    raise NoRouteError(f"no route for a road bicycle from {stops[at].name} to {stops[at + 1].name}")


def _is_town(place: Place) -> bool:
    return place.kind not in ("", "pass", "street")


def _is_loop(planner: Planner, trace: Trace) -> bool:
    """Whether a way ends where it began, and can ride on from there without turning back."""
    ends = planner.network.locate(trace.edges[[0, -1]], [trace.start_m[0], trace.end_m[-1]])
    return bool(steps_m(*ends)[0] < _SAME_SPOT_M and trace.edges[0] != trace.edges[-1] ^ 1)


@dataclass(frozen=True, eq=False)
class _Itinerary:
    planner: Planner
    stops: list[Place]
    spots: list[Spot]

    def untangled(self, trace: Trace) -> Trace:
        """Spurs into the middle of a town go first. Then other roads are tried, and last the outskirts."""
        trace = self._by_other_roads(self._tidied(trace))
        trace = self._without_spurs(trace, _OUTSKIRTS_M)
        ways = trace, self._through_towns(trace, _OUTSKIRTS_M)
        return self._without_stem(min(ways, key=self._tangles))

    def _tangles(self, trace: Trace) -> tuple[float, int]:
        """The length that a way rides against itself, and how often it comes to a junction again."""
        junctions = self.planner.network.head[trace.edges]
        return HeadOn(self.planner.network, trace).length_m, len(junctions) - len(np.unique(junctions))

    def _tidied(self, trace: Trace) -> Trace:
        return self._without_spurs(self._through_towns(trace, _TOWN_M), _TOWN_M)

    def _by_other_roads(self, trace: Trace) -> Trace:
        """A race does not come back the way it went, if another road spares it most of that."""
        network, tried = self.planner.network, set[int]()
        met = HeadOn(network, trace)
        with ExitStack() as kept:
            for _ in range(_MOST_LEGS // len(self.stops)):
                untried = (
                    one for one in met.meetings if not tried.issuperset(trace.edges[one.back].tolist())
                )
                if (meeting := max(untried, key=lambda one: one.length_m, default=None)) is None:
                    break
                tried.update(trace.edges[meeting.back].tolist())
                factor, others = _HEAD_ON_FACTOR + _HEAD_ON_M / meeting.length_m, []
                for edges in (trace.edges[meeting.back], trace.edges[meeting.out]):
                    with self._dearer(edges, factor):
                        other = self._tidied(self.planner.trace(self.spots) or trace)
                    left = HeadOn(network, other)
                    if left.length_m < met.length_m - (1 - _HEAD_ON_LEFT) * meeting.length_m:
                        others.append((other, left, edges))
                if others:
                    trace, met, edges = min(
                        others, key=lambda one: one[0].total(network, self.planner.edge_cost)
                    )
                    kept.enter_context(self._dearer(edges, factor))
        return trace

    @contextmanager
    def _dearer(self, edges: Indices, factor: float) -> Iterator[None]:
        edges = np.unique(edges)
        costs = self.planner.edge_cost[edges]
        self.planner.set_costs(edges, factor * costs)
        try:
            yield
        finally:
            self.planner.set_costs(edges, costs)

    def _through_towns(self, trace: Trace, town_m: float) -> Trace:
        """A race passes through a town; it does not ride a loop to the middle, but at a road's end."""
        planner = self.planner
        for town in filter(_is_town, dict.fromkeys(self.stops[1:-1])):
            starts = np.column_stack(planner.network.locate(trace.edges, trace.start_m))
            inside = apart_m(starts[:, 0], starts[:, 1], town.lat_deg, town.lon_deg) < town_m
            inside[0] = False
            for enters, leaves in np.flatnonzero(np.diff(inside, append=False)).reshape(-1, 2)[::-1].tolist():
                first, last = (Stop(int(trace.edges[at]), float(trace.end_m[at])) for at in (enters, leaves))
                direct = planner.trace([first, last]) or trace[enters + 1 : leaves + 1]
                new_m = direct.length_m[~np.isin(direct.edges, trace.edges[enters : leaves + 1])].sum()
                across_m = apart_m(*planner.network.locate(first.edge, 0.0), *planner.network.locate(*last))
                if new_m < _SHORT_CUT_M < across_m:
                    trace = Trace.joined([trace[: enters + 1], direct, trace[leaves + 1 :]])
        return trace

    def _without_spurs(self, trace: Trace, town_m: float) -> Trace:
        """A spur goes if it leaves the course within `town_m` of the town that it serves, or at the spot."""
        end = len(trace.edges)
        for meeting in reversed(HeadOn(self.planner.network, trace).meetings):
            first, last = self._retraced(trace, meeting)[-1]
            if 0 < first < last < end - 1 and self._can_skip(trace[first : last + 1], town_m):
                trace, end = Trace.joined([trace[:first], trace[last + 1 :]]), first
        return trace

    def _can_skip(self, spur: Trace, town_m: float) -> bool:
        roads = set((spur.edges // 2).tolist())
        served = [stop for stop, spot in zip(self.stops, self.spots, strict=True) if spot.road in roads]
        reach_m = [town_m if _is_town(stop) else NEAR_M for stop in served]
        near = all(
            self._from_start_m(spur, stop) < within_m for stop, within_m in zip(served, reach_m, strict=True)
        )
        return near and bool(spur.distance_m[-1] < _SPUR_FACTOR * max(reach_m, default=town_m))

    def _without_stem(self, trace: Trace) -> Trace:
        """A loop starts and ends where its ways out of a town and back in part, so that laps can follow."""
        meetings, town = HeadOn(self.planner.network, trace).meetings, self.stops[0]
        if not (meetings and _is_town(town) and self.spots[0] == self.spots[-1]):
            return trace
        first, last = self._retraced(trace, meetings[-1])[0]
        loop = trace[first + 1 : last]
        stems_m = trace.distance_m[-1] - loop.distance_m[-1]
        short = stems_m < min(_SPUR_FACTOR * _OUTSKIRTS_M, loop.distance_m[-1])
        return loop if short and self._from_start_m(loop, town) < _OUTSKIRTS_M else trace

    @staticmethod
    def _retraced(trace: Trace, meeting: Meeting) -> list[tuple[int, int]]:
        """Pieces out and back on the very same road, the innermost first; or else one empty pair."""
        same = trace.edges[meeting.out] == trace.edges[meeting.back] ^ 1
        return list(zip(meeting.out[same].tolist(), meeting.back[same].tolist(), strict=True)) or [(0, 0)]

    def _from_start_m(self, trace: Trace, place: Place) -> float:
        start = self.planner.network.locate(trace.edges[0], trace.start_m[0])
        return float(apart_m(*start, place.lat_deg, place.lon_deg))

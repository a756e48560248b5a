"""Drives that keep off the course while it is closed, and off roads that are shut for other reasons.

A car holds one speed along an edge, so each closure of the edge forbids one spell of times for entering it.
It waits only at the end of an edge, and on the course only while that spot is open.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from peloton.base.arrays import Floats
from peloton.course.detour.closures import ClosedRoad, along_edge
from peloton.maps.modes import Mode
from peloton.maps.network import Network, Spot
from peloton.maps.planner import Stop
from peloton.maps.roadmap import RoadMap
from peloton.maps.trace import Trace
from peloton.raceday.rolling_closure import RollingClosure
from peloton.routing.clock import Arrivals, Slots, earliest_arrivals
from peloton.routing.graph import Indices, indices

_SAMPLE_M = 50.0
_SAME_SPOT_M = 15.0
_AT_END_M = 0.5
_KEPT_SPELLS = 10_000  # every search asks again about the same stops

Spell = tuple[float, float]


class _Shut(NamedTuple):
    """When spots along an edge, in rising order, close and reopen."""

    along_m: Floats
    closes_s: Floats
    opens_s: Floats


class _Part(NamedTuple):
    edge: int
    start_m: float
    end_m: float
    enters_s: float
    leaves_s: float


@dataclass(frozen=True, eq=False)
class Drive:
    """A car's way, with its times. Piece `i` of `trace` is driven from `enters_s[i]` until `leaves_s[i]`."""

    trace: Trace
    enters_s: Floats
    leaves_s: Floats

    @classmethod
    def of(cls, parts: Sequence[_Part]) -> "Drive":
        """Join parts of edges, in driving order."""
        edges, start_m, end_m, enters_s, leaves_s = np.array(parts).T
        return cls(Trace(indices(edges), start_m, end_m), enters_s, leaves_s)

    def track(self, network: Network) -> Floats:
        """The way as rows of latitude, longitude and race time. A wait is two rows at one spot."""
        line, trace = self.trace.line(network), self.trace
        share = (line.distance_m - trace.distance_m[line.piece]) / np.maximum(
            trace.length_m[line.piece], 1e-9
        )
        time_s = self.enters_s[line.piece] + share * (self.leaves_s - self.enters_s)[line.piece]
        rows = np.column_stack([line.lat_deg, line.lon_deg, time_s])
        paused = np.flatnonzero(self.enters_s[1:] > self.leaves_s[:-1] + 1e-6)
        onward = np.searchsorted(line.piece, paused + 1)
        return np.insert(rows, onward, np.column_stack([rows[onward, :2], self.leaves_s[paused]]), axis=0)


class Driving:
    """A map's roads for one car on race day. It obeys the map's closures, the course's, and `closures`."""

    def __init__(
        self, roadmap: RoadMap, rolling: RollingClosure, closures: Iterable[ClosedRoad] = ()
    ) -> None:
        costs, self.network = roadmap.costs(), roadmap.network
        self.edge_s = costs.of_edges(Mode.CAR, "time") * roadmap.slowness
        self.turn_s = costs.of_turns(Mode.CAR, "time").astype(float)
        self._shut: dict[int, list[_Shut]] = defaultdict(list)
        self._shut_for_the_race(rolling)
        on_the_map = (ClosedRoad(one.name, one.spans, one.modes) for one in roadmap.closures)
        for closure in (
            one for one in (*closures, *rolling.closed_to_cars, *on_the_map) if one.modes & Mode.CAR
        ):
            for road, from_m, to_m in closure.spans:
                hours_s = np.full(2, closure.from_s), np.full(2, closure.until_s)
                self._shut_both_ways(2 * road, _Shut(np.array([from_m, to_m]), *hours_s))
        self._free_spells = lru_cache(_KEPT_SPELLS)(self._find_free_spells)
        self.slots = self._slots()
        self._last_turns_s: tuple[list[int], Floats] = [], self.turn_s

    def search(
        self, origin: Spot | Stop, ready_s: float, latest_s: float, only: Indices | None = None
    ) -> "Reach":
        """Find where a car can get to by `latest_s`, and when.

        It is parked off the road at `origin` until `ready_s`. It may take any edge, or `only` some.
        """
        edge_s = self.edge_s
        if only is not None:
            edge_s = np.full_like(edge_s, math.inf)
            edge_s[only] = self.edge_s[only]
        parts = [
            part
            for edge, start_m in self.directions_at(origin)
            for part in self.parts(edge, start_m, float(self.network.length_m[edge]), ready_s, math.inf)
        ]
        first, *columns = self.slots
        added = [(part.edge, 0, 0, self._leave_by_s(part.edge, part.leaves_s)) for part in parts]
        node, *times_s = np.concatenate([columns, np.reshape(added, (-1, 4)).T], axis=1)
        slots = Slots(first, indices(node), *map(np.ascontiguousarray, times_s))
        starts = dict(enumerate(parts, len(self.slots.node)))
        begun_s = {slot: part.leaves_s for slot, part in starts.items()}
        turn_s = self._turns_from_s([edge for edge, _ in self.directions_at(origin)])
        arrivals = earliest_arrivals(self.network.graph, edge_s, turn_s, slots, begun_s, latest_s)
        return Reach(self, origin, ready_s, slots, starts, arrivals, turn_s)

    def directions_at(self, spot: Spot | Stop) -> list[tuple[int, float]]:
        """The edges that a car may drive past a spot, and how far along each it lies. A stop has only one."""
        if isinstance(spot, Stop):
            return [spot] if self.edge_s[spot.edge] < math.inf else []
        edges = (2 * spot.road, 2 * spot.road + 1)
        return [
            (edge, along_edge(self.network, edge, spot.along_m, spot.along_m)[0])
            for edge in edges
            if self.edge_s[edge] < math.inf
        ]

    def parts(self, edge: int, start_m: float, end_m: float, ready_s: float, by_s: float) -> Iterator[_Part]:
        """The first drive along part of an edge in each spell that allows one, setting off by `by_s`."""
        takes_s = (end_m - start_m) * self._pace_spm(edge)
        for from_s, until_s in self._free_spells(edge, start_m, end_m):
            if (enters_s := max(ready_s, from_s)) <= min(until_s, by_s) and enters_s < math.inf:
                yield _Part(edge, start_m, end_m, enters_s, enters_s + takes_s)

    def _turns_from_s(self, origins: list[int]) -> Floats:
        """The times of turns, for a car that cuts through no street that is not for through traffic.

        An edge is as deep as the fewest such streets that must be entered to reach it. The car never turns
        into a shallower edge.
        """
        graph, local = self.network.graph, self.network.local & Mode.CAR > 0
        if local.any() and origins and origins != self._last_turns_s[0]:
            open_ = np.isfinite(self.turn_s) & (np.diff(self.slots.first)[graph.head] > 0)
            entries = (local[graph.head] & ~local[graph.tail])[open_] + 1e-9  # scipy takes 0 for no arc
            arcs = csr_array((entries, (graph.tail[open_], graph.head[open_])), shape=(len(local),) * 2)
            depth = dijkstra(arcs, indices=origins, min_only=True).round()
            back_out = (depth[graph.head] < depth[graph.tail]) & np.isfinite(depth[graph.tail])
            self._last_turns_s = origins, np.where(back_out, np.inf, self.turn_s)
        return self._last_turns_s[1]

    def _pace_spm(self, edge: int) -> float:
        return float(self.edge_s[edge] / max(self.network.length_m[edge], 1e-9))

    def _shut_both_ways(self, edge: int, shut: _Shut) -> None:
        self._shut[edge].append(shut)
        back_m = self.network.length_m[edge] - shut.along_m
        self._shut[edge ^ 1].append(_Shut(back_m[::-1], shut.closes_s[::-1], shut.opens_s[::-1]))

    def _shut_for_the_race(self, rolling: RollingClosure) -> None:
        """A closed junction shuts the start of each edge out of it. A car may wait short of it."""
        for edge, start_m, end_m, from_m, to_m, _, _ in rolling.roads.tolist():
            share = np.linspace(0, 1, int((end_m - start_m) / _SAMPLE_M) + 2)
            course_m = from_m + share * (to_m - from_m)
            along_m = start_m + share * (end_m - start_m)
            self._shut_both_ways(edge, _Shut(along_m, rolling.closes_s(course_m), rolling.opens_s(course_m)))
        for junction, _, closes_s, opens_s in rolling.junctions.tolist():
            for edge in self.network.leaving(junction).tolist():
                self._shut[edge].append(_Shut(np.zeros(1), np.array([closes_s]), np.array([opens_s])))

    def _find_free_spells(self, edge: int, start_m: float, end_m: float) -> list[Spell]:
        """The times at which a car may set off along this part of an edge."""
        forbidden = []
        for shut in self._shut.get(edge, ()):
            if shut.along_m[0] <= end_m + 1e-6 and shut.along_m[-1] >= start_m - 1e-6:
                along_m = shut.along_m.clip(start_m, end_m)
                taken_s = (along_m - start_m) * self._pace_spm(edge)
                closes_s, opens_s = (np.interp(along_m, shut.along_m, at_s) - taken_s for at_s in shut[1:])
                forbidden.append((float(closes_s.min()), float(opens_s.max())))
        spells, free_s = [], -math.inf
        for closes_s, opens_s in [*sorted(forbidden), (math.inf, math.inf)]:
            if closes_s > free_s:
                spells.append((free_s, closes_s))
            free_s = max(free_s, opens_s)
        return spells

    def _leave_by_s(self, edge: int, arrives_s: float) -> float:
        """When the end of an edge next closes."""
        end_m = self.network.length_m[edge] - _AT_END_M
        at_end = (
            shut for shut in self._shut.get(edge, ()) if len(shut.along_m) > 1 and shut.along_m[-1] > end_m
        )
        return min(
            (shut.closes_s[-1] for shut in at_end if shut.opens_s[-1] > arrives_s + 1e-3), default=math.inf
        )

    def _slots(self) -> Slots:
        driven = self.edge_s < math.inf
        rows = [
            (edge, from_s, until_s, self._leave_by_s(edge, from_s + self.edge_s[edge]))
            for edge in self._shut
            if driven[edge]
            for from_s, until_s in self._free_spells(edge, 0.0, float(self.network.length_m[edge]))
        ]
        driven[list(self._shut)] = False
        always = np.tile([0, -math.inf, math.inf, math.inf], (driven.sum(), 1))
        always[:, 0] = np.flatnonzero(driven)
        table = np.concatenate([np.reshape(rows, (-1, 4)), always])
        node, *times_s = table[np.argsort(table[:, 0], kind="stable")].T
        return Slots(indices(np.searchsorted(node, np.arange(len(driven) + 1))), indices(node), *times_s)


@dataclass(frozen=True, eq=False)
class Reach:
    """Where one car can be, and when."""

    driving: Driving
    origin: Spot | Stop
    ready_s: float
    slots: Slots
    starts: dict[int, _Part]
    arrivals: Arrivals
    turn_s: Floats

    def arrival_s(self, goal: Spot) -> float:
        """The earliest arrival at a spot; infinite if there is no way."""
        return min((part.leaves_s for part, _ in self._last_parts(goal)), default=math.inf)

    def drive_to(self, goal: Spot) -> Drive:
        """The drive that gets to a spot at `arrival_s`."""
        last, slot = min(self._last_parts(goal), key=lambda way: way[0].leaves_s)
        parts = [last]
        while slot >= 0:
            edge, leaves_s = int(self.slots.node[slot]), float(self.arrivals.time_s[slot])
            length_m, takes_s = self.driving.network.length_m[edge], self.driving.edge_s[edge]
            parts.append(self.starts.get(slot) or _Part(edge, 0.0, length_m, leaves_s - takes_s, leaves_s))
            slot = int(self.arrivals.before[slot])
        return Drive.of(parts[::-1])

    def _last_parts(self, goal: Spot) -> Iterator[tuple[_Part, int]]:
        """Each way of driving the last part, with the slot that it follows."""
        driving, slots, graph = self.driving, self.slots, self.driving.network.graph
        for edge, end_m in driving.directions_at(goal):
            start_m = dict(driving.directions_at(self.origin)).get(edge, math.inf)
            if abs(end_m - start_m) < _SAME_SPOT_M:
                yield _Part(edge, start_m, start_m, self.ready_s, self.ready_s), -1
            elif start_m < end_m:
                yield from (
                    (part, -1) for part in driving.parts(edge, start_m, end_m, self.ready_s, math.inf)
                )
            for turn in graph.arcs_into(indices(edge))[0].tolist():
                before = graph.tail[turn]
                begun = [slot for slot, part in self.starts.items() if part.edge == before]
                for slot in (*range(slots.first[before], slots.first[before + 1]), *begun):
                    ready_s = float(self.arrivals.time_s[slot] + self.turn_s[turn])
                    for part in driving.parts(edge, 0.0, end_m, ready_s, slots.leave_by_s[slot]):
                        yield part, slot

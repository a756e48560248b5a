"""The router on a network of roads: spots in the middle of a road, via-points, turn rules and closures."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from peloton.base.arrays import Floats
from peloton.maps.cache import PreparedMap
from peloton.maps.network import Spot
from peloton.maps.trace import Trace
from peloton.routing.graph import Indices, indices
from peloton.routing.router import Router

_AT_JUNCTION_M = 0.5


class Stop(NamedTuple):
    """A spot with a direction: `along_m` from the start of an edge."""

    edge: int
    along_m: float


class _Reached(NamedTuple):
    cost: float
    traces: list[Trace]


class Planner:
    """Least-cost ways for one traveller. An edge that costs infinity is not his to use.

    The router's node is the end of an edge, and a turn weighs its own cost and all of the edge after it.
    """

    def __init__(
        self, prepared: PreparedMap, edge_cost: Floats, turn_cost: Floats, tolls: Floats | None = None
    ) -> None:
        self.network = prepared.network
        self.edge_cost, self.turn_cost = np.array(edge_cost, dtype=float), turn_cost
        self._tolls = np.zeros(len(edge_cost)) if tolls is None else tolls
        self.shut = np.zeros(len(edge_cost), dtype=bool)
        self._blocks: dict[int, list[tuple[float, float]]] = {}
        self.router = Router(prepared.hierarchy, self._weights(slice(None)))

    def toll(self, before: Indices | int, after: Indices | int) -> Floats:
        """What turns into streets that are not for through traffic weigh on top of their cost.

        It sways the choice of a way, and is no part of its time or length.
        """
        return np.maximum(self._tolls[after] - self._tolls[before], 0.0)

    def set_costs(self, edges: ArrayLike, costs: ArrayLike) -> None:
        """Slow some edges, speed them up or, at infinity, forbid them. Only what rests on them is redone."""
        self.edge_cost[indices(edges)] = costs
        self._repair(indices(edges))

    def block(self, spans: dict[int, list[tuple[float, float]]]) -> None:
        """Shut stretches of roads, given by road in metres along it; an empty list opens it again.

        A way may still start or end on such a road, short of what is shut.
        """
        for road, spans_m in spans.items():
            length_m = self.network.length_m[2 * road]
            self._blocks[2 * road] = spans_m
            self._blocks[2 * road + 1] = [
                (length_m - end_m, length_m - start_m) for start_m, end_m in spans_m
            ]
            self.shut[2 * road : 2 * road + 2] = bool(spans_m)
        self._repair(indices([2 * road + back for road in spans for back in (0, 1)]))

    def costs_to(self, spot: Spot) -> Floats:
        """The least cost from the end of every edge to a spot."""
        ends: dict[int, float] = {}
        for stop in self.stops(spot):
            for edge, cost in self.approaches(stop).items():
                ends[edge] = min(cost, ends.get(edge, math.inf))
        return self.router.costs_to(ends)

    def stops(self, spot: Spot, *, leaving: bool = False) -> list[Stop]:
        """The ways of being at a spot. At a junction those are all the edges into it, or else out of it."""
        network, edge = self.network, 2 * spot.road
        length_m = float(network.length_m[edge])
        if min(spot.along_m, length_m - spot.along_m) > _AT_JUNCTION_M:
            stops = [Stop(edge, spot.along_m), Stop(edge + 1, length_m - spot.along_m)]
        else:
            edges = network.leaving(network.tail[edge + (spot.along_m > length_m / 2)]).tolist()
            stops = [
                Stop(out, 0.0) if leaving else Stop(out ^ 1, float(network.length_m[out])) for out in edges
            ]
        return [stop for stop in stops if self.edge_cost[stop.edge] < math.inf]

    def trace(self, spots: Sequence[Spot | Stop]) -> Trace | None:
        """The cheapest way through all spots in order, or None. A `Stop` fixes the direction there too."""
        first, *rest = spots
        while rest and self._same(first, rest[0]):
            del rest[0]
        starts = [first] if isinstance(first, Stop) else self.stops(first, leaving=True)
        reached = {stop: _Reached(0.0, [self._piece(stop, stop.along_m)]) for stop in starts}
        for spot in rest:
            stops = [spot] if isinstance(spot, Stop) else self.stops(spot)
            reached = {stop: way for stop in stops if (way := self._reach(reached, stop)).cost < math.inf}
        return Trace.joined(min(reached.values(), key=lambda way: way.cost).traces) if reached else None

    def _same(self, one: Spot | Stop, other: Spot | Stop) -> bool:
        return (
            isinstance(one, Spot) and isinstance(other, Spot) and self.stops(one) == self.stops(other) != []
        )

    def _reach(self, reached: dict[Stop, _Reached], goal: Stop) -> _Reached:
        best = _Reached(math.inf, [])
        sources: dict[int, float] = {}
        for start, way in reached.items():
            sources[start.edge] = way.cost + self.cost_along(start, self.network.length_m[start.edge])
            if start.edge == goal.edge and start.along_m <= goal.along_m:
                cost = way.cost + self.cost_along(start, goal.along_m)
                best = _Reached(cost, [*way.traces, self._piece(start, goal.along_m)])
        cost, turns, last = self.router.path_among(sources, self.approaches(goal))
        if cost >= best.cost:
            return best
        edges = indices([*self.network.graph.tail[turns], last, goal.edge])
        start = next(stop for stop in reached if stop.edge == edges[0])
        return _Reached(
            cost, [*reached[start].traces, Trace.along(self.network, edges, start.along_m, goal.along_m)]
        )

    def approaches(self, goal: Stop) -> dict[int, float]:
        """The cost of reaching a stop from the end of each edge that leads into its own."""
        turns, _ = self.network.graph.arcs_into(indices(goal.edge))
        before = self.network.graph.tail[turns]
        costs = self.turn_cost[turns] + self.toll(before, goal.edge)
        costs += self.cost_along(Stop(goal.edge, 0.0), goal.along_m)
        return dict(zip(before.tolist(), costs.tolist(), strict=True))

    def cost_along(self, start: Stop, end_m: float) -> float:
        """The cost from a stop to `end_m` along its edge; infinite if something between is shut."""
        if end_m <= start.along_m:
            return 0.0
        if any(
            start.along_m <= to_m and from_m <= end_m for from_m, to_m in self._blocks.get(start.edge, ())
        ):
            return math.inf
        return float(self.edge_cost[start.edge] * (end_m - start.along_m) / self.network.length_m[start.edge])

    def _piece(self, start: Stop, end_m: float) -> Trace:
        return Trace.along(self.network, indices(start.edge), start.along_m, end_m)

    def _weights(self, turns: Indices | slice) -> Floats:
        before, after = self.network.graph.tail[turns], self.network.graph.head[turns]
        weights = self.turn_cost[turns] + self.toll(before, after) + self.edge_cost[after]
        return np.where(self.shut[after], np.inf, weights)

    def _repair(self, edges: Indices) -> None:
        turns, _ = self.network.graph.arcs_into(edges)
        if len(turns):  # a map that has no closure never loads the code for repairs
            self.router.reweigh(turns, self._weights(turns))

"""Routes to one destination, kept ready from every junction that the car may reach next."""

import math
from typing import NamedTuple

import numpy as np

from peloton.maps.network import Spot
from peloton.maps.planner import Planner, Stop
from peloton.raceday.navigation.tracking import edges_ahead, turned_round
from peloton.routing.graph import Indices, indices
from peloton.routing.many.searches import Searches

_HORIZON_M = 200.0  # past the next junction
_TURNING_BACK_S = 120.0  # that a driver would give not to turn round in the road


class Wait(NamedTuple):
    """The first halt on a way, so far before its end."""

    to_go_m: float
    text: str


class Way(NamedTuple):
    """A route to the destination.

    The last of `edges` is taken up to `goal`. If it `turns_back`, the first is the car's, reversed.
    """

    time_s: float
    edges: Indices
    goal: Stop
    turns_back: bool = False
    wait: Wait | None = None


class LookAhead:
    """Finds ways to one destination before they are needed.

    It holds for the closures in force when it was made. `misses` counts the ways that were not ready.
    """

    now_s = 0.0  # of the race clock, for ways that depend on it

    def __init__(self, planner: Planner, destination: Spot) -> None:
        self._planner, self._network, self._searches = planner, planner.network, Searches(planner.router)
        self._goals = planner.stops(destination)
        self._approaches = [
            (edge, time_s, goal) for goal in self._goals for edge, time_s in planner.approaches(goal).items()
        ]
        self._ready: dict[int, Way | None] = {}  # from the end of each edge
        self._prepared: int | None = None
        self.misses = 0

    def way(self, stop: Stop) -> Way | None:
        """The quickest way on from a stop. It turns round only if that saves much, or is all that is left."""
        if not self._ready.keys() >= {stop.edge, stop.edge ^ 1}:
            self.misses += 1
            self._search([stop.edge, stop.edge ^ 1])
        on, in_tunnel = self._way_on(stop, math.inf), self._network.roads["tunnel"][stop.edge // 2]
        within_s = math.inf if on is None else 0.0 if in_tunnel else on.time_s - _TURNING_BACK_S
        if back := self._way_on(turned_round(self._network, stop), within_s):
            return back._replace(turns_back=True)
        return on

    def prepare(self, edge: int) -> None:
        """Search, all at once, from each road out of the next junction and out of those soon after it."""
        if edge != self._prepared:
            end = Stop(edge, float(self._network.length_m[edge]))
            ahead = edges_ahead(self._network, end, _HORIZON_M)
            wanted = {*ahead, *(other ^ 1 for other in ahead)}
            self._search(sorted(wanted - self._ready.keys()))
            self._prepared = edge

    def _way_on(self, stop: Stop, within_s: float) -> Way | None:
        ways = [
            Way(self._planner.cost_along(stop, goal.along_m), indices(stop.edge), goal)
            for goal in self._goals
            if goal.edge == stop.edge and goal.along_m >= stop.along_m
        ]
        if onward := self._ready[stop.edge]:
            to_end_s = self._planner.cost_along(stop, float(self._network.length_m[stop.edge]))
            ways.append(onward._replace(time_s=to_end_s + onward.time_s))
        return min((way for way in ways if way.time_s < within_s), key=lambda way: way.time_s, default=None)

    def _search(self, edges: list[int]) -> None:
        self._ready |= dict.fromkeys(edges)
        if not (edges and self._approaches):
            return
        ends, last_s, goals = zip(*self._approaches, strict=True)
        times_s = self._searches.costs(indices(edges)[:, None], ends)[0].reshape(len(edges), -1) + last_s
        best = times_s.argmin(axis=1)
        paths = self._searches.paths(edges, np.take(ends, best))
        for edge, time_s, at, turns in zip(edges, times_s.min(axis=1).tolist(), best, paths, strict=True):
            if time_s < math.inf:
                way = np.concatenate([[edge], self._network.graph.head[turns], [goals[at].edge]])
                toll_s = float(self._planner.toll(way[:-1], way[1:]).sum())
                self._ready[edge] = Way(time_s - toll_s, indices(way), goals[at])

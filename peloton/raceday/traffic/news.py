"""What drivers are told: the router's weights, with the jams and the waits for the race added."""

import numpy as np

from peloton.base.arrays import Floats
from peloton.maps.modes import Mode
from peloton.maps.roadmap import RoadMap
from peloton.raceday.traffic.engine.state import DRIVING, HEADWAY_S, Town
from peloton.routing.hierarchy import hierarchy_within
from peloton.routing.hops import Guide
from peloton.routing.router import Router

NEWS_S = 60.0

_MEMORY = 0.6  # the share of the last estimate of a jam that is kept, so that drivers do not swing in herds
_STALLED = 0.2  # a queue that stands still is expected to move at this share of the road's capacity
_LEAST_S, _LEAST_SHARE = 10.0, 0.25  # a smaller change in a jam is no news
_MOST_REPAIRS = 1500  # turns; weighing afresh is quicker than repairing more


class News:
    """Keeps a router's weights up to date with the queues and the closure."""

    def __init__(self, roadmap: RoadMap) -> None:
        self._graph, planner = roadmap.network.graph, roadmap.planner(Mode.CAR)
        self._usual_s = planner.router.shortcuts.weight.copy()
        open_to_cars = np.isfinite(self._usual_s + planner.edge_cost[self._graph.tail])
        hierarchy = hierarchy_within(self._graph, roadmap.prepared.order, open_to_cars)
        self.guide = Guide(self._graph, Router(hierarchy, self._usual_s))
        self._toll_s = planner.toll(self._graph.tail, self._graph.head)
        self._jam_s, self._told_s = np.zeros((2, self._graph.nodes))
        self._barred = np.zeros(len(self._usual_s), bool)

    def update(self, town: Town, waits_s: Floats | float) -> None:
        """Take in the queues, and `waits_s` by turn. Start a new edition if anything has changed."""
        self._jam_s = _MEMORY * self._jam_s + (1 - _MEMORY) * _queueing_s(town)
        changed = np.abs(self._jam_s - self._told_s) > _LEAST_S + _LEAST_SHARE * self._told_s
        changed |= self._jam_s < _LEAST_S / 2
        self._told_s[changed] = np.where(self._jam_s < _LEAST_S, 0.0, self._jam_s)[changed]
        told_s = self._told_s[self._graph.head] + waits_s
        if not len(turns := np.flatnonzero(told_s + self._toll_s != town.turns["told_s"])):
            return
        town.turns["told_s"], weights = told_s + self._toll_s, self._usual_s + told_s
        if len(turns) > _MOST_REPAIRS:
            self.guide.router = Router(self.guide.router.hierarchy, weights)
        else:
            self.guide.router.reweigh(turns, weights[turns])
        if (self._barred & (waits_s == 0)).any():
            town.clock["reopened_s"] = town.clock["now_s"]
        self._barred[:] = waits_s > 0
        town.clock["edition"] += 1


def _queueing_s(town: Town) -> Floats:
    """By edge, the cars that stand at its end over the rate at which they have been leaving: Little's law."""
    cars, edges = town.cars, town.edges
    overdue = (cars["status"] == DRIVING) & (cars["end_s"] < town.clock["now_s"] - HEADWAY_S)
    standing = np.bincount(cars["edge"][overdue], minlength=len(edges))
    rate_ps = np.maximum(edges["left"] / NEWS_S, _STALLED * edges["lanes"] / HEADWAY_S)
    edges["left"] = 0
    return np.asarray(standing / rate_ps)

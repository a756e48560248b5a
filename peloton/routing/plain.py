"""Searches that need no preparation: Dijkstra, A* and greedy best-first."""

import math
from typing import Literal, NamedTuple

import numpy as np

from peloton.base.arrays import Floats
from peloton.base.kernel import kernel
from peloton.routing.graph import Graph, Indices
from peloton.routing.heap import Heap, empty_heap, pop, push

Method = Literal["dijkstra", "astar", "greedy"]

_SLACK_SHARE = 0.02  # of the cost of crossing the graph, that A* gives up to allow for arcs that are too fast


class _Arcs(NamedTuple):
    first: Indices
    leaving: Indices
    tail: Indices
    head: Indices
    weight: Floats
    east_m: Floats
    north_m: Floats


class _Tree(NamedTuple):
    cost: Floats
    arc: Indices  # by which each node was reached
    touched: Indices


class PlainSearch:
    """Searches a graph with no preparation.

    One thread's searches over fixed weights. `visited` counts the nodes that the last one reached.
    """

    def __init__(self, graph: Graph, weights: Floats) -> None:
        weights = np.array(weights, dtype=np.float64)
        self.arcs = _Arcs(*graph.leaving, graph.tail, graph.head, weights, graph.east_m, graph.north_m)
        self.tree = _Tree(np.full(graph.nodes, np.inf), *np.empty((2, graph.nodes), np.int32))
        self.heap, self._path = empty_heap(graph.nodes), np.empty(graph.nodes, np.int32)
        self._rate, self._slack = _lower_bound(graph, weights)
        self.visited = 0

    def path(self, source: int, target: int, method: Method = "dijkstra") -> tuple[float, Indices]:
        """The cost and the arcs of a path; infinity and none if there is none. Only `greedy` is inexact."""
        rate, slack = {"dijkstra": (0.0, 0.0), "astar": (self._rate, self._slack), "greedy": (1.0, 0.0)}[
            method
        ]
        cost, arcs, self.visited = _search(
            self.arcs, self.tree, self.heap, self._path, source, target, rate, slack, method == "greedy"
        )
        return cost, self._path[:arcs][::-1].copy()


def _lower_bound(graph: Graph, weights: Floats) -> tuple[float, float]:
    """`rate` and `slack`, such that no path costs less than `rate` times the straight line, less `slack`.

    The least cost per metre of any arc would do with no slack, but one arc of no weight makes that 0. So a
    few arcs may be cheaper than the rate, and the slack is all that they save together.
    """
    chord_m = np.hypot(*(axis[graph.head] - axis[graph.tail] for axis in (graph.east_m, graph.north_m)))
    usable = (chord_m > 0) & np.isfinite(weights)
    if not usable.any():
        return 0.0, 0.0
    order = np.argsort(weights[usable] / chord_m[usable])
    weights, chord_m = weights[usable][order], chord_m[usable][order]
    rates = weights / chord_m
    slacks = np.maximum(rates * np.cumsum(chord_m) - np.cumsum(weights), 0)
    across_m = math.hypot(np.ptp(graph.east_m), np.ptp(graph.north_m))
    best = np.flatnonzero(slacks <= _SLACK_SHARE * rates * across_m)[-1]
    return float(rates[best]), float(slacks[best])


@kernel
def _search(
    arcs: _Arcs,
    tree: _Tree,
    heap: Heap,
    path: Indices,
    source: int,
    target: int,
    rate: float,
    slack: float,
    greedy: bool,
) -> tuple[float, int, int]:
    """The cost, the number of arcs written backwards to `path`, and the number of nodes reached."""
    tree.cost[source], tree.touched[0], touched = 0.0, source, 1
    size = push(heap, 0, source, 0.0)
    while size > 0 and heap.node[0] != target:
        node = pop(heap, size)
        size -= 1
        for place in range(arcs.first[node], arcs.first[node + 1]):
            arc = arcs.leaving[place]
            head, cost = arcs.head[arc], tree.cost[node] + arcs.weight[arc]
            if cost >= tree.cost[head] or (greedy and tree.cost[head] < math.inf):
                continue
            if tree.cost[head] == math.inf:
                tree.touched[touched] = head
                touched += 1
            tree.cost[head], tree.arc[head] = cost, arc
            key = 0.0 if greedy else cost
            if rate > 0.0:
                east_m = arcs.east_m[head] - arcs.east_m[target]
                north_m = arcs.north_m[head] - arcs.north_m[target]
                key += max(rate * math.sqrt(east_m * east_m + north_m * north_m) - slack, 0.0)
            size = push(heap, size, head, key)
    total, length, node = tree.cost[target], 0, target
    while total < math.inf and node != source:
        path[length] = tree.arc[node]
        node, length = arcs.tail[tree.arc[node]], length + 1
    for at in range(touched):
        tree.cost[tree.touched[at]], heap.place[tree.touched[at]] = math.inf, -1
    return total, length, touched

"""The fast router: a hierarchy under one set of weights. Its costs equal Dijkstra's."""

import numpy as np
from numpy.typing import ArrayLike

from peloton.base.arrays import Floats
from peloton.routing import queries
from peloton.routing.graph import Indices, indices
from peloton.routing.hierarchy import Hierarchy
from peloton.routing.shortcuts import REFUSED, new_repairs, repair, weigh_shortcuts


class Router:
    """Finds least-cost paths, and keeps up with changes to the weights.

    Weights are 0 or more, and infinite on an arc that is closed. No path costs infinity and has no arcs.

    A router is one thread's. Others may share its `hierarchy` and `shortcuts`, each with its own scratch.
    """

    def __init__(self, hierarchy: Hierarchy, weights: Floats) -> None:
        self.hierarchy = hierarchy
        self.shortcuts = weigh_shortcuts(hierarchy, _checked(weights, len(hierarchy.arcs)))
        self._nodes = len(hierarchy.rank)
        self.scratch = queries.new_scratch(hierarchy)
        shared = tuple(hierarchy), tuple(self.shortcuts)
        self._searching, self._repairing = (
            (*shared, tuple(self.scratch)),
            (*shared, tuple(new_repairs(hierarchy))),
        )

    def path(self, source: int, target: int) -> tuple[float, Indices]:
        """The least cost from one node to another, and the arcs of that path."""
        if not (0 <= source < self._nodes and 0 <= target < self._nodes):
            raise IndexError(f"nodes must be from 0 to {self._nodes - 1}")
        cost, length, _ = queries.path_between(self._searching, int(source), int(target))
        return cost, self.scratch.path[:length].copy()

    def path_among(self, sources: dict[int, float], targets: dict[int, float]) -> tuple[float, Indices, int]:
        """Search from any source to any target, each with a cost of its own.

        Returns the least cost, the arcs of that path, and its target, or -1 if there is none.
        """
        nodes = _within([*sources, *targets], self._nodes)
        costs = _checked([*sources.values(), *targets.values()], len(nodes))
        cost, length, end = queries.path_among(self._searching, nodes, costs, len(sources))
        target = next((node for node in targets if self.hierarchy.rank[node] == end), -1)
        return cost, self.scratch.path[:length].copy(), target

    def next_hops(self, sources: ArrayLike, targets: ArrayLike) -> tuple[Floats, Indices]:
        """For each pair of nodes, the least cost and the first arc: -1 at the target, or with no path."""
        starts, ends = (_within(nodes, self._nodes) for nodes in np.broadcast_arrays(sources, targets))
        costs, arcs = np.empty(len(starts)), np.empty_like(starts)
        queries.first_arcs(self._searching, starts, ends, costs, arcs)
        return costs, arcs

    def costs_to(self, targets: dict[int, float]) -> Floats:
        """The least cost from every node to any of the targets, in one sweep."""
        by_rank = np.full(self._nodes, np.inf)
        by_rank[self.hierarchy.rank[list(targets)]] = list(targets.values())
        queries.sweep_to(self.hierarchy, self.shortcuts, by_rank)
        return by_rank[self.hierarchy.rank]

    def reweigh(self, arcs: ArrayLike, weights: ArrayLike) -> int:
        """Close, open or slow some arcs. Returns the number of nodes whose shortcuts were looked at."""
        changed = indices(arcs)
        values = np.empty(len(changed))
        values[:] = weights
        if (mended := repair(self._repairing, changed, values)) == REFUSED:
            raise ValueError("the arcs must be the graph's, and their weights 0 or more")
        return mended


def _within(values: ArrayLike, count: int) -> Indices:
    """Kernels do not check their indices."""
    numbers = indices(values)
    if numbers.size and numbers.view(np.uint32).max() >= count:
        raise IndexError(f"numbers must be from 0 to {count - 1}")
    return numbers


def _checked(weights: ArrayLike, count: int) -> Floats:
    values = np.full(count, weights, dtype=np.float64)
    if count and not values.min() >= 0:
        raise ValueError("weights must be 0 or more")
    return values

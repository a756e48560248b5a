"""The shape of a customizable contraction hierarchy (Dibbelt, Strasser and Wagner 2016). It has no weights.

Nodes are renumbered by rank. Taking them out from the lowest up, and linking the neighbours that each leaves
behind, gives the shortcuts. A node's higher neighbours are then all among its ancestors in one tree.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from peloton.base.kernel import kernel
from peloton.routing.dissection import dissection_order
from peloton.routing.graph import Graph, Indices, Places, grouped, indices

ROOT = -1


class Hierarchy(NamedTuple):
    """The ranks of a graph's nodes, and the links between them.

    A link joins two ranks. Shortcut `link` runs up it, and shortcut `links + link` runs down it.
    """

    rank: Indices  # by node
    parent: Indices  # by rank: its lowest higher neighbour, or ROOT
    first_up: Places  # by rank: its links upward, in rising order of `high`
    low: Places  # by link
    high: Places  # by link
    first_down: Places  # by rank: where its links downward start in `down`, in rising order of `low`
    down: Places
    below: Places  # the `low` of each link in `down`
    shortcut: Places  # by arc of the graph: the shortcut between the same nodes; past the last for a loop
    first_arc: Places  # by shortcut: where the graph's arcs along it start in `arcs`
    arcs: Places


def build_hierarchy(graph: Graph, order: Indices | None = None) -> Hierarchy:
    """Find the links of a graph's hierarchy.

    `order` lists the nodes from least to most important. Any order is exact; a good one is fast.
    """
    order = dissection_order(graph) if order is None else order
    nodes, rank = graph.nodes, indices(np.argsort(order))
    tail, head = rank[graph.tail], rank[graph.head]
    lower, higher = np.minimum(tail, head), np.maximum(tail, head)
    first, arcs = grouped(higher, nodes)
    parent, seen = np.full((2, nodes), ROOT, np.int32)
    ends = np.zeros(nodes, np.int64)
    _link(first, lower[arcs], parent, seen, ends, np.empty(0, np.uint32))
    first_up = np.append(0, np.cumsum(ends))
    low, high = indices(np.repeat(np.arange(nodes), ends)), np.empty(first_up[-1], np.uint32)
    _link(first, lower[arcs], parent, seen, first_up[:-1].copy(), high)

    link = np.searchsorted(low * np.int64(nodes) + high, lower * np.int64(nodes) + higher)
    shortcut = indices(np.where(tail == head, 2 * len(high), link + len(high) * (tail > head)))
    (first_down, down), along = grouped(high, nodes), grouped(shortcut, 2 * len(high) + 1)
    places = first_up, low, high, first_down, down, low[down], shortcut, *along
    return Hierarchy(rank, parent, *(column.astype(np.uint32) for column in places))


def hierarchy_within(graph: Graph, order: Indices, kept: NDArray[np.bool_]) -> Hierarchy:
    """Build the hierarchy of the `kept` arcs alone.

    For a traveller to whom only some arcs are ever open. It is quicker to weigh and to ask.
    """
    return build_hierarchy(replace(graph, head=np.where(kept, graph.head, graph.tail)), order)


@kernel
def _link(
    first: Indices,
    lower: Indices,
    parent: Indices,
    seen: Indices,
    ends: NDArray[np.int64],
    high: Places,
) -> None:
    """Link each rank to its lower neighbours and all their ancestors below it (Liu 1990).

    `ends` is advanced for each link, which counts them; they are also written if `high` has room.
    """
    for rank in range(len(parent)):
        seen[rank] = rank
        for below in lower[first[rank] : first[rank + 1]]:
            while seen[below] != rank:
                if len(high):
                    high[ends[below]] = rank
                ends[below] += 1
                seen[below] = rank
                if parent[below] == ROOT:
                    parent[below] = rank
                below = parent[below]

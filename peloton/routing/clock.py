"""Earliest arrivals where nodes may be entered only at some times, and waited at only for so long.

The search runs over slots: a node with one of the spells in which it may be entered. After Phillips and
Likhachev (2011), SIPP: safe interval path planning for dynamic environments.
"""

from typing import NamedTuple

import numpy as np

from peloton.base.arrays import Floats
from peloton.base.kernel import kernel
from peloton.routing.graph import Graph, Indices, indices
from peloton.routing.heap import Heap, empty_heap, pop, push


class Slots(NamedTuple):
    """The spells in which nodes may be entered.

    Slot `s` enters `node[s]` from `from_s[s]` to `until_s[s]`, and must have left it by `leave_by_s[s]`.
    Those of node `n` run from `first[n]` up to `first[n + 1]`. Any after the last node's can only be starts.
    """

    first: Indices
    node: Indices
    from_s: Floats
    until_s: Floats
    leave_by_s: Floats


class Arrivals(NamedTuple):
    """By slot: when its node has been passed through, and the slot before it, or -1."""

    time_s: Floats
    before: Indices


def earliest_arrivals(
    graph: Graph, node_s: Floats, arc_s: Floats, slots: Slots, starts: dict[int, float], latest_s: float
) -> Arrivals:
    """Find the earliest arrival at each slot, up to `latest_s`, from slots whose times are given."""
    arrivals = Arrivals(np.full(len(slots.node), np.inf), np.full(len(slots.node), -1, np.int32))
    arrivals.time_s[list(starts)] = list(starts.values())
    heap = empty_heap(len(slots.node))
    _search(*graph.leaving, graph.head, node_s, arc_s, slots, indices(list(starts)), latest_s, arrivals, heap)
    return arrivals


@kernel
def _search(
    first: Indices,
    leaving: Indices,
    head: Indices,
    node_s: Floats,
    arc_s: Floats,
    slots: Slots,
    starts: Indices,
    latest_s: float,
    arrivals: Arrivals,
    heap: Heap,
) -> None:
    size = 0
    for start in starts:
        size = push(heap, size, start, arrivals.time_s[start])
    while size > 0 and heap.key[0] <= latest_s:
        slot = pop(heap, size)
        size -= 1
        for arc in leaving[first[slots.node[slot]] : first[slots.node[slot] + 1]]:
            node = head[arc]
            for ahead in range(slots.first[node], slots.first[node + 1]):
                enters_s = max(arrivals.time_s[slot] + arc_s[arc], slots.from_s[ahead])
                in_time = enters_s <= min(slots.until_s[ahead], slots.leave_by_s[slot])
                if in_time and enters_s + node_s[node] < arrivals.time_s[ahead]:
                    arrivals.time_s[ahead], arrivals.before[ahead] = enters_s + node_s[node], slot
                    size = push(heap, size, ahead, arrivals.time_s[ahead])

"""A binary heap of nodes whose keys can fall."""

from typing import NamedTuple

import numpy as np

from peloton.base.arrays import Floats
from peloton.base.kernel import inner_kernel
from peloton.routing.graph import Indices, wide

_OUT = -1


class Heap(NamedTuple):
    """A queue of nodes, the least key first.

    The caller counts the entries: `push` returns the new size, and `pop` lowers it by one.
    """

    key: Floats
    node: Indices
    place: Indices  # by node


def empty_heap(nodes: int) -> Heap:
    """A heap with room for every node."""
    return Heap(np.empty(nodes), np.empty(nodes, np.int32), np.full(nodes, _OUT, np.int32))


@inner_kernel
def push(heap: Heap, size: int, node: int, key: float) -> int:
    """Add a node, or give one that is there a key no higher than it had."""
    at = wide(heap.place[node])
    if at == _OUT:
        at, size = size, size + 1
    while at > 0 and heap.key[(at - 1) // 2] > key:
        above = (at - 1) // 2
        heap.key[at], heap.node[at] = heap.key[above], heap.node[above]
        heap.place[heap.node[at]] = at
        at = above
    heap.key[at], heap.node[at], heap.place[node] = key, node, at
    return size


@inner_kernel
def pop(heap: Heap, size: int) -> int:
    """Take out the node with the least key."""
    least, key, node = heap.node[0], heap.key[size - 1], heap.node[size - 1]
    at = 0
    while 2 * at + 1 < size - 1:
        below = 2 * at + 1
        if heap.key[below + 1] < heap.key[below]:
            below += 1
        if heap.key[below] >= key:
            break
        heap.key[at], heap.node[at] = heap.key[below], heap.node[below]
        heap.place[heap.node[at]] = at
        at = below
    heap.key[at], heap.node[at], heap.place[node] = key, node, at
    heap.place[least] = _OUT
    return wide(least)

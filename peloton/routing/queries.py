"""Searches in a hierarchy: up the tree from both ends, and down again through the shortcuts."""

import math
from typing import NamedTuple

import numpy as np

from peloton.base.arrays import Floats
from peloton.base.kernel import inner_kernel, kernel
from peloton.routing.graph import Indices, wide
from peloton.routing.hierarchy import ROOT, Hierarchy
from peloton.routing.shortcuts import PLAIN, Shortcuts

NO_ARC = -1
_FORWARD, _BACKWARD = 0, 1


class Scratch(NamedTuple):
    """One thread's memory. The first two have a row for each direction and a column for each rank."""

    cost: Floats  # infinite between searches
    link: Indices  # by which the rank was reached
    walker: Indices
    stack: Indices
    path: Indices


def new_scratch(hierarchy: Hierarchy) -> Scratch:
    nodes = len(hierarchy.rank)
    walker, stack, path = np.empty((3, 2 * nodes + len(hierarchy.arcs)), np.int32)
    return Scratch(np.full((2, nodes), np.inf), np.empty((2, nodes), np.int32), walker, stack, path)


@inner_kernel
def _relax(hierarchy: Hierarchy, cost: Floats, reached: Floats, link: Indices, rank: int) -> None:
    so_far = reached[rank]
    for at in range(np.uint64(hierarchy.first_up[rank]), np.uint64(hierarchy.first_up[rank + 1])):
        high = hierarchy.high[at]
        if so_far + cost[at] < reached[high]:
            reached[high], link[high] = so_far + cost[at], at


@inner_kernel
def _seed(scratch: Scratch, side: int, rank: int, cost: float, walker: int) -> None:
    scratch.walker[walker] = rank
    if cost < scratch.cost[side, rank]:
        scratch.cost[side, rank], scratch.link[side, rank] = cost, NO_ARC


@inner_kernel
def _meet(hierarchy: Hierarchy, shortcuts: Shortcuts, scratch: Scratch, walkers: int) -> tuple[float, int]:
    """The least cost, and the highest rank on its path. Walkers climb from every seed, the lowest first."""
    forward, backward, walker = scratch.cost[_FORWARD], scratch.cost[_BACKWARD], scratch.walker
    best, top, downward = math.inf, wide(ROOT), shortcuts.cost[len(hierarchy.high) :]
    while walkers > 0:
        rank = wide(walker[0])
        for at in range(1, walkers):
            rank = min(rank, wide(walker[at]))
        if forward[rank] + backward[rank] < best:
            best, top = forward[rank] + backward[rank], rank
        if forward[rank] < best:
            _relax(hierarchy, shortcuts.cost, forward, scratch.link[_FORWARD], rank)
        if backward[rank] < best:
            _relax(hierarchy, downward, backward, scratch.link[_BACKWARD], rank)
        forward[rank] = backward[rank] = math.inf
        left = 0
        for at in range(walkers):  # those that stood here go on as one
            if walker[at] != rank:
                walker[left], left = walker[at], left + 1
        walker[left] = hierarchy.parent[rank]
        walkers = left + (hierarchy.parent[rank] != ROOT)
    return best, top


@inner_kernel
def _unpack(
    hierarchy: Hierarchy, shortcuts: Shortcuts, scratch: Scratch, top: int, most: int
) -> tuple[int, int]:
    """Write up to `most` arcs of the path through `top` to `scratch.path`. Returns how many, and its end."""
    stack, size, end = scratch.stack, 0, top
    while scratch.link[_BACKWARD, end] != NO_ARC:
        stack[size], size = len(hierarchy.high) + scratch.link[_BACKWARD, end], size + 1
        end = hierarchy.low[scratch.link[_BACKWARD, end]]
    for at in range(size // 2):
        stack[at], stack[size - 1 - at] = stack[size - 1 - at], stack[at]
    while scratch.link[_FORWARD, top] != NO_ARC:
        stack[size], size = scratch.link[_FORWARD, top], size + 1
        top = hierarchy.low[scratch.link[_FORWARD, top]]
    length = 0
    while size > 0 and length < most:
        shortcut, size = stack[size - 1], size - 1
        while shortcuts.parts[shortcut, 1] != PLAIN:
            stack[size], size = shortcuts.parts[shortcut, 1], size + 1
            shortcut = shortcuts.parts[shortcut, 0]
        scratch.path[length], length = shortcuts.parts[shortcut, 0], length + 1
    return length, end


@kernel
def path_between(
    hierarchy: Hierarchy, shortcuts: Shortcuts, scratch: Scratch, source: int, target: int, most: int
) -> tuple[float, int]:
    """The least cost from node to node, and how many arcs, up to `most`, are left in `scratch.path`."""
    _seed(scratch, wide(_FORWARD), hierarchy.rank[source], 0.0, wide(0))
    _seed(scratch, wide(_BACKWARD), hierarchy.rank[target], 0.0, wide(1))
    cost, top = _meet(hierarchy, shortcuts, scratch, wide(2))
    return cost, 0 if top == ROOT or most == 0 else _unpack(hierarchy, shortcuts, scratch, top, most)[0]


@kernel
def path_among(
    hierarchy: Hierarchy, shortcuts: Shortcuts, scratch: Scratch, nodes: Indices, costs: Floats, sources: int
) -> tuple[float, int, int]:
    """From any of the first `sources` nodes to any other, each at a cost. Also returns its last rank."""
    for at in range(len(nodes)):
        _seed(
            scratch, wide(_FORWARD if at < sources else _BACKWARD), hierarchy.rank[nodes[at]], costs[at], at
        )
    cost, top = _meet(hierarchy, shortcuts, scratch, len(nodes))
    if top == ROOT:
        return cost, 0, ROOT
    length, end = _unpack(hierarchy, shortcuts, scratch, top, len(scratch.path))
    return cost, length, end


@kernel
def first_arcs(
    hierarchy: Hierarchy,
    shortcuts: Shortcuts,
    scratch: Scratch,
    sources: Indices,
    targets: Indices,
    costs: Floats,
    arcs: Indices,
) -> None:
    """For each pair, fill in the least cost and the first arc, or NO_ARC if there is none to take."""
    for at in range(len(sources)):
        source, target = wide(sources[at]), wide(targets[at])
        costs[at], length = path_between(hierarchy, shortcuts, scratch, source, target, wide(1))
        arcs[at] = scratch.path[0] if length else NO_ARC


@kernel
def sweep_to(hierarchy: Hierarchy, shortcuts: Shortcuts, by_rank: Floats) -> None:
    """Turn the cost of ending at each rank into the least cost from it to an end (Delling et al. 2013)."""
    links, high = len(hierarchy.high), hierarchy.high
    for rank in range(len(by_rank)):
        if by_rank[rank] < math.inf:
            for link in range(hierarchy.first_up[rank], hierarchy.first_up[rank + 1]):
                by_rank[high[link]] = min(by_rank[high[link]], by_rank[rank] + shortcuts.cost[links + link])
    for rank in range(len(by_rank) - 1, -1, -1):
        for link in range(hierarchy.first_up[rank], hierarchy.first_up[rank + 1]):
            by_rank[rank] = min(by_rank[rank], shortcuts.cost[link] + by_rank[high[link]])

"""Searches in a hierarchy: up the tree from both ends, and down again through the shortcuts."""

import math
from typing import NamedTuple

import numpy as np

from peloton.base.arrays import Floats
from peloton.base.kernel import inner_kernel, kernel
from peloton.routing.graph import Indices, Places, unsigned, wide
from peloton.routing.hierarchy import ROOT, Hierarchy
from peloton.routing.shortcuts import PLAIN, Bare, Shortcuts, bisect, lower, parts_of

NO_ARC = -1
FORWARD, BACKWARD = 0, 1


class Scratch(NamedTuple):
    """One thread's memory for searches."""

    cost: Floats  # by direction and rank; infinite between searches
    walker: Places  # the ranks that a search stands on; `unpack` borrows this and the next
    visited: Places  # the ranks that a search has stood on, in rising order
    steps: Places
    path: Indices


def new_scratch(hierarchy: Hierarchy) -> Scratch:
    """Make room for one search at a time."""
    nodes = len(hierarchy.rank)
    room = 2 * nodes + 2 + len(hierarchy.arcs)
    walker, visited, steps = np.empty((3, room), np.uint32)
    return Scratch(np.full((2, nodes), np.inf), walker, visited, steps, np.empty(room, np.int32))


@inner_kernel
def seed(scratch: Scratch, side: int, rank: int, cost: float, walker: int) -> None:
    """Let the next search start (FORWARD) or end (BACKWARD) at a rank, at a cost. Count `walker` from 0."""
    scratch.walker[walker] = rank
    lower(scratch.cost[side], rank, cost)


@inner_kernel
def search(
    hierarchy: Hierarchy, shortcuts: Shortcuts, scratch: Scratch, walkers: int
) -> tuple[float, int, int]:
    """Find the least cost between the seeds, and leave the shortcuts of its path in `scratch.steps`.

    Returns the cost, the number of shortcuts, and the rank at which the path ends, or ROOT if there is none.
    """
    cost, top, visits = _meet(hierarchy, shortcuts, scratch, walkers)
    steps, size, end = scratch.steps, wide(0), wide(ROOT)
    for side in range(2 if cost < math.inf else 0):
        size, end = _descend(hierarchy, shortcuts, scratch, side, top, size)
        for at in range(size // 2 if side == FORWARD else 0):
            steps[at], steps[size - 1 - at] = steps[size - 1 - at], steps[at]
    for at in range(visits):
        scratch.cost[FORWARD, scratch.visited[at]] = scratch.cost[BACKWARD, scratch.visited[at]] = math.inf
    return cost, size, end


@inner_kernel
def unpack(hierarchy: Hierarchy, shortcuts: Shortcuts, scratch: Scratch, size: int) -> int:
    """Turn the `size` shortcuts that a search left into arcs in `scratch.path`. Returns how many.

    The steps are a linked list, and are split in turn from a queue. No split then waits for the one before,
    so the processor fetches many from memory at once.
    """
    steps, following, queue, one = scratch.steps, scratch.visited, scratch.walker, unsigned(1)
    for at in range(size):
        following[at], queue[at] = at + 1, at
    length, done, queued = unsigned(size), unsigned(0), unsigned(size)
    while done < queued and queued + one < len(queue):
        step, done = queue[done], done + one
        first, second = parts_of(hierarchy, shortcuts, wide(steps[step]))
        split = unsigned(second != PLAIN)
        steps[step], steps[length], following[length] = first, second, following[step]
        following[step] = length if split else following[length]
        queue[queued], queue[queued + one] = step, length
        length, queued = length + split, queued + split + split
    onward = unsigned(0)
    for at in range(length):
        scratch.path[at], onward = steps[onward], unsigned(following[onward])
    return wide(length)


@inner_kernel
def _meet(
    hierarchy: Hierarchy, shortcuts: Shortcuts, scratch: Scratch, walkers: int
) -> tuple[float, int, int]:
    """Climb from every seed, the lowest first.

    Returns the least cost, the place in `visited` of its path's highest rank, and the number of visits.
    """
    walker, high, best, top, visits = scratch.walker, hierarchy.high, math.inf, wide(0), wide(0)
    while walkers > 0:
        rank = wide(walker[0])
        for at in range(1, walkers):
            rank = min(rank, wide(walker[at]))
        if scratch.cost[FORWARD, rank] + scratch.cost[BACKWARD, rank] < best:
            best, top = scratch.cost[FORWARD, rank] + scratch.cost[BACKWARD, rank], visits
        scratch.visited[visits], visits = rank, visits + 1
        for side in range(2):
            reached, offset = scratch.cost[side], unsigned(side * len(high))
            so_far = reached[rank]
            if so_far < best:
                for link in range(unsigned(hierarchy.first_up[rank]), unsigned(hierarchy.first_up[rank + 1])):
                    lower(reached, high[link], so_far + shortcuts.cost[offset + link])
        left = 0
        for at in range(walkers):  # those that stood here go on as one
            if walker[at] != rank:
                walker[left], left = walker[at], left + 1
        walker[left] = hierarchy.parent[rank]
        walkers = left + (hierarchy.parent[rank] != ROOT)
    return best, top, visits


@inner_kernel
def _descend(
    hierarchy: Hierarchy, shortcuts: Shortcuts, scratch: Scratch, side: int, top: int, size: int
) -> tuple[int, int]:
    """Add to `steps` the shortcuts from the top of a path to one end. Returns their number, and that end.

    They are found from the costs alone, since a climb that noted how it came would be half as fast. Of equal
    ways to a rank it takes the one from lowest down, so that no path has a loop, even of free arcs.
    """
    reached, high, end = scratch.cost[side], hierarchy.high, wide(scratch.visited[top])
    at, from_end = wide(0), wide(1)
    while at < top:
        rank, at = scratch.visited[at], at + 1
        if reached[rank] > reached[end]:
            continue
        start, stop = wide(hierarchy.first_up[rank]), wide(hierarchy.first_up[rank + 1])
        link = stop - from_end  # as it was for the last rank, if that is of the same cut
        if link < start or high[link] != end:
            link = bisect(high, start, stop, end)
            if link == stop or high[link] != end:
                continue
        shortcut, from_end = side * len(high) + link, stop - link
        if reached[rank] + shortcuts.cost[shortcut] == reached[end]:
            scratch.steps[size], size = shortcut, size + 1
            end, top, at = wide(rank), at - 1, wide(0)
    return size, end


@kernel
def path_between(bare: Bare, source: int, target: int) -> tuple[float, int, int]:
    """Search from one node to another. `bare` holds a hierarchy, its shortcuts and a scratch."""
    hierarchy, shortcuts, scratch = Hierarchy(*bare[0]), Shortcuts(*bare[1]), Scratch(*bare[2])
    seed(scratch, FORWARD, hierarchy.rank[source], 0.0, 0)
    seed(scratch, BACKWARD, hierarchy.rank[target], 0.0, 1)
    cost, size, end = search(hierarchy, shortcuts, scratch, 2)
    return cost, unpack(hierarchy, shortcuts, scratch, size), end


@kernel
def path_among(bare: Bare, nodes: Indices, costs: Floats, sources: int) -> tuple[float, int, int]:
    """Search from any of the first `sources` nodes to any other, each at a cost."""
    hierarchy, shortcuts, scratch = Hierarchy(*bare[0]), Shortcuts(*bare[1]), Scratch(*bare[2])
    for at in range(len(nodes)):
        seed(scratch, FORWARD if at < sources else BACKWARD, hierarchy.rank[nodes[at]], costs[at], at)
    cost, size, end = search(hierarchy, shortcuts, scratch, len(nodes))
    return cost, unpack(hierarchy, shortcuts, scratch, size), end


@kernel
def first_arcs(bare: Bare, sources: Indices, targets: Indices, costs: Floats, arcs: Indices) -> None:
    """For each pair, fill in the least cost and the first arc, or NO_ARC if there is none to take."""
    hierarchy, shortcuts, scratch = Hierarchy(*bare[0]), Shortcuts(*bare[1]), Scratch(*bare[2])
    for at in range(len(sources)):
        seed(scratch, FORWARD, hierarchy.rank[sources[at]], 0.0, 0)
        seed(scratch, BACKWARD, hierarchy.rank[targets[at]], 0.0, 1)
        costs[at], size, _ = search(hierarchy, shortcuts, scratch, 2)
        first, second = (wide(scratch.steps[0]), wide(0)) if size else (wide(NO_ARC), wide(PLAIN))
        while second != PLAIN:
            first, second = parts_of(hierarchy, shortcuts, first)
        arcs[at] = first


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

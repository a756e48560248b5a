"""What each shortcut of a hierarchy costs under one set of weights, and its repair when a few change."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from peloton.base.arrays import Floats
from peloton.base.kernel import inner_kernel, kernel
from peloton.routing.graph import Indices, wide
from peloton.routing.heap import Heap, pop, push
from peloton.routing.hierarchy import Hierarchy

PLAIN, REFUSED = -1, -1
_CHANGED, _STALE = 1, 2  # its cost is new; it must be worked out again, as what it was made of got dearer


class Shortcuts(NamedTuple):
    """A shortcut is its cheapest arc, or else a shortcut down to a lower rank and one up from there."""

    weight: Floats  # by arc
    cost: Floats  # by shortcut
    parts: Indices  # by shortcut: two shortcuts, or an arc and PLAIN
    state: NDArray[np.uint8]  # by shortcut; all 0 between repairs
    link_to: Indices  # by rank: its link to the rank being worked on; all PLAIN between repairs


def weigh_shortcuts(hierarchy: Hierarchy, weights: Floats) -> Shortcuts:
    count = 2 * len(hierarchy.high)
    parts, state = np.empty((count, 2), np.int32), np.zeros(count, np.uint8)
    link_to = np.full_like(hierarchy.rank, PLAIN)
    shortcuts = Shortcuts(np.array(weights, dtype=np.float64), np.empty(count), parts, state, link_to)
    _weigh(hierarchy, shortcuts, np.empty_like(hierarchy.rank))
    return shortcuts


@inner_kernel
def _take_cheapest_arc(hierarchy: Hierarchy, shortcuts: Shortcuts, shortcut: int) -> None:
    cost, cheapest = math.inf, PLAIN
    for at in range(hierarchy.first_arc[shortcut], hierarchy.first_arc[shortcut + 1]):
        if shortcuts.weight[hierarchy.arcs[at]] < cost:
            cost, cheapest = shortcuts.weight[hierarchy.arcs[at]], hierarchy.arcs[at]
    shortcuts.cost[shortcut], shortcuts.parts[shortcut, 0], shortcuts.parts[shortcut, 1] = (
        cost,
        cheapest,
        PLAIN,
    )


@inner_kernel
def _offer(cost: Floats, parts: Indices, shortcut: int, down: int, up: int) -> bool:
    """Make a shortcut of two others if they are cheaper."""
    if cost[down] + cost[up] < cost[shortcut]:
        cost[shortcut], parts[shortcut, 0], parts[shortcut, 1] = cost[down] + cost[up], down, up
        return True
    return False


@kernel
def _weigh(hierarchy: Hierarchy, shortcuts: Shortcuts, link_to: Indices) -> None:
    links, cost, parts = len(hierarchy.high), shortcuts.cost, shortcuts.parts
    for shortcut in range(2 * links):
        _take_cheapest_arc(hierarchy, shortcuts, shortcut)
    for rank in range(len(link_to)):
        for link in range(hierarchy.first_up[rank], hierarchy.first_up[rank + 1]):
            link_to[hierarchy.high[link]] = link
        for at in range(hierarchy.first_down[rank], hierarchy.first_down[rank + 1]):
            near = wide(hierarchy.down[at])
            for far in range(near + 1, hierarchy.first_up[hierarchy.low[near] + 1]):
                link = wide(link_to[hierarchy.high[far]])
                _offer(cost, parts, link, links + near, far)
                _offer(cost, parts, links + link, links + far, near)


@kernel
def repair(hierarchy: Hierarchy, shortcuts: Shortcuts, heap: Heap, arcs: Indices, weights: Floats) -> int:
    """Give arcs new weights, and mend what rests on them from the lowest rank up. Returns the ranks seen.

    If an arc or a weight is out of range, it returns REFUSED and changes nothing.
    """
    links, state, size, mended = len(hierarchy.high), shortcuts.state, wide(0), 0
    for at in range(len(arcs)):
        if not (0 <= arcs[at] < len(shortcuts.weight) and weights[at] >= 0):
            return REFUSED
    for at in range(len(arcs)):
        shortcut = hierarchy.shortcut[arcs[at]]
        if shortcut < 2 * links and shortcuts.weight[arcs[at]] != weights[at]:
            state[shortcut] = _STALE
            rank = wide(hierarchy.low[shortcut - links * (shortcut >= links)])
            size = push(heap, size, rank, float(rank))
        shortcuts.weight[arcs[at]] = weights[at]
    while size > 0:
        rank = pop(heap, size)
        size, mended = size - 1, mended + 1
        _work_out(hierarchy, shortcuts, rank)
        for side in range(2):
            for link in range(hierarchy.first_up[rank], hierarchy.first_up[rank + 1]):
                if state[side * links + link] & _CHANGED:
                    size = _pass_on(hierarchy, shortcuts, heap, size, link, side > 0)
                state[side * links + link] = 0
    return mended


@inner_kernel
def _work_out(hierarchy: Hierarchy, shortcuts: Shortcuts, rank: int) -> None:
    """Cost a rank's stale shortcuts afresh, through every lower rank that is linked to both of their ends."""
    links, cost, state, link_to = len(hierarchy.high), shortcuts.cost, shortcuts.state, shortcuts.link_to
    below, down, first, last = hierarchy.below, hierarchy.down, hierarchy.first_down[rank], wide(-1)
    for link in range(hierarchy.first_up[rank], hierarchy.first_up[rank + 1]):
        for side in range(2):
            shortcut = side * links + link
            if not state[shortcut] & _STALE:
                continue
            if last < 0:
                last = wide(hierarchy.first_down[rank + 1])
                for at in range(first, last):
                    link_to[below[at]] = down[at]
            was = cost[shortcut]
            _take_cheapest_arc(hierarchy, shortcuts, shortcut)
            at = _first_from(below, hierarchy.first_down, wide(hierarchy.high[link]), below[first])
            while first < last and below[at] < rank:
                near, far = wide(link_to[below[at]]), wide(down[at])
                if near != PLAIN:
                    _offer(
                        cost,
                        shortcuts.parts,
                        shortcut,
                        links + (far if side else near),
                        near if side else far,
                    )
                at += 1
            if cost[shortcut] != was:
                state[shortcut] |= _CHANGED
    for at in range(first, last):
        link_to[below[at]] = PLAIN


@inner_kernel
def _first_from(below: Indices, first_down: Indices, rank: int, least: int) -> int:
    """Where a rank's lower neighbours reach `least`, by bisection."""
    start, stop = wide(first_down[rank]), wide(first_down[rank + 1])
    while start < stop:
        middle = (start + stop) >> 1
        start, stop = (middle + 1, stop) if below[middle] < least else (start, middle)
    return start


@inner_kernel
def _pass_on(
    hierarchy: Hierarchy, shortcuts: Shortcuts, heap: Heap, size: int, link: int, downward: bool
) -> int:
    """Mark each shortcut above that this one is part of, and lower each that it now undercuts."""
    links, high, first_up = len(hierarchy.high), hierarchy.high, hierarchy.first_up
    cost, parts, rank = shortcuts.cost, shortcuts.parts, hierarchy.low[link]
    ahead = wide(first_up[high[link]])
    for other in range(first_up[rank], first_up[rank + 1]):
        if other < link:
            top = wide(first_up[high[other]]) + link - other - 1  # the links between are on its list too
            while high[top] != high[link]:
                top += 1
        elif other > link:
            while high[ahead] != high[other]:
                ahead += 1
            top = ahead
        else:
            continue
        down, up = (links + link, other) if downward else (links + other, link)
        shortcut = top if down - links < up else links + top
        if _offer(cost, parts, shortcut, down, up):
            shortcuts.state[shortcut] |= _CHANGED
        elif parts[shortcut, 0] == down and parts[shortcut, 1] == up:
            shortcuts.state[shortcut] |= _STALE
        else:
            continue
        size = push(heap, size, wide(hierarchy.low[top]), float(hierarchy.low[top]))
    return size

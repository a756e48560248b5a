"""What each shortcut of a hierarchy costs under one set of weights, and its repair when a few change.

A shortcut costs the least of its arcs and of its *triangles*: a shortcut down to a lower rank, and one up
from there. Which of those it is made of is looked up only when a path first needs it, and then remembered.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from peloton.base.arrays import Floats
from peloton.base.kernel import inner_kernel, kernel
from peloton.routing.graph import Indices, Places, unsigned, wide
from peloton.routing.heap import Heap, empty_heap, pop, push
from peloton.routing.hierarchy import Hierarchy

# Records as plain tuples. At each call from Python numba knows these in 1 µs, and named ones in 8.
Bare = tuple[tuple[Any, ...], ...]

PLAIN, REFUSED = -1, -1
_CHANGED, _STALE = 1, 2  # its cost is new; it must be worked out again, as what it was made of got dearer
_UNKNOWN = 0
_LONG_ROW = 8  # links; fewer are not worth a vector loop


class Shortcuts(NamedTuple):
    """The weights of a graph's arcs, and the costs of a hierarchy's shortcuts."""

    weight: Floats  # by arc
    cost: Floats  # by shortcut
    parts: NDArray[np.int64]  # by shortcut: what `parts_of` found, in one word so that threads can share it


class Repairs(NamedTuple):
    """The memory that repairs work in."""

    heap: Heap
    state: NDArray[np.uint8]  # by shortcut; all 0 between repairs
    was: Floats  # for the rank in hand, by side and link: the lesser of its old cost and its new


def weigh_shortcuts(hierarchy: Hierarchy, weights: Floats) -> Shortcuts:
    """Work out the cost of every shortcut. The result keeps `weights`, and repairs write to it."""
    count, ranks = 2 * len(hierarchy.high), len(hierarchy.rank)
    shortcuts = Shortcuts(weights, np.full(count, np.inf), np.zeros(count, np.int64))
    rows = np.full((2, np.diff(hierarchy.first_up).max(initial=0)), np.inf)
    _weigh(hierarchy, shortcuts, np.empty(ranks, np.uint32), *rows)
    return shortcuts


def new_repairs(hierarchy: Hierarchy) -> Repairs:
    """Make room for repairs."""
    ranks = len(hierarchy.rank)
    return Repairs(empty_heap(ranks), np.zeros(2 * len(hierarchy.high), np.uint8), np.empty((2, ranks)))


@inner_kernel
def lower(cost: Floats, at: int, offer: float) -> None:
    """Lower one cost to an offer. Written so, it compiles to no branch."""
    cost[at] = offer if offer < cost[at] else cost[at]


@inner_kernel
def bisect(values: Places, start: int, stop: int, least: int) -> int:
    """The first place from `start` at which rising values reach `least`, or else `stop`."""
    while start < stop:
        middle = (start + stop) >> 1
        start, stop = (middle + 1, stop) if values[middle] < least else (start, middle)
    return start


@kernel
def _weigh(hierarchy: Hierarchy, shortcuts: Shortcuts, link_to: Places, ups: Floats, downs: Floats) -> None:
    """Offer each rank's links their triangles, from the lowest rank up.

    The ranks of one cut have the same higher neighbours. Their offers are gathered in `ups` and `downs` by a
    loop that vectorises, and handed out once.
    """
    first_up, high, below, one = hierarchy.first_up, hierarchy.high, hierarchy.below, unsigned(1)
    up, down = shortcuts.cost[: len(high)], shortcuts.cost[len(high) :]
    for arc in range(len(shortcuts.weight)):
        if hierarchy.shortcut[arc] < len(shortcuts.cost):
            lower(shortcuts.cost, hierarchy.shortcut[arc], shortcuts.weight[arc])
    for rank in range(len(link_to)):
        for link in range(unsigned(first_up[rank]), unsigned(first_up[rank + 1])):
            link_to[high[link]] = link
        last = unsigned(hierarchy.first_down[rank + 1])
        for at in range(unsigned(hierarchy.first_down[rank]), last):
            near = unsigned(hierarchy.down[at])
            start, stop, there, back = near + one, unsigned(first_up[below[at] + one]), down[near], up[near]
            if stop - start < _LONG_ROW:
                for far in range(start, stop):
                    lower(up, link_to[high[far]], there + up[far])
                    lower(down, link_to[high[far]], back + down[far])
                continue
            for place in range(stop - start):
                lower(ups, place, there + up[start + place])
                lower(downs, place, back + down[start + place])
            if (  # the next lower rank is this one's parent, and has no more links above `rank`
                at + one < last
                and below[at + one] == high[first_up[below[at]]]
                and first_up[below[at + one] + one] - unsigned(hierarchy.down[at + one]) == stop - near
            ):
                continue
            for place in range(stop - start):
                lower(up, link_to[high[start + place]], ups[place])
                lower(down, link_to[high[start + place]], downs[place])
                ups[place] = downs[place] = math.inf


@inner_kernel
def parts_of(hierarchy: Hierarchy, shortcuts: Shortcuts, shortcut: int) -> tuple[int, int]:
    """What a shortcut of finite cost is made of: two shortcuts, or an arc and PLAIN."""
    packed = shortcuts.parts[unsigned(shortcut)]
    if packed == _UNKNOWN:
        _, first, second = _cheapest(hierarchy, shortcuts, shortcut, shortcuts.cost[shortcut])
        packed = shortcuts.parts[shortcut] = second << 32 | first
    return packed & 0xFFFFFFFF, packed >> 32


@inner_kernel
def _cheapest(
    hierarchy: Hierarchy, shortcuts: Shortcuts, shortcut: int, enough: float
) -> tuple[float, int, int]:
    """The cost and parts of a shortcut's cheapest arc or triangle, or of the first that costs `enough`."""
    links, below, down, cost = len(hierarchy.high), hierarchy.below, hierarchy.down, shortcuts.cost
    least, first, second, one = math.inf, wide(PLAIN), wide(PLAIN), unsigned(1)
    for place in range(hierarchy.first_arc[shortcut], hierarchy.first_arc[shortcut + 1]):
        if shortcuts.weight[hierarchy.arcs[place]] < least:
            least, first = shortcuts.weight[hierarchy.arcs[place]], wide(hierarchy.arcs[place])
    downward = shortcut >= links
    low, high = hierarchy.low[shortcut - links * downward], hierarchy.high[shortcut - links * downward]
    near, last = unsigned(hierarchy.first_down[low]), unsigned(hierarchy.first_down[low + one])
    if near == last or least <= enough:
        return least, first, second
    far = unsigned(
        bisect(below, wide(hierarchy.first_down[high]), wide(hierarchy.first_down[high + one]), below[near])
    )
    near_cost, far_cost = (cost[:links], cost[links:]) if downward else (cost[links:], cost[:links])
    best_near, best_far = last, last
    while near < last:  # `low` itself is on the list of `high`, and ends it
        if below[far] < below[near]:
            far += one
        elif below[far] > below[near]:
            near += one
        else:
            offer = near_cost[down[near]] + far_cost[down[far]]
            if offer < least:
                least, best_near, best_far = offer, near, far
                if least <= enough:
                    break
            near, far = near + one, far + one
    if best_near == last:
        return least, first, second
    if downward:
        return least, links + wide(down[best_far]), wide(down[best_near])
    return least, links + wide(down[best_near]), wide(down[best_far])


@kernel
def repair(bare: Bare, arcs: Indices, weights: Floats) -> int:
    """Give arcs new weights, and mend what rests on them from the lowest rank up. Returns the ranks seen.

    `bare` holds a hierarchy, its shortcuts, and the memory for repairs.
    If an arc or a weight is out of range, it returns REFUSED and changes nothing.
    """
    hierarchy, shortcuts, memory = Hierarchy(*bare[0]), Shortcuts(*bare[1]), Repairs(*bare[2])
    links, cost, (heap, state, was) = len(hierarchy.high), shortcuts.cost, memory
    size, mended = wide(0), 0
    for at in range(len(arcs)):
        if not (0 <= arcs[at] < len(shortcuts.weight) and weights[at] >= 0):
            return REFUSED
    for at in range(len(arcs)):
        shortcut = wide(hierarchy.shortcut[arcs[at]])
        if shortcut < 2 * links and shortcuts.weight[arcs[at]] != weights[at]:
            state[shortcut], shortcuts.parts[shortcut] = _STALE, _UNKNOWN
            rank = wide(hierarchy.low[shortcut - links * (shortcut >= links)])
            size = push(heap, size, rank, float(rank))
        shortcuts.weight[arcs[at]] = weights[at]
    while size > 0:
        rank = pop(heap, size)
        size, mended = size - 1, mended + 1
        start, stop = unsigned(hierarchy.first_up[rank]), unsigned(hierarchy.first_up[rank + 1])
        for side in range(2):
            for link in range(start, stop):
                at = unsigned(side * links) + link
                old = cost[at]
                if state[at] & _STALE:
                    cost[at] = _cheapest(hierarchy, shortcuts, wide(at), -1.0)[0]
                    state[at] |= _CHANGED * (cost[at] != old)
                was[side, link - start] = min(old, cost[at])
        for side in range(2):
            for link in range(start, stop):
                at = unsigned(side * links) + link
                if state[at] & _CHANGED:
                    size = _pass_on(hierarchy, shortcuts, memory, size, start, stop, link, side)
                state[at] = 0
    return mended


@inner_kernel
def _pass_on(
    hierarchy: Hierarchy,
    shortcuts: Shortcuts,
    memory: Repairs,
    size: int,
    start: int,
    stop: int,
    link: int,
    side: int,
) -> int:
    """Tell each shortcut above, of which this one is in a triangle, that its cost has changed."""
    high, first_up, one = hierarchy.high, hierarchy.first_up, unsigned(1)
    own, opposite = unsigned(side * len(high)), unsigned((1 - side) * len(high))
    cost, now, was, others_were = (
        shortcuts.cost,
        shortcuts.cost[own + link],
        memory.was[side, link - start],
        memory.was[1 - side],
    )
    from_end = stop - link  # a rank's ancestors have all its higher neighbours, and more
    for other in range(start, link):
        end = unsigned(first_up[high[other] + one])
        while high[end - from_end] != high[link]:
            from_end += one
        top, least = own + end - from_end, was + others_were[other - start]
        if (
            least <= cost[top]
            and least < math.inf
            and _offer(shortcuts, memory.state, top, now + cost[opposite + other])
        ):
            size = push(memory.heap, size, wide(high[other]), float(high[other]))
    ahead, marked = unsigned(first_up[high[link]]), False
    for other in range(link + one, stop):
        while high[ahead] != high[other]:
            ahead += one
        top, least = opposite + ahead, was + others_were[other - start]
        if least <= cost[top] and least < math.inf:
            marked |= _offer(shortcuts, memory.state, top, now + cost[opposite + other])
    return push(memory.heap, size, wide(high[link]), float(high[link])) if marked else size


@inner_kernel
def _offer(shortcuts: Shortcuts, state: NDArray[np.uint8], shortcut: int, offer: float) -> bool:
    """Take the new cost of a triangle that is, or may have been, the cheapest. False if nothing follows."""
    shortcuts.parts[shortcut] = _UNKNOWN
    if offer == shortcuts.cost[shortcut]:
        return False
    state[shortcut] |= _CHANGED if offer < shortcuts.cost[shortcut] else _STALE
    lower(shortcuts.cost, shortcut, offer)
    return True

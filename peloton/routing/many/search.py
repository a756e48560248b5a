"""One search in a hierarchy, in so little memory that a GPU can run a hundred thousand side by side.

A search only ever stands on the ancestors of its two ends, and no two of those have the same depth. So its
memory is indexed by depth, of which a country has a few hundred, and not by node. It only adds and compares,
in a fixed order, and so gives the same bits wherever it runs.
"""

import math
from collections.abc import Callable
from typing import NamedTuple, cast

import numpy as np
from numba.extending import register_jitable
from numpy.typing import NDArray

from peloton.base.arrays import Floats
from peloton.base.kernel import Function, kernel
from peloton.routing.graph import Indices, Places, wide
from peloton.routing.hierarchy import ROOT, Hierarchy
from peloton.routing.shortcuts import PLAIN, Shortcuts, parts_of

_START = -1

# `inner_kernel` compiles for the CPU alone. This compiles for whichever device the caller is on.
_on_cpu_or_gpu = cast(Callable[[Function], Function], register_jitable(forceinline=True, _nrt=False))


class Tree(NamedTuple):
    """A hierarchy with its shortcuts, which searches share and only read."""

    parent: Indices  # by rank
    depth: Indices  # by rank: 0 at a root
    first_up: Places  # by rank
    low: Places  # by link
    high_depth: Places  # by link
    cost: Floats  # by shortcut, as are the rest
    parts: Indices
    arcs: Indices  # how many it is made of
    tallies: Floats  # the sums of other quantities over those, a column each


class Batch(NamedTuple):
    """By search, its ends as ranks and its answers, which start at 0. `paths` may be left empty."""

    source: Indices
    target: Indices
    first: NDArray[np.int64]  # where its path belongs
    cost: Floats
    tallies: Floats
    arcs: Indices
    paths: Indices


def plant(hierarchy: Hierarchy, shortcuts: Shortcuts, tallies: Floats) -> Tree:
    """Gather what searches need from a router.

    `tallies` has a row for each arc. The tree is a copy, which repairs of the shortcuts leave alone.
    """
    cost, depth = shortcuts.cost.copy(), np.zeros_like(hierarchy.parent)
    parts = np.full((len(cost), 2), PLAIN, np.int32)
    arcs, sums = np.zeros(len(cost), np.int32), np.zeros((len(cost), tallies.shape[1]))
    _add_up(hierarchy, shortcuts, parts, np.array(tallies, np.float64, order="C"), depth, arcs, sums)
    high_depth = depth[hierarchy.high].astype(np.uint32)
    return Tree(
        hierarchy.parent, depth, hierarchy.first_up, hierarchy.low, high_depth, cost, parts, arcs, sums
    )


@kernel
def _add_up(
    hierarchy: Hierarchy,
    shortcuts: Shortcuts,
    parts: Indices,
    tallies: Floats,
    depth: Indices,
    arcs: Indices,
    sums: Floats,
) -> None:
    parent = hierarchy.parent
    for rank in range(len(parent) - 1, -1, -1):
        if parent[rank] != ROOT:
            depth[rank] = depth[parent[rank]] + 1
    for link in range(len(parts) // 2):  # a shortcut's parts lie along earlier links
        for shortcut in (link, len(parts) // 2 + link):
            if shortcuts.cost[shortcut] < math.inf:
                one, other = parts_of(hierarchy, shortcuts, shortcut)
                parts[shortcut, 0], parts[shortcut, 1] = one, other
                arcs[shortcut] = 1 if other == PLAIN else arcs[one] + arcs[other]
                for column in range(sums.shape[1]):
                    sums[shortcut, column] = (
                        tallies[one, column] if other == PLAIN else sums[one, column] + sums[other, column]
                    )


@_on_cpu_or_gpu
def _relax(tree: Tree, rank: int, downward: int, reached: Floats, by_link: Indices) -> None:
    """Go up every link of a rank. `downward` is the offset of the shortcuts to use: 0, or all the links."""
    so_far = reached[tree.depth[rank]]
    for link in range(np.uint64(tree.first_up[rank]), np.uint64(tree.first_up[rank + 1])):
        cost, depth = so_far + tree.cost[link + np.uint64(downward)], tree.high_depth[link]
        if cost < reached[depth]:
            reached[depth], by_link[depth] = cost, link


@_on_cpu_or_gpu
def _meet(tree: Tree, source: int, target: int, reached: Floats, by_link: Indices) -> tuple[float, int]:
    """Climb from both ends, the lower first. Returns the least cost and the depth of the top of its path."""
    for side, end in enumerate((source, target)):
        for depth in range(tree.depth[end]):
            reached[side, depth] = math.inf
        reached[side, tree.depth[end]], by_link[side, tree.depth[end]] = 0.0, _START
    best, top = math.inf, 0
    while source != ROOT and target != ROOT:
        rank = min(source, target)
        depth = tree.depth[rank]
        if source == target and reached[0, depth] + reached[1, depth] < best:
            best, top = reached[0, depth] + reached[1, depth], depth
        if source == rank:
            if reached[0, depth] < best:
                _relax(tree, rank, wide(0), reached[0], by_link[0])
            source = tree.parent[rank]
        if target == rank:
            if reached[1, depth] < best:
                _relax(tree, rank, len(tree.low), reached[1], by_link[1])
            target = tree.parent[rank]
    return best, top


@_on_cpu_or_gpu
def _unpack(tree: Tree, shortcut: int, paths: Indices, start: int) -> None:
    """Each arc is found by counting down through the parts, which needs no stack."""
    for place in range(tree.arcs[shortcut]):
        part, skip = shortcut, place
        while tree.parts[part, 1] != PLAIN:
            before = tree.arcs[tree.parts[part, 0]]
            if skip < before:
                part = tree.parts[part, 0]
            else:
                part, skip = tree.parts[part, 1], skip - before
        paths[start + place] = tree.parts[part, 0]


@_on_cpu_or_gpu
def _follow(tree: Tree, by_link: Indices, downward: int, top: int, tallies: Floats) -> int:
    """Add up the tallies from the top of a path to one of its ends. Returns the number of arcs."""
    arcs, link = 0, by_link[top]
    while link != _START:
        for column in range(len(tallies)):
            tallies[column] += tree.tallies[downward + link, column]
        arcs += tree.arcs[downward + link]
        link = by_link[tree.depth[tree.low[link]]]
    return arcs


@_on_cpu_or_gpu
def _write(tree: Tree, by_link: Indices, top: int, paths: Indices, middle: int) -> None:
    """Write a path outward from its top, which belongs at `middle`."""
    link, place = by_link[0, top], middle
    while link != _START:
        place -= tree.arcs[link]
        _unpack(tree, wide(link), paths, place)
        link = by_link[0, tree.depth[tree.low[link]]]
    link, place = by_link[1, top], middle
    while link != _START:
        _unpack(tree, len(tree.low) + link, paths, place)
        place += tree.arcs[len(tree.low) + link]
        link = by_link[1, tree.depth[tree.low[link]]]


@_on_cpu_or_gpu
def search(tree: Tree, batch: Batch, at: int, reached: Floats, by_link: Indices) -> None:
    """Answer search `at`. The last two are this thread's memory, by direction and depth."""
    cost, top = _meet(tree, batch.source[at], batch.target[at], reached, by_link)
    batch.cost[at] = cost
    if cost < math.inf:
        rising = _follow(tree, by_link[0], wide(0), top, batch.tallies[at])
        batch.arcs[at] = rising + _follow(tree, by_link[1], len(tree.low), top, batch.tallies[at])
        if len(batch.paths):
            _write(tree, by_link, top, batch.paths, batch.first[at] + rising)


@kernel
def search_some(tree: Tree, batch: Batch, start: int, stop: int, reached: Floats, by_link: Indices) -> None:
    """A core's share of a batch."""
    for at in range(start, stop):
        search(tree, batch, at, reached, by_link)

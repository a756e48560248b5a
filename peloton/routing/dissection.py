"""Nested cells: cut a graph at its fewest junctions, then cut each part, until nothing is left.

A cut is found by inertial flow (Schild and Sommer 2015): the most paths that share no node, from the nodes at
one end of a compass direction to those at the other, meet the smallest set of nodes that parts those ends.
"""

import math
from typing import NamedTuple

import numpy as np

from peloton.base.kernel import inner_kernel, kernel
from peloton.routing.graph import Graph, Indices, wide

_BEARINGS = 4
_END_SHARES = (0.2, 0.3, 0.4)  # of a cell, at each end; a larger one gives a more even cut, but a longer
_SMALL_CELL = 64  # up to this many nodes, the first share will do
_NONE, _SOURCE = -1, -2


class _Cells(NamedTuple):
    """A cell is a range of places, and is named by its first."""

    first: Indices
    neighbour: Indices
    lined_up: Indices  # a row for each bearing: each cell's nodes, in order along that bearing
    cell: Indices  # by node; _NONE once it is in a cut
    stop: Indices  # by cell
    cut: Indices
    spare: Indices


class _Flow(NamedTuple):
    """Node `v` is entered at door `2v` and left at door `2v + 1`, and one path may pass between them."""

    before: Indices  # by node: the one before it on its path, _SOURCE, or _NONE if no path passes
    is_sink: Indices
    served: Indices  # by source: whether its tree has found a path in this round
    came_from: Indices  # this and the rest by door
    root: Indices
    queue: Indices


def dissection_order(graph: Graph) -> Indices:
    """The nodes from least to most important: every cut comes after the cells that it parts."""
    nodes = graph.nodes
    bearings = np.arange(_BEARINGS)[:, None] * np.pi / _BEARINGS
    lined_up = np.argsort(np.sin(bearings) * graph.east_m + np.cos(bearings) * graph.north_m).astype(np.int32)
    cells = _Cells(*graph.neighbours(), lined_up, *np.zeros((4, nodes), np.int32))
    flow = _Flow(*np.zeros((3, nodes), np.int32), *np.full((3, 2 * nodes), _NONE, np.int32))
    _dissect(cells, flow)
    return np.array(lined_up[0])


@kernel
def _dissect(cells: _Cells, flow: _Flow) -> None:
    start, stop, cut_size = wide(0), len(cells.cell), wide(0)
    while True:
        _split(cells, flow.queue, start, stop, cut_size)
        while start < len(cells.cell):  # on to the next cell that is worth cutting
            if cells.cell[cells.lined_up[0, start]] == start and cells.stop[start] - start > 2:
                break
            start += 1
        if start == len(cells.cell):
            return
        stop = cells.stop[start]
        cut_size = _best_cut(cells, flow, start, stop)


@inner_kernel
def _split(cells: _Cells, queue: Indices, start: int, stop: int, cut_size: int) -> None:
    """Make a cell of each piece that the cut leaves, and put the cut after them."""
    for place in range(start, stop):
        cells.cell[cells.lined_up[0, place]] = _SOURCE
    for at in range(cut_size):
        cells.cell[cells.cut[at]] = _NONE
    filled = start
    for place in range(start, stop):
        seed = cells.lined_up[0, place]
        if cells.cell[seed] != _SOURCE:
            continue
        cells.cell[seed], queue[0], done, size = filled, seed, 0, 1
        while done < size:
            for at in range(cells.first[queue[done]], cells.first[queue[done] + 1]):
                if cells.cell[cells.neighbour[at]] == _SOURCE:
                    cells.cell[cells.neighbour[at]], queue[size] = filled, cells.neighbour[at]
                    size += 1
            done += 1
        cells.stop[filled] = filled + size
        filled += size
    for bearing in range(_BEARINGS):
        for place in range(start, stop):
            cells.spare[place], queue[place] = cells.lined_up[bearing, place], place
        for place in range(start, stop):
            node = cells.spare[place]
            cell = filled if cells.cell[node] == _NONE else cells.cell[node]
            cells.lined_up[bearing, queue[cell]] = node
            queue[cell] += 1


@inner_kernel
def _best_cut(cells: _Cells, flow: _Flow, start: int, stop: int) -> int:
    """Fill `cells.cut` with the cut that has the fewest nodes for the size of its smaller side."""
    size, best, best_size = stop - start, math.inf, 0
    for bearing in range(_BEARINGS):
        line = cells.lined_up[bearing, start:stop]
        for node in line:
            flow.before[node], flow.is_sink[node] = _NONE, False
        paths = 0
        for share in _END_SHARES:
            ends = max(int(share * size), 1)
            for node in line[size - ends :]:
                flow.is_sink[node] = True
            found = 1
            while found and paths < best * size / 2:
                found, doors = _add_paths(cells, flow, line[:ends], start)
                paths += found
                near_side = (doors - paths) // 2
                score = paths / (min(near_side, size - paths - near_side) + 0.5)
                if not found and score < best:
                    best, best_size = score, _copy_cut(cells, flow, doors)
                for at in range(doors):
                    flow.came_from[flow.queue[at]] = _NONE
            if size <= _SMALL_CELL:
                break
    return best_size


@inner_kernel
def _add_paths(cells: _Cells, flow: _Flow, sources: Indices, cell: int) -> tuple[int, int]:
    """Grow a tree from every source at once, and take one new path from each tree that reaches a sink.

    Returns the number of new paths, and of doors reached, which are left in the queue.
    """
    came_from, root, queue = flow.came_from, flow.root, flow.queue
    found, done, size = 0, 0, 0
    for node in sources:
        came_from[2 * node], root[2 * node], queue[size], flow.served[node] = _SOURCE, node, 2 * node, False
        size += 1
    while done < size:
        door = wide(queue[done])
        node, done = door >> 1, done + 1
        if flow.served[root[door]]:
            continue
        if not door & 1:  # on through a free node, or back along the path that has taken it
            onward = door + 1 if flow.before[node] == _NONE else 2 * flow.before[node] + 1
        elif flow.is_sink[node]:
            _reroute(flow, door)
            flow.served[root[door]], found = True, found + 1
            continue
        else:
            onward = door - 1
            for at in range(cells.first[node], cells.first[node + 1]):
                entry = 2 * cells.neighbour[at]
                if came_from[entry] == _NONE and cells.cell[entry >> 1] == cell:
                    came_from[entry], root[entry], queue[size] = door, root[door], entry
                    size += 1
        if onward >= 0 and came_from[onward] == _NONE:
            came_from[onward], root[onward], queue[size] = door, root[door], onward
            size += 1
    return found, size


@inner_kernel
def _reroute(flow: _Flow, door: int) -> None:
    while door != _SOURCE:
        previous = flow.came_from[door]
        if not door & 1:
            freed = previous == door + 1
            flow.before[door >> 1] = _SOURCE if previous == _SOURCE else _NONE if freed else previous >> 1
        door = previous


@inner_kernel
def _copy_cut(cells: _Cells, flow: _Flow, doors: int) -> int:
    """The cut is the nodes that the last search could enter but not leave."""
    size = 0
    for door in flow.queue[:doors]:
        if not door & 1 and flow.came_from[door + 1] == _NONE:
            cells.cut[size] = door >> 1
            size += 1
    return size

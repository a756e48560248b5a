"""Searches over square cells: eight ways from each, and never across the corner of one that is blocked."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from peloton.base.arrays import Floats
from peloton.base.kernel import inner_kernel, kernel
from peloton.routing.graph import Indices, indices
from peloton.routing.heap import Heap, empty_heap, pop, push

Cell = tuple[int, int]  # row and column
Mask = NDArray[np.bool_]

_NONE = -1


class Hills(NamedTuple):
    """What slopes do to the cost of a step.

    A step costs its length times exp(`steepness` × |its grade − `best_grade`|). Heights are in cells.
    """

    height: Floats
    steepness: float
    best_grade: float


class _Ground(NamedTuple):
    """By cell, row after row, within a border of blocked cells. `weight` and `height` may be empty."""

    passable: Mask
    weight: Floats
    height: Floats
    steepness: float
    best_grade: float
    width: int


class Flood(NamedTuple):
    """The least cost from every cell to a goal, and the cell to go to next, counted with the border."""

    cost: Floats
    onward: Indices

    def path(self, start: Cell) -> Indices:
        """A row for each cell from the start to its goal; none if it has no way there."""
        width = self.cost.shape[1] + 2
        cells = [(start[0] + 1) * width + start[1] + 1] if self.cost[start] < math.inf else []
        while cells and (onward := int(self.onward[cells[-1]])) != _NONE:
            cells.append(onward)
        return indices(np.column_stack(np.divmod(indices(cells), width)) - 1)


def wavefront(passable: Mask, goals: list[Cell], hills: Hills | None = None) -> Flood:
    """Spread from all goals at once, until every cell that can reach one has its cost."""
    return _flood(passable, goals, None, hills, None)


def a_star(
    passable: Mask, start: Cell, goal: Cell, hills: Hills | None = None, weight: Floats | None = None
) -> Indices:
    """The cells of a cheapest path, or none. A step's cost is scaled by its cells' `weight`, of 1 or more."""
    return _flood(passable, [goal], start, hills, weight).path(start)


def _flood(
    passable: Mask, goals: list[Cell], start: Cell | None, hills: Hills | None, weight: Floats | None
) -> Flood:
    def bordered(values: Floats | None) -> Floats:
        return np.empty(0) if values is None else np.pad(values.astype(float), 1).ravel()

    shape = passable.shape[0] + 2, passable.shape[1] + 2
    height, steepness, best_grade = hills or (None, 0.0, 0.0)
    ground = _Ground(
        np.pad(passable, 1).ravel(), bordered(weight), bordered(height), steepness, best_grade, shape[1]
    )
    ends = np.ravel_multi_index(tuple(np.transpose([*goals, start or goals[0]]) + 1), shape)
    cost, onward = np.full(shape, np.inf), np.full(math.prod(shape), _NONE, np.int32)
    stop = _NONE if start is None else int(ends[-1])
    _spread(ground, indices(ends[:-1]), stop, empty_heap(cost.size), cost.ravel(), onward)
    return Flood(cost[1:-1, 1:-1], onward)


@inner_kernel
def _step_cost(ground: _Ground, cell: int, onward: int, length: float) -> float:
    cost = length
    if len(ground.height):
        grade = (ground.height[onward] - ground.height[cell]) / length
        cost *= math.exp(ground.steepness * abs(grade - ground.best_grade))
    if len(ground.weight):
        cost *= (ground.weight[cell] + ground.weight[onward]) / 2
    return cost


@inner_kernel
def _octile(width: int, cell: int, other: int) -> float:
    """The length of the way between two cells with nothing in it."""
    rows, columns = abs(cell // width - other // width), abs(cell % width - other % width)
    return max(rows, columns) + (math.sqrt(2) - 1) * min(rows, columns)


@kernel
def _spread(ground: _Ground, goals: Indices, stop: int, heap: Heap, cost: Floats, onward: Indices) -> None:
    """Search backward from the goals: A* toward `stop`, or Dijkstra's wavefront if there is none."""
    size, passable, width = 0, ground.passable, ground.width
    for goal in goals:
        if passable[goal]:
            cost[goal], size = 0.0, push(heap, size, goal, 0.0)
    while size > 0 and heap.node[0] != stop:
        cell = pop(heap, size)
        size -= 1
        for down in (-width, 0, width):
            for across in (-1, 0, 1):
                before = cell + down + across
                if cost[before] <= cost[cell]:
                    continue
                if passable[before] and passable[cell + down] and passable[cell + across]:
                    length = math.sqrt(2) if down * across else 1.0
                    total = cost[cell] + _step_cost(ground, before, cell, length)
                    if total < cost[before] * (1 - 1e-12):  # the same steps in another order are no better
                        cost[before], onward[before] = total, cell
                        left = 0.0 if stop == _NONE else _octile(width, before, stop)
                        size = push(heap, size, before, total + left)

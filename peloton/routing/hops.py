"""The hops of many travellers at once, each of whom starts and ends part of the way along a node."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from peloton.base.arrays import Floats
from peloton.base.kernel import kernel
from peloton.routing.graph import Graph, Indices, wide
from peloton.routing.hierarchy import Hierarchy
from peloton.routing.queries import Scratch, path_among
from peloton.routing.router import Router
from peloton.routing.shortcuts import Shortcuts

# From either source, with its `lead` added, into either target, with its `rebate` taken off the last arc.
# The answer is the `cost` and `count` arcs from `first` on: at least one, or none if there is no path.
QUESTION = np.dtype(
    [
        ("lead", float, 2),
        ("rebate", float, 2),
        ("cost", float),
        ("source", np.int32, 2),
        ("target", np.int32, 2),
        ("first", np.int32),
        ("count", np.int32),
    ],
    align=True,
)


class Guide:
    """Answers questions from a router, under whatever weights it has at the time."""

    def __init__(self, graph: Graph, router: Router) -> None:
        self.router, self._arcs = router, (*graph.entering, graph.tail)
        seeds = 2 + 2 * int(np.diff(graph.entering[0]).max(initial=0))
        self._seeds = np.empty(seeds, np.int32), np.empty(seeds), np.empty(seeds, np.int32)
        self._answers = np.empty_like(router.scratch.path)

    def answer(self, questions: NDArray[Any], asked: Indices) -> Indices:
        """Answer the `asked` questions in place. Returns the arcs of all, which hold until the next call."""
        router, used = self.router, 0
        while len(asked):
            searching = router.hierarchy, router.shortcuts, router.scratch, *self._arcs, *self._seeds
            done, used = _answer(*searching, questions, asked, self._answers, used)
            if len(asked := asked[done:]):
                self._answers = np.tile(self._answers, 2)
        return self._answers[:used]


@kernel
def _answer(
    hierarchy: Hierarchy,
    shortcuts: Shortcuts,
    scratch: Scratch,
    first: Indices,
    entering: Indices,
    tail: Indices,
    nodes: Indices,
    costs: Floats,
    last_arcs: Indices,
    questions: NDArray[Any],
    asked: Indices,
    answers: Indices,
    used: int,
) -> tuple[int, int]:
    """Returns how many were answered before `answers` was full, and how much of it is then used."""
    for done, number in enumerate(asked):
        question, seeds = questions[number], 2
        for side in range(2):
            nodes[side], costs[side] = question["source"][side], question["lead"][side]
            target = question["target"][side]
            for arc in entering[first[target] : first[target + 1]]:
                if shortcuts.weight[arc] < math.inf:
                    nodes[seeds], last_arcs[seeds] = tail[arc], arc
                    costs[seeds] = max(shortcuts.weight[arc] - question["rebate"][side], 0.0)
                    seeds += 1
        cost, length, end = path_among(hierarchy, shortcuts, scratch, nodes[:seeds], costs[:seeds], wide(2))
        least = math.inf
        for seed in range(2, seeds):
            if hierarchy.rank[nodes[seed]] == end and costs[seed] < least:
                least, scratch.path[length] = costs[seed], last_arcs[seed]
        count = length + 1 if cost < math.inf else 0
        if used + count > len(answers):
            return done, used
        question["cost"], question["first"], question["count"] = cost, used, count
        for hop in range(count):
            answers[used + hop] = scratch.path[hop]
        used += count
    return len(asked), used

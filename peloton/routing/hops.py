"""The hops of many travellers at once, each of whom starts and ends part of the way along a node."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from peloton.base.kernel import kernel
from peloton.routing.graph import Graph, Indices
from peloton.routing.hierarchy import Hierarchy
from peloton.routing.queries import BACKWARD, FORWARD, Scratch, search, seed, unpack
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
        self._answers = np.empty_like(router.scratch.path)

    def answer(self, questions: NDArray[Any], asked: Indices) -> Indices:
        """Answer the `asked` questions in place. Returns the arcs of all, which hold until the next call."""
        router, used = self.router, 0
        while len(asked):
            searching = router.hierarchy, router.shortcuts, router.scratch, *self._arcs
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
    questions: NDArray[Any],
    asked: Indices,
    answers: Indices,
    used: int,
) -> tuple[int, int]:
    """Returns how many were answered before `answers` was full, and how much of it is then used."""
    for done, number in enumerate(asked):
        question, seeds = questions[number], 0
        for side in range(2):
            seed(scratch, FORWARD, hierarchy.rank[question["source"][side]], question["lead"][side], seeds)
            seeds += 1
            for arc in entering[first[question["target"][side]] : first[question["target"][side] + 1]]:
                cost = max(shortcuts.weight[arc] - question["rebate"][side], 0.0)
                if cost < math.inf:
                    seed(scratch, BACKWARD, hierarchy.rank[tail[arc]], cost, seeds)
                    seeds += 1
        total, size, end = search(hierarchy, shortcuts, scratch, seeds)
        least, length = math.inf, unpack(hierarchy, shortcuts, scratch, size)
        for side in range(2):
            for arc in entering[first[question["target"][side]] : first[question["target"][side] + 1]]:
                cost = max(shortcuts.weight[arc] - question["rebate"][side], 0.0)
                if hierarchy.rank[tail[arc]] == end and cost < least:
                    least, scratch.path[length] = cost, arc
        count = length + 1 if total < math.inf else 0
        if used + count > len(answers):
            return done, used
        question["cost"], question["first"], question["count"] = total, used, count
        for hop in range(count):
            answers[used + hop] = scratch.path[hop]
        used += count
    return len(asked), used

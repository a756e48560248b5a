"""A directed graph in flat arrays. It knows where its nodes lie, and nothing of roads or bicycles."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from peloton.base.arrays import Floats, spread

Indices = NDArray[np.int32]
Places = NDArray[np.uint32]  # unsigned, which spares a kernel the test for a negative index

# In a kernel `int` keeps a number's type, and a sum of a signed and an unsigned one may be a float.
wide = cast(Callable[[int], int], np.int64)
unsigned = cast(Callable[[int], int], np.uint64)


def indices(values: ArrayLike) -> Indices:
    """Node or arc numbers in the one layout that kernels are compiled for."""
    return np.array(values, dtype=np.int32, ndmin=1)


def grouped(keys: NDArray[np.integer], count: int) -> tuple[Indices, Indices]:
    """Group the places of an array by their keys.

    `first` and `members`, such that `members[first[k] : first[k + 1]]` are where `keys` equals `k`.
    """
    first = np.append(0, np.cumsum(np.bincount(keys, minlength=count)))
    return indices(first), indices(np.argsort(keys, kind="stable"))


def ranges(starts: NDArray[np.integer], stops: NDArray[np.integer]) -> tuple[Indices, Indices]:
    """The numbers of many ranges end to end, and which range each is from."""
    owner, numbers = spread(starts, stops - starts)
    return indices(numbers), indices(owner)


@dataclass(frozen=True, eq=False)
class Graph:
    """Nodes with positions, and arcs between them.

    Arc `a` leads from node `tail[a]` to node `head[a]`. Loops and parallel arcs are allowed.
    """

    tail: Indices
    head: Indices
    east_m: Floats
    north_m: Floats

    @property
    def nodes(self) -> int:
        """The number of nodes."""
        return len(self.east_m)

    @cached_property
    def leaving(self) -> tuple[Indices, Indices]:
        """The arcs `grouped` by their tail."""
        return grouped(self.tail, self.nodes)

    @cached_property
    def entering(self) -> tuple[Indices, Indices]:
        """The arcs `grouped` by their head."""
        return grouped(self.head, self.nodes)

    def arcs_into(self, nodes: NDArray[np.integer]) -> tuple[Indices, Indices]:
        """The arcs that enter any of these nodes, and the place in `nodes` of the one that each enters."""
        first, arcs = self.entering
        places, owner = ranges(first[nodes], first[nodes + 1])
        return arcs[places], owner

    def neighbours(self) -> tuple[Indices, Indices]:
        """`first` and `others`: each node's neighbours in either direction, once each."""
        tail, head = (end[self.tail != self.head].astype(np.int64) for end in (self.tail, self.head))
        pairs = np.sort(np.append(tail * self.nodes + head, head * self.nodes + tail))
        node, other = np.divmod(pairs[np.diff(pairs, prepend=-1) > 0], max(self.nodes, 1))
        return indices(np.searchsorted(node, np.arange(self.nodes + 1))), indices(other)

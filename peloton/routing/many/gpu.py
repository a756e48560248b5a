"""The searches on an NVIDIA GPU. Importing this needs numba-cuda, which the `cuda` extra brings."""

import warnings

import numpy as np
from numba import cuda

from peloton.base.arrays import Floats
from peloton.routing.graph import Indices
from peloton.routing.many.search import Batch, Tree, search

_BLOCK = 32  # one warp, so that even a small batch is spread over the whole chip
_MOST_MEMORY_BYTES = 1 << 30
_BYTES_A_DEPTH = 2 * (8 + 4)  # a cost and a link, each way


def search_all(tree: Tree, batch: Batch, reached: Floats, by_link: Indices) -> None:
    """Answer a batch on the GPU.

    A thread takes one search, and more only if memory is short of a column for each.
    """
    thread, threads = cuda.grid(1), reached.shape[2]
    for at in range(thread, len(batch.source), threads):
        search(tree, batch, at, reached[:, :, thread], by_link[:, :, thread])


_launch = cuda.jit(search_all)


class Gpu:
    """Holds a tree in the GPU's memory."""

    def __init__(self, tree: Tree, depths: int) -> None:
        self._tree, self._depths = Tree(*map(cuda.to_device, tree)), depths

    def answer(self, batch: Batch) -> None:
        """Fill in a batch's answers."""
        most_threads = _MOST_MEMORY_BYTES // (_BYTES_A_DEPTH * self._depths)
        blocks = -(-min(len(batch.source), most_threads) // _BLOCK)
        memory = (cuda.device_array((2, self._depths, blocks * _BLOCK), kind) for kind in (float, np.int32))
        there = Batch(*map(cuda.to_device, batch))
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", ".*Grid size")  # numba would like every batch to be large
            _launch[blocks, _BLOCK](self._tree, there, *memory)
        for answer in ("cost", "tallies", "arcs", "paths"):
            getattr(there, answer).copy_to_host(getattr(batch, answer))

"""Shares a batch of searches among the cores, or hands it to the GPU."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, cached_property
from importlib.util import find_spec
from typing import TYPE_CHECKING, Literal, get_args

import numpy as np
from numba.core.config import NUMBA_DEFAULT_NUM_THREADS
from numpy.typing import ArrayLike

from peloton.base.arrays import Floats
from peloton.base.errors import InputError, require_range
from peloton.routing.graph import Indices, indices
from peloton.routing.many.search import Batch, plant, search_some
from peloton.routing.router import Router

if TYPE_CHECKING:
    from peloton.routing.many.gpu import Gpu

Device = Literal["auto", "cpu", "gpu"]

MOST_THREADS = 1024
_SHARE = 256  # searches that a core takes at a time: a millisecond or so, well above the cost of asking
_WORTH_A_GPU = 500_000  # searches for each core, which take it as long as a GPU takes to start


@cache
def gpu_is_present() -> bool:
    """Whether numba can reach a CUDA device."""
    if find_spec("numba_cuda") is None:
        return False
    from numba import cuda

    return bool(cuda.is_available())


class Searches:
    """Least-cost paths between many pairs of nodes, under the weights that the router has now.

    `tallies` are other quantities by arc, such as length, to sum along each path. `auto` takes the GPU, if
    there is one, when the work repays starting it. The answers are the same to the bit.
    """

    def __init__(
        self,
        router: Router,
        tallies: Sequence[Floats] = (),
        *,
        device: Device = "auto",
        threads: int | None = None,
    ) -> None:
        if device not in get_args(Device):
            raise InputError(f"the device must be one of {', '.join(get_args(Device))}, not {device!r}")
        if device == "gpu" and not gpu_is_present():
            raise InputError(
                "no GPU can be used: it takes an NVIDIA card, its driver and "
                "`pip install 'peloton-sim[cuda]'`; the cpu gives the same answers"
            )
        self.device, self.threads = device, NUMBA_DEFAULT_NUM_THREADS if threads is None else threads
        require_range("the number of threads", self.threads, 1, MOST_THREADS)
        self._rank = router.hierarchy.rank
        by_arc = np.reshape(tallies, (len(tallies), len(router.hierarchy.arcs))).T
        self.tree = plant(router.hierarchy, router.shortcuts, by_arc)
        self._depths = int(self.tree.depth.max(initial=0)) + 1

    def expect(self, searches: int) -> None:
        """Settle an `auto` device on the GPU, if so many searches are worth it."""
        if self.device == "auto" and searches >= _WORTH_A_GPU * self.threads and gpu_is_present():
            self.device = "gpu"

    def costs(self, sources: ArrayLike, targets: ArrayLike) -> tuple[Floats, Floats]:
        """For each pair, the least cost and a row of tallies. With no path they are infinity and 0."""
        batch = self.answer(sources, targets, 0)
        return batch.cost, batch.tallies

    def paths(self, sources: ArrayLike, targets: ArrayLike) -> list[Indices]:
        """For each pair, the arcs of that path. Searching twice, to count and to write, wastes no memory."""
        batch = self.answer(sources, targets, self.answer(sources, targets, 0).arcs)
        return np.split(batch.paths, batch.first[1:])[:-1]

    def answer(self, sources: ArrayLike, targets: ArrayLike, room: Indices | int) -> Batch:
        """Search between pairs of nodes, with `room` for the arcs of each path; 0 leaves them out."""
        source, target = (
            self._rank[indices(nodes).ravel()] for nodes in np.broadcast_arrays(sources, targets)
        )
        first = np.append(0, np.cumsum(np.broadcast_to(room, len(source)), dtype=np.int64))
        answers = np.zeros(len(source)), np.zeros((len(source), self.tree.tallies.shape[1]))
        batch = Batch(source, target, first, *answers, np.zeros_like(source), np.zeros(first[-1], np.int32))
        self.expect(len(source))
        if self.device == "gpu" and len(source):
            self._gpu.answer(batch)
        else:
            self._share_out(batch)
        return batch

    def _share_out(self, batch: Batch) -> None:
        count = len(batch.source)
        share = max(_SHARE, count // (8 * self.threads))

        def answer_share(start: int) -> None:
            memory = np.empty((2, self._depths)), np.empty((2, self._depths), np.int32)
            search_some(self.tree, batch, start, min(start + share, count), *memory)

        list((map if count <= share else self._pool.map)(answer_share, range(0, count, share)))

    @cached_property
    def _pool(self) -> ThreadPoolExecutor:
        return ThreadPoolExecutor(self.threads)

    @cached_property
    def _gpu(self) -> "Gpu":
        from peloton.routing.many.gpu import Gpu

        return Gpu(self.tree, self._depths)

"""A directed graph in flat arrays. It knows lengths, and nothing of roads or bicycles."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Indices = NDArray[np.intp]


@dataclass(frozen=True, eq=False)
class Graph:
    """Edge `e` leads from node `tail[e]` to node `head[e]`."""

    tail: Indices
    head: Indices
    length_m: NDArray[np.float64]

    def along_m(self, path: Indices) -> NDArray[np.float64]:
        """The distance to the start of each edge of a path, and last to its end."""
        if np.any(self.head[path[:-1]] != self.tail[path[1:]]):
            raise ValueError("each edge of a path must start where the one before it ends")
        return np.append(0.0, np.cumsum(self.length_m[path]))

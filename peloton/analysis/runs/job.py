"""What threads and clusters are given to do, and what they give back."""

from collections.abc import Generator
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

Runs = NDArray[np.int64]  # their numbers
Records = NDArray[np.void]
Finished = Generator[tuple[int, bytes], None, None]  # each run's number and record, as it ends


class Job(Protocol):
    """A pure function from the number of a run to one record."""

    @property
    def dtype(self) -> np.dtype[np.void]:
        """The record of one run."""

    def __call__(self, run: int, /) -> Records:
        """Do one run, and give an array of its one record."""

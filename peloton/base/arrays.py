"""The kinds of array in use, and filters for evenly spaced samples."""

import math

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Points = NDArray[np.complex128]  # places on a plane, each one complex number


def smooth(values: Floats, sigma_samples: float) -> Floats:
    """A Gaussian blur that keeps both ends, and the slope at them."""
    reach = math.ceil(3 * sigma_samples)
    weights = np.exp(-0.5 * (np.arange(-reach, reach + 1) / sigma_samples) ** 2)
    padded = np.pad(values, reach, mode="reflect", reflect_type="odd")
    return np.convolve(padded, weights / weights.sum(), mode="valid")


def spread(first: NDArray[np.integer], count: NDArray[np.integer]) -> tuple[Ints, Ints]:
    """Lay ranges of `count` numbers from `first` end to end: which range each is from, and the numbers."""
    owner = np.repeat(np.arange(len(count)), count)
    return owner, np.arange(len(owner)) + (first - np.cumsum(count) + count)[owner]


def running_median(values: Floats, reach: int) -> Floats:
    """The median of each sample and the `reach` samples either side."""
    windows = sliding_window_view(np.pad(values, reach, mode="reflect"), 2 * reach + 1)
    return np.partition(windows, reach, axis=1)[:, reach]


def runs(flags: NDArray[np.bool_]) -> list[tuple[int, int]]:
    """The start and stop index of each run of true flags."""
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


def joined_runs(spans: list[tuple[int, int]], gap: float) -> list[tuple[int, int]]:
    """Join those of some runs, in order, that lie no more than `gap` apart."""
    joined = spans[:1]
    for start, stop in spans[1:]:
        if start - joined[-1][1] <= gap:
            start, _ = joined.pop()
        joined.append((start, stop))
    return joined

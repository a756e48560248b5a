"""Random numbers that depend on nothing but a place, so that a spot always looks the same."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from peloton.base.arrays import Floats, Points

_SIDE = 128
_KNOTS = np.random.default_rng(7).uniform(-1, 1, _SIDE**2)
_A, _B, _C, _D = (np.roll(_KNOTS, -step) for step in (0, 1, _SIDE, _SIDE + 1))
_PATCHES = np.array([_A, _B - _A, _C - _A, _A - _B - _C + _D])  # the terms of a bilinear patch from each knot


def chances(numbers: NDArray[Any], salt: int, count: int) -> Floats:
    """Give `count` rows of values from 0 to 1, each with one for every whole number in `numbers`."""
    mixed = (numbers * 374761393 + (16 * salt + np.arange(count)[:, None]) * 668265263).astype(np.uint32)
    mixed = (mixed ^ (mixed >> 13)) * np.uint32(1274126177)
    return np.asarray((mixed ^ (mixed >> 16)) / 2**32)


def pick(choices: NDArray[Any], chance: Floats) -> NDArray[Any]:
    """Take one of the choices for each value from 0 to 1."""
    return np.asarray(choices[(chance * len(choices)).astype(int)])


def noise(points: Points, spacings_m: ArrayLike) -> Floats:
    """Give smooth values from -1 to 1 at points: a row for each spacing between humps."""
    spacings_m = np.asarray(spacings_m, float).reshape(-1, *[1] * points.ndim)
    cells = (
        points * (np.exp(1j * spacings_m) / spacings_m) + spacings_m
    )  # each row has its own turn and shift
    parts = cells[..., None].view(float)
    whole = np.floor(parts)
    shares = parts - whole
    shares *= shares * (3 - 2 * shares)
    level, east, north, both = _PATCHES.take((whole @ (1, _SIDE)).astype(np.int64) & (_SIDE**2 - 1), axis=1)
    return np.asarray(level + east * shares[..., 0] + (north + both * shares[..., 0]) * shares[..., 1])


def ease(values: Any, at_zero: Any, at_one: Any) -> Floats:
    """Scale values to 0 at `at_zero` and 1 at `at_one`, along an S, and no further."""
    share = np.minimum(np.maximum((values - at_zero) / (at_one - at_zero), 0), 1)
    return np.asarray(share * share * (3 - 2 * share))

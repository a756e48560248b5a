"""Colours are red, green, blue and opacity, each from 0 to 255."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

Colour = tuple[int, int, int, int]
Colours = NDArray[np.uint8]


def rgb(code: str, opacity: float = 1.0) -> Colour:
    """Read a colour such as `#ffd60a`."""
    red, green, blue = bytes.fromhex(code.removeprefix("#"))
    return red, green, blue, round(255 * opacity)


def palette(codes: str) -> Colours:
    """Read a list of colours such as `#ffd60a #e0362f`."""
    return np.array([rgb(code) for code in codes.split()], np.uint8)


def faded(colour: Colour, opacity: float) -> Colour:
    """Multiply a colour's opacity by a share."""
    return colour[0], colour[1], colour[2], round(colour[3] * opacity)


def graded(values: ArrayLike, stops: Sequence[float], colours: Colours) -> Colours:
    """Colour each value, on a scale that runs evenly from each stop's colour to the next."""
    parts = [np.interp(np.asarray(values), stops, part) for part in colours.T]
    return np.stack(parts, axis=-1).round().astype(np.uint8)


def ramp(value: float, at_zero: float, at_one: float) -> float:
    """Scale a value to 0 at `at_zero` and 1 at `at_one`, and no further: for fading in and out."""
    return min(max((value - at_zero) / (at_one - at_zero), 0.0), 1.0)


WHITE = rgb("#ffffff")

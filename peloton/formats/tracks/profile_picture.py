"""Finds the profile in a picture of one, among its labels, rules, axes and legends.

A profile is either a filled shape that stands on a level base, or a line. Each way of telling it from its
background is tried, and the widest shape that looks like a road wins; a line is sought only if none does.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from peloton.base.arrays import Floats

Mask = NDArray[np.bool_]

_CONTRASTS = (14, 40, 110)  # with the background, in the strongest channel, out of 255
_VIVID, _SAME_COLOUR, _COLOURS = 45, 24, 5
_THIN_SHARE = 0.005  # of the picture's width: lettering and rules are thinner than this
_LEAST_WIDTH_SHARE = 0.4
_END_SHARE = 0.08  # of a shape's width, within which a cliff is its end and the rest a plinth
_LEAST_RELIEF_PX, _MOST_LEVEL_SHARE = 4, 0.7
_CLIFF_SHARE, _CLIFF_PX = 0.7, 25  # of the relief, from one column to the next
_SIGN_WIDTHS = 5  # a badge is at most this many times as wide as what is thin
_MOST_INK = 0.2  # of a picture of a line
_CLIMB_ON_INK, _CLIMB_OFF_INK = 0.002, 0.2  # for each row that a path moves, against 1 for a blank column
_RULE_SHARE = 0.5  # a row or column with this much ink is a rule


class _Skyline(NamedTuple):
    merit: float
    rows: Floats


def trace_skyline(pixels: NDArray[np.uint8]) -> Floats | None:
    """The row of the profile in each of its columns, from the start to the finish; None if there is none."""
    masks = list(_masks(pixels.astype(np.int16)))
    thin = max(round(_THIN_SHARE * pixels.shape[1]) | 1, 5)
    for trace in (_filled, _line):
        found = [one for mask in masks if (one := trace(mask, thin)) is not None]
        if found := [one for one in found if _plausible(one.rows, pixels.shape[1])]:
            return max(found, key=lambda one: one.merit).rows
    return None


def _masks(pixels: NDArray[np.int16]) -> Iterator[Mask]:
    """What differs from the commonest colours, what is vivid, and what has one of those colours."""
    codes = (pixels >> 4) @ np.array([256, 16, 1], np.int16)
    commonest = np.argsort(-np.bincount(codes.ravel(), minlength=_COLOURS))[:_COLOURS]
    for place, code in enumerate(commonest):
        if (having := codes == code).any():
            contrast = np.maximum.reduce(
                np.abs(pixels - np.median(pixels[having], axis=0).astype(np.int16)).transpose(2, 0, 1)
            )
            yield from (contrast > least for least in _CONTRASTS * (place < 2))
            yield contrast < _SAME_COLOUR
    red, green, blue = pixels.transpose(2, 0, 1)
    yield np.maximum(np.abs(red - green), np.maximum(np.abs(green - blue), np.abs(blue - red))) > _VIVID


def _plausible(rows: Floats, width: int) -> bool:
    """Wide, with no cliff, and not the level edge of a panel or a frame."""
    level = np.abs(rows - np.median(rows)) < 1
    wide = len(rows) > _LEAST_WIDTH_SHARE * width
    if not wide or np.abs(np.diff(rows)).max() > max(_CLIFF_SHARE * np.ptp(rows), _CLIFF_PX):
        return False
    return bool(np.ptp(rows) >= _LEAST_RELIEF_PX and level.mean() < _MOST_LEVEL_SHARE)


def _widest(mask: Mask) -> Mask | None:
    """The connected shape that spans the most columns."""
    labels, count = ndimage.label(mask, np.ones((3, 3)))
    if not count:
        return None
    boxes = ndimage.find_objects(labels)
    widest = max(range(count), key=lambda at: boxes[at][1].stop - boxes[at][1].start)
    return np.asarray(labels == widest + 1)


def _filled(mask: Mask, thin: int) -> _Skyline | None:
    whole = ndimage.minimum_filter(ndimage.maximum_filter(mask, (1, 3)), (1, 3))  # mends rules drawn over it
    whole = ndimage.minimum_filter(ndimage.maximum_filter(whole, (3, 1)), (3, 1))
    shape = _widest(ndimage.maximum_filter(ndimage.minimum_filter(whole, thin), thin))
    if shape is None:
        return None
    shape = shape[:, shape.any(axis=0)]
    base = len(shape) - 1 - shape[::-1].argmax(axis=0)
    gaps = ~shape & (np.arange(len(shape))[:, None] < np.minimum(base, np.median(base) - thin))
    # The highest solid row that is joined to the base: a badge that hangs over the road is not.
    hollow = gaps & ~ndimage.binary_fill_holes(shape)
    rows = np.where(hollow.any(axis=0), len(shape) - hollow[::-1].argmax(axis=0), 0).astype(float)
    start, stop = _plinth(rows, thin), len(rows) - _plinth(rows[::-1], thin)
    rows, base = rows[start:stop], base[start:stop]
    if len(rows) < 4 * thin or np.mean(np.abs(base - np.median(base)) <= 2) < 0.6:
        return None
    steps = np.diff(rows)
    sudden = np.abs(steps - ndimage.median_filter(steps, 3))
    jumps = np.flatnonzero(sudden > thin)
    sound = np.ones(len(rows), dtype=bool)
    for out, back in pairwise(jumps):  # a sign that stands on the road, or hides it
        sound[out + 1 : back + 1] = back - out > _SIGN_WIDTHS * thin or steps[out] * steps[back] > 0
    bridged = np.interp(np.arange(len(rows)), np.flatnonzero(sound), rows[sound])
    return _Skyline(len(rows) - sudden[sudden > 2].sum() / 2, bridged)


def _plinth(rows: Floats, thin: int) -> int:
    """How many columns at the start are a low band that juts out from under the profile."""
    cliffs = np.flatnonzero(np.diff(rows[: int(_END_SHARE * len(rows))]) < -2 * thin) + 1
    return max((int(at) for at in cliffs if rows[:at].min() >= rows.max() - 2 * thin), default=0)


def _line(mask: Mask, thin: int) -> _Skyline | None:
    """The path from left to right that keeps best to the ink, by dynamic programming."""
    if mask.mean() > _MOST_INK:
        return None
    ruled = mask.mean(axis=1) > _RULE_SHARE
    ink = mask & (mask.mean(axis=0) < _RULE_SHARE) & ~ruled[:, None]
    if ruled.any():  # what lies beyond the ends of the rules is the lettering of an axis
        within = np.flatnonzero(ndimage.minimum_filter(mask[ruled], (1, 4 * thin)).mean(axis=0) > 0.5)
        ink = ink[:, max(within[0] - 2 * thin, 0) : within[-1] + 2 * thin] if len(within) else ink
    shape = _widest(ndimage.maximum_filter(ink, thin))
    if shape is None or shape.mean() > _MOST_INK:
        return None
    inked = np.flatnonzero((ink & shape).any(axis=0))
    line = (ink & shape).T[inked[0] : inked[-1] + 1]
    blank = np.where(line, 0, 1 - ndimage.gaussian_filter(line.astype(float), 1.0))
    climbs = np.cumsum(_CLIMB_ON_INK + _CLIMB_OFF_INK * blank**2, axis=1)
    costs = [blank[0]]
    for column, climb in zip(blank[1:], climbs[1:], strict=True):
        below = np.minimum.accumulate((costs[-1] + climb)[::-1])[::-1] - climb
        costs.append(column + np.minimum(np.minimum.accumulate(costs[-1] - climb) + climb, below))
    rows = [costs[-1].argmin()]
    for cost, climb in zip(costs[-2::-1], climbs[:0:-1], strict=True):
        rows.append((cost + np.abs(climb - climb[rows[-1]])).argmin())
    strokes, _ = ndimage.label(line, [[0, 0, 0], [1, 1, 1], [0, 0, 0]])
    stroke = strokes[np.arange(len(rows)), rows[::-1]]
    if not stroke.any():
        return None
    middles = np.array(ndimage.mean(np.indices(line.shape)[1], strokes, stroke[stroke > 0]))
    centred = np.interp(np.arange(len(rows)), np.flatnonzero(stroke), ndimage.median_filter(middles, 5))
    return _Skyline(len(rows) - 2 * costs[-1].min() - np.abs(np.diff(centred, 2)).sum() / 10, centred)

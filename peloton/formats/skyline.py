"""Finds the profile in a picture of one, among its labels, rules, axes and legends.

A profile is either a filled shape that stands on a level base, or a line. Each way of telling it from its
background is tried, and the widest shape that looks like a road wins; a line is sought only if none does.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from peloton.base.geodesy import Floats

Mask = NDArray[np.bool_]

_CONTRASTS = (14, 40, 110)  # with the background, in the strongest channel, out of 255
_VIVID, _SAME_COLOUR, _COLOURS = 45, 24, 5
_THIN_SHARE = 0.005  # of the picture's width: lettering and rules are thinner than this
_LEAST_WIDTH_SHARE = 0.4
_END_SHARE = 0.08  # of a shape's width, within which a cliff is its end and the rest a plinth
_LEAST_RELIEF_PX = 4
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
    """Wide, and not the level edge of a panel or a frame."""
    level = np.abs(rows - rows.min()) < 1
    return bool(
        len(rows) > _LEAST_WIDTH_SHARE * width and np.ptp(rows) >= _LEAST_RELIEF_PX and level.mean() < 0.5
    )


def _widest(mask: Mask) -> Mask | None:
    """The connected shape that spans the most columns, cut to those columns."""
    labels, count = ndimage.label(mask, np.ones((3, 3)))
    if not count:
        return None
    boxes = ndimage.find_objects(labels)
    widest = max(range(count), key=lambda at: boxes[at][1].stop - boxes[at][1].start)
    return np.asarray(labels[:, boxes[widest][1]] == widest + 1)


def _filled(mask: Mask, thin: int) -> _Skyline | None:
    whole = ndimage.minimum_filter(ndimage.maximum_filter(mask, (1, 3)), (1, 3))  # mends rules drawn over it
    whole = ndimage.minimum_filter(ndimage.maximum_filter(whole, (3, 1)), (3, 1))
    shape = _widest(ndimage.maximum_filter(ndimage.minimum_filter(whole, thin), thin))
    if shape is None:
        return None
    rows, base = shape.argmax(axis=0).astype(float), shape[::-1].argmax(axis=0)
    cliffs = np.flatnonzero(np.abs(np.diff(rows)) > 2 * thin) + 1
    start = max(
        (at for at in cliffs if at < _END_SHARE * len(rows) and rows[:at].min() > rows[at]), default=0
    )
    stop = min(
        (at for at in cliffs if at > (1 - _END_SHARE) * len(rows) and rows[at:].min() > rows[at - 1]),
        default=None,
    )
    rows, base = rows[start:stop], base[start:stop]
    if np.mean(np.abs(base - np.median(base)) <= 2) < 0.6:
        return None
    rows = _without_signs(rows, thin)
    rough = np.abs(np.diff(rows, 2)).clip(2, None) - 2
    return _Skyline(len(rows) - rough.sum() / 2, rows)


def _without_signs(rows: Floats, thin: int) -> Floats:
    """Bridges what stands on the road or hides it: a jump, and soon after it the jump back."""
    steps = np.diff(rows)
    jumps = np.flatnonzero(np.abs(steps - ndimage.median_filter(steps, 2 * thin + 1)) > 0.7 * thin)
    sound = np.ones(len(rows), dtype=bool)
    for jump in jumps:
        back = jumps[(jumps > jump) & (jumps < jump + 8 * thin) & (steps[jumps] * steps[jump] < 0)]
        if sound[jump] and len(back):
            sound[jump + 1 : back[-1] + 1] = False
    return np.interp(np.arange(len(rows)), np.flatnonzero(sound), rows[sound])


def _line(mask: Mask, thin: int) -> _Skyline | None:
    """The path from left to right that keeps to the ink and wanders least, by dynamic programming."""
    if mask.mean() > 0.2:
        return None
    ink = mask & (mask.mean(axis=0) < _RULE_SHARE) & (mask.mean(axis=1) < _RULE_SHARE)[:, None]
    shape = _widest(ndimage.maximum_filter(ink, thin))
    if shape is None or shape.shape[1] < 4 * thin:
        return None
    blank = 1 - ndimage.gaussian_filter1d(shape[:, thin // 2 : -(thin // 2)].astype(float), thin / 2, axis=0)
    climb = 0.05 * np.arange(len(blank))
    costs = [blank[:, 0]]
    for column in blank.T[1:]:
        below = np.minimum.accumulate((costs[-1] + climb)[::-1])[::-1] - climb
        costs.append(column + np.minimum(np.minimum.accumulate(costs[-1] - climb) + climb, below))
    rows = [costs[-1].argmin()]
    for cost in reversed(costs[:-1]):
        rows.append((cost + np.abs(climb - climb[rows[-1]])).argmin())
    # Lettering and noise are wide too, but a line leaves most of its columns blank.
    return (
        None
        if shape.mean() > 0.3
        else _Skyline(len(rows) - costs[-1].min(), np.array(rows[::-1], dtype=float))
    )

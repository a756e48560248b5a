"""The road itself: its paving, and the verges and banks that join it to the land."""

import numpy as np
from numpy.typing import NDArray

from peloton.viewer.graphics.colours import palette
from peloton.viewer.graphics.drawing import QUAD
from peloton.viewer.race.render.meshes import PAVED, daylight, paint, still
from peloton.viewer.race.scene.centreline import Centreline
from peloton.viewer.race.scene.chance import ease
from peloton.viewer.race.scene.ground import Ground
from peloton.viewer.race.scene.land import VERGE_M, Land

PAVING = palette("#74767b #857d72 #c2ae88")  # by `Surface`
BLOCK = 16  # samples. A block of road is drawn by the tile that its middle lies in

_SHOULDER_M, _PAVEMENT = 0.4, palette("#a9a69e")
# The rails of a verge: how far out from the edge, and how far up at the least
_BANK = np.array([(_SHOULDER_M - 0.05, -0.02), (VERGE_M, -0.07), (VERGE_M + 2.5, -6.0)])
_OVERHEAD_M = 0.1  # a verge that would be so far above another road gives way to a wall
_WALLED_M, _STONE = (1.5, 4.0), palette("#8f887a")  # a bank so high is of stone
_SUNK_M = 0.35  # of the foot of the bank into the land
_BANK_SHADES = np.array([1, 1, 0.72])
_STRAY = 0.004  # of a cell: how far a straight piece may be from the bend that it stands for
_LEAST_HALF = 0.075  # of a cell, so that a far road stays in sight
_PATTERN_M = 1000.0  # the markings repeat, which keeps their numbers small


def pieces(line: Centreline, middles: NDArray[np.intp], cell_m: float) -> NDArray[np.intp]:
    """Cut the blocks with these middles into straight pieces, and give the first and last sample of each."""
    firsts = middles - BLOCK // 2
    firsts = firsts[(firsts + BLOCK < len(line.points)) & ~line.repeats[middles]]
    bend_pm = np.abs(line.bend_pm[firsts[:, None] + np.arange(0, BLOCK + 1, 4)]).max(axis=1)
    longest = np.sqrt(8 * _STRAY * cell_m / (bend_pm + 1e-6)) / line.step_m
    stride = 2 ** np.log2(np.clip(longest, 1, np.clip(cell_m, 4, BLOCK))).astype(int)
    block, step = np.nonzero(np.arange(BLOCK) % stride[:, None] == 0)
    return np.asarray((firsts[block] + step)[:, None] + stride[block, None] * np.array([0, 1]))


def paving(line: Centreline, ends: NDArray[np.intp], cell_m: float, origin: complex) -> NDArray[np.void]:
    """Give the vertices of the surface of pieces of road."""
    at, side = ends[:, np.array([0, 1, 1, 0])[QUAD]], np.array([-1, -1, 1, 1])[QUAD]
    half_m = np.maximum(line.half_width_m[at], _LEAST_HALF * cell_m)
    left_m, surface = side * (half_m + _SHOULDER_M), line.surface[ends[:, :1]]
    vertices = np.empty(at.shape, PAVED)
    vertices["near"]["ground"] = line.points[at] + 1j * line.ahead[at] * left_m - origin
    vertices["near"]["height_m"] = line.height_m[at]
    along_m = line.distance_m[at] - line.distance_m[ends[:, :1]] // _PATTERN_M * _PATTERN_M
    vertices["lane"] = np.stack(np.broadcast_arrays(left_m, along_m, half_m, surface), axis=-1)
    paint(vertices, "colour", PAVING[surface])
    return vertices


def verges(line: Centreline, land: Land, ends: NDArray[np.intp], ground: Ground) -> NDArray[np.void]:
    """Give the vertices of the grass beside pieces of road, and of the bank below it."""
    side, (out_m, up_m) = np.array([1, -1])[:, None, None, None], _BANK.T
    half_m, ahead = line.half_width_m[ends][..., None], line.ahead[ends][..., None]
    inner_m = 0.9 / np.maximum(side * line.bend_pm[ends][..., None], 1e-3)  # or it would fold over
    reach_m = np.minimum(half_m + out_m, np.maximum(inner_m, half_m))
    middle, height_m = line.points[ends][..., None], line.height_m[ends]
    clear_m, other_m = line.nearest(middle + 1j * side * ahead * reach_m[..., 1:])
    over_a_road = ((clear_m < _SHOULDER_M) & (other_m < height_m[..., None] - _OVERHEAD_M)).any(
        axis=-1, keepdims=True
    )
    points = middle + 1j * side * ahead * np.where(over_a_road, reach_m[..., :1], reach_m)
    rails_m = np.broadcast_to(height_m[..., None] + up_m, points.shape).copy()
    foot_m = np.minimum(*ground.heights_m(points[..., -1])) - _SUNK_M
    rails_m[..., -1] = np.clip(foot_m, rails_m[..., -1], height_m - _SUNK_M)
    colours = land.colours(line.points[ends], height_m, np.zeros(ends.shape))[:, :, None]
    colours += land.cover(line.points[ends], height_m).village[..., None, None] * (_PAVEMENT - colours)
    colours = colours * daylight(np.zeros(1), np.ones(1)) * _BANK_SHADES[:, None]
    colours = np.broadcast_to(colours, (*points.shape, 4)).copy()
    walled = ease(height_m - rails_m[..., -1], *_WALLED_M)[..., None]
    colours[..., -1, :] += walled * (_STONE - colours[..., -1, :])
    rails = still(points - ground.corner, rails_m, colours).reshape(2, len(ends), -1)
    quads = (np.arange(len(_BANK) - 1)[:, None] + np.array([0, len(_BANK), len(_BANK) + 1, 1])[QUAD]).ravel()
    return np.stack([rails[0].take(quads, axis=1), rails[1].take(quads[::-1], axis=1)])

"""One square of the ground as facets, cut away wherever it would cover the road."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from peloton.base.arrays import Floats, Points
from peloton.viewer.graphics.colours import palette
from peloton.viewer.race.render.meshes import VERTEX, daylight, paint
from peloton.viewer.race.scene.centreline import Centreline
from peloton.viewer.race.scene.chance import chances, ease
from peloton.viewer.race.scene.land import VERGE_M, Land

CELLS = 12  # along a side

_ROCK, _SNOW = palette("#a39b8b #f1f4f8").astype(float) * (1, 1, 1, 0)
_ROCKY_FRAC, _BARE_M, _SNOW_LINE_M = (0.7, 1.1), (1700.0, 2700.0), (2450.0, 2750.0)
_MAP_LIKE_M, _MAP_SLOPES = (350.0, 700.0), 2.0  # cells so wide are shaded smoothly, as if so much steeper
_UNDER_ROAD_M, _CUT_UP_TO_M = 0.12, 256.0  # a coarser cell is too far off for its road to be seen
_SPARSE = 4  # cells along a side of each plain facet
_DAPPLE = 0.08  # how far facets differ in shade
_HEM = 0.01  # of a cell, and half its bumps: a hem hangs down, and hides any crack between two tiles

_ROW = CELLS + 1
_KNOTS: Points = np.ravel(np.arange(_ROW) + 1j * np.arange(_ROW)[:, None]).astype(complex)


class _Lattice(NamedTuple):
    """The knots of each facet, and for each piece of the hem its corners among those of the facets."""

    facets: NDArray[np.intp]
    hem: NDArray[np.intp]

    @classmethod
    def every(cls, stride: int) -> "_Lattice":
        steps = np.arange(0, CELLS, stride)
        halves = stride * np.array([[0, 1, _ROW + 1], [0, _ROW + 1, _ROW]])
        facets = ((steps + _ROW * steps[:, None]).reshape(-1, 1, 1) + halves).reshape(-1, 3)
        corners = np.arange(facets.size).reshape(-1, 3)
        edges = np.stack([corners, np.roll(corners, -1, axis=1)], axis=-1).reshape(-1, 2)
        middles = _KNOTS[facets.ravel()[edges]].mean(axis=1)
        outer = np.isin(middles.real, (0, CELLS)) | np.isin(middles.imag, (0, CELLS))
        return cls(facets, edges[outer][:, [0, 0, 1, 0, 1, 1]])


_LATTICES = {stride: _Lattice.every(stride) for stride in (1, _SPARSE)}
_STRETCH = np.maximum(1 - np.abs(np.arange(_ROW)[:, None] / _SPARSE - np.arange(CELLS // _SPARSE + 1)), 0)
_HANGING = np.array([0, 1, 0, 1, 1, 0])


class Ground:
    """The heights and colours of a square, at the knots of a grid. `samples` are those of the road near it.

    `far_m` and `far_colours` are the same as its `parent` has them, of which it is a quarter.
    """

    def __init__(
        self,
        land: Land,
        line: Centreline,
        corner: complex,
        side_m: float,
        samples: NDArray[np.intp],
        parent: "Ground | None",
    ) -> None:
        self.corner, self.cell_m = corner, side_m / CELLS
        points = corner + self.cell_m * _KNOTS
        self.near_m, clear_m = land.survey(points)
        self.colours = land.colours(points, self.near_m, clear_m, self.cell_m)
        if self.cell_m > _MAP_LIKE_M[0]:
            self.colours *= _hillshade(land, points, self.cell_m) ** ease(self.cell_m, *_MAP_LIKE_M)
        if len(samples) and self.cell_m <= _CUT_UP_TO_M:
            self._cut(line, samples[samples % max(int(self.cell_m / 16), 2) == 0])
        self.far_m, self.far_colours = self.near_m, self.colours
        if parent:
            knots, weights = parent.locate(points)
            self.far_m = (parent.near_m[knots] * weights).sum(axis=0)
            self.far_colours = (parent.colours[knots] * weights[..., None]).sum(axis=0)

    def locate(self, points: Points) -> tuple[NDArray[np.intp], Floats]:
        """Give three rows of knots, those of the facet under each point, and their weights there."""
        cells = (points - self.corner) / self.cell_m
        column, row = (
            np.minimum(np.maximum(part, 0), CELLS - 1).astype(int) for part in (cells.real, cells.imag)
        )
        across, up, first = cells.real - column, cells.imag - row, row * _ROW + column
        knots = np.array([first, first + np.where(across > up, 1, _ROW), first + _ROW + 1])
        return knots, np.array([1 - np.maximum(across, up), np.abs(across - up), np.minimum(across, up)])

    def heights_m(self, points: Points) -> tuple[Floats, Floats]:
        """Give the height of the facets at points, from near and from far."""
        knots, weights = self.locate(points)
        return (self.near_m[knots] * weights).sum(axis=0), (self.far_m[knots] * weights).sum(axis=0)

    @cached_property
    def bumps_m(self) -> float:
        """How far the ground strays from its plain facets."""
        rows = self.near_m.reshape(_ROW, _ROW)
        return float(np.abs(_STRETCH @ rows[::_SPARSE, ::_SPARSE] @ _STRETCH.T - rows).max())

    def vertices(self, *, plain: bool) -> tuple[list[NDArray[np.void]], list[NDArray[np.void]]]:
        """Give the lit facets and the hem, measured from the corner: the wild and then the farmed."""
        stride = _SPARSE if plain else 1
        knots, hem_corners = _LATTICES[stride]
        facets = np.empty(knots.shape, VERTEX)
        height_m = np.array([self.near_m, self.far_m])[:, knots]
        colours = np.array([self.colours, self.far_colours], np.float32).take(knots, axis=1)
        colours = self._lit(height_m, colours, stride)
        for at, (place, name) in enumerate((("near", "colour"), ("far", "far_colour"))):
            facets[place]["ground"], facets[place]["height_m"] = self.cell_m * _KNOTS[knots], height_m[at]
            paint(facets, name, colours[at])
        hem = facets.ravel().take(hem_corners)
        for place in ("near", "far"):
            hem[place]["height_m"] -= (_HEM * self.cell_m + self.bumps_m / 2) * _HANGING
        farmed = (colours[..., 3] > 127).any(axis=(0, 2))
        return [facets.compress(~farmed, axis=0), hem], [facets.compress(farmed, axis=0)]

    def _lit(self, height_m: Floats, colours: NDArray[np.float32], stride: int) -> NDArray[np.float32]:
        """Steep facets are rock, and high ones snow. From near, each has a shade of its own."""
        first, second = np.moveaxis(np.diff(height_m), -1, 0) / (stride * self.cell_m)
        number = np.arange(first.shape[1])
        slope = np.where(number % 2, -second + 1j * (first + second), first + 1j * second)
        faceted = 1 - ease(self.cell_m * np.array([[1], [2]]), *_MAP_LIKE_M)
        steep_frac, up_m = np.abs(slope), height_m[..., 0]
        rocky = faceted * ease(steep_frac + 0.6 * ease(up_m, *_BARE_M), *_ROCKY_FRAC)
        snowy = faceted * ease(up_m - 350 * steep_frac - 250 * slope.imag, *_SNOW_LINE_M)
        slope *= faceted
        up, bare = 1 / np.sqrt(1 + np.abs(slope) ** 2), rocky + snowy - rocky * snowy
        light = daylight(-slope * up, up, bounce=0)
        light[..., 3] = ease(steep_frac, 0.4, 0.25)
        light[0, :, :3] *= 1 + _DAPPLE * (faceted[0] + 2 * rocky[0, :, None]) * (
            chances(number, int(abs(self.corner)) % 999, 1).T - 0.5
        )
        cover = (bare - snowy)[..., None] * _ROCK + snowy[..., None] * _SNOW
        colours *= (light * (1 - bare[..., None])).astype(np.float32)[:, :, None]
        colours += (light * cover).astype(np.float32)[:, :, None]
        return np.minimum(colours, 255)

    def _cut(self, line: Centreline, at: NDArray[np.intp]) -> None:
        """Lower the corners of each cell that the road crosses to just under the plane of the road there."""
        left_m = (line.half_width_m[at] + VERGE_M / 2) * np.array([-1, -0.4, 0.4, 1])[:, None]
        cells = (line.points[at] + 1j * line.ahead[at] * left_m - self.corner) / self.cell_m
        knots = np.floor(cells.real) + 1j * np.floor(cells.imag) + np.array([0, 1, 1j, 1 + 1j])[:, None, None]
        along_m = ((self.corner + self.cell_m * knots - line.points[at]) * line.ahead[at].conj()).real
        ceiling_m = line.height_m[at] + along_m * line.grade_frac[at] - _UNDER_ROAD_M - 0.004 * self.cell_m
        inside = (np.abs(knots.real - CELLS / 2) <= CELLS / 2) & (np.abs(knots.imag - CELLS / 2) <= CELLS / 2)
        np.minimum.at(self.near_m, (knots.imag * _ROW + knots.real).astype(int)[inside], ceiling_m[inside])


def _hillshade(land: Land, points: Points, cell_m: float) -> Floats:
    """The light on the hills at points, over that on level ground."""
    compass = np.array([1, 1j, -1, -1j])
    slope = _MAP_SLOPES * land.hills.height_m(points[:, None] + cell_m / 2 * compass) @ compass / cell_m
    up = 1 / np.sqrt(1 + np.abs(slope) ** 2)
    return daylight(-slope * up, up, bounce=0) / daylight(np.zeros(1), np.ones(1))

"""Made-up woods, hedgerows, villages and rocks. Each finer tile adds to what the coarser ones have."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from peloton.base.arrays import Floats, Points
from peloton.viewer.graphics.colours import palette
from peloton.viewer.race.render.meshes import PLOT_M
from peloton.viewer.race.render.shapes import things
from peloton.viewer.race.scene import props
from peloton.viewer.race.scene.chance import ease, noise, pick
from peloton.viewer.race.scene.land import TREE_LINE_M, Land
from peloton.viewer.race.scene.props import Things

LEAVES = palette("#4f8a38 #5d9640 #437c36 #6ba043 #3f7539 #7aa545")
WALLS = palette("#f0e6d0 #e8d9b8 #f4f0e6 #dcc9a6 #e9d2bd #cfc6b6")
ROOFS = palette("#b5573b #a84f38 #c26a45 #5d6270 #9a4a36")

_NEEDLES = palette("#35703f #30663f #427c40 #2d5f42")
_STONES = palette("#a39e92 #8f8b82 #b3ad9f")
_TRIES = {2048: 260, 1024: 260, 512: 240, 256: 150, 128: 100, 64: 50}  # spots in a tile of each size
_HOUSES_FROM_M, _HOUSE_ROOM_M, _STREET_M = 1024, 7.0, 24.0
_TREE_ROOM_M, _TREE_RISE = 8.0, 0.5  # trees keep off a road, and low near it, so that the race can be seen


def plots(points: Points) -> Points:
    """Give places in the pattern of fields, whose rows are parted at whole imaginary parts."""
    sway = np.sin(points.real / 900) + 1j * np.sin(points.imag / 1100)
    return np.asarray(points * (0.92 + 0.39j) / PLOT_M + 1.3j * sway.conj())


class Countryside:
    """Scatters things over the land.

    `clearance_m` says how far points are from any road. `built_up` says which lie in a town, if a map does.
    """

    def __init__(
        self,
        land: Land,
        clearance_m: Callable[[Points], Floats],
        built_up: Callable[[Points], NDArray[np.bool_]] | None,
        density: float,
    ) -> None:
        self._land, self._clearance_m, self._built_up, self._density = land, clearance_m, built_up, density

    def scatter(self, corner: complex, side_m: float, height_m: Callable[[Points], Floats]) -> Things:
        """Give what first appears in a square of this size."""
        if side_m not in _TRIES:
            return {}
        random = np.random.default_rng([int(side_m), int(corner.real) % 2**32, int(corner.imag) % 2**32])
        east, north, luck, size, hue, turn = random.random((6, round(_TRIES[int(side_m)] * self._density)))
        points, facing = corner + side_m * (east + 1j * north), np.exp(2j * np.pi * turn)
        hedged = luck < 0.3
        for _ in range(2):  # onto the nearest hedge
            rows = plots(points).imag
            points -= hedged * (rows - np.rint(rows)) * PLOT_M * (0.39 + 0.92j)
        up_m, clear_m = height_m(points), self._clearance_m(points)
        wood, farm, village = self._land.cover(points, up_m)
        hedged &= (farm > 0.5) & (noise(points, 310)[0] > -0.1)
        lone = (luck > 0.93) & (farm < 0.5) & (up_m < TREE_LINE_M)
        tree = ((wood > 0.5) | hedged | lone | (village > 5 * luck)) & (clear_m > _TREE_ROOM_M) & (up_m != 0)
        fir = hue * 7 % 1 < np.interp(up_m, (200, 700, 1400), (0.02, 0.3, 0.95))
        tall_m = (8 + 7 * size) * np.interp(up_m, (1500, TREE_LINE_M), (1, 0.65))
        tall_m = np.minimum(tall_m, _TREE_RISE * clear_m * (0.8 + 0.3 * size))
        small = ~tree & (clear_m > 4) & (side_m <= 256) & (up_m != 0)
        wild = small & (farm < 0.5)
        rock = wild & (luck < 0.6 * ease(up_m, 500, 2000) * ease(noise(points, 45)[0], -0.3, 0.5))
        found = {
            props.FIR: (tree & fir, 1.1 * tall_m, _NEEDLES),
            props.BROADLEAF: (tree & ~fir, 0.9 * tall_m, LEAVES),
            props.ROCK: (rock, 0.4 + side_m / 90 * size**3, _STONES),
            props.BUSH: (
                wild & ~rock & (luck > 0.78) & (noise(points, 60)[0] > 0) & (up_m < 2250),
                0.8 + 1.3 * size,
                LEAVES,
            ),
        }
        scattered = {
            prop: things(points[at], (facing * size_m)[at], pick(colours, hue[at]))
            for prop, (at, size_m, colours) in found.items()
        }
        return scattered | (
            self._houses(corner, side_m, height_m, random) if side_m == _HOUSES_FROM_M else {}
        )

    def _houses(
        self,
        corner: complex,
        side_m: float,
        height_m: Callable[[Points], Floats],
        random: np.random.Generator,
    ) -> Things:
        """Villages, on a loose grid, with a church in one of them; and the odd farm."""
        steps = np.arange(_STREET_M / 2, side_m, _STREET_M)
        points = (corner + steps[:, None] + 1j * steps).ravel()
        east, north, luck, size, walls, roof = random.random((6, len(points)))
        points += 0.45 * _STREET_M * (east + 1j * north - (0.5 + 0.5j))
        _, farm, village = self._land.cover(points, height_m(points))
        settled = self._built_up(points) if self._built_up else village
        at = np.flatnonzero(luck < 0.45 * settled + 0.002 * farm)
        at = at[self._clearance_m(points[at]) > _HOUSE_ROOM_M * (1 if self._built_up else 2.5)]
        facing = np.exp(2j * noise(points[at], 400)[0]) * 1j ** np.rint(4 * east[at] * 13)
        houses = things(
            points[at], facing * (0.85 + 0.4 * size[at]), pick(WALLS, walls[at]), pick(ROOFS, roof[at])
        )
        church = (
            np.arange(len(at)) == np.abs(points[at] - points[at].sum() / max(len(at), 1)).argsort()[:1].sum()
        ) & (len(at) > 15)
        return {props.HOUSE: houses[~church], props.CHURCH: houses[church]}

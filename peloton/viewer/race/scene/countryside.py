"""Made-up woods, hedgerows, villages and rocks. Each finer tile adds to what the coarser ones have."""

from collections.abc import Callable

import numpy as np

from peloton.base.arrays import Floats, Points
from peloton.viewer.graphics.colours import palette
from peloton.viewer.race.render.meshes import PLOT_M, PLOT_SWAY, PLOT_TURN, PLOT_WAVES_M
from peloton.viewer.race.render.shapes import things
from peloton.viewer.race.scene import props
from peloton.viewer.race.scene.chance import ease, noise, pick
from peloton.viewer.race.scene.ground import Ground
from peloton.viewer.race.scene.land import TREE_LINE_M, Land
from peloton.viewer.race.scene.props import Things

LEAVES = palette("#4f8a38 #5d9640 #437c36 #6ba043 #3f7539 #7aa545")
WALLS = palette("#f0e6d0 #e8d9b8 #f4f0e6 #dcc9a6 #e9d2bd #cfc6b6")
ROOFS = palette("#b5573b #a84f38 #c26a45 #5d6270 #9a4a36")

_NEEDLES = palette("#35703f #30663f #427c40 #2d5f42")
_STONES = palette("#a39e92 #8f8b82 #b3ad9f")
_TRIES = {2048: 260, 1024: 260, 512: 240, 256: 150, 128: 100, 64: 50}  # spots in a tile of each size
_HOUSES_FROM_M, _SHRUBS_FROM_M = 1024, 256  # the largest tiles that have them
_HEDGED, _LONE, _IN_GARDENS, _BUSHY, _ROCKY = 0.3, 0.07, 0.1, 0.22, 0.6  # shares of the spots, at most
_CLUMPS_M = (310, 60, 45)  # the spacings of hedgerows, of thickets and of screes
_FIR_HEIGHTS_M, _FIR_SHARES = (200, 700, 1400), (0.02, 0.3, 0.95)
_TREES_M, _STUNTED_FROM_M, _STUNTED = (8, 15), 1500.0, 0.65  # their heights, and less toward the tree line
_ROCKS_FROM_M, _BUSH_LINE_M = (500.0, 2000.0), 2250.0
_TREE_ROOM_M, _TREE_RISE = 8.0, 0.5  # trees keep off a road, and low near it, so that the race can be seen
_SHRUB_ROOM_M, _HOUSE_ROOM_M = 4.0, 11.0
_STREET_M, _BUILT_ON, _FARMS, _PARISH = 24.0, 0.33, 0.002, 15  # plots, their shares, and houses to a church


class Countryside:
    """Scatters things over the land. `clearance_m` says how far points are from any road."""

    def __init__(self, land: Land, clearance_m: Callable[[Points], Floats], density: float) -> None:
        self._land, self._clearance_m, self._density = land, clearance_m, density

    def scatter(self, ground: Ground, side_m: float) -> Things:
        """Give what first appears on a square of the ground."""
        if side_m not in _TRIES:
            return {}
        random = np.random.default_rng(
            np.array([side_m, ground.corner.real, ground.corner.imag], int) % 2**32
        )
        houses = self._houses(ground, side_m, random) if side_m == _HOUSES_FROM_M else {}
        return self._wild_things(ground, side_m, random) | houses

    def _wild_things(self, ground: Ground, side_m: float, random: np.random.Generator) -> Things:
        count = round(_TRIES[int(side_m)] * self._density)
        east, north, luck, size, kind, hue, turn = random.random((7, count))
        points = ground.corner + side_m * (east + 1j * north)
        points = np.where(luck < _HEDGED, _on_a_hedge(_on_a_hedge(points)), points)
        (up_m, _), clear_m = ground.heights_m(points), self._clearance_m(points)
        wood, farm, village = self._land.cover(points, up_m)
        hedgerow, thicket, scree = noise(points, _CLUMPS_M)
        wild = (farm < 0.5) & ~self._land.hills.at_sea(points)

        tree = (
            (wood > 0.5) | (luck < _IN_GARDENS * village) | ((luck < _HEDGED) & (farm > 0.5) & (hedgerow > 0))
        )
        tree = (tree | (wild & (luck > 1 - _LONE) & (up_m < TREE_LINE_M))) & (clear_m > _TREE_ROOM_M)
        fir = kind < np.interp(up_m, _FIR_HEIGHTS_M, _FIR_SHARES)
        tall_m = np.minimum(_TREES_M[0] + np.ptp(_TREES_M) * size, _TREE_RISE * clear_m * (0.8 + 0.3 * size))
        tall_m *= np.interp(up_m, (_STUNTED_FROM_M, TREE_LINE_M), (1, _STUNTED))
        free = wild & ~tree & (clear_m > _SHRUB_ROOM_M) & (side_m <= _SHRUBS_FROM_M)
        rock = free & (luck < _ROCKY * ease(up_m, *_ROCKS_FROM_M) * ease(scree, -0.3, 0.5))
        bush = free & (luck > 1 - _BUSHY) & (thicket > 0) & (up_m < _BUSH_LINE_M)
        found = {
            props.FIR: (tree & fir, 1.1 * tall_m, _NEEDLES),
            props.BROADLEAF: (tree & ~fir, 0.9 * tall_m, LEAVES),
            props.ROCK: (rock, 0.4 + side_m / 90 * size**3, _STONES),
            props.BUSH: (bush, 0.8 + 1.3 * size, LEAVES),
        }
        return {
            prop: things(points[at], size_m[at] * np.exp(2j * np.pi * turn[at]), pick(colours, hue[at]))
            for prop, (at, size_m, colours) in found.items()
        }

    def _houses(self, ground: Ground, side_m: float, random: np.random.Generator) -> Things:
        """Villages on a loose grid, with a church among enough houses; and the odd farm."""
        steps = np.arange(_STREET_M / 2, side_m, _STREET_M)
        points = (ground.corner + steps[:, None] + 1j * steps).ravel()
        points += 0.2 * _STREET_M * (random.uniform(-1, 1, (len(points), 2)) @ [1, 1j])
        _, farm, village = self._land.cover(points, ground.heights_m(points)[0])
        points = points[random.random(len(points)) < _BUILT_ON * village + _FARMS * farm]
        points = points[self._clearance_m(points) > _HOUSE_ROOM_M]
        size, walls, roof = random.random((3, len(points)))
        facing = np.exp(2j * noise(points, 16 * _STREET_M)[0]) * 1j ** random.integers(4, size=len(points))
        houses = things(points, facing * (0.85 + 0.4 * size), pick(WALLS, walls), pick(ROOFS, roof))
        churches = int(len(houses) > _PARISH)
        houses = houses[np.argsort(-self._clearance_m(points), kind="stable")]  # the church needs most room
        return {props.CHURCH: houses[:churches], props.HOUSE: houses[churches:]}


def _on_a_hedge(points: Points) -> Points:
    """Points moved about onto the nearest of the lines between rows of fields, as the shader draws those."""
    rows = (points * PLOT_TURN).imag / PLOT_M + PLOT_SWAY * np.sin(points.real / PLOT_WAVES_M[0])
    return np.asarray(points - (rows - np.rint(rows)) * PLOT_M * 1j * PLOT_TURN.conjugate())

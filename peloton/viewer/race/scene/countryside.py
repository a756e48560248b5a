"""Made-up fields, woods and villages. A spot always looks the same, and is made when first seen."""

from collections.abc import Callable
from enum import IntEnum
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from peloton.base.arrays import Floats, Points
from peloton.viewer.graphics.camera import Camera
from peloton.viewer.graphics.colours import Colours, palette, ramp
from peloton.viewer.graphics.drawing import QUAD, Drawing, joined
from peloton.viewer.race.scene.land import Land
from peloton.viewer.race.scene.props import PROP, STONE, TILES, Kind, pick, props, trees
from peloton.viewer.race.scene.side_roads import SideRoads

FIELDS_WHOLE_M, FIELDS_GONE_M = 2600.0, 4400.0  # widths of the view between which the fields fade

_CELL_M, _DISTRICT = 110.0, 8  # a district is a square of so many cells a side
_STRAY_M = 0.9 * _CELL_M  # how far a cell's corner may be from its place on the grid
_CLOSE_M, _FURROWS_M, _LANDMARKS_M = 330.0, 140.0, 1900.0  # the widest views that show each kind of detail
_VERGE_M = 2.4


class _Use(IntEnum):
    MEADOW = 0
    HAY = 1
    WHEAT = 2
    MAIZE = 3
    PLOUGH = 4
    SUNFLOWERS = 5
    WOOD = 6
    VILLAGE = 7


_GROUND = palette("#84ab58 #9dba66 #d3c07a #6f9e52 #b39c72 #c9bd52 #5d8549 #93ad6c")
_CROPS = np.array([0, 0, 0, 0, 1, 1, 1, 2, 2, 2, 3, 3, 4, 5])
_FURROWED = (_Use.HAY, _Use.WHEAT, _Use.MAIZE, _Use.PLOUGH, _Use.SUNFLOWERS)
_SCREE, _HEATH = palette("#c4c1b4 #4f7a45")
_FLOWERS = palette("#f3efd8 #ecd55a #f3efd8 #d9674f")


class _Cells(NamedTuple):
    """Fields of four corners and two triangles. `wild` runs from 0 for farmland to 1 for open mountain."""

    corners: Points
    facets: Colours
    use: NDArray[np.intp]
    height_m: Floats
    wild: Floats


def _chance(column: NDArray[Any], row: NDArray[Any], salt: int) -> Floats:
    """A number from 0 to 1 that depends on nothing else."""
    mixed = (column * 374761393 + row * 668265263 + salt * 2246822519).astype(np.uint32)
    mixed = (mixed ^ (mixed >> 13)) * np.uint32(1274126177)
    return np.asarray((mixed ^ (mixed >> 16)) / 2**32)


def _within(corners: Points, along: Any, across: Any) -> Points:
    """Points at shares of the way along and across fields."""
    a, b, c, d = (corners[..., at] for at in range(4))
    return np.asarray((a + along * (b - a)) * (1 - across) + (d + along * (c - d)) * across)


class Countryside:
    """Made-up fields, woods and houses."""

    def __init__(
        self, land: Land, streets: SideRoads | None, clearance_m: Callable[[Points], Floats]
    ) -> None:
        """`clearance_m` says how far points are from any road."""
        self._land, self._streets, self._clearance_m = land, streets, clearance_m
        self._district = lru_cache(256)(self._new_district)
        self._landmarks = lru_cache(256)(self._new_landmarks)
        self._details = lru_cache(256)(self._new_details)
        self._gathered = lru_cache(1)(self._gather)

    def draw_fields(self, drawing: Drawing, camera: Camera, furrowed: bool) -> NDArray[np.void]:
        """Draw the ground, and give the props that stand on it."""
        if camera.width_m >= FIELDS_GONE_M:
            return np.empty(0, PROP)
        districts = camera.tiles(_CELL_M * _DISTRICT, _STRAY_M)
        corners, facets, landmarks = self._gathered(districts, camera.width_m < _LANDMARKS_M)
        corners = camera.to_screen(corners)
        off, frame = corners - camera.frame.centre, camera.frame.inset(-6 * camera.zoom, -6 * camera.zoom)
        outside = np.zeros(len(facets), bool)
        for part, half in ((off.real, frame.width / 2), (off.imag, frame.height / 2)):
            outside |= (part.min(axis=0) > half) | (part.max(axis=0) < -half)
        seen = np.flatnonzero(~outside)
        facets = facets[seen]
        facets[..., 3] = 255 * ramp(camera.width_m, FIELDS_GONE_M, FIELDS_WHOLE_M)
        drawing.triangles(corners[:, seen].T[:, QUAD].reshape(-1, 2, 3), facets[:, :, None])
        standing = [landmarks]
        for number, field in enumerate(seen.tolist() if camera.width_m < _CLOSE_M else []):
            district, cell = divmod(field, _DISTRICT**2)
            furrows, things = self._details(*districts[district], cell)
            standing.append(things)
            if (
                furrowed
                and len(furrows)
                and (depth := 0.06 * ramp(camera.width_m, _FURROWS_M, _FURROWS_M / 2))
            ):
                furrows = camera.to_screen(furrows)
                near = camera.sees((furrows[:, 0] + furrows[:, 2]) / 2, 0.2 * _CELL_M * camera.zoom)
                drawing.triangles(furrows[near], facets[number, 0] * np.array([1 - depth] * 3 + [1]))
        return joined(standing, PROP)

    def _gather(
        self, districts: tuple[tuple[int, int], ...], with_landmarks: bool
    ) -> tuple[Points, Colours, NDArray[np.void]]:
        cells = [self._district(*at) for at in districts]
        return (
            np.concatenate([one.corners for one in cells]).T.copy(),
            np.concatenate([one.facets for one in cells]),
            joined([self._landmarks(*at) for at in districts if with_landmarks], PROP),
        )

    def _new_district(self, first_column: int, first_row: int) -> _Cells:
        row, column = np.divmod(np.arange(_DISTRICT**2), _DISTRICT)
        column, row = column + first_column * _DISTRICT, row + first_row * _DISTRICT
        across, down = column[:, None] + [0, 1, 1, 0], row[:, None] + [0, 0, 1, 1]
        jitter = _chance(across, down, 1) + 1j * _chance(across, down, 2) - (0.5 + 0.5j)
        sway = np.sin(0.5 * down + 0.2 * across) + 1j * np.sin(0.45 * across - 0.15 * down)
        corners = _CELL_M * (across + 1j * down + 0.5 * jitter + 0.38 * sway)
        centres = corners.mean(axis=1)
        height_m = self._land.height_m(centres)
        wild = np.clip((height_m - 500) / 600, 0, 1)
        wooded = np.interp(height_m, [0, 300, 1000, 1600, 1950], [0.22, 0.28, 0.5, 0.45, 0])
        use = _CROPS[(_chance(column, row, 3) * len(_CROPS)).astype(int)]
        use[_chance(column, row, 4) < wild] = _Use.MEADOW
        use[0.6 * _chance(column // 3, row // 2, 5) + 0.4 * _chance(column, row, 6) < wooded] = _Use.WOOD
        settled = _chance(column // 2, row // 2, 7) < 0.06 * (1 - wild) + 0.01 * (height_m < 1800)
        settled &= _chance(column, row, 8) < 0.8
        use[self._streets.built_up(centres) if self._streets else settled] = _Use.VILLAGE
        own = _GROUND[use] * (0.95 + 0.1 * _chance(column, row, 9))[:, None]
        blended = (
            own
            + (self._land.tint(centres) - own) * (0.1 + np.where(use == _Use.WOOD, 0.3, 0.8) * wild)[:, None]
        )
        halves = self._land.light(corners[:, QUAD].reshape(-1, 2, 3).mean(axis=2))
        rugged = halves + 0.11 * (_chance(column[:, None], row[:, None] * 2 + [0, 1], 10) - 0.5)
        light = (
            np.where(use[:, None] == _Use.MEADOW, wild[:, None], 0) * (rugged - halves[:, :1]) + halves[:, :1]
        )
        facets = np.minimum(blended[:, None] * light[..., None], 255).astype(np.uint8)
        facets[..., 3] = 255
        return _Cells(corners, facets, use, height_m, wild)

    def _new_landmarks(self, column: int, row: int) -> NDArray[np.void]:
        """What can be seen from a helicopter: houses, crags, the larger trees, and rows of them."""
        cells, random = self._district(column, row), np.random.default_rng([column % 2**32, row % 2**32])
        wood, village = (np.flatnonzero(cells.use == use) for use in (_Use.WOOD, _Use.VILLAGE))
        hedged = np.flatnonzero(random.random(len(cells.use)) < 0.35 * (1 - cells.wild))
        lone = np.flatnonzero(cells.height_m < 2000)
        field = np.concatenate([hedged.repeat(6), wood.repeat(44), village.repeat(4), lone])
        along, across, rank = random.random((3, len(field)))
        across[: 6 * len(hedged)] = 0
        reach_m = np.minimum(_CLOSE_M * 1.6 / rank**0.6, _LANDMARKS_M)
        points = _within(cells.corners[field], along, across)
        things = [trees(random, points, cells.height_m[field], 7.5 - 3.5 * rank, reach_m)]

        field = np.flatnonzero(cells.height_m > 1500).repeat(3)
        along, across, rank, turn = random.random((4, len(field)))
        axis, reach_m = (
            (7 - 5 * rank) * np.exp(7j * turn),
            np.minimum(0.9 * _CLOSE_M / rank**0.6, _LANDMARKS_M),
        )
        points = _within(cells.corners[field], along, across)
        things.append(props(Kind.ROCK, points, axis, pick(random, STONE, len(field)), reach_m))

        field = np.flatnonzero((cells.use == _Use.MEADOW) & (cells.wild > 0.9)).repeat(3)
        along, across, rank, turn = random.random((4, len(field)))
        heath = np.where(
            rank[:, None] * 7 % 1 < np.interp(cells.height_m[field], [1700, 2500], [0, 0.8])[:, None],
            _SCREE,
            _HEATH,
        )
        shades = 0.68 * cells.facets[field, 0] + 0.32 * heath
        points = _within(cells.corners[field], along, across)
        things.append(
            props(
                Kind.PATCH,
                points,
                (7 + 11 * rank) * np.exp(7j * turn),
                shades,
                _LANDMARKS_M * (0.3 + 0.7 * rank**2),
            )
        )

        field, plot = village.repeat(9), np.tile(np.arange(9), len(village))
        along, across = (np.array(np.divmod(plot, 3)) + random.uniform(0.25, 0.75, (2, len(plot)))) / 3
        street = cells.corners[field, 1] - cells.corners[field, 0]
        axis = (
            street
            / np.abs(street)
            * 1j ** random.integers(2, size=len(plot))
            * random.uniform(6, 9, len(plot))
        )
        points = _within(cells.corners[field], along, across)
        things.append(props(Kind.HOUSE, points, axis, pick(random, TILES, len(plot)), _LANDMARKS_M))
        return self._off_the_road(joined(things, PROP))

    def _new_details(self, column: int, row: int, number: int) -> tuple[Points, NDArray[np.void]]:
        """What shows only from close by, in one field: the triangles of its furrows, and props."""
        corners, facets, use, height_m, wild = (part[number] for part in self._district(column, row))
        random = np.random.default_rng([column % 2**32, row % 2**32, number])

        def scatter(count: float) -> tuple[Points, Floats, Points]:
            along, across, size, turn = random.random((4, round(count)))
            return _within(corners, along, across), size, np.exp(2j * np.pi * turn)

        points, size, _ = scatter(110 if use == _Use.WOOD else 9 * wild * (height_m < 2050))
        things = [trees(random, points, height_m, 2 + 2.4 * size, _CLOSE_M * (0.35 + 0.65 * size**2))]
        if wild < 0.7 and random.random() < 0.6:
            points, size = _within(corners, random.normal(0, 0.003, 60), random.random(60)), random.random(60)
            things.append(trees(random, points, 0, 1 + size, _CLOSE_M * (0.35 + 0.4 * size)))
        points, size, turn = scatter(np.interp(height_m, [700, 1500, 2300], [0, 60, 190]))
        axis, reach_m = turn * (0.3 + 1.4 * size**5), 70 + 0.6 * _CLOSE_M * size**5
        things.append(props(Kind.ROCK, points, axis, pick(random, STONE, len(size)), reach_m))
        if use in _FURROWED:
            return _furrows(
                np.roll(corners, random.integers(2)), int(random.integers(36, 56))
            ), self._off_the_road(joined(things, PROP))
        points, size, turn = scatter(60)
        shades = facets.mean(axis=0) * random.choice([0.94, 0.96, 1.04], (len(size), 1))
        things.append(
            props(Kind.PATCH, points, turn * (1.5 + 4.5 * size**2), shades, 130 + 0.5 * _CLOSE_M * size)
        )
        points, size, turn = scatter(30)
        points = (points[:, None] + random.normal(0, 0.9, (30, 12, 2)) @ [1, 1j]).ravel()
        things.append(
            props(Kind.TUFT, points, 0.11 * turn.repeat(12), pick(random, _FLOWERS, 30).repeat(12, 0), 90)
        )
        return np.empty((0, 6), complex), self._off_the_road(joined(things, PROP))

    def _off_the_road(self, things: NDArray[np.void]) -> NDArray[np.void]:
        room_m = np.abs(things["axis"]) * np.where(things["kind"] == Kind.HOUSE, 1.2, 1.0) + _VERGE_M
        return things.compress(self._clearance_m(things["point"]) > room_m)


def _furrows(corners: Points, rows: int) -> Points:
    """Every other row of a crop, in lengths short enough that most can be left out of a close view."""
    row, length = np.divmod(np.arange(rows * 4), 4)
    along = (length[:, None] + np.array([0, 1, 1, 0])[QUAD]) / 4
    return _within(corners, along, (row[:, None] + np.array([0.35, 0.35, 0.65, 0.65])[QUAD]) / rows)

"""Made-up fields, woods and villages. A spot always looks the same, and is made when first seen."""

from enum import IntEnum
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from peloton.base.geodesy import Floats
from peloton.viewer.graphics.camera import Camera
from peloton.viewer.graphics.colours import Colours, palette, ramp
from peloton.viewer.graphics.drawing import QUAD, Drawing, Points, joined
from peloton.viewer.scene.centreline import Centreline
from peloton.viewer.scene.land import Land
from peloton.viewer.scene.props import PROP, Kind, props

FIELDS_WHOLE_M, FIELDS_GONE_M = 2600.0, 4400.0  # widths of the view between which the fields fade

_CELL_M, _DISTRICT = 110.0, 8  # a district is a square of so many cells a side
_STRAY_M = 0.9 * _CELL_M  # how far a cell's corner may be from its place on the grid
_CLOSE_M, _FURROWS_M, _LANDMARKS_M = 330.0, 170.0, 1900.0  # the widest views that show each kind of detail
_VERGE_M = 3.2


class _Use(IntEnum):
    MEADOW = 0
    HAY = 1
    WHEAT = 2
    MAIZE = 3
    PLOUGH = 4
    SUNFLOWERS = 5
    WOOD = 6
    VILLAGE = 7


_GROUND = palette("#84ab58 #9dba66 #d3c07a #6f9e52 #b39c72 #c9bd52 #587f47 #93ad6c")
_CROPS = np.array([0, 0, 0, 0, 1, 1, 1, 2, 2, 2, 3, 3, 4, 5])
_FURROWED = (_Use.HAY, _Use.WHEAT, _Use.MAIZE, _Use.PLOUGH, _Use.SUNFLOWERS)
_LEAVES = palette("#4c8a3f #3f7d3c #5b9444 #47823a #6a9a42")
_NEEDLES, _STONE = palette("#2f6344 #376d48 #2b5b41"), palette("#a5a59c #97998f #b3b1a6")
_TILES = palette("#c4714d #b9623f #cf8a63 #7c828c #a85a40")
_FLOWERS = palette("#f3efd8 #ecd55a #f3efd8")


class _Cells(NamedTuple):
    """Fields with four corners each. `wild` runs from 0 for farmland to 1 for open mountain."""

    corners: Points
    colours: Colours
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
    def __init__(self, line: Centreline, land: Land) -> None:
        self._line, self._land = line, land
        self._district = lru_cache(256)(self._new_district)
        self._landmarks = lru_cache(256)(self._new_landmarks)
        self._details = lru_cache(256)(self._new_details)
        self._fields_of = lru_cache(1)(self._gather_fields)

    def draw_fields(self, drawing: Drawing, camera: Camera) -> NDArray[np.void]:
        """Draw the ground, and give the props that stand on it."""
        if camera.width_m >= FIELDS_GONE_M:
            return np.empty(0, PROP)
        districts = camera.tiles(_CELL_M * _DISTRICT, _STRAY_M)
        corners, colours = self._fields_of(districts)
        corners = camera.to_screen(corners)
        off, frame = corners - camera.frame.centre, camera.frame.inset(-8 * camera.zoom, -8 * camera.zoom)
        outside = np.zeros(len(corners), bool)
        for part, half in ((off.real, frame.width / 2), (off.imag, frame.height / 2)):
            outside |= (part.min(axis=1) > half) | (part.max(axis=1) < -half)
        seen = np.flatnonzero(~outside)
        colours = colours[seen]
        colours[..., 3] = 255 * ramp(camera.width_m, FIELDS_GONE_M, FIELDS_WHOLE_M)
        drawing.triangles(corners[seen][:, QUAD], colours[:, QUAD])
        standing = [self._landmarks(*at) for at in districts] if camera.width_m < _LANDMARKS_M else []
        for field in seen.tolist() if camera.width_m < _CLOSE_M else []:
            district, number = divmod(field, _DISTRICT**2)
            furrows, shades, things = self._details(*districts[district], number)
            standing.append(things)
            if len(furrows) and (depth := 0.055 * ramp(camera.width_m, _FURROWS_M, _FURROWS_M / 2)):
                furrows = camera.to_screen(furrows)
                near = camera.sees(furrows[:, 0], 0.3 * _CELL_M * camera.zoom)
                drawing.triangles(furrows[near], shades[near] * np.array([1 - depth] * 3 + [1]))
        return joined(standing, PROP)

    def _gather_fields(self, districts: tuple[tuple[int, int], ...]) -> tuple[Points, Colours]:
        cells = [self._district(*at) for at in districts]
        return np.concatenate([one.corners for one in cells]), np.concatenate([one.colours for one in cells])

    def _new_district(self, first_column: int, first_row: int) -> _Cells:
        row, column = np.divmod(np.arange(_DISTRICT**2), _DISTRICT)
        column, row = column + first_column * _DISTRICT, row + first_row * _DISTRICT
        across, down = column[:, None] + [0, 1, 1, 0], row[:, None] + [0, 0, 1, 1]
        jitter = _chance(across, down, 1) + 1j * _chance(across, down, 2) - (0.5 + 0.5j)
        sway = np.sin(0.5 * down + 0.2 * across) + 1j * np.sin(0.45 * across - 0.15 * down)
        corners = _CELL_M * (across + 1j * down + 0.5 * jitter + 0.38 * sway)
        height_m, light = self._land.height_m(corners.mean(axis=1)), self._land.light(corners)
        wild = np.clip((height_m - 500) / 600, 0, 1)
        wooded = np.interp(height_m, [0, 300, 1000, 1600, 1950], [0.22, 0.28, 0.5, 0.45, 0])
        use = _CROPS[(_chance(column, row, 3) * len(_CROPS)).astype(int)]
        use[_chance(column, row, 4) < wild] = _Use.MEADOW
        use[0.6 * _chance(column // 3, row // 2, 5) + 0.4 * _chance(column, row, 6) < wooded] = _Use.WOOD
        settled = _chance(column // 2, row // 2, 7) < 0.06 * (1 - wild) + 0.01 * (height_m < 1800)
        use[settled & (_chance(column, row, 8) < 0.8)] = _Use.VILLAGE
        own = _GROUND[use][:, None] * (0.95 + 0.1 * _chance(column, row, 9))[:, None, None]
        blended = own + (self._land.tint(corners) - own) * (0.12 + 0.8 * wild)[:, None, None]
        colours = np.minimum(blended * light[..., None], 255).astype(np.uint8)
        colours[..., 3] = 255
        return _Cells(corners, colours, use, height_m, wild)

    def _new_landmarks(self, column: int, row: int) -> NDArray[np.void]:
        """What can be seen from a helicopter: houses, the larger trees, and rows of them between fields."""
        cells, random = self._district(column, row), np.random.default_rng([column % 2**32, row % 2**32])
        wood, village = (np.flatnonzero(cells.use == use) for use in (_Use.WOOD, _Use.VILLAGE))
        hedged = np.flatnonzero(random.random(len(cells.use)) < 0.4 * (1 - cells.wild))
        lone = np.flatnonzero(cells.height_m < 1900)
        field = np.concatenate([hedged.repeat(6), wood.repeat(22), village.repeat(4), lone])
        along, across = random.random((2, len(field)))
        across[: 6 * len(hedged)] = 0
        points = _within(cells.corners[field], along, across)
        reach_m = _LANDMARKS_M * random.uniform(0.45, 1, len(field))
        trees = self._trees(random, points, cells.height_m[field], random.uniform(4, 7, len(field)), reach_m)

        field, plot = village.repeat(16), np.tile(np.arange(16), len(village))
        along, across = (np.array(np.divmod(plot, 4)) + random.uniform(0.3, 0.7, (2, len(plot)))) / 4
        street = cells.corners[field, 1] - cells.corners[field, 0]
        axis = street / np.abs(street) * random.choice([1, 1j], len(plot)) * random.uniform(5, 8, len(plot))
        points = _within(cells.corners[field], along, across)
        houses = props(Kind.HOUSE, points, axis, random.choice(_TILES, len(plot)), _LANDMARKS_M)
        return self._off_the_road(joined([trees, houses[random.random(len(plot)) < 0.7]], PROP))

    def _new_details(self, column: int, row: int, number: int) -> tuple[Points, Colours, NDArray[np.void]]:
        """What shows only from close by, in one field: the triangles of furrows, their colours, and props."""
        corners, colours, use, height_m, wild = (part[number] for part in self._district(column, row))
        random = np.random.default_rng([column % 2**32, row % 2**32, number])

        def scatter(count: float) -> tuple[Points, Floats, Points]:
            along, across, size, turn = random.random((4, round(count)))
            return _within(corners, along, across), size, np.exp(2j * np.pi * turn)

        points, size, _ = scatter(95 if use == _Use.WOOD else 7 * wild * (height_m < 2000))
        things = [self._trees(random, points, height_m, 2.2 + 2.4 * size, _CLOSE_M * (0.5 + 0.5 * size))]
        if wild < 0.7 and random.random() < 0.6:
            points = _within(corners, random.normal(0, 0.003, 50), random.random(50))
            things.append(self._trees(random, points, 0, random.uniform(1, 2, 50), 0.7 * _CLOSE_M))
        points, size, turn = scatter(np.interp(height_m, [700, 1500, 2300], [0, 45, 170]))
        stone = random.choice(_STONE, len(size))
        things.append(
            props(Kind.ROCK, points, turn * (0.35 + 1.7 * size**4), stone, _CLOSE_M * (0.3 + 0.7 * size))
        )
        if use in _FURROWED:
            return *_furrows(corners, colours, random), self._off_the_road(joined(things, PROP))
        points, size, turn = scatter(700)
        grass = colours.mean(axis=0) * random.choice([0.88, 0.92, 1.08], (len(size), 1))
        grass[size < 0.2] = random.choice(_FLOWERS, (size < 0.2).sum())
        things.append(props(Kind.TUFT, points, turn * (0.09 + 0.45 * size**2), grass, 70 + 60 * size))
        return np.empty((0, 6), complex), colours[:0], self._off_the_road(joined(things, PROP))

    def _trees(
        self, random: np.random.Generator, points: Points, height_m: Any, radius_m: Floats, reach_m: Any
    ) -> NDArray[np.void]:
        count = len(points)
        fir = random.uniform(600, 1300, count) < height_m
        colour = np.where(fir[:, None], random.choice(_NEEDLES, count), random.choice(_LEAVES, count))
        axis = radius_m * np.where(fir, 0.75, 1) * np.exp(2j * np.pi * random.random(count))
        lit = colour * np.sqrt(self._land.light(points))[:, None]
        return props(np.where(fir, Kind.FIR, Kind.TREE), points, axis, lit, reach_m)

    def _off_the_road(self, things: NDArray[np.void]) -> NDArray[np.void]:
        room_m = np.abs(things["axis"]) * np.where(things["kind"] == Kind.HOUSE, 1.2, 0.9) + _VERGE_M
        return things.compress(self._line.clearance_m(things["point"], 20) > room_m)


def _furrows(corners: Points, colours: Colours, random: np.random.Generator) -> tuple[Points, Colours]:
    """Every other row of a crop, in lengths short enough that most can be left out of a close view."""
    turn, rows, lengths = random.integers(2), random.integers(36, 60), 5
    row, length = np.divmod(np.arange(rows * lengths), lengths)
    along = (length[:, None] + np.array([0, 1, 1, 0])[QUAD]) / lengths
    across = (row[:, None] + np.array([0.25, 0.25, 0.7, 0.7])[QUAD]) / rows
    corners, colours = np.roll(corners, turn), np.roll(colours, turn, axis=0)
    shades = _within(colours.T.astype(float), along[..., None], across[..., None])
    return _within(corners, along, across), shades.round().astype(np.uint8)

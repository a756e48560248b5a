"""A course and the country round it, as tiles that are made when first seen, and finer near the camera."""

import bisect
import heapq
import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count

import numpy as np
from numpy.typing import NDArray

from peloton.base.arrays import Floats, Points
from peloton.course.course import Course
from peloton.viewer.graphics.drawing import fan, joined
from peloton.viewer.graphics.perspective import Perspective, places
from peloton.viewer.race.render.meshes import CAST, Finish, Mesh, mesh_of, still
from peloton.viewer.race.render.shapes import THING, Model, copies
from peloton.viewer.race.scene import road
from peloton.viewer.race.scene.centreline import Centreline
from peloton.viewer.race.scene.countryside import Countryside
from peloton.viewer.race.scene.ground import CELLS, Ground
from peloton.viewer.race.scene.land import Land
from peloton.viewer.race.scene.props import RANGES_M, Prop, Things
from peloton.viewer.race.scene.roadside import Roadside
from peloton.viewer.race.scene.side_roads import SideRoads
from peloton.viewer.race.scene.signs import Signs
from peloton.viewer.race.scene.skyline import Skyline

FINEST_M = 64.0

_ROADS_UP_TO_M, _VERGES_UP_TO_M, _SHADOWS_UP_TO_M, _STREETS_UP_TO_M = 4096, 512, 256, 2048  # sizes of tile
_SWELLING = {512: 1.25, 1024: 1.7, 2048: 2.4}
_OVERHANG_M = 25.0  # how far what belongs to a tile may reach beyond it
_UNSEEN, _SLIVER = 2.0, 30.0  # points on the screen
_EDGE_ON_FRAC = 0.06
_FOCUS_M = 90.0  # things count as this much nearer from straight above, where few are in the picture
_KEPT_TILES = 700
_SHADOW = (14, 26, 34, 84)
_SHADOW_RIM = np.exp(2j * np.pi * np.arange(7) / 7)[fan(7)]
_QUARTERS = (0, 1, 1j, 1 + 1j)


@dataclass(eq=False)
class Tile:
    """A square of the stage. `things` are those that its parent has too, and `fresh` those that it adds.

    Its meshes are made as they are needed: `floors`, plain or not, and what is `standing`, for each range.
    """

    side_m: float
    ground: Ground
    samples: NDArray[np.intp]
    things: Things
    fresh: Things
    quarters: "list[Tile | None]" = field(default_factory=lambda: [None] * 4)
    floors: dict[bool, list[Mesh]] = field(default_factory=dict)
    standing: dict[int, list[Mesh]] = field(default_factory=dict)
    seen: int = 0

    @cached_property
    def boxes(self) -> list[tuple[float, float, float, float]]:
        """For each quarter: the east, north and height of its middle, and half its height."""
        rows, half, boxes = self.ground.near_m.reshape(CELLS + 1, -1), CELLS // 2, []
        for quarter in _QUARTERS:
            part = rows[int(half * quarter.imag) :, int(half * quarter.real) :][: half + 1, : half + 1]
            middle, low_m, high_m = (
                self.ground.corner + self.side_m / 2 * (quarter + 0.5 + 0.5j),
                part.min(),
                part.max(),
            )
            boxes.append((middle.real, middle.imag, float(low_m + high_m) / 2, float(high_m - low_m) / 2))
        return boxes


class _Sight:
    """Tells which parts of the stage a camera can see. It is asked often, so it works on plain numbers."""

    def __init__(self, land: Land, view: Perspective) -> None:
        self._eye, self._far_m, self._skyline = view.eye.tolist(), view.far_m, Skyline(land, view)
        self._sides = [(x, y, z, abs(x) + abs(y), abs(z)) for x, y, z in view.sides.tolist()]

    def quarters_of(self, tile: Tile) -> Iterator[tuple[float, int]]:
        """Give the distance and the number of each quarter of a tile that is in sight."""
        (east_m, north_m, up_m), half_m = self._eye, tile.side_m / 4
        for number, (x, y, z, tall_m) in enumerate(tile.boxes):
            x, y, z = x - east_m, y - north_m, z - up_m
            wide_m, high_m = half_m + _OVERHANG_M / 2, tall_m + _OVERHANG_M + 0.05 * half_m
            for a, b, c, d, e in self._sides:
                if a * x + b * y + c * z + d * wide_m + e * high_m < 0:
                    break
            else:
                away_m = math.hypot(max(abs(x) - half_m, 0), max(abs(y) - half_m, 0), max(abs(z) - tall_m, 0))
                if away_m < self._far_m and not self._skyline.hides(x, y, 1.3 * wide_m, z + high_m):
                    yield away_m, number


class Stage:
    """A course and the country round it. `wind_mps` is the wind at each step of its grid.

    A `detailed` stage has more trees and fans.
    """

    def __init__(self, course: Course, wind_mps: Points, *, detailed: bool = False) -> None:
        self._detail = 2.0 if detailed else 1.0
        self.line = line = Centreline(course)
        self.wind_mps = np.interp(line.distance_m, course.grid.distance_m, wind_mps)
        self.land = Land(course, line)
        mapped = course.surroundings.roadmap and course.route.road.located
        self.streets = SideRoads(course, line, self.land.hills.bounds) if mapped else None
        towns = self.streets.towns if self.streets else np.zeros(0, complex)
        self.towns = places(towns, self.land.height_m(towns))
        self.signs = Signs(course, line)
        built_up = self.streets.built_up if self.streets else None
        self._countryside = Countryside(self.land, self._clearance_m, built_up, 1 + 0.8 * detailed)
        self.roadside = Roadside(
            course, line, self.land, self._clearance_m, self.wind_mps, 1 + 0.5 * detailed
        )
        side_m = 2.0 ** math.ceil(math.log2(8 * abs(line.span) + 200_000))
        corner = complex(round(line.middle.real), round(line.middle.imag)) - side_m * (0.5 + 0.5j)
        self._made: list[tuple[Tile, int]] = []
        self._looks = 0
        self._root = self._new_tile(corner, side_m, None)

    def in_view(self, view: Perspective, keenness: float, finest_m: float, most_new: float) -> list[Mesh]:
        """Give the meshes that a camera sees, the nearest first.

        A tile gives way to its quarters within `keenness` times its side, down to tiles of `finest_m`.
        Once `most_new` tiles have been made for this view, coarser ones stand in for the rest.
        """
        self._looks += 1
        sight, shown, turn = _Sight(self.land, view), [], count()
        waiting = [(0.0, next(turn), 0.0, self._root)]  # the tile that looks largest comes first
        while waiting:
            *_, away_m, tile = heapq.heappop(waiting)
            tile.seen = self._looks
            finer = away_m < keenness * tile.side_m and tile.side_m > finest_m
            quarters = [*sight.quarters_of(tile)] if finer else []
            missing = sum(tile.quarters[number] is None for _, number in quarters)
            if not finer or (most_new <= 0 < missing == len(quarters)):
                shown.append((away_m, tile))
                continue
            most_new -= missing
            for gap_m, number in quarters:
                heapq.heappush(waiting, (gap_m / tile.side_m, next(turn), gap_m, self._quarter(tile, number)))
        self._forget()
        shown.sort(key=lambda pair: pair[0])
        return [mesh for away_m, tile in shown for mesh in self._meshes(tile, away_m + 1, view)]

    def _quarter(self, tile: Tile, number: int) -> Tile:
        if (quarter := tile.quarters[number]) is None:
            corner = tile.ground.corner + tile.side_m / 2 * _QUARTERS[number]
            quarter = tile.quarters[number] = self._new_tile(corner, tile.side_m / 2, tile)
            self._made.append((tile, number))
        return quarter

    def _forget(self) -> None:
        """Drop the tiles that were seen longest ago, when there are too many."""
        if len(self._made) > _KEPT_TILES:
            self._made.sort(key=lambda made: -getattr(made[0].quarters[made[1]], "seen", 0))
            for tile, number in self._made[_KEPT_TILES * 9 // 10 :]:
                tile.quarters[number] = None
            del self._made[_KEPT_TILES * 9 // 10 :]

    def _new_tile(self, corner: complex, side_m: float, parent: Tile | None) -> Tile:
        samples = parent.samples if parent else np.arange(len(self.line.points))
        samples = samples[_within(self.line.points[samples], corner, side_m, _OVERHANG_M + side_m / 12)]
        ground = Ground(self.land, self.line, corner, side_m, samples, parent.ground if parent else None)
        handed_down = [parent.things, parent.fresh] if parent else []
        fresh = [
            self._countryside.scatter(corner, side_m, lambda points: ground.heights_m(points)[0]),
            self.roadside.line_up(samples, side_m),
            self.signs.put_up(samples, side_m),
        ]
        return Tile(
            side_m, ground, samples, _gathered(handed_down, corner, side_m), _gathered(fresh, corner, side_m)
        )

    def _meshes(self, tile: Tile, away_m: float, view: Perspective) -> list[Mesh]:
        """Flat land that is seen edge on is only a sliver of the picture, and gets plain facets."""
        zoom, above_m = view.focal / away_m, abs(view.eye[2] - tile.boxes[0][2]) + tile.boxes[0][3]
        plain = (
            zoom * tile.ground.bumps_m < _UNSEEN
            and zoom * tile.side_m * above_m / (away_m + tile.side_m) < _SLIVER
        )
        if plain not in tile.floors:
            tile.floors[plain] = self._floor(tile, plain)
        band = bisect.bisect(RANGES_M, (away_m - _FOCUS_M * math.sin(view.pitch_rad)) / self._detail)
        if band not in tile.standing:
            stood = [
                _stood(prop, model, tile) for prop in tile.things | tile.fresh if (model := prop.model(band))
            ]
            parts = {
                Finish.SOLID: [solid for solid, _ in stood],
                Finish.DECAL: [one for _, some in stood for one in some],
            }
            tile.standing[band] = _meshes_of(parts, tile)
        edge_on = above_m < _EDGE_ON_FRAC * away_m  # and then no shadow can be seen
        return tile.floors[plain] + tile.standing[band][: 1 if edge_on else None]

    def _floor(self, tile: Tile, plain: bool) -> list[Mesh]:
        ground, line, side_m = tile.ground, self.line, tile.side_m
        parts = dict(zip((Finish.GROUND, Finish.FIELDS), ground.vertices(plain=plain), strict=True))
        middles = tile.samples[tile.samples % road.BLOCK == road.BLOCK // 2]
        middles = middles[_within(line.points[middles], ground.corner, side_m)]
        if side_m <= _ROADS_UP_TO_M and len(middles):
            ends = road.pieces(line, middles, ground.cell_m)
            parts[Finish.ROAD] = [road.paving(line, ends, ground.cell_m, ground.corner)]
            if side_m <= _VERGES_UP_TO_M and len(ends):
                parts[Finish.GROUND].append(road.verges(line, self.land, ends, ground))
        if self.streets and side_m <= _STREETS_UP_TO_M:
            parts[Finish.DECAL] = [self.streets.laid_on(ground, side_m)]
        return _meshes_of(parts, tile)

    def _clearance_m(self, points: Points) -> Floats:
        clearance_m, _ = self.line.nearest(points)
        return np.minimum(clearance_m, self.streets.clearance_m(points)) if self.streets else clearance_m


def _meshes_of(parts: dict[Finish, list[NDArray[np.void]]], tile: Tile) -> list[Mesh]:
    meshes = (mesh_of(finish, some, tile.ground.corner, 2 * tile.side_m) for finish, some in parts.items())
    return [mesh for mesh in meshes if len(mesh.vertices)]


def _within(points: Points, corner: complex, side_m: float, margin_m: float = 0.0) -> NDArray[np.bool_]:
    off = points - corner
    return np.asarray(
        (np.minimum(off.real, off.imag) >= -margin_m) & (np.maximum(off.real, off.imag) < side_m + margin_m)
    )


def _gathered(lots: list[Things], corner: complex, side_m: float) -> Things:
    """The things of several lots that stand in a square."""
    kinds = {prop: joined([lot[prop] for lot in lots if prop in lot], THING) for lot in lots for prop in lot}
    inside = {
        prop: these.compress(_within(these["point"], corner, side_m))
        for prop, these in kinds.items()
        if len(these)
    }
    return {prop: these for prop, these in inside.items() if len(these)}


def _stood(prop: Prop, model: Model, tile: Tile) -> tuple[NDArray[np.void], list[NDArray[np.void]]]:
    """The vertices of a tile's things of one kind, and of their shadows. Fresh ones grow as the eye nears."""
    ground, side_m = tile.ground, tile.side_m
    these = joined([lot[prop] for lot in (tile.things, tile.fresh) if prop in lot], THING)
    old = np.arange(len(these)) < len(tile.things.get(prop, ()))
    near_m, far_m = (
        np.where(np.isnan(these["height_m"]), up_m, these["height_m"])
        for up_m in ground.heights_m(these["point"])
    )
    growth, far_growth = (
        _SWELLING.get(int(size_m), 1) if prop.swells else 1 for size_m in (side_m, 2 * side_m)
    )
    solid = copies(model, these, ground.corner, (near_m, growth), (far_m, far_growth * old))
    if prop.shade is None or side_m > _SHADOWS_UP_TO_M:
        return solid, []
    radius_m, cast = prop.shade[0] * np.abs(these["axis"]), prop.shade[1] * these["tall"] * CAST
    oval = radius_m[:, None] * _SHADOW_RIM + 0.4 * np.abs(cast)[:, None] * _SHADOW_RIM.real
    points = (these["point"] + cast)[:, None] + oval * CAST / abs(CAST)
    near_m, far_m = ground.heights_m(points)
    shadows = still(points - ground.corner, near_m, _SHADOW)
    shadows["far"]["height_m"] = far_m
    shadows["far_colour"][..., 3] *= (old & (side_m < _SHADOWS_UP_TO_M))[:, None]
    return solid, [shadows]

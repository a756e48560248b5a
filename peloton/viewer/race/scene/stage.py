"""A course and the country round it, as tiles that are made when first seen, and finer near the camera."""

import heapq
import math
from itertools import count

import numpy as np

from peloton.base.arrays import Floats, Points
from peloton.course.course import Course
from peloton.viewer.graphics.drawing import joined
from peloton.viewer.graphics.perspective import Perspective, places
from peloton.viewer.race.render.meshes import Mesh
from peloton.viewer.race.render.shapes import THING
from peloton.viewer.race.scene.centreline import Centreline
from peloton.viewer.race.scene.countryside import Countryside
from peloton.viewer.race.scene.ground import Ground
from peloton.viewer.race.scene.hills import Hills
from peloton.viewer.race.scene.land import Land
from peloton.viewer.race.scene.props import Things
from peloton.viewer.race.scene.roadside import Roadside
from peloton.viewer.race.scene.side_roads import SideRoads
from peloton.viewer.race.scene.sight import Sight
from peloton.viewer.race.scene.signs import Signs
from peloton.viewer.race.scene.tile import OVERHANG_M, QUARTERS, Setting, Tile, within

FINEST_M = 64.0

_KEPT_TILES = 700
_LEAST_SIDE_M = 200_000.0  # of all the land, which has to reach the horizon from anywhere
_TREES, _FANS, _REACH = 1.8, 1.8, 2.0  # of a detailed stage, over a plain one


class Stage:
    """A course and the country round it. `wind_mps` is the wind at each step of its grid.

    A `detailed` stage has more trees and fans.
    """

    def __init__(self, course: Course, wind_mps: Points, *, detailed: bool = False) -> None:
        self.line = line = Centreline(course)
        self.wind_mps = np.interp(line.distance_m, course.grid.distance_m, wind_mps)
        hills, mapped = Hills(course, line), course.surroundings.roadmap and course.route.road.located
        self.streets = SideRoads(course, line, hills.bounds) if mapped else None
        self.land = Land(course, line, hills, self.streets.built_up if self.streets else None)
        towns = self.streets.towns if self.streets else np.zeros(0, complex)
        self.towns = places(towns, self.land.height_m(towns))
        self.signs = Signs(course, line)
        self._countryside = Countryside(self.land, self._clearance_m, _TREES**detailed)
        self.roadside = Roadside(course, line, self.land, self._clearance_m, self.wind_mps, _FANS**detailed)
        self._setting = Setting(line, self.land, self.streets, _REACH**detailed)
        side_m = 2.0 ** math.ceil(math.log2(8 * abs(line.span) + _LEAST_SIDE_M))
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
        sight, shown, turn = Sight(self.land, view), [], count()
        waiting = [(0.0, next(turn), 0.0, self._root)]  # the tile that looks largest comes first
        while waiting:
            *_, away_m, tile = heapq.heappop(waiting)
            tile.seen = self._looks
            finer = away_m < keenness * tile.side_m and tile.side_m >= 2 * finest_m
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
        return [mesh for away_m, tile in shown for mesh in tile.meshes(away_m + 1, view)]

    def _quarter(self, tile: Tile, number: int) -> Tile:
        if (quarter := tile.quarters[number]) is None:
            corner = tile.ground.corner + tile.side_m / 2 * QUARTERS[number]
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
        samples = samples[within(self.line.points[samples], corner, side_m, OVERHANG_M + side_m / 12)]
        ground = Ground(self.land, self.line, corner, side_m, samples, parent.ground if parent else None)
        handed_down = [parent.things, parent.fresh] if parent else []
        fresh = [
            self._countryside.scatter(ground, side_m),
            self.roadside.line_up(samples, side_m),
            self.signs.put_up(samples, side_m),
        ]
        things, added = _gathered(handed_down, corner, side_m), _gathered(fresh, corner, side_m)
        return Tile(self._setting, side_m, ground, samples, things, added)

    def _clearance_m(self, points: Points) -> Floats:
        clearance_m, _ = self.line.nearest(points)
        return np.minimum(clearance_m, self.streets.clearance_m(points)) if self.streets else clearance_m


def _gathered(lots: list[Things], corner: complex, side_m: float) -> Things:
    """The things of several lots that stand in a square."""
    kinds = {prop: joined([lot[prop] for lot in lots if prop in lot], THING) for lot in lots for prop in lot}
    inside = {
        prop: these.compress(within(these["point"], corner, side_m))
        for prop, these in kinds.items()
        if len(these)
    }
    return {prop: these for prop, these in inside.items() if len(these)}

"""What lines the road: avenues, houses, rails above a drop, barriers, and crowds up to each summit."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from peloton.base.arrays import Floats, Points, smooth
from peloton.course.course import Course
from peloton.viewer.graphics.colours import palette
from peloton.viewer.race.render.shapes import things
from peloton.viewer.race.scene import props
from peloton.viewer.race.scene.centreline import Centreline
from peloton.viewer.race.scene.chance import chances, ease, pick
from peloton.viewer.race.scene.countryside import LEAVES, ROOFS, WALLS
from peloton.viewer.race.scene.land import VERGE_M, Land
from peloton.viewer.race.scene.props import Things

# The largest tiles that have each, and at every how many samples of the road it may stand
_BUILDINGS_FROM_M, _CROWDS_FROM_M, _GRASS_FROM_M = 1024, 256, 64
_BUILDING_EVERY, _FENCE_EVERY, _CAMP_EVERY, _MARKER_EVERY, _LOOK_DOWN_EVERY = 10, 2, 7, 32, 16
_HOUSES_OUT_M, _TREES_OUT_M, _FENCE_OUT_M, _FANS_OUT_M, _CAMP_OUT_M = 9.5, 4.6, 0.35, 0.85, VERGE_M + 1.6
_FINISH_BARRIERS_M, _START_BARRIERS_M = (-1000.0, 160.0), (-200.0, 80.0)  # round each line
_STRETCH = 200  # samples of the road that have one kind of planting
_AVENUES, _POPLAR_ROWS, _HIGHEST_AVENUE_M = 0.1, 0.08, 800.0  # shares of those stretches
_NEARBY_M = np.array([-15, 25, 70])
_DROP_M, _DROP_OUT_M = 1.6, 14.0  # land so far down, so far out, calls for a rail
_TOO_TIGHT_PM, _VANS = 0.008, 0.55  # for a van on the inside of a bend; and their share beside parasols
_MOST_ABREAST, _CHEERING, _FLAGS_A_FAN = 6, 0.32, 0.012
# Fans for each metre: anywhere; at a line, and how far round it; and on a climb, in a hairpin, at its top
_FANS_PM, _AT_THE_FINISH, _AT_THE_START, _AT_A_SPRINT = 0.07, (2.4, 1300.0), (2.5, 400.0), (2.0, 400.0)
_CLIMB_FANS_PM, _HAIRPIN_FANS_PM, _SUMMIT_FANS_PM, _HAIRPIN_PM = 0.25, 1.6, 2.4, (0.015, 0.04)
_SHIRTS = palette("#dcdcd6 #d2cdbd #d9c457 #b5524a #56749f #39425a #c48a55 #86a9c2 #5f8a68 #b98f9f #8a8d92")
_HAIR = palette("#3a2c22 #5a4029 #1f1c1a #b99658 #f6d332 #eeeeea #9a9a96 #d9433a")
_LEGS = palette("#39445c #4d6488 #23262e #b5a583 #39445c #6d7178")
_FLAGS = palette("#d9302a #1f4fb5 #f6d332 #1f8f4a #16181d #ee7a1a")
_HOARDINGS = palette("#ffd60a #f4f4f0 #ffd60a #14306e #1f9d55 #f4f4f0 #d9302a")
_LOGOS = palette("#16181d #d9302a #16181d #f4f4f0 #f4f4f0 #14306e #f4f4f0")
_STONES = palette("#b9b2a0 #aaa391 #c4bdab")
_GRASSES = palette("#6f9d44 #7daa4a #9ab65c #84b04e")


class _Spots(NamedTuple):
    """Samples of the road, each with a side: 1 for the left and -1 for the right."""

    at: NDArray[np.intp]
    side: NDArray[np.intp]

    def where(self, kept: NDArray[np.bool_]) -> "_Spots":
        return _Spots(self.at[kept], self.side[kept])

    def chances(self, salt: int, count: int, stretch: int = 1) -> Floats:
        return chances(2 * (self.at // stretch) + (self.side > 0), salt, count)


class Roadside:
    """Lines a course with things.

    `clearance_m` says how far points are from any road. `wind_mps` is the wind at each sample of the line.
    """

    def __init__(
        self,
        course: Course,
        line: Centreline,
        land: Land,
        clearance_m: Callable[[Points], Floats],
        wind_mps: Points,
        density: float,
    ) -> None:
        self._line, self._land, self._clearance_m = line, land, clearance_m
        along_m, end_m = line.distance_m, course.distance_m
        self._wind_mps = wind_mps
        self._fenced = (np.digitize(along_m - end_m, _FINISH_BARRIERS_M) == 1) | (
            np.digitize(along_m, _START_BARRIERS_M) == 1
        )
        self._planting = chances(np.arange(len(along_m)) // _STRETCH, 2, 1)[0]
        self._fans_pm = density * _fans_a_metre(course, line)

    def lining_near(self, distance_m: float) -> tuple[bool, bool]:
        """Tell whether houses line the road a little way round a spot, and whether trees do."""
        town, *planted = self._lining(self._line.indices(distance_m + _NEARBY_M))
        return bool(town.any()), bool(np.any(planted))

    def line_up(self, samples: NDArray[np.intp], side_m: float) -> Things:
        """Give what first appears, beside these samples of the road, in a tile of this size."""
        samples = samples[~self._line.repeats[samples]]
        if not len(samples):
            return {}
        spots = _Spots(samples.repeat(2), np.tile([1, -1], len(samples)))
        if side_m == _BUILDINGS_FROM_M:
            return self._buildings(spots.where(spots.at % _BUILDING_EVERY == 0))
        if side_m == _CROWDS_FROM_M:
            fences = self._fences(spots.where(spots.at % _FENCE_EVERY == 0))
            return fences | self._crowd(spots, 0, 1) | self._camp(spots)
        if side_m == _CROWDS_FROM_M / 2:
            return self._crowd(spots, 1, _MOST_ABREAST)
        return self._grass(spots) if side_m == _GRASS_FROM_M else {}

    def _beside(
        self, spots: _Spots, out_m: Any, along_m: Any = 0.0
    ) -> tuple[Points, Points, NDArray[np.bool_]]:
        """Points so far beyond the edge, the way to the road from each, and which are clear of all road."""
        line, (at, side) = self._line, spots
        outward = 1j * side * line.ahead[at]
        points = line.points[at] + outward * (line.half_width_m[at] + out_m) + line.ahead[at] * along_m
        return points, -outward, self._clearance_m(points) > 0.8 * out_m - 0.1

    def _lining(self, at: NDArray[np.intp]) -> tuple[NDArray[np.bool_], ...]:
        """Whether samples of the road are in a town, in an avenue, and in a row of poplars."""
        up_m, planting = self._line.height_m[at], self._planting[at]
        town = self._land.cover(self._line.points[at], up_m).village > 0.5
        planted = ~town & (up_m < _HIGHEST_AVENUE_M)
        return town, planted & (planting < _AVENUES), planted & (planting > 1 - _POPLAR_ROWS)

    def _buildings(self, spots: _Spots) -> Things:
        """Houses stand further back from barriers, to leave room for the crowd."""
        luck, size, walls, roof = spots.chances(1, 4)
        town, avenue, poplar_row = self._lining(spots.at)
        points, facing, room = self._beside(
            spots, _HOUSES_OUT_M * (1 + self._fenced[spots.at] / 2) + 2 * size
        )
        houses = things(
            points, facing * (0.9 + 0.3 * size), pick(WALLS, walls), pick(ROOFS, roof), tall=0.8 + 0.5 * luck
        )
        lined = spots.chances(3, 1, _STRETCH)[0] < 0.7
        points, facing, clear = self._beside(spots, _TREES_OUT_M)
        trees = things(points, np.exp(7j * walls) * (7 + 2.5 * size), pick(LEAVES, roof))
        poplars = things(points, np.exp(7j * walls) * (13 + 4 * size), pick(LEAVES, roof))
        return {
            props.HOUSE: houses[room & town & (luck < 0.6)],
            props.BROADLEAF: trees[clear & lined & avenue & (luck < 0.8)],
            props.POPLAR: poplars[clear & lined & poplar_row],
        }

    def _fences(self, spots: _Spots) -> Things:
        line, (at, _) = self._line, spots
        points, _, clear = self._beside(spots, _FENCE_OUT_M)
        stretched = np.clip(1 - spots.side * line.bend_pm[at] * line.half_width_m[at], 0.3, 2)
        axis = line.ahead[at] * stretched * _FENCE_EVERY * line.step_m / props.PIECE_M
        board, fenced = at // 8 % len(_HOARDINGS), self._fenced[at]
        standing = {
            "height_m": line.height_m[at],
            "tall": 1 / np.abs(axis),
            "tilt": line.grade_frac[at] / stretched,
        }
        boards = things(points, axis, _HOARDINGS[board], _LOGOS[board], **standing)
        pieces = things(points, axis, pick(_STONES, spots.chances(4, 1)[0]), **standing)
        below, _, _ = self._beside(_Spots(at - at % _LOOK_DOWN_EVERY, spots.side), _DROP_OUT_M)
        steep = clear & ~fenced & (self._land.height_m(below) < line.height_m[at] - _DROP_M)
        walled = chances(at // (4 * _STRETCH), 5, 1)[0] < 0.5
        return {
            props.BARRIER: boards[clear & fenced],
            props.WALL: pieces[steep & walled],
            props.RAIL: pieces[steep & ~walled],
            props.MARKER: pieces[clear & ~fenced & ~steep & (at % _MARKER_EVERY == 0)],
        }

    def _crowd(self, spots: _Spots, first: int, end: int) -> Things:
        """Fans stand in knots, two of a row to each spot. These are those from `first` to `end` at each."""
        line, rows = self._line, np.arange(first, end)[:, None]
        knots = ease(spots.chances(6, 1, 5)[0], 0.55, 1) * 4.4
        fans = self._fans_pm[spots.at] * line.step_m / 2
        fans *= knots + (1 - knots) * ease(fans, 0.4, 1.8)
        row, spot = np.nonzero(spots.chances(7, 1) < fans - rows)
        spots, row = _Spots(spots.at[spot], spots.side[spot]), row + first
        along, out, turn, size, shirt, hair, legs, mood = chances(
            12 * spots.at + 2 * row + (spots.side > 0), 8, 8
        )
        along_m = (row % 2 + 0.6 * along) * line.step_m / 2
        points, facing, clear = self._beside(spots, _FANS_OUT_M + 0.6 * (row // 2) + 0.35 * out, along_m)
        axis, up_m = facing * np.exp(1.4j * (turn - 0.5)) * (0.9 + 0.2 * size), line.height_m[spots.at]
        people = things(
            points, axis, pick(_SHIRTS, shirt), pick(_HAIR, hair), pick(_LEGS, legs), height_m=up_m
        )
        downwind = np.exp(1j * (np.angle(self._wind_mps[spots.at]) + 0.5 * (turn - 0.5)))
        flags = things(
            points, downwind * (0.7 + 0.3 * size), pick(_FLAGS, shirt), pick(_FLAGS, hair), height_m=up_m
        )
        return {
            props.FAN: people[clear & (mood < 1 - _CHEERING)],
            props.CHEERING_FAN: people[clear & (mood >= 1 - _CHEERING)],
            props.FLAG: flags[clear & (mood > 1 - _FLAGS_A_FAN / np.clip(self._fans_pm[spots.at], 0.2, 1))],
        }

    def _camp(self, spots: _Spots) -> Things:
        spots = spots.where((spots.at % _CAMP_EVERY == 0) & ~self._fenced[spots.at])
        line, (luck, kind, hue) = self._line, spots.chances(9, 3)
        points, _, clear = self._beside(spots, _CAMP_OUT_M)
        up_m = line.height_m[spots.at]
        camped = clear & (luck < np.minimum(0.2 * self._fans_pm[spots.at], 0.3))
        camped &= (spots.side * line.bend_pm[spots.at] < _TOO_TIGHT_PM) | (kind >= _VANS)
        camped &= ~np.any(self._lining(spots.at), axis=0) & (np.abs(self._land.height_m(points) - up_m) < 0.5)
        parked = things(points, line.ahead[spots.at], pick(_SHIRTS[2:], hue), tilt=line.grade_frac[spots.at])
        return {
            props.CAMPER: parked[camped & (kind < _VANS)],
            props.PARASOL: parked[camped & (kind >= _VANS)],
        }

    def _grass(self, spots: _Spots) -> Things:
        spots = spots.where(~self._fenced[spots.at])
        out, along, size, hue = spots.chances(10, 4)
        points, facing, clear = self._beside(spots, 0.6 + (VERGE_M - 0.6) * out, along)
        up_m = self._line.height_m[spots.at] - 0.03
        tufts = things(points, facing * (0.1 + 0.16 * size), pick(_GRASSES, hue), height_m=up_m)
        return {props.TUFT: tufts[clear]}


def _fans_a_metre(course: Course, line: Centreline) -> Floats:
    along_m, fans_pm = line.distance_m, np.full(len(line.distance_m), _FANS_PM)
    lines = [(course.distance_m, _AT_THE_FINISH), (0.0, _AT_THE_START)]
    for at_m, (most_pm, reach_m) in lines + [(mark.distance_m, _AT_A_SPRINT) for mark in course.sprints]:
        fans_pm = np.maximum(fans_pm, most_pm * ease(np.abs(along_m - at_m), reach_m, reach_m / 8))
    in_hairpins_pm = _HAIRPIN_FANS_PM * ease(smooth(np.abs(line.bend_pm), 12), *_HAIRPIN_PM)
    for climb in course.climbs:
        on_it = slice(line.index(climb.start_m), line.index(climb.end_m + 100))
        share = np.minimum((along_m[on_it] - climb.start_m) / (climb.end_m - climb.start_m), 1)
        crowd_pm = _CLIMB_FANS_PM + in_hairpins_pm[on_it] + _SUMMIT_FANS_PM * share**6
        fans_pm[on_it] = np.maximum(fans_pm[on_it], crowd_pm)
    return fans_pm

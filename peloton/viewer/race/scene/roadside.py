"""What lines the road: hedges and houses, barriers, and crowds that thicken toward each summit."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from peloton.base.arrays import Floats, Points
from peloton.course.course import Course
from peloton.viewer import theme
from peloton.viewer.graphics.camera import Camera
from peloton.viewer.graphics.colours import WHITE, faded, palette, ramp, rgb
from peloton.viewer.graphics.drawing import QUAD, Drawing, joined
from peloton.viewer.race.scene import figures
from peloton.viewer.race.scene.centreline import Centreline
from peloton.viewer.race.scene.props import PROP, SHADOW, SUN, TILES, Kind, pick, props, trees
from peloton.viewer.race.scene.road import PAINT

_STRETCH_M, _CROWDS_M = 100.0, 260.0  # crowds are made a stretch at a time, for views up to this wide
_BARRIERS_M, _BARRIER_M = 1000.0, 2.5
_SHIRTS = palette("#f2f2ee #f2f2ee #ecd24a #d9534a #4a7cc4 #2f3a55 #e98b3a #67b0d8 #5aa469 #dba0b8")
_HAIR = palette("#3a2c22 #5a4029 #1f1c1a #b99658 #ecd24a #eeeeea #9a9a96")
_HOARDINGS = np.array([theme.YELLOW, theme.YELLOW, WHITE, theme.INK, theme.INK, WHITE], np.uint8)
_VAN = rgb("#f4f3ee")
_STYLES = (0.25, 0.2, 0.45, 0.1)
_PLANTINGS = {"avenue": (11, 0.9, 3.0), "hedge": (2, 0.9, 1.2), "bushes": (5, 0.3, 1.5)}  # m, share, m
_FIGURE = np.dtype(
    [
        ("point", complex),
        ("along", complex),
        ("down", complex),
        ("cut", float, 4),
        ("tints", np.uint8, (3, 4)),
    ]
)


class Roadside:
    """Made-up crowds along the course."""

    def __init__(self, course: Course, line: Centreline, clearance_m: Callable[[Points], Floats]) -> None:
        """`clearance_m` says how far points are from any road."""
        self._clearance_m = clearance_m
        self._course, self._line = course, line
        self._towns_m = [0, course.distance_m - 300, *(mark.distance_m for mark in course.sprints)]
        self._stretch = lru_cache(128)(self._new_stretch)

    def draw_crowds(self, drawing: Drawing, camera: Camera, runs: list[NDArray[np.intp]]) -> NDArray[np.void]:
        """Draw the spectators and their barriers, and give their vans and parasols as props."""
        if camera.width_m > _CROWDS_M or not runs:
            return np.empty(0, PROP)
        spans_m = [self._line.distance_m[run[[0, -1]]] for run in runs]
        numbers = {
            at for low, high in spans_m for at in range(int(low // _STRETCH_M), int(high // _STRETCH_M) + 1)
        }
        stretches = [self._stretch(number) for number in sorted(numbers)]
        fans = joined([fans for fans, _ in stretches], _FIGURE)
        points = camera.to_screen(fans["point"])
        seen = camera.sees(points, 3 * camera.zoom)
        tints = fans["tints"][seen]
        tints[:, 0, 3] = tints[:, 0, 3] * ramp(camera.width_m, _CROWDS_M, 0.7 * _CROWDS_M)
        along, down = (fans[side][seen] * camera.turn * camera.zoom for side in ("along", "down"))
        drawing.sprites(points[seen], along, down, fans["cut"][seen], tints)
        for low_m, high_m in spans_m:
            self._draw_barriers(drawing, camera, low_m, high_m)
        return joined([parked for _, parked in stretches], PROP)

    def _draw_barriers(self, drawing: Drawing, camera: Camera, low_m: float, high_m: float) -> None:
        line = self._line
        low_m, high_m = max(low_m, line.length_m - _BARRIERS_M), min(high_m, line.length_m + 150)
        if high_m <= low_m:
            return
        number = np.arange(low_m // _BARRIER_M, high_m // _BARRIER_M).astype(int)
        along_m = (number[:, None] + np.array([0.02, 0.98, 0.98, 0.02])[QUAD]) * _BARRIER_M
        out_m = (
            np.interp(along_m, line.distance_m, line.half_width_m) + np.array([0.2, 0.2, 0.55, 0.55])[QUAD]
        )
        for side in (-1, 1):
            corners = camera.to_screen(line.at(along_m, side * out_m)[0])
            drawing.triangles(corners + 0.45 * SUN * camera.zoom, SHADOW)
            drawing.triangles(corners, _HOARDINGS[number // 2 % len(_HOARDINGS), None])

    def _fans_a_metre(self, distance_m: float) -> float:
        course = self._course
        crowds = [
            7 * ramp(abs(distance_m - course.distance_m), 1300, 150),
            2 * ramp(abs(distance_m), 400, 50),
        ]
        crowds += [1.5 * ramp(abs(distance_m - mark.distance_m), 400, 50) for mark in course.sprints]
        for climb in course.climbs:
            if climb.start_m < distance_m < climb.end_m + 100:
                crowds.append(0.25 + 2.6 * ramp(distance_m, climb.start_m, climb.end_m) ** 3)
        return max(0.1, *crowds)

    def _new_stretch(self, number: int) -> tuple[NDArray[np.void], NDArray[np.void]]:
        random, start_m = np.random.default_rng(number % 2**32), number * _STRETCH_M
        density = self._fans_a_metre(start_m + _STRETCH_M / 2)
        parties = random.poisson(density * _STRETCH_M / 3)
        party = np.arange(parties).repeat(random.integers(1, 6, parties))
        along_m = start_m + random.uniform(0, _STRETCH_M, parties)[party] + random.normal(0, 1.1, len(party))
        side = random.choice([-1, 1], parties)[party]
        row = np.minimum(random.exponential(0.4 + 0.12 * density, len(party)), 3).astype(int)
        along_m, row, side = np.unique([np.rint(along_m / 0.7), row, side], axis=1)  # one to a spot
        points, facing, clear = self._beside(
            0.7 * along_m, side, 1.05 + 0.62 * row + random.normal(0, 0.08, len(row))
        )
        fans = np.empty(len(points), _FIGURE)
        fans["point"] = points
        fans["along"] = facing * np.exp(1j * random.normal(0, 0.4, len(points))) * figures.FAN_M.real
        fans["down"] = 1j * fans["along"]
        colours = (_SHIRTS, _HAIR, theme.SKINS)
        fans["tints"] = np.stack([pick(random, choice, len(points)) for choice in colours], axis=1)
        fans["cut"] = random.choice(figures.FANS, len(points))

        return joined([self._cheers(random, start_m, density), fans[clear]], _FIGURE), self._standing(
            random, start_m, density
        )

    def _cheers(self, random: np.random.Generator, start_m: float, density: float) -> NDArray[np.void]:
        """Words painted across the road of a climb, to be read by the riders."""
        along_m = start_m + 12.0 * np.flatnonzero(random.random(8) < 0.15 * density)
        climbs = [
            (climb.start_m, min(climb.end_m - 20, self._line.length_m - 400)) for climb in self._course.climbs
        ]
        along_m = along_m[[any(low < at < high for low, high in climbs) for at in along_m]]
        cheers = np.zeros(len(along_m), _FIGURE)
        cheers["point"], ahead = self._line.at(along_m, random.normal(0, 0.3, len(along_m)))
        cheers["along"] = 1j * ahead * np.exp(1j * random.normal(0, 0.06, len(along_m))) * 4.6
        cheers["down"] = 0.7j * cheers["along"]
        cheers["cut"], cheers["tints"] = random.choice(figures.CHEERS, len(along_m)), faded(PAINT, 0.4)
        return cheers

    def _standing(self, random: np.random.Generator, start_m: float, density: float) -> NDArray[np.void]:
        """Vans and parasols behind the crowd; and on either side an avenue, a hedge, houses or nothing."""
        line, things = self._line, []
        height_m = line.height_m[line.index(start_m)]
        in_town = min(abs(start_m - at_m) for at_m in self._towns_m) < 500 and height_m < 1500
        for side in (-1, 1):
            style = "houses" if in_town else random.choice(["avenue", "hedge", "bushes", "houses"], p=_STYLES)
            if style == "houses" and height_m < 1200 + 300 * in_town:
                along_m, size_m = (
                    _spots(random, start_m, 15, 0.85 if in_town else 0.4),
                    random.uniform(4.5, 6.2, 7),
                )
                points, facing, room = self._beside(along_m, side, 8.2 + density / 4)
                axis = 1j * facing * size_m[: len(points)]
                things.append(
                    props(Kind.HOUSE, points, axis, pick(random, TILES, len(points)), _CROWDS_M)[room]
                )
                continue
            along_m = _spots(random, start_m, 12.5, min(0.35 * density, 0.5))
            van = (random.random(len(along_m)) < 0.6) & (start_m < line.length_m - _BARRIERS_M)
            points, facing, room = self._beside(along_m, side, np.where(van, 4.6, 3.8))
            colour = np.where(van[:, None], _VAN, pick(random, _SHIRTS[2:], len(van)))
            kind, axis = np.where(van, Kind.CAMPER, Kind.PARASOL), 1j * facing * np.where(van, 3, 1.1)
            things.append(props(kind, points, axis, colour, _CROWDS_M)[room])
            if height_m < 2000:
                every_m, share, radius_m = _PLANTINGS.get(style, _PLANTINGS["bushes"])
                along_m = _spots(random, start_m, every_m, share)
                radii_m = radius_m * random.uniform(0.75, 1.2, len(along_m))
                points, _, room = self._beside(along_m, side, 2.1 + radii_m + 3.6 * (density > 0.3))
                things.append(trees(random, points, height_m * (radius_m > 2), radii_m, _CROWDS_M)[room])
        return joined(things, PROP)

    def _beside(
        self, along_m: NDArray[Any], side: Any, out_m: Any
    ) -> tuple[Points, Points, NDArray[np.bool_]]:
        """Spots so far beyond the edge, the way to the road from each, and which are clear of all road."""
        line = self._line
        points, ahead = line.at(
            along_m, side * (np.interp(along_m, line.distance_m, line.half_width_m) + out_m)
        )
        return points, 1j * ahead * side, self._clearance_m(points) > 0.8 * out_m


def _spots(random: np.random.Generator, start_m: float, every_m: float, share: float) -> Floats:
    """Some of the evenly spaced distances of a stretch."""
    along_m = start_m + every_m * (np.arange(_STRETCH_M // every_m) + 0.5)
    return np.asarray(along_m[random.random(len(along_m)) < share])

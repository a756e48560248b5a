"""The start, the finish, summits, sprints, kilometre boards, and what fans paint on the road."""

import math
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from peloton.course.course import Course
from peloton.viewer import theme
from peloton.viewer.graphics.colours import WHITE, Colour, rgb
from peloton.viewer.race.render.shapes import Model, box, face, panel, things, words
from peloton.viewer.race.scene.centreline import Centreline
from peloton.viewer.race.scene.chance import chances
from peloton.viewer.race.scene.props import Prop, Things

_BANNER_M = (5.6, 7.2)  # above the road: the lower and upper edge of an arch's banner

_ARCHES_FROM_M, _BOARDS_FROM_M = 1024, 256  # the sizes of the tiles that first have them
_PAINT, _OLD_PAINT, _POLE = rgb("#f1f0e8"), rgb("#b9b9b6"), rgb("#c3c8cc")
_PAINT_UP_M = 0.012
_CHEERS, _CHEER_EVERY = ("ALLEZ", "HOP HOP", "VENGA", "FORZA", "GO GO", "DAI"), 12  # samples
_BOARDS_M = (50, 100, 150, 200, 300, 500)


class Sign(NamedTuple):
    """A board beside the road, or an `arch` over it. Views up to `reach_m` wide label it from afar."""

    distance_m: float
    text: str
    colour: Colour
    reach_m: float = 0.0
    arch: bool = False


def _course_signs(course: Course) -> list[Sign]:
    """From the most important to the least."""
    end_m = course.distance_m
    signs = [Sign(end_m, "FINISH", theme.YELLOW, math.inf, True), Sign(0, "START", WHITE, math.inf, True)]
    signs += [
        Sign(climb.end_m, f"{theme.category(climb)}  {climb.name or 'Summit'}", theme.RED, math.inf, True)
        for climb in course.climbs
        if climb.end_m < end_m - 50
    ]
    signs += [
        Sign(mark.distance_m, f"Sprint  {mark.name}", theme.GREEN, 60_000, True) for mark in course.sprints
    ]
    signs += [Sign(mark.distance_m, "Feed zone", theme.BLUE, 8000) for mark in course.feeds]
    signs += [Sign(end_m - 1000, "1 km", theme.RED, 8000, True)]
    signs += [Sign(end_m - left_m, f"{left_m} m", WHITE) for left_m in _BOARDS_M]
    signs += [
        Sign(
            end_m - 1000 * left_km, f"{left_km} km", theme.YELLOW, 15_000 * (left_km % 10 == 0), left_km == 10
        )
        for left_km in range(2, math.ceil(end_m / 1000))
        if left_km < 5 or left_km % 5 == 0
    ]
    return [sign for sign in signs if sign.distance_m >= 0]


class Signs:
    """The signs of a course. `tops` are the places above the road at which they are labelled."""

    def __init__(self, course: Course, line: Centreline) -> None:
        self._line, self.signs = line, _course_signs(course)
        along_m = [sign.distance_m for sign in self.signs]
        self.tops, self._samples = line.place(along_m, 0, _BANNER_M[1]), line.indices(along_m)
        self._climbs_m = [
            (climb.start_m, min(climb.end_m - 20, line.length_m - 400)) for climb in course.climbs
        ]

    def put_up(self, samples: NDArray[np.intp], side_m: float) -> Things:
        """Give what first appears, at these samples of the road, in a tile of this size."""
        if side_m not in (_ARCHES_FROM_M, _BOARDS_FROM_M):
            return {}
        line, found = self._line, self._cheers(samples) if side_m == _BOARDS_FROM_M else {}
        for number in np.flatnonzero(np.isin(self._samples, samples)).tolist():
            sign, at = self.signs[number], self._samples[number]
            if sign.arch == (side_m == _ARCHES_FROM_M) and (number < 2 or not line.repeats[at]):
                prop = (_arch if sign.arch else _board)(sign, round(float(line.half_width_m[at]), 1))
                point, height_m, ahead = line.at([sign.distance_m])
                found[prop] = things(point, ahead, height_m=height_m, tilt=line.grade_frac[at])
        return found

    def _cheers(self, samples: NDArray[np.intp]) -> Things:
        """Words across the road of a climb, to be read by the riders, and more of them toward the top."""
        line, at = self._line, samples[samples % _CHEER_EVERY == 0]
        (luck, word, turn), share = chances(at, 11, 3), np.zeros(len(at))
        for low_m, high_m in self._climbs_m:
            share += np.interp(line.distance_m[at], (low_m, max(high_m, low_m + 1)), (0.2, 0.8), 0, 0) ** 2
        axis = line.ahead[at] * np.exp(0.1j * (turn - 0.5)) * line.half_width_m[at]
        painted = things(
            line.points[at], axis, height_m=line.height_m[at], tall=1 / np.abs(axis), tilt=line.grade_frac[at]
        )
        wanted = (luck < share) & ~line.repeats[at]
        chosen = (word * len(_CHEERS)).astype(int)
        return {_cheer(_CHEERS[number]): painted[wanted & (chosen == number)] for number in {*chosen[wanted]}}


def _across(x: tuple[float, float], half_m: float, up_m: float, colour: Colour) -> Model:
    return face(
        [(x[0], -half_m, up_m), (x[1], -half_m, up_m), (x[1], half_m, up_m), (x[0], half_m, up_m)], colour
    )


@cache
def _arch(sign: Sign, half_m: float) -> Prop:
    """The finish is a black line on a white band, as the rules have it."""
    span_m, (low_m, high_m), ink = half_m + 1.2, _BANNER_M, theme.ink_on(sign.colour)
    frame = box((-0.35, 0.35), (span_m - 0.7, span_m), (-1, low_m), sign.colour).mirrored()
    frame += box((-0.35, 0.35), (-span_m, span_m), _BANNER_M, sign.colour).two_sided().shaded(1.15)
    frame += _across((-0.36, 0.36), half_m, _PAINT_UP_M, _PAINT)
    frame += _across(
        (-0.03, 0.03), half_m, 2 * _PAINT_UP_M, theme.INK if sign.text == "FINISH" else sign.colour
    )
    text = words(sign.text[:28].upper(), 0.9, 2 * span_m - 1, ink).moved(0.38, 0, (low_m + high_m) / 2 - 0.45)
    return Prop((*[frame + text + text.turned(180)] * 3, frame))


@cache
def _board(sign: Sign, half_m: float) -> Prop:
    """It stands on the left, and can be read from both ways."""
    board = panel(0.05, (-0.75, 0.75), (2.5, 3.3), sign.colour).shaded(1.2)
    board += words(sign.text, 0.4, 1.3, theme.ink_on(sign.colour)).moved(0.07, 0, 2.7)
    board += board.turned(180) + box((-0.04, 0.04), (-0.04, 0.04), (-1, 2.5), _POLE)
    return Prop((*[board.scaled(1, 0.8, 0.9).moved(y=half_m + 0.9)] * 3, None))


@cache
def _cheer(text: str) -> Prop:
    """For a road that is two metres wide."""
    letters = words(text, 0.6, 1.5, _OLD_PAINT).turned(-90, 1).turned(180).moved(z=2 * _PAINT_UP_M)
    return Prop((letters, letters, None))

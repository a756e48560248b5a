"""The start, the finish, summits, sprints and kilometre boards."""

import math
from typing import NamedTuple

import numpy as np

from peloton.course.course import Course
from peloton.viewer import theme
from peloton.viewer.graphics.camera import Camera
from peloton.viewer.graphics.colours import WHITE, Colour, faded, ramp
from peloton.viewer.graphics.drawing import QUAD, Box, Drawing
from peloton.viewer.race.scene.centreline import Centreline
from peloton.viewer.race.scene.props import SHADOW, SUN
from peloton.viewer.race.scene.road import PAINT, widening


class Sign(NamedTuple):
    """A board beside the road, shown in views up to `reach_m` wide. With `line`, one is painted too."""

    distance_m: float
    text: str
    colour: Colour
    reach_m: float
    line: bool = False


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
    signs += [Sign(end_m - left_m, f"{left_m} m", WHITE, 400) for left_m in (50, 100, 150, 200, 300, 500)]
    for left_km in range(2, math.ceil(end_m / 1000)):
        reach_m = 40_000 if left_km % 10 == 0 else 15_000 if left_km % 5 == 0 else 4000
        signs.append(Sign(end_m - 1000 * left_km, f"{left_km} km", WHITE, reach_m))
    return [sign for sign in signs if sign.distance_m >= 0]


class Signs:
    """The boards beside a course, and the lines across it."""

    def __init__(self, course: Course, line: Centreline) -> None:
        self._line, self._signs = line, _course_signs(course)
        self._sign_m = np.array([sign.distance_m for sign in self._signs])
        self._sign_points, self._sign_ahead = line.at(self._sign_m)
        self._sign_reach_m = np.array([sign.reach_m for sign in self._signs])

    def draw(self, ground: Drawing, above: Drawing, camera: Camera, near_m: float, taken: list[Box]) -> None:
        """Draw the signs in view.

        Lines go on the ground. Boards keep clear of the boxes in `taken`, and add their own.
        """
        points = camera.to_screen(self._sign_points)
        shown = camera.sees(points, 10 * camera.zoom + 40) & (self._sign_reach_m > camera.width_m)
        other_lap = np.abs(self._sign_m - near_m) > 3 * camera.width_m + 500
        shown[2:] &= ~other_lap[2:]
        for at in np.flatnonzero(shown).tolist():
            sign, ahead = self._signs[at], complex(self._sign_ahead[at]) * camera.turn
            half = self._line.half_width_m[self._line.index(sign.distance_m)] * camera.zoom * widening(camera)
            if sign.line:
                _draw_line(ground, camera, complex(points[at]), ahead, half, sign)
            if sign.line and sign.distance_m > 0:
                _draw_arch(ground, above, camera, complex(points[at]), ahead, half, sign)
            out = 1j * ahead if ahead.real < 0 else -1j * ahead
            for way in (out, -out):
                if _draw_board(
                    ground, above, points[at] + way * (half + 0.6 * camera.zoom), way, sign, taken
                ):
                    break


def _draw_line(
    drawing: Drawing, camera: Camera, centre: complex, ahead: complex, half: float, sign: Sign
) -> None:
    """The finish is a black line on a white band, as the rules have it."""
    ends = [centre - 1j * ahead * half, centre + 1j * ahead * half]
    finish = sign.colour == theme.YELLOW
    drawing.line(ends, max((0.9 if finish else 0.5) * camera.zoom, 3), PAINT)
    drawing.line(ends, max(0.14 * camera.zoom, 1.2), theme.INK if finish else sign.colour)


def _draw_arch(
    ground: Drawing, above: Drawing, camera: Camera, line: complex, ahead: complex, half: float, sign: Sign
) -> None:
    """It stands a little past its line, so that it hides no sprint."""
    if not (opacity := ramp(camera.zoom, 5, 8)):
        return
    centre, across = line + 2.6 * camera.zoom * ahead, 1j * ahead * (half + 0.9 * camera.zoom)
    square = np.array([-1 - 1j, 1 - 1j, 1 + 1j, -1 + 1j])
    beam = centre + 0.55 * camera.zoom * ahead * square.real + across * square.imag
    ground.polygon(beam + 1.6 * camera.zoom * SUN, faded(SHADOW, opacity))
    above.polygon(beam, faded(sign.colour, opacity))
    number = np.arange(1, 25)[:, None]
    along, aside = (number % 2 - 0.5 + square.real / 2) * 0.34, (number - 12.5 + square.imag / 2) / 13.5
    checks = centre + camera.zoom * ahead * along + across * aside
    above.triangles(checks[:, QUAD], faded(theme.ink_on(sign.colour), opacity))


def _draw_board(
    ground: Drawing, drawing: Drawing, foot: complex, out: complex, sign: Sign, taken: list[Box]
) -> bool:
    """Whether there was room for it."""
    size = 14 if sign.line else 12
    width, height = min(drawing.width(sign.text, size, bold=True), 220) + 14, size + 9
    centre = foot + out * 12 + complex(out.real * width, out.imag * height) / 2
    box = Box(centre.real - width / 2, centre.imag - height / 2, width, height)
    if any(box.overlaps(other) for other in taken):
        return False
    taken.append(box)
    ground.stroke(foot, centre, 2, faded(theme.INK, 0.8))
    drawing.box(Box(box.x + 2, box.y + 2, width, height), faded(theme.INK, 0.3))
    drawing.box(box, sign.colour)
    ink = theme.ink_on(sign.colour)
    drawing.label(centre, sign.text, size, ink, room=220)
    return True

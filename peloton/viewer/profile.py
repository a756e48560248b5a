"""The profile of a course, along the foot of the race window and of the editor."""

import math

import numpy as np

from peloton.base.arrays import Floats, Points
from peloton.course.course import Course
from peloton.viewer import theme
from peloton.viewer.graphics.colours import faded, palette, rgb
from peloton.viewer.graphics.drawing import MIDDLE, QUAD, RIGHT, Box, Drawing
from peloton.viewer.widgets import MARGIN

FOOT_HEIGHT = 112  # points

_GRADE_EDGES_FRAC = (0.02, 0.04, 0.07, 0.10)
_GRADE_COLOURS = palette("#55627a #7fbf5a #f5d033 #f58a1f #e0362f")
_ROUGH = rgb("#c8a165")
_SLICE = 8  # points


class Chart:
    """Places the spots of a course on the profile, which fills `box`."""

    def __init__(self, course: Course, frame: Box) -> None:
        self.box = Box(
            MARGIN + 6, frame.bottom - FOOT_HEIGHT + 52, frame.width - 2 * MARGIN - 12, FOOT_HEIGHT - 68
        )
        self._grid, self._length_m = course.grid, course.distance_m
        self._low_m = float(course.grid.height_m.min())
        self._relief_m = max(float(np.ptp(course.grid.height_m)), 22 * math.sqrt(course.distance_m / 1000))

    def x(self, distance_m: float) -> float:
        """Find how far across the screen a distance along the course lies."""
        return self.box.x + self.box.width * min(max(distance_m / self._length_m, 0), 1)

    def distance_m(self, x: float) -> float:
        """Find the distance along the course that lies at `x` on the screen."""
        return min(max((x - self.box.x) / self.box.width, 0), 1) * self._length_m

    def height_m(self, distance_m: Floats | float) -> Floats:
        """Look up the road's height at distances along the course."""
        return np.asarray(np.interp(distance_m, self._grid.distance_m, self._grid.height_m))

    def skyline(self) -> tuple[Floats, Points]:
        """Cut the course into slices, and return the distance of each edge and its point on the screen."""
        edges_m = np.linspace(0, self._length_m, int(self.box.width // _SLICE) + 1)
        return edges_m, np.linspace(self.box.x, self.box.right, len(edges_m)) + 1j * self.y(edges_m)

    def y(self, distance_m: Floats | float) -> Floats:
        """Find how far down the screen the road lies at distances along the course."""
        share = (self.height_m(distance_m) - self._low_m) / self._relief_m
        return self.box.bottom - 4 - (self.box.height - 4) * share


def draw_bands(drawing: Drawing, course: Course, frame: Box) -> None:
    """Fill the profile, coloured by gradient."""
    chart = Chart(course, frame)
    edges_m, skyline = chart.skyline()
    base = skyline.real + 1j * chart.box.bottom
    bands = np.digitize(np.diff(chart.height_m(edges_m)) / edges_m[1], _GRADE_EDGES_FRAC)
    slices = np.stack([skyline[:-1], skyline[1:], base[1:], base[:-1]], axis=1)
    drawing.triangles(slices[:, QUAD], _GRADE_COLOURS[bands, None])


def draw_outline(drawing: Drawing, course: Course, frame: Box) -> None:
    """Draw the profile's edge, its rough sectors, its kilometres and its flags."""
    chart = Chart(course, frame)
    box, (_, skyline) = chart.box, chart.skyline()
    crest = np.stack([skyline - 1.2j, skyline + 0.5j], axis=1)  # a fringe, which hides the steps of the edge
    drawing.ribbon(crest, [faded(theme.SOFT, 0), theme.SOFT])
    for start_m, end_m, _ in course.route.road.rough_sectors():
        drawing.box(Box(chart.x(start_m), box.bottom - 3, chart.x(end_m) - chart.x(start_m), 5), _ROUGH)

    step_m = next(
        step for step in (100, 500, 1e3, 2e3, 5e3, 1e4, 2e4, 5e4, 2e5) if course.distance_m / step < 16
    )
    for at_m in np.arange(0, course.distance_m - 0.4 * step_m, step_m):
        drawing.text(chart.x(at_m), box.bottom + 8, f"{at_m / 1000:g}", 10, theme.FAINT, align=MIDDLE)
    drawing.text(
        box.right + 4, box.bottom + 8, f"{course.distance_m / 1000:.1f} km", 10, theme.FAINT, align=RIGHT
    )
    _draw_flags(drawing, course, chart)


def _draw_flags(drawing: Drawing, course: Course, chart: Chart) -> None:
    flags = [(climb.end_m, climb.category, theme.RED, climb.name or "") for climb in course.climbs]
    flags += [(mark.distance_m, "S", theme.GREEN, "") for mark in course.sprints]
    flags += [(mark.distance_m, "F", theme.ORANGE, "") for mark in course.feeds]
    flags.sort(key=lambda flag: flag[0])
    for before_m, (at_m, badge, colour, name) in zip(
        [0.0, *(flag[0] for flag in flags)], flags, strict=False
    ):
        x, top, width = chart.x(at_m), chart.box.y - 19, 20 if badge == "HC" else 14
        drawing.box(Box(x, top, 1, float(chart.y(at_m)) - top), faded(colour, 0.8))
        drawing.box(Box(x - width / 2, top, width, 14), colour)
        drawing.label(complex(x, top + 7), badge, 10)
        if x - chart.x(before_m) - 26 > drawing.width(name, 11):
            drawing.text(x - width / 2 - 5, top + 7, name, 11, theme.SOFT, align=RIGHT)

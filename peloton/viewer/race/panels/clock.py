"""Kilometres to go and the race clock, with the speed, the gradient and the wind where the camera is."""

import cmath
import math

import numpy as np

from peloton.base.text import KMH_PER_MPS, clock
from peloton.viewer import theme
from peloton.viewer.graphics.colours import WHITE
from peloton.viewer.graphics.drawing import RIGHT, Box, Drawing
from peloton.viewer.race.broadcast import Broadcast
from peloton.viewer.race.panels.parts import CLOCK_WIDTH, TOP_HEIGHT
from peloton.viewer.widgets import MARGIN, draw_arrow

_CALM_MPS = 0.5
_PACEMAKERS = 3  # a group's speed is that of its first few


def draw_clock(drawing: Drawing, broadcast: Broadcast, frame: Box) -> None:
    """Draw the distance to go, the race clock, the speed, the gradient and the wind."""
    recording, moment, rider = broadcast.recording, broadcast.moment, broadcast.rider
    course, box = recording.course, drawing.plate(Box(MARGIN, MARGIN, CLOCK_WIDTH, TOP_HEIGHT), theme.PANEL)
    head_m = moment.distance_m[rider] if recording.time_trial else moment.distance_m.max()
    left_m = min(course.distance_m - head_m, course.distance_m)
    badge = box._replace(width=156, height=38)
    drawing.box(badge, theme.YELLOW if left_m >= 1000 or left_m <= 0 else theme.RED)
    ink = theme.INK if left_m >= 1000 or left_m <= 0 else WHITE
    if left_m <= 0:
        drawing.label(badge.centre, "FINISH", 25, ink)
    else:
        figure, unit = (
            (f"{left_m / 1000:.1f}", "KM") if left_m >= 1000 else (f"{math.ceil(left_m / 10) * 10:.0f}", "M")
        )
        drawing.text(badge.right - 58, badge.y + 19, figure, 30, ink, bold=True, align=RIGHT)
        drawing.text(badge.right - 51, badge.y + 12, unit, 12, ink, bold=True)
        drawing.text(badge.right - 51, badge.y + 26, "TO GO", 12, ink, bold=True)
    if broadcast.replaying:
        drawing.box(tag := Box(box.x, box.bottom + 4, badge.width, 30), theme.RED)
        drawing.label(tag.centre, "REPLAY", 20)
    time_s = moment.time_s
    if recording.time_trial:
        time_s = max(min(time_s, recording.finish_s[rider]) - recording.riders[rider].start_s, 0)
    drawing.label(complex((badge.right + box.right) / 2, box.y + 19), clock(math.floor(time_s)), 24)

    grid = course.grid
    timed = broadcast.company[np.argsort(-moment.distance_m[broadcast.company])[:_PACEMAKERS]]
    speed_mps = float(np.median(moment.speed_mps[rider if broadcast.featured == rider else timed]))
    here_m = float(moment.distance_m[rider])
    if broadcast.subject == "ghost" and (ghost := broadcast.sighting):
        here_m, speed_mps = ghost.distance_m, ghost.speed_mps
    at = int(np.clip(here_m / grid.step_m, 0, len(grid.distance_m) - 1))
    near = slice(max(at - 3, 0), at + 4)
    wind = (broadcast.wind_mps / complex(broadcast.stage.line.at(here_m)[2])).conjugate()
    y, grade = box.y + 50, f"{round(grid.grade_frac[near].mean(), 3) + 0:.1%}".replace("-", "−")
    drawing.text(box.x + 8, y, f"{speed_mps * KMH_PER_MPS:.0f} km/h", 14, bold=True)
    drawing.text(box.x + 116, y, grade, 14, bold=True, align=RIGHT)
    drawing.text(box.x + 150, y, _wind_name(wind), 12, theme.SOFT)
    if abs(wind) >= _CALM_MPS:
        draw_arrow(drawing, complex(box.x + 135, y), 8 * wind / abs(wind), theme.YELLOW)


def _wind_name(wind: complex) -> str:
    """Of a wind that blows toward `wind`, for riders who go to the right."""
    if abs(wind) < _CALM_MPS:
        return "No wind"
    angle_deg = abs(math.degrees(cmath.phase(wind)))
    name = "Tailwind" if angle_deg < 40 else "Headwind" if angle_deg > 140 else "Crosswind"
    return f"{name} {abs(wind) * KMH_PER_MPS:.0f} km/h"

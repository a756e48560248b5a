"""The whole course, north up, with the groups on it and the wind."""

import numpy as np
from numpy.typing import ArrayLike

from peloton.base.arrays import Points
from peloton.viewer import theme
from peloton.viewer.graphics.camera import Camera
from peloton.viewer.graphics.colours import WHITE
from peloton.viewer.graphics.drawing import RIGHT, Box, Drawing
from peloton.viewer.race.broadcast import Broadcast
from peloton.viewer.race.panels.parts import MAP_HEIGHT, MAP_WIDTH
from peloton.viewer.widgets import MARGIN, draw_arrow

_POINTS, _MOST_POINTS = 40, 400  # of the line: for each time that it crosses the map, and in all


def _camera(broadcast: Broadcast, frame: Box) -> Camera:
    box = Box(frame.right - MARGIN - MAP_WIDTH, MARGIN, MAP_WIDTH, MAP_HEIGHT)
    line, room = broadcast.stage.line, box.inset(12, 9)
    metres = max(line.span.real / (room.width - 24), line.span.imag / room.height, 1)
    return Camera(box, box.centre - 14, line.middle.conjugate(), metres * box.width)


def _spots(camera: Camera, broadcast: Broadcast, distance_m: ArrayLike) -> Points:
    return camera.to_screen(broadcast.stage.line.at(distance_m)[0].conj())


def draw_map(drawing: Drawing, broadcast: Broadcast, frame: Box) -> None:
    """Draw the part of the map that never changes. A click shows the whole course."""
    camera, line, course = _camera(broadcast, frame), broadcast.stage.line, broadcast.recording.course
    box = drawing.plate(camera.frame, theme.PANEL)
    drawing.button(box, broadcast.toggle_whole_course)
    points = min(int(_POINTS * line.length_m / (abs(line.span) + 1)), _MOST_POINTS)
    drawing.line(_spots(camera, broadcast, np.linspace(0, line.length_m, points + 2)), 1.6, theme.FAINT)
    for climb in course.climbs:
        drawing.line(_spots(camera, broadcast, np.linspace(climb.start_m, climb.end_m, 5)), 2, theme.RED)
    finish = complex(_spots(camera, broadcast, line.length_m))
    drawing.box(Box(finish.real - 4, finish.imag - 4, 8, 8), WHITE)
    for corner in (finish - (3 + 3j), finish):
        drawing.box(Box(corner.real, corner.imag, 3, 3), theme.INK)


def draw_map_marks(drawing: Drawing, broadcast: Broadcast, frame: Box) -> None:
    """Draw the groups, the camera's place and the weather on the map."""
    camera, heads_m = _camera(broadcast, frame), [group.head_m for group in broadcast.groups]
    *spots, here = _spots(camera, broadcast, [*heads_m, broadcast.follow_camera.along_m]).tolist()
    for spot in spots:
        drawing.disc(spot, 2, WHITE)
    drawing.disc(here, 5, theme.INK)
    drawing.disc(here, 4, theme.YELLOW)
    box, weather, wind = camera.frame, broadcast.weather, broadcast.wind_mps.conjugate()
    drawing.text(box.right - 7, box.y + 13, f"{weather['temperature_c']:.0f}°C", 11, theme.SOFT, align=RIGHT)
    drawing.text(box.right - 7, box.y + 28, "rain" * bool(weather["rain"]), 11, theme.SOFT, align=RIGHT)
    if abs(wind) > 0.5:
        draw_arrow(drawing, complex(box.right - 18, box.bottom - 18), 8 * wind / abs(wind), theme.SOFT)

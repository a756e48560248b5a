"""The whole course, north up, with the groups on it and the wind."""

import numpy as np

from peloton.viewer import theme
from peloton.viewer.graphics.camera import Camera
from peloton.viewer.graphics.colours import WHITE
from peloton.viewer.graphics.drawing import RIGHT, Box, Drawing
from peloton.viewer.race.broadcast import Broadcast
from peloton.viewer.race.panels.parts import MAP_WIDTH, TOP_HEIGHT
from peloton.viewer.widgets import MARGIN, draw_arrow

_POINTS = 80


def _camera(broadcast: Broadcast, frame: Box) -> Camera:
    box = Box(frame.right - MARGIN - MAP_WIDTH, MARGIN, MAP_WIDTH, TOP_HEIGHT)
    line, room = broadcast.stage.line, box.inset(12, 9)
    metres = max(line.span.real / (room.width - 24), line.span.imag / room.height, 1)
    return Camera(box, box.centre - 14, line.middle, metres * box.width)


def draw_map(drawing: Drawing, broadcast: Broadcast, frame: Box) -> None:
    """Draw the part of the map that never changes. A click shows the whole course."""
    camera, line, course = _camera(broadcast, frame), broadcast.stage.line, broadcast.recording.course
    box = drawing.plate(camera.frame, theme.PANEL)
    drawing.button(box, broadcast.toggle_whole_course)
    new_m = line.distance_m[~line.repeats & (line.distance_m <= line.length_m)].max()
    drawing.line(camera.to_screen(line.at(np.linspace(0, new_m, _POINTS))[0]), 1.6, theme.FAINT)
    for climb in (climb for climb in course.climbs if climb.start_m < new_m):
        drawing.line(camera.to_screen(line.at(np.linspace(climb.start_m, climb.end_m, 5))[0]), 2, theme.RED)
    finish = camera.to_screen(line.point(line.length_m))
    drawing.box(Box(finish.real - 4, finish.imag - 4, 8, 8), WHITE)
    for corner in (finish - (3 + 3j), finish):
        drawing.box(Box(corner.real, corner.imag, 3, 3), theme.INK)


def draw_map_marks(drawing: Drawing, broadcast: Broadcast, frame: Box) -> None:
    """Draw the groups, the camera's place and the weather on the map."""
    camera, line = _camera(broadcast, frame), broadcast.stage.line
    spots = camera.to_screen(line.at([group.head_m for group in broadcast.groups])[0])
    for spot in spots.tolist():
        drawing.disc(spot, 2, WHITE)
    along_m = broadcast.follow_camera.along_m
    drawing.disc(camera.to_screen(line.point(along_m)), 5, theme.INK)
    drawing.disc(camera.to_screen(line.point(along_m)), 4, theme.YELLOW)
    box, weather, wind = camera.frame, broadcast.weather, broadcast.wind_mps
    drawing.text(box.right - 7, box.y + 13, f"{weather['temperature_c']:.0f}°C", 11, theme.SOFT, align=RIGHT)
    drawing.text(box.right - 7, box.y + 28, "rain" * bool(weather["rain"]), 11, theme.SOFT, align=RIGHT)
    if abs(wind) > 0.5:
        draw_arrow(drawing, complex(box.right - 18, box.bottom - 18), 8 * wind / abs(wind), theme.SOFT)

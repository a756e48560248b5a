"""A recorded ride among the racers: a pale rider on the road, and a card that says how it is doing."""

import numpy as np

from peloton.base.text import KMH_PER_MPS
from peloton.viewer import theme
from peloton.viewer.graphics.camera import Camera
from peloton.viewer.graphics.colours import faded
from peloton.viewer.graphics.drawing import RIGHT, Box, Drawing
from peloton.viewer.race.broadcast import Broadcast, Sighting
from peloton.viewer.race.scene import figures
from peloton.viewer.race.scene.riders import CENTRE_M
from peloton.viewer.widgets import free_box

_CYCLIST_FROM = 6.0  # the zoom
_FROM_THE_EDGE_M = 0.7


def draw_ghost(
    road: Drawing, labels: Drawing, broadcast: Broadcast, camera: Camera, taken: list[Box]
) -> None:
    """Draw the ghost at the right edge of the road, with its label."""
    if (ghost := broadcast.sighting) is None:
        return
    line, distance_m = broadcast.stage.line, ghost.distance_m - CENTRE_M
    ground, ahead = line.at([distance_m], _FROM_THE_EDGE_M - line.half_width_m[line.index(distance_m)])
    point = camera.to_screen(ground)
    if not camera.sees(point, 2 * camera.zoom)[0]:
        return
    if camera.zoom > _CYCLIST_FROM:
        along = ahead * camera.turn * max(camera.zoom, 9)
        cut = figures.PEDALLING[int(12 * broadcast.time_s) % figures.STROKES]
        tints = np.array([faded(theme.GHOST, 0.85), (255, 255, 255, 255), theme.GHOST])
        road.sprites(point, along * figures.ABOVE_M.real, 1j * along * figures.ABOVE_M.imag, cut, tints)
    else:
        labels.disc(point[0], 6, theme.INK)
        labels.disc(point[0], 5, theme.GHOST)
    rise = min(0.7 * camera.zoom, 60) + 26
    if box := free_box([point[0] + 1j * rise, point[0] - 1j * rise], 52, 20, taken):
        road.stroke(point[0], box.centre, 1.3, theme.GHOST)
        labels.box(box, theme.GHOST)
        labels.label(box.centre, "Ghost", 12, theme.INK)
        labels.button(box, broadcast.follow_ghost)


def draw_ghost_card(drawing: Drawing, broadcast: Broadcast, ghost: Sighting, box: Box) -> None:
    """Draw the ghost's gap, speed and distance to go in a box."""
    left_km = (broadcast.recording.course.distance_m - ghost.distance_m) / 1000
    drawing.plate(box, theme.PANEL)
    drawing.button(box, broadcast.follow_ghost)
    drawing.box(box._replace(height=30), theme.GHOST)
    if broadcast.subject == "ghost":
        drawing.box(Box(box.x, box.bottom - 3, box.width, 3), theme.YELLOW)
    drawing.text(box.x + 8, box.y + 15, "GHOST", 12, theme.INK, bold=True)
    drawing.text(box.right - 8, box.y + 15, theme.gap(ghost.gap_s), 16, theme.INK, bold=True, align=RIGHT)
    for row, text in enumerate(
        (ghost.name, f"{ghost.speed_mps * KMH_PER_MPS:.0f} km/h", f"{left_km:.1f} km to go")
    ):
        drawing.text(box.x + 8, box.y + 44 + 18 * row, text, 12, theme.SOFT, room=box.width - 16)

"""The profile along the foot of the window, with every group on it. A click goes to that spot."""

import numpy as np

from peloton.viewer import theme
from peloton.viewer.graphics.colours import WHITE, faded
from peloton.viewer.graphics.drawing import Box, Button, Drawing
from peloton.viewer.profile import FOOT_HEIGHT, Chart, draw_bands, draw_outline
from peloton.viewer.race.broadcast import Broadcast


def draw_foot(drawing: Drawing, broadcast: Broadcast, frame: Box) -> None:
    """Draw the ground of the profile and its bands of colour, which can be opaque, and take clicks on it."""
    course = broadcast.recording.course
    chart = Chart(course, frame)
    box = chart.box
    drawing.plate(Box(0, frame.bottom - FOOT_HEIGHT, frame.width, FOOT_HEIGHT), theme.INK)
    seeking = Box(0, box.y - 20, frame.width, frame.bottom - box.y + 20)
    drawing.buttons.append(
        Button(seeking, lambda at: broadcast.seek_distance(chart.distance_m(at.real)), True)
    )
    draw_bands(drawing, course, frame)


def draw_profile(drawing: Drawing, broadcast: Broadcast, frame: Box) -> None:
    """Draw the rest of the profile that never changes: its edge, kilometres and flags."""
    draw_outline(drawing, broadcast.recording.course, frame)


def draw_progress(drawing: Drawing, broadcast: Broadcast, frame: Box) -> None:
    """Shade the road that is done, and draw a dot for each group."""
    chart = Chart(broadcast.recording.course, frame)
    box, x = chart.box, chart.x(broadcast.follow_camera.along_m)
    drawing.box(Box(box.x, box.y - 3, x - box.x, box.height + 3), faded(theme.INK, 0.42))
    drawing.box(Box(x - 1, box.y - 3, 2, box.height + 3), theme.YELLOW)
    if ghost := broadcast.sighting:
        drawing.disc(complex(chart.x(ghost.distance_m), chart.y(ghost.distance_m)), 5, theme.GHOST)
    own = broadcast.group
    groups = sorted(broadcast.groups, key=lambda group: (group is own, -len(group.riders)))
    for group, y in zip(groups, chart.y(np.array([group.head_m for group in groups])).tolist(), strict=True):
        spot, radius = complex(chart.x(group.head_m), y), theme.dot_radius(len(group.riders))
        drawing.disc(spot, radius + 1, theme.INK)
        drawing.disc(spot, radius, theme.YELLOW if group is own else WHITE)

"""A second camera, on a straightened road: close up when the first is far off, or else on the bunch."""

import math
from itertools import pairwise

import numpy as np

from peloton.race.recorded.groups import Group
from peloton.viewer import theme
from peloton.viewer.graphics.camera import Camera
from peloton.viewer.graphics.colours import Colours
from peloton.viewer.graphics.drawing import Box, Button, Drawing
from peloton.viewer.race.broadcast import Broadcast
from peloton.viewer.race.panels import commentary
from peloton.viewer.race.panels.parts import CARD_WIDTH, GUTTER, lower_edge
from peloton.viewer.race.scene.riders import CENTRE_M, draw_riders, draw_ring, place
from peloton.viewer.race.scene.road import PAINT, PAVING, VERGE
from peloton.viewer.widgets import MARGIN

_HEIGHT, _WIDEST = 112, 640
_FAR_OFF_M = 220.0  # the width of a first view in which riders are too small to make out
_LONE_ZOOM = 36.0


def inset_box(broadcast: Broadcast, frame: Box) -> Box:
    """Find the second camera's room, between the commentary and the rider's card."""
    right = frame.right - MARGIN - (0 if broadcast.featured is None else CARD_WIDTH + GUTTER)
    width = min(right - MARGIN - commentary.WIDTH - GUTTER, _WIDEST)
    return Box(right - width, lower_edge(frame) - _HEIGHT, width, _HEIGHT)


def inset_group(broadcast: Broadcast) -> Group | None:
    """Choose the group for the second camera, or None if it would add nothing."""
    follow_camera = broadcast.follow_camera
    if follow_camera.width_m > _FAR_OFF_M:
        return broadcast.group
    main = next((group for group in broadcast.groups if group.main), None)
    if (
        main is None
        or main is broadcast.group
        or abs(main.head_m - follow_camera.along_m) < follow_camera.width_m
    ):
        return None
    return main


def draw_inset(drawing: Drawing, broadcast: Broadcast, box: Box, group: Group, tints: Colours) -> None:
    """Draw a group on a straight road in a box."""
    moment, line = broadcast.moment, broadcast.stage.line
    distance_m = moment.distance_m[group.riders]
    view = Box(box.x + 2, box.y + 17, box.width - 4, box.height - 19)
    at, alone = line.index(float(distance_m.max())), len(group.riders) == 1
    half_m = float(line.half_width_m[at])
    zoom = _LONE_ZOOM if alone else (view.height - 8) / max(2 * half_m, 7.0)
    focus_m = distance_m.max() - CENTRE_M - min(np.ptp(distance_m) / 2, 0.42 * view.width / zoom)
    if broadcast.featured in group.riders.tolist():
        focus_m = moment.distance_m[broadcast.featured] - CENTRE_M
    left_m = moment.offset_m[group.riders[0]] if alone else 0.0

    def level(across_m: float) -> float:
        return float(min(max(view.centre.imag + (left_m - across_m) * zoom, view.y), view.bottom))

    paving = tuple(PAVING[line.surface[at]].tolist())
    edges_m = (math.inf, half_m, half_m - 0.12, half_m - 0.2)
    levels = [*map(level, edges_m), *(level(-edge_m) for edge_m in reversed(edges_m))]
    for (top, bottom), colour in zip(
        pairwise(levels), (VERGE, paving, PAINT, paving, PAINT, paving, VERGE), strict=True
    ):
        drawing.box(Box(view.x, top, view.width, bottom - top), colour)
    for side in (
        box._replace(height=17),
        box._replace(width=2),
        Box(view.right, box.y, 2, box.height),
        Box(box.x, view.bottom, box.width, 2),
    ):
        drawing.box(side, theme.INK)
    used = drawing.text(box.x + 8, box.y + 9, group.title.upper(), 11, bold=True)
    drawing.text(
        box.x + 16 + used, box.y + 9, theme.gap(group.gap_s) * bool(group.gap_s), 11, theme.YELLOW, bold=True
    )

    # Riders are seen within a margin of the frame, so it is narrowed until none of them can overhang the box.
    frame = view.inset(3 * zoom + 4, 2.3 * zoom + 4)
    camera = Camera(frame, view.centre, focus_m - 1j * left_m, frame.width / zoom)
    ground = moment.distance_m - CENTRE_M - 1j * moment.offset_m
    placed = place(camera, moment, ground, np.ones(len(ground), complex))
    draw_ring(drawing, zoom, placed, None if alone else broadcast.featured, theme.YELLOW)
    draw_riders(drawing, zoom, placed, tints, broadcast.recording, moment, shadows=False)

    def press(point: complex) -> None:
        rider = placed.nearest(point, 12)
        broadcast.follow(group) if rider is None else broadcast.select(rider)

    drawing.buttons.append(Button(box, press))

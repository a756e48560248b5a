"""A second camera, on a straightened road: close up when the first is far off, or else on the bunch."""

import numpy as np

from peloton.race.groups import Group
from peloton.viewer import theme
from peloton.viewer.broadcast import Broadcast
from peloton.viewer.graphics.camera import Camera
from peloton.viewer.graphics.colours import Colours, faded
from peloton.viewer.graphics.drawing import Box, Button, Drawing
from peloton.viewer.panels import commentary
from peloton.viewer.panels.parts import CARD_WIDTH, FOOT_HEIGHT, GUTTER, MARGIN
from peloton.viewer.scene.riders import CENTRE_M, draw_riders, draw_ring, place
from peloton.viewer.scene.road import PAINT, PAVING, VERGE

_HEIGHT, _WIDEST = 112, 640
_FAR_OFF_M = 220.0  # the width of a first view in which riders are too small to make out
_ROAD = 84  # its width in points


def inset_box(broadcast: Broadcast, frame: Box) -> Box:
    right = frame.right - MARGIN - (0 if broadcast.featured is None else CARD_WIDTH + GUTTER)
    width = min(right - MARGIN - commentary.WIDTH - GUTTER, _WIDEST)
    return Box(right - width, frame.bottom - FOOT_HEIGHT - GUTTER - 2 - _HEIGHT, width, _HEIGHT)


def inset_group(broadcast: Broadcast) -> Group | None:
    cameraman = broadcast.cameraman
    if cameraman.width_m > _FAR_OFF_M:
        return broadcast.group
    main = next((group for group in broadcast.groups if group.main), None)
    if main is None or main is broadcast.group or abs(main.head_m - cameraman.along_m) < cameraman.width_m:
        return None
    return main


def draw_inset(drawing: Drawing, broadcast: Broadcast, box: Box, group: Group, tints: Colours) -> None:
    moment, line = broadcast.moment, broadcast.stage.line
    riders = group.riders[moment.on_road[group.riders]]
    if not riders.size:
        return
    distance_m = moment.distance_m[riders]
    at = line.index(float(distance_m.max()))
    zoom = _ROAD / max(2 * line.half_width_m[at], 7.0)
    width_m = box.width / zoom
    focus_m = distance_m.max() - min(np.ptp(distance_m) / 2, 0.44 * width_m)
    if broadcast.featured in riders.tolist():
        focus_m = moment.distance_m[broadcast.featured]
    camera = Camera(box, box.centre + 7j, complex(focus_m), width_m)
    road = Box(
        box.x, camera.anchor.imag - zoom * line.half_width_m[at], box.width, 2 * zoom * line.half_width_m[at]
    )
    drawing.box(Box(box.x, box.y + 17, box.width, road.y - box.y - 17), VERGE)
    drawing.box(Box(box.x, road.bottom, box.width, box.bottom - road.bottom), VERGE)
    drawing.box(road, tuple(PAVING[line.surface[at]].tolist()))
    for y in (road.y + 2, road.bottom - 3):
        drawing.box(Box(box.x, y, box.width, 1), faded(PAINT, 0.8))
    placed = place(
        Camera(box.inset(3.2 * zoom + 4, 0), camera.anchor, camera.focus, width_m - 6.4 - 8 / zoom),
        moment,
        moment.distance_m - CENTRE_M - 1j * moment.offset_m,
        np.ones(len(tints), complex),
    )
    draw_ring(drawing, zoom, placed, broadcast.featured, theme.YELLOW)
    draw_riders(drawing, zoom, placed, tints, broadcast.recording, moment, shadows=False)
    drawing.box(box._replace(height=17), theme.INK)
    for side in (
        box._replace(width=2),
        Box(box.right - 2, box.y, 2, box.height),
        Box(box.x, box.bottom - 2, box.width, 2),
    ):
        drawing.box(side, theme.INK)
    used = drawing.text(box.x + 8, box.y + 9, group.title.upper(), 11, bold=True)
    drawing.text(
        box.x + 16 + used, box.y + 9, theme.gap(group.gap_s) * bool(group.gap_s), 11, theme.YELLOW, bold=True
    )

    def press(point: complex) -> None:
        rider = placed.nearest(point, 12)
        broadcast.follow(group) if rider is None else broadcast.select(rider)

    drawing.buttons.append(Button(box, press))

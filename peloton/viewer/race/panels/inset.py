"""A second camera: close up when the first is far off, or else on the favourites."""

import math

import numpy as np

from peloton.race.recorded.groups import Group
from peloton.viewer import theme
from peloton.viewer.graphics.drawing import Box, Button, Drawing
from peloton.viewer.race.broadcast import Broadcast
from peloton.viewer.race.cameras.angles import Angle, Subject
from peloton.viewer.race.cameras.follow_camera import FollowCamera
from peloton.viewer.race.panels.parts import GUTTER, lower_edge
from peloton.viewer.race.shooting import Placed
from peloton.viewer.widgets import MARGIN

_WIDTH, _HEIGHT, _TITLE, _RIM = 264, 150, 19, 2
_FAR_OFF_M = 220.0  # the width of a first view in which riders are too small to make out
_OUT_OF_SIGHT_M, _RUN_IN_M = 150.0, 1000.0
_FROM_HIGHER = 40j  # as if dragged so far: it then takes in little land, and so costs little
_LONE_VIEW_M, _GROUP_VIEW_M = 6.0, 15.0


class Inset:
    """The second camera. It is on air while it has a `group`."""

    def __init__(self, broadcast: Broadcast) -> None:
        self._broadcast, self._watched_s = broadcast, 0.0
        self.box = Box(0, 0, _WIDTH, _HEIGHT)
        self.camera = FollowCamera(broadcast.stage, self.box, drop=0)
        self.camera.swing(_FROM_HIGHER)
        self.group: Group | None = None
        self._distance_m, self._first_cuts = broadcast.moment.distance_m, -1

    def choose(self, frame: Box, covered: list[Box]) -> None:
        """Choose the group, or None if it would add nothing; and a place above any panel in its corner."""
        self.box = Box(frame.right - MARGIN - _WIDTH, lower_edge(frame) - _HEIGHT, _WIDTH, _HEIGHT)
        for top in sorted(box.y for box in covered if box.overlaps(self.box))[:1]:
            self.box = self.box._replace(y=top - GUTTER - _HEIGHT)
        self.camera.frame = Box(
            self.box.x + _RIM, self.box.y + _TITLE, _WIDTH - 2 * _RIM, _HEIGHT - _TITLE - _RIM
        )
        broadcast, first = self._broadcast, self._broadcast.follow_camera
        main = next((group for group in broadcast.groups if group.main), None)
        deciding = abs(broadcast.recording.course.distance_m - first.along_m) < _RUN_IN_M
        if broadcast.dialog == "result":
            self.group = None
        elif first.width_m > _FAR_OFF_M:
            self.group = broadcast.group
        elif main is None or main is broadcast.group or abs(main.head_m - first.along_m) < _OUT_OF_SIGHT_M:
            self.group = None
        else:
            self.group = None if deciding and broadcast.directed else main

    def aim(self, group: Group) -> None:
        """Follow the head of a group, or the featured rider if he is in it."""
        broadcast, moment = self._broadcast, self._broadcast.moment
        riders = (
            group.riders[group.riders == broadcast.featured]
            if broadcast.featured in group.riders
            else group.riders
        )
        distance_m, left_m = moment.distance_m[riders], moment.offset_m[riders].mean()
        moved_m = (distance_m - self._distance_m[riders]).mean()
        subject = Subject(*map(float, (distance_m.max(), np.ptp(distance_m), left_m, moved_m)))
        jumped = self._first_cuts != broadcast.follow_camera.cuts
        elapsed_s = math.inf if jumped else (broadcast.watched_s - self._watched_s) * broadcast.pace
        width_m = min(_LONE_VIEW_M + subject.spread_m, _GROUP_VIEW_M)
        self.camera.follow(subject, Angle.HELICOPTER, width_m, elapsed_s)
        self._distance_m, self._watched_s = moment.distance_m, broadcast.watched_s
        self._first_cuts = broadcast.follow_camera.cuts

    def draw(self, drawing: Drawing, group: Group, placed: Placed) -> None:
        """Draw the frame round the picture, and take clicks on it."""
        box, view, broadcast = self.box, self.camera.frame, self._broadcast
        for side in (
            box._replace(height=_TITLE),
            box._replace(width=_RIM),
            Box(view.right, box.y, _RIM, box.height),
            Box(box.x, view.bottom, box.width, _RIM),
        ):
            drawing.box(side, theme.INK)
        used = drawing.text(box.x + 8, box.y + 10, group.title.upper(), 11, bold=True)
        gap = theme.gap(group.gap_s) * bool(group.gap_s)
        drawing.text(box.x + 16 + used, box.y + 10, gap, 11, theme.YELLOW, bold=True)

        def press(point: complex) -> None:
            rider = placed.nearest(point)
            broadcast.follow(group) if rider is None else broadcast.select(rider)

        drawing.buttons.append(Button(box, press))

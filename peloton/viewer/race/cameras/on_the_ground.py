"""The cameras on the ground: the motorbike, and those on posts beside the road."""

import math

import numpy as np

from peloton.viewer.race.cameras.angles import Aim, Angle, Subject, eased
from peloton.viewer.race.cyclists.riders import CENTRE_M, CHEST_M
from peloton.viewer.race.scene.centreline import Centreline
from peloton.viewer.race.scene.signs import Sign

# Where the motorbike rides: ahead of its rider, to the side with more room, and the height of its lens
_RIDES_M = {Angle.AHEAD: (6.4, 1.9, 1.55), Angle.BESIDE: (2.2, 5.2, 1.5), Angle.BEHIND: (-6.2, 1.5, 1.95)}
_MOTORBIKE_VIEW_M, _ROADSIDE_VIEW_M = 7.0, 12.0
_OFF_THE_EDGE_M = 0.1  # the furthest that the motorbike goes
_CHANGING_SIDES_M, _CHANGING_SIDES_S = 1.5, 1.6  # when its rider is so far over
_POST_EVERY_M, _POST_EVERY_RAD = (45.0, 120.0), 0.7  # in bends and on a straight; or after so much turning
_PAST_A_LINE_M, _BEFORE_A_LINE_M = 22.0, 130.0
_PANS_UP_TO_M = 8.0  # before its post; it then holds still, and lets the riders stream by
_STREAM_M = 25.0  # of a group that is at least so long, before the next post takes over
_POST, _GANTRY = (1.0, 2.7), (0.35, 3.1)  # how far out each is, in half widths of the road, and its height
_APPROACH_M, _OVER_THE_FIRST_M = 40.0, 0.3


class Motorbike:
    """Rides with one rider, on the side of him that has more room."""

    def __init__(self, line: Centreline) -> None:
        self._line, self._side, self._wanted_side = line, 0.0, 0.0

    def aim(self, angle: Angle, subject: Subject, elapsed_s: float) -> Aim:
        """Aim at the head of a subject."""
        if elapsed_s == math.inf or abs(subject.left_m) > _CHANGING_SIDES_M:
            self._wanted_side = 1 if subject.left_m < 0 else -1
        self._side += (self._wanted_side - self._side) * eased(elapsed_s, _CHANGING_SIDES_S)
        line, along_m, (ahead_m, aside_m, up_m) = self._line, subject.head_m - CENTRE_M, _RIDES_M[angle]
        edge_m = float(line.half_width_m[line.index(along_m + ahead_m)]) + _OFF_THE_EDGE_M
        lane_m = min(max(subject.left_m + self._side * aside_m, -edge_m), edge_m)
        eye, target = line.place([along_m + ahead_m, along_m], [lane_m, subject.left_m], [up_m, CHEST_M])
        return Aim.between(eye, target, _MOTORBIKE_VIEW_M)


class Posts:
    """The fixed cameras: one just past each line, and others near enough together to see round bends."""

    def __init__(self, line: Centreline, signs: list[Sign]) -> None:
        self._line = line
        posts_pm = 1 / _POST_EVERY_M[1] + np.abs(line.bend_pm) / _POST_EVERY_RAD
        counted = np.cumsum(np.minimum(posts_pm, 1 / _POST_EVERY_M[0]) * line.step_m).astype(int)
        along_m = line.distance_m[1:][np.diff(counted) > 0]
        lines_m = np.array([sign.distance_m for sign in signs if sign.arch])
        to_line_m = lines_m[:, None] - along_m
        free = ((to_line_m > _BEFORE_A_LINE_M) | (to_line_m < -3 * _PAST_A_LINE_M)).all(axis=0)
        self._gantries_m = lines_m + _PAST_A_LINE_M
        self._along_m = np.sort(np.append(along_m[free & (along_m < line.length_m)], self._gantries_m))

    def having(self, subject: Subject) -> float:
        """Give the distance of the post that has a subject."""
        last_m = subject.head_m + _PANS_UP_TO_M / 2 - _STREAM_M * (subject.spread_m > _STREAM_M)
        return float(self._along_m.take(self._along_m.searchsorted(last_m), mode="clip"))

    def aim(self, post_m: float, subject: Subject) -> Aim:
        """Aim at the head of a subject from a post, which stands on the outside of any bend."""
        line, at = self._line, self._line.index(post_m)
        side = 1 if line.bend_pm[line.index(post_m - _APPROACH_M) : at + 1].sum() < 0 else -1
        out, up_m = _GANTRY if post_m in self._gantries_m else _POST
        eye = line.place(post_m, side * out * line.half_width_m[at], up_m)
        left_m = subject.left_m / (1 + bool(subject.spread_m))
        target = line.place(
            min(subject.head_m - CENTRE_M, post_m - _PANS_UP_TO_M), left_m, CHEST_M + _OVER_THE_FIRST_M
        )
        return Aim.between(eye, target, _ROADSIDE_VIEW_M)

"""Keeps a subject in the picture from any camera, moving smoothly between cuts and never behind a hill."""

import cmath
import math

import numpy as np

from peloton.viewer.graphics.colours import ramp
from peloton.viewer.graphics.drawing import Box
from peloton.viewer.graphics.perspective import Perspective, places
from peloton.viewer.race.cameras.angles import Aim, Angle, Subject, eased
from peloton.viewer.race.cameras.in_the_air import Aircraft
from peloton.viewer.race.cameras.on_the_ground import Motorbike, Posts
from peloton.viewer.race.cyclists.riders import CHEST_M
from peloton.viewer.race.scene.stage import Stage

CLOSEST_M = 2.5

_DROP, _OPEN_SHARE = 0.05, 0.62  # of the frame's height: to the middle of what panels leave, and its size
_SKY_ROOM, _SKY_ROOM_FROM_M = 2.8, (60.0, 220.0)  # a wide, low view drops its subject by so much more
_MAP_FROM = 0.25  # of the width of the whole course
_ZOOM_S, _RISE_S, _SINK_S = 0.25, 0.7, 2.5
_LAG_M = 1.0  # how far behind a rider's swerve the camera may be
_LOST_M, _LOST_FROM_THE_AIR_M = 3.0, 30.0  # a subject that jumps by more is cut to
_RUSHING_M = 2.0  # in a frame
_SWING_RAD, _LOWEST_SWING_RAD = 0.005, -0.8  # for each point that the mouse is dragged; and in all
_PARKING_M = 200.0  # a view slid further than this from its subject stays where it is put
_SIGHT = np.linspace(0, 1.05, 25)[1:] ** 1.5  # the shares of the line of sight at which the ground is tried
_CLEARANCE_M, _TREETOPS_M, _TREETOPS_FRAC = 0.25, 16.0, (0.2, 0.02)  # near the subject, and further off


class FollowCamera:
    """Moves `view` after a subject, as seen from `angle`.

    `along_m` is the spot of the course that it points at, and `cuts` counts its jumps.
    """

    def __init__(self, stage: Stage, frame: Box, *, drop: float = _DROP) -> None:
        self._stage, self.frame, self._drop, self.angle = stage, frame, drop, Angle.HELICOPTER
        self._aircraft, self._motorbike = Aircraft(stage), Motorbike(stage.line)
        self._posts = Posts(stage.line, stage.signs.signs)
        self.along_m, self.width_m, self.cuts = 0.0, 60.0, 0
        self._head_m = self._left_m = self._post_m = self._floor_rad = 0.0
        self._swung = self._slid = 0j
        self._parked: complex | None = None
        self.view = Perspective(frame, stage.line.place(0), 0, 1, self.width_m, self.width_m)

    @property
    def whole_course_m(self) -> float:
        """The width of the view that holds the whole course."""
        span = self._stage.line.span
        return max(1.3 * span.real, span.imag * self.frame.width / (_OPEN_SHARE * self.frame.height), 1500.0)

    def follow(self, subject: Subject, angle: Angle, width_m: float | None, elapsed_s: float) -> None:
        """Ease toward a view of a subject that is `width_m` wide; a camera on the ground has its own width.

        Another camera, or a subject far out of the frame, is cut to. So is all with an infinite `elapsed_s`.
        """
        elapsed_s = self._cut(subject, angle, elapsed_s)
        share = eased(elapsed_s, _ZOOM_S)
        self._head_m += (subject.head_m - self._head_m) * share
        self._left_m += (subject.left_m - self._left_m) * share
        self._left_m = min(max(self._left_m, subject.left_m - _LAG_M), subject.left_m + _LAG_M)
        if width_m:
            self.width_m *= (min(width_m, self.whole_course_m) / self.width_m) ** share
        subject, parked = subject._replace(left_m=self._left_m), self._parked is not None
        if angle.airborne:
            whole = ramp(math.log(self.width_m / self.whole_course_m), math.log(_MAP_FROM), 0)
            aim = self._aircraft.aim(angle, subject, self.width_m, whole, elapsed_s, parked=parked)
            self.along_m = self._aircraft.along_m
        else:
            subject, self.along_m = subject._replace(head_m=self._head_m), self._head_m
            fixed = angle is Angle.ROADSIDE
            aim = (
                self._posts.aim(self._post_m, subject)
                if fixed
                else self._motorbike.aim(angle, subject, elapsed_s)
            )
            self.width_m = self.width_m if width_m else aim.width_m
            aim = aim._replace(distance_m=aim.distance_m * self.width_m / aim.width_m, width_m=self.width_m)
        aim = self._over_the_hills(self._dragged(aim), elapsed_s)
        sky_room = _SKY_ROOM * ramp(aim.width_m, *_SKY_ROOM_FROM_M) * math.cos(aim.pitch_rad) ** 4
        self.view = Perspective(self.frame, *aim, self._drop * self.frame.height * (1 + sky_room))

    def swing(self, by: complex) -> None:
        """Swing round the subject, as the mouse is dragged by so many points."""
        swung = self._swung - _SWING_RAD * by.conjugate()
        self._swung = complex(swung.real, min(max(swung.imag, _LOWEST_SWING_RAD), math.pi / 2))

    def slide(self, by: complex) -> None:
        """Move the land by so many points of the screen. Slid far, the view stops following."""
        moved = self.view.along_the_ground(-by)
        if self._parked is None and abs(self._slid + moved) < _PARKING_M:
            self._slid += moved
        else:
            self._parked = (complex(*self.view.target[:2]) if self._parked is None else self._parked) + moved

    def recentre(self) -> None:
        """Undo any drag."""
        self._swung, self._slid, self._parked = 0j, 0j, None

    def _cut(self, subject: Subject, angle: Angle, elapsed_s: float) -> float:
        """The time over which to ease, which is infinite at a cut. Posts that flash past are not counted."""
        self._head_m += subject.moved_m
        reach_m = 1.5 * self.width_m + _LOST_FROM_THE_AIR_M if angle.airborne else _LOST_M
        jumps = (
            abs(subject.head_m - self._head_m) > reach_m or angle is not self.angle or elapsed_s == math.inf
        )
        post_m = self._posts.having(subject) if angle is Angle.ROADSIDE else 0.0
        hands_on, self.angle, self._post_m = post_m != self._post_m, angle, post_m
        self.cuts += elapsed_s == math.inf or (
            (jumps or hands_on) and (angle.airborne or subject.moved_m < _RUSHING_M)
        )
        return math.inf if jumps or hands_on else elapsed_s

    def _dragged(self, aim: Aim) -> Aim:
        if self._slid or self._parked is not None:
            ground = complex(*aim.target[:2]) + self._slid if self._parked is None else self._parked
            aim = aim._replace(
                target=places(ground, self._stage.land.height_m(np.array([ground]))[0] + CHEST_M)
            )
        return aim._replace(heading_rad=aim.heading_rad + self._swung.real)

    def _over_the_hills(self, aim: Aim, elapsed_s: float) -> Aim:
        """Raise the camera until the land is clear of its line of sight. An aircraft rises early."""
        away_m = aim.distance_m * _SIGHT
        ground = complex(*aim.target[:2]) - cmath.rect(1, aim.heading_rad) * away_m
        rise_m = self._stage.land.height_m(ground) - aim.target[2]
        own_rad = aim.pitch_rad
        if self.angle.airborne:
            room_m = np.minimum(_TREETOPS_FRAC[0] * away_m, _TREETOPS_M + _TREETOPS_FRAC[1] * away_m)
            short_rad = math.atan(((rise_m + room_m) / away_m).max()) - self._floor_rad
            self._floor_rad += short_rad * eased(elapsed_s, _RISE_S if short_rad > 0 else _SINK_S)
            own_rad = max(own_rad, self._floor_rad)
        least_rad = math.atan(((rise_m + _CLEARANCE_M) / away_m).max())
        return aim._replace(pitch_rad=min(max(own_rad + self._swung.imag, least_rad), math.pi / 2))

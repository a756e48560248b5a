"""Keeps a subject in the frame: follows it along the road, turns so that it rides to the right, and zooms."""

import cmath
import math

import numpy as np

from peloton.race.recorded.recording import Moment, Recording
from peloton.viewer.graphics.camera import Camera
from peloton.viewer.graphics.colours import ramp
from peloton.viewer.graphics.drawing import Box
from peloton.viewer.race.scene.centreline import Centreline
from peloton.viewer.race.scene.riders import CENTRE_M

CLOSEST_M = 2.5
RIDER_VIEW_M, CLOSE_UP_M = 44.0, 17.0  # in a view narrower than a close-up, only one rider is framed

_LEAST_VIEW_M = 44.0
# As the line nears, the view of a group narrows and leaves more open road ahead of it
_TO_GO_M, _WIDEST_M, _HEAD_SHARE = (200.0, 2500.0), (44.0, 66.0), (0.2, 0.38)
_CROSSING_S = 1.4  # the view widens with the rate, so that the land takes this long to cross it
_USUAL_STEPS = 120
_ANCHOR = 0.5 + 0.5j  # of the frame: the middle of what the panels leave open
_OPEN_SHARE = 0.52  # of the frame's height
_PAN_S, _ZOOM_S, _TURN_S = 0.55, 0.22, 0.45
_ON_HIS_LINE_M = (30.0, 14.0)  # widths of view over which it leaves the middle of the road for the rider
_NORTH_UP_M = 9000.0
_PARKING_M = 200.0  # a view dragged further than this from its subject stays where it is put
_SPREAD = np.linspace(-0.45, 0.45, 7)  # of the view's width, the stretch of road that it frames


class FollowCamera:
    """Moves `camera` smoothly after a subject. `along_m` is the spot of the course that it points at."""

    def __init__(self, line: Centreline, frame: Box) -> None:
        self._line, self.frame = line, frame
        self.along_m, self.width_m, self._angle_rad = 0.0, 60.0, 0.0
        self._left_m, self._dragged_m = 0.0, 0j
        self._parked: complex | None = None
        self.camera = self._aimed(0j)

    @property
    def whole_course_m(self) -> float:
        """The width of the view that holds the whole course."""
        tall_m = self._line.span.imag * self.frame.width / (_OPEN_SHARE * self.frame.height)
        return max(1.3 * self._line.span.real, tall_m, 1500.0)

    def follow(
        self, wanted_m: float, left_m: float, moved_m: float, width_m: float, elapsed_s: float
    ) -> None:
        """Ease toward a view `width_m` wide, `wanted_m` along the road and `left_m` left of its middle.

        The subject has `moved_m` since the last call. One that is far out of the frame is cut to. With an
        infinite `elapsed_s` the camera arrives at once.
        """
        self.width_m *= (width_m / self.width_m) ** _eased(elapsed_s, _ZOOM_S)
        self.along_m += moved_m
        cut = abs(wanted_m - self.along_m) > 1.5 * self.width_m + 30
        self.along_m += (wanted_m - self.along_m) * (1.0 if cut else _eased(elapsed_s, _PAN_S))
        road, ahead = self._line.at(self.along_m + _SPREAD * min(self.width_m, 4000))
        whole = ramp(math.log(self.width_m / self.whole_course_m), -1.4, 0)
        if self._parked is None:
            north_up = self.width_m > min(_NORTH_UP_M, 0.7 * self.whole_course_m)
            heading_rad = 0.0 if north_up else cmath.phase(road[-1] - road[0])
            slowness_s = _TURN_S * (1 if north_up else 1 + 9 * ramp(self.width_m, 100, 1000))
            turn_rad = math.remainder(heading_rad - self._angle_rad, math.tau)
            self._angle_rad += turn_rad * (1.0 if cut else _eased(elapsed_s, slowness_s))
        self._left_m += (left_m - self._left_m) * (1.0 if cut else _eased(elapsed_s, _ZOOM_S / 2))
        aside = -1j * ahead[3] * self._left_m * ramp(self.width_m, *_ON_HIS_LINE_M)
        focus = complex((road[1:-1].mean() + road[3]) / 2 + aside)
        self.camera = self._aimed(focus + whole * (self._line.middle - focus))

    def drag(self, by: complex) -> None:
        """Move the view by so many points of the screen. Dragged far, it stops following."""
        camera = self.camera
        if self._parked is None and abs(self._dragged_m - by / camera.zoom) < _PARKING_M:
            self._dragged_m -= by / camera.zoom
        else:
            self._parked = (camera.focus if self._parked is None else self._parked) - by / (
                camera.zoom * camera.turn
            )

    def recentre(self) -> None:
        """Undo any drag."""
        self._dragged_m, self._parked = 0j, None

    def _aimed(self, subject: complex) -> Camera:
        anchor = complex(self.frame.width * _ANCHOR.real, self.frame.height * _ANCHOR.imag)
        towed = subject + self._dragged_m * cmath.rect(1, self._angle_rad)
        return Camera(
            self.frame, anchor, towed if self._parked is None else self._parked, self.width_m, self._angle_rad
        )


def rider_for(subject: int | str, recording: Recording, moment: Moment) -> int:
    """Find the rider who stands for a subject.

    The rider named if he is on the road, the first of the favourites' group, or else the first of all.

    In a time trial the fastest on the road stands in, since the first of all changes every minute.
    """
    if isinstance(subject, int) and moment.on_road[subject]:
        return subject
    racing = moment.on_road & (moment.distance_m < recording.course.distance_m + 15)
    if recording.time_trial and subject != "front" and racing.any():
        return int(np.where(racing, np.minimum(recording.finish_s - recording.start_s, 1e9), np.inf).argmin())
    if subject == "favourites" and (racing & recording.contenders).any():
        group = recording.channels["group"][moment.frame]
        racing &= group == np.bincount(group[racing & recording.contenders]).argmax()
    return int(np.where(racing, moment.distance_m, -np.inf).argmax())


def group_view_m(spread_m: float, to_go_m: float) -> float:
    """Find the width of view for a group that is `spread_m` long and `to_go_m` from the line."""
    return min(max(1.2 * spread_m + 16, _LEAST_VIEW_M), float(np.interp(to_go_m, _TO_GO_M, _WIDEST_M)))


def fast_view_m(recording: Recording, moment: Moment, rider: int, rate: float) -> float:
    """Find the least width of view in which the land does not rush past at a rate.

    It goes by his speed over a few minutes, so that the zoom does not pump.
    """
    steps = slice(max(moment.frame - _USUAL_STEPS, 0), moment.frame + _USUAL_STEPS)
    return _CROSSING_S * (rate - 2) * max(float(recording.values("speed_mps", steps, rider).mean()), 6.0)


def behind_the_head_m(spread_m: float, to_go_m: float, width_m: float) -> float:
    """Find where to aim: at the middle of a group that fits, or else so that its head stays in view."""
    return CENTRE_M + min(spread_m / 2, float(np.interp(to_go_m, _TO_GO_M, _HEAD_SHARE)) * width_m)


def _eased(elapsed_s: float, slowness_s: float) -> float:
    """The share of the way to a target that is covered in this time."""
    return 1 - math.exp(-elapsed_s / slowness_s)

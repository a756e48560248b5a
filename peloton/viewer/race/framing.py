"""Which rider stands for a subject, and how much road round him the camera should take in."""

import numpy as np

from peloton.race.recorded.recording import Moment, Recording
from peloton.viewer.race.scene.riders import CENTRE_M

RIDER_VIEW_M, CLOSE_UP_M = 44.0, 17.0  # in a view narrower than a close-up, only one rider is framed

_LEAST_VIEW_M = 44.0
# As the line nears, the view of a group narrows and leaves more open road ahead of it
_TO_GO_M, _WIDEST_M, _HEAD_SHARE = (200.0, 2500.0), (44.0, 66.0), (0.2, 0.38)
_CROSSING_S = 1.4  # the view widens with the rate, so that the land takes this long to cross it
_USUAL_STEPS = 120


def rider_for(subject: int | str, recording: Recording, moment: Moment) -> int:
    """The rider named if he is on the road, the first of the favourites' group, or else the first of all.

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
    return min(max(1.2 * spread_m + 16, _LEAST_VIEW_M), float(np.interp(to_go_m, _TO_GO_M, _WIDEST_M)))


def survey_view_m(recording: Recording, moment: Moment, rider: int, rate: float) -> float:
    """It goes by his speed over a few minutes, so that the zoom does not pump."""
    steps = slice(max(moment.frame - _USUAL_STEPS, 0), moment.frame + _USUAL_STEPS)
    return _CROSSING_S * (rate - 2) * max(float(recording.values("speed_mps", steps, rider).mean()), 6.0)


def behind_the_head_m(spread_m: float, to_go_m: float, width_m: float) -> float:
    """Where to aim: at the middle of a group that fits, and otherwise so that its head stays in view."""
    return CENTRE_M + min(spread_m / 2, float(np.interp(to_go_m, _TO_GO_M, _HEAD_SHARE)) * width_m)

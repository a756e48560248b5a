"""Which rider stands for a subject, and how wide a view from the air has to be."""

import numpy as np

from peloton.race.recorded.recording import Moment, Recording

RIDER_VIEW_M = 24.0

_LEAST_VIEW_M = 26.0
_TO_GO_M, _WIDEST_M = (200.0, 2500.0), (30.0, 42.0)  # the view of a group narrows as the line nears
_CROSSING_S = 1.2  # the view widens with the rate, so that the land takes this long to cross it
_USUAL_STEPS = 120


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
    bunch, group = recording.bunch[moment.frame], recording.channels["group"][moment.frame]
    if subject == "favourites" and bunch >= 0 and racing[bunch]:
        racing &= group == group[bunch]
    return int(np.where(racing, moment.distance_m, -np.inf).argmax())


def group_view_m(spread_m: float, to_go_m: float) -> float:
    """Find the width of view for a group that is `spread_m` long and `to_go_m` from the line."""
    return min(max(1.1 * spread_m + 12, _LEAST_VIEW_M), float(np.interp(to_go_m, _TO_GO_M, _WIDEST_M)))


def fast_view_m(recording: Recording, moment: Moment, rider: int, rate: float) -> float:
    """Find the least width of view in which the land does not rush past at a rate.

    It goes by his speed over a few minutes, so that the zoom does not pump.
    """
    steps = slice(max(moment.frame - _USUAL_STEPS, 0), moment.frame + _USUAL_STEPS)
    return _CROSSING_S * (rate - 3) * max(float(recording.values("speed_mps", steps, rider).mean()), 6.0)

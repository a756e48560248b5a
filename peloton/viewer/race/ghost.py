"""Where a ghost is in the race."""

from typing import NamedTuple

import numpy as np

from peloton.race.recorded.recording import Recording
from peloton.ride.ghost import Ghost


class Sighting(NamedTuple):
    """The gap is to the head of the race, and negative when the ghost is ahead."""

    name: str
    distance_m: float
    speed_mps: float
    gap_s: float


def sighting(ghost: Ghost, recording: Recording, time_s: float, rider: int) -> Sighting:
    """In a time trial it starts with `rider`, and is timed against him."""
    start_s = float(recording.start_s[rider])
    ridden_s = time_s - start_s
    before_m, here_m, after_m = np.interp(ridden_s + np.array([-2, 0, 2]), ghost.time_s, ghost.distance_m)
    passed_s = recording.passing_s(here_m, rider if recording.time_trial else None) - start_s
    return Sighting(ghost.name, here_m, (after_m - before_m) / 4, min(ridden_s, ghost.time_s[-1]) - passed_s)

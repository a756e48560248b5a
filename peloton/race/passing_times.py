"""When the head and the tail of one race pass each point."""

import numpy as np

from peloton.base.arrays import Floats
from peloton.engine.enums import Status
from peloton.race.race import Race

_GLANCE_S = 15.0


def passing_times_s(race: Race, distance_m: Floats) -> Floats:
    """Race to the end. One row of race times is the first rider's, and the other the last rider's."""
    riders, glances = race.state.riders, []
    while not race.over:
        at_m = riders["distance_m"]
        glances.append(
            (race.time_s, at_m.max(), at_m[riders["status"] != Status.ABANDONED].min(initial=at_m.max()))
        )
        race.advance(race.time_s + _GLANCE_S)
    past_m = riders["distance_m"].max()
    time_s, *ends_m = np.array([*glances, (race.time_s, past_m, past_m)]).T
    return np.array([np.interp(distance_m, np.maximum.accumulate(end_m), time_s) for end_m in ends_m])

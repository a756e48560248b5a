"""Notes the bunch and the cars at each of the directors' looks, while a race is being recorded."""

import numpy as np
from numpy.typing import NDArray

from peloton.base.arrays import Floats
from peloton.engine.enums import NOBODY, Status
from peloton.race.race import Race
from peloton.race.recorded.convoy_track import UNIT_M, ConvoyTrack
from peloton.race.recorded.recording import Recording

_LEAST_APART_S = 4.0


class LookLog:
    """Advances a race a look at a time. For one that is under way, `earlier` supplies the looks behind it."""

    def __init__(self, race: Race, earlier: Recording | None) -> None:
        self._race, before = race, earlier.convoy if earlier else ConvoyTrack()
        looks = zip(before.time_s.tolist(), before.distance_m, strict=True)
        self._places_m = {time_s: cars_m for time_s, cars_m in looks if time_s < race.time_s}
        steps = zip(earlier.time_s.tolist(), earlier.bunch.tolist(), strict=True) if earlier else ()
        self._bunch = {time_s: rider for time_s, rider in steps if time_s < race.time_s}

    def advance(self, until_s: float) -> None:
        """Race on until a time."""
        race = self._race
        while race.time_s < until_s and not race.over:
            clock, cars_m, riders = race.state.race, race.state.cars["distance_m"], race.state.riders
            race.advance(min(max(clock.next_look_s + 1, race.time_s + _LEAST_APART_S), until_s))
            if len(cars_m) and cars_m[0] > -np.inf:
                self._places_m[float(clock.last_look_s)] = cars_m.copy()
            bunch = np.flatnonzero(riders["in_the_bunch"] & (riders["status"] == Status.RACING))
            middle = bunch[riders["place"][bunch].argsort()][len(bunch) // 2 :]
            self._bunch[race.time_s] = int(middle[0]) if len(middle) else NOBODY

    def bunch(self, time_s: Floats) -> NDArray[np.int16]:
        """Give the rider in the middle of the engine's bunch at each of these times."""
        look = np.searchsorted([*self._bunch], time_s).clip(max=len(self._bunch) - 1)
        return np.array([*self._bunch.values()], np.int16).take(look)

    def convoy(self) -> ConvoyTrack:
        """Give the track of the cars."""
        if not self._places_m:
            return ConvoyTrack()
        team = self._race.state.cars["team"]
        rider = np.where(team == NOBODY, NOBODY, self._race.model.teams["leader"][team]).astype(np.int32)
        as_saved_m = np.rint(np.array([*self._places_m.values()]) / UNIT_M) * UNIT_M
        return ConvoyTrack(rider, np.array([*self._places_m]), as_saved_m)

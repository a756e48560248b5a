"""Notes where the cars are at each of the directors' looks, while a race is being recorded."""

import numpy as np

from peloton.engine.enums import NOBODY
from peloton.race.race import Race
from peloton.race.recorded.convoy_track import ConvoyTrack

_LEAST_APART_S = 4.0


class ConvoyLog:
    def __init__(self, race: Race, earlier: ConvoyTrack | None) -> None:
        """For a race that is under way, `earlier` supplies the looks that it has behind it."""
        self._race, before = race, earlier or ConvoyTrack()
        looks = zip(before.time_s.tolist(), before.distance_m, strict=True)
        self._places_m = {time_s: cars_m for time_s, cars_m in looks if time_s < race.time_s}

    def advance(self, until_s: float) -> None:
        """Race on, a look at a time."""
        race = self._race
        while race.time_s < until_s and not race.over:
            clock, cars_m = race.state.race, race.state.cars["distance_m"]
            race.advance(
                min(max(clock.next_look_s + 1, race.time_s + _LEAST_APART_S), until_s)
                if len(cars_m)
                else until_s
            )
            if len(cars_m) and cars_m[0] > -np.inf:
                self._places_m[float(clock.last_look_s)] = cars_m.copy()

    def track(self) -> ConvoyTrack:
        if not self._places_m:
            return ConvoyTrack()
        team = self._race.state.cars["team"]
        rider = np.where(team == NOBODY, NOBODY, self._race.model.teams["leader"][team]).astype(np.int32)
        return ConvoyTrack(rider, np.array([*self._places_m]), np.array([*self._places_m.values()]))

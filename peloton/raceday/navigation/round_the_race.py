"""Ways that keep off the course while the race has it shut, or wait for it to open."""

import datetime
import math
from dataclasses import dataclass
from functools import partial

import numpy as np

from peloton.base.arrays import Floats
from peloton.formats.common.times import DAY_S, EARLIEST_DATE_S, seconds_between
from peloton.maps.costs import cost_of_turning
from peloton.maps.modes import Mode
from peloton.maps.network import Spot
from peloton.maps.planner import Stop
from peloton.maps.roadmap import RoadMap
from peloton.raceday.clocks import DayClock
from peloton.raceday.driving import Drive, Driving
from peloton.raceday.navigation.look_ahead import LookAhead, Wait, Way
from peloton.raceday.rolling_closure import RollingClosure
from peloton.routing.graph import indices

_FRESH_S = 10.0  # for so long a way is kept, while the car stays on one edge
_WORTH_STOPPING_S, _AS_GOOD_S = 10.0, 60.0


@dataclass(frozen=True, eq=False)
class RaceDay:
    """A rolling closure, and the time of day of its start.

    A `start` with no zone is by this computer's clock. `basis` says what field or speed the times are for.
    """

    closure: RollingClosure
    start: datetime.time
    basis: str = ""

    def race_time_s(self, utc_s: float) -> float:
        """The seconds since the nearest start. `utc_s` counts from 1970 or, with no date, from midnight."""
        if utc_s < EARLIEST_DATE_S:
            utc_s += datetime.datetime.now().timestamp() // DAY_S * DAY_S
        local = datetime.datetime.fromtimestamp(utc_s, self.start.tzinfo)
        return (seconds_between(self.start, local.time()) + DAY_S / 2) % DAY_S - DAY_S / 2


class RoundTheRace(LookAhead):
    """Finds ways that allow for when the race shuts each road."""

    def __init__(self, roadmap: RoadMap, destination: Spot, race: RaceDay) -> None:
        super().__init__(roadmap.planner(Mode.CAR), destination)
        self._destination, self._clock = destination, DayClock(race.start)
        self._driving = Driving(roadmap, race.closure)
        self._closes_s, self._opens_s = _hours_s(race.closure)
        self._found: dict[int, tuple[float, Way | None]] = {}  # by edge, with when
        self._in_force = indices([])

    def way(self, stop: Stop) -> Way | None:
        """The quickest way on from a stop, which later searches then prefer to others as good."""
        if way := super().way(stop):
            self._in_force = way.edges
        return way

    def _way_on(self, stop: Stop, within_s: float) -> Way | None:
        usual = super()._way_on(stop, within_s)
        if usual is None or self._is_clear(usual):
            return usual
        self._found = {
            edge: kept for edge, kept in self._found.items() if 0 <= self.now_s - kept[0] < _FRESH_S
        }
        if stop.edge not in self._found:
            self._found[stop.edge] = self.now_s, self._against_the_clock(stop, usual, self.now_s + within_s)
        found_s, way = self._found[stop.edge]
        return way and way._replace(time_s=max(way.time_s - (self.now_s - found_s), 0.0))

    def _against_the_clock(self, stop: Stop, usual: Way, latest_s: float) -> Way | None:
        """The earliest way kills its time in side streets, so a plainer one that is as good is taken.

        That is the way in force, or the usual one, or else the one that could set off last.
        """
        search, goal = partial(self._driving.search, stop), self._destination
        reach = search(self.now_s, latest_s)
        if (soonest_s := reach.arrival_s(goal)) >= latest_s:
            return None
        by_s = min(soonest_s + _AS_GOOD_S, latest_s)
        for edges in (self._in_force, usual.edges):
            if stop.edge in edges and (plain := search(self.now_s, by_s, edges)).arrival_s(goal) <= by_s:
                return self._way(plain.drive_to(goal))
        early_s, late_s = self.now_s, soonest_s - usual.time_s + _FRESH_S
        while late_s - early_s > _FRESH_S:
            later = search((early_s + late_s) / 2, soonest_s + _FRESH_S)
            if later.arrival_s(goal) <= soonest_s + _FRESH_S:
                early_s, reach = later.ready_s, later
            else:
                late_s = later.ready_s
        return self._way(search(self.now_s, math.inf, reach.drive_to(goal).trace.edges).drive_to(goal))

    def _is_clear(self, way: Way) -> bool:
        """Whether all of it stays open for as long as it takes."""
        shut = (self._closes_s[way.edges] < self.now_s + way.time_s) & (self._opens_s[way.edges] > self.now_s)
        return not shut.any()

    def _way(self, drive: Drive) -> Way:
        trace, wait = drive.trace, None
        turns_deg = self._network.turn_deg(trace.edges[:-1], trace.edges[1:])
        turns_s = np.append(0.0, cost_of_turning(Mode.CAR, "time", turns_deg))
        stands_s = drive.enters_s - np.append(self.now_s, drive.leaves_s[:-1]) - turns_s
        for piece in np.flatnonzero(stands_s > _WORTH_STOPPING_S)[:1]:
            to_go_m = float(trace.distance_m[-1] - trace.distance_m[piece])
            wait = Wait(to_go_m, f"Wait for the race until {self._clock.late(drive.enters_s[piece])}")
        goal = Stop(int(trace.edges[-1]), float(trace.end_m[-1]))
        return Way(float(drive.leaves_s[-1]) - self.now_s, trace.edges, goal, wait=wait)


def _hours_s(closure: RollingClosure) -> tuple[Floats, Floats]:
    """By edge, when it or the junction at its start first closes, and when it last reopens."""
    network, roads, junctions = closure.network, closure.roads, closure.junctions
    hours_s = []
    for column, extreme, never in (("closes_s", np.minimum, np.inf), ("opens_s", np.maximum, -np.inf)):
        by_junction = np.full(network.tail.max() + 1, never)
        extreme.at(by_junction, junctions["junction"], junctions[column])
        hours_s.append(by_junction[network.tail])
        for edges in (roads["edge"], roads["edge"] ^ 1):
            extreme.at(hours_s[-1], edges, roads[column])
    closes_s, opens_s = hours_s
    for one in closure.closed_to_cars:
        shut = [2 * road + back for road, _, _ in one.spans for back in (0, 1)]
        closes_s[shut], opens_s[shut] = (
            closes_s[shut].clip(max=one.from_s),
            opens_s[shut].clip(min=one.until_s),
        )
    return closes_s, opens_s

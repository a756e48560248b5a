"""The journeys as they turn out, in vehicles that have only so much room."""

import heapq
from bisect import bisect_left, bisect_right
from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from peloton.base.geodesy import Floats
from peloton.formats.gtfs import Ints
from peloton.raceday.spectators.departures import Departures
from peloton.raceday.spectators.journeys import Journeys, Travellers
from peloton.raceday.spectators.walking import walk_s


@dataclass(frozen=True, eq=False)
class Outcome:
    """`rides` has rows of traveller, boarding call and alighting call, each after its `waits_s`.

    By traveller: `refusals`, how often a full vehicle left without him, and the stop at which he is
    `stranded`, or -1. By call: the `load` on leaving, and how many were `refused`.
    """

    rides: Ints
    waits_s: Floats
    refusals: Ints
    stranded: Ints
    load: Ints
    refused: Ints


def board(departures: Departures, travellers: Travellers, journeys: Journeys, most_stops: int) -> Outcome:
    """Send off every vehicle in turn.

    Those who get off soonest board first; among them, those who are changing; then those who came first.
    Whoever is refused, or misses a connection, takes the next vehicle of any line between the same stops.
    """
    return _Platforms(departures, travellers, journeys, most_stops).run()


class _Platforms:
    """Who waits for which departure. It holds lists, which a loop reads faster than arrays."""

    def __init__(self, departures: Departures, travellers: Travellers, journeys: Journeys, most: int) -> None:
        self.call, self.stop, self.trip = (
            departures.call.tolist(),
            departures.stop.tolist(),
            departures.trip.tolist(),
        )
        self.arrive_s, self.depart_s = departures.arrive_s.tolist(), departures.depart_s.tolist()
        self.room = departures.room
        self.boards = [(self.stop[call], self.depart_s[call]) for call in self.call]
        self.departure_of = {call: departure for departure, call in enumerate(self.call)}
        self.alightings = defaultdict[int, list[int]](list)
        for call in np.flatnonzero(departures.alights).tolist():
            self.alightings[self.stop[call]].append(call)
        self.onward: dict[tuple[int, int], tuple[int, int]] = {}

        self.riding = np.flatnonzero(journeys.legs[:, 0, 0] >= 0)
        legs = journeys.legs[self.riding]
        stops = departures.stop[legs]
        first_walk_s = walk_s(travellers.from_m[self.riding], departures.stops_m[stops[:, 0, 0]])
        self.ready_s = (travellers.depart_s[self.riding] + first_walk_s).tolist()
        self.change_s = departures.change_s(stops[:, :-1, 1], stops[:, 1:, 0]).tolist()
        self.spare_stops = (most - np.diff(legs).sum(axis=(1, 2))).tolist()
        self.legs = [[leg for leg in journey if leg[0] >= 0] for journey in legs.tolist()]
        self.leg, self.refusals = [0] * len(legs), [0] * len(legs)

        self.waiting: dict[int, list[tuple[int, bool, float, int]]] = {}
        self.due: list[tuple[float, int, int]] = []
        self.rides: list[tuple[int, int, int, float]] = []
        self.stranded = np.full(len(travellers.point), -1)
        self.load, self.refused = np.zeros((2, len(self.stop)), np.intp)

    def run(self) -> Outcome:
        for one in range(len(self.legs)):
            self._come_to_stop(one)
        while self.due:
            *_, departure = heapq.heappop(self.due)
            self._send_off(departure)
        rides, refusals = np.array(self.rides).reshape(-1, 4), np.zeros_like(self.stranded)
        refusals[self.riding] = self.refusals
        return Outcome(
            rides[:, :3].astype(np.intp), rides[:, 3], refusals, self.stranded, self.load, self.refused
        )

    def _come_to_stop(self, one: int) -> None:
        planned = self.legs[one][self.leg[one]][0]
        soonest = bisect_left(self.boards, (self.stop[planned], self.ready_s[one]))
        self._queue(one, max(self.departure_of[planned], soonest))

    def _queue(self, one: int, departure: int) -> None:
        """Wait for the first vehicle that will do, from this departure on."""
        on, off = self.legs[one][self.leg[one]]
        while departure < len(self.call) and self.boards[departure][0] == self.stop[on]:
            departure, stops = self._next_to(departure, self.stop[off])
            if 0 < stops <= off - on + self.spare_stops[one]:
                if departure not in self.waiting:
                    self.waiting[departure], call = [], self.call[departure]
                    heapq.heappush(self.due, (self.depart_s[call], call, departure))
                self.waiting[departure].append((stops, self.leg[one] == 0, self.ready_s[one], one))
                return
            departure += 1
        self.stranded[self.riding[one]] = self.stop[on]

    def _next_to(self, since: int, goal: int) -> tuple[int, int]:
        """The next departure that goes to a stop, and in how many stops; or else the last one, and 0."""
        if (since, goal) not in self.onward:
            alightings, stops = self.alightings[goal], 0
            for departure in range(since, bisect_right(self.boards, (self.boards[since][0], np.inf))):
                call = self.call[departure]
                at = bisect_right(alightings, call)
                if at < len(alightings) and self.trip[alightings[at]] == self.trip[call]:
                    stops = alightings[at] - call
                    break
            self.onward[since, goal] = departure, stops
        return self.onward[since, goal]

    def _send_off(self, departure: int) -> None:
        call, queue = self.call[departure], sorted(self.waiting.pop(departure))
        free = int(self.room[call] - self.load[call])
        for stops, _, ready_s, one in queue[:free]:
            self.load[call : call + stops] += 1
            self.rides.append((self.riding[one], call, call + stops, self.depart_s[call] - ready_s))
            on, off = self.legs[one][self.leg[one]]
            self.spare_stops[one] -= stops - (off - on)
            if self.leg[one] + 1 < len(self.legs[one]):
                self.ready_s[one] = self.arrive_s[call + stops] + self.change_s[one][self.leg[one]]
                self.leg[one] += 1
                self._come_to_stop(one)
        self.refused[call] = len(queue[free:])
        for *_, one in queue[free:]:
            self.refusals[one] += 1
            self._queue(one, departure + 1)

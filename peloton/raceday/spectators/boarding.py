"""The journeys as they turn out, in vehicles that have only so much room."""

import heapq
from bisect import bisect_left, bisect_right
from collections import defaultdict
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import numpy as np

from peloton.base.arrays import Floats, Ints
from peloton.raceday.spectators.journeys import Chooser, Journeys, Travellers
from peloton.raceday.spectators.walking import walk_s

LOOK_AGAIN_S = 300.0

_LOOK = -1


@dataclass(frozen=True, eq=False)
class Outcome:
    """Who rode in which vehicle, and who was left standing.

    `rides` has rows of traveller, boarding call and alighting call, each after its `waits_s`.

    By traveller: `refusals`, how often a full vehicle left without him, and the stop at which he is
    `stranded`, or -1. By call: the `load` on leaving, and how many were `refused`.
    """

    rides: Ints
    waits_s: Floats
    refusals: Ints
    stranded: Ints
    load: Ints
    refused: Ints


def board(chooser: Chooser, travellers: Travellers, journeys: Journeys) -> Outcome:
    """Send off every vehicle in turn.

    Those who get off soonest board first; among them, those who are changing; then those who came first.
    Whoever is refused, or misses a connection, waits for the next vehicle of any line between the same
    stops. Every `LOOK_AGAIN_S`, those of them who are still there choose the rest of their journeys afresh.
    """
    return _Platforms(chooser, travellers, journeys).run()


class _Leg(NamedTuple):
    """The calls at which to get on and off; then the time to the next leg's stop, and the stops to ride."""

    on: int
    off: int
    change_s: float
    later_stops: int


@dataclass(slots=True, eq=False)
class _Traveller:
    """`ahead` are the legs that are left. He has been at the stop of the first since `ready_s`."""

    number: int
    point: int
    ready_s: float
    ahead: list[_Leg]
    legs_done: int = 0
    stops_done: int = 0
    awaits: int = -1  # a departure


class _Platforms:
    """Who waits for which departure. It holds lists, which a loop reads faster than arrays."""

    def __init__(self, chooser: Chooser, travellers: Travellers, journeys: Journeys) -> None:
        self.chooser, departures = chooser, chooser.departures
        self.call, self.stop = departures.call.tolist(), departures.stop.tolist()
        self.arrive_s, self.depart_s = departures.arrive_s.tolist(), departures.depart_s.tolist()
        self.trip, self.room = departures.trip.tolist(), departures.room
        self.boards = [(self.stop[call], self.depart_s[call]) for call in self.call]
        self.departure_of = {call: departure for departure, call in enumerate(self.call)}
        self.alightings = defaultdict[int, list[int]](list)
        for call in np.flatnonzero(departures.alights).tolist():
            self.alightings[self.stop[call]].append(call)
        self.onward: dict[tuple[int, int], tuple[int, int]] = {}

        riding = np.flatnonzero(journeys.legs[:, 0, 0] >= 0)
        legs = journeys.legs[riding]
        first_m = departures.stops_m[departures.stop[legs[:, 0, 0]]]
        ready_s = travellers.depart_s[riding] + walk_s(travellers.from_m[riding], first_m)
        columns = riding.tolist(), travellers.point[riding].tolist(), ready_s.tolist(), self._planned(legs)
        self.crowd = list(map(_Traveller, *columns))

        self.waiting: dict[
            int, dict[_Traveller, int]
        ] = {}  # by departure, with the stops that each would ride
        self.doubting: dict[float, dict[_Traveller, int]] = {}  # by when they look again, with the legs done
        self.due: list[tuple[float, int]] = []  # the time and the call of a departure, or else `_LOOK`
        self.rides: list[tuple[int, int, int, float]] = []
        self.refusals, self.stranded = [0] * len(travellers.point), np.full(len(travellers.point), -1)
        self.load, self.refused = np.zeros((2, len(self.stop)), np.intp)

    def run(self) -> Outcome:
        for one in self.crowd:
            self._come_to_stop(one)
        while self.due:
            now_s, call = heapq.heappop(self.due)
            if call == _LOOK:
                self._look_again(now_s)
            else:
                self._send_off(call)
        rides, refusals = np.array(self.rides).reshape(-1, 4), np.array(self.refusals, np.intp)
        return Outcome(
            rides[:, :3].astype(np.intp), rides[:, 3], refusals, self.stranded, self.load, self.refused
        )

    def _planned(self, journeys: Ints) -> list[list[_Leg]]:
        stops = self.chooser.departures.stop[journeys]
        changes_s = self.chooser.departures.change_s(stops[:, :, 1], np.roll(stops[:, :, 0], -1, axis=1))
        ridden = np.diff(journeys)[:, :, 0]
        later = ridden.sum(axis=1, keepdims=True) - ridden.cumsum(axis=1)
        taken = journeys[:, :, 0] >= 0
        legs = map(_Leg, *journeys[taken].T.tolist(), changes_s[taken].tolist(), later[taken].tolist())
        return [list(islice(legs, count)) for count in taken.sum(axis=1).tolist()]

    def _come_to_stop(self, one: _Traveller) -> None:
        on = one.ahead[0].on
        if self.depart_s[on] >= one.ready_s:
            self._queue(one, self.departure_of[on])
        else:
            self._queue(one, bisect_left(self.boards, (self.stop[on], one.ready_s)))
        if one.awaits != self.departure_of[on]:
            self._doubt(one, one.ready_s)

    def _queue(self, one: _Traveller, departure: int) -> None:
        """Wait for the first vehicle that will do, from this departure on."""
        on, off, _, later_stops = one.ahead[0]
        most_stops = self.chooser.rules.stops - one.stops_done - later_stops
        while departure < len(self.call) and self.boards[departure][0] == self.stop[on]:
            departure, stops = self._next_to(departure, self.stop[off])
            if 0 < stops <= most_stops:
                if departure not in self.waiting:
                    self.waiting[departure], call = {}, self.call[departure]
                    heapq.heappush(self.due, (self.depart_s[call], call))
                self.waiting[departure][one], one.awaits = stops, departure
                return
            departure += 1
        self.stranded[one.number], one.awaits = self.stop[on], -1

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

    def _send_off(self, call: int) -> None:
        departure, now_s = self.departure_of[call], self.depart_s[call]
        rides = self.waiting.pop(departure)
        queue = sorted(rides, key=lambda one: (rides[one], not one.legs_done, one.ready_s, one.number))
        free = int(self.room[call] - self.load[call])
        for one in queue[:free]:
            off = call + rides[one]
            self.load[call:off] += 1
            self.rides.append((one.number, call, off, now_s - one.ready_s))
            one.ready_s, one.ahead = self.arrive_s[off] + one.ahead[0].change_s, one.ahead[1:]
            one.legs_done, one.stops_done = one.legs_done + 1, one.stops_done + rides[one]
            if one.ahead:
                self._come_to_stop(one)
        self.refused[call] = len(queue[free:])
        for one in queue[free:]:
            self.refusals[one.number] += 1
            self._queue(one, departure + 1)
            self._doubt(one, now_s)

    def _doubt(self, one: _Traveller, since_s: float) -> None:
        if (look_s := (since_s // LOOK_AGAIN_S + 1) * LOOK_AGAIN_S) not in self.doubting:
            self.doubting[look_s] = {}
            heapq.heappush(self.due, (look_s, _LOOK))
        self.doubting[look_s][one] = one.legs_done

    def _look_again(self, now_s: float) -> None:
        """Those who are alike share a search, and those for one viewing point are taken together."""
        alike = defaultdict[tuple[int, int, int, int], list[_Traveller]](list)
        for one, legs_done in self.doubting.pop(now_s).items():
            if one.legs_done == legs_done:
                alike[one.point, self.stop[one.ahead[0].on], legs_done, one.stops_done].append(one)
        kinds = sorted(alike)
        journeys = self._planned(self.chooser.onward(np.array(kinds, np.intp).reshape(-1, 4), now_s))
        for kind, ahead in zip(kinds, journeys, strict=True):
            departure = self.departure_of[ahead[0].on] if ahead else -1
            for one in alike[kind] if ahead else ():
                if (one.awaits, self.stop[one.ahead[0].off]) == (departure, self.stop[ahead[0].off]):
                    one.ahead = ahead
                else:
                    self.waiting.get(one.awaits, {}).pop(one, None)
                    one.ahead, self.stranded[one.number] = ahead, -1
                    self._queue(one, departure)

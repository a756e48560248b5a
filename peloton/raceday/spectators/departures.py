"""The departures that one cargo can take, and the graph of waiting, riding and changing between them."""

from functools import cached_property

import numpy as np

from peloton.base.arrays import Floats, Ints, spread
from peloton.raceday.spectators.transit import Transit
from peloton.raceday.spectators.walking import CHANGE_S, walk_s

_STOP_SPAN_S = 2.0**24  # keeps the times of different stops apart in one sorted array


class Departures:
    """The departures that one cargo can take. A *call* is one vehicle's halt at one stop.

    Departure `d` is the call `call[d]`. They are numbered stop by stop, and at each in order of time.

    `trip`, `stop`, `arrive_s`, `depart_s`, `room` and `alights` are by call.
    """

    def __init__(self, transit: Transit, cargo: str, hub: Ints) -> None:
        calls, self.stops_m, self.hub = transit.calls, transit.stops_m, hub
        self.trip, self.stop = calls["trip"].to_numpy(np.intp), calls["stop"].to_numpy(np.intp)
        self.arrive_s, self.depart_s = calls["arrive_s"].to_numpy(float), calls["depart_s"].to_numpy(float)
        self.room = transit.trips[cargo].to_numpy()[self.trip]
        self.goes_on = (np.diff(self.trip, append=-1) == 0) & (self.room > 0)
        self.alights = calls["alights"].to_numpy(bool) & np.roll(self.goes_on, 1)
        call = np.flatnonzero(self.goes_on & calls["boards"].to_numpy(bool))
        self.call = call[np.lexsort((self.depart_s[call], self.stop[call]))]
        self._keys = self.stop[self.call] * _STOP_SPAN_S + self.depart_s[self.call]
        self._stop_of = np.append(self.stop[self.call], -1)  # by departure, and for one past the last
        served = np.unique(self.stop[self.call])
        self._served = served[np.argsort(hub[served], kind="stable")]  # the stops, hub by hub

    def first_from(self, stops: Ints, ready_s: Floats) -> Ints:
        """The next departure from each stop, or -1."""
        found = np.searchsorted(self._keys, stops * _STOP_SPAN_S + ready_s)
        return np.where(self._stop_of[found] == stops, found, -1)

    def first_in_hubs(self, stops: Ints, ready_s: Floats) -> tuple[Ints, Ints]:
        """The next departure from every stop of each traveller's hub, as pairs of traveller and departure."""
        hubs, sizes = self.hub[stops], np.bincount(self.hub[self._served], minlength=len(self.hub))
        who, member = spread(np.searchsorted(self.hub[self._served], hubs), sizes[hubs])
        others = self._served[member]
        caught = self.first_from(
            others, ready_s[who] + walk_s(self.stops_m[stops[who]], self.stops_m[others])
        )
        return who[caught >= 0], caught[caught >= 0]

    def change_s(self, from_stops: Ints, to_stops: Ints) -> Floats:
        """The time to change vehicles between stops."""
        return CHANGE_S + walk_s(self.stops_m[from_stops], self.stops_m[to_stops])

    @cached_property
    def graph(self) -> tuple[Ints, Ints]:
        """The first arc of each node, and the head of each arc.

        The first nodes are those of waiting for each departure; then come those of riding into each call.
        Every arc leads to a higher node but a change, which starts another leg.
        """
        waits = len(self.call)
        later = np.flatnonzero(np.diff(self.stop[self.call]) == 0)
        through = np.flatnonzero(self.goes_on)
        alighted = np.flatnonzero(self.alights)
        who, caught = self.first_in_hubs(self.stop[alighted], self.arrive_s[alighted] + CHANGE_S)
        tail = np.concatenate([np.arange(waits), later, waits + through, waits + alighted[who]])
        head = np.concatenate([waits + self.call + 1, later + 1, waits + through + 1, caught])
        order = np.argsort(tail, kind="stable")  # of two equal ways the first is taken: board, or stay aboard
        return np.searchsorted(tail[order], np.arange(waits + len(self.trip) + 1)), head[order]

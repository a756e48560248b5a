"""The journey that each traveller chooses by the timetable: the earliest, or the simplest."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from peloton.base.arrays import Floats, Ints
from peloton.base.errors import require_range
from peloton.raceday.spectators.departures import Departures
from peloton.raceday.spectators.search import BRANCH, search, sweep
from peloton.raceday.spectators.walking import walk_s, within

LINE_POINTS, STOP_POINTS = 8, 1  # what the simplest journey has fewest of

# A journey's cost is a whole number, exact in a float, whose digits in these bases are the criteria in turn.
_SECONDS, _STOPS, _LEGS = 2.0**21, 2.0**10, 2.0**4
_BRANCHES, _AT_ONCE = 200_000, 5000
_KEPT_BYTES = 400_000_000  # of the costs to viewing points; any more are swept again when they are needed


@dataclass(frozen=True)
class Rules:
    """How journeys are chosen. `effort` is the most steps, from stop to stop, that one search may try."""

    simplest: bool = False
    walk_m: float = 500.0
    transfers: int = 2
    stops: int = 200
    effort: int = 20_000

    def __post_init__(self) -> None:
        require_range("the longest walk", self.walk_m, 0, 3000, "m")
        require_range("the most transfers", self.transfers, 0, 6)
        require_range("the most stops", self.stops, 1, 1000)
        require_range("the effort", self.effort, 1, 1_000_000)

    def weights(self) -> tuple[float, Floats]:
        """The cost of a second; and by leg, that of boarding and that of a stop."""
        legs = np.ones((self.transfers + 1, 1))
        if not self.simplest:  # the earliest, then the fewest lines, then the fewest stops
            return _LEGS * _STOPS, legs * [_STOPS, 1]
        first_stop, line = _SECONDS, _SECONDS * _STOPS
        weights = legs * [LINE_POINTS * _LEGS * line + line, STOP_POINTS * _LEGS * line]
        weights[0, 1] += first_stop
        return 1.0, weights


@dataclass(frozen=True, eq=False)
class Travellers:
    """Those who want a journey.

    Each sets off at `depart_s` from `from_m`, for the viewing point number `point`.
    """

    from_m: Floats
    depart_s: Floats
    point: Ints


@dataclass(frozen=True, eq=False)
class Journeys:
    """The journeys that travellers have chosen.

    `legs[traveller, leg]` has the calls at which to board and to alight, or -1.

    One who `walks` needs no vehicle. A search was `cut_short` if its effort ran out.
    """

    legs: Ints
    walks: NDArray[np.bool_]
    cut_short: NDArray[np.bool_]


class Chooser:
    """Finds journeys to the viewing points, for the whole crowd and then for those who are refused."""

    def __init__(self, departures: Departures, points_m: Floats, rules: Rules) -> None:
        self.departures, self.rules, self._points_m = departures, rules, points_m
        self._second, self._weights = rules.weights()
        self._graph = (*departures.graph, len(departures.call))
        self._shape = (2, len(self._weights), len(departures.call) + len(departures.trip))
        self._toward = lru_cache(max(_KEPT_BYTES // (8 * math.prod(self._shape) + 1), 1))(self._swept)
        self._stack, self._path = np.empty(_BRANCHES, BRANCH), np.zeros((len(self._weights), 2), np.intp)

    def journeys(self, travellers: Travellers) -> Journeys:
        """Choose each traveller's journey, as if every vehicle had room."""
        count = len(travellers.point)
        legs, cut_short = np.full((count, *self._path.shape), -1), np.zeros(count, bool)
        apart_m = np.linalg.norm(self._points_m[travellers.point] - travellers.from_m, axis=1)
        walks = apart_m <= self.rules.walk_m
        for point in np.unique(travellers.point[~walks]).tolist():
            bound = np.flatnonzero((travellers.point == point) & ~walks)
            for some in np.split(bound, range(_AT_ONCE, len(bound), _AT_ONCE)) if self._toward(point) else ():
                for one, entries in zip(some, self._entries(travellers, some), strict=True):
                    cut_short[one] = not self._search(point, entries, self.rules.stops, legs[one])
        return Journeys(legs, walks, cut_short)

    def onward(self, waiting: Ints, now_s: float) -> Ints:
        """The legs of the best journeys that are left, from anywhere in a hub, as in `Journeys`.

        `waiting` has rows of a viewing point, a stop, and the legs and the stops that have been ridden.
        """
        legs = np.full((len(waiting), *self._path.shape), -1)
        who, caught = self.departures.first_in_hubs(waiting[:, 1], np.full(len(waiting), now_s))
        first = np.searchsorted(who, np.arange(len(waiting) + 1)).tolist()
        for one, (point, _, legs_done, stops_done) in enumerate(waiting.tolist()):
            entries = caught[first[one] : first[one + 1]]
            self._search(point, entries, self.rules.stops - stops_done, legs[one, legs_done:])
        return legs

    def _search(self, point: int, entries: Ints, most_stops: int, legs: Ints) -> bool:
        """For the last so many legs as `legs` has rows."""
        if not (swept := self._toward(point)):
            return True
        finish, to_go, stops_to_go = swept
        left = slice(-len(legs), None)
        costs = self._weights[left], finish, to_go[left], stops_to_go[left]
        return search(
            *self._graph, *costs, entries, most_stops, self.rules.effort, self._stack, self._path, legs
        )

    def _swept(self, point: int) -> tuple[Floats, Floats, Floats] | None:
        """By node, the cost of finishing there; and by leg too, the cost and the stops to go."""
        departures, point_m = self.departures, self._points_m[point]
        covers = np.linalg.norm(departures.stops_m - point_m, axis=1) <= self.rules.walk_m
        onward_s = np.where(covers, walk_s(departures.stops_m, point_m), np.inf)
        there_s = np.where(departures.alights, departures.arrive_s + onward_s[departures.stop], np.inf)
        if np.isinf(there_s).all():
            return None
        finish = np.append(np.full(len(departures.call), np.inf), self._second * there_s)
        to_go, stops_to_go = np.empty(self._shape)
        sweep(*self._graph, self._weights, finish, to_go)
        by_stops = np.ones_like(self._weights) * [0, 1]
        sweep(*self._graph, by_stops, np.where(finish < np.inf, 0, finish), stops_to_go)
        return finish, to_go, stops_to_go

    def _entries(self, travellers: Travellers, some: Ints) -> list[Ints]:
        """For each of some travellers, the first departure that he can catch at each stop within a walk."""
        from_m, stops_m = travellers.from_m[some], self.departures.stops_m
        who, stop = within(from_m, stops_m, self.rules.walk_m)
        ready_s = travellers.depart_s[some[who]] + walk_s(from_m[who], stops_m[stop])
        caught = self.departures.first_from(stop, ready_s)
        return np.split(caught[caught >= 0], np.searchsorted(who[caught >= 0], np.arange(1, len(some))))

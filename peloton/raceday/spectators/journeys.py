"""The journey that each traveller chooses by the timetable: the earliest, or the simplest."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from peloton.base.errors import require_range
from peloton.base.geodesy import Floats
from peloton.formats.gtfs import Ints
from peloton.raceday.spectators.departures import Departures
from peloton.raceday.spectators.search import BRANCH, search, sweep
from peloton.raceday.spectators.walking import walk_s, within

LINE_POINTS, STOP_POINTS = 8, 1  # what the simplest journey has fewest of

# A journey's cost is a whole number, exact in a float, whose digits in these bases are the criteria in turn.
_SECONDS, _STOPS, _LEGS = 2.0**21, 2.0**10, 2.0**4
_BRANCHES, _AT_ONCE = 200_000, 5000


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
    """Each sets off at `depart_s` from `from_m`, for the viewing point number `point`."""

    from_m: Floats
    depart_s: Floats
    point: Ints


@dataclass(frozen=True, eq=False)
class Journeys:
    """`legs[traveller, leg]` has the calls at which to board and to alight, or -1.

    One who `walks` needs no vehicle. A search was `cut_short` if its effort ran out.
    """

    legs: Ints
    walks: NDArray[np.bool_]
    cut_short: NDArray[np.bool_]


def choose_journeys(
    departures: Departures, travellers: Travellers, points_m: Floats, rules: Rules
) -> Journeys:
    count, waits = len(travellers.point), len(departures.call)
    legs, cut_short = np.full((count, rules.transfers + 1, 2), -1), np.zeros(count, bool)
    walks = np.linalg.norm(points_m[travellers.point] - travellers.from_m, axis=1) <= rules.walk_m
    second, weights = rules.weights()
    graph, stack, path = (
        (*departures.graph, waits),
        np.empty(_BRANCHES, BRANCH),
        np.zeros(legs.shape[1:], np.intp),
    )
    to_go, stops_to_go = np.empty((2, len(weights), waits + len(departures.trip)))
    for point in np.unique(travellers.point[~walks]):
        finish = np.append(np.full(waits, np.inf), second * _arrivals_s(departures, points_m[point], rules))
        if np.isinf(finish).all():
            continue
        sweep(*graph, weights, finish, to_go)
        sweep(*graph, np.ones_like(weights) * [0, 1], np.where(finish < np.inf, 0, finish), stops_to_go)
        costs, limits = (weights, finish, to_go, stops_to_go), (rules.stops, rules.effort)
        bound = np.flatnonzero((travellers.point == point) & ~walks)
        for some in np.split(bound, range(_AT_ONCE, len(bound), _AT_ONCE)):
            for one, entries in zip(some, _entries(departures, travellers, some, rules), strict=True):
                cut_short[one] = not search(*graph, *costs, entries, *limits, stack, path, legs[one])
    return Journeys(legs, walks, cut_short)


def _arrivals_s(departures: Departures, point_m: Floats, rules: Rules) -> Floats:
    """When someone who gets off at each call is at the viewing point."""
    covers = np.linalg.norm(departures.stops_m - point_m, axis=1) <= rules.walk_m
    onward_s = np.where(covers, walk_s(departures.stops_m, point_m), np.inf)
    return np.where(departures.alights, departures.arrive_s + onward_s[departures.stop], np.inf)


def _entries(departures: Departures, travellers: Travellers, some: Ints, rules: Rules) -> list[Ints]:
    """For each of some travellers, the first departure that he can catch at each stop within a walk."""
    who, stop = within(travellers.from_m[some], departures.stops_m, rules.walk_m)
    ready_s = travellers.depart_s[some[who]] + walk_s(travellers.from_m[some[who]], departures.stops_m[stop])
    caught = departures.first_from(stop, ready_s)
    return np.split(caught[caught >= 0], np.searchsorted(who[caught >= 0], np.arange(1, len(some))))

import math

import numpy as np
import pytest

from peloton.raceday.spectators.departures import Departures
from peloton.raceday.spectators.journeys import Chooser, Rules, Travellers
from peloton.raceday.spectators.walking import find_hubs


def walk_s(a, b):
    return math.ceil(math.dist(a, b) / 1.1)


def random_town(network, draw):
    """Pairs of stops round six corners, with lines that loop, overtake, and refuse some stops or mail."""
    corners_m = draw.uniform(0, 5000, (6, 2))
    stops_m = np.repeat(corners_m, 2, axis=0) + draw.uniform(-90, 90, (12, 2))
    trips = []
    for _ in range(7):
        stops = draw.integers(12, size=draw.integers(2, 7))
        for _ in range(3):
            times_s = 60 * (draw.integers(90) + np.cumsum(draw.integers(0, 6, len(stops))))
            trips.append(list(zip(stops, times_s, strict=True)))
    transit = network(stops_m, trips, people=50, mail=(draw.random(len(trips)) < 0.8) * 5)
    transit.calls[["boards", "alights"]] = draw.random((len(transit.calls), 2)) < 0.93
    return transit


def every_journey(transit, cargo, hub, from_m, depart_s, point_m, rules):
    """Each sequence of rides that the rules allow, with its time of arrival, by trying them all."""
    calls, at_m, room = list(transit.calls.itertuples()), transit.stops_m, list(transit.trips[cargo])

    def onward(legs, ready_s):
        for on in calls:
            if not (room[on.trip] and on.boards and on.depart_s >= ready_s.get(on.stop, math.inf)):
                continue
            for off in calls[on.Index + 1 :]:
                longer = (*legs, (on.Index, off.Index))
                if off.trip != on.trip or sum(b - a for a, b in longer) > rules.stops:
                    break
                if off.alights and math.dist(at_m[off.stop], point_m) <= rules.walk_m:
                    yield longer, off.arrive_s + walk_s(at_m[off.stop], point_m)
                if off.alights and len(longer) <= rules.transfers:
                    near = np.flatnonzero(hub == hub[off.stop])
                    yield from onward(
                        longer, {s: off.arrive_s + 60 + walk_s(at_m[off.stop], at_m[s]) for s in near}
                    )

    near = [stop for stop, stop_m in enumerate(at_m) if math.dist(from_m, stop_m) <= rules.walk_m]
    return dict(onward((), {stop: depart_s + walk_s(from_m, at_m[stop]) for stop in near}))


def merit(legs, arrive_s, simplest):
    stops = [off - on for on, off in legs]
    if simplest:
        return 8 * len(legs) + sum(stops), len(legs), stops[0], arrive_s
    return arrive_s, len(legs), sum(stops)


def chosen(transit, rules, from_m, point_m):
    departures = Departures(transit, "people", transit.hubs(rules.walk_m))
    one = Travellers(np.array([from_m], float), np.zeros(1), np.zeros(1, int))
    journeys = Chooser(departures, np.array([point_m], float), rules).journeys(one)
    return [departures.trip[on] for on, _ in journeys.legs[0] if on >= 0], journeys.cut_short[0]


@pytest.mark.parametrize("simplest", [False, True])
def test_the_chosen_journey_is_the_best_of_all_that_brute_force_finds(network, simplest):
    changes = without_route = 0
    for seed in range(60):
        draw = np.random.default_rng(seed)
        transit, cargo = random_town(network, draw), ("people", "mail")[seed % 2]
        rules = Rules(simplest, transfers=(2, 0, 3, 1, 2)[seed % 5], stops=(200, 3, 5)[seed % 3])
        hub, points_m = transit.hubs(rules.walk_m), transit.stops_m[[0, 2, 4]] + 130
        from_m = transit.stops_m[draw.integers(12, size=12)]
        crowd = Travellers(from_m, 60.0 * draw.integers(40, size=12), draw.integers(3, size=12))
        journeys = Chooser(Departures(transit, cargo, hub), points_m, rules).journeys(crowd)
        assert not journeys.cut_short.any()
        for one in np.flatnonzero(~journeys.walks):
            trip = from_m[one], crowd.depart_s[one], points_m[crowd.point[one]]
            every = every_journey(transit, cargo, hub, *trip, rules)
            legs = tuple((on, off) for on, off in journeys.legs[one].tolist() if on >= 0)
            assert bool(legs) == bool(every)
            if legs:
                assert merit(legs, every[legs], simplest) == min(
                    merit(*way, simplest) for way in every.items()
                )
            changes, without_route = changes + (len(legs) > 1), without_route + (not legs)
    assert changes > 20 and without_route > 20


AVENUE_M = [(1000 * stop, 0) for stop in range(13)]


def slow_bus(stops):
    return [*((stop, 600 * stop) for stop in range(stops)), (12, 9000)]


@pytest.mark.parametrize(("stops", "trips"), [(10, [0]), (11, [1, 2])])
def test_a_line_is_worth_eight_stops_and_a_tie_goes_to_fewer_transfers(network, stops, trips):
    transit = network(AVENUE_M, [slow_bus(stops), [(0, 0), (11, 100)], [(11, 300), (12, 400)]])
    assert chosen(transit, Rules(simplest=True), (0, 0), (12_000, 0))[0] == trips
    assert chosen(transit, Rules(), (0, 0), (12_000, 0))[0] == [1, 2]


def test_a_tie_then_goes_to_the_lighter_first_leg(network):
    heavy = [[(0, 0), (1, 50), (2, 100)], [(2, 200), (12, 300)]]
    light = [[(0, 500), (3, 600)], [(3, 700), (4, 800), (12, 900)]]
    assert chosen(network(AVENUE_M, heavy + light), Rules(simplest=True), (0, 0), (12_000, 0))[0] == [2, 3]


def test_a_search_gives_up_when_its_effort_is_spent_and_says_so(network):
    transit = network(AVENUE_M, [slow_bus(10)])
    assert chosen(transit, Rules(effort=5), (0, 0), (12_000, 0)) == ([], True)
    assert chosen(transit, Rules(effort=15), (0, 0), (12_000, 0)) == ([0], False)


def test_a_row_of_near_stops_does_not_become_one_hub():
    stops_m = np.array([(150.0 * stop, 0) for stop in range(6)])
    assert find_hubs(stops_m, np.array([1, 9, 1, 1, 5, 1]), 500).tolist() == [1, 1, 1, 4, 4, 4]

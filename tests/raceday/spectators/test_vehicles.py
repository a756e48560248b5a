import numpy as np
import pytest

from peloton.raceday.spectators.boarding import board
from peloton.raceday.spectators.delays import delayed
from peloton.raceday.spectators.departures import Departures
from peloton.raceday.spectators.journeys import Chooser, Rules, Travellers

AVENUE_M = np.array([(1000.0 * stop, 0) for stop in range(6)])


def travel(transit, crowd, rules=None):
    """`crowd` has the stop, time and goal of each."""
    rules, (stop, depart_s, goal) = rules or Rules(), np.array(crowd).T
    departures = Departures(transit, "people", transit.hubs(rules.walk_m))
    travellers = Travellers(transit.stops_m[stop], depart_s.astype(float), goal)
    chooser = Chooser(departures, transit.stops_m, rules)
    journeys = chooser.journeys(travellers)
    return board(chooser, travellers, journeys), journeys


def test_nearer_stops_board_first_and_then_those_who_change(network):
    buses = [[(1, s), (2, s + 50), (3, s + 100)] for s in (1000, 2000, 3000)]
    transit = network(AVENUE_M, [[(0, 500), (1, 600)], *buses], capacity=1)
    first_there, changing, near, last_there = (1, 0, 3), (0, 0, 3), (1, 900, 2), (1, 950, 3)
    outcome, _ = travel(transit, [first_there, changing, near, last_there])
    by_vehicle = np.argsort(outcome.rides[:, 1])
    assert outcome.rides[by_vehicle, 0].tolist() == [1, 2, 1, 0]
    assert outcome.refusals.tolist() == [2, 1, 0, 3]
    assert outcome.stranded.tolist() == [-1, -1, -1, 1]
    assert outcome.waits_s[by_vehicle].tolist() == [500, 100, 2000 - 660, 3000]


def test_a_place_is_free_again_when_someone_gets_off(network):
    transit = network(AVENUE_M, [[(0, 0), (1, 100), (2, 200), (3, 300)]], capacity=1)
    outcome, _ = travel(transit, [(0, 0, 2), (1, 0, 2), (2, 0, 3)])
    assert outcome.stranded.tolist() == [-1, 1, -1]
    assert outcome.load.tolist() == [1, 1, 1, 0]


@pytest.mark.parametrize(("most_stops", "stranded"), [(2, -1), (1, 0)])
def test_one_who_is_refused_takes_another_line_within_his_limit(network, most_stops, stranded):
    trips = [[(0, 0), (2, 100)], [(0, 200), (4, 300)], [(0, 400), (1, 500), (2, 600)]]
    outcome, _ = travel(network(AVENUE_M, trips, capacity=1), [(0, 0, 2)] * 2, Rules(stops=most_stops))
    assert outcome.stranded.tolist() == [-1, stranded]


@pytest.mark.parametrize(("transfers", "trips"), [(1, [1, 2]), (0, [3])])
def test_one_who_is_refused_finds_another_way_from_his_hub(network, transfers, trips):
    """The next direct bus is hours away. One from across the square connects with a third."""
    ways = [[(0, 0), (3, 300)], [(6, 600), (1, 700)], [(1, 900), (3, 1000)], [(0, 9000), (3, 9300)]]
    transit = network([*AVENUE_M, (0, 100)], ways, capacity=1)
    outcome, _ = travel(transit, [(0, 0, 3)] * 2, Rules(transfers=transfers))
    assert transit.calls["trip"][outcome.rides[:, 1]].tolist() == [0, *trips]
    assert outcome.stranded.tolist() == [-1, -1]


def test_one_who_misses_the_last_connection_goes_round(network):
    first = [[(0, s), (1, s + 100)] for s in (0, 200)]
    ways = [*first, [(1, 200), (3, 300)], [(1, 700), (2, 800)], [(2, 900), (3, 1000)]]
    transit = network(AVENUE_M, ways, capacity=1)
    outcome, _ = travel(transit, [(0, 0, 3)] * 2)
    second = outcome.rides[outcome.rides[:, 0] == 1]
    assert transit.calls["trip"][second[:, 1]].tolist() == [1, 3, 4] and outcome.stranded[1] == -1
    assert travel(transit, [(0, 0, 3)] * 2, Rules(transfers=1))[0].stranded[1] == 1


@pytest.mark.parametrize("seed", range(8))
def test_no_vehicle_is_overfull_and_nobody_is_lost_or_in_two_places(network, seed):
    draw = np.random.default_rng(seed)
    lines = [draw.permutation(6)[:3] for _ in range(5)]
    trips = [
        list(zip(line, s + np.arange(3) * 200, strict=True))
        for line in lines
        for s in draw.integers(9000, size=8)
    ]
    transit = network(AVENUE_M, trips, capacity=4)
    crowd = draw.integers([6, 3000, 6], size=(300, 3))
    outcome, journeys = travel(transit, crowd)
    stop, time_s = transit.calls["stop"].to_numpy(), transit.calls["depart_s"].to_numpy()
    load, (at, ready_s, goal) = np.zeros(len(stop), int), crowd.T.copy()
    for one, on, off in outcome.rides:
        assert stop[on] == at[one] and time_s[on] >= ready_s[one]
        at[one], ready_s[one] = stop[off], time_s[off] + 60
        load[on:off] += 1
    assert np.bincount(outcome.rides[:, 0]).max() <= 3
    assert load.tolist() == outcome.load.tolist() and load.max() == 4
    assert (load[outcome.refused > 0] == 4).all() and outcome.refused.sum() == outcome.refusals.sum() > 0
    no_route = (journeys.legs[:, 0, 0] < 0) & ~journeys.walks
    assert (np.sum([at == goal, outcome.stranded == at, no_route], axis=0) == 1).all()


def across(transit, *windows_s):
    """Delay it by a course that crosses the avenue at 1.5 km, once for each window."""
    lap_m = [(1500.0, north_m) for north_m in range(-190, 200, 20)]
    closes_s, opens_s = np.repeat(windows_s, len(lap_m), axis=0).T
    return delayed(transit, np.array(lap_m * len(windows_s)), closes_s, opens_s)


def test_a_bus_waits_at_the_closure_and_a_train_does_not(network):
    trips = [[(stop, s + 100 * stop) for stop in range(4)] for s in (0, 1000, 2000, 1000)]
    day = across(network(AVENUE_M, trips, mode=["bus", "bus", "bus", "rail"]), (1100, 1750))
    assert day.trips["delay_s"].tolist() == pytest.approx([0, 600, 0, 0], abs=3)
    assert day.calls["arrive_s"][4:8].tolist() == pytest.approx([1000, 1100, 1800, 1900], abs=3)


def test_a_bus_is_held_where_its_shape_meets_the_course(network):
    """`round` avoids the course. `loop` crosses it only on the way back, and `other` misses its stops."""
    bypass = [(1000, 0), (1000, 900), (2000, 900), (2000, 0)]
    shapes_m = {"round": bypass, "loop": [*bypass, (1000, 0)], "other": [(1000, 900), (2000, 900)]}
    trips = [[(1, 1000), (2, 1200)], [(1, 1000), (2, 1200), (1, 1400)], [(1, 1000), (2, 1200)]]
    day = across(network(AVENUE_M, trips, shapes_m=shapes_m, shape=list(shapes_m)), (0, 2000))
    assert day.calls["arrive_s"].tolist() == pytest.approx([1000, 1200, 1000, 1200, 2100, 1000, 2100], abs=5)


def test_a_circuit_holds_a_bus_until_there_is_a_gap_between_laps(network):
    transit = network(AVENUE_M, [[(1, 0), (2, 100)]])
    day = across(transit, (0, 500), (400, 950), (1200, 1700))
    assert day.trips["delay_s"][0] == pytest.approx(900, abs=3)

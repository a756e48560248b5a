"""Against queueing theory, and the laws that no car may break."""

from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import csr_array
from scipy.sparse.csgraph import shortest_path

from peloton.raceday.traffic import simulation as stepping
from peloton.raceday.traffic.engine.state import ARRIVED, DRIVING, HEADWAY_S, NO_ROUTE, SPACING_M

ONE_WAY = {"oneway": "yes"}


def lanes(count):
    return {"lanes": str(2 * count)}


def test_a_car_alone_takes_the_routers_time_from_the_middle_of_one_road_to_that_of_another(land_of):
    land = land_of((0, 3, 5, 8, 500), (500, 500 + 400j), (3, 3 + 9j), (5, 5 + 9j), (8, 8 - 9j), (-300, 0))
    journey = land.roadmap.route(*map(tuple, land.degrees([-120, 500 + 150j])), mode="car")
    trip_s, cars = land.drive(0.25, -120, 500 + 150j)
    assert trip_s[0] == pytest.approx(journey.time_s, abs=0.05) == pytest.approx(77 + 5, abs=0.1)
    assert cars["driven_m"][0] == pytest.approx(770, abs=0.5)


def test_a_goal_on_the_same_road_is_driven_to_directly_or_round_the_block(land_of):
    _, cars = land_of((0, 400), (400, 800)).drive([0, 0], [100, 300], [300, 100])
    assert cars["driven_m"] == pytest.approx([200, 200], abs=0.5)
    block = land_of((0, 400, ONE_WAY), (400, 400 + 100j, 100j, 0, ONE_WAY))
    assert block.drive(0, 300, 100)[1]["driven_m"] == pytest.approx([800], abs=0.5)


@pytest.mark.parametrize("count", [1, 2, 3])
def test_a_crowd_drains_at_the_capacity_of_the_lanes(land_of, count):
    land = land_of((0, 300, lanes(count)), (300, 302, lanes(count)), (302, 600, lanes(count)))
    trip_s, _ = land.drive(np.zeros(200), 100, 500)
    assert np.sort(trip_s) == pytest.approx(40 + np.arange(200) * HEADWAY_S / count, abs=0.05)


def test_random_arrivals_wait_as_in_an_m_d_1_queue(land_of):
    load = 0.7
    depart_s = np.cumsum(np.random.default_rng(1).exponential(HEADWAY_S / load, 3000))
    waits_s = land_of((0, 600), (600, 900)).drive(depart_s, 100, 800)[0] - 70
    lindley_s = [0.0]
    for gap_s in np.diff(depart_s):
        lindley_s.append(max(lindley_s[-1] + HEADWAY_S - gap_s, 0))
    assert waits_s == pytest.approx(lindley_s, abs=0.05)
    pollaczek_khinchine_s = load * HEADWAY_S / (2 * (1 - load))
    assert waits_s.mean() == pytest.approx(pollaczek_khinchine_s, rel=0.15)


def test_an_overloaded_narrowing_delays_cars_as_a_fluid_queue_and_backs_up_the_road(land_of):
    land = land_of((0, 3000, lanes(2)), (3000, 3300), (3300, 3600, lanes(2)))
    simulation, gap_s, count = land.simulation(1.25 * np.arange(600), 100, 3500), 1.25, 600
    simulation.run(290 + gap_s * count)
    edges = simulation.town.edges
    assert edges["cars"][2] == edges["room"][2] == pytest.approx(300 / SPACING_M, abs=1)
    assert edges["cars"][0] + edges["cars"][2] == pytest.approx(count * (1 - gap_s / HEADWAY_S) + 15, abs=3)
    simulation.run()
    cars = simulation.town.cars
    waits_s = cars["arrived_s"] - cars["depart_s"] - 340
    assert waits_s == pytest.approx(np.arange(count) * (HEADWAY_S - gap_s), abs=0.05)


def test_a_queue_holds_up_only_those_who_must_get_past_its_tail(land_of):
    land = land_of((0, 2000), (2000, 2300))
    trip_s, _ = land.drive([0] * 100 + [60, 60], [1900] * 100 + [100, 1500], [2200] * 100 + [600, 1990])
    assert trip_s[-2] == pytest.approx(50, abs=0.05)
    assert trip_s[-1] > 49 + 60


def test_two_full_roads_take_turns_at_a_merge(land_of):
    land = land_of((-500, 0), (-500 + 100j, 0), (0, 100), (100, 600))
    trip_s, _ = land.drive(np.zeros(120), [-250] * 60 + [-250 + 50j] * 60, 500)
    assert trip_s[:60].mean() == pytest.approx(trip_s[60:].mean(), rel=0.1)


def test_a_car_at_the_kerb_is_let_into_a_jam(land_of):
    land = land_of((-2000, 0, lanes(2)), (0, 100), (100, 600))
    trip_s, _ = land.drive([0] * 300 + [100], [-300] * 300 + [50], 500)
    assert 45 + 15 < trip_s[-1] < 45 + 40


def test_a_full_ring_keeps_turning_and_would_otherwise_lock(land_of, monkeypatch):
    corners = [0, 30, 30 + 30j, 30j]
    sides = list(zip(corners, np.roll(corners, -1).tolist(), strict=True))
    land, middles = land_of(*((*side, ONE_WAY) for side in sides)), np.mean(sides, axis=1)
    trips = np.zeros(80), np.tile(middles, 20), np.tile(np.roll(middles, 1), 20)
    assert (land.drive(*trips)[1]["status"] == ARRIVED).all()
    monkeypatch.setattr(stepping, "unlock", lambda town, blocked: None)
    locked = land.simulation(*trips)
    locked.run(1000)
    assert not (locked.town.cars["status"] == ARRIVED).any()


def test_drivers_take_a_longer_road_when_the_short_one_jams(land_of):
    land = land_of((-500, 0, lanes(3)), (0, 1000), (0, 500 + 600j, 1000, lanes(3)), (1000, 1500, lanes(3)))
    trip_s, cars = land.drive(np.arange(900), -300, 1300)
    round_about = cars["driven_m"] > 1700
    assert not round_about[:60].any()
    assert 0.3 < round_about.mean() < 0.8
    assert trip_s.mean() < 160 + 450 / 2  # the short road alone would add 450 s


def test_a_car_with_no_way_is_counted_and_holds_nobody_up(land_of):
    land = land_of((0, 500), (500, 1000), (1000, 1500))
    land.roadmap.close(tuple(land.degrees(750)))
    trip_s, cars = land.drive([0, 0, 0], [100, 100, 9000], [1400, 400, 100])
    assert cars["status"].tolist() == [NO_ROUTE, ARRIVED, NO_ROUTE]
    assert trip_s[1] == pytest.approx(30, abs=0.05)


@settings(max_examples=6, deadline=None, derandomize=True, database=None)
@given(st.integers(0, 10**6))
def test_in_a_crowded_town_every_car_with_a_way_arrives_within_the_room_and_without_a_jump(land_of, seed):
    random = np.random.default_rng(seed)
    nodes = 40 * (np.arange(4)[:, None] + 1j * np.arange(4))
    links = [(a, b) for rows in (nodes, nodes.T) for row in rows.tolist() for a, b in pairwise(row)]
    kinds = [{}, {}, ONE_WAY, {"oneway": "-1"}, lanes(2)]
    land = land_of(*((*link, kinds[random.integers(5)]) for link in links))
    start, end = random.uniform(0, 120, (2, 400, 2)) @ [1, 1j]
    simulation, network = land.simulation(random.uniform(0, 60, 400), start, end), land.roadmap.network
    cars, edges = simulation.town.cars, simulation.town.edges
    driven, circling = [[] for _ in cars], []
    while not simulation.over and simulation.now_s < 5000:
        before = cars.copy()
        simulation.step()
        assert (edges["cars"] <= edges["room"]).all()
        assert edges["cars"].sum() == np.sum(cars["status"] == DRIVING)
        moved = (before["status"] == DRIVING) & (cars["edge"] != before["edge"])
        assert (network.head[before["edge"][moved]] == network.tail[cars["edge"][moved]]).all()
        for car in np.flatnonzero(moved & (cars["status"] == DRIVING) & (cars["park_s"] == np.inf)):
            driven[car].append(before["edge"][car])
            circling += [car] * (cars["edge"][car] in driven[car])
        assert (cars["entered_s"][moved] >= before["end_s"][moved]).all()
    assert simulation.over and not circling
    turns = simulation.town.turns[np.isfinite(simulation.town.turns["time_s"])]
    turns = turns[edges["drivable"][turns["before"]] & edges["drivable"][turns["after"]]]
    size = (len(edges), len(edges))  # one-way streets may cut some roads off
    hops = shortest_path(csr_array((np.ones(len(turns)), (turns["before"], turns["after"])), size))
    linked = np.isfinite(hops).reshape(len(edges) // 2, 2, -1, 2).any(axis=(1, 3))
    apart = cars[cars["start_road"] != cars["goal_road"]]
    assert np.array_equal(apart["status"] == ARRIVED, linked[apart["start_road"], apart["goal_road"]])
    simulation.close_hour()
    lost_s = cars["arrived_s"] - cars["depart_s"] - cars["driven_s"]
    assert sum(hour.delay_s.sum() for hour in simulation.hours) == pytest.approx(np.nansum(lost_s))


@pytest.fixture
def told(land_of):
    """How far a car drives round a triangle, given the waits that it is told of on its two other sides."""
    land = land_of((-3000, 0), (0, 3000), (3000, 3000j), (-3000, 3000j), (3000j, 4000j))
    road_after = land.roadmap.network.graph.head // 2

    def drive(news):
        simulation = land.simulation(0, 10, 3500j)
        cars, update = simulation.town.cars, simulation.news.update

        def tell(town, _):
            near_s, far_s = news(simulation.now_s, cars["edge"][0])
            update(town, near_s * (road_after == 2) + far_s * (road_after == 3))

        simulation.news.update = tell
        simulation.run(20_000)
        assert cars["status"][0] == ARRIVED
        return cars["driven_m"][0]

    return drive


NEAR_M, TURNED_BACK_M = 2990 + 4243 + 500, 2990 + 6000 + 4243 + 500


def test_a_driver_turns_back_for_a_real_gain_and_not_for_a_small_one(told):
    assert told(lambda now_s, _: (650.0 * (now_s > 100), 0.0)) == pytest.approx(NEAR_M, abs=5)
    assert told(lambda now_s, _: (900.0 * (now_s > 100), 0.0)) == pytest.approx(TURNED_BACK_M, abs=5)


def test_a_driver_whom_the_news_sends_to_and_fro_drives_no_road_twice(told):
    def mislead(_, edge):
        """Whichever side he makes for is said to be blocked."""
        return (5000.0, 0.0) if edge in (0, 2) else (0.0, 5000.0)

    assert told(mislead) <= 12_000 + 4243 + 500

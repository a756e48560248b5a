"""The race runs east at 10 m/s from 0 to 9 km. Its roads shut 100 s before it and open 50 s after."""

import numpy as np
import pytest

from peloton.course.footprint import Footprint
from peloton.course.passing import Passing
from peloton.formats.geo.osm_buildings import PREMISES
from peloton.maps.trace import Trace
from peloton.raceday.rolling_closure import RollingClosure
from peloton.raceday.traffic.day import Traffic
from peloton.raceday.traffic.demand import draw_trips, trips_on
from peloton.raceday.traffic.simulation import Simulation

COURSE = [(1000 * km, 1000 * km + 1000, {"name": "Course"}) for km in range(9)]
CROSSING = [(5000 - 500j, 5000, {"name": "South Street"}), (5000, 5000 + 500j)]
SOUTH, NORTH = 5000 - 300j, 5000 + 300j


def closure_on(land, before_s=100, start_s=0):
    trace = Trace.along(land.roadmap.network, 2 * np.arange(9), 0, 1000)
    times_s = start_s + np.array([0, 900.0])
    passing = Passing(np.array([0, 9000.0]), times_s, times_s)
    at_m = trace.distance_m
    return RollingClosure(land.roadmap.network, Footprint(trace, at_m[:-1], at_m[1:]), passing, before_s, 50)


def test_a_car_crosses_before_or_after_the_race_and_waits_in_between(land_of):
    land = land_of(*COURSE, *CROSSING)
    trip_s, _ = land.drive([360, 380, 500, 530], SOUTH, NORTH, closure_on(land))
    assert trip_s == pytest.approx([60, 580 - 380, 582 - 500, 60], abs=1.1)


def test_a_car_takes_a_bridge_if_that_is_quicker_than_the_wait(land_of):
    bridge = (5000 - 500j, 5300 - 500j, 5300 + 500j, 5000 + 500j, {"bridge": "yes"})
    land = land_of(*COURSE, *CROSSING, bridge)
    trip_s, cars = land.drive([130, 490], SOUTH, NORTH, closure_on(land, before_s=400))
    assert cars["driven_m"] == pytest.approx([2000, 600], abs=1)
    assert trip_s[0] < 580 - 130


def test_no_car_enters_a_shut_road_and_one_behind_the_race_never_passes_it(land_of):
    land = land_of(*COURSE, *CROSSING)
    closure, random = closure_on(land, start_s=600), np.random.default_rng(1)
    simulation = land.simulation(random.uniform(0, 1500, 200), *random.uniform(0, 9000, (2, 200)), closure)
    while not simulation.over:
        simulation.step()
        cars = simulation.town.cars[simulation.town.cars["driven_m"] > 0]
        roads = closure.roads[cars["edge"][cars["edge"] < 18] // 2]
        entered_s = cars["entered_s"][cars["edge"] < 18]
        assert not ((entered_s > roads["closes_s"] + 0.01) & (entered_s < roads["opens_s"] - 0.01)).any()
    assert not np.isnan(simulation.town.cars["arrived_s"]).any()


def test_a_wait_is_reported_on_its_street_and_shared_between_its_hours(land_of):
    land = land_of(*COURSE, *CROSSING)
    trips = land.trips([3520, 9000], SOUTH, NORTH)
    day = Traffic.of(Simulation(land.roadmap, land.roadmap.kerb(), trips, closure_on(land, start_s=3100)))
    assert (day.cars, day.arrived, day.no_route) == (2, 2, 0)
    assert day.trips["delay_s"].tolist() == pytest.approx([100, 0], abs=1.1)
    assert day.mean_delay_s == pytest.approx(50, abs=0.6)
    rows = day.roads[day.roads["road"] == "South Street"]
    assert rows.index[0] == 0
    assert (rows["hour"].tolist(), rows["cars"].tolist()) == ([0, 1, 2], [1, 0, 1])
    assert rows["delay_s"].tolist() == pytest.approx([50, 50, 0], abs=1.1)
    assert rows["longest_s"].max() == pytest.approx(100, abs=1.1)
    assert rows["delay_without_race_s"].sum() == pytest.approx(0, abs=1e-6)


def test_drawn_trips_run_between_homes_and_jobs_evenly_over_two_hours(land_of):
    land = land_of(*COURSE)
    premises = np.array([(*land.degrees(500 + 20j), 900, 0), (*land.degrees(8500 - 20j), 0, 9000)], PREMISES)
    trips = draw_trips(land.roadmap.kerb(), 400, 1, premises)
    homes, jobs = (
        np.concatenate([a[::2], b[1::2]]) for a, b in ((trips.start, trips.end), (trips.end, trips.start))
    )
    assert np.mean(homes[:, 1] < land.degrees(1000)[1]) > 0.95
    assert np.mean(jobs[:, 1] > land.degrees(8000)[1]) > 0.95
    assert np.diff(trips.depart_s) == pytest.approx(18)
    assert np.array_equal(trips.end, draw_trips(land.roadmap.kerb(), 400, 1, premises).end)


@pytest.mark.parametrize(
    ("before_s", "period_s", "words"), [(100, 7200, "2:00:00"), (9850, 10_800, "3:00:00")]
)
def test_for_the_whole_race_trips_span_the_closure_and_at_least_two_hours(land_of, before_s, period_s, words):
    land = land_of(*COURSE)
    wanted = land.roadmap.kerb(), land.roadmap, 100, None, 1, closure_on(land, before_s)
    assert trips_on(*wanted).depart_s == pytest.approx(72 * np.arange(100))
    trips = trips_on(*wanted, whole_race=True)
    assert trips.depart_s == pytest.approx(np.arange(100) * period_s / 100 - before_s, abs=0.1)
    assert f"over {words}" in trips.notes[0]


def test_a_car_that_comes_back_to_a_street_counts_once(land_of):
    between = [(100 * at, 100 * at + 100, {"name": f"Street {at}"}) for at in range(1, 30)]
    land = land_of((0, 100, {"name": "High Street"}), *between, (3000, 3100, {"name": "High Street"}))
    day = Traffic.of(Simulation(land.roadmap, land.roadmap.kerb(), land.trips([0, 10, 20], 50, 3050), None))
    assert set(day.roads["cars"]) == {3}

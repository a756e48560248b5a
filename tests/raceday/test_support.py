from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from peloton.course.course import Mark
from peloton.course.detour.closures import closed_road
from peloton.course.passing import Passing
from peloton.formats.racing.closure_text import parse_closure
from peloton.maps.locate import find_place, find_spot
from peloton.maps.modes import Mode
from peloton.raceday.clocks import USUAL_START, DayClock
from peloton.raceday.rolling_closure import RollingClosure
from peloton.raceday.support.plan import plan_support, share_stops

from .gridtown import BLOCK_M, blocks, course_through, line_of, place, town

FIRST_MPS, LAST_MPS, BEFORE_S, AFTER_S = 7.0, 6.5, 120.0, 30.0
CAR_MPS = 60 / 3.6


@pytest.fixture(scope="module")
def races():
    """One lap and three laps of the loop, each with its closure."""
    roadmap = town()
    courses = {laps: course_through(roadmap, laps=laps) for laps in (1, 3)}
    passing = Passing.steady(25_000, FIRST_MPS, LAST_MPS)
    return {n: (c, RollingClosure.of(roadmap, c, passing, BEFORE_S, AFTER_S)) for n, c in courses.items()}


def planned(race, base, stops_m, cars=1, close=()):
    course, rolling = race
    prepared = course.surroundings.roadmap.prepared
    closures = [closed_road(parse_closure(text), course, rolling.footprint, USUAL_START) for text in close]
    spot, stops = (
        find_spot(prepared, find_place(prepared, place(*base)), Mode.CAR),
        [Mark("", m) for m in stops_m],
    )
    return plan_support(course, rolling, spot, stops, DayClock(), cars=cars, closures=closures)


def replay(course, car):
    """From positions and times alone: the moments at which a moving car is on a closed part of the course."""
    at, time_s = blocks(car.track[:, 0], car.track[:, 1]) * BLOCK_M, car.track[:, 2]
    road, course_m = line_of(course) * BLOCK_M, course.grid.distance_m
    closes_s, opens_s = course_m / FIRST_MPS - BEFORE_S, course_m / LAST_MPS + AFTER_S
    offences = []
    for (start, from_s), (end, to_s) in pairwise(zip(at, time_s, strict=True)):
        assert abs(end - start) <= CAR_MPS * (to_s - from_s) + 1
        for share in np.linspace(0, 1, int(abs(end - start) / 4))[3:-3]:
            now_s, near = from_s + share * (to_s - from_s), np.abs(road - start - share * (end - start)) < 7
            offences += [now_s] * bool((near & (closes_s + 5 < now_s) & (now_s < opens_s - 5)).any())
    return offences


@settings(max_examples=25, deadline=None, derandomize=True)
@given(
    laps=st.sampled_from([1, 3]),
    base=st.tuples(st.integers(0, 5), st.integers(0, 6)),
    shares=st.lists(st.floats(0.02, 0.98), min_size=2, max_size=5, unique=True),
)
def test_no_car_is_ever_on_a_closed_road(races, laps, base, shares):
    course = races[laps][0]
    plan = planned(
        races[laps], (base[0] + 0.5, base[1]), [share * course.distance_m for share in shares], cars=2
    )
    for car in plan.cars:
        assert replay(course, car) == []
    for stop in plan.stops[plan.stops.reachable].itertuples():
        track = plan.cars[stop.car - 1].track
        ahead_s, behind_s = stop.distance_m / FIRST_MPS - 1, stop.distance_m / LAST_MPS
        there = blocks(
            *(np.interp([stop.arrives_s, ahead_s, behind_s], track[:, 2], axis) for axis in track.T[:2])
        )
        assert (
            np.abs(there - line_of(course)[round(stop.distance_m / course.grid.step_m)]).max() * BLOCK_M < 45
        )


def test_the_replay_catches_a_car_that_ignores_the_closure(races):
    car = planned(races[1], (3.5, 3), [6000]).cars[0]
    car.track[:, 2] += 6000 / FIRST_MPS - car.track[-1, 2]
    assert replay(races[1][0], car)


def test_the_margin_on_an_open_road_is_what_the_distances_give(races):
    stop = planned(races[1], (5, 2.5), [3250]).stops.iloc[0]  # 750 m up the course, ahead of the closure
    assert stop.margin_s == pytest.approx(3250 / FIRST_MPS - 750 / CAR_MPS, abs=4)
    assert stop.closure_margin_s == pytest.approx(stop.margin_s - BEFORE_S)


def test_a_car_at_the_start_waits_for_the_race_to_leave(races):
    stops = planned(races[1], (1.6, 1), [600, 6000]).stops
    assert list(stops.reachable) == [False, True]
    assert "before the road closes" in stops.reason[0]
    assert stops.sets_off_s[1] >= AFTER_S


def test_stops_close_together_need_a_car_each(races):
    one, three = (planned(races[3], (3.5, 3), [4000, 4300, 15_000], cars) for cars in (1, 3))
    assert (one.stops.reachable.sum(), list(one.stops.reason.dropna())) == (2, ["it needs another car"])
    assert (three.stops.reachable.sum(), len(three.cars)) == (3, 2)


def test_a_road_that_is_shut_for_some_hours_holds_a_car_until_then(races):
    shut = place(6.5, 6) + " for cars"
    assert not planned(races[3], (8, 6), [20_000], close=[shut]).stops.reachable[0]
    assert 1200 < planned(races[3], (8, 6), [20_000], close=[shut + " until 12:20"]).stops.arrives_s[0] < 1700


@pytest.mark.parametrize("seed", range(20))
def test_sharing_is_as_good_as_trying_every_way(seed):
    random, stops, cars = np.random.default_rng(seed), 5, 1 + seed % 3
    margin_s = np.where(
        random.random((stops + 1, stops)) < 0.55, random.uniform(0, 3000, (stops + 1, stops)), -np.inf
    )
    margin_s[:stops][np.tril_indices(stops)] = -np.inf

    def worth(rounds):
        legs = [margin_s[leg] for served in rounds for leg in pairwise([-1, *served])]
        return (len(legs), -sum(map(bool, rounds))) if np.isfinite(legs).all() else (-1, 0)

    best = max(
        worth([[stop for stop in range(stops) if owners[stop] == car] for car in range(cars)])
        for owners in product(range(-1, cars), repeat=stops)
    )
    assert worth(share_stops(margin_s[-1], margin_s[:-1], cars)) == best

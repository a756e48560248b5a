"""A race goes round a square of the grid town at 10 m/s, with its last rider at 8."""

import datetime
import math

import numpy as np
import pytest

from peloton.course.passing import Passing
from peloton.formats.tracks.nmea import Fix
from peloton.raceday.navigation.navigator import Navigator
from peloton.raceday.navigation.round_the_race import RaceDay
from peloton.raceday.rolling_closure import RollingClosure

from .gridtown import BLOCK_M, blocks, course_through, degrees, place, town

NOON = datetime.time(12, tzinfo=datetime.UTC)


@pytest.fixture(scope="module")
def race():
    roadmap = town()
    course = course_through(roadmap)
    passing = Passing.steady(course.distance_m, 10, 8)
    return roadmap, RaceDay(RollingClosure.of(roadmap, course, passing, 120, 60), NOON)


def navigator_to(race, x, y):
    navigator = Navigator(race[0], place(x, y))
    navigator.avoid(race[1])
    return navigator


def fix(race_s, at, speed_mps=0.0, heading_rad=0.0):
    (lat_deg,), (lon_deg,) = degrees([(at.real, at.imag)])
    return Fix(race_s, lat_deg, lon_deg, speed_mps=speed_mps, heading_rad=heading_rad, since_s=43_200)


@pytest.mark.parametrize("race_s", [-3000, 3000])
def test_before_and_after_the_race_the_way_is_the_usual_one(race, race_s):
    now = navigator_to(race, 3, 3.5).take(fix(race_s, 3 + 0.5j, 12))
    assert now.remaining_m == pytest.approx(1500, abs=3) and now.race_time_s == race_s
    assert "wait" not in [action.kind for action in now.actions]


def test_the_car_is_told_where_to_wait_and_until_when(race):
    """The crossing at 750 m of the course opens at 750 / 8 + 60 s, and the next one back is no quicker."""
    now = navigator_to(race, 3, 3.5).take(fix(100, 3 + 0.5j, 12))
    (wait,) = (action for action in now.actions if action.kind == "wait")
    assert wait.text == "Wait for the race until 12:03" and wait.distance_m == pytest.approx(250, abs=3)
    assert now.remaining_s == pytest.approx(153.75 - 100 + 1250 / (60 / 3.6), abs=5)


@pytest.mark.parametrize("race_s", [-55, 0, 100])
def test_a_driver_who_obeys_is_never_on_the_course_while_it_is_shut(race, race_s):
    navigator, closure = navigator_to(race, 3, 3.5), race[1].closure
    course_m = np.arange(0, 8000, 10.0)
    course = closure.footprint.trace.line(closure.network)
    course_at = np.interp(course_m, course.distance_m, blocks(course.lat_deg, course.lon_deg))
    now = navigator.take(fix(race_s, 3 + 0.5j, 12))
    promised_s = race_s + now.remaining_s
    while not now.arrived:
        assert now.time_s < race_s + 900
        stands = any(action.kind == "wait" and action.distance_m < 40 for action in now.actions)
        line, step_m = navigator.plan.line, 0 if stands else 60 / 3.6
        ahead_m = navigator.plan.at_m + step_m + np.array([0, 1])
        at, ahead = np.interp(ahead_m, line.distance_m, blocks(line.lat_deg, line.lon_deg))
        now = navigator.take(
            fix(now.time_s + 1, at, step_m, math.atan2((ahead - at).real, (ahead - at).imag))
        )
        near_m = course_m[np.abs(course_at - at) * BLOCK_M < 10]
        assert not (
            (closure.closes_s(near_m) + 15 < now.time_s) & (now.time_s < closure.opens_s(near_m) - 15)
        ).any()
    assert now.time_s == pytest.approx(promised_s, abs=40)
    assert now.time_s - race_s > 1500 / (60 / 3.6) + 20  # the race was in the way


def test_a_start_with_no_zone_is_by_the_computers_clock(race):
    utc_s = datetime.datetime(2025, 7, 13, 0, 10).timestamp()
    assert RaceDay(race[1].closure, datetime.time(23, 50)).race_time_s(utc_s) == 1200

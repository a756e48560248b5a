"""A course takes its closed roads with it, into files and to every command."""

import datetime
from dataclasses import replace

import numpy as np
import pytest

import peloton
from peloton import Course, InputError
from peloton.course.course import Mark
from peloton.course.detour.closures import closed_road, closures_of, keeping
from peloton.course.on_map import footprint
from peloton.course.passing import Passing
from peloton.course.saved import pack_course, unpack_course
from peloton.formats.racing.closure_text import parse_closure
from peloton.formats.tracks.nmea import Fix
from peloton.formats.transport.car_trips import Trips
from peloton.maps.locate import find_place, find_spot
from peloton.maps.modes import Mode
from peloton.raceday.clocks import USUAL_START, DayClock
from peloton.raceday.navigation.navigator import Navigator
from peloton.raceday.navigation.round_the_race import RaceDay
from peloton.raceday.rolling_closure import RollingClosure
from peloton.raceday.support.plan import plan_support
from peloton.raceday.traffic.api import closed_for_the_day
from peloton.raceday.traffic.day import Traffic
from peloton.raceday.traffic.simulation import Simulation

from .gridtown import blocks, course_through, degrees, line_of, place, town

SHUT = place(3.5, 1)  # km 1 of the loop
OFF_THE_COURSE = place(3.5, 0)  # on the way from (2.5, 0) to (4.5, 0), which is 1,000 m


@pytest.fixture(scope="module")
def roadmap():
    return town()


@pytest.fixture(scope="module")
def diverted(roadmap):
    return peloton.detour(course_through(roadmap), SHUT).ways[0].course


def closing(roadmap, text):
    course = course_through(roadmap)
    return keeping(
        course, [closed_road(parse_closure(text), course, footprint(roadmap, course), USUAL_START)]
    )


def rolling(roadmap, course):
    """The race is far too slow to be in anybody's way."""
    return RollingClosure.of(roadmap, course, Passing.steady(20_000, 0.1, 0.1), 120, 30, USUAL_START)


def supported(roadmap, course, base, stop_m):
    spot = find_spot(roadmap.prepared, find_place(roadmap.prepared, place(*base)), Mode.CAR)
    return plan_support(course, rolling(roadmap, course), spot, [Mark("", stop_m)], DayClock(), cars=1)


def navigated(roadmap, course, to):
    navigator = Navigator(roadmap, place(*to))
    navigator.avoid(RaceDay(rolling(roadmap, course), datetime.time(12, tzinfo=datetime.UTC)))
    (lat_deg,), (lon_deg,) = degrees([(2.5, 0)])
    return navigator.take(Fix(0, lat_deg, lon_deg, speed_mps=12, heading_rad=np.pi / 2, since_s=43_200))


def driven(roadmap, course, depart_s, to=(4.5, 0)):
    closure, ends = rolling(roadmap, course), np.transpose(degrees([(2.5, 0), to]))
    trips = Trips(np.array(depart_s, float), *(np.tile(end, (len(depart_s), 1)) for end in ends))
    with closed_for_the_day(roadmap, closure):
        return Traffic.of(Simulation(roadmap, roadmap.kerb(), trips, closure)).trips


@pytest.mark.parametrize("name", ["new.course", "new.gpx", "new.geojson"])
def test_a_support_car_keeps_off_the_road_that_a_saved_detour_closed(roadmap, diverted, tmp_path, name):
    diverted.save(tmp_path / name)
    course = Course.load(tmp_path / name, roadmap=roadmap)
    assert course.closures == diverted.closures and not course.notes
    stop_m = course.grid.distance_m[np.abs(line_of(course) - (5 + 1.5j)).argmin()]
    for one, least, most in ((course, 0.19, 0.21), (replace(course, closures=()), 0, 0.15)):
        track = supported(roadmap, one, (3.3, 1), stop_m).cars[0].track
        assert least <= np.abs(blocks(track[:, 0], track[:, 1]) - (3.5 + 1j)).min() < most


def test_a_detour_saved_by_the_first_version_closes_its_spot(roadmap, diverted, tmp_path):
    archive = pack_course(diverted)
    del archive.document["course"]["closures"]
    archive.document["course"]["version"] = 1
    (closure,) = closures_of(unpack_course(tmp_path, archive), roadmap, None)
    assert closure.all_day
    assert closure.spans[0] == pytest.approx(closures_of(diverted, roadmap, None)[0].spans[0], abs=15)


def test_a_damaged_closure_is_refused(roadmap, diverted, tmp_path):
    diverted.save(path := tmp_path / "new.gpx")
    path.write_text(path.read_text().replace("stretches", "stre"))
    with pytest.raises(InputError, match=r"closed road .* is damaged"):
        Course.load(path)


@pytest.mark.parametrize(
    "text", [place(3, 3), "Row3", "km 1-2.2 for cars", "within 700 m of " + place(3, 3.2)]
)
def test_a_kept_closure_shuts_what_was_shut(roadmap, text):
    course = course_through(roadmap)
    closed = closed_road(parse_closure(text), course, footprint(roadmap, course), None)
    (again,) = closures_of(keeping(course, [closed]), roadmap, None)
    assert again.modes == closed.modes
    assert {*map(tuple, np.round(again.spans))} == {*map(tuple, np.round(closed.spans))}


def test_the_hours_of_a_closure_keep_to_the_time_of_day(roadmap):
    (closure,) = closures_of(closing(roadmap, "Row3 from 13:00 until 14:00"), roadmap, datetime.time(13, 30))
    assert (closure.from_s, closure.until_s) == (-1800, 1800)


def test_a_second_detour_keeps_off_the_road_that_the_first_closed(diverted):
    ways = peloton.detour(diverted, "km 1.5").ways
    assert ways
    for way in ways:
        assert np.abs(line_of(way.course) - (3.5 + 1j)).min() > 0.4
        assert len(way.course.closures) == 2


def test_the_navigator_goes_round_a_road_that_the_course_keeps_closed(roadmap):
    assert navigated(roadmap, course_through(roadmap), (4.5, 0)).remaining_m == pytest.approx(1000, abs=5)
    assert navigated(roadmap, closing(roadmap, OFF_THE_COURSE), (4.5, 0)).remaining_m == pytest.approx(
        2000, abs=5
    )


def test_traffic_goes_round_it_on_both_days_and_leaves_the_map_as_it_was(roadmap):
    for text, lengths_m in ((OFF_THE_COURSE, [2000, 2000]), (OFF_THE_COURSE + " until 12:30", [2000, 1000])):
        trips = driven(roadmap, closing(roadmap, text), [0, 2000])
        assert trips["distance_m"].tolist() == pytest.approx(lengths_m, abs=5)
        assert trips["delay_s"].tolist() == pytest.approx([0, 0], abs=1)
    assert not roadmap.closures


def test_on_race_day_no_car_cuts_through_a_street_for_residents():
    roadmap = town(Row1={"access": "destination"}, Column3={"access": "destination"})
    course = course_through(roadmap, [(0, 5), (0, 6), (6, 6), (6, 4)])
    track = supported(roadmap, course, (2.6, 0), 2000).cars[0].track
    at = blocks(track[:, 0], track[:, 1])
    assert not np.isclose(at.real, 3, atol=0.01)[np.abs(at.imag - at.imag.round()) > 0.1].any()
    visit = navigated(roadmap, course, (3, 0.5))
    assert (visit.remaining_m, visit.remaining_s) == (pytest.approx(500, abs=5), pytest.approx(35, abs=5))
    assert driven(roadmap, course, [0], (3, 0.5))["trip_s"][0] == pytest.approx(35, abs=5)

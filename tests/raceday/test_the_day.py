import datetime
import json
from dataclasses import replace

import numpy as np
import pytest

import peloton
from peloton import Course, Field, InputError, RoadMap, Scenario
from peloton.course import on_map
from peloton.raceday.timetable import timetable

from .gridtown import course_through, place, write_town

DAY = """
course = "loop.gpx"
map = "town.osm"
date = 2027-06-13
start = "13:10"
field = "club"
riders = 12
close_before_min = 5
fixed_closures = ["finish from 9:00 until 17:00"]
[neutral]
km = 1
start = "13:06"
"""


@pytest.fixture
def day(tmp_path, land):
    """Writes `day.toml` beside the town and its 8 km loop, and opens it."""
    write_town(tmp_path / "town.osm")
    course_through(None).save(tmp_path / "loop.gpx")

    def load(text=DAY, **options):
        (tmp_path / "day.toml").write_text(text)
        return Scenario.load(tmp_path / "day.toml", **options)

    return load


def home_s(scenario):
    days = timetable(scenario, runs=2)
    return [float(one.first_s[-1]) for one in days.days], float(days.any_day.last_s[-1]), days.basis


def test_the_neutral_section_is_closed_but_not_raced(day, tmp_path):
    scenario = day()
    assert (scenario.course.neutral_m, scenario.course.distance_m) == pytest.approx((1000, 7000), abs=30)
    assert (scenario.date, scenario.start_time) == (datetime.date(2027, 6, 13), datetime.time(13, 10))
    book = peloton.roadbook(scenario, runs=2)
    first = book.on_the_clock(book.police).iloc[0]
    assert (first.start_km, first.closes) == (-1, "13:01")
    scenario.course.save(tmp_path / "a.course")
    assert np.array_equal(Course.load(tmp_path / "a.course").neutral.lat_deg, scenario.course.neutral.lat_deg)


def test_with_no_field_the_times_hold_for_the_fastest_and_the_slowest(day):
    bare = day('course = "loop.gpx"\nriders = 12')
    pro, club = (replace(bare, field=Field.load(name, riders=12)) for name in ("worldtour", "club"))
    (fast_s, *_), last_s, basis = home_s(bare)
    assert (fast_s, last_s) == (home_s(pro)[0][0], home_s(club)[1])
    assert last_s > 1.1 * home_s(pro)[1]
    assert (
        "No field" in basis
        and "12 WorldTour riders" in home_s(pro)[2]
        and "12 club riders" in home_s(club)[2]
    )


@pytest.mark.parametrize(
    ("written", "speeds_kmh"),
    [("30", [32, 30, 28]), ("[20, 24]", [24, 22, 20]), ("[55, 50, 51]", [55, 51, 50])],
)
def test_a_stated_speed_sets_the_three_days(day, written, speeds_kmh):
    scenario = day(f'course = "loop.gpx"\nriders = 12\nspeed_kmh = {written}\nlast_rider_kmh = 15')
    firsts_s, last_s, basis = home_s(scenario)
    length_km = scenario.course.distance_m / 1000
    assert firsts_s == pytest.approx(3600 * length_km / np.array(speeds_kmh))
    assert last_s == pytest.approx(3600 * length_km / 15, abs=10) and "15.0 km/h, as stated" in basis


def test_a_stop_at_a_closed_road_comes_on_top_of_a_stated_speed(day):
    text = 'course = "loop.gpx"\nriders = 12\nspeed_kmh = 30\n'
    stopped_s, free_s = (
        home_s(day(text + more))[0] for more in ('[[closures]]\nroad = "km 3"\nstop = "8:00"', "")
    )
    assert np.subtract(stopped_s, free_s) == pytest.approx(480)


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        ("2027-06-13", '"06/07/2027"', "the month first"),
        ("2027-06-13", '"June 2027"', "no date"),
        ('"13:10"', "2027-06-14T13:10:00", "give the day once"),
        ('start = "13:06"', "", "two times"),
        ('"13:06"', '"13:20"', "before the race"),
        ('"13:06"', '"1:06"', "speed"),
        ("km = 1\n", "", "its length"),
        (" until 17:00", "", "needs its hours"),
        ("finish from", "Nowhere Street from", "fixed closure no. 1"),
        ("riders = 12", "speed_kmh = 400", "average speed"),
        ("riders = 12", "contacts = [{name = 'A'}]", "phone"),
    ],
)
def test_a_faulty_day_is_refused_with_its_cause(day, old, new, named):
    with pytest.raises(InputError, match=named):
        day(DAY.replace(old, new))


@pytest.mark.parametrize("written", ["13/06/2027", "6/13/2027", "13.06.2027", "Sunday 13 June 2027"])
def test_a_date_may_be_spelled_in_any_clear_way(day, written):
    assert day(f'course = "circuit"\ndate = "{written}"').date == datetime.date(2027, 6, 13)


def test_a_fixed_closure_holds_cars_hours_before_the_race(day, peloton_command, tmp_path):
    day(DAY.replace("finish from 9:00 until 17:00", "Lane from 9:00 until 11:00"))
    trips = [f"{time},{place(5, 6)},{place(8, 6)}" for time in ("10:30", "11:30")]
    (tmp_path / "trips.csv").write_text("\n".join(["time_of_day,from_lat,from_lon,to_lat,to_lon", *trips]))
    roadmap = RoadMap.load(tmp_path / "town.osm")
    cars = peloton.traffic(
        roadmap, trips=tmp_path / "trips.csv", scenario=Scenario.load(tmp_path / "day.toml")
    )
    assert list(cars.trips["depart_s"]) == [-9600, -6000]
    assert cars.trips["trip_s"][0] > 1800 > 10 * cars.trips["trip_s"][1]
    assert cars.trips["delay_s"][0] > 1500
    assert {*cars.roads["hour_starts"]} == {"10:10", "11:10"}
    line = f"support day.toml --base {place(8, 6)} --stop 3 --leave 10:00 --runs 2 --json"
    assert json.loads(peloton_command(line)[1])["stops"][0]["arrives_s"] > -7800


def test_every_command_reads_the_day_and_speaks_in_clock_times(day, peloton_command, tmp_path, nmea_drive):
    day(DAY.replace('"13:10"', '"12:10+00:00"').replace("13:06", "12:06"))
    (tmp_path / "vans.csv").write_text(
        f'stops,first,last,every_min\n"{place(0, 6)} > km 3",9:00,11:30,10\n'
        f'"{place(6, 0)} > km 6",9:00,11:30,10'
    )
    ends = ([*map(float, place(x, 6).split(","))] for x in (0.5, 1.5))
    (tmp_path / "drive.nmea").write_text("".join(nmea_drive([*ends])[1]))
    for line, told in {
        "roadbook day.toml --runs 2": "Km 0",
        f"support day.toml --base {place(8, 6)} --stop 3 --leave 11:00 --runs 2": "11:0",
        "traffic town.osm --course day.toml --cars 200": "from 12:10",
        "spectators day.toml --shuttles vans.csv --people 50 --runs 2": "50 (100%) are there",
        f"navigate town.osm --course day.toml --log drive.nmea --to {place(2, 6)} --runs 2": "12:00:00  ",
    }.items():
        code, output, notes = peloton_command(line)
        assert code == 0 and told in output and "12 club riders" in output + notes, line


def test_a_course_is_matched_to_its_map_once(day, monkeypatch, tmp_path):
    matched, match_track = [], on_map.match_track
    monkeypatch.setattr(on_map, "match_track", lambda *track: matched.append(1) or match_track(*track))
    scenario = day()
    diverted = scenario.changed(course=peloton.detour(scenario, place(5, 3.5)).ways[0].course)
    peloton.roadbook(diverted, runs=1)
    assert len(matched) == 1
    roadmap = scenario.course.surroundings.roadmap
    kept, afresh = (
        on_map.footprint(one, diverted.course) for one in (roadmap, RoadMap.load(tmp_path / "town.osm"))
    )
    assert list(kept.trace.edges) == list(afresh.trace.edges)
    assert kept.to_m == pytest.approx(afresh.to_m, abs=15)


def test_a_closed_road_in_the_neutral_section_is_told(day):
    assert "blocks the neutral section" in day(DAY + f'[[closures]]\nroad = "{place(2.5, 1)}"').notes[0]
    assert "blocks the neutral section" in peloton.detour(day(), place(2.5, 1)).notes[0]


def test_a_race_that_is_joined_late_is_timed_from_there():
    slow = timetable(Scenario.load("five-ahead", last_km=70), runs=1).slow
    assert 1 < slow.last_s[-1] / slow.first_s[-1] < 1.2


def test_another_start_is_refused_only_if_a_closure_that_stops_the_race_has_times_of_day(day):
    later = {"start_time": datetime.time(15), "runs": 1}
    peloton.roadbook(day(DAY + '[[closures]]\nroad = "km 3"\nstop = "5:00"'), **later)
    timed = day(DAY + '[[closures]]\nroad = "km 3 until 13:30"\nstop = "5:00"')
    peloton.roadbook(timed, start_time=datetime.time(13, 10), runs=1)
    with pytest.raises(InputError, match="change its `start`"):
        peloton.roadbook(timed, **later)

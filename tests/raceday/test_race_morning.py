import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from peloton import InputError, NoAnswerError, Race, Scenario
from peloton.course.passing import Passing, Timetable
from peloton.formats.tracks.gpx import read_gpx
from peloton.race.recorded.recorder import record_race
from peloton.race.recorded.saved import open_race, save_race
from peloton.raceday.roadbook.book import make_roadbook
from peloton.viewer.race.broadcast import Broadcast
from peloton.viewer.race.screen import Screen

from .gridtown import course_through, place, town, write_town

SHUT = place(3.5, 1)
ON_THE_MAP = "laps.course --map town.osm --riders 16 --runs 2"


@pytest.fixture(autouse=True)
def files(tmp_path):
    write_town(tmp_path / "town.osm")
    replace(course_through(None, laps=3), name="<b>Grid</b>").save(tmp_path / "laps.course")
    course_through(None, [(0.5, 6), (8.5, 6)]).save(tmp_path / "lane.course")


def scenario(folder, closure, course="laps"):
    path = folder / "day.toml"
    path.write_text(f'course = "{course}.course"\nriders = 24\nstart = "13:00"\n[[closures]]\n{closure}')
    return Scenario.load(path, roadmap=folder / "town.osm")


def test_the_road_book_has_each_junction_with_its_turn_times_and_marshals():
    course = course_through(town(Column3={"oneway": "yes"}, Column4={"highway": "service"}))
    days = Timetable(*(Passing.steady(9000, speed_mps, 0.8 * speed_mps) for speed_mps in (12.5, 10, 8)))
    book = make_roadbook(Scenario(course), days)
    rows = book.on_the_clock(book.rows)[1:-1]
    assert rows.km.to_numpy() == pytest.approx(0.25 + 0.5 * np.arange(16), abs=0.06)
    assert list(rows.text[rows.kind == "turn"]) == [
        f"Turn left onto {name}" for name in ("Column5", "Row5", "Column1", "Row1")
    ]
    assert list(rows.marshals[:4]) == [2, 1, 0, 3]
    assert list(rows.duty[1:3]) == [
        "Hold Column3 (right); tape 1 opening",
        "Tape 2 openings",
    ]
    at_2250_m = rows.iloc[4][["slow", "expected", "fast", "closes", "reopens"]]
    assert list(at_2250_m)[:3] == ["12:05", "12:04", "12:03"]
    assert at_2250_m.closes in ("11:52", "11:53") and at_2250_m.reopens == "12:08"
    assert list(book.roads.road) == ["Row1", "Column5", "Row5", "Column1", "Row1"]


def test_a_detour_reaches_the_road_book(peloton_command, tmp_path):
    code, output, _ = peloton_command(f"detour {ON_THE_MAP} --close {SHUT} -o new.course -o new.png --json")
    facts = json.loads(output)
    assert (code, len(facts["diversions"]), len(facts["alternatives"]) > 1) == (0, 3, True)
    code, output, _ = peloton_command(
        "roadbook new.course --map town.osm --riders 16 --runs 2 --start 9:30 -o a.html -o a.csv"
    )
    page, table = (tmp_path / "a.html").read_text(encoding="utf-8"), pd.read_csv(tmp_path / "a.csv")
    assert code == 0 and "Closed: Row1" in output and "What has changed" in page
    assert "<b>Grid" not in page and "&lt;b&gt;Grid" in page
    assert (table.closes[0], table.km.iloc[-1]) == ("09:20:00", round(facts["distance_m"] / 1000, 2))
    assert (table.fast <= table.expected).all() and (table.expected <= table.slow).all()


def test_detour_says_plainly_when_there_is_nothing_to_do_or_no_way(peloton_command):
    code, output, _ = peloton_command(f"detour {ON_THE_MAP} --close Lane")
    assert (code, output) == (0, "The closure of Lane does not touch the course.\n")
    code, _, errors = peloton_command("detour lane.course --map town.osm --close 'km 3.1'")
    assert code == 1 and "no way round" in errors
    code, _, errors = peloton_command("detour lane.course --close Lane")
    assert code == 2 and "--map" in errors


def test_support_writes_a_route_for_each_car(peloton_command, tmp_path):
    line = (
        f"support {ON_THE_MAP} --base {place(8, 6)} --stop 0.2 --stop 12=Feed --stop 12,3 --cars 3 --before 2"
    )
    code, output, _ = peloton_command(f"{line} -o car.gpx -o cars.png")
    assert code == 0 and "2 of 3, by 2 cars" in output and "cannot be made" in output
    assert "Stop at km 12.0 Feed" in read_gpx(tmp_path / "car-1.gpx").waypoints[-1].name
    stops = json.loads(peloton_command(f"{line} --json")[1])["stops"]
    assert [stop["margin_s"] is None for stop in stops] == [True, False, False]
    assert peloton_command(f"{line} --stop 99")[0] == 2


def test_a_road_that_closes_during_the_race_sends_the_later_laps_round(tmp_path):
    day = scenario(tmp_path, f'road = "{SHUT}"\nafter = "6:00"')
    events = Race(day).run().events
    assert list(events.distance_m[events.kind == "detour"] // 8000) == [1, 2]


def test_a_race_with_no_way_round_waits_for_the_road_to_open(tmp_path):
    events = Race(scenario(tmp_path, 'road = "km 3.1 until 13:20"', "lane")).run().events
    assert list(events.time_s[events.kind == "restart"]) == [pytest.approx(1200, abs=1)]
    with pytest.raises(NoAnswerError):
        scenario(tmp_path, 'road = "km 3.1"', "lane")


@pytest.mark.parametrize(
    "closure", ['road = "km 40"', 'road = "km 2"\nstop = "soon"', 'road = "Row1 for cars"']
)
def test_a_faulty_closure_in_a_scenario_is_named(tmp_path, closure):
    with pytest.raises(InputError, match=r"closure no\. 1"):
        scenario(tmp_path, closure)


def test_a_saved_race_shows_its_cars_and_its_barrier(tmp_path):
    recorded = record_race(Race(scenario(tmp_path, 'road = "km 2"\nstop = "2:00"', "lane")))
    save_race(tmp_path / "day.race", recorded)
    recording = open_race(tmp_path / "day.race")
    assert recording.convoy.distance_m == pytest.approx(recorded.convoy.distance_m, abs=0.2)
    halt_s = next(event.time_s for event in recording.events if event.kind == "halt")
    cars_m, speeds_mps = recording.convoy.at(halt_s - 30)
    assert (cars_m < recording.moment(halt_s - 30).distance_m.max()).all() and speeds_mps.max() > 8
    broadcast = Broadcast(recording)
    broadcast.seek(halt_s + 60)
    assert "ROAD CLOSED" in Screen(broadcast, 1280, 720).words

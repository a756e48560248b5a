import json
from datetime import datetime, time
from pathlib import Path

import pandas as pd
import pytest

import peloton

FATES = ("in_time", "late", "left_behind", "no_route")
FEED = {
    "stops": "stop_id,stop_name,stop_lat,stop_lon\nA,Village,45,3.05\nB,Square,45,3.002\nC,Farm,45.05,3.05\n",
    "routes": "route_id,route_short_name,route_type\nr,7,3\n",
    "trips": "route_id,service_id,trip_id\nr,sunday,t\n",
    "stop_times": "trip_id,arrival_time,departure_time,stop_id,stop_sequence\n"
    "t,0:00:00,,A,1\nt,0:20:00,,B,2\n",
    "frequencies": "trip_id,start_time,end_time,headway_secs\nt,13:00:00,16:00:00,3600\n",
    "calendar_dates": "service_id,date,exception_type\nsunday,20250713,1\n",
}
SHUTTLES = "name,stops,first,people,goods\nRed,farm > km 0,14:00,500,\nVan,Farm > Square,14:00,,7\n"


def write_course(lat, lon):
    points = (f'<trkpt lat="{lat - 0.0005 * n}" lon="{lon}"><ele>10</ele></trkpt>' for n in range(100))
    Path("town.gpx").write_text(f"<gpx><trk><trkseg>{''.join(points)}</trkseg></trk></gpx>")


@pytest.fixture
def spectators(peloton_command):
    """Buses leave the village at 13:00, 14:00 and 15:00 for the start. None calls at the farm."""
    write_course(45, 3)
    Path("feed").mkdir()
    for name, text in FEED.items():
        Path(f"feed/{name}.txt").write_text(text)
    Path("shuttles.csv").write_text(SHUTTLES)
    usual = "town.gpx --gtfs feed --start 2025-07-13T15:00 --people 300 --at-km 0 --riders 8 --runs 1"
    return lambda more: peloton_command(f"spectators {usual} {more}")


def test_everyone_is_counted_once_and_where_he_stayed(spectators):
    day = json.loads(spectators("--capacity 20 --json -o crowd.csv")[1])
    stops = pd.DataFrame(day["stops"]).set_index("name")
    village, square, farm = stops["set_off"]
    assert [day[fate] for fate in FATES] == [square + 40, 20, village - 60, farm]
    assert day["people"] == village + square + farm == 300
    assert stops["no_route"]["Farm"] == farm and stops["left_behind"]["Village"] == village - 60
    assert [(line["boarded"], line["max_load"], line["full_trips"]) for line in day["lines"]] == [(60, 20, 3)]
    assert pd.read_csv("crowd.csv")["fate"].value_counts().to_dict() == {fate: day[fate] for fate in FATES}


def test_python_gives_what_the_command_does(spectators):
    told = json.loads(spectators("--capacity 20 --json")[1])
    scenario = peloton.Scenario.load("town.gpx", riders=8)
    day = peloton.spectators(
        scenario, "feed", start_time=datetime(2025, 7, 13, 15), people=300, at_m=[0], capacity=20, runs=1
    )
    assert day.people.fates == {fate: told[fate] for fate in FATES} and day.mail is None


def test_python_takes_a_depot_in_degrees_and_refuses_a_start_with_no_date(spectators):
    scenario, asked = (
        peloton.Scenario.load("town.gpx", riders=8),
        {"people": 0, "mail": 3, "at_m": [0], "runs": 1},
    )
    asked |= {"depot": (45, 3.05), "carry": {"bus": {"mail": 5}}}
    day = peloton.spectators(scenario, "feed", start_time=datetime(2025, 7, 13, 15), **asked)
    assert day.mail.fates["in_time"] == 3
    with pytest.raises(peloton.InputError, match="a date and a time"):
        peloton.spectators(scenario, "feed", start_time=time(15), **asked)


def test_python_counts_the_setting_off_before_the_start(spectators):
    scenario, start = peloton.Scenario.load("town.gpx", riders=8), datetime(2025, 7, 13, 15)
    day = peloton.spectators(
        scenario, "feed", start_time=start, people=30, earliest_s=900, latest_s=600, runs=1
    )
    assert day.people.travellers["depart_s"].between(-900, -600).all()


def test_each_cargo_rides_only_what_carries_it(spectators):
    supplies = "--shuttles shuttles.csv --mail 10 --goods 10 --depot Farm"
    _, out, notes = spectators(f"{supplies} --json")
    day = json.loads(out)
    assert day["in_time"] == 300 and {line["line"] for line in day["lines"]} == {"7", "Red"}
    assert (day["goods"]["in_time"], day["goods"]["left_behind"]) == (7, 3)
    assert day["mail"]["no_route"] == 10 and "no vehicle carries mail" in notes
    assert json.loads(spectators(f"{supplies} --carry 'red=10 mail' --json")[1])["mail"]["in_time"] == 10


def test_the_report_and_its_map_name_where_a_shuttle_is_needed(spectators):
    code, out, _ = spectators("--simplest -o map.svg")
    assert code == 0 and "Farm" in out.partition("have no route")[2]
    assert "no route, up to" in Path("map.svg").read_text()


def test_a_day_with_no_service_and_no_people_is_still_reported(spectators):
    code, out, notes = spectators("--start 2026-07-13T15:00 --people 0 --mail 5 --depot Farm -o map.svg")
    assert code == 0 and "No route: 5." in out and "calendar is from 2025-07-13" in notes


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--start 13/07/2025", "--start: "),
        ("--capacity 0", "the capacity"),
        ("--at-km 40", "kilometre of the course"),
        ("--gtfs nowhere.zip", "nowhere.zip"),
        ("--gtfs feed", "given twice"),
        ("--mail 1 --depot Vilage", "did you mean 'Village'"),
        ("--carry 'tram=5 mail'", "no line or mode 'tram'"),
        ("--shuttles shuttles.csv -o shuttles.csv", "is the file being read"),
    ],
)
def test_bad_input_is_refused(spectators, options, message):
    code, _, error = spectators(options)
    assert code == 2 and message in error


def test_porto_alegre_comes_by_bus_and_train(peloton_command, shared_data):
    write_course(-30.03, -51.225)
    feeds = " ".join(
        f"--gtfs {shared_data}/roads/porto_alegre/poa_{name}.zip" for name in ("eptc", "trensurb")
    )
    options = "--start 2019-05-15T15:00 --people 2000 --riders 8 --runs 1 --json"
    day = json.loads(peloton_command(f"spectators town.gpx {feeds} {options}")[1])
    assert sum(day[fate] for fate in FATES) == 2000 and day["in_time"] > 1000
    modes = pd.DataFrame(day["lines"]).groupby("mode")[["boarded", "delayed_trips"]].sum()
    assert (modes["boarded"] > 0).all() and (modes["delayed_trips"] > 0).to_dict() == {
        "bus": True,
        "rail": False,
    }

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest
from PIL import Image

import peloton
from peloton.formats.geo.osm_buildings import read_premises

VILLAGE = Path(__file__).parents[1] / "course/editing/samples/village.osm"
HEADER = "depart_s,from_lat,from_lon,to_lat,to_lon\n"


@pytest.fixture(autouse=True)
def village(tmp_path):
    shutil.copy(VILLAGE, tmp_path)
    (tmp_path / "trips.csv").write_text(HEADER + "0,47.01,2.005,47.0,2.03\n" * 30 + "0,48,2,47,2\n")
    (tmp_path / "swapped.csv").write_text(HEADER + "0,2.005,47.01,2.03,47.0\n")


def test_buildings_and_shops_are_homes_and_jobs():
    flats, bakery = read_premises(VILLAGE)
    assert flats["homes"] > flats["jobs"]
    assert (bakery["homes"], bakery["lon_deg"], bakery["jobs"] > 0) == (0, 2.035, True)


def test_without_a_race_there_is_no_delay_to_report(peloton_command):
    code, out, err = peloton_command("traffic village.osm --trips trips.csv --json --each-trip out.csv")
    day = json.loads(out)
    assert (code, day["cars"], day["arrived"], day["no_route"], day["mean_delay_s"]) == (0, 31, 30, 1, None)
    assert (day["roads"][0]["road"], day["roads"][0]["delay_s"]) == ("Top Road", pytest.approx(29 * 30))
    assert "no. 31" in err
    assert pd.read_csv("out.csv")["trip_s"].mean() == pytest.approx(day["mean_trip_s"])
    assert (
        peloton.traffic(peloton.RoadMap.load("village.osm"), trips="trips.csv").mean_trip_s
        == day["mean_trip_s"]
    )


def test_a_race_is_reported_as_a_table_and_a_map(peloton_command):
    Path("race.csv").write_text("lat,lon,height_m\n" + "".join(f"47.0,{2 + n / 500},9\n" for n in range(21)))
    code, out, _ = peloton_command("traffic village.osm --cars 300 --course race.csv -o roads.csv -o map.png")
    roads = pd.read_csv("roads.csv")
    assert (code, "300 of 300 cars arrive" in out, "The race adds" in out, "High Street" in out) == (
        0,
        *[True] * 3,
    )
    first_hour = roads.query("hour == 0")
    assert first_hour["delay_s"].sum() > first_hour["delay_without_race_s"].sum() + 120
    assert Image.open("map.png").width > 1000


def test_python_takes_a_course_and_the_command_a_field(peloton_command):
    Path("race.csv").write_text("lat,lon,height_m\n" + "".join(f"47.0,{2 + n / 500},9\n" for n in range(21)))
    day = peloton.traffic(
        peloton.RoadMap.load("village.osm"), cars=300, scenario=peloton.Course.load("race.csv")
    )
    club = json.loads(
        peloton_command("traffic village.osm --cars 300 --course race.csv --field club --json")[1]
    )
    assert 0 < day.mean_delay_s != club["mean_delay_s"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("traffic village.osm", "--cars"),
        ("traffic village.osm --cars 5 --field club", "add --course"),
        ("traffic village.osm --cars 0", "from 1 to"),
        ("traffic village.osm --trips swapped.csv", "swapped"),
        ("traffic village.osm --trips trips.csv -o trips.csv", "being read"),
        ("traffic village.osm --cars 5 --window --json", "no report"),
        ("edit missing.osm", "cannot be read"),
        ("edit village.osm --edits nowhere/a.toml", "folder"),
        ("edit village.osm --course village.edits.toml", "another name"),
    ],
)
def test_bad_input_is_refused(peloton_command, line, cause):
    code, _, err = peloton_command(line)
    assert (code, cause in err) == (2, True)

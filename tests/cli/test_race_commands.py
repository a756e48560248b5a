import json
from importlib.metadata import version

import pandas as pd
import pytest

from peloton.cli.options.race import parse_wind

SHORT = "circuit --last-km 10 --riders 32"


def test_race_prints_a_story_and_a_sheet(peloton_command):
    code, output, _ = peloton_command(f"race {SHORT} --wind 3,5@270 --temperature 20 --rain")
    assert code == 0
    assert "20 °C, rain, wind 13 km/h from the west" in output
    assert output.index("Flamme rouge") < output.index(" wins ") < output.index("s.t.")


def test_race_writes_json_telemetry_and_a_plot_of_the_same_race(peloton_command, tmp_path):
    race = json.loads(peloton_command(f"race {SHORT} --json --telemetry steps.parquet -o gaps.svg")[1])
    winner = race["results"][0]
    assert {"bib", "name", "team", "type", "rank", "status", "time_s", "gap_s", "from_break"} <= set(winner)
    assert {"time_s", "distance_m", "kind", "bibs", "text"} <= set(race["events"][0])
    steps = pd.read_parquet(tmp_path / "steps.parquet").query(f"bib == {winner['bib']}")
    assert steps["time_s"].max() == pytest.approx(race["winner_time_s"], abs=2)
    assert winner["name"] in (tmp_path / "gaps.svg").read_text(encoding="utf-8")


def test_the_calculator_goes_both_ways_and_accounts_for_every_watt(peloton_command):
    found = json.loads(peloton_command("speed --power 300 --grade 6 --json")[1])
    again = json.loads(peloton_command(f"speed --speed {3.6 * found.pop('speed_mps')} --grade 6 --json")[1])
    assert again["power_w"] == pytest.approx(found.pop("power_w"), abs=0.01)
    assert sum(found.values()) == pytest.approx(300, abs=0.01)


def test_a_written_field_races(peloton_command):
    assert peloton_command("field club -o club.csv")[0] == 0
    race = json.loads(peloton_command("race circuit --last-km 3 --field club.csv --json")[1])
    assert len(race["results"]) == 60


@pytest.mark.parametrize(
    ("words", "naming"),
    [
        ("race nowhere.gpx", "nowhere.gpx"),
        (f"race {SHORT} --wind strong", "--wind"),
        (f"race {SHORT} --wind 5bft@W", "--wind"),
        (f"race {SHORT} --wind 90@0", "the wind"),
        (f"race {SHORT} --temperature nan", "the temperature"),
        (f"race {SHORT} --seed -1", "the seed"),
        ("race circuit --riders 0", "riders"),
        (f"race {SHORT} --telemetry steps.xls", "steps.xls"),
        (f"race {SHORT} -o gaps.doc", "gaps.doc"),
        ("compare flat flat --wind 9@0", "peloton sweep"),
        ("speed", "power"),
        ("speed --power 200 --mass 0", "the mass"),
    ],
)
def test_bad_input_is_refused_by_name(peloton_command, tmp_path, words, naming):
    code, _, errors = peloton_command(words)
    assert (code, naming in errors) == (2, True)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "text", ["10@247.5", "10,0 m/s @ 247,5°", "36km/h@WSW", "22.369mph@wsw", "19.438kn@247.5"]
)
def test_wind_is_read_as_a_forecast_gives_it(text):
    assert parse_wind(text) == pytest.approx((10, 247.5), rel=1e-4)


def test_an_output_never_replaces_the_start_list(peloton_command, tmp_path):
    (tmp_path / "riders.csv").write_text("name\nAda\nBea\n")
    code, _, errors = peloton_command("race circuit --field riders.csv -o riders.csv")
    assert (code, "being read" in errors) == (2, True)
    assert peloton_command("race circuit --last-km 2 --field riders.csv -o sheet.csv")[0] == 0
    assert sorted(pd.read_csv(tmp_path / "sheet.csv")["name"]) == ["Ada", "Bea"]


def test_help_shows_switches_bare_and_there_is_a_version(peloton_command):
    assert "bool" not in peloton_command("race --help")[1]
    assert peloton_command("--version")[:2] == (0, f"peloton {version('peloton-sim')}\n")


@pytest.mark.parametrize(
    "line",
    ["race day.toml --last-km 2 -o list.csv", "tour week.toml -o list.csv", "field list.csv -o list.csv"],
)
def test_a_start_list_is_not_written_over_even_if_only_another_file_names_it(peloton_command, tmp_path, line):
    (tmp_path / "list.csv").write_text(typed := "name,climbing\nAda,90\nBo,40\n")
    (tmp_path / "day.toml").write_text('course = "flat"\nfield = "list.csv"')
    (tmp_path / "week.toml").write_text('field = "list.csv"\n[[stages]]\ncourse = "flat"')
    code, _, errors = peloton_command(line)
    assert code == 2
    assert "is the file being read" in errors
    assert (tmp_path / "list.csv").read_text() == typed


def test_a_track_is_no_tour(peloton_command, tmp_path):
    (tmp_path / "stage.gpx").write_text("<gpx/>")
    assert "`peloton race` races one" in peloton_command("tour stage.gpx")[2]

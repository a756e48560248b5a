import json

import pandas as pd
import pytest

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
        (f"race {SHORT} --wind 90@0", "the wind"),
        (f"race {SHORT} --temperature nan", "the temperature"),
        (f"race {SHORT} --seed -1", "the seed"),
        ("race circuit --riders 0", "riders"),
        (f"race {SHORT} --telemetry steps.xls", "steps.xls"),
        (f"race {SHORT} -o gaps.doc", "gaps.doc"),
        ("speed", "power"),
        ("speed --power 200 --mass 0", "the mass"),
    ],
)
def test_bad_input_is_refused_by_name(peloton_command, tmp_path, words, naming):
    code, _, errors = peloton_command(words)
    assert (code, naming in errors) == (2, True)
    assert not list(tmp_path.iterdir())

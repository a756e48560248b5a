"""From a ride to a plan, on the command line."""

import numpy as np
import pytest
from matplotlib.image import imread


def is_drawn(path):
    return np.std(imread(path)) > 0.02


def test_from_a_device_to_a_card(peloton, tmp_path, truth, intervals_w):
    (tmp_path / "device").mkdir()
    truth().ride(intervals_w).to_csv(tmp_path / "device/sunday.csv", index=False)
    assert "1 ride, 0 duplicates, 0 unreadable. Copied 1 new" in peloton("ride import device -o rides")
    assert "W normalised" in peloton("ride info device/sunday.csv")
    info = peloton("ride plot device/sunday.csv -o ride.png --ftp 260 --json")
    assert info["mean_power_w"] == pytest.approx(np.maximum(intervals_w, 0).mean(), rel=0.01)
    assert "Best effort" in peloton("ride fit rides --mass 80 -o me.toml --name Kim")
    assert peloton("ride fit rides --mass 80 --position TT --json")["cda_m2"] == pytest.approx(0.28, rel=0.05)
    replayed = peloton("ride replay device/sunday.csv --rider me.toml -o replay.png --json")
    assert replayed["predicted_s"] == pytest.approx(replayed["actual_s"], rel=0.01)
    text = peloton(
        "pace device/sunday.csv --rider me.toml -o plan.png --card card.png --fit-workout plan.fit"
    )
    assert "calm" in text and "1 kg less is worth" in text
    assert all(is_drawn(tmp_path / f"{name}.png") for name in ("ride", "replay", "plan", "card"))
    assert "Kim" in peloton("race mountain --last-km 3 --riders 30 --guest me.toml")


@pytest.mark.parametrize(
    "columns", [["time_s", "power_w"], ["lat", "lon"], ["time_s", "lat", "lon", "height_m"]]
)
def test_whatever_a_ride_lacks_it_is_shown_and_drawn(peloton, tmp_path, steady, columns):
    steady[columns].to_csv(tmp_path / "ride.csv", index=False)
    assert ("(estimated)" in peloton("ride info ride.csv")) == ("height_m" in columns)
    assert (peloton("ride plot ride.csv -o ride.png --json")["mean_power_w"] is None) == (
        "power_w" not in columns
    )
    assert is_drawn(tmp_path / "ride.png")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("pace time-trial --ftp 250", "--mass"),
        ("pace time-trial --ftp 250 --mass 800", "the mass must be"),
        ("pace time-trial --ftp 250 --mass 80 --fit-course plan.gpx", "ends in .fit"),
        ("ride fit ride.csv --mass 80 --from-km 90", "km long"),
        ("ride fit ride.csv --mass 80 -o stage.toml", "name a new file"),
        ("ride info .", "ride import"),
        ("ride record --port absent -o ride.gpx", "absent: cannot be opened"),
    ],
)
def test_bad_input_is_refused_and_nothing_is_lost(peloton, tmp_path, steady, line, message):
    steady.to_csv(tmp_path / "ride.csv", index=False)
    (tmp_path / "stage.toml").write_text('track = "stage.gpx"')
    assert message in peloton(line, status=2)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["ride.csv", "stage.toml"]
    assert (tmp_path / "stage.toml").read_text() == 'track = "stage.gpx"'

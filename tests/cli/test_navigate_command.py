import json
import re
import signal

import pandas as pd
import pytest

from peloton import RoadMap
from peloton.base.geometry import apart_m


@pytest.fixture
def corner(land, nmea_drive):
    """A map with a hotel round one corner, and the log of a drive there that loses its fix."""
    hotel = ((600, 400), {"place": "hamlet", "name": "[red]Hotel"})
    town = land.map(
        ([(0, 0), (600, 0), (900, 0)], {}), ([(600, 0), (600, 400)], {"name": "Rue Haute"}), places=[hotel]
    )
    _, lines = nmea_drive([land.at(0, 0), land.at(600, 0), land.at(600, 400)], lost=range(10, 20))
    (land.folder / "drive.nmea").write_text("".join(lines))
    return town, lines


def test_a_noisy_drive_across_andorra_misses_a_turn_and_loses_its_fix(shared_data, bench, nmea_drive):
    """From Encamp the route to Ordino takes the Dos Valires tunnel. The driver goes by Escaldes instead."""
    path = shared_data / "roads/andorra/andorra-2025.osm.pbf"
    roadmap = RoadMap.load(path)
    direct = roadmap.route("Encamp", "Ordino", mode="car")
    longer = roadmap.route("Encamp", "Ordino", via=["42.5140,1.5400"], mode="car")
    apart = apart_m(
        *(journey.points[: len(direct.points)].T[axis] for journey in (direct, longer) for axis in (0, 1))
    )
    parting_s = apart_m(*direct.points[:-1].T, *direct.points[1:].T)[: (apart > 1).argmax() - 1].sum() / 12
    lost = range(round(parting_s) + 90, round(parting_s) + 130)
    true, lines = nmea_drive(longer.points, lost=lost)

    bench.listen("navigate", path, "--to", "Ordino")
    bench.wait_for_listener()
    bench.send("".join(lines).encode())
    fixes = pd.DataFrame(json.loads(bench.process.communicate(timeout=600)[0])["fixes"])
    assert bench.process.returncode == 0 and fixes.arrived.iloc[-1] and len(fixes) > len(true) - 5
    assert fixes.remaining_m[0] == pytest.approx(direct.distance_m, abs=30)
    assert 0 < fixes.time_s[fixes.rerouted].iloc[0] - parting_s < 8
    assert fixes.time_s[fixes.dead_reckoning].tolist() == list(lost)
    assert apart_m(fixes.lat, fixes.lon, *true[: len(fixes)].T).max() < 30
    for news in ("New route", "No fix: dead reckoning", "Brake to", "Accelerate to", "Arrived at Ordino"):
        assert news in bench.said()


def test_a_terminal_shows_a_panel_and_reckons_on_when_the_cable_is_pulled(corner, bench, monkeypatch):
    monkeypatch.setenv("TTY_COMPATIBLE", "1")
    monkeypatch.setenv("TERM", "xterm")
    bench.listen("navigate", corner[0], "--to", "red hotel")
    bench.wait_for_listener()
    bench.send("".join(corner[1][:5]).encode())
    bench.wait_until(lambda: re.search("←.*Turn left 90° onto Rue Haute", bench.said()))
    bench.pull()
    bench.wait_until(lambda: re.search(r"dead reckoning for \d:\d\d; unplugged", bench.said()))
    bench.plug()
    assert json.loads(bench.stop(signal.SIGINT))["fixes"][-1]["dead_reckoning"]
    assert bench.process.returncode == 0 and "To [red]Hotel" in bench.said()


def test_a_log_is_told_line_by_line(corner, peloton_command):
    code, out, _ = peloton_command("navigate town.osm --to 'red hotel' --log drive.nmea")
    told = [
        "1.0 km",
        "Turn left 90° onto Rue Haute",
        "0:10  No fix: dead reckoning",
        "0:20  On the road",
        "Arrived",
    ]
    assert code == 0 and sorted(told, key=out.index) == told


def test_a_race_that_has_shut_the_road_is_waited_for(corner, land, peloton_command, tmp_path):
    """The log begins at 12:00 UTC, and the race comes down the Rue Haute five minutes later."""
    rows = (land.at(600, north_m) for north_m in range(400, -1, -20))
    (tmp_path / "race.csv").write_text("lat,lon,ele_m\n" + "".join(f"{lat},{lon},9\n" for lat, lon in rows))
    words = "navigate town.osm --to 'red hotel' --log drive.nmea --course race.csv --runs 1 --seed 2"
    code, out, _ = peloton_command(f"{words} --start 14:05+02:00")
    assert code == 0 and "the race starts in 5 min" in out
    assert re.search(r"0:00 +(590|600|610) m +Wait for the race until 14:0[89]", out)
    assert "Wait" not in peloton_command(f"{words} --start 14:05-02:00")[1]
    assert "time of its start is needed" in peloton_command(words)[2]


@pytest.mark.parametrize(
    ("options", "code", "complaint"),
    [
        ("--to 'red hotel'", 2, "either --port PORT or --log FILE"),
        ("--log drive.nmea", 2, "give --to PLACE"),
        ("--to 'red hotel' --log drive.nmea --start 13:00", 2, "go with --course"),
        ("--to Nowhere --log drive.nmea", 2, "no place or street"),
        ("--to 'red hotel' --log town.osm", 2, "no sound GGA"),
        ("--to 'red hotel' --log far.nmea", 2, "near no road"),
        ("--to 'red hotel' --port ./missing", 2, "cannot be opened"),
        ("--to 'red hotel' --log drive.nmea --screenshot a.png --at-s 999", 2, "ends before second 999"),
        ("--to 'red hotel' --log start.nmea --close 'Rue Haute'", 1, "no open route"),
    ],
)
def test_navigate_says_what_is_wrong(corner, peloton_command, nmea_drive, tmp_path, options, code, complaint):
    (tmp_path / "start.nmea").write_text("".join(corner[1][:9]))
    (tmp_path / "far.nmea").write_text("".join(nmea_drive([(50, 8), (50.001, 8)])[1]))
    result = peloton_command(f"navigate town.osm {options}")
    assert result[0] == code and complaint in result[2]

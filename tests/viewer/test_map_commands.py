"""`traffic` and `navigate` as a user starts them, in a window and as a picture."""

import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from peloton.viewer import theme
from peloton.viewer.maps.cars import HELD, MOVING
from peloton.viewer.maps.closure import SHUT

PELOTON = Path(sys.executable).with_name("peloton")
TRAFFIC = "traffic town.osm --cars 3000 --course race.csv"
NAVIGATE = "navigate town.osm --to Quai --log drive.nmea"


@pytest.fixture(autouse=True)
def town(land, nmea_drive, monkeypatch):
    """A race down the main road, a road across it, and a drive that turns from one into the other."""
    land.map(
        ([(0, 0), (2000, 0), (4000, 0)], {}),
        ([(2000, -1000), (2000, 0), (2000, 1000)], {}),
        places=[((2000, 1000), {"place": "hamlet", "name": "Quai"})],
    )
    rows = ["{},{},9\n".format(*land.at(east_m, 0)) for east_m in range(0, 4001, 200)]
    (land.folder / "race.csv").write_text("lat,lon,height_m\n" + "".join(rows))
    _, lines = nmea_drive([land.at(0, 0), land.at(2000, 0), land.at(2000, 1000)])
    (land.folder / "drive.nmea").write_text("".join(lines))
    monkeypatch.chdir(land.folder)


def area_px(pixels, colour):
    """Right of the panels, whose legends have every colour."""
    return (np.abs(pixels[:720, 420:1280] - colour[:3]).sum(axis=2) < 9).sum()


def screenshot(line):
    subprocess.run([PELOTON, *line.split(), "--screenshot", "shot.png"], check=True, timeout=300)
    return np.asarray(Image.open("shot.png").convert("RGB"), dtype=int)


def test_cars_are_pictured_held_while_the_road_is_shut_and_moving_after():
    during, after = (screenshot(f"{TRAFFIC} --at-min {minute}") for minute in (4, 110))
    assert area_px(during, SHUT) > 1000 > area_px(after, SHUT) == 0
    assert area_px(during, HELD) > area_px(after, HELD)
    assert area_px(after, MOVING) > area_px(during, MOVING)


def test_the_navigator_is_pictured_with_its_route():
    assert area_px(screenshot(f"{NAVIGATE} --at-s 150"), theme.BLUE) > 1000


@pytest.mark.parametrize(
    ("line", "colour"), [(f"{TRAFFIC} --at-min 30", MOVING), (NAVIGATE, theme.BLUE)], ids=["cars", "route"]
)
def test_the_window_opens_plays_and_is_left_with_q(desktop, line, colour):
    with subprocess.Popen([PELOTON, *line.split(), "--window"]) as command:
        try:
            pictures, deadline_s = set(), time.monotonic() + 300
            while len(pictures) < 3:
                assert command.poll() is None and time.monotonic() < deadline_s
                if area_px(pixels := desktop.pixels(), colour) > 50:
                    pictures.add(hash(pixels.tobytes()))
            desktop.do("mousemove", 640, 400, "key", "q")
            assert command.wait(timeout=60) == 0
        finally:
            command.kill()

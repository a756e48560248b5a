import os
import subprocess

import numpy as np
import pytest
from PIL import ImageGrab

from peloton import Scenario, Weather
from peloton.viewer.race.team_car import TeamCar


class Desktop:
    """An X server of our own, with a real keyboard and mouse."""

    def __init__(self, name):
        self.name = name

    def do(self, *words):
        subprocess.run(["xdotool", *map(str, words)], check=True, timeout=30)

    def pixels(self):
        """What the server shows, as [y, x, colour]."""
        return np.asarray(ImageGrab.grab(xdisplay=self.name).convert("RGB"), dtype=int)


@pytest.fixture(scope="session")
def desktop():
    """Sets DISPLAY for the session. pyglet keeps to its first display, so all window tests share this one."""
    told, telling = os.pipe()
    command = [
        "Xvfb",
        "-displayfd",
        str(telling),
        "-screen",
        "0",
        "1920x1080x24",
        "-nolisten",
        "tcp",
        "-noreset",
    ]
    with subprocess.Popen(command, pass_fds=[telling], stderr=subprocess.DEVNULL) as server:
        os.close(telling)
        with os.fdopen(told) as number, pytest.MonkeyPatch.context() as patch:
            patch.setenv("DISPLAY", f":{int(number.readline())}")
            yield Desktop(os.environ["DISPLAY"])
        server.terminate()


@pytest.fixture(scope="session")
def scenario():
    calm = Weather(wind_mps=0, wind_from_deg=0, rain=False)
    return Scenario.load("flat", last_km=12, riders=32, weather=calm)


@pytest.fixture(scope="session")
def recording(scenario):
    return TeamCar(scenario, 1).start()

"""The navigator's screen in a real window, worked by real keys and clicks."""

import numpy as np
import pytest

from peloton import RoadMap
from peloton.formats.tracks.nmea import Fix
from peloton.raceday.navigation.feeds import Replay
from peloton.raceday.navigation.navigator import Navigator
from peloton.viewer import theme
from peloton.viewer.graphics.opengl import open_window
from peloton.viewer.maps.navigation import NavigationView
from peloton.viewer.maps.window import MapWindow


def test_a_driver_chooses_where_to_go_closes_a_road_and_loses_the_fix(desktop, land):
    town = land.map(
        ([(0, 0), (0, 150), (0, 300)], {}),
        ([(0, 150), (200, 150)], {"name": "Short Cut"}),
        ([(0, 300), (200, 300), (200, 150), (200, 50)], {}),
        places=[((0, 300), {"place": "hamlet", "name": "Quai"})],
    )
    fixes = [Fix(second, *land.at(0, 10 * second), speed_mps=10, heading_rad=0) for second in range(3)]
    view = NavigationView(Navigator(RoadMap.load(town)), Replay(iter([*fixes, Fix(3), Fix(4)])))
    app = MapWindow(open_window(1280, 720, visible=True), view)
    app.window.set_location(0, 0)

    def do(*words, seconds=0.0):
        if words:
            desktop.do(*words)
        for elapsed_s in (seconds, 0.0, 0.0):
            app.show_frame(elapsed_s)
        return " ".join(view.words)

    def click(*point_m):
        at = view.camera.to_screen(complex(view.ground(*land.at(*point_m))))
        return do("mousemove", round(at.real), round(at.imag), "click", 1)

    try:
        assert "Waiting for a fix" in do("mousemove", 640, 400)
        assert "Click the map to set a destination" in do(seconds=3)
        assert "Turn right 90° onto Short Cut" in click(200, 50)
        assert (np.abs(desktop.pixels()[200:600, 420:1100] - theme.BLUE[:3]).sum(axis=2) < 9).sum() > 1000
        do("key", "c")
        assert "Closed Short Cut" in click(100, 150)
        assert view.navigator.guidance.remaining_m == pytest.approx(730, abs=3)
        do("type", "/Quay")
        assert "did you mean Quai?" in do("key", "Return")
        assert "To Quai" in do("key", "BackSpace", "i", "Return") and view.open
        assert "No fix: dead reckoning for 0:02" in do(seconds=2)
    finally:
        app.window.close()

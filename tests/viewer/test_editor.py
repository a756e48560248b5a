"""The editor and the live traffic in a real window, with a real mouse and keyboard."""

import subprocess
import sys
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest

from peloton import Course, RoadMap
from peloton.base.geometry import Plane
from peloton.course.editing.session import EditSession
from peloton.maps.modes import Mode
from peloton.raceday.traffic.editor_traffic import Commuters
from peloton.raceday.traffic.engine.state import DRIVING
from peloton.viewer import theme
from peloton.viewer.editor.view import EditorView
from peloton.viewer.graphics.drawing import Drawing
from peloton.viewer.graphics.opengl import open_window
from peloton.viewer.maps.labels import Labels
from peloton.viewer.maps.window import MapWindow

METRES = 6000 / 1280  # in a pixel of an empty map
WEST, EAST, NORTH = 400 + 400j, 1000 + 400j, 700 + 150j


class User:
    def __init__(self, desktop, app):
        self.desktop, self.app, self.editor, self.session = desktop, app, app.view, app.view.session

    def do(self, *words):
        self.desktop.do(*words)
        for _ in range(3):
            self.app.show_frame(0)

    def click(self, point):
        self.do(*moves(point), "click", 1)

    def drag(self, *corners, button=1):
        path = np.interp(np.arange(0, len(corners) - 0.9, 0.2), range(len(corners)), corners)
        self.do(*moves(path[0]), "mousedown", button, *moves(*path[1:]))
        self.do("mouseup", button)

    def press(self, label):
        """The button that bears a label."""
        buttons = self.editor.drawings[-1].buttons
        self.click(next(button.box.centre for button in buttons if button.label == label))

    def sees(self, colour, point, reach=3):
        x, y = round(point.real), round(point.imag)
        near = self.desktop.pixels()[y - reach : y + reach, x - reach : x + reach]
        return (np.abs(near - colour[:3]).max(axis=2) < 30).any()

    @property
    def text(self):
        return " ".join(self.editor.words)


def moves(*points):
    return [word for point in points for word in ("mousemove", round(point.real), round(point.imag))]


@pytest.fixture
def user(desktop, tmp_path):
    """He has drawn a road from west to east, and a longer one by the north."""
    session = EditSession(tmp_path / "town.toml")
    window = open_window(1280, 720, visible=True)
    window.set_location(0, 0)
    view = EditorView(session, Commuters(session, 3000, 1), Plane(47.0, 2.0))
    user = User(desktop, MapWindow(window, view))
    user.do("mousemove", 640, 300, "windowfocus", "--sync", window._window)
    user.drag(WEST - 60, EAST + 100)
    user.drag(WEST + 4j, NORTH, EAST - 5j)
    yield user
    window.close()


def test_roads_are_dragged_out_set_deleted_undone_and_saved(user, tmp_path):
    lengths_m = sorted(user.session.roadmap.network.roads["length_m"])
    assert lengths_m == pytest.approx(np.array([60, 100, 600, 2 * abs(NORTH - WEST)]) * METRES, rel=0.02)
    tarmac = user.desktop.pixels()[400, 700]
    assert tarmac.sum() > 500

    user.do("key", "v")
    user.click(700 + 403j)
    for label in ("3", "To W", "Bike"):
        user.press(label)
    road = user.session.roadmap.network.roads[user.editor.selected]
    assert (road["lanes"].tolist(), road["modes"].tolist()) == ([0, 3], [Mode.FOOT, 15 - Mode.BIKE])
    user.do("key", "Delete")
    assert not user.sees(tarmac, 600 + 400j)
    user.do("key", "ctrl+z", "key", "ctrl+z", "key", "ctrl+shift+z")
    assert user.sees(tarmac, 600 + 400j)

    user.do("key", "q")
    assert user.app.open
    assert "unsaved" in user.text
    user.do("key", "ctrl+s", "key", "q")
    assert not user.app.open
    ends, saved = (
        [user.editor.position(point) for point in (WEST, EAST)],
        RoadMap.load(tmp_path / "town.toml"),
    )
    assert saved.route(*ends[::-1], mode="car").distance_m == pytest.approx(lengths_m[2], rel=0.01)
    assert saved.route(*ends, mode="car").distance_m == pytest.approx(lengths_m[3], rel=0.01)


def test_a_course_is_laid_pulled_and_marked_and_follows_a_closure(user, tmp_path):
    user.press("Waypoint")
    user.click(WEST - 40)
    user.click(EAST + 60)
    assert "3.3 km" in user.text
    user.drag(700 + 400j, NORTH)
    assert "4.1 km" in user.text
    user.do("key", "x")
    user.click(NORTH)
    assert "3.3 km" in user.text
    user.do("key", "c")
    user.click(600 + 400j)
    assert "4.1 km" in user.text
    user.do("key", "s")
    assert user.sees(theme.RED, 800 + 400j)
    user.click(NORTH)
    assert "sprint at km 2.0" in user.text
    user.drag(NORTH, EAST)
    user.do("key", "f")
    user.click(200 + 200j)
    assert "Put it on the course" in user.text
    user.click(WEST)
    user.drag(EAST + 60, EAST + 95)
    user.do("key", "ctrl+s")
    course = Course.load(tmp_path / "town.course.toml")
    marks_m = [course.feeds[0].distance_m, course.sprints[0].distance_m, course.distance_m]
    assert marks_m == pytest.approx(np.array([40, 821, 916]) * METRES, abs=30)


def test_the_map_moves_with_the_right_button_and_zooms_about_the_pointer(user):
    place = user.editor.position(NORTH)
    user.drag(NORTH, NORTH + 100 + 50j, button=3)
    slid = user.desktop.pixels()
    user.editor.redraw()
    user.do("mousemove_relative", 0, 0)
    assert np.mean(np.abs(slid - user.desktop.pixels()).max(axis=2) > 120) < 1e-4
    user.do("click", 4)
    assert user.editor.position(NORTH + 100 + 50j) == pytest.approx(place, abs=1e-4)
    assert user.editor.camera.width_m < 5000
    assert len(user.session.state.edits) == 2


def test_traffic_is_drawn_stays_where_it_is_through_an_edit_and_leaves_a_closed_road(user):
    def cars():
        simulation = user.editor.traffic.playback.halted()
        seen = np.sort(simulation.sightings(simulation.now_s), order="car")
        ground, _ = user.editor.streets.locate(seen["edge"], seen["along_m"])
        return seen["car"], user.editor.camera.to_screen(ground)

    def on_the_straight():
        points = cars()[1]
        return np.sum((np.abs(points.imag - 400) < 2) & (np.abs(points.real - 700) < 280))

    def run(for_s):
        user.editor.traffic.playback.halted().run(user.editor.traffic.playback.halted().now_s + for_s)
        user.editor.traffic.show(user.editor.traffic.playback.halted())
        user.do("key", "c")

    user.do("key", "t", "key", "space")
    run(400)
    numbers, points = cars()
    assert on_the_straight() > 10
    assert user.sees((0x4F, 0xF0, 0xB4), points[0], reach=5)
    user.click(600 + 400j)
    user.do("key", "d")
    user.drag(700 + 500j, 850 + 200j)
    assert np.array_equal(cars()[0], numbers)
    assert np.abs(cars()[1] - points).max() < 1
    user.do("key", "ctrl+z")
    run(800)
    assert on_the_straight() == 0
    assert not (user.editor.traffic.playback.halted().town.cars["status"][numbers] == DRIVING).any()
    assert "No route" not in user.text


def test_the_command_opens_an_empty_map_that_can_be_drawn_on_saved_and_left(desktop, tmp_path):
    command = [Path(sys.executable).with_name("peloton"), "edit", "new.toml"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as editor:
        try:
            desktop.do(
                "search", "--sync", "--onlyvisible", "--name", "new.toml", "windowmove", 0, 0, "windowfocus"
            )
            desktop.do(*moves(WEST), "mousedown", 1, *moves(NORTH, EAST), "mouseup", 1, "key", "ctrl+s")
            desktop.do("key", "q")
            assert "give new.toml as the map" in editor.communicate(timeout=30)[0]
        finally:
            editor.kill()
    length_m = RoadMap.load(tmp_path / "new.toml").network.roads["length_m"].sum()
    assert length_m == pytest.approx(2 * abs(NORTH - WEST) * METRES, rel=0.01)


def test_streets_and_kilometres_are_written_clear_of_one_another(land, tmp_path):
    rows = [([(0, north_m), (2000, north_m)], {"name": f"Street {north_m}"}) for north_m in range(0, 400, 10)]
    (tmp_path / "a.toml").write_text(
        'places = ["{:.6f},{:.6f}", "{:.6f},{:.6f}"]'.format(*land.at(0, 0), *land.at(2000, 0))
    )
    session = EditSession(land.map(*rows), course=str(tmp_path / "a.toml"))
    view = EditorView(session, Commuters(session, None, 1))
    labels = Labels(Drawing(view.lettering, 1), view.frame, theme.INK)
    view.draw_labels(labels)
    words = {*labels.drawing.words}
    assert {"km 0.5", "km 1", "km 1.5"} <= words and 10 < sum("Street" in word for word in words) <= len(rows)
    assert not any(one.overlaps(other) for one, other in combinations(labels.taken, 2))

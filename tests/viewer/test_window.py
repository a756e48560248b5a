"""A real window under Xvfb, worked by real keys and clicks. Pixels are read back from the X server."""

import time
from pathlib import Path

import numpy as np
import pytest

from peloton import Race
from peloton.race.recorded.saved import open_race
from peloton.viewer import theme
from peloton.viewer.graphics.opengl import open_window
from peloton.viewer.race.broadcast import Broadcast
from peloton.viewer.race.cameras.angles import Angle
from peloton.viewer.race.cyclists.riders import CENTRE_M, CHEST_M
from peloton.viewer.race.team_car import TeamCar
from peloton.viewer.race.window import RaceWindow

PROFILE_Y, PROFILE_X = 690, (20, 1260)


class User:
    def __init__(self, desktop, viewer):
        self.desktop, self.viewer, self.broadcast = desktop, viewer, viewer.broadcast

    def do(self, *words):
        self.desktop.do(*words)
        self.wait(0, frames=3)

    def wait(self, seconds, frames=1):
        for _ in range(frames):
            self.viewer.show_frame(seconds / frames)

    def wait_for(self, condition):
        deadline_s = time.monotonic() + 60
        while not condition():
            assert time.monotonic() < deadline_s, self.text
            time.sleep(0.05)
            self.wait(0.05)
        self.wait(0, frames=2)

    def wait_for_the_land(self):
        """The last of it follows a jump by some frames."""
        self.viewer.screen.compose(patient=True)
        self.broadcast.revision += 1
        self.wait(0, frames=2)

    def click(self, point):
        self.do("mousemove", round(point.real), round(point.imag), "click", 1)

    def go_to_km(self, km):
        self.click(complex(np.interp(km, [0, 12], PROFILE_X), PROFILE_Y))

    def spot_of(self, rider, up_m=CHEST_M):
        moment = self.broadcast.moment
        place = self.broadcast.stage.line.place(
            moment.distance_m[rider] - CENTRE_M, moment.offset_m[rider], up_m
        )
        return complex(self.broadcast.follow_camera.view.project(place)[0]) * self.viewer.screen.scale

    def look_from_above(self):
        self.do("key", *["c"] * (len(Angle) - 1 - [*Angle].index(self.broadcast.follow_camera.angle)))
        assert "Overhead" in self.viewer.screen.words

    def colours_near(self, point, reach=6):
        x, y = round(point.real), round(point.imag)
        return self.desktop.pixels()[y - reach : y + reach, x - reach : x + reach].reshape(-1, 3)

    def road_width_px(self):
        """From above, by its grey."""
        strip = self.desktop.pixels()[120:540, 700:1270]
        grey = (np.ptp(strip, axis=2) < 16) & (np.abs(strip[..., 1] - 100) < 35)
        return np.ptp(np.flatnonzero(grey.mean(axis=1) > 0.3))

    @property
    def text(self):
        return " ".join(self.viewer.screen.words)

    @property
    def km_to_go(self):
        words = self.viewer.screen.words
        return float(words[words.index("KM") - 1])


def shows(colours, colour):
    return (np.abs(colours - np.array(colour[:3], int)).max(axis=1) < 25).any()


def shows_in_any_light(colours, colour):
    hues = colours / (np.linalg.norm(colours, axis=1, keepdims=True) + 1e-9)
    return (hues @ colour[:3] > 0.99 * np.linalg.norm(colour[:3])).any()


@pytest.fixture
def user(desktop, scenario, recording):
    window = open_window(1280, 720, visible=True)
    window.set_location(0, 0)
    user = User(desktop, RaceWindow(window, Broadcast(recording, TeamCar(scenario, 1))))
    user.do("mousemove", 640, 130, "windowfocus", "--sync", window._window, "key", "space")
    user.go_to_km(4)
    yield user
    window.close()


def test_riders_are_drawn_where_they_are_in_their_teams_colours(user):
    assert user.km_to_go == pytest.approx(8, abs=0.05)
    user.look_from_above()
    assert user.road_width_px() == pytest.approx(7 * user.broadcast.follow_camera.view.zoom, rel=0.1)
    for _ in Angle:
        user.do("key", "c")
        rider = user.broadcast.rider
        assert shows_in_any_light(
            user.colours_near(user.spot_of(rider, 1.2), 12), user.broadcast.kits[rider, 0]
        )


def test_space_pauses_and_arrows_set_the_speed(user):
    user.wait_for_the_land()
    before, start_s = user.desktop.pixels(), user.broadcast.time_s
    user.wait(1, frames=20)
    assert (user.desktop.pixels() == before).all()
    user.do("key", *["Up"] * 9)
    assert "600×" in user.text
    user.do("key", *["Down"] * 8, "space")
    user.wait(2, frames=20)
    assert "1×" in user.viewer.screen.words
    assert user.broadcast.time_s == pytest.approx(start_s + 2)
    assert (user.desktop.pixels() != before).any(axis=2).mean() > 0.02


def test_the_profile_goes_forwards_and_back_to_the_same_picture(user):
    user.wait_for_the_land()
    before = user.desktop.pixels()
    user.go_to_km(10)
    assert user.km_to_go == pytest.approx(2, abs=0.05)
    user.go_to_km(4)
    user.wait_for_the_land()
    assert (user.desktop.pixels() == before).all()


def test_a_click_on_a_rider_opens_his_card_and_overlays_recolour_him(user):
    broadcast = user.broadcast
    rider = int(broadcast.group.riders[0])
    user.click(user.spot_of(rider))
    user.wait(3, frames=20)
    assert broadcast.selected == rider
    for word in (broadcast.recording.riders[rider].name, "W′ left", "Fuel", "Shelter", "W/kg", "last 5 min"):
        assert word in user.text
    user.do("key", "v")
    assert "View: Shelter" in user.text
    assert shows_in_any_light(user.colours_near(user.spot_of(rider), 12), (240, 64, 47))  # the first has none
    user.do("key", "v", "v", "v")
    ellipse = user.colours_near(user.spot_of(rider, 0), 1)
    assert np.abs(ellipse - broadcast.kits[rider, 0, :3]).max() < 4


def test_search_takes_letters_that_are_otherwise_keys(user):
    starter = user.broadcast.recording.riders[20]
    user.do("type", "/qs zz")
    assert "Nobody in this race" in user.text
    user.do("key", *["BackSpace"] * 5)
    user.do("type", starter.bib)
    user.do("key", "Return")
    assert user.viewer.open
    assert starter.name in user.viewer.screen.words
    assert user.broadcast.selected == 20


def test_the_wheel_zooms_and_a_drag_pans(user):
    user.look_from_above()
    rider, width_px = int(user.broadcast.group.riders[0]), user.road_width_px()
    user.do("mousemove", 640, 150, "click", "--repeat", 2, "--delay", 1, 5)
    user.wait(3, frames=10)
    assert user.road_width_px() == pytest.approx(width_px / 1.35**2, rel=0.1)
    spot = user.spot_of(rider)
    user.do("mousedown", 1, "mousemove", 540, 190, "mouseup", 1)
    assert user.spot_of(rider) == pytest.approx(spot - 100 + 40j, abs=6)
    assert shows_in_any_light(user.colours_near(spot - 100 + 40j, 8), user.broadcast.kits[rider, 0])
    user.do("key", "m")
    user.wait(4, frames=10)
    assert {"START", "FINISH"} <= {*user.viewer.screen.words}


def test_a_drag_swings_the_helicopter_round_and_a_right_drag_flies_off(user):
    before = user.broadcast.follow_camera.view
    user.do("mousemove", 640, 150, "mousedown", 1, "mousemove", 440, 190, "mouseup", 1)
    swung = user.broadcast.follow_camera.view
    assert swung.target == pytest.approx(before.target, abs=0.1)
    assert (swung.heading_rad - before.heading_rad, swung.pitch_rad > before.pitch_rad) == (
        pytest.approx(1, abs=0.05),
        True,
    )
    user.do("mousedown", 3, "mousemove", 240, 190, "mouseup", 3)
    moved = user.broadcast.follow_camera.view.target - swung.target
    assert moved @ swung.axes[0] == pytest.approx(200 / swung.zoom, rel=0.05)
    user.do("key", "d")
    assert user.broadcast.directed


def test_help_and_the_result_sheet_open_and_close(user, scenario):
    user.do("key", "h")
    assert "Save the race" in user.text
    assert shows(user.colours_near(640 + 110j, 2), theme.YELLOW)
    user.do("key", "Escape", "r")
    assert "Nobody has finished yet" in user.text
    user.do("key", "End")
    podium = Race(scenario).run().results["name"][:3].tolist()
    assert [word for word in user.viewer.screen.words if word in podium] == podium
    user.do("key", "q")
    assert not user.viewer.open


def test_an_order_changes_the_race_and_its_odds_and_is_saved(user, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    broadcast, before = user.broadcast, user.broadcast.recording
    user.do("key", "o", "t")
    user.click(340 + 169j)
    starter = before.riders[broadcast.selected]
    assert f"{starter.team} team car" in user.text
    user.wait_for(lambda: "runs from" in user.text)
    counted = broadcast.odds.chances
    user.do("key", "1")
    assert f"car to {starter.name}: attack!" in user.text
    user.wait_for(lambda: broadcast.recording is not before)
    user.wait(4, frames=20)
    assert "Attack on orders from the car" in user.text
    user.do("key", "space")
    user.wait_for(lambda: broadcast.odds.chances)
    assert broadcast.odds.chances is not counted
    user.do("key", "o", "s")
    user.wait_for(lambda: "Saved" in user.text)
    saved = open_race(*Path().glob("*.race"))
    assert any(event.kind == "attack" and event.bibs[0] == starter.bib for event in saved.events)
    assert (saved.channels["distance_m"] == broadcast.recording.channels["distance_m"]).all()


def test_a_larger_window_is_sharper_and_takes_clicks_in_the_same_places(user):
    user.do("windowsize", "--sync", user.viewer.window._window, 1920, 1080)
    assert shows(user.colours_near(1.5 * (20 + 20j), 2), theme.YELLOW)
    assert shows(user.colours_near(1900 + 1076j, 2), theme.INK)
    user.click(1.5 * complex(np.interp(9, [0, 12], PROFILE_X), PROFILE_Y))
    assert user.km_to_go == pytest.approx(3, abs=0.05)

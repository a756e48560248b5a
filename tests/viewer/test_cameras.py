"""Where the cameras are, what the director does with them, and what the graphics say. It needs no OpenGL."""

from dataclasses import replace

import numpy as np
import pytest

from peloton import Race, Scenario
from peloton.race.recorded.groups import Group
from peloton.race.recorded.recorder import record_race
from peloton.viewer import theme
from peloton.viewer.graphics.drawing import Box
from peloton.viewer.graphics.perspective import Perspective
from peloton.viewer.race.broadcast import Broadcast
from peloton.viewer.race.cameras.angles import Angle
from peloton.viewer.race.cyclists.riders import CENTRE_M, CHEST_M
from peloton.viewer.race.panels.situation import chief_groups
from peloton.viewer.race.screen import Screen


@pytest.fixture(scope="module")
def climb():
    return record_race(Race(Scenario.load("mountain", last_km=11, riders=24)))


def test_opengl_puts_a_place_where_the_labels_do():
    view = Perspective(Box(0, 0, 1200, 600), np.array([500.0, -80, 30]), 2.0, 0.4, 70, 50, drop=40)
    world = view.target + np.random.default_rng(1).normal(0, 9, (20, 3))
    x, y, _, w = view.matrix @ np.column_stack([world - view.eye, np.ones(20)]).T
    assert view.project(world)[0] == pytest.approx(600 * (1 + x / w) + 300j * (1 - y / w))
    assert (view.sees(world) == (np.maximum(abs(x), abs(y)) < w)).all()
    assert view.project(view.target + 25 * view.axes[0])[0] == pytest.approx(1200 + 340j)


@pytest.mark.parametrize("angle", [None, *Angle])
def test_every_camera_has_its_rider_in_the_picture_and_no_hill_in_the_way(climb, angle):
    broadcast = Broadcast(climb)
    broadcast.angle, line, land = angle, broadcast.stage.line, broadcast.stage.land
    for start_s in np.linspace(5, climb.finish_s.min() - 20, 12):
        broadcast.seek(start_s)
        for _ in range(8):
            broadcast.play(0.2)
            view, moment = broadcast.follow_camera.view, broadcast.moment
            sight = view.target + np.linspace(0.02, 1, 200)[:, None] * (view.eye - view.target)
            assert (sight[:, 2] > land.height_m(sight[:, :2] @ [1, 1j])).all()
            riders = (
                broadcast.company if broadcast.follow_camera.angle is Angle.ROADSIDE else [broadcast.rider]
            )
            assert view.sees(
                line.place(moment.distance_m[riders] - CENTRE_M, moment.offset_m[riders], CHEST_M), 1.5
            ).any()


@pytest.mark.parametrize(("angle", "ahead"), [(Angle.AHEAD, 1), (Angle.BESIDE, 0), (Angle.BEHIND, -1)])
def test_the_motorbike_rides_ahead_of_beside_or_behind_its_rider(recording, angle, ahead):
    broadcast = Broadcast(recording)
    broadcast.angle = angle
    broadcast.select(7)
    broadcast.seek(300)
    point, height_m, way = broadcast.stage.line.at(
        broadcast.moment.distance_m[7], broadcast.moment.offset_m[7]
    )
    east_m, north_m, up_m = broadcast.follow_camera.view.eye
    off = (complex(east_m, north_m) - point) / way
    assert round(off.real / abs(off)) == ahead
    assert 1 < up_m - height_m < 2.5


def test_the_director_cuts_to_the_line_and_replays_the_sprint_slowly_once(recording):
    broadcast, line_s, seen = Broadcast(recording), recording.finish_s.min(), []
    broadcast.seek(line_s - 80)
    while broadcast.dialog != "result":
        seen.append(
            (
                broadcast.time_s,
                broadcast.pace,
                broadcast.follow_camera.angle,
                broadcast.follow_camera.view.eye,
            )
        )
        broadcast.play(0.1)
    live, slow = (next(row for row in rows if abs(row[0] - line_s) < 0.1) for rows in (seen, seen[::-1]))
    assert (live[1], live[2], slow[1] < 0.5) == (1, Angle.ROADSIDE, True)
    assert np.linalg.norm(live[3] - broadcast.stage.line.place(recording.course.distance_m)) < 30
    assert (np.diff([row[0] for row in seen]) < 0).sum() == 1
    assert len({row[2] for row in seen}) >= 3


def test_a_viewer_who_has_chosen_the_pace_gets_no_replay(recording):
    broadcast = Broadcast(recording)
    broadcast.rate = 1
    broadcast.seek(broadcast.auto_camera.result_s - 0.1)
    broadcast.play(0.2)
    assert (broadcast.replaying, broadcast.dialog) == (False, "result")


def test_the_sprinters_are_named_in_a_sprint(recording):
    broadcast = Broadcast(recording)
    broadcast.seek(recording.finish_s.min() - 3)
    winner = recording.riders[int(recording.finish_s.argmin())]
    assert {theme.short_name(winner), theme.surname(winner)} <= {*Screen(broadcast, 1280, 720).words}


def test_a_summit_finale_shows_the_favourites_and_not_the_gruppetto(recording):
    """Riders 0 to 3 are the contenders."""
    riders = tuple(
        replace(one, contender=at < 4, jersey="overall" * (at == 3))
        for at, one in enumerate(recording.riders)
    )
    broadcast = Broadcast(replace(recording, riders=riders))
    road = {
        0: [4],
        20: [5],
        200: [6],
        300: [0],
        320: [1, 2],
        400: [3],
        800: range(7, 16),
        1600: range(16, 32),
    }
    groups = [Group("", np.array(these), -gap_s, gap_s, gap_s == 320) for gap_s, these in road.items()]
    assert [group.gap_s for group in chief_groups(broadcast, groups, 5)] == [0, 20, 300, 320, 400]
    assert [group.gap_s for group in chief_groups(broadcast, groups, 8)] == [0, 20, 300, 320, 400]


def test_the_virtual_standings_are_shown_when_there_are_any(recording):
    riders = tuple(replace(one, deficit_s=15.0 * at) for at, one in enumerate(recording.riders))
    with_them, without = (
        Screen(Broadcast(one), 1280, 720).words for one in (replace(recording, riders=riders), recording)
    )
    assert {"VIRTUAL STANDINGS", theme.short_name(riders[1]), "+0:15"} <= {*with_them}
    assert "VIRTUAL STANDINGS" not in without

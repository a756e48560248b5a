"""How riders are posed, from made-up recordings. It needs no OpenGL."""

from dataclasses import replace

import numpy as np
import pytest

from peloton import Course
from peloton.race.recorded.recording import CHANNELS
from peloton.viewer import theme
from peloton.viewer.race.cyclists.riders import Riders, riding, wardrobe
from peloton.viewer.race.cyclists.skeleton import CRANK_M, JOINTS, SHIN_M, THIGH_M, Posture, pose
from peloton.viewer.race.cyclists.skin import LEVELS, Cloth, skin
from peloton.viewer.race.scene.centreline import Centreline

TURN_RAD = np.linspace(0, 2 * np.pi, 24, endpoint=False)


def joints_of(posture):
    shares = np.eye(len(Posture))[:, [posture] * len(TURN_RAD)]
    return dict(zip(JOINTS, pose(shares, TURN_RAD, np.ones(len(TURN_RAD))), strict=True))


@pytest.mark.parametrize("posture", Posture)
def test_legs_keep_their_length_and_knees_bend_forward_all_round_the_stroke(posture):
    at = joints_of(posture)
    hip, knee, ankle = (at[f"left_{name}"] for name in ("hip", "knee", "ankle"))
    assert np.linalg.norm(knee - hip, axis=0) == pytest.approx(THIGH_M, abs=0.02)
    assert np.linalg.norm(ankle - knee, axis=0) == pytest.approx(SHIN_M, abs=0.02)
    assert (knee[0] >= (hip[0] + ankle[0]) / 2).all()


def test_the_pedals_turn_forward_and_opposite_each_other():
    at = joints_of(Posture.TUCK)
    left, right = ((at[f"{side}_pedal"] - at["bracket"])[[0, 2]] for side in ("left", "right"))
    assert left == pytest.approx(CRANK_M * np.array([np.sin(TURN_RAD), np.cos(TURN_RAD)]), abs=1e-6)
    assert right == pytest.approx(-left, abs=1e-6)


@pytest.mark.parametrize("level", range(LEVELS))
def test_a_skin_is_the_size_of_a_cyclist_and_faces_outward(level):
    chosen, (left, up) = skin(level, False), np.eye(3, dtype=np.float32)[1:, :, None]
    bones = chosen.bones(pose(np.eye(len(Posture))[:, :1], np.zeros(1), np.ones(1)), left, up)
    spots, corners = chosen.places(bones)[:, 0], chosen.corners(1).reshape(-1, 3)
    assert np.ptp(spots, axis=0) == pytest.approx([1.66, 0.55, 1.6], abs=0.16)
    faces = np.cross(*(spots[corners[:, at]] - spots[corners[:, 0]] for at in (1, 2)))
    assert ((faces * chosen.normals(bones)[corners, 0].sum(axis=1)).sum(axis=1) > 0).mean() > 0.9


def test_a_rider_leans_into_a_bend_by_the_angle_that_balances_him(tmp_path):
    ring = 100 * np.exp(1j * np.linspace(0, 5, 100)) / 111_195
    corners = [[point.real, point.imag, 50] for point in ring.tolist()]
    (tmp_path / "left.geojson").write_text(f'{{"type": "LineString", "coordinates": {corners}}}')
    line = Centreline(Course.load(tmp_path / "left.geojson"))
    body = riding(
        line, np.array([250.0]), np.zeros(1), np.array([12.0]), 0, np.zeros((len(Cloth), 1), np.uint32)
    )
    assert body.lean_rad[0] == pytest.approx(np.arctan(12**2 / 100 / 9.81), rel=0.1)


@pytest.mark.parametrize(
    ("task", "effort", "speed_mps", "exposure", "grade_frac", "posture", "pedalling"),
    [
        ("sit_in", 0.5, 11, 0.4, 0, Posture.UPRIGHT, 1),
        ("chase", 1.0, 13, 1.0, 0, Posture.LOW, 1),
        ("sit_in", 0.0, 20, 1.0, -0.07, Posture.TUCK, 0),
        ("attack", 1.6, 7, 1.0, 0.07, Posture.DANCE, 1),
        ("stop", 0.0, 0, 1.0, 0, Posture.FOOT_DOWN, 0),
        ("sprint", 3.0, 18, 1.0, 0, Posture.SPRINT, 1),
    ],
)
def test_a_riders_posture_follows_from_the_recording(
    recording, task, effort, speed_mps, exposure, grade_frac, posture, pedalling
):
    given = {"task": recording.tasks.index(task), "speed_mps": speed_mps, "exposure": exposure}
    given["power_w"] = effort * recording.riders[0].cp_w
    channels = {
        name: np.full_like(recording.channels[name], value / CHANNELS[name].unit)
        for name, value in given.items()
    }
    made, line = replace(recording, channels=recording.channels | channels), Centreline(recording.course)
    line.grade_frac[:] = grade_frac
    bodies = Riders(made, line).bodies(made.moment(100.5), wardrobe(theme.kits(made.riders)))
    assert (bodies.postures[posture, 0], bodies.pedalling[0]) == (pytest.approx(1), pedalling)


def test_team_mates_dress_alike_and_only_the_race_leader_wears_yellow(recording):
    riders = [
        replace(recording.riders[0], bib=at, team=f"T{at // 8}", jersey="overall" * (at == 9))
        for at in range(176)
    ]
    jerseys = theme.kits(riders)[:, 0].astype(int)
    yellow = (jerseys[:, 0] > 200) & (jerseys[:, 1] > 170) & (jerseys[:, 2] < 100)
    assert np.flatnonzero(yellow).tolist() == [9]
    assert len({(at // 8, *jersey) for at, jersey in enumerate(jerseys.tolist())}) == 22 + 1
    assert len(np.unique(jerseys, axis=0)) >= 20

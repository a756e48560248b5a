import numpy as np
import pytest

from peloton.base.errors import InputError
from peloton.course.course import Course

NORTH_M = np.arange(0, 10_001, 20.0)
SLOPE_M = 500 + 0.03 * NORTH_M


@pytest.mark.parametrize(("km", "grade_pct"), [(0.8, 15), (0.3, 20), (0.5, 25)])
def test_a_real_wall_stays_a_wall(hill_file, km, grade_pct):
    course = Course.load(hill_file((3, 0), (km, grade_pct), (3, 0)))
    assert course._grid.grade_frac.max() == pytest.approx(grade_pct / 100, rel=0.02)
    assert course.notes == ()


@pytest.mark.parametrize("noise_m", [1, 3, 8])
def test_noise_is_not_climbing(gpx_file, noise_m):
    height_m = 500 + np.random.default_rng(1).normal(0, noise_m, len(NORTH_M))
    course = Course.load(gpx_file(0, NORTH_M, height_m))
    assert course.ascent_m < 0.1 * np.maximum(np.diff(height_m), 0).sum()
    assert np.abs(course._grid.grade_frac).max() < 0.03 + noise_m / 200


@pytest.mark.parametrize(
    ("where", "false_m", "note"),
    [
        (slice(200, 201), 1400, "dropped 1 implausible height at km 4.0"),
        (slice(200, 230), 0, "dropped 30 implausible heights at km 4.0"),
        (slice(200, 201), -32768, "dropped 1 implausible height at km 4.0"),
        (slice(0, 3), 0, "dropped 3 implausible heights at km 0.0"),
        (slice(200, 230), np.nan, "filled in 30 missing heights at km 4.0"),
    ],
)
def test_false_heights_are_mended_and_reported(gpx_file, where, false_m, note):
    height_m = SLOPE_M.copy()
    height_m[where] = false_m
    course = Course.load(gpx_file(0, NORTH_M, height_m))
    assert course.ascent_m == pytest.approx(300, abs=2)
    assert course.notes == (note,)


def test_a_tunnel_does_not_go_over_its_hill(gpx_file):
    course = Course.load(gpx_file(0, NORTH_M, SLOPE_M + np.maximum(120 - 0.4 * np.abs(NORTH_M - 5000), 0)))
    assert course.ascent_m == pytest.approx(300, abs=3)
    assert "tunnel" in course.notes[0]


def test_a_step_in_the_heights_is_eased(gpx_file):
    course = Course.load(gpx_file(0, NORTH_M, SLOPE_M + 150 * (NORTH_M > 5000)))
    assert course._grid.grade_frac.max() < 0.3
    assert "eased 1 ramp" in course.notes[0]


@pytest.mark.parametrize(("height_m", "message"), [(np.nan, "has no heights"), (9000, "check their unit")])
def test_a_track_without_usable_heights_is_refused(gpx_file, height_m, message):
    with pytest.raises(InputError, match=f"road.gpx: .*{message}"):
        Course.load(gpx_file(0, NORTH_M, height_m))


def test_kilometres_headed_as_metres_are_refused(tmp_path):
    rows = "".join(f"{km},{500 + 400 * np.sin(km / 9):.0f}\n" for km in range(180))
    (tmp_path / "stage.csv").write_text("distance_m,height_m\n" + rows)
    with pytest.raises(InputError, match="check its units"):
        Course.load(tmp_path / "stage.csv")

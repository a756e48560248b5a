import numpy as np
import pytest

from peloton.base.errors import InputError
from peloton.course.course import Course

NORTH_M = np.arange(0, 10_001, 20.0)
SLOPE_M = 500 + 0.03 * NORTH_M


@pytest.mark.parametrize(("km", "grade_pct"), [(0.8, 15), (0.3, 20), (0.5, 25)])
def test_a_real_wall_stays_a_wall(hill_file, km, grade_pct):
    course = Course.load(hill_file((3, 0), (km, grade_pct), (3, 0)))
    assert course.grid.grade_frac.max() == pytest.approx(grade_pct / 100, rel=0.02)
    assert course.notes == ()


@pytest.mark.parametrize("noise_m", [1, 3, 8])
def test_noise_is_not_climbing(gpx_file, noise_m):
    height_m = 500 + np.random.default_rng(1).normal(0, noise_m, len(NORTH_M))
    course = Course.load(gpx_file(0, NORTH_M, height_m))
    assert course.ascent_m < 0.1 * np.maximum(np.diff(height_m), 0).sum()
    assert np.abs(course.grid.grade_frac).max() < 0.03 + noise_m / 200


@pytest.mark.parametrize(
    ("where", "false_m", "note"),
    [
        (slice(200, 201), 1400, "dropped 1 implausible height at km 4.0"),
        (slice(200, 230), 0, "filled in 30 missing heights at km 4.0"),
        (slice(200, 201), -32768, "dropped 1 implausible height at km 4.0"),
        (slice(0, 3), 0, "filled in 3 missing heights at km 0.0"),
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
    assert course.grid.grade_frac.max() < 0.3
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


@pytest.mark.parametrize("true_m", [8, 40, 1500, -30])
@pytest.mark.parametrize(
    "zeros",
    [NORTH_M < 1000, NORTH_M > 3000, abs(NORTH_M - 5000) < 2000, NORTH_M % 40 > 0, NORTH_M % 500 > 0],
    ids=["first", "most", "middle", "every other", "all but a few"],
)
def test_zeros_for_missing_heights_are_no_climbs(gpx_file, zeros, true_m):
    course = Course.load(gpx_file(0, NORTH_M, np.where(zeros, 0, true_m)))
    assert course.grid.height_m == pytest.approx(true_m)


@pytest.mark.parametrize("step", [1, 5, 25])
@pytest.mark.parametrize("grade_frac", [0.02, 0.2])
def test_a_coast_road_stays_at_sea_level(gpx_file, step, grade_frac):
    height_m = grade_frac * np.maximum(1000 - np.abs(NORTH_M - 5000), 0)
    course = Course.load(gpx_file(0, NORTH_M[::step], height_m[::step]))
    assert course.grid.height_m[[0, 300, -1]] == pytest.approx(0, abs=0.1)
    assert course.notes == ()


def test_a_spike_does_not_lift_a_coast_road(gpx_file):
    assert Course.load(gpx_file(0, NORTH_M, 400.0 * (NORTH_M == 5000))).grid.height_m == pytest.approx(0)


def test_a_raster_gives_the_hill_that_a_track_has_no_heights_for(gpx_file, land):
    north_m = NORTH_M[NORTH_M <= 4800]
    dem = land.raster(lambda _, north_m: 100 + np.maximum(20 - 0.1 * np.abs(north_m - 2000), 0))
    course = Course.load(gpx_file(0, north_m, np.where(abs(north_m - 2000) < 220, 0, 150)), dem=dem)
    assert course.grid.height_m[[0, 200]] == pytest.approx([150, 168], abs=3)


def test_half_a_stage_without_heights_is_not_guessed(gpx_file):
    with pytest.raises(InputError, match=r"no heights from km 49\.8 to 100\.0; .*--dem"):
        Course.load(gpx_file(0, 10 * NORTH_M, np.where(NORTH_M < 5000, SLOPE_M, 0)))

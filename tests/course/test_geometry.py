import numpy as np
import pytest

from peloton.course.course import Course


def tightest_radius_m(course):
    return 1 / np.abs(course.grid.curvature_pm).max()


def u_bend(radius_m):
    """500 m north, a half circle to the right, and 500 m south."""
    angle = np.linspace(0, np.pi, round(np.pi * radius_m / 7) + 1)
    east_m = [0, *(radius_m * (1 - np.cos(angle))), 2 * radius_m]
    return east_m, [0, *(500 + radius_m * np.sin(angle)), 0]


@pytest.mark.parametrize("radius_m", [30, 100, 300])
def test_a_bend_reads_its_own_radius_and_is_positive_to_the_right(gpx_file, radius_m):
    course = Course.load(gpx_file(*u_bend(radius_m)))
    grid = course.grid
    assert 1 / grid.curvature_pm[len(grid.distance_m) // 2] == pytest.approx(radius_m, rel=0.05)
    assert grid.curvature_pm.sum() * grid.step_m == pytest.approx(np.pi, rel=0.03)
    assert grid.heading_rad[-1] == pytest.approx(np.pi, abs=0.01)
    assert course.distance_m == pytest.approx(1000 + np.pi * radius_m, rel=0.002)


def test_a_hairpin_is_tight(gpx_file):
    assert 8 < tightest_radius_m(Course.load(gpx_file(*u_bend(9)))) < 15


@pytest.mark.parametrize(("spacing_m", "least_m", "most_m"), [(10, 15, 25), (100, 15, 25), (2000, 50, 200)])
def test_a_square_corner_is_a_town_corner_unless_the_track_is_sparse(gpx_file, spacing_m, least_m, most_m):
    along_m = np.arange(0, 4001, spacing_m)
    course = Course.load(gpx_file(np.maximum(along_m - 2000, 0), np.minimum(along_m, 2000)))
    assert least_m < tightest_radius_m(course) < most_m
    assert course.distance_m == pytest.approx(4000, abs=5)
    assert np.hypot(np.diff(course.grid.east_m), np.diff(course.grid.north_m)).min() > 8


def test_gps_jitter_makes_no_corners(gpx_file):
    jitter_m = np.random.default_rng(1).normal(0, 1.5, (2, 600))
    assert tightest_radius_m(Course.load(gpx_file(jitter_m[0], 8 * np.arange(600) + jitter_m[1]))) > 60


def test_a_receiver_at_rest_adds_no_distance(gpx_file):
    north_m = np.concatenate([np.arange(0, 1000, 10), np.full(600, 1000), np.arange(1010, 2001, 10)])
    east_m = np.where(north_m == 1000, np.random.default_rng(1).uniform(-2, 2, len(north_m)), 0)
    assert Course.load(gpx_file(east_m, north_m)).distance_m == pytest.approx(2000, abs=5)


@pytest.mark.parametrize(("wild", "off_m"), [([50], 400), ([50, 51, 52], 3000), ([0], 9e4), ([100], 9e4)])
def test_wild_points_are_dropped_and_reported(gpx_file, wild, off_m):
    east_m = np.zeros(101)
    east_m[wild] = off_m
    course = Course.load(gpx_file(east_m, 20.0 * np.arange(101)))
    assert course.distance_m == pytest.approx(2000, abs=21)
    assert "far off the road" in course.notes[0]


def test_a_stray_spur_is_cut_off(gpx_file):
    course = Course.load(gpx_file([0, 0, 40, 0, 0], [0, 500, 500, 500, 1000]))
    assert course.distance_m == pytest.approx(1000, abs=1)
    assert "spur" in course.notes[0]


def test_the_dead_turn_of_an_out_and_back_course_stays(gpx_file):
    out_m = [*range(0, 1001, 20), 2000]
    course = Course.load(gpx_file(0, [*out_m, *out_m[-2::-1]]))
    assert course.distance_m == pytest.approx(4000, abs=1)
    assert 5 < tightest_radius_m(course) < 10
    assert course.notes == ()


def test_a_profile_is_a_straight_road_north(tmp_path):
    (tmp_path / "hill.csv").write_text("km,height_m\n3,0\n4.234,50\n")
    grid = Course.load(tmp_path / "hill.csv").grid
    assert grid.north_m[-1] == grid.distance_m[-1] == pytest.approx(1234)
    np.testing.assert_allclose(np.diff(grid.distance_m), grid.step_m)
    assert not (grid.east_m.any() or grid.heading_rad.any() or grid.curvature_pm.any())
    with pytest.raises(ValueError, match="read-only"):
        grid.height_m[0] = 1


def test_a_course_gives_its_road_as_a_frame():
    course = Course.load("classic")
    road = course.samples()
    assert road["distance_m"].iloc[-1] == course.distance_m
    assert road["height_m"].diff().clip(lower=0).sum() == pytest.approx(course.ascent_m)
    assert {*road["surface"]} == {"asphalt", "cobbles"} and road[["lat", "lon"]].notna().all(axis=None)

import numpy as np
import pytest

from peloton import Course
from peloton.course.recon import recon


def found(report, kind):
    return [(round(one.start_m / 1000, 1), one.text) for one in report.findings if one.kind == kind]


def corner(gpx_file, before_m, after_m, grade_frac=0.0, **more):
    """North, then square right to the east."""
    along_m = np.arange(0, before_m + after_m + 1, 20)
    path = gpx_file(
        np.maximum(along_m - before_m, 0), np.minimum(along_m, before_m), 2000 + grade_frac * along_m, **more
    )
    return Course.load(path)


def test_crosswinds_are_where_the_road_lies_across_a_strong_wind(gpx_file):
    course = corner(gpx_file, 6000, 6000)
    assert found(recon(course, (10, 270)), "crosswind") == [
        (0, "Crosswind from the left for 6.0 km, 36 km/h across")
    ]
    assert [text[:29] for _, text in found(recon(course, (10, 225)), "crosswind")] == [
        "Cross-tailwind from the left ",
        "Cross-tailwind from the right",
    ]
    assert not found(recon(course, (3, 270)), "crosswind")
    assert not found(recon(corner(gpx_file, 6000, 6000, 0.07), (10, 270)), "crosswind")


def test_a_corner_is_dangerous_on_a_descent_or_near_the_finish_but_not_uphill(gpx_file):
    ((km, text),) = found(recon(corner(gpx_file, 3000, 7000, -0.08)), "bend")
    assert (km, text[:10]) == (3, "Right bend")
    assert not found(recon(corner(gpx_file, 3000, 7000, 0.08)), "bend")
    assert not found(recon(corner(gpx_file, 3000, 7000)), "bend")
    assert len(found(recon(corner(gpx_file, 7000, 400)), "bend")) == 1


def test_the_finale_is_told_by_the_kilometre(gpx_file):
    report = recon(corner(gpx_file, 7000, 400, 0.02), (5, 90))
    assert [km.to_go_m for km in report.finale] == [5000, 4000, 3000, 2000, 1000]
    assert [km.corners for km in report.finale] == [0, 0, 0, 0, 1]
    assert [km.grade_frac for km in report.finale] == pytest.approx([0.02] * 5, abs=1e-3)
    assert [km.headwind_mps for km in report.finale] == pytest.approx([0, 0, 0, 0, 2], abs=0.1)
    assert report.straight_m == pytest.approx(390, abs=20)


def test_narrowings_and_the_steepest_part_of_a_climb(hill_file):
    signs = [("Width 4 m", 0, 1000), ("Width 7 m", 0, 1600), ("Width 6 m", 0, 3000)]
    report = recon(Course.load(hill_file((2, 0), (2, 6), (0.5, 12), (1, 6), (2, 0), waypoints=signs)))
    assert found(report, "narrowing") == [(1, "Narrows from 7 to 4 m, for 600 m")]
    assert "steepest 12% at km 4." in found(report, "climb")[0][1]

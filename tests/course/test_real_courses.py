import csv
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from peloton.course.course import Course
from peloton.course.load import bundled_courses
from peloton.physics.surface import Surface

ROOT = Path(__file__).parents[2]
DATA = ROOT.parent / "shared" / "data"
needs_data = pytest.mark.skipif(not DATA.is_dir(), reason="the real stages and rides are not here")


@needs_data
def test_tour_stages_have_their_published_length_and_ascent():
    with (DATA / "races" / "results.csv").open(encoding="utf-8") as file:
        stages = list(csv.DictReader(file))[::4]
    errors = []
    for stage in stages:
        course = Course.load(DATA / "races" / stage["file"])
        assert course.distance_m / 1000 == pytest.approx(float(stage["track_km"]), rel=0.005)
        assert np.abs(course.grid.grade_frac).max() < 0.23
        errors.append(abs(course.ascent_m / float(stage["ascent_m"]) - 1))
    assert np.median(errors) < 0.05


@needs_data
def test_the_tourmalet_hourquette_and_pla_d_adet_are_found():
    climbs = Course.load(DATA / "races" / "stages" / "tdf-2024-14.gpx.gz").climbs[-3:]
    assert [climb.category for climb in climbs] == ["HC", "2", "HC"]
    assert [climb.end_m / 1000 for climb in climbs] == pytest.approx([89.6, 123.4, 151.9], abs=1)


@needs_data
def test_a_recorded_ride_has_the_distance_and_ascent_that_its_device_gave():
    course = Course.load(DATA / "rides" / "strava-power.gpx.gz")
    assert course.distance_m == pytest.approx(57_567, rel=0.005)
    assert course.ascent_m == pytest.approx(1254, rel=0.03)


def test_the_bundled_courses_are_what_their_names_say():
    courses = {name: Course.load(name) for name in bundled_courses()}
    assert list(courses) == ["circuit", "classic", "flat", "mountain", "time-trial"]
    assert [name for name, course in courses.items() if course.time_trial] == ["time-trial"]
    assert not any(course.notes for course in courses.values())
    assert all(climb.name for course in courses.values() for climb in course.climbs)
    assert courses["flat"].climbs == ()
    assert Surface.COBBLES in courses["classic"].grid.surface
    mountain = courses["mountain"]
    assert mountain.climbs[-1].end_m == pytest.approx(mountain.distance_m, abs=20)
    assert np.sum(np.diff(np.abs(mountain.grid.curvature_pm) > 1 / 17)) / 2 > 15  # hairpins
    assert abs(complex(courses["circuit"].grid.east_m[-1], courses["circuit"].grid.north_m[-1])) < 1


def test_the_script_draws_the_bundled_courses(tmp_path):
    subprocess.run([sys.executable, ROOT / "scripts" / "make_courses.py", tmp_path], check=True)
    for name, path in bundled_courses().items():
        assert (tmp_path / path.name).read_text(encoding="utf-8") == path.read_text(encoding="utf-8")
        assert Course.load(tmp_path / path.name).ascent_m == pytest.approx(Course.load(name).ascent_m, abs=1)

import io
import json
import zipfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from peloton.base.errors import InputError
from peloton.course.course import Course
from peloton.course.saved import pack_course, unpack_course
from peloton.formats.common import archive
from peloton.physics.surface import Surface

VERSION_1 = Path(__file__).parent / "samples" / "version-1.course"


def assert_same(first, second):
    for key in ("name", "climbs", "sprints", "feeds", "time_trial", "one_day", "notes"):
        assert getattr(first, key) == getattr(second, key)
    np.testing.assert_equal(vars(first.grid), vars(second.grid))


def changed_sample(path, member, content):
    with zipfile.ZipFile(VERSION_1) as sample, zipfile.ZipFile(path, "w") as changed:
        for name in sample.namelist():
            changed.writestr(name, content if name == member else sample.read(name))
    return path


def npy(array):
    packed = io.BytesIO()
    np.save(packed, array)
    return packed.getvalue()


@pytest.mark.parametrize(("name", "last_km"), [("classic", 33.3), ("circuit", None), ("time-trial", None)])
def test_a_saved_course_is_the_same_to_the_bit(tmp_path, name, last_km):
    course = Course.load(name, last_km=last_km)
    course.save(tmp_path / "saved.course")
    assert_same(Course.load(tmp_path / "saved.course"), course)


def test_a_larger_archive_can_embed_a_course(tmp_path):
    (tmp_path / "hill.csv").write_text("km,height_m\n0,0\n2,150\n")
    course, path = Course.load(tmp_path / "hill.csv"), tmp_path / "saved.race"
    packed = pack_course(course)
    archive.write_archive(path, "race", 3, archive.Archive({"seed": 1, **packed.document}, packed.columns))
    assert_same(unpack_course(path, archive.read_archive(path, "race", 3)), course)


def test_version_1_opens():
    course = Course.load(VERSION_1)
    assert (course.name, course.climbs[0].name, course.sprints[0].distance_m) == ("Sample", "Wall", 800)
    assert (course.distance_m, course.ascent_m) == pytest.approx((1001, 50), abs=1)
    assert (course.grid.surface[65], course.grid.width_m[65]) == (Surface.GRAVEL, 4)


@pytest.mark.parametrize(
    ("member", "content", "message"),
    [
        ("peloton.json", json.dumps({"kind": "course", "version": 99}), "upgrade Peloton"),
        ("peloton.json", json.dumps({"kind": "race", "version": 1}), "is a saved race"),
        ("peloton.json", json.dumps({"kind": "course", "version": 1}), "damaged"),
        ("peloton.json", "[]", "damaged"),
        ("course/height_m.npy", npy(np.zeros(3)), "height_m must be a column of 101"),
        ("course/height_m.npy", npy(np.full(101, np.nan)), "height_m must be from"),
        ("course/height_m.npy", npy(np.array([{}])), "damaged"),
    ],
    ids=["newer", "race", "hollow", "list", "short", "nan", "pickle"],
)
def test_a_foreign_or_damaged_archive_is_refused(tmp_path, member, content, message):
    with pytest.raises(InputError, match=f"bad.course: .*{message}"):
        Course.load(changed_sample(tmp_path / "bad.course", member, content))


def test_an_archive_that_unpacks_too_far_is_refused(monkeypatch):
    monkeypatch.setattr(archive, "MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(InputError, match="unpacks to over"):
        Course.load(VERSION_1)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.integers(0, VERSION_1.stat().st_size - 1), st.integers(0, 255))
def test_a_changed_byte_is_harmless_or_refused(tmp_path_factory, at, byte):
    content = bytearray(VERSION_1.read_bytes())
    content[at] = byte
    path = tmp_path_factory.getbasetemp() / "changed.course"
    path.write_bytes(content)
    try:
        course = Course.load(path)
    except InputError as error:
        assert "changed.course" in str(error)
    else:
        assert_same(course, Course.load(VERSION_1))

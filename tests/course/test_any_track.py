"""Whatever the points, a file gives a course that the engine can race, or a refusal that names it."""

import json

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from peloton.base.errors import InputError
from peloton.course.course import Course

moves_deg = st.sampled_from([0, 1e-6, -1e-4, 1e-4, 1e-3, -1e-3, 0.02]) | st.floats(-0.005, 0.005)
heights_m = st.sampled_from([None, 0, 100, 101, 130, 5000, -9999]) | st.floats(0, 300)
origins = st.sampled_from([(3, 45), (179.999, -17), (0, 0), (20, 89)])


@settings(derandomize=True, max_examples=200, deadline=None)
@given(origins, st.lists(st.tuples(moves_deg, moves_deg, heights_m), min_size=1, max_size=20))
def test_any_points_give_a_sound_course_or_a_refusal(tmp_path_factory, origin, moves):
    positions = origin + np.cumsum([move[:2] for move in moves], axis=0, dtype=float)
    line = [
        [(lon + 180) % 360 - 180, lat, move[2]] for (lon, lat), move in zip(positions, moves, strict=True)
    ]
    path = tmp_path_factory.getbasetemp() / "any.geojson"
    path.write_text(json.dumps({"type": "LineString", "coordinates": line}))
    try:
        course = Course.load(path)
    except InputError as error:
        assert "any.geojson" in str(error)
        return
    grid = course.grid
    assert all(np.isfinite(column).all() for column in vars(grid).values())
    assert np.abs(grid.grade_frac).max() < 0.3
    assert np.abs(grid.curvature_pm).max() < 1 / 5
    assert np.hypot(np.diff(grid.east_m), np.diff(grid.north_m)).max() < 1.05 * grid.step_m
    ends_m = [at_m for climb in course.climbs for at_m in (climb.start_m, climb.end_m)]
    assert ends_m == sorted(ends_m)
    course.save(path.with_suffix(".course"))
    assert Course.load(path.with_suffix(".course")).ascent_m == course.ascent_m

import numpy as np
import pytest

from peloton.base.errors import InputError
from peloton.course.course import Course
from peloton.physics.surface import Surface

HILL = (5, 0), (3, 7), (3, -7), (4, 0)
LAYOUT = """
km_zero = 1
[[sprints]]
name = "Lille"
km = 2
[[feeds]]
km = 12
[[climbs]]
name = "Col de Test"
km = 7
[[sectors]]
from_km = 10
to_km = 11
surface = "Cobbles"
width_m = 4
"""
WAYPOINTS = [
    *[("KM 0", 0, 1000), ("Sprint: Lille", 30, 3000), ("feed zone", 0, 13_000), ("Col de Test", 0, 8000)],
    *[("Pavé", 0, 11_000), ("End of cobbles", 0, 12_000), ("Width 4 m", 0, 11_000), ("width 7", 0, 12_000)],
]


def load_layout(track, text):
    path = track.with_name("race.toml")
    path.write_text(f'track = "{track.name}"\n{text}', encoding="utf-8")
    return Course.load(path)


def marks_km(marks):
    return [(mark.name, round(mark.distance_m / 1000, 1)) for mark in marks]


def assert_is_the_laid_out_hill(course):
    assert course.distance_m == pytest.approx(14_000, abs=10)
    assert marks_km(course.sprints + course.feeds) == [("Lille", 2), ("Feed zone", 12)]
    (climb,) = course.climbs
    assert climb.name == "Col de Test"
    assert (climb.start_m, climb.end_m) == pytest.approx((4000, 7000), abs=50)
    cobbled = course.grid.surface == Surface.COBBLES
    assert course.grid.distance_m[cobbled][[0, -1]] == pytest.approx([10_000, 11_000], abs=15)
    np.testing.assert_array_equal(course.grid.width_m, np.where(cobbled, 4, 7))


def test_a_course_file_lays_out_a_track(hill_file):
    assert_is_the_laid_out_hill(load_layout(hill_file(*HILL), LAYOUT))


def test_waypoints_say_the_same(hill_file):
    assert_is_the_laid_out_hill(Course.load(hill_file(*HILL, waypoints=WAYPOINTS)))


@pytest.mark.parametrize("name", ["out.gpx", "out.geojson.gz", "out.course"])
def test_an_export_keeps_the_layout(hill_file, tmp_path, name):
    load_layout(hill_file(*HILL), LAYOUT).save(tmp_path / name)
    assert_is_the_laid_out_hill(Course.load(tmp_path / name))


def test_an_exported_circuit_keeps_each_mark_on_its_own_lap(tmp_path):
    circuit = Course.load("circuit", last_km=40)
    circuit.save(tmp_path / "out.gpx")
    again = Course.load(tmp_path / "out.gpx")
    for before, after in zip(circuit.sprints + circuit.feeds, again.sprints + again.feeds, strict=True):
        assert (after.name, after.distance_m) == (before.name, pytest.approx(before.distance_m, rel=0.01))
    assert [climb.name for climb in again.climbs] == [climb.name for climb in circuit.climbs]


def test_waypoints_that_mark_nothing_are_reported(hill_file):
    course = Course.load(hill_file(*HILL, waypoints=[("Sprinters' Café", 0, 500), ("Sprint", 900, 500)]))
    assert course.sprints == ()
    assert "Café" in course.notes[0]
    assert "from the road: 'Sprint'" in course.notes[1]


def test_a_name_on_a_descent_is_no_climb(hill_file):
    course = load_layout(hill_file(*HILL), '[[climbs]]\nname = "Down"\nkm = 10.5')
    assert [climb.name for climb in course.climbs] == [None]
    assert "does not climb" in course.notes[0]


def test_a_name_halfway_up_leaves_the_rest_of_the_mountain(hill_file):
    course = load_layout(hill_file((2, 0), (12, 8)), '[[climbs]]\nname = "Half"\nkm = 6\ncategory = 1')
    climbs = [(climb.name, climb.category, round(climb.end_m, -2)) for climb in course.climbs]
    assert climbs == [("Half", "1", 6000), (None, "1", 14_000)]


@pytest.fixture
def lollipop(gpx_file):
    """2 km north, then once round a circle of 4 km."""
    angle, radius_m = np.linspace(0, 2 * np.pi, 200), 2000 / np.pi
    ring = radius_m * (1 - np.cos(angle)), 2000 + radius_m * np.sin(angle)
    return lambda *waypoints: gpx_file([0, *ring[0]], [0, *ring[1]], waypoints=waypoints)


def test_a_finishing_circuit_repeats_its_road_and_marks(lollipop):
    text = "laps = 3\nlap_from_km = 2\nfeeds = [{km = 1}, {km = 3}]\nsprints = [{km = 6, laps = [2]}]"
    course = load_layout(lollipop(), text)
    assert course.distance_m == pytest.approx(14_000, abs=10)
    assert [km for _, km in marks_km(course.feeds + course.sprints)] == [1, 3, 7, 11, 10]
    assert course.grid.curvature_pm.sum() * course.grid.step_m == pytest.approx(6 * np.pi, rel=0.01)
    assert np.hypot(np.diff(course.grid.east_m), np.diff(course.grid.north_m)).max() < 10.5


def test_a_waypoint_gives_the_laps(lollipop):
    assert Course.load(lollipop(("3 laps", 0, 2000))).distance_m == pytest.approx(14_000, abs=30)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("laps = 3", "the lap ends 15,000 m from its start"),
        ("laps = 0", "laps must be from 1"),
        ("laps = 400", "6,000 km long"),
        ("laps = true", "cannot be true or false"),
        ("km_zero = 40", "kilometre zero must be from 0 to 14.9"),
        ("km_zero = nan", "`km_zero` should be a finite number"),
        ("km_zero = 1,5", "not valid TOML.*line 2"),
        ("version = 2", "upgrade Peloton"),
        ("width_m = 30", "width_m must be from 3 to 14"),
        ("[[sprint]]\nkm = 1", "did you mean `sprints`"),
        ("[[sprints]]\nname = 'A'", "`sprints` no. 1 `km` is missing"),
        ("[[sprints]]\nkms = 1", "did you mean `km`"),
        ("[[sprints]]\nname = 'A'\nkm = 99", "the sprint A is at km 99"),
        ("[[sprints]]\nkm = 9\nlaps = [2]", "a lap of the sprint must be from 1 to 1"),
        ("[[sectors]]\nfrom_km = 2\nto_km = 1\nwidth_m = 4", "must end after it starts"),
        ("[[sectors]]\nfrom_km = 1\nto_km = 2\nsurface = 'ice'", "'cobbles' or 'gravel', not 'ice'"),
        pytest.param("feeds = " + "[" * 5000, "nested too deeply", id="deep"),
    ],
)
def test_a_faulty_course_file_is_refused_with_its_cause(hill_file, text, message):
    with pytest.raises(InputError, match=f"race.toml: .*{message}"):
        load_layout(hill_file(*HILL), text)

from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

from peloton import Course, RoadMap, detour
from peloton.course.passing import Passing
from peloton.course.safety.check import find_hazards
from peloton.course.safety.meetings import earlier_passes


@pytest.fixture
def through(gpx_file):
    """A course with a point every 10 m between corners, which are metres east and north."""

    def load(*corners, grade_frac=0.0, roadmap=None, **more):
        legs = [
            np.linspace(a, b, round(np.hypot(*np.subtract(a, b)) / 10) + 1)[:-1] for a, b in pairwise(corners)
        ]
        east_m, north_m = np.vstack([*legs, corners[-1]]).T
        height_m = 2000 + 10 * grade_frac * np.arange(len(east_m))
        return Course.load(gpx_file(east_m, north_m, height_m, **more), roadmap=roadmap)

    return load


def found(course, *days):
    return [(one.kind, round(one.distance_m / 1000, 1)) for one in find_hazards(course, days) if one.serious]


def with_rails(path, node):
    """Put a level crossing on a node of a map that `land` wrote. Nodes count from 1."""
    head, _, tail = path.read_text().partition(f'<node id="{node}" ')
    path.write_text(
        f'{head}<node id="{node}" '
        + tail.replace("</node>", '<tag k="railway" v="level_crossing"/></node>', 1)
    )
    return path


def test_a_spur_is_a_u_turn_and_a_meeting(through):
    course = through((0, 0), (0, 5000), (700, 5000), (0, 5000), (0, 9000))
    assert found(course) == [("u_turn", 5.7), ("oncoming", 5.7)]


def test_a_turn_into_the_other_carriageway_is_a_u_turn_but_a_hairpin_is_not(through):
    corners = (0, 0), (0, 2000), (20, 2000), (20, 0)
    assert found(through(*corners)) == [("u_turn", 2.0)]
    assert found(through(*corners, grade_frac=0.07)) == []


def test_a_crossing_counts_only_while_the_tail_is_still_there(through):
    course = through((0, 0), (0, 9000), (1000, 9000), (1000, 8000), (-3000, 8000))
    together, strung_out = (Passing.steady(course.distance_m, 12, last_mps) for last_mps in (11.8, 8))
    assert found(course, together) == []
    assert found(course, strung_out) == [("crossing", 12.0)]


def test_a_road_that_is_ridden_back_hours_later_is_no_hazard(through):
    course = through(
        (0, 0), (0, 1000), (5000, 1000), (5000, 6000), (-500, 6000), (-500, 1000), (0, 1000), (0, 0)
    )
    assert found(course) == []


@pytest.mark.parametrize(("straight_m", "kinds"), [(70, ["finish"]), (180, ["finish"]), (260, [])])
def test_the_last_200_m_must_be_straight(through, straight_m, kinds):
    assert [kind for kind, _ in found(through((0, 0), (0, 3000), (straight_m, 3000)))] == kinds


def test_a_narrowing_is_a_hazard_downhill_and_not_on_a_climb(through):
    signs = [("Width 4 m", 0, 1000), ("Width 7 m", 0, 1600)]
    down, up = (through((0, 0), (0, 9000), grade_frac=grade, waypoints=signs) for grade in (-0.05, 0.08))
    assert [one.kind for one in find_hazards(down)] == ["narrowing"]
    assert find_hazards(up) == []


def test_a_circuit_has_each_hazard_once_with_its_later_laps(through):
    signs = [("5 laps", 0, 0), ("Width 4 m", 0, 800), ("Width 7 m", 0, 900)]
    course = through((0, 0), (0, 1500), (1000, 1500), (1000, -500), (0, -500), (0, 0), waypoints=signs)
    (narrowing,) = (one for one in find_hazards(course) if one.kind == "narrowing")
    assert narrowing.again_m == pytest.approx(800 + 6000 * np.arange(1, 5), abs=30)
    assert [one.kind for one in find_hazards(course)].count("catching") == 1
    assert found(course) == []


@pytest.mark.parametrize(
    ("tags", "told"),
    [({"lit": "yes"}, []), ({"lit": "no"}, ["unlit"]), ({}, ["which the map does not show as lit"])],
)
def test_a_tunnel_is_a_hazard_unless_it_is_lit(land, through, tags, told):
    ways = [
        ([(0, 0), (1000, 0)], {}),
        ([(1000, 0), (1300, 0)], {"tunnel": "yes"} | tags),
        ([(1300, 0), (3000, 0)], {}),
    ]
    course = through((0, 0), (3000, 0), roadmap=land.map(*ways))
    assert [one.text for one in find_hazards(course)] == [f"Tunnel of 300 m, {words}" for words in told]


def test_a_bridge_over_the_course_is_no_crossing(land, through):
    loop = [(0, 0), (2400, 0), (2400, 300), (2000, 300), (2000, 30)]
    over, on = [(2000, 30), (2000, -30)], [(2000, -30), (2000, -2000)]
    corners = *loop, (2000, -2000)
    assert found(through(*corners)) == [("crossing", 3.4)]
    assert found(through(*corners, roadmap=land.map((loop, {}), (over, {"bridge": "yes"}), (on, {})))) == []


def test_a_built_course_keeps_off_a_level_crossing_if_it_can_and_else_reports_it(land, peloton_command):
    main_road = [(0, 0), (1000, 0), (1500, 0), (2000, 0), (4000, 0)], {"name": "High Street"}
    way_round = [(1000, 0), (1000, 500), (2000, 500), (2000, 0)], {}
    land.raster(lambda east_m, _: 100)
    places = " > ".join("{:.6f},{:.6f}".format(*land.at(east_m, 0)) for east_m in (0, 4000))
    build = f"course build '{places}' --map town.osm --dem ground.tif -o a.course"
    with_rails(land.map(main_road, way_round), 3)
    _, output, notes = peloton_command(build)
    assert "5.0 km" in output and "hazard at" not in notes
    with_rails(land.map(main_road), 3)
    assert "hazard at km 1.5: Level crossing on High Street" in peloton_command(build)[2]


def test_a_finish_in_a_town_moves_to_the_nearest_straight(land):
    town = [((3000, 80), {"place": "town", "name": "Bourg"})]
    around = {
        "roadmap": land.map(([(0, 0), (3000, 0), (3000, 80)], {}), places=town),
        "dem": land.raster(lambda *_: 100),
    }
    start, corner = ("{:.6f},{:.6f}".format(*land.at(*point)) for point in ((0, 0), (3000, 80)))
    moved, kept = (Course.load(f"{start} > {end}", **around) for end in ("Bourg", corner))
    assert found(moved) == [] and 2850 < moved.distance_m < 3000
    assert found(kept) == [("finish", 3.0)]


def test_a_loop_keeps_its_length_when_its_line_moves(land):
    town = [((60, 0), {"place": "town", "name": "Bourg"})]
    roadmap = land.map(([(0, 0), (2000, 0), (2000, 2000), (0, 2000), (0, 0)], {}), places=town)
    corners = ("{:.6f},{:.6f}".format(*land.at(*point)) for point in ((2000, 500), (500, 2000)))
    course = Course.load(
        " > ".join(["Bourg", *corners, "Bourg"]), roadmap=roadmap, dem=land.raster(lambda *_: 100)
    )
    assert found(course) == [] and course.distance_m == pytest.approx(8000, abs=10)
    assert np.hypot(course.grid.east_m[-1], course.grid.north_m[-1]) < 1


def test_a_detour_takes_a_longer_way_before_one_with_a_bend_at_the_line(land, through):
    main_road = [(-3000, 0), (1000, 0), (2000, 0), (2500, 0), (2900, 0), (3000, 0)], {}
    late, early = (
        [(2000, 0), (2000, 100), (2900, 100), (2900, 0)],
        [(1000, 0), (1000, -400), (2500, -400), (2500, 0)],
    )
    course = through((-3000, 0), (3000, 0), roadmap=land.map(main_road, (late, {}), (early, {})))
    best, other, *_ = detour(course, "km 5.2").ways
    assert best.extra_m > other.extra_m and not best.hazards["serious"].any()
    assert "finish" in {*other.hazards["kind"]}


def test_the_readme_course_has_a_safe_finish(shared_data):
    folder = shared_data / "roads/andorra"
    roadmap = RoadMap.load(folder / "andorra-2025.osm.pbf", dem=folder / "andorra_srtm3.tif")
    course = Course.load("Andorra la Vella > Canillo > Ordino > Andorra la Vella", roadmap=roadmap)
    assert {kind for kind, _ in found(course)} == {"tunnel"}


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from([1, 1j, -1, -1j]), min_size=2, max_size=12))
def test_earlier_passes_agree_with_comparing_every_pair(legs):
    points = np.cumsum(10 * np.repeat(legs, 20)).astype(complex)
    earlier, now = earlier_passes(points, np.zeros(len(points)), 6.0, 60.0), np.arange(len(points))
    apart_m = cdist(*[np.column_stack([points.real, points.imag])] * 2)
    exact = np.where((apart_m == 0) & (now <= now[:, None] - 6), now, -1).max(axis=1)
    assert (earlier >= exact - 1).all()
    assert (apart_m[now, earlier][earlier >= 0] < 12).all()


def test_a_figure_of_eight_becomes_unsafe_once_the_field_has_spread(through):
    corners = (0, 0), (0, 3000), (1000, 3000), (1000, 2000), (-1000, 2000), (-1000, -500), (0, -500), (0, 0)
    course = through(*corners, waypoints=[("4 laps", 0, 0)])
    assert found(course, Passing.steady(course.distance_m, 12, 11)) == [("crossing", 39.0)]


def test_a_way_that_rejoins_its_own_road_among_the_last_riders_is_a_crossing(through):
    course = through((0, 0), (0, 9500), (300, 9500), (300, 9000), (0, 9000), (0, 9300), (-3000, 9300))
    assert found(course)[0] == ("crossing", 10.6)

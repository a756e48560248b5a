import pickle

import numpy as np
import pytest

from peloton import Course, InputError, NoAnswerError, RoadMap
from peloton.base.geometry import along_m
from peloton.course.on_map import footprint
from peloton.course.safety.check import find_hazards
from peloton.formats.tracks.gpx import read_gpx
from peloton.physics.surface import Surface

WIGGLES = [(1000 + 10 * step, round(60 * np.sin(step * np.pi / 10))) for step in range(101)]
WIGGLES_M = np.hypot(*np.diff(WIGGLES, axis=0).T).sum()
LENGTH_M = 3000 + WIGGLES_M


@pytest.fixture
def valley(land):
    """A road 4 km east: wide, then winding on cobbles, then through a tunnel under a hill, then on."""
    return land.map(
        ([(0, 0), (500, 0), (1000, 0)], {"width": "9"}),
        (WIGGLES, {"surface": "sett", "highway": "unclassified", "lanes": "1"}),
        ([(2000, 0), (3000, 0)], {"tunnel": "yes"}),
        ([(3000, 0), (4000, 0)], {}),
        ([(0, 0), (10, 8), (490, 8), (500, 0)], {"highway": "footway"}),
        ([(500, 0), (500, 150), (500, 300)], {}),
        ([(0, 3000), (2000, 3000)], {}),
        places=[
            ((0, 0), {"place": "town", "name": "Aval"}),
            ((500, 250), {"place": "village", "name": "Côté"}),
            ((4000, 0), {"place": "village", "name": "Amont"}),
            ((0, 3000), {"place": "village", "name": "Ailleurs"}),
        ],
    )


@pytest.fixture
def hill(land):
    """Up at 4% to the east, with 30 m more over the tunnel."""
    return land.raster(
        lambda east_m, _: 100 + 0.04 * east_m + 30 * np.maximum(1 - ((east_m - 2500) / 450) ** 2, 0)
    )


def at_km(course, column, *kilometres):
    return getattr(course.grid, column)[
        np.searchsorted(course.grid.distance_m, np.array(kilometres) * 1000)
    ].tolist()


def test_a_sparse_track_gets_its_bends_widths_and_surfaces(valley, gpx_file):
    course = Course.load(gpx_file(np.arange(0, 4001, 400), 3), roadmap=valley)
    assert course.distance_m == pytest.approx(LENGTH_M, rel=0.002)
    assert np.abs(course.grid.curvature_pm).max() > 1 / 40
    assert at_km(course, "width_m", 0.2, 1.5, 3) == [9, 4.5, 6.5]
    assert at_km(course, "surface", 0.2, 1.5, 3) == [Surface.ASPHALT, Surface.COBBLES, Surface.ASPHALT]
    assert not course.notes


def test_a_noisy_track_keeps_off_the_pavement_and_the_side_road(valley, gpx_file):
    noise_m = np.random.default_rng(1).normal(0, 5, (2, 100))
    course = Course.load(gpx_file(np.linspace(0, 1000, 100) + noise_m[0], 3 + noise_m[1]), roadmap=valley)
    assert course.distance_m == pytest.approx(1000, abs=15)
    assert set(course.grid.width_m) == {9}


def test_a_dead_turn_in_the_middle_of_a_road_is_kept(valley, gpx_file):
    east_m = np.append(np.arange(3000, 3700, 20), np.arange(3700, 3000, -20))
    assert Course.load(gpx_file(east_m, 0), roadmap=valley).distance_m == pytest.approx(1380, abs=45)


def test_what_follows_no_road_is_kept_as_drawn_with_its_heights(valley, gpx_file):
    east_m = np.arange(3000, 5001, 20)
    course = Course.load(gpx_file(east_m, 0, 0.05 * east_m), roadmap=valley)
    assert (course.distance_m, course.ascent_m) == pytest.approx((2000, 100), rel=0.01)
    assert course.notes == ("1.0 km follow no road of the map and are kept as drawn, from km 1.0",)


def test_a_map_of_somewhere_else_is_refused(valley, gpx_file):
    with pytest.raises(InputError, match=r"follows no road of the map: it needs latitudes 45\.08 to 45\.09"):
        Course.load(gpx_file([0, 500, 1000], 9000), roadmap=valley)


def test_a_tunnel_does_not_follow_the_ground(valley, hill, gpx_file):
    track = gpx_file(np.arange(0, 4001, 100), 0, "")
    assert at_km(Course.load(track, dem=hill), "height_m", 2.5) == pytest.approx([230], abs=3)
    course = Course.load(track, dem=hill, roadmap=valley)
    assert at_km(course, "height_m", course.distance_m / 1000 - 1.5) == pytest.approx([200], abs=2)
    assert [climb.name for climb in course.climbs] == ["Amont"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("towns.txt", "# Stage 1\r\n1. Aval\r\n\r\n2. cote\r\n3. AMONT\r\n"),
        ("stage.toml", 'places = ["Aval", "Côté", "Amont"]'),
        ("points.gpx", '<gpx><wpt lat="45" lon="3"/><wpt lat="45" lon="3.05087"/></gpx>'),
        ("route.gpx", '<gpx><rte><rtept lat="45" lon="3"/><rtept lat="45" lon="3.05087"/></rte></gpx>'),
    ],
)
def test_files_of_places_are_joined_by_road_with_no_stub_into_a_town(valley, hill, tmp_path, name, text):
    (tmp_path / name).write_text(text, encoding="utf-8")
    course = Course.load(tmp_path / name, roadmap=valley, dem=hill)
    assert (course.distance_m, course.ascent_m) == pytest.approx((LENGTH_M, 160), abs=4)


def test_a_course_file_names_its_own_map_and_raster(valley, hill, tmp_path):
    text = 'places = ["Aval", "Amont", "Aval"]\nmap = "town.osm"\ndem = "ground.tif"\nlaps = 2'
    (tmp_path / "stage.toml").write_text(text)
    course = Course.load(tmp_path / "stage.toml")
    assert course.distance_m == pytest.approx(4 * LENGTH_M, rel=0.001)
    assert len(pickle.dumps(course.surroundings)) < 100


def test_towns_that_no_road_joins_have_no_course(valley, hill):
    with pytest.raises(NoAnswerError, match="from Amont to Ailleurs"):
        Course.load("Aval > Amont > Ailleurs", roadmap=valley, dem=hill)
    with pytest.raises(InputError, match="give both --map and --dem"):
        Course.load("Aval > Amont", roadmap=valley)


def test_a_footprint_lists_each_pass_over_a_road(valley, hill):
    roadmap = RoadMap.load(valley, dem=hill)
    course = Course.load("Aval -> Amont -> Aval", roadmap=roadmap)
    passes = footprint(roadmap, course)
    in_tunnel = roadmap.network.roads["tunnel"][passes.trace.edges // 2]
    assert passes.from_m[in_tunnel] == pytest.approx([LENGTH_M - 2000, LENGTH_M + 1000], abs=20)
    assert passes.trace.edges[in_tunnel][0] == passes.trace.edges[in_tunnel][1] ^ 1


def test_the_andorran_loop_is_found_again_from_a_point_every_400_m(shared_data, land):
    folder = shared_data / "roads/andorra"
    loop = read_gpx(folder / "race_loop.gpx")
    kept = np.searchsorted(along_m(loop.lat_deg, loop.lon_deg), np.linspace(0, 99_000, 250))
    assert along_m(loop.lat_deg[kept], loop.lon_deg[kept])[-1] < 80_000
    path = land.folder / "sparse.csv"
    path.write_text("lat,lon,ele\n" + "".join(f"{loop.lat_deg[at]},{loop.lon_deg[at]},0\n" for at in kept))
    course = Course.load(path, roadmap=folder / "andorra-2013.osm.pbf", dem=folder / "N42E001.hgt.zip")
    assert course.distance_m == pytest.approx(99_000, rel=0.03)
    assert 2700 < course.ascent_m < 3400


def test_a_course_through_towns_does_not_come_back_the_way_it_went(land):
    """To the village and back is quickest along the two halves of one road. A lane goes round."""
    roadmap = land.map(
        ([(0, 0), (100, 0), (3000, 0)], {"oneway": "yes"}),
        ([(3000, 0), (2950, 15), (150, 15), (100, 0), (0, 0)], {"oneway": "yes"}),
        ([(3000, 0), (3000, 900), (0, 900), (0, 0)], {}),
    )
    here, there = "45,3", "45,3.03816"
    course = Course.load(
        f"{here} > {there} > {here}", roadmap=roadmap, dem=land.raster(lambda e, n: 0 * e + 9)
    )
    assert course.distance_m == pytest.approx(3000 + 4800, rel=0.01)
    assert "oncoming" not in {one.kind for one in find_hazards(course)}


def test_a_course_that_must_come_back_the_way_it_went_says_so(valley, hill):
    back, one_way = (
        Course.load(places, roadmap=valley, dem=hill) for places in ("Aval > Amont > Aval", "Aval > Amont")
    )
    assert "oncoming" in {one.kind for one in find_hazards(back)} - {
        one.kind for one in find_hazards(one_way)
    }


def test_a_course_cuts_no_hairpin_by_a_back_street_and_makes_no_lap_of_a_square(land):
    roadmap = land.map(
        ([(0, 0), (500, 0), (500, 450), (900, 450), (900, 0), (2000, 0), (2100, 0), (3000, 0)], {}),
        ([(500, 0), (900, 0)], {"highway": "residential", "surface": "sett"}),
        ([(2000, 0), (2000, 90), (2100, 90), (2100, 0)], {}),
        places=[((2050, 90), {"place": "town", "name": "Place"})],
    )
    course = Course.load(
        "45,3 > Place > 45,3.03816", roadmap=roadmap, dem=land.raster(lambda e, n: 0 * e + 9)
    )
    assert course.distance_m == pytest.approx(3900, rel=0.015)

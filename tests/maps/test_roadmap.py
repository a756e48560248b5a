import numpy as np
import pandas as pd
import pytest

from peloton import InputError, NoAnswerError, RoadMap
from peloton.formats.geo.osm import Extract
from peloton.maps.cache import PreparedMap
from peloton.maps.modes import Mode
from peloton.maps.network import Spot
from peloton.physics.calculator import steady_balance

WEST, EAST = (0, 0), (1000, 0)
LEAD_IN, LEAD_OUT = ([(-500, 0), WEST], {}), ([EAST, (1500, 0)], {})
LONG_WAY = ([WEST, (0, 400), (1000, 400), EAST], {"name": "Long Lane"})


def metres(length_m):
    return pytest.approx(length_m, abs=1)


@pytest.fixture
def block(land):
    """A short way of 1,000 m with the given tags, and a long way of 1,800 m, between two stubs of 500 m."""

    def load(tags=None, dem=None, **more):
        return RoadMap.load(
            land.map(LEAD_IN, ([WEST, EAST], tags or {}), LONG_WAY, LEAD_OUT, **more), dem=dem
        )

    return load


@pytest.fixture
def length_m(land):
    def route(roadmap, mode="car", start=(-100, 0), end=(1100, 0), via=()):
        via = [land.at(*point) for point in via]
        return roadmap.route(land.at(*start), land.at(*end), via=via, mode=mode, cost="length").distance_m

    return route


@pytest.mark.parametrize(
    ("tags", "eastward", "westward"),
    [
        ({}, "car bike gravel foot", "car bike gravel foot"),
        ({"oneway": "yes"}, "car bike gravel foot", "foot"),
        ({"oneway": "-1"}, "foot", "car bike gravel foot"),
        ({"junction": "roundabout"}, "car bike gravel foot", "foot"),
        ({"oneway": "yes", "oneway:bicycle": "no"}, "car bike gravel foot", "bike gravel foot"),
        ({"oneway": "yes", "cycleway": "opposite_lane"}, "car bike gravel foot", "bike gravel foot"),
        ({"highway": "motorway"}, "car", ""),
        ({"motorroad": "yes"}, "car", "car"),
        ({"access": "private", "bicycle": "yes"}, "bike gravel", "bike gravel"),
        ({"vehicle": "no", "motorcar": "yes"}, "car foot", "car foot"),
        ({"highway": "cycleway"}, "bike gravel foot", "bike gravel foot"),
        ({"highway": "track"}, "gravel foot", "gravel foot"),
        ({"highway": "footway"}, "foot", "foot"),
        ({"highway": "construction"}, "", ""),
    ],
)
def test_tags_say_who_may_go_which_way(block, length_m, tags, eastward, westward):
    roadmap = block(tags)
    for mode in ("car", "bike", "gravel", "foot"):
        assert length_m(roadmap, mode) == metres(1200 if mode in eastward else 2000)
        assert length_m(roadmap, mode, (1100, 0), (-100, 0)) == metres(1200 if mode in westward else 2000)


@pytest.mark.parametrize(
    ("to_way", "tags", "bound"),
    [
        (2, {"restriction": "no_straight_on"}, "car bike"),
        (3, {"restriction": "only_left_turn"}, "car bike"),
        (2, {"restriction": "no_straight_on", "except": "psv;bicycle"}, "car"),
        (2, {"restriction:bicycle": "no_straight_on"}, "bike"),
        (2, {"restriction:hgv": "no_straight_on"}, ""),
    ],
)
def test_turn_restrictions_bind_whom_they_name(block, length_m, to_way, tags, bound):
    roadmap = block(restrictions=[(1, WEST, to_way, tags)])
    for mode in ("car", "bike", "foot"):
        assert length_m(roadmap, mode) == metres(2000 if mode in bound else 1200)
        assert length_m(roadmap, mode, (1100, 0), (-100, 0)) == metres(1200)


def test_routes_start_and_end_in_the_middle_of_a_road(block, length_m):
    roadmap = block({"oneway": "yes"})
    assert length_m(roadmap, start=(200, 30), end=(700, -20)) == metres(500)
    assert length_m(roadmap, start=(700, 0), end=(200, 0)) == metres(300 + 1800 + 200)
    assert length_m(roadmap, start=WEST, end=(0, 100)) == metres(100)
    assert length_m(roadmap, start=WEST, end=WEST) == length_m(roadmap, start=(5, 0), end=(5, 0)) == 0


def test_a_route_goes_on_through_its_via_points(block, length_m):
    assert length_m(block(), via=[(100, 400)]) == metres(2000)
    assert length_m(block(), via=[EAST, (500, 400), WEST]) == metres(1100 + 1800 + 1100)


def test_a_closure_bars_the_way_through_but_not_the_way_up_to_it(block, length_m, land):
    roadmap = block()
    assert length_m(roadmap) == metres(1200)
    closure = roadmap.close(land.at(600, 5))
    assert length_m(roadmap) == length_m(roadmap, "foot") == metres(2000)
    assert length_m(roadmap, end=(550, 0)) == metres(650)
    assert length_m(roadmap, start=(550, 0), end=(650, 0)) == metres(2700)
    again = roadmap.close(land.at(300, 0), mode="car")
    roadmap.reopen(closure)
    assert (length_m(roadmap), length_m(roadmap, "bike")) == (metres(2000), metres(1200))
    roadmap.reopen(again)
    assert length_m(roadmap) == metres(1200)


def test_a_slow_road_is_avoided_until_it_clears(block, land):
    roadmap = block({"name": "High Street"})
    lengths_m = []
    for factor in (1, 10, 1):
        roadmap.slow("high street", factor)
        lengths_m.append(roadmap.route(land.at(-100, 0), land.at(1100, 0), mode="car").distance_m)
    assert lengths_m == metres([1200, 2000, 1200])


def test_where_a_car_cannot_go_on_a_walk_is_offered(block, land):
    roadmap = block({"highway": "footway"})
    roadmap.close("Long Lane")
    with pytest.raises(NoAnswerError, match=r"no route by car .* --mode car\+foot") as refusal:
        roadmap.route(land.at(-100, 0), land.at(1100, 0), mode="car")
    offer = refusal.value.offer
    assert offer.notes == ("1.0 km of this route are on foot",)
    assert [step.text for step in offer.directions] == [
        "Head east",
        "Go on on foot",
        "Go on by car",
        "Arrive",
    ]


def test_a_start_beside_an_island_of_road_takes_the_network(land, length_m):
    car_park = ([(-120, 40), (-80, 40)], {"highway": "service"})
    roadmap = RoadMap.load(land.map(LEAD_IN, LONG_WAY, LEAD_OUT, car_park))
    assert length_m(roadmap, start=(-100, 35)) == metres(2000)


def test_next_hops_lead_to_the_goal_and_follow_a_closure(block, land):
    roadmap = block()
    router, edge_after = roadmap.planner(Mode.CAR).router, roadmap.network.graph.head
    assert edge_after[router.next_hops([0, 2], 6)[1]].tolist() == [2, 6]
    roadmap.close(land.at(500, 0))
    assert edge_after[router.next_hops(0, 6)[1]].tolist() == [4]
    assert roadmap.planner(Mode.CAR, "length").costs_to(Spot(3, 100.0))[0] == metres(1900)


def test_a_bicycle_takes_the_time_that_the_physics_gives(block, land):
    roadmap = block(dem=land.raster(lambda east_m, north_m: 500 + 0.06 * east_m))
    up = roadmap.route(land.at(0, 0), land.at(1000, 0), power_w=250, mass_kg=75)
    rider = {"mass_kg": 75, "cda_m2": 0.32, "crr": 0.004, "air_density_kgpm3": 1.2, "efficiency": 0.976}
    balance = steady_balance(
        power_w=250, speed_mps=None, grade_frac=up.ascent_m / 1000, headwind_mps=0, **rider
    )
    assert up.ascent_m == pytest.approx(60, rel=0.12)
    assert up.time_s == pytest.approx(1000 / balance.speed_mps, rel=0.02)
    assert roadmap.route(land.at(1000, 0), land.at(0, 0)).time_s < up.time_s / 2.5


@pytest.mark.parametrize(("tags", "expected_m"), [({}, 2000), ({"tunnel": "yes"}, 1200)])
def test_the_flattest_route_goes_round_a_hill_or_under_it(block, land, tags, expected_m):
    hill = land.raster(lambda east_m, north_m: 100 * np.exp(-((east_m - 500) ** 2 + north_m**2) / 150**2))
    journey = block(tags, hill).route(land.at(-100, 0), land.at(1100, 0), cost="climbing")
    assert journey.distance_m == metres(expected_m)
    assert journey.ascent_m < 5


def test_directions_name_turns_and_count_a_roundabout_s_exits(land):
    ring = [(1000, 500), (1020, 520), (1000, 540), (980, 520), (1000, 500)]
    roads = [
        ([(0, 0), (1000, 0), (2000, 0)], {"name": "Main Road", "ref": "D1"}),
        ([(1000, 0), (1000, 500)], {"name": "Mill Lane"}),
        (ring, {"junction": "roundabout"}),
        ([(1020, 520), (1500, 520)], {}),
        ([(1000, 540), (1000, 900)], {"oneway": "-1"}),
        ([(980, 520), (500, 520)], {"name": "West Way"}),
    ]
    steps = RoadMap.load(land.map(*roads)).route(land.at(100, 0), land.at(600, 520), mode="car").directions
    assert [(round(step.distance_m), step.text) for step in steps] == [
        (0, "Head east on Main Road (D1)"),
        (900, "Turn left onto Mill Lane"),
        (1400, "At the roundabout take exit 2 onto West Way"),
        (1865, "Arrive"),
    ]
    assert steps[1].turn_deg == pytest.approx(-90, abs=1)


def test_a_built_map_is_cached_by_its_content(land, length_m, monkeypatch):
    path = land.map(LEAD_IN, LONG_WAY, LEAD_OUT, places=[(WEST, {"place": "town", "name": "Aval"})])
    RoadMap.load(path)
    with monkeypatch.context() as patch:
        patch.delattr(PreparedMap, "of")
        assert RoadMap.load(path).route("aval", "long lane", cost="length").distance_m == metres(900)
    from peloton.maps.cache import CACHE

    (cached,) = CACHE.iterdir()
    cached.write_bytes(cached.read_bytes()[:500])
    assert length_m(RoadMap.load(path)) == metres(2000)
    assert length_m(RoadMap.load(land.map(LEAD_IN, ([WEST, EAST], {}), LEAD_OUT))) == metres(1200)


def test_a_place_far_from_any_road_is_refused(block, land):
    with pytest.raises(InputError, match=r"over 1,000 m from any road.*covers latitudes 45\.00 to 45\.01"):
        block().route(land.at(0, 0), (3, 45))
    with pytest.raises(InputError, match="over 100 m from any road"):
        block().close(land.at(500, 200))
    with pytest.raises(InputError, match="the map has no roads"):
        RoadMap(PreparedMap.of(Extract())).route((45, 3), (45, 3))


def test_routes_across_andorra_meet_independent_answers(shared_data, land):
    roadmap = RoadMap.load(shared_data / "roads/andorra/andorra-2025.osm.pbf")
    for row in pd.read_csv(shared_data / "roads/andorra/routes.csv").itertuples():
        closures = [roadmap.close((row.close_lat, row.close_lon))] if row.close_lat > 0 else []
        ends = (row.from_lat, row.from_lon), (row.to_lat, row.to_lon)
        if row.shortest_m > 0:
            journey = roadmap.route(*ends, mode=row.mode, cost="length")
            least = 0.99 if row.mode == "car" else 0.95  # the answers keep to roads, and a bicycle need not
            assert least < journey.distance_m / row.shortest_m < 1.01
        else:
            with pytest.raises(NoAnswerError):
                roadmap.route(*ends, mode=row.mode)
        for closure in closures:
            roadmap.reopen(closure)


def test_a_corner_into_another_street_is_told_though_there_is_no_choice(land):
    streets = [([WEST, EAST], {"name": "High Street"}), ([EAST, (1000, -200)], {"name": "Mill Lane"})]
    steps = (
        RoadMap.load(land.map(*streets)).route(land.at(900, 0), land.at(1000, -100), mode="car").directions
    )
    assert steps[1].text == "Turn right onto Mill Lane"


def test_a_cyclist_is_told_of_a_long_tunnel(land):
    roadmap = RoadMap.load(land.map(([(0, 0), (2000, 0)], {"tunnel": "yes"})))
    notes = {mode: " ".join(roadmap.route("45,3", "45,3.0254", mode=mode).notes) for mode in ("bike", "car")}
    assert "2.0 km are in tunnels" in notes["bike"] and "tunnel" not in notes["car"]


def test_a_town_is_reached_on_its_main_road_and_not_in_the_alley_at_its_middle(land):
    main = [(0, 0), (1000, 0), (2000, 0)], {"highway": "primary"}
    alley = [(1000, 0), (1000, 100)], {"highway": "residential"}
    roadmap = RoadMap.load(land.map(main, alley, places=[((1000, 95), {"place": "town", "name": "Aval"})]))
    assert roadmap.route(land.at(0, 0), "Aval", mode="car").distance_m == pytest.approx(1000, abs=5)

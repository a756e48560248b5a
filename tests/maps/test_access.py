import re

import numpy as np
import pytest

import peloton
from peloton import RoadMap
from peloton.formats.geo.osm import Extract, Way
from peloton.maps.access import stopped_by_barrier
from peloton.maps.cache import PreparedMap
from peloton.maps.modes import Mode
from peloton.maps.tags import road_traits

ALL, BIKES = "car+bike+gravel+foot", "bike+gravel+foot"
WEST, MIDDLE, EAST = (0, 0), (500, 0), (1000, 0)


def tags_of(text):
    return dict(pair.split("=") for pair in text.split())


@pytest.mark.parametrize(
    ("tags", "forward", "backward"),
    [
        ("bicycle:backward=no", ALL, "car+foot"),
        ("motor_vehicle:forward=no", BIKES, ALL),
        ("vehicle:backward=no bicycle=yes", ALL, BIKES),
        ("access:forward=no foot=yes", "foot", ALL),
        ("oneway:foot=yes", ALL, "car+bike+gravel"),
        ("oneway:motor_vehicle=-1", BIKES, ALL),
        ("oneway=reversible", "foot", "foot"),
        ("oneway=alternating", ALL, ALL),
        ("oneway=yes bicycle:backward=yes", ALL, BIKES),
        ("oneway=yes bicycle=yes", ALL, "foot"),
        ("oneway=yes cycleway:left=lane", ALL, "foot"),
        ("oneway=yes cycleway:left=lane cycleway:left:oneway=-1", ALL, BIKES),
        ("oneway=yes cycleway:right=track cycleway:right:oneway=no", ALL, BIKES),
        ("oneway=yes cycleway:left=separate cycleway:left:oneway=no", ALL, "foot"),
        ("oneway=yes cycleway:both=lane", ALL, BIKES),
        ("oneway=yes cycleway:both=no", ALL, "foot"),
        ("oneway=-1 cycleway:right=opposite_track", BIKES, ALL),
        ("junction=roundabout cycleway:both=lane", ALL, "foot"),
        ("access=no motor_vehicle=unknown", "", ""),
        ("motor_vehicle=agricultural;destination", ALL, ALL),
        ("motorroad=yes bicycle=yes", "car+bike+gravel", "car+bike+gravel"),
        ("highway=service service=emergency_access", BIKES, BIKES),
        ("impassable=yes", "", ""),
        ("highway=track tracktype=grade1 bicycle=designated", BIKES, BIKES),
        ("highway=track surface=gravel bicycle=designated", "gravel+foot", "gravel+foot"),
        ("highway=footway bicycle=yes", BIKES, BIKES),
        ("highway=pedestrian access=yes", "foot", "foot"),
        ("highway=steps bicycle=yes", "foot", "foot"),
        ("highway=path sac_scale=hiking", "gravel+foot", "gravel+foot"),
        ("highway=path sac_scale=mountain_hiking", "foot", "foot"),
        ("highway=path sac_scale=alpine_hiking", "", ""),
        ("highway=path mtb:scale=3+", "foot", "foot"),
    ],
)
def test_the_tags_of_a_way_say_who_may_go_which_way(tags, forward, backward):
    traits = road_traits({"highway": "tertiary"} | tags_of(tags))
    assert [modes.word for modes in traits.modes] == [forward, backward]


@pytest.mark.parametrize(
    ("tags", "stopped"),
    [
        ("barrier=bollard", "car"),
        ("barrier=bollard bollard=rising", ""),
        ("barrier=bollard motor_vehicle=yes", ""),
        ("barrier=gate", ""),
        ("barrier=gate access=private foot=yes", "car+bike+gravel"),
        ("barrier=gate locked=yes bicycle=yes", "car+foot"),
        ("barrier=toll_booth", ""),
        ("barrier=cycle_barrier bicycle=no", "car+bike+gravel"),
        ("barrier=fence", ALL),
    ],
)
def test_a_barrier_stops_those_of_its_kind_or_its_tags(tags, stopped):
    assert stopped_by_barrier(tags_of(tags)) == (Mode.parse(stopped) if stopped else 0)


@pytest.fixture
def block(land):
    """Some ways from west to east, 1,000 m, and a long way of 1,800 m. A barrier may stand in the middle."""

    def build(*short, barrier=None):
        round_it = [([(-500, 0), WEST, (0, 400), (1000, 400), EAST, (1500, 0)], "")]
        ids, ways = {MIDDLE: 1}, []
        for points, tags in (*short, *round_it):
            nodes = np.array([ids.setdefault(point, len(ids) + 1) for point in points])
            degrees = np.array([land.at(*point) for point in points]).T
            ways.append(Way(len(ways) + 1, {"highway": "tertiary"} | tags_of(tags), nodes, *degrees))
        return RoadMap(PreparedMap.of(Extract(ways, barriers={1: tags_of(barrier)} if barrier else {})))

    return build


@pytest.fixture
def across(land):
    return lambda roadmap, to=(1100, 0), **how: roadmap.route(land.at(-100, 0), land.at(*to), **how)


@pytest.mark.parametrize(
    "ways",
    [
        [([WEST, MIDDLE, EAST], "")],
        [([WEST, MIDDLE], ""), ([EAST, MIDDLE], "highway=residential")],
        [([WEST, MIDDLE, EAST], ""), ([(500, -50), MIDDLE, (500, 50)], "highway=footway")],
    ],
)
def test_a_car_goes_round_a_bollard_or_up_to_it_and_a_bicycle_goes_through(block, across, ways):
    roadmap = block(*ways, barrier="barrier=bollard")
    assert across(roadmap, mode="car").distance_m == pytest.approx(2000, abs=1)
    assert across(roadmap, (490, 0), mode="car").distance_m == pytest.approx(590, abs=1)
    assert across(roadmap, mode="bike").distance_m == pytest.approx(1200, abs=1)


def test_a_gate_drawn_on_a_junction_shuts_the_drive_and_not_the_road(block, across):
    drive = ([MIDDLE, (500, -300)], "highway=service")
    roadmap = block(([WEST, MIDDLE, EAST], ""), drive, barrier="barrier=gate motor_vehicle=private")
    assert across(roadmap, mode="car").distance_m == pytest.approx(1200, abs=1)
    assert across(roadmap, (500, -300), mode="car").distance_m == pytest.approx(600, abs=2)


def test_barriers_are_read_from_a_file(land, across):
    path = land.map(
        ([WEST, MIDDLE, EAST], {}), ([(-500, 0), WEST, (0, 400), (1000, 400), EAST, (1500, 0)], {})
    )
    head, tail = path.read_text().split("</node>\n<node", 1)
    path.write_text(
        f"{head}</node>\n<node" + tail.replace("</node>", '<tag k="barrier" v="block"/></node>', 1)
    )
    assert across(RoadMap.load(path), mode="car").distance_m == pytest.approx(2000, abs=1)


@pytest.mark.parametrize("cost", ["time", "length"])
def test_a_car_enters_a_street_for_residents_only_to_stop_there(block, across, land, cost):
    roadmap, plain = block(([WEST, EAST], "access=destination")), block(([WEST, EAST], ""))
    assert across(roadmap, mode="car", cost=cost).distance_m == pytest.approx(2000, abs=1)
    visit = across(roadmap, (900, 0), mode="car", cost=cost)
    assert visit.time_s == pytest.approx(across(plain, (900, 0), mode="car").time_s)
    places = {"west": land.at(-100, 0), "visit": land.at(900, 0), "east": land.at(1100, 0)}
    table = peloton.from_to(roadmap, places, cost=cost)
    assert table["distance_m"][:3].tolist() == pytest.approx([0, 1000, 2000], abs=1)
    assert table["time_s"][1] == pytest.approx(visit.time_s)


def test_a_cyclist_who_must_dismount_walks_or_rides_round(block, across):
    roadmap = block(([WEST, EAST], "bicycle=dismount"))
    assert across(roadmap).distance_m == across(roadmap, cost="race").distance_m == pytest.approx(2000, abs=1)
    pushed = across(roadmap, cost="length")
    assert pushed.time_s == pytest.approx(1000 / (5.04 / 3.6) + 20, abs=10)
    assert "you must walk your bicycle for 1,000 m of this route" in pushed.notes


def test_a_car_that_may_be_left_still_obeys_turn_bans(land, across):
    ways = [[(-500, 0), WEST], [WEST, EAST], [WEST, (0, 400), (1000, 400), EAST], [EAST, (1500, 0)]]
    path = land.map(
        *((way, {}) for way in ways), restrictions=[(1, WEST, 2, {"restriction": "no_straight_on"})]
    )
    assert across(RoadMap.load(path), mode="car+foot").distance_m == pytest.approx(2000, abs=1)


@pytest.fixture
def restricted(land):
    """A rule from the street west of (300, 0), across the way from there to (700, 0), onto way 4 or 6."""

    def load(rule, to_way, side_road):
        ways = [
            [(-500, 0), WEST],
            [WEST, (300, 0)],
            [(300, 0), MIDDLE, (700, 0)],
            [(700, 0), EAST, (1500, 0)],
        ]
        ways.append([WEST, (0, 400), (1000, 400), EAST])
        rules = [(2, MIDDLE, to_way, {"restriction": rule})]
        path = land.map(*((way, {}) for way in ways), (side_road, {"oneway": "yes"}), restrictions=rules)
        path.write_text(re.sub(r'type="node" ref="\d+"', 'type="way" ref="3"', path.read_text()))
        return RoadMap.load(path)

    return load


@pytest.mark.parametrize(("rule", "to_way"), [("no_straight_on", 4), ("only_right_turn", 6)])
def test_a_restriction_across_a_way_leaves_its_other_exit_open(restricted, across, rule, to_way):
    roadmap = restricted(rule, to_way, [(700, 0), (700, -200)])
    assert across(roadmap, mode="car").distance_m == pytest.approx(2000, abs=1)
    assert across(roadmap, mode="foot").distance_m == pytest.approx(1200, abs=1)
    assert across(roadmap, (700, 0), mode="car").distance_m == pytest.approx(800, abs=1)


def test_a_restriction_across_a_way_spares_those_who_join_it_from_the_side(restricted, across, land):
    roadmap = restricted("no_straight_on", 4, [(300, -200), (300, 0)])
    assert across(roadmap, mode="car").distance_m == pytest.approx(2000, abs=1)
    from_the_side = roadmap.route(land.at(300, 0), land.at(1100, 0), mode="car")
    assert from_the_side.distance_m == pytest.approx(800, abs=1)

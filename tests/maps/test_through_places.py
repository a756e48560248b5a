import numpy as np
import pytest

from peloton import RoadMap
from peloton.course.build.head_on import HeadOn
from peloton.course.build.through_places import through_places
from peloton.maps.modes import Mode

MAIN_ROAD = ([(0, 0), (1500, 0), (2000, 0), (4000, 0)], {})


def laid(roadmap, *places):
    """The length of the course, the length that it rides both ways, and where it meets itself."""
    trace = through_places(roadmap, places)[0]
    both_ways_m = trace.length_m[np.isin(trace.edges, trace.edges ^ 1)].sum() / 2
    return round(trace.distance_m[-1], -1), round(both_ways_m, -1), HeadOn(roadmap.network, trace).meetings


def town(east_m, north_m):
    return [((east_m, north_m), {"place": "town", "name": "Bourg"})]


@pytest.mark.parametrize("off_m", [40, 400, 900])
def test_a_course_passes_a_town_and_does_not_turn_in_its_middle(land, off_m):
    path = land.map(MAIN_ROAD, ([(2000, 0), (2000, off_m)], {}), places=town(2000, off_m))
    assert laid(RoadMap.load(path), land.at(0, 0), "Bourg", land.at(4000, 0)) == (4000, 0, [])


def test_a_course_goes_round_by_lesser_streets_before_it_turns_back(land):
    lane = ([(1500, 0), (1500, 300), (2000, 300)], {"highway": "residential"})
    roadmap = RoadMap.load(land.map(MAIN_ROAD, ([(2000, 0), (2000, 300)], {}), lane))
    assert laid(roadmap, land.at(0, 0), land.at(2000, 250), land.at(4000, 0)) == (4600, 0, [])


def test_a_short_dead_end_that_was_asked_for_is_ridden(land):
    roadmap = RoadMap.load(land.map(MAIN_ROAD, ([(2000, 0), (2000, 300)], {})))
    length_m, both_ways_m, (meeting,) = laid(roadmap, land.at(0, 0), land.at(2000, 200), land.at(4000, 0))
    assert (length_m, both_ways_m) == (4600, 300)
    assert meeting.length_m == pytest.approx(300, abs=1)


def test_a_loop_starts_on_its_circuit_and_not_down_a_street_of_the_town(land):
    ring = ([(0, 0), (3000, 0), (3000, 3000), (0, 3000), (0, 0)], {})
    roadmap = RoadMap.load(land.map(ring, ([(0, 0), (-500, 0)], {}), places=town(-500, 0)))
    corners = land.at(3000, 0), land.at(0, 3000)
    assert laid(roadmap, "Bourg", corners[0], land.at(3000, 3000), corners[1], "Bourg") == (12_000, 0, [])


@pytest.mark.parametrize(
    "places",
    [
        "Collada de Beixalís > Encamp > Escaldes",
        "Encamp > Canillo > Coll d'Ordino > La Massana > Collada de Beixalís > Encamp",
        "Engolasters > Ordino > Sant Julià de Lòria",
    ],
)
def test_andorran_courses_never_ride_a_road_both_ways(shared_data, places):
    roadmap = RoadMap.load(shared_data / "roads/andorra/andorra-2025.osm.pbf")
    costs = roadmap.planner(Mode.BIKE, "race").edge_cost.copy()
    assert laid(roadmap, *places.split(" > "))[1:] == (0, [])
    assert np.array_equal(roadmap.planner(Mode.BIKE, "race").edge_cost, costs)

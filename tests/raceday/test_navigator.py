import math

import numpy as np
import pytest

from peloton import RoadMap, navigate
from peloton.base.geometry import apart_m
from peloton.formats.tracks.nmea import Fix
from peloton.raceday.navigation.feeds import Seconds, each_second
from peloton.raceday.navigation.navigator import Navigator
from peloton.raceday.navigation.tracking import State

HOTEL = (1500, 600)
ROUTE = [(0, 0), (1000, 0), (1000, 600), HOTEL]
MISSED = [(0, 0), (2000, 0), (2000, 600), HOTEL]


@pytest.fixture
def town(land):
    """A main road east. The hotel is up the first street left, or through a tunnel and up the second."""
    return RoadMap.load(
        land.map(
            ([(0, 0), (1000, 0), (1200, 0)], {"name": "Main Road"}),
            ([(1200, 0), (1800, 0)], {"tunnel": "yes"}),
            ([(1800, 0), (2000, 0), (6000, 0)], {}),
            ([(1000, 0), (1000, 600), (1000, 700)], {"name": "First Street"}),
            ([(2000, 0), (2000, 600), (2300, 900)], {"name": "Second Street"}),
            ([(1000, 600), (2000, 600)], {"name": "Hotel Street"}),
            ([(100, 15), (900, 15)], {"highway": "footway"}),
        )
    )


@pytest.fixture
def driven(land, town, nmea_drive):
    def run(points, *, edit=list, **options):
        true, lines = nmea_drive([land.at(*point) for point in points], **options)
        (land.folder / "drive.nmea").write_text("".join(edit(lines)))
        fixes = navigate(town, land.folder / "drive.nmea", land.at(*HOTEL))
        return fixes.assign(off_m=apart_m(fixes.lat, fixes.lon, *true.T))

    return run


@pytest.mark.parametrize("kind", ["RMC", "GGA"])
def test_a_noisy_drive_on_the_route_keeps_to_it_and_arrives(driven, kind):
    fixes = driven(ROUTE, kind=kind)
    assert fixes.off_m.max() < 15 and not fixes.rerouted[3:].any() and fixes.arrived.iloc[-1]
    assert fixes.remaining_m[3:-3].tolist() == pytest.approx(2100 - 12 * fixes.time_s[3:-3], abs=20)


def test_actions_come_with_their_distances(driven):
    fixes = driven(ROUTE, noise_m=0)
    brake, turn, accelerate = fixes.actions[50]  # 400 m short of the corner
    assert (turn["text"], turn["turn_deg"]) == ("Turn left 90° onto First Street", -90)
    assert turn["distance_m"] == pytest.approx(400, abs=1)
    assert brake["text"] == "Brake to 10 km/h for the turn"
    assert brake["distance_m"] == pytest.approx(400 - (12**2 - brake["speed_mps"] ** 2) / (2 * 1.5), abs=6)
    assert accelerate["kind"] == "accelerate" and accelerate["distance_m"] > turn["distance_m"]
    assert [action["text"] for action in fixes.actions[160]] == ["Brake to a stop", "Arrive"]


def test_a_fork_is_a_turn_of_45_degrees(land):
    roadmap = RoadMap.load(
        land.map(([(0, 0), (0, 500), (0, 900)], {}), ([(0, 500), (400, 900)], {}), name="y.osm")
    )
    fork = Navigator(roadmap, land.at(400, 900)).take(Fix(0, *land.at(0, 100), speed_mps=5, heading_rad=0))
    assert [action.turn_deg for action in fork.actions if action.kind == "turn"] == [45]


@pytest.mark.parametrize("silent", [False, True])
def test_a_missed_turn_is_answered_at_once_and_the_tunnel_is_reckoned(driven, silent):
    tunnel = range(101, 150)
    fixes = driven(
        MISSED, lost=tunnel, edit=lambda lines: [line for line in lines if not silent or ",V," not in line]
    )
    assert fixes.time_s[fixes.rerouted].iloc[0] - 1000 / 12 < 3
    assert fixes.time_s[fixes.dead_reckoning].tolist() == list(tunnel)
    assert fixes.off_m.max() < 15 and fixes.arrived.iloc[-1]


def test_a_slip_road_beside_the_route_is_told_from_it(land):
    slip = [(200, 0), (230, -5), (800, -5), (830, -300)]
    roadmap = RoadMap.load(
        land.map(([(0, 0), (200, 0), (900, 0)], {}), (slip, {}), ([(830, -300), (900, 0)], {}))
    )
    navigator = Navigator(roadmap, land.at(880, 0))
    drive = [land.at(east_m, -5 * (east_m > 220)) for east_m in range(0, 420, 12)]
    fixes = [Fix(second, *at, speed_mps=12, heading_rad=math.pi / 2) for second, at in enumerate(drive)]
    assert sum(navigator.take(fix).rerouted for fix in fixes) == 1


def test_a_new_route_is_announced_even_if_it_leads_back_to_the_start(land):
    block = [(0, 0), (300, 0), (300, -200), (0, -200), (0, 0)]
    roadmap = RoadMap.load(
        land.map((block, {"oneway": "yes"}), ([(300, 0), (900, 0)], {}), ([(-99, 0), (0, 0)], {}))
    )
    navigator = Navigator(roadmap, land.at(900, 0))
    east = [(land.at(east_m, 0), math.pi / 2) for east_m in (276, 288)]
    south = [(land.at(300, -south_m), math.pi) for south_m in (12, 24, 36)]
    fixes = [Fix(s, *at, speed_mps=12, heading_rad=heading) for s, (at, heading) in enumerate(east + south)]
    assert sum(navigator.take(fix).rerouted for fix in fixes) == 1


def test_no_wrong_turn_waits_for_a_search(land, town):
    navigator = Navigator(town, land.at(*HOTEL))
    for second, east_m in enumerate(range(0, 2500, 12)):
        now = navigator.take(Fix(second, *land.at(east_m, 0), speed_mps=12, heading_rad=math.pi / 2))
    assert now.actions[0].text == "Turn back when it is safe"
    assert now.remaining_m == pytest.approx(496 + 1100, abs=2)
    assert navigator.look_ahead.misses == 1  # for the first fix


def test_the_route_goes_round_closures_as_they_come_and_go(land, town):
    navigator = Navigator(town, land.at(*HOTEL))
    remaining_m = [
        navigator.take(Fix(0, *land.at(100, 0), speed_mps=12, heading_rad=math.pi / 2)).remaining_m
    ]
    closures = []
    for street in ("First Street", "Second Street"):
        closures.append(town.close(street))
        navigator.refresh()
        remaining_m.append(navigator.guidance.remaining_m)
    town.reopen(closures[0])
    navigator.refresh()
    assert [*remaining_m, navigator.guidance.remaining_m] == pytest.approx([2000, 3000, None, 2000], abs=2)


def test_a_stray_fix_is_ignored_and_leaving_the_roads_is_noticed(land, town):
    navigator, states = Navigator(town, land.at(*HOTEL)), []
    for second in range(20):
        north_m = 300 if second == 5 or second >= 10 else 0
        now = navigator.take(
            Fix(second, *land.at(12 * second, north_m), speed_mps=12, heading_rad=math.pi / 2)
        )
        states.append(now.state)
    assert states == [State.ON_ROAD] * 13 + [State.OFF_ROAD] * 7
    assert now.remaining_m == pytest.approx(2100 - 12 * 19, abs=2)


def test_a_car_that_stands_at_a_junction_stays_put(land, town):
    navigator, random = Navigator(town, land.at(*HOTEL)), np.random.default_rng(1)
    navigator.take(Fix(0, *land.at(995, 0), speed_mps=5, heading_rad=math.pi / 2))
    waits = [Fix(second, *land.at(*random.normal((995, 0), 5)), speed_mps=0.1) for second in range(1, 60)]
    assert len({navigator.take(fix).remaining_m for fix in waits}) == 1


def test_dead_reckoning_in_the_open_gives_up_and_a_fix_ends_that(land, town):
    navigator = Navigator(town, land.at(6000, 0))
    navigator.take(Fix(0, *land.at(2100, 0), speed_mps=12, heading_rad=math.pi / 2))
    states = [navigator.take(Fix(second)).state for second in range(1, 131)]
    assert states == [State.RECKONING] * 120 + [State.LOST] * 10 and navigator.guidance.lat is None
    assert navigator.take(Fix(131, *land.at(5000, 0))).remaining_m == pytest.approx(1000, abs=1)


def test_any_receivers_clock_becomes_one_fix_a_second():
    def seconds(*times_s):
        return [(fix.time_s, fix.lost) for fix in each_second(Fix(time_s, 45, 3) for time_s in times_s)]

    assert seconds(*np.arange(100, 102.05, 0.1)) == [(0, False), (1, False), (2, False)]
    assert seconds(100, 102) == [(0, False), (1, True), (2, False)]
    assert seconds(100, 20_000 * 86_400 + 101, 50) == [(0, False), (1, False), (2, False)]
    assert seconds(100, 80_100) == [(0, False), (79_999, True), (80_000, False)]


def test_a_silent_receiver_loses_a_fix_each_second():
    seconds = Seconds()
    assert [fix.time_s for fix in seconds.take(Fix(100, 45, 3))] == [0] and not list(seconds.silence(2.0))
    assert [fix.time_s for fix in seconds.silence(4.6)] == [1, 2, 3]
    assert [(fix.time_s, fix.lost) for fix in seconds.take(Fix(105, 45, 3))] == [(4, True), (5, False)]

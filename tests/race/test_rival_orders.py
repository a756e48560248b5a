"""Orders about other riders, each on a race that is set up for it."""

import numpy as np
import pytest

from peloton import InputError, Order, Race, Scenario, Weather, parameters
from peloton.engine.enums import Priority, Task
from peloton.race.conditions.mid_race import RoadGroup, Situation
from peloton.race.orders.parse import parse_order

CALM = Weather(wind_mps=0, temperature_c=20, rain=False)


@pytest.fixture(scope="module")
def flat():
    return Scenario.load("flat", riders=40, weather=CALM).changed(mishaps=False, form=False)


@pytest.fixture(scope="module")
def mountain():
    return Scenario.load("mountain", riders=40, weather=CALM).changed(mishaps=False, form=False)


def joined(scenario, km_to_go, *groups, orders=(), **changes):
    situation = Situation(1000 * km_to_go, tuple(RoadGroup(*group) for group in groups))
    return Race(scenario.changed(situation=situation, orders=orders, **changes), story=False)


def rider(race, bib):
    return race.state.riders[int(np.argmax(race.state.riders["bib"] == bib))]


def ordered_at_s(race, bib, task, within_s):
    """How long it takes until he has this task from the car; None if he does not get it."""
    start_s = race.time_s
    while race.time_s < start_s + within_s and not race.over:
        race.advance(race.time_s + 2)
        if (rider(race, bib).task, rider(race, bib).priority) == (task, Priority.USER):
            return race.time_s - start_s
    return None


def test_a_marker_goes_with_his_man_and_a_rider_with_no_order_stays(flat):
    attack = Order(24, "attack", at_m=flat.course.distance_m - 57_000)
    behind_m = []
    for orders in ([attack, Order(34, "mark", target=24)], [attack]):
        race = joined(flat, 60, ((45, 46), 150), orders=orders)
        assert ordered_at_s(race, 24, Task.ATTACK, 600)
        race.advance(race.time_s + 45)
        behind_m.append(rider(race, 24).distance_m - rider(race, 34).distance_m)
    assert behind_m[0] < 30 < 60 < behind_m[1]


def test_a_marker_takes_no_order_while_his_man_sits_still(flat):
    race = joined(flat, 60, ((45, 46), 150), orders=[Order(34, "mark", target=24), Order(24, "sit_in")])
    assert ordered_at_s(race, 34, Task.MARK, 300) is None


@pytest.mark.parametrize(("legs", "goes"), [(0.7, True), (1.3, False)])
def test_an_attack_waits_for_the_rival_to_be_dropped(mountain, legs, goes):
    race = joined(mountain, 14, orders=[Order(1, "attack", if_dropped=11)], legs={11: legs})
    assert (ordered_at_s(race, 1, Task.ATTACK, 900) is not None) == goes
    assert not goes or rider(race, 11).group > rider(race, 1).group


def test_a_rider_in_the_break_has_not_dropped_those_in_the_bunch(flat):
    race = joined(flat, 60, ((45, 46), 150), orders=[Order(45, "attack", if_dropped=1)])
    assert ordered_at_s(race, 45, Task.ATTACK, 120) is None


def test_a_chase_starts_once_the_rival_has_got_away(flat):
    orders = [Order(24, "attack", at_m=flat.course.distance_m - 57_000), Order(3, "chase", if_attacks=24)]
    race = joined(flat, 60, ((45, 46), 150), orders=orders)
    assert ordered_at_s(race, 3, Task.CHASE, 600) > 120
    assert rider(race, 24).task == Task.ATTACK


def test_a_rider_waits_for_one_who_is_not_his_leader_and_then_paces_him(flat):
    race = joined(flat, 60, ((45, 46), 150), ((4,), -150), orders=[Order(3, "go_back", target=4)])
    assert ordered_at_s(race, 3, Task.SIT_UP, 30)
    assert ordered_at_s(race, 3, Task.CHASE, 600)
    race.advance(race.time_s + 20)
    assert rider(race, 3).group == rider(race, 4).group


def test_nobody_waits_for_a_rider_who_is_beside_him(flat):
    race = joined(flat, 60, ((45, 46), 150), orders=[Order(3, "go_back", target=1)])
    assert ordered_at_s(race, 3, Task.SIT_UP, 120) is None


@pytest.mark.parametrize(("lead_s", "kept_s"), [(240, 60), (300, 120)])
def test_a_team_brings_the_gap_to_the_one_that_it_is_told_and_no_lower(flat, lead_s, kept_s):
    orders = [Order(bib, "set_tempo", keep_gap_s=kept_s) for bib in range(2, 9)]
    unkeen = {"worth.stage_factor": float(parameters()["low"]["worth.stage_factor"])}
    race = joined(flat, 130, ((44, 45, 46), lead_s), orders=orders, parameters=unkeen)
    race.advance(race.time_s + 3600)
    assert race.state.groups[int(race.state.race.bunch)].behind_s == pytest.approx(kept_s, abs=35)


def test_stopping_a_race_changes_nothing_in_standing_orders(mountain):
    orders = [
        Order(1, "mark", target=11),
        Order(2, "go_back", target=1),
        Order(3, "set_tempo", keep_gap_s=40),
    ]
    whole, halting = (joined(mountain, 20, ((45, 46), 90), orders=orders) for _ in range(2))
    for _ in range(30):
        halting.advance(halting.time_s + 37)
    assert np.array_equal(whole.classify()["time_s"], halting.fork().classify()["time_s"], equal_nan=True)


@pytest.mark.parametrize(
    ("text", "bibs", "expected"),
    [
        ("mark Morlach", [11], {"task": "mark", "target": 1}),
        ("12: follow Lenz Morlach if he attacks", [12], {"task": "mark", "target": 1, "if_attacks": None}),
        ("mark Morlach from km 100", [11], {"target": 1, "at_m": 100_000}),
        ("mark at km 100", [11], {"target": None, "at_m": 100_000}),
        ("If Morlach is dropped, attack!", [11], {"task": "attack", "if_dropped": 1}),
        ("attack at km 140 if #1 cracks", [11], {"at_m": 140_000, "if_dropped": 1}),
        ("12, 13: chase when Morlach attacks", [12, 13], {"task": "chase", "if_attacks": 1}),
        ("wait for Tornavini", range(12, 19), {"task": "go_back", "target": 11}),
        ("team: wait for 12 if he is dropped", [11, *range(13, 19)], {"target": 12, "if_dropped": None}),
        ("keep the gap at 3:00", range(12, 19), {"task": "set_tempo", "keep_gap_s": 180}),
        ("hold the break at 2 min until km 90", range(12, 19), {"keep_gap_s": 120, "until_m": 90_000}),
    ],
)
def test_an_order_about_a_rival_is_read(mountain, text, bibs, expected):
    orders = parse_order(text, "Borealis", mountain.field, mountain.course)
    assert [order.bib for order in orders] == list(bibs)
    assert {key: getattr(orders[0], key) for key in expected} == expected


def test_marking_on_a_climb_lasts_from_its_foot_to_its_top(mountain):
    [order] = parse_order("mark Morlach on the first climb", "Borealis", mountain.field, mountain.course)
    climb = mountain.course.climbs[0]
    assert (order.target, order.at_m, order.until_m) == (1, climb.start_m, climb.end_m)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("mark Morlagh", "did you mean Lenz Morlach"),
        ("mark Tornavini", "about himself"),
        ("wait for", "whom to wait for"),
        ("attack if Nobody is dropped", "not a rider"),
        ("attack if it rains", "not understood"),
        ("mark Morlach at 400 W", "takes no power"),
        ("keep the gap at 0:02", "the gap to keep"),
    ],
)
def test_a_bad_order_about_a_rival_is_refused(mountain, text, cause):
    with pytest.raises(InputError, match=cause):
        parse_order(text, "Borealis", mountain.field, mountain.course)

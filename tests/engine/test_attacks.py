"""How a break works, who attacks, and who follows."""

import numpy as np
import pytest

from peloton.engine.enums import Reason, Task
from peloton.engine.tactics.attacks import (
    attack_length_s,
    break_urge,
    follow_chance,
    opportunities_ps,
    win_urge,
)
from peloton.engine.tactics.breakaway import commitment, group_effort

AWAY = [37, 47, 67, 77]


def urge(now, bib):
    group = now.state.groups[now.rider(bib).group]
    return win_urge(now.model, now.state, group, now.rider(bib), now.outlook(group))


def test_nobody_wants_to_join_a_break_that_holds_a_team_mate(moment):
    now = moment("mountain", 140, (AWAY, 20))
    urges = {bib: break_urge(now.model, now.state, now.rider(bib)) for bib in (1, 36, 38, 56, 57, 58)}
    assert urges[1] == urges[36] == urges[38] == 0 < max(urges.values())


def test_the_fastest_of_a_break_would_rather_wait_for_the_sprint(moment):
    now = moment("flat", 8, ([81, 152, 68], 120))
    assert urge(now, 81) < 0.3 * min(urge(now, 152), urge(now, 68))


def test_on_the_last_climb_it_is_the_strongest_who_attacks(moment):
    now = moment("mountain", 6, ([1, 181, 81], 120))
    assert urge(now, 1) > 2 * urge(now, 181) > 2 * urge(now, 81)


def test_an_empty_rider_does_not_attack(moment):
    now = moment("mountain", 6, ([1, 181], 120))
    now.rider(1).w_balance_j *= 0.2
    assert urge(now, 1) == 0


def test_the_road_invites_attacks_on_the_last_climb_and_not_in_a_valley(moment):
    valley, foot, top = (
        opportunities_ps(now.model, now.bunch, now.outlook())
        for now in (moment("mountain", km_to_go) for km_to_go in (70, 12.5, 2.5))
    )
    assert valley == 0 < foot < 0.5 * top


def test_an_attack_near_the_top_of_the_last_climb_goes_on_to_the_top(moment):
    foot, near = (moment("mountain", km_to_go) for km_to_go in (12.5, 1.2))
    assert attack_length_s(foot.model, foot.rider(1)) < 60
    assert attack_length_s(near.model, near.rider(1)) == pytest.approx(near.outlook().top_s, rel=0.3)


def test_a_leader_follows_a_rival_and_neither_a_team_mate_nor_a_nobody(moment):
    now = moment("mountain", 6)
    chances = [
        follow_chance(now.model, now.state, now.bunch, now.index(bib), now.rider(11)) for bib in (41, 14, 37)
    ]
    assert chances[0] > 0.5
    assert chances[1:] == [0, 0]


def test_a_break_saves_itself_for_the_finale(moment):
    early, late = (
        commitment(now.model, now.state, now.state.groups[0], now.outlook(now.state.groups[0]))
        for now in (moment("flat", km_to_go, (AWAY, 200)) for km_to_go in (120, 12))
    )
    assert early < 0.95 * late


def test_a_break_with_time_in_hand_plays_cat_and_mouse(moment):
    hunted, safe = (
        group_effort(now.model, now.state, 0, now.outlook(now.state.groups[0]), 1.0)
        for now in (moment("flat", 1.3, (AWAY, lead_s)) for lead_s in (10, 120))
    )
    assert safe < 0.8 * hunted


def test_a_rider_sits_on_behind_a_team_mate(moment):
    now = moment("flat", 30, ([37], 200), ([38, 47, 67], 140))
    assert (now.rider(38).task, now.rider(38).reason) == (Task.SIT_ON, Reason.WITH_A_TEAM_MATE_UP_THE_ROAD)
    assert now.rider(47).task == Task.WORK


def test_a_large_break_falls_apart_on_a_pass(moment):
    away = [10 * team + number for team in range(2, 18) for number in (5, 7)]
    together = []
    for seed in range(6):
        now = moment("mountain", 106, (away, 300), seed=seed)
        while now.state.groups[0].to_go_m > 89_500:
            now.ride(30)
        together.append(now.state.groups[0]["count"])
    assert np.median(together) < 22

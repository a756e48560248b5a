"""Who gives up on the day, and who contests its finish."""

import numpy as np
import pytest

from peloton.engine.enums import NOBODY, Status, Task
from peloton.engine.tactics.dropped import fights_on, gruppetto_effort, hope_s

STRAGGLERS = [10 * team + 8 for team in range(2, 22) if team != 6]


def test_on_a_pass_sprinters_let_go_and_leaders_never_do(moment):
    now = moment("mountain", 13)
    now.ride(1200)
    riders = now.riders
    assert riders["done"][riders["sprinter"]].any()
    assert not riders["in_the_bunch"][riders["sprinter"]].any()
    assert not riders["done"][riders["for_overall"]].any()


def test_a_race_leader_who_is_dropped_rides_on_and_a_helper_joins_the_gruppetto(moment):
    now = moment("mountain", 10, ([1, *STRAGGLERS], -400), standings={1: 0, 11: 60})
    assert fights_on(now.model, now.state, now.rider(1), 3000.0, 10_000.0)
    assert (now.rider(1).task, now.rider(28).task) == (Task.PACE_CLIMB, Task.GRUPPETTO)


def test_a_gap_is_worth_chasing_early_in_the_day_and_not_on_the_last_climb(moment):
    early_s, late_s = (moment("mountain", km_to_go).ask(hope_s) for km_to_go in (80, 10))
    assert early_s > 100 > 30 > late_s


def test_the_gruppetto_rides_harder_as_the_time_limit_nears(moment):
    easy, hurried = (
        gruppetto_effort(now.model, now.state, 1, now.outlook(now.state.groups[1]))
        for now in (moment("mountain", 4, (STRAGGLERS, -behind_s)) for behind_s in (300, 2900))
    )
    assert hurried > 1.05 * easy


@pytest.mark.parametrize("one_day", [True, False])
def test_beaten_riders_climb_off_in_a_classic_and_never_in_a_stage(moment, one_day):
    now = moment("flat", 70, (STRAGGLERS, -600), one_day=one_day)
    now.ride(3000)
    stopped = now.riders["status"][np.isin(now.riders["bib"], STRAGGLERS)] != Status.RACING
    assert stopped.any() == one_day


def test_the_fast_men_fight_for_position_and_the_climbers_stay_out_of_it(moment):
    now = moment("flat", 12)
    now.ride(700)
    riders = now.riders
    contests = riders["sprint_rank"] != NOBODY
    assert contests[riders["sprinter"] & riders["captain"]].mean() > 0.8
    assert not contests[riders["for_overall"]].any()
    assert np.median(riders["place"][contests]) < 35 < np.median(riders["place"][~contests])


def test_lead_out_men_ride_for_their_own_sprinter_and_swing_off(moment):
    now, led_out = moment("flat", 8), set()
    while now.state.race.winner_s == np.inf:
        now.ride(2)
        led_out |= set(np.flatnonzero(now.riders["task"] == Task.LEAD_OUT))
    men = now.riders[sorted(led_out)]
    assert len(men) >= 3
    assert now.riders["sprinter"][now.model.teams["leader"][men["team"]]].all()
    assert men["done"].any()
    assert not men["captain"].any()

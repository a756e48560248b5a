"""Who will work for the stage, and how much of a lead they give."""

import numpy as np
import pytest

from peloton import Weather
from peloton.engine.enums import Pace, Reason, Task
from peloton.engine.tactics.chase import gap_effort, stage_in_reach, wished_gap_s
from peloton.engine.tactics.opening import is_acceptable, objection
from peloton.engine.tactics.tempo import bunch_effort
from peloton.engine.tactics.work import quota

NOBODIES = [37, 47, 67]  # helpers of teams with no great sprinter


def keenest(now):
    return int(np.argmax(now.state.teams["will"]))


def helper_of(now, team):
    riders = now.riders
    return int(riders["bib"][(riders["team"] == team) & ~riders["captain"]][0])


def test_the_will_to_chase_a_flat_stage_is_a_sprinters_teams(moment):
    now = moment("flat", 80, (NOBODIES, 200))
    team = keenest(now)
    assert now.state.teams[team].will > 1
    assert now.riders[now.model.teams[team].leader].sprinter


def test_no_team_has_that_will_among_equals(moment, usual, tmp_path):
    rows = [
        f"{rider.bib},R{rider.bib},{rider.team},70,410,22000,1200" for rider in usual("flat").field.riders
    ]
    (path := tmp_path / "equals.csv").write_text(
        "\n".join(["bib,name,team,mass_kg,cp_w,w_prime_j,peak_w", *rows])
    )
    field = type(usual("flat").field).load(path)
    willing = [
        [
            (moment("flat", 120, (NOBODIES, 200), seed=seed, **some).state.teams["will"] > 1).sum()
            for seed in range(6)
        ]
        for some in ({"field": field}, {})
    ]
    assert np.mean(willing[0]) < 1 < np.mean(willing[1])


def test_a_team_never_rides_against_its_own_man(moment):
    team = keenest(before := moment("flat", 40, (NOBODIES, 200)))
    assert quota(before.model, before.state, team, Pace.CHASE) >= 2
    now = moment("flat", 60, ([*NOBODIES, helper_of(before, team)], 400))
    assert now.state.teams[team].will == 0
    for _ in range(10):
        now.ride(30)
        theirs = now.riders[(now.riders["team"] == team) & now.riders["in_the_bunch"]]
        assert not np.isin(theirs["task"], [Task.CHASE, Task.SET_TEMPO]).any()
        assert (now.riders["task"] == Task.CHASE).any()


def test_the_leash_shortens_to_nothing_as_the_line_nears(moment):
    now = moment("flat", 120, (NOBODIES, 200))
    gaps_s, paces = zip(*(now.ask(wished_gap_s, to_go_s) for to_go_s in (9000, 2000, 1200, 0)), strict=True)
    assert gaps_s[0] > gaps_s[1] > gaps_s[2] > 0 > gaps_s[3]
    assert paces[-1] == Pace.CHASE


def test_a_larger_break_is_given_less(moment):
    many = [*NOBODIES, 38, 48, 66, 36, 46, 65, 35, 45, 64]
    few_s, many_s = (moment("flat", 40, (bibs, 120)).ask(wished_gap_s, 2500)[0] for bibs in (NOBODIES, many))
    assert many_s < few_s


def test_the_bunch_rides_harder_the_larger_the_gap(moment):
    near, far = (moment("flat", 50, (NOBODIES, lead_s)).ask(gap_effort)[0] for lead_s in (40, 330))
    assert far > 1.2 * near


def test_a_stage_that_is_out_of_reach_is_given_up(moment):
    now = moment("flat", 15, (NOBODIES, 420))
    assert not stage_in_reach(now.model, now.bunch)
    assert now.state.race.keenest_will == 0


@pytest.mark.parametrize(("deficit_s", "defended"), [(200, True), (3000, False)])
def test_the_race_leaders_team_rides_against_a_threat_alone(moment, deficit_s, defended):
    day = {"standings": {1: 0, 11: 60, 37: deficit_s}, "parameters": {"worth.stage_factor": 2}}
    now = moment("mountain", 70, (NOBODIES, 300), **day)
    assert (now.ask(gap_effort)[1] == Pace.DEFEND) == defended
    defending = now.riders["reason"] == Reason.TO_DEFEND_THE_LEAD
    assert set(now.riders["team"][defending]) == ({now.rider(1).team} if defended else set())


def test_a_team_objects_to_a_move_that_it_missed_until_it_tires(moment):
    now = moment("mountain", 140, (NOBODIES, 20))
    race, team = (
        now.state.race,
        int(np.argmax(now.model.teams["break_appetite"] * ~now.state.teams["represented"])),
    )
    race.fight_from_s = race.time_s
    at_first = objection(now.model, now.state, team)
    assert objection(now.model, now.state, now.rider(37).team) == 0 < at_first
    assert not is_acceptable(now.model, now.state)
    race.fight_from_s -= 10_000
    assert objection(now.model, now.state, team) < 0.1 * at_first
    assert is_acceptable(now.model, now.state)


def test_a_move_with_a_favourite_in_it_is_never_let_go(moment):
    now = moment("mountain", 140, ([*NOBODIES, 11], 20))
    now.state.race.fight_from_s -= 10_000
    assert not is_acceptable(now.model, now.state)


def test_a_gale_makes_echelons_on_the_flat_and_never_on_a_pass(moment):
    def paces(course, km_to_go):
        gales = [Weather(wind_mps=14, wind_from_deg=from_deg, rain=False) for from_deg in (0, 60, 120)]
        return {moment(course, km_to_go, weather=gale).ask(bunch_effort)[1] for gale in gales}

    assert Pace.ECHELON in paces("flat", 45)
    assert Pace.ECHELON not in paces("mountain", 98) | paces("mountain", 9)


def test_the_last_climb_is_ridden_harder_than_an_early_one(moment):
    (early, _), (last, pace) = (
        moment("mountain", km_to_go, (NOBODIES, 100)).ask(bunch_effort) for km_to_go in (98, 9)
    )
    assert last > 1.05 * early
    assert pace == Pace.THIN_OUT

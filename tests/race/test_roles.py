"""Whom the teams ride for, as it follows from the road and the riders."""

import datetime
from dataclasses import replace

import numpy as np
import pytest

from peloton import Course, Field, Race, Scenario
from peloton.race.setup.appetites import draw_appetites
from peloton.race.setup.form import draw_form
from peloton.race.setup.prospects import prospects_of
from peloton.race.setup.roles import choose_roles, with_free_hands

STARS = """bib,name,team,climbing,sprinting,time_trial,punch,cobbles,mass_kg
1,Fast,Pair,20,99,45,50,50,76
2,Cobbler,Pair,45,80,55,100,100,75
11,First,Climbers,98,45,80,60,40,61
12,Second,Climbers,92,45,70,55,40,62
"""


@pytest.fixture(scope="module")
def stars(tmp_path_factory):
    """Two teams with two stars each, among ordinary riders."""
    bibs = [10 * team + number for team in range(15) for number in range(1, 9)]
    teams = {0: "Pair", 1: "Climbers"}
    others = [
        f"{bib},Rider {bib},{teams.get(bib // 10, bib // 10)},"
        f"{30 + bib * 7 % 40},{30 + bib * 11 % 50},50,50,50,69"
        for bib in bibs
        if bib not in (1, 2, 11, 12)
    ]
    (path := tmp_path_factory.mktemp("roles") / "stars.csv").write_text(STARS + "\n".join(others))
    return Field.load(path)


def on(course, field):
    return Scenario(Course.load(course), field=field)


def roles(scenario):
    return dict(zip(scenario.field.columns["bib"], choose_roles(scenario).names, strict=True))


def appetites(scenario, seed=1):
    roles = choose_roles(scenario)
    return draw_appetites(scenario, roles, draw_form(scenario, roles.captain, seed), seed)


def test_a_team_chooses_its_card_for_the_road(stars):
    flat, classic = (roles(on(course, stars)) for course in ("flat", "classic"))
    assert (flat[1], flat[2]) == ("sprinter", "helper")
    assert classic[1] != "sprinter"
    assert classic[2] == "leader"


def test_a_teams_second_man_overall_is_protected_too(stars):
    found = roles(on("mountain", stars))
    assert (found[11], found[12], found[13]) == ("overall", "overall", "helper")


def test_the_standings_make_a_leader_of_an_ordinary_rider(stars):
    scenario = on("mountain", stars)
    assert roles(scenario)[53] != "overall"
    assert roles(replace(scenario, standings={53: 0, 11: 200}))[53] == "overall"


def test_a_role_in_the_start_list_overrules_the_director(stars):
    riders = tuple(replace(rider, role="helper") if rider.bib == 1 else rider for rider in stars.riders)
    found = roles(on("flat", replace(stars, riders=riders)))
    assert (found[1], found[2]) == ("helper", "sprinter")


@pytest.mark.parametrize(
    ("course", "favourite", "sprint"), [("flat", 1, 1), ("classic", 2, 0), ("mountain", 11, 0)]
)
def test_the_favourite_and_the_ending_follow_from_the_road(stars, course, favourite, sprint):
    prospects = prospects_of(on(course, stars))
    assert prospects.chances.sum(axis=1) == pytest.approx(1)
    assert stars.columns["bib"][np.argmax(prospects.chances[0])] == favourite
    assert prospects.sprint_fracs[0] == pytest.approx(sprint, abs=0.2)


def test_a_win_is_worth_more_work_in_a_short_race_and_most_in_a_classic():
    def appetite(**day):
        return appetites(Scenario.load("flat").changed(**day)).teams.mean()

    late, midway, week = (
        appetite(stage=stage, stages=stages) for stage, stages in ((19, 21), (11, 21), (4, 7))
    )
    assert late < midway < week < appetite(one_day=True)


def test_a_stage_is_worth_more_while_any_winner_would_take_the_jersey(stars):
    def appetite(others_s):
        standings = dict.fromkeys(stars.columns["bib"].tolist(), others_s) | {11: 0}
        return appetites(replace(on("mountain", stars), standings=standings)).teams.mean()

    assert appetite(20) > 3 * appetite(2400)


@pytest.mark.parametrize(("deficit_s", "may_go"), [(100, False), (900, True)])
def test_one_who_rides_for_the_standings_may_go_in_the_break_once_he_is_no_rival(stars, deficit_s, may_go):
    standings = {11: 0, 12: 10, 21: 20, 31: 30, 41: 40, 53: deficit_s}
    scenario = replace(on("mountain", stars), standings=standings, parameters={"worth.stage_factor": 2})
    rider = stars.columns["bib"] == 53
    assert choose_roles(scenario).for_overall[rider].all()
    assert (appetites(scenario).riders[rider] > 0) == may_go


def test_a_break_with_hope_draws_the_climbers_and_those_who_are_rated_for_attacking(stars):
    riders = tuple(replace(rider, attacking=100.0 * (rider.bib % 2)) for rider in stars.riders)
    scenario = replace(on("mountain", Field(riders)), parameters={"worth.stage_factor": 2}, form=False)
    keen = np.mean([appetites(scenario, seed).riders for seed in range(20)], axis=0)
    free, odd = ~choose_roles(scenario).captain, stars.columns["bib"] % 2 == 1
    assert keen[free & odd].mean() > 3 * keen[free & ~odd].mean()
    assert np.corrcoef(keen[free & ~odd], prospects_of(scenario).climbing[free & ~odd])[0, 1] > 0.7


def with_legs(scenario, legs):
    scenario = replace(scenario, form=False, legs=legs)
    roles = choose_roles(scenario)
    return scenario, roles, draw_form(scenario, roles.captain, 1)


def test_a_rider_who_feels_good_is_keener_on_a_break_with_hope(stars):
    scenario = replace(on("mountain", stars), parameters={"worth.stage_factor": 2})
    rider = stars.columns["bib"] == 72
    poor, usual, good = (
        draw_appetites(*with_legs(scenario, {72: legs}), 1).riders[rider] for legs in (0.96, 1, 1.04)
    )
    assert 0 < 2 * poor < usual < good / 2


@pytest.mark.parametrize(
    ("legs", "role", "sprints"), [(1, None, False), (1.05, None, True), (1.05, "helper", False)]
)
def test_a_second_fast_man_sprints_for_himself_on_a_good_day_unless_he_is_told_to_help(
    stars, legs, role, sprints
):
    riders = tuple(replace(rider, role=role) if rider.bib == 2 else rider for rider in stars.riders)
    roles = with_free_hands(*with_legs(on("flat", Field(riders)), {2: legs}))
    assert roles.sprinter[:2].tolist() == [True, sprints]


def test_good_legs_make_a_further_card_of_a_helper_whose_team_has_named_no_leader(stars):
    def cards(field):
        scenario, roles, form = with_legs(on("mountain", field), {72: 1.25})
        return field.columns["bib"][with_free_hands(scenario, roles, form).captain & ~roles.captain].tolist()

    assert cards(stars) == [72]
    assert not cards(
        Field(tuple(replace(one, role="leader") if one.bib == 71 else one for one in stars.riders))
    )


def test_the_date_sets_the_usual_temperature():
    march, july = (
        np.mean([Race(day, seed=seed).weather.temperature_c for seed in range(8)])
        for month in (3, 7)
        for day in [Scenario.load("flat", riders=2, last_km=1).changed(date=datetime.date(2026, month, 10))]
    )
    assert march < july - 7


def test_late_in_a_tour_a_sprint_costs_more_work_but_not_on_the_last_day():
    def appetite(stage):
        standings = {rider.bib: 600 * rider.bib for rider in Field.load().riders}
        return appetites(
            Scenario.load("flat").changed(stage=stage, stages=21, standings=standings)
        ).teams.mean()

    assert 1.2 * appetite(20) < appetite(21) < appetite(4) / 1.2


def test_a_classic_has_its_own_least_chance_for_which_a_team_rides():
    def cards(**parameters):
        changes = {f"roles.{name}": value for name, value in parameters.items()}
        return choose_roles(Scenario.load("classic").changed(parameters=changes)).captain.sum()

    assert cards(classic_card_factor=0.05) > cards(classic_card_factor=10)
    assert cards(card_factor=0.5) == cards(card_factor=10)

"""The story holds together, as a reader would check it: from its rows alone."""

import functools
import re

import numpy as np
import pytest

from peloton import Race, Scenario
from peloton.race.conditions.mid_race import RoadGroup, Situation
from peloton.race.setup.prospects import prospects_of
from peloton.race.setup.roles import choose_roles

AWAY = ("break", "clear", "join", "gap", "last_km")
RACES = [
    *(("flat", 90, 60, seed) for seed in (1, 2)),
    *(("mountain", 70, 60, seed) for seed in (1, 2)),
    *(("classic", 100, 176, seed) for seed in (1, 2)),
    *(("mountain", 20, riders, 1) for riders in (1, 2, 6)),
]


@functools.cache
def raced(course, last_km, riders, seed):
    return Race(Scenario.load(course, last_km=last_km, riders=riders), seed=seed).run()


def with_a_break(lead_s, to_go_m, **changes):
    """A flat finale, with the last rider of each of three teams up the road."""
    scenario = Scenario.load("flat", riders=80)
    bibs = tuple(rider.bib for rider in scenario.field.riders[7:24:8])
    situation = Situation(to_go_m, (RoadGroup(bibs, lead_s),))
    return scenario.changed(situation=situation, mishaps=False, **changes), bibs


@pytest.mark.parametrize("headlines", [False, True])
@pytest.mark.parametrize("race", RACES)
def test_nobody_is_caught_who_was_not_said_to_be_away(race, headlines):
    events, away = raced(*race).events, set()
    for event in (events.query("headline") if headlines else events).itertuples():
        if event.kind == "catch":
            assert set(event.bibs) <= away, event.text
            away -= set(event.bibs)
        elif event.kind in AWAY:
            away |= set(event.bibs)


def test_those_races_have_catches_to_check():
    assert sum((raced(*race).events.query("headline")["kind"] == "catch").sum() for race in RACES) >= 2


@pytest.mark.parametrize("race", RACES)
def test_the_finish_agrees_with_the_sheet_and_with_the_sprint(race):
    result = raced(*race)
    finish = result.events.query("kind == 'finish'").squeeze()
    sprints = result.events.query("kind == 'sprint'")
    assert finish.text.startswith(result.results["name"].iloc[0])
    assert len(sprints) <= 1 and (sprints["time_s"] < finish.time_s).all()
    assert not (len(sprints) and "alone" in finish.text)


@pytest.mark.parametrize("race", RACES)
def test_the_story_is_in_order_and_short_and_suits_women_too(race):
    events = raced(*race).events
    assert events["time_s"].is_monotonic_increasing
    assert events["headline"].sum() < 70
    assert not events["text"].str.contains(r"\b(?:he|his|him|nan|inf|None)\b|  |\b1 are\b").any()


@pytest.mark.parametrize("seed", [1, 2])
def test_the_commentary_never_falls_silent_and_gives_the_gap_up_a_pass(seed):
    result = raced("mountain", 70, 60, seed)
    events = result.events[result.events["time_s"] <= result.winner_time_s]
    assert np.diff(events["time_s"]).max() < 600
    headlines = events.query("headline")
    climb = result.scenario.course.climbs[-1]
    on_the_way_up = headlines[headlines["distance_m"].between(climb.start_m, climb.end_m)]
    assert np.diff(on_the_way_up["time_s"]).max() < 1200
    assert headlines["text"].str.contains(r"^At the foot of .*km at|km from the top of").sum() >= 3


def test_a_chase_names_teams_and_the_riders_of_theirs_for_whom_they_ride():
    scenario, _ = with_a_break(200, 50_000)
    riders = {rider.bib: rider for rider in scenario.field.riders}
    chase = Race(scenario).run().events.query("kind == 'chase' and headline").iloc[0]
    workers, served = np.split(np.array(chase.bibs), 2)
    assert re.search(r"the chase, \d:\d\d behind, to ", chase.text)
    for worker, leader in zip(workers, served, strict=True):
        assert riders[worker].team == riders[leader].team
        assert riders[worker].team in chase.text and riders[leader].name in chase.text


def test_a_team_that_chases_for_the_stage_is_not_said_to_do_it_for_its_man_in_the_standings():
    scenario, _ = with_a_break(200, 50_000)
    roles, chances = choose_roles(scenario), prospects_of(scenario).chances[0]
    away = RoadGroup(tuple(scenario.field.columns["bib"][~roles.captain][:3].tolist()), 200)
    keen = scenario.changed(situation=Situation(50_000, (away,)), parameters={"worth.stage_factor": 100})
    chases = Race(keen).run().events.query("kind == 'chase' and text.str.contains('back together')")
    served = np.isin(
        scenario.field.columns["bib"], [bib for bibs in chases.bibs for bib in bibs[len(bibs) // 2 :]]
    )
    assert served.any()
    for rider in np.flatnonzero(served):
        assert chances[rider] == chances[roles.captain & (roles.team == roles.team[rider])].max()


def test_a_race_joined_on_the_road_opens_by_naming_those_in_front():
    scenario, bibs = with_a_break(200, 5000)
    first = Race(scenario).run().events.query("headline").iloc[0]
    assert (first.kind, sorted(first.bibs)) == ("gap", sorted(bibs))
    assert all(rider.name in first.text for rider in scenario.field.riders if rider.bib in bibs)


@pytest.mark.parametrize(("deficit_s", "takes_over"), [(60, True), (600, False)])
def test_a_rider_whose_lead_is_more_than_his_deficit_is_the_virtual_leader(deficit_s, takes_over):
    scenario, bibs = with_a_break(300, 5000)
    leader = scenario.field.riders[32].bib
    result = Race(scenario.changed(standings={leader: 0, bibs[0]: deficit_s})).run()
    events = result.events
    assert events.query("kind == 'virtual_leader'")["bibs"].tolist() == [[bibs[0]]] * takes_over
    overall = events.query("kind == 'overall'").squeeze()
    assert overall.bibs[0] == (bibs[0] if takes_over else leader)
    assert overall.bibs == result.overall()["bib"].tolist()[:2]
    assert ("takes the lead" if takes_over else "keeps the lead") in overall.text


def test_without_standings_nobody_is_said_to_lead_overall():
    assert not raced(*RACES[2]).events["text"].str.contains("race lead|Overall").any()


def test_those_who_climb_off_are_all_told_in_a_few_lines():
    result = raced("classic", None, 176, 1)
    out = result.events.query("kind in ('climb_off', 'abandon')")
    assert sorted(out["bibs"].explode()) == sorted(result.results.query("status == 'abandoned'")["bib"])
    assert (out["kind"] == "climb_off").sum() <= result.winner_time_s / 900 + 2


@pytest.mark.parametrize("team_trial", [False, True])
def test_a_time_trial_has_splits_and_its_last_best_time_wins(team_trial):
    result = Race(Scenario.load("time-trial", riders=32).changed(team_trial=team_trial)).run()
    events, winner = result.events, result.results.iloc[0]
    splits = events.query("kind == 'time_check' and headline")
    assert (splits["distance_m"] < result.scenario.course.distance_m).any()
    best = events.query("kind == 'best_time'")["text"].iloc[-1]
    assert best.startswith(winner["team" if team_trial else "name"])

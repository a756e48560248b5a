"""The classifications, from stages whose finishing times are set by hand."""

import numpy as np
import pytest

from peloton import Race, Scenario, Tour
from peloton.analysis.standings import Standings
from peloton.race.rules import classify


@pytest.fixture(scope="module")
def road():
    return Scenario.load("flat", last_km=2, riders=16).changed(bonuses_s=())


def standings_after(*stages):
    standings = Standings(Tour([stages[0][0]]))
    for number, (scenario, finish_s) in enumerate(stages, 1):
        race = Race(scenario)
        riders = race.state.riders
        riders["finish_s"] = riders["start_s"] + finish_s
        sheet = classify(riders, race.model.day, scenario.terrain, np.zeros(len(riders), bool))
        standings.add_stage(number, race, sheet)
    return standings


def bunch(*first):
    """Times of a bunch that is led in by these riders."""
    return 150 + 0.01 * np.argsort([*first, *(rider for rider in range(16) if rider not in first)])


def test_a_group_that_is_reprieved_loses_its_points(road):
    standings = standings_after((road, bunch()), (road, np.where(np.arange(16) < 5, 4000.0, 150)))
    assert (len(standings.racing), standings.reprieved) == (16, 5)
    assert standings.points[:5].tolist() == [0] * 5
    assert standings.points[5:].all()


def test_a_team_time_trial_breaks_no_tie(road):
    trial = road.changed(team_trial=True), np.where(np.arange(16) < 8, 150.1, 150.9)
    assert standings_after(trial, (road, bunch(15))).overall()[0] == 15


def test_the_last_stage_breaks_a_tie_in_the_sum_of_placings(road):
    assert standings_after((road, bunch(0, 1)), (road, bunch(1, 0))).overall()[:2].tolist() == [1, 0]


def test_a_tie_on_points_goes_to_the_winner_of_more_stages(road):
    standings = standings_after((road, bunch(9, 0)), (road, bunch(1, 2, 0, 3, 4, 5, 6, 7, 8, *range(10, 16))))
    assert standings.points[9] == standings.points[0] == 50
    assert standings.by_points().tolist().index(9) < standings.by_points().tolist().index(0)


def test_teams_level_on_time_go_by_their_places_on_each_day(road):
    second = (road, bunch(8, 9, 10))
    teams = standings_after(second, second, (road, bunch())).teams()
    assert (teams["team"][0], teams["gap_s"].tolist()) == (road.field.riders[8].team, [0, 0])

from dataclasses import replace

import pandas as pd
import pytest

import peloton
from peloton import InputError, Order, Race, Scenario, Tour
from peloton.analysis import tour as tours
from peloton.analysis.standings import FLAT_POINTS, OTHER_POINTS, SUMMIT_POINTS
from peloton.race import rules


@pytest.fixture(scope="module", autouse=True)
def lenient():
    """The usual time limits are too tight for such short stages, and illness would blur the counts."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(rules, "time_limit_frac", lambda *_, **__: 1.0)
        patch.setattr(tours, "_ILLNESS_FRAC", 0)
        yield


@pytest.fixture(scope="module")
def week():
    return Tour.load("one-week", last_km=8, riders=32)


@pytest.fixture(scope="module")
def result(week):
    return peloton.tour(week, seed=3)


def test_the_overall_time_is_the_sum_of_the_stages_less_the_bonuses(result):
    ridden_s = sum(day.results.set_index("bib")["time_s"] // 1 for day in result.results)
    road = [day.results.set_index("bib")["rank"] for day in result.results if not day.scenario.time_trial]
    bonus_s = sum(ranks.map({1: 10, 2: 6, 3: 4}).fillna(0) for ranks in road)
    home = result.standings.dropna(subset="rank").set_index("bib")
    assert len(home) > 20
    assert home["time_s"].to_dict() == (ridden_s - bonus_s)[home.index].to_dict()
    assert home["time_s"].is_monotonic_increasing
    assert result.stages["leader"].iloc[-1] == home["name"].iloc[0]


def test_points_and_mountains_follow_the_order_over_each_line():
    stages = [Scenario.load("flat", last_km=80, riders=24), Scenario.load("mountain", last_km=16, riders=24)]
    result = peloton.tour(Tour(stages, sprint_bonuses_s=(3,)))
    flat, summit = (day.results["bib"] for day in result.results)
    sprinter = result.results[0].events.query("kind == 'intermediate_sprint'")["bibs"].item()[0]
    standings = result.standings.set_index("bib")

    def earned(order, scale):
        return dict(zip(order, scale, strict=False)).get(sprinter, 0)

    assert standings["points"][sprinter] == 20 + earned(flat, FLAT_POINTS) + earned(summit, OTHER_POINTS)
    assert standings["bonus_s"][sprinter] == 3 + earned(flat, (10, 6, 4)) + earned(summit, (10, 6, 4))
    scale = SUMMIT_POINTS[stages[1].course.climbs[-1].category]
    assert standings["mountain_points"][summit[: len(scale)]].tolist() == list(scale)


def test_a_team_trial_starts_teams_together_and_times_them_together(result):
    day = result.results[0]
    assert (day.results.groupby("team")["time_s"].head(4).groupby(day.results["team"]).nunique() == 1).all()
    starts_s = pd.Series(Race(day.scenario).state.riders["start_s"], day.scenario.field.columns["team"])
    assert sorted(starts_s.groupby(level=0).unique().explode()) == [0, 300, 600, 900]
    assert result.stages["winner"][0] == day.results["team"][0]


def test_a_time_trial_starts_in_reverse_order_of_the_standings(result):
    scenario = result.results[4].scenario
    order = Race(scenario).state.riders["start_s"].argsort()
    deficits_s = [scenario.standings[bib] for bib in scenario.field.columns["bib"][order]]
    assert deficits_s == sorted(deficits_s, reverse=True)
    assert deficits_s[0] > deficits_s[-1] == 0


def test_any_stage_can_be_raced_again_from_its_scenario_and_seed(result):
    day = result.results[5]
    assert Race(day.scenario, seed=day.seed).run().results.equals(day.results)


def test_fatigue_builds_from_day_to_day_and_a_rest_day_eases_it(week, result):
    bib = result.standings["bib"][0]
    legs = [day.scenario.legs[bib] for day in result.results]
    rested = peloton.tour(replace(week, stages=week.stages[:4], rest_days=(4,)), seed=3)
    assert legs[0] > legs[1] > legs[3]
    assert rested.results[3].scenario.legs[bib] > legs[3]


@pytest.mark.parametrize(("slow", "left"), [([2], [2]), (range(1, 9), [])])
def test_a_late_rider_goes_home_but_a_quarter_of_the_field_does_not(week, slow, left):
    climb = replace(week.stages[5], orders=[Order(bib, "sit_up", power_w=140, for_s=9000) for bib in slow])
    result = peloton.tour(Tour([climb, replace(week.stages[1], orders=[Order(2, "attack")])]))
    assert set(result.results[0].results.query("status == 'over_limit'")["bib"]) >= set(slow)
    assert [bib for bib in slow if bib not in result.results[1].results["bib"].tolist()] == left
    assert result.standings.query("bib in @left")["left_on_stage"].tolist() == [1] * len(left)


def test_riders_who_fall_ill_do_not_start(week, monkeypatch):
    monkeypatch.setattr(tours, "_ILLNESS_FRAC", 0.3)
    result = peloton.tour(replace(week, stages=week.stages[:2]))
    ill = result.standings.query("status == 'did_not_start'")
    assert 0 < len(ill) == 32 - result.stages["starters"][1]
    assert ill["time_s"].isna().all()


def test_the_odds_count_the_tours_of_their_seeds(week, result):
    odds = peloton.tour_odds(week, runs=1, seed=3).riders.set_index("bib")
    standings = result.standings.set_index("bib")
    assert odds["win_probability"].idxmax() == standings.index[0]
    assert set(odds.query("top_ten_probability == 1").index) == set(standings.index[:10])
    assert odds["name"][odds["points_probability"].idxmax()] == result.stages["points_leader"].iloc[-1]
    assert odds["mean_stage_wins"].sum() == 6


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('course = "flat"', "is a single stage"),
        ("stages = []", "number of stages"),
        ('[[stages]]\ncourse = "flat"\n[[stages]]\ncourse = "nowhere.gpx"', r"stage 2: .*nowhere\.gpx"),
        ('[[stages]]\ncours = "flat"', "`stages` no. 1 `cours` is not known; did you mean `course`"),
        ('bonuses_s = [-5]\n[[stages]]\ncourse = "time-trial"', "a bonus must be"),
    ],
)
def test_a_bad_tour_file_is_refused_by_name(tmp_path, text, cause):
    (tmp_path / "tour.toml").write_text(text)
    with pytest.raises(InputError, match=rf"tour\.toml: .*{cause}"):
        Tour.load(tmp_path / "tour.toml")

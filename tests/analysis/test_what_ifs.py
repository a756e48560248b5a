import threading
import time
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

import peloton
from peloton import Field, InputError, Order, Race, Scenario, Weather
from peloton.analysis.attack import AttackRuns
from peloton.analysis.checkpoints import Place
from peloton.analysis.odds_from_here import LiveOdds, finish_once


def test_a_scenario_against_itself_differs_in_nothing(finale):
    found = peloton.compare(finale, finale, runs=3)
    assert found.noise
    assert found.verdict.startswith("There is no difference")


def test_a_gram_is_noise(finale):
    heavier = [replace(rider, mass_kg=rider.mass_kg + 0.001) for rider in finale.field.riders]
    found = peloton.compare(finale, replace(finale, field=Field(heavier)), runs=25)
    assert found.noise
    assert found.verdict.startswith("The difference is noise")


def test_better_legs_are_real_and_the_interval_is_that_of_the_pairs(finale):
    stronger = replace(finale, legs={13: 1.3})
    found = peloton.compare(finale, stronger, runs=25)
    his = found.riders.query("bib == 13").set_index("measure").loc["rank"]
    a, b = (peloton.batch(one, runs=25).query("bib == 13")["rank"].fillna(24) for one in (finale, stronger))
    paired = stats.ttest_rel(b.to_numpy(float), a.to_numpy(float)).confidence_interval()
    assert [his["low"], his["high"]] == pytest.approx(list(paired))
    assert his["high"] < 0
    assert not his["noise"]
    assert set(found.riders.query("focus")["bib"]) == {13}


def test_riders_are_paired_by_name_whatever_their_order(finale):
    fewer = replace(finale, field=Field(finale.field.riders[:3:-1]))
    found = peloton.compare(finale, fewer, runs=2).riders.query("measure == 'rank'").set_index("bib")
    assert len(found) == 20
    assert found["a"][11] == peloton.batch(finale, runs=2).query("bib == 11")["rank"].mean()


def test_fields_with_nobody_in_common_are_compared_as_races(finale):
    found = peloton.compare(finale, replace(finale, field=Field.load("women", riders=4)), runs=10)
    assert found.riders.empty
    assert not found.race.set_index("measure")["noise"]["winner_time_s"]


def test_a_sweep_shows_that_mass_costs_time_on_a_climb():
    climb = Scenario.load("mountain", last_km=3, riders=4, time_trial=True, weather=Weather(wind_mps=0))
    points = peloton.sweep(climb, {"1.mass": [60, 75, 90], "temperature": [15, 40]}, runs=2)
    name = climb.field.riders[0].name
    gaps_s = points.pivot(index=f"{name}.mass_kg", columns="temperature_c", values="gap_s")
    assert (gaps_s.loc[90] > gaps_s.loc[60] + 30).all()
    same = peloton.batch(replace(climb, weather=Weather(wind_mps=0, temperature_c=40)), runs=2)
    point = peloton.sweep(climb, {"temperature_c": [40]}, runs=2)
    assert point["winner_time_s"][0] == pytest.approx(same.query("rank == 1")["time_s"].mean())


@pytest.mark.parametrize(
    ("vary", "cause"),
    [
        ({"gravity": [1]}, "not a setting"),
        ({"wind": [3, 99]}, "the wind must be"),
        ({"wind": [1], "wind_mps": [2]}, "two different"),
        ({"lead_s": [60]}, r"\[situation\]"),
        ({"wind": []}, "number of points"),
    ],
)
def test_a_bad_sweep_is_refused(finale, vary, cause):
    with pytest.raises(InputError, match=cause):
        peloton.sweep(finale, vary, runs=1)


def test_forking_before_a_place_gives_the_race_with_that_order_from_the_start(finale):
    places = (Place(1300.0, ""), Place(6000.0, ""), Place(12_000.0, ""))
    job = AttackRuns(finale, 3, 4, places, 0.03)
    for run in range(3):
        orders = [[Order(5, "attack", at_m=place.distance_m)] for place in places] + [[]]
        races = (Race(replace(job.scenario_of(run), orders=given), seed=3 + run) for given in orders)
        over_the_line = [race.run().results["bib"].tolist().index(5) + 1 for race in races]
        assert job(run)["rank"][0].tolist() == over_the_line


def test_rivals_are_uncertain_and_team_mates_are_not(finale):
    legs = np.array(
        [[*AttackRuns(finale, 1, 0, (), 0.04).scenario_of(run).legs.values()] for run in range(40)]
    )
    assert (legs[:, :8] == 1).all()
    assert legs[:, 8:].std() == pytest.approx(0.04, rel=0.15)


@pytest.mark.parametrize(("lucky_only", "confirmed"), [(True, False), (False, True)])
def test_a_place_is_confirmed_only_if_it_holds_on_fresh_seeds(finale, monkeypatch, lucky_only, confirmed):
    def run(job, run):
        works = job.seed + run <= 10 or not lucky_only
        return np.array(
            [([1 if p.distance_m == 9000 and works else 7 for p in job.places] + [7],)], job.dtype
        )

    monkeypatch.setattr(AttackRuns, "__call__", run)
    plan = peloton.attack(finale, rider=5, runs=10, at_m=[2000, 9000, 12_000])
    assert plan.places["distance_m"][0] == plan.confirmation["distance_m"][0] == 9000
    assert plan.places["win_probability"][0] == 1
    assert plan.confirmed == confirmed
    assert plan.verdict.startswith("Attack at km 9.0" if confirmed else "No attack is shown to help")


def test_odds_from_here_leave_the_race_alone_and_narrow_to_its_winner(finale):
    race = Race(finale, seed=2, record=True)
    race.advance(30)
    early = peloton.odds_from_here(race, runs=12)
    assert early["win_probability"].sum() == pytest.approx(1)
    assert early["podium_probability"].sum() == pytest.approx(3)
    assert early["win_probability"][0] < 1
    result = Race(finale, seed=2).run()
    race.advance(result.winner_time_s + 1)
    late = peloton.odds_from_here(race, runs=4)
    assert (late["bib"][0], late["win_probability"][0]) == (result.results["bib"][0], 1)
    assert race.run().results.equals(result.results)


def test_live_odds_fill_in_and_react_to_an_order(finale):
    def filled(race):
        live.start(race)
        deadline_s = time.monotonic() + 60
        while live.chances.runs < 8 and time.monotonic() < deadline_s:
            time.sleep(0.01)
        return live.chances

    race, live = Race(replace(finale, legs={1: 1.4}), seed=2), LiveOdds(runs=8)
    assert filled(race).win_probability[0] > 0.5
    race.give(Order(1, "sit_up", power_w=100, for_s=9000))
    assert filled(race).wins.tolist()[:1] == [0]
    assert live.chances.wins.sum() == 8
    live.close()


def test_a_finish_can_be_called_off(finale):
    stop = threading.Event()
    stop.set()
    assert finish_once(Race(finale), 0, stop) is None

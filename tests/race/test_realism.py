"""A quick guard on what docs/validation.md measures in full. The bounds are those of real races."""

from dataclasses import replace

import numpy as np
import pytest

from peloton import Course, Order, Race, Scenario, Weather, batch
from peloton.race.setup.start import marks_m

CALM = Weather(wind_mps=0, rain=False)


def races(course, runs, weather=CALM, **options):
    scenario = Scenario.load(course, weather=weather, **options)
    rows = batch(scenario, runs=runs).query("status == 'finished'")
    gaps_s = rows.groupby("run")["gap_s"]
    winners = rows.query("rank == 1").set_index("run")
    return winners.assign(
        kmh=3.6 * scenario.course.distance_m / winners["time_s"],
        front=gaps_s.agg(lambda gap_s: (gap_s == 0).sum()),
        median_s=gaps_s.median(),
        last_s=gaps_s.max(),
        home=gaps_s.size(),
    )


def test_a_flat_stage_ends_in_a_bunch_sprint_that_sprinters_win():
    won = races("flat", 8)
    assert 41 < won.kmh.median() < 49
    assert (won.front >= 15).mean() >= 0.75
    assert (won.type == "sprinter").mean() >= 0.5
    assert won.bib.nunique() >= 3


def test_a_summit_finish_goes_to_climbers_and_the_gruppetto_makes_the_limit():
    won = races("mountain", 6)
    assert 32 < won.kmh.median() < 42
    assert won.type.isin(["climber", "allrounder"]).mean() >= 0.8
    assert won.front.median() <= 3
    assert 900 < won.median_s.median() < won.last_s.median() < 3300
    assert won.home.median() >= 170


def test_a_time_trial_spreads_the_field_by_minutes():
    won = races("time-trial", 3)
    assert 48 < won.kmh.median() < 57
    assert 0.07 < (won.median_s / won.time_s).median() < 0.18


def test_a_gale_splits_the_bunch():
    gales = [Weather(wind_mps=13, wind_from_deg=from_deg, rain=False) for from_deg in (0, 90)]
    assert min(races("flat", 2, gale).front.median() for gale in gales) < 50


@pytest.mark.parametrize(("field", "slow_kmh", "fast_kmh"), [("women", 38, 46), ("club", 33, 42)])
def test_other_levels_race_at_their_own_speed(field, slow_kmh, fast_kmh):
    assert slow_kmh < races("flat", 3, field=field, last_km=100).kmh.median() < fast_kmh


def test_the_story_of_a_flat_stage_is_break_chase_catch_and_sprint():
    events = Race(Scenario.load("flat", weather=CALM), seed=1).run().events.query("headline")
    first = [events["kind"].tolist().index(kind) for kind in ("break", "chase", "catch", "sprint", "finish")]
    assert first == sorted(first)
    assert len(events) < 45


def test_behind_the_break_the_fast_men_take_the_intermediate_sprint():
    scenario = Scenario.load("flat", weather=CALM)
    line_m = scenario.course.sprints[0].distance_m
    behind_a_break = []
    for seed in range(5):
        race = Race(scenario, seed=seed)
        race.advance(9000)
        passed_s = race.state.passed_s[marks_m(scenario.course).index(line_m)]
        over = np.argsort(passed_s)
        first_of_the_bunch = over[~race.state.riders["escapee"][over]][0]
        if passed_s[first_of_the_bunch] - passed_s[over[0]] > 30:
            behind_a_break.append(race.state.riders["sprinter"][first_of_the_bunch])
    assert len(behind_a_break) >= 2
    assert all(behind_a_break)


def test_a_one_day_race_goes_to_a_favourite_where_a_stage_would_often_go_to_the_break():
    course = Course.load("classic")
    classic, stage = (
        batch(Scenario(replace(course, one_day=one_day), weather=CALM), runs=30).query("rank == 1")
        for one_day in (True, False)
    )
    assert (classic.role == "leader").mean() >= 0.8
    assert stage.role.isin(["helper", "free"]).mean() >= 0.2


def mid_race(tmp_path, course, km_to_go, *groups):
    lines = [f'course = "{course}"', "[situation]", f"km_to_go = {km_to_go}"]
    for bibs, lead in groups:
        lines += ["[[situation.groups]]", f"riders = {bibs}", f'lead = "{lead}"']
    (path := tmp_path / "day.toml").write_text("\n".join(lines))
    return Scenario.load(path, weather=CALM)


def test_far_from_the_line_a_few_leaders_wait_for_the_rest_of_the_break(tmp_path):
    first, second = [56, 66, 76, 86], [96, 106, 116, 126, 136, 146]
    race = Race(mid_race(tmp_path, "flat", 140, (first, "3:30"), (second, "2:30")), record=True)
    race.advance(race.time_s + 1200)
    at_m = race.telemetry().groupby("bib")["distance_m"].last()
    assert np.ptp(at_m[first + second]) < 60


def test_the_break_sprints_for_a_summit_and_then_rides_on_together(tmp_path):
    away = [56, 66, 76, 86, 96]
    scenario = mid_race(tmp_path, "classic", 112, (away, "4:00"))
    top_m = scenario.course.climbs[0].end_m
    race = Race(scenario, record=True)
    race.advance(race.time_s + 1200)
    rows = race.telemetry().query("bib in @away")
    first_over = rows[rows.distance_m < top_m].sort_values("distance_m").groupby("bib").last().time_s.idxmin()
    sprinting = rows.query("task == 'sprint'")
    assert first_over in set(sprinting.bib)
    assert 2 <= sprinting.bib.nunique() <= 3
    assert sprinting.distance_m.between(top_m - 200, top_m + 50).all()
    assert np.ptp(rows.groupby("bib").distance_m.last()) < 60


def test_the_chase_does_not_ease_when_the_break_attacks_itself(tmp_path):
    def pace_kept_frac(seed):
        race = Race(mid_race(tmp_path, "flat", 30, ([56, 66, 76], "2:40")), seed=seed, record=True)
        attack_s = race.time_s + 180
        race.give(Order(56, "attack", at_s=attack_s))
        race.advance(attack_s + 45)
        pulls_w = race.telemetry().query("task in ('chase', 'set_tempo')").groupby("time_s").power_w.max()
        return pulls_w.loc[attack_s + 15 :].mean() / pulls_w.loc[attack_s - 60 : attack_s].mean()

    assert np.mean([pace_kept_frac(seed) for seed in range(6)]) > 0.95


def test_nobody_is_in_the_break_of_a_time_trial():
    assert not batch(Scenario.load("time-trial"), runs=5)["from_break"].any()


def test_an_order_that_waits_for_a_gap_comes_when_the_break_has_it(tmp_path):
    (path := tmp_path / "day.toml").write_text(
        'course = "flat"\n[[teams]]\nname = "Borealis"\norders = ["work at 333 W when the gap passes 2:00"]'
    )
    race = Race(Scenario.load(path, weather=CALM))
    while not (race.state.given.any() or race.over):
        race.advance(race.time_s + 10)
    told = race.state.riders[race.state.riders["ordered_w"] == 333]
    # A rider near the back of the bunch is some ten seconds further behind than its head.
    assert 105 < race.state.groups["behind_s"][told["group"]].max() < 135

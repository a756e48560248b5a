"""The standings, rivals, the break and a game's points, against sums done on the result rows."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import peloton
from peloton import Field, InputError, Order, Race, Scenario
from peloton.analysis.fantasy import Scale
from peloton.analysis.sweep import Variable
from peloton.race.conditions.mid_race import RoadGroup, Situation
from peloton.race.overall import overall_columns

RUNS = 10


@pytest.fixture(scope="module")
def stage():
    scenario = Scenario.load("mountain", last_km=5, riders=24)
    return scenario.changed(standings={bib: 7 * at for at, bib in enumerate([11, 1, 2, 21, 12, 4])})


@pytest.fixture(scope="module")
def rows(stage):
    return peloton.batch(stage, runs=RUNS)


def by_run(rows, column):
    return rows.pivot(index="run", columns="bib", values=column).astype(float)


def test_the_new_order_is_the_old_gap_and_the_stage_less_the_bonus(stage):
    result = Race(stage).run()
    sheet, overall = result.results.set_index("bib"), result.overall(rival=1).set_index("bib")
    counted_s = sheet["time_s"] - sheet["rank"].map({1: 10, 2: 6, 3: 4}).fillna(0)
    total_s = (counted_s + pd.Series(stage.standings).reindex(sheet.index, fill_value=1535))[overall.index]
    assert overall["gap_s"].tolist() == (total_s - total_s.min()).tolist() == sorted(overall["gap_s"])
    assert overall["time_won_s"].tolist() == (counted_s[1] - counted_s[overall.index]).tolist()
    assert overall["rank_before"][[11, 4]].tolist() == [1, 6]


@settings(max_examples=50, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 9), st.integers(100, 109), st.booleans()), min_size=1, max_size=9))
def test_those_who_finish_get_each_overall_place_once(riders):
    deficit_s, time_s, home = map(np.array, zip(*riders, strict=True))
    sheet = {
        "rider": np.arange(len(home)),
        "time_s": time_s,
        "status": np.where(home, "finished", "abandoned"),
    }
    overall = overall_columns(sheet, deficit_s, np.zeros(len(home), int))
    order = np.argsort(overall["overall_rank"])[: home.sum()]
    assert overall["overall_rank"][order].tolist() == list(range(1, home.sum() + 1))
    assert home[order].all()
    assert (np.diff((deficit_s + time_s)[order]) >= 0).all()


def test_the_odds_of_the_standings_count_the_rows(stage, rows):
    odds = peloton.odds(stage, runs=RUNS, rival=21, head_to_heads=[(1, "Tornavini")])
    overall, counted_s = (
        odds.overall.set_index("bib").sort_index(),
        by_run(rows, "time_s") - by_run(rows, "bonus_s"),
    )
    counted_s = counted_s.mask(by_run(rows, "rank").isna())
    assert overall["lead_probability"].tolist() == (by_run(rows, "overall_rank") == 1).mean().tolist()
    assert overall["time_won_s"].tolist() == pytest.approx(
        counted_s.rsub(counted_s[21], axis=0).mean().tolist(), nan_ok=True
    )
    assert odds.riders["lead_probability"].sum() == pytest.approx(1)
    ranks, [pair] = by_run(rows, "rank").fillna(99), odds.head_to_heads.itertuples()
    assert (pair.rival_bib, pair.ahead_probability) == (11, (ranks[1] < ranks[11]).mean())
    assert pair.time_won_s == pytest.approx((counted_s[11] - counted_s[1]).mean())


def test_expected_points_are_the_mean_of_a_table_as_a_spreadsheet_saves_it(stage, rows, tmp_path):
    (tmp_path / "game.csv").write_text("My game\n\nPos;Pts;GC\n1st;100;20\n2 - 4;12,5;\nBreakaway;5;\n")
    riders = peloton.odds(stage, runs=RUNS, points=tmp_path / "game.csv").riders.set_index("bib").sort_index()
    rank = by_run(rows, "rank")
    points = 100 * (rank == 1) + 12.5 * rank.isin([2, 3, 4]) + 5 * by_run(rows, "in_break")
    points += 20 * (by_run(rows, "overall_rank") == 1)
    assert riders["expected_points"].tolist() == pytest.approx(points.mean().tolist())


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("rank,points\n1,5\n1-3,2", "line 3: rank 1 has points already"),
        ("rank,points\nfirst,5", "line 2: 'first' is no place"),
        ("rank,points\n0,5", "is no place"),
        ("rank,points\n1,lots", "line 2"),
        ("name,team\nA,B", "rank and points"),
    ],
)
def test_a_bad_table_of_points_is_refused(tmp_path, text, cause):
    (tmp_path / "game.csv").write_text(text)
    with pytest.raises(InputError, match=cause):
        Scale.of(tmp_path / "game.csv")


def test_a_stored_batch_answers_new_questions_and_its_report_shows_them(stage, tmp_path):
    asked = {"points": {1: 3, "break": 1}, "rival": "Morlach", "head_to_heads": [(2, 4)]}
    raced = peloton.odds(stage, runs=3, output=tmp_path / "runs.parquet", **asked)
    stored = peloton.odds(tmp_path / "runs.parquet", **asked)
    for table in ("riders", "overall", "head_to_heads"):
        pd.testing.assert_frame_equal(getattr(stored, table), getattr(raced, table))
    peloton.write_report(stored, tmp_path / "runs.html")
    page = (tmp_path / "runs.html").read_text(encoding="utf-8")
    assert all(title in page for title in ("The standings tonight", "Head to head", "Expected points"))


def test_a_batch_from_before_roles_and_breaks_says_that_they_are_unknown():
    old = Path(__file__).with_name("samples") / "version-1.parquet"
    riders = peloton.odds(old, points={1: 10}).riders
    assert riders[["role", "break_probability"]].isna().all(axis=None)
    assert riders["expected_points"].sum() == pytest.approx(10)
    with pytest.raises(InputError, match="without its breaks"):
        peloton.odds(old, points={"break": 1})


def test_a_break_that_is_caught_still_counts_as_made():
    flat = Scenario.load("flat", riders=32).changed(mishaps=False)
    give_up = [Order(bib, "sit_up", power_w=100) for bib in (4, 15)]
    caught = flat.changed(situation=Situation(15_000, (RoadGroup((4, 15), 60),)), orders=give_up)
    sheet = Race(caught).run().results
    assert (sorted(sheet.query("in_break")["bib"]), sheet["from_break"].any()) == ([4, 15], False)


def test_a_rider_who_goes_across_later_has_made_the_break():
    flat = Scenario.load("flat", riders=32).changed(mishaps=False, legs={23: 1.5})
    orders = [Order(23, "attack"), Order(23, "solo", at_m=112_000, for_s=1200, power_w=600)]
    orders += [Order(bib, "sit_up", at_m=145_000, power_w=60, for_s=3000) for bib in (4, 15, 23)]
    race = Race(flat.changed(situation=Situation(60_000, (RoadGroup((4, 15), 200),)), orders=orders))
    his = race.run().results.set_index("bib").loc[23]
    assert (his["in_break"], his["from_break"]) == (True, False)


def test_results_and_odds_show_the_role_that_was_given(stage):
    riders = [replace(rider, role="helper") if rider.bib == 1 else rider for rider in stage.field.riders]
    scenario = stage.changed(field=Field(riders))
    for table in (Race(scenario).run().results, peloton.odds(scenario, runs=1).riders):
        assert table.set_index("bib")["role"][[1, 11]].tolist() == ["helper", "overall"]


@pytest.mark.parametrize(("legs", "effect"), [(1.25, "helps"), (0.75, "hurts"), (1.0001, "unclear")])
def test_compare_says_what_a_change_does_to_its_rider(stage, legs, effect):
    found = peloton.compare(stage, stage.changed(legs={1: legs}), runs=16)
    [his] = found.effects.itertuples()
    assert (his.bib, his.effect, found.rival) == (1, effect, "Nino Tornavini")
    assert {"lead", "time_won_s", "overall_rank"} <= set(found.riders["measure"])


def test_orders_to_helpers_are_judged_by_their_leader(stage):
    plan = stage.changed(orders=[Order(bib, "set_tempo") for bib in (16, 17)])
    assert peloton.compare(stage, plan, runs=2).effects["bib"].tolist() == [11]


def test_an_attack_for_time_is_ranked_by_the_time_that_its_races_win(stage):
    plan = peloton.attack(stage, rider=1, runs=2, at_m=[1000, 4000], goal="time", uncertainty_frac=0)
    assert plan.rival.bib == 11
    assert plan.places["time_won_s"].is_monotonic_decreasing
    ordered = plan.scenario.changed(orders=[Order(1, "attack", at_m=4000)])
    his = peloton.odds(ordered, runs=2).riders.set_index("bib").loc[1]
    place = plan.places.set_index("distance_m").loc[4000]
    assert (place["time_won_s"], place["lead_probability"]) == (his["time_won_s"], his["lead_probability"])


def test_to_attack_for_the_lead_takes_standings(finale):
    with pytest.raises(InputError, match="--standings"):
        peloton.attack(finale, rider=1, runs=1, goal="lead")


@pytest.mark.parametrize("level", ["worldtour", "women", "club"])
@pytest.mark.parametrize(
    ("rating", "number"),
    [("climbing", "cp_w"), ("sprinting", "peak_w"), ("time_trial", "tt_cda_m2"), ("punch", "w_prime_j")],
)
def test_a_swept_rating_gives_what_a_start_list_would(stage, tmp_path, level, rating, number):
    def field(**changed):
        ratings = {"climbing": 70, "sprinting": 55, "time_trial": 60} | changed
        his = {"name": "Ada", "type": "allrounder", "level": level} | ratings
        pd.DataFrame([his]).assign(mass_kg=58 if level == "women" else 68).to_csv(
            tmp_path / "a.csv", index=False
        )
        return Field([*Field.load(tmp_path / "a.csv").riders, *Field.load(level, riders=20).riders[1:]])

    scenario = Scenario(stage.course, field=field())
    swept = Variable.named(f"Ada.{rating}", scenario.field).put(scenario, 80).field.riders[0]
    listed = getattr(field(**{rating: 80}).riders[0], number)
    assert getattr(swept, number) == pytest.approx(listed, rel=0.01)
    assert listed != pytest.approx(getattr(scenario.field.riders[0], number), rel=0.02)

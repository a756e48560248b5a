import numpy as np
import pytest

from peloton import Race, Scenario
from peloton.race.rules import classify, same_times_s


def sheet(course, finish_s, **columns):
    """Official results for riders who crossed the line at these times."""
    race = Race(Scenario.load(course, riders=len(finish_s)))
    riders = race._state.riders
    for name, column in {"finish_s": riders["start_s"] + finish_s, **columns}.items():
        riders[name] = column
    return classify(riders, race._model.day, race.scenario._terrain)


def test_a_new_time_starts_at_a_gap_of_a_second_between_wheels():
    assert same_times_s(np.array([100.7, 101.6, 102.5, 104.0]), 1.12).tolist() == [100, 100, 100, 104]


@pytest.mark.parametrize(("course", "gap_s"), [("flat", 0), ("mountain", 4)])
def test_the_bunch_is_allowed_three_seconds_on_a_sprint_stage(course, gap_s):
    finish_s = 14_000 + 0.1 * np.arange(40) + 2.5 * (np.arange(40) >= 20)
    assert sheet(course, finish_s)["gap_s"][-1] == gap_s


def test_a_rider_held_up_in_the_last_3_km_keeps_his_groups_time_but_not_his_place():
    result = sheet(
        "flat", np.array([14_090, 14_000, 14_000.2]), rule_group=1, rule_delayed=[True, False, False]
    )
    assert (result["rider"].tolist(), result["gap_s"].tolist()) == ([1, 2, 0], [0, 0, 0])


def test_the_late_are_out_and_those_with_no_time_have_abandoned():
    result = sheet("flat", np.array([np.nan, 14_000, 14_900, 16_000]))
    assert result["status"].tolist() == ["finished", "finished", "over_limit", "abandoned"]
    assert np.isnan(result["rank"][2:]).all()


def test_the_jury_keeps_a_large_group_in_the_race():
    finish_s = np.array([14_000] * 20 + [16_000] * 19 + [16_500.0])
    assert sheet("flat", finish_s)["status"].tolist() == ["finished"] * 39 + ["over_limit"]


def test_a_time_trial_is_ranked_by_time_taken_and_not_by_arrival():
    result = sheet("time-trial", np.array([2300.5, 2300.25, 2299.0]))
    assert (result["rider"].tolist(), result["gap_s"].tolist()) == ([2, 1, 0], [0, 1.25, 1.5])

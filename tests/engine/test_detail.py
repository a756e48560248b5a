"""The engine gives quiet packs long steps and few looks. That must change no outcome that users ask about."""

import pytest

from peloton import Scenario, Weather, batch

EVERY_DETAIL = {
    "clock.calm_step_s": 1,
    "clock.calm_steer_s": 3,
    "clock.stirring_steer_s": 3,
    "clock.settled_s": 0,
    "clock.unsettled_s": 0,
    "clock.routine_s": 0,
    "clock.calm_look_s": 12,
}


def outcomes(scenario):
    rows = batch(scenario, runs=40).query("status == 'finished'")
    winners = rows.query("rank == 1")
    return {
        "time_s": winners["time_s"].mean(),
        "middle_gap_s": rows.groupby("run")["gap_s"].median().mean(),
        "from_break": winners["from_break"].mean(),
        "sprinters": (winners["type"] == "sprinter").mean(),
    }


@pytest.mark.parametrize("course", ["flat", "mountain"])
def test_times_gaps_and_winners_are_those_of_the_full_detail(course):
    scenario = Scenario.load(course, last_km=90, weather=Weather(wind_mps=0, rain=False))
    usual, detailed = outcomes(scenario), outcomes(scenario.changed(parameters=EVERY_DETAIL))
    assert usual["time_s"] == pytest.approx(detailed["time_s"], rel=0.015)
    assert usual["middle_gap_s"] == pytest.approx(detailed["middle_gap_s"], rel=0.12, abs=15)
    for share in ("from_break", "sprinters"):  # the standard error of such a difference is up to 0.11
        assert usual[share] == pytest.approx(detailed[share], abs=0.25)

import numpy as np
import pytest

from peloton import Race, Scenario, Weather
from peloton.engine.enums import NOBODY, Duty, Mishap, Reason, Status
from peloton.engine.incidents.mishaps import strike
from peloton.race.conditions.mid_race import RoadGroup, Situation
from peloton.race.conditions.stoppages import Stoppage

CALM = Weather(wind_mps=0.0, wind_from_deg=0.0, temperature_c=20.0, rain=False)
BREAK = (4, 14, 24)


@pytest.fixture(scope="module")
def flat():
    return Scenario.load("flat", last_km=100, riders=80, weather=CALM)


def joined(scenario, lead_s, to_go_km=60, seed=1, **changes):
    bibs = tuple(scenario.field.riders[index].bib for index in BREAK)
    situation = Situation(1000 * to_go_km, (RoadGroup(bibs, lead_s),))
    return Race(scenario.changed(situation=situation, **changes), seed=seed, record=True)


def bunch_m(race):
    riders = race.state.riders
    return riders["distance_m"][riders["group"] == race.state.race.bunch]


def wait_after_puncture_s(race, index):
    rider = race.state.riders[index]
    strike(race.model, race.state, rider, Mishap.PUNCTURE)
    rider.stop_s = 8
    race.advance(race.time_s + 240)
    his = race.telemetry().query(f"bib == {rider['bib']}")
    assert his.speed_mps.iloc[-1] > 5
    return (his.speed_mps == 0).sum()


def test_first_cars_follow_the_bunch_in_the_order_of_the_standings(flat):
    leaders = {rider.team: rider.bib for rider in flat.field.riders}
    standings = {bib: 10.0 * place for place, bib in enumerate(reversed(leaders.values()))}
    race = joined(flat, 20, standings=standings)
    race.advance(race.time_s + 1)
    cars = race.state.cars[:]
    first = cars[(cars["duty"] == Duty.BUNCH) & (cars["team"] != NOBODY)]
    assert [list(leaders)[team] for team in first["team"]] == list(reversed(leaders))
    assert (np.diff(first["distance_m"]) < -5).all()
    assert first["distance_m"][0] < bunch_m(race).min()


@pytest.mark.parametrize(("lead_s", "team_cars", "neutral_cars"), [(15, 0, 0), (45, 0, 1), (120, 3, 1)])
def test_cars_are_let_through_to_the_break_as_the_gap_allows(flat, lead_s, team_cars, neutral_cars):
    race = joined(flat, lead_s)
    race.advance(race.time_s + 13)
    ahead = race.state.cars["team"][race.state.cars["distance_m"] > bunch_m(race).max()]
    assert ((ahead != NOBODY).sum(), (ahead == NOBODY).sum()) == (team_cars, neutral_cars)


def test_cars_neither_reverse_nor_outrun_a_car(flat):
    race, places_m, looks_s = joined(flat, 90, to_go_km=25), [], []
    while not race.state.race.finale:
        race.advance(max(race.state.race.next_look_s, race.time_s) + 1)
        looks_s.append(race.state.race.last_look_s)
        places_m.append(race.state.cars["distance_m"].copy())
    speeds_mps = np.diff(places_m, axis=0) / np.diff(looks_s)[:, None]
    assert speeds_mps.min() == 0
    assert 12 < speeds_mps.max() < 30
    assert not race.state.cars["let_through"].any()  # the break is caught, or nearly


def test_a_wheel_comes_later_where_no_car_is_allowed(flat):
    waits_s = []
    for lead_s in (25, 180):
        race = joined(flat, lead_s)
        race.advance(race.time_s + 1)
        waits_s.append(wait_after_puncture_s(race, BREAK[0]))
    assert waits_s[1] < 25 < waits_s[0] < 70


def test_bottles_cost_the_rider_who_fetches_them(flat):
    race = joined(flat, 240, to_go_km=68)
    riders, carriers = race.state.riders, {}
    for _ in range(160):
        race.advance(race.time_s + 12)
        for index in np.flatnonzero(riders["reason"] == Reason.WITH_BOTTLES_FOR_HIS_TEAM):
            carriers.setdefault(riders["bib"][index], []).append((race.time_s, riders["place"][index]))
    steps = race.telemetry()
    extra_w = []
    for bib, seen in carriers.items():
        then = steps[steps.time_s.isin({time_s - back for time_s, _ in seen for back in range(12)})]
        extra_w.append(then.power_w[then.bib == bib].mean() - then.power_w.mean())
    assert len(carriers) >= 3
    assert np.median([seen[0][1] for seen in carriers.values()]) > 60
    assert np.mean(extra_w) > 30


def test_a_stopped_race_restarts_with_its_gaps(flat):
    race = joined(flat, 150, stoppages=(Stoppage(43_000, for_s=600),))
    state = race.state
    while not state.race.halted:
        race.advance(race.time_s + 1)
    gap_s = state.groups["behind_s"][state.race.bunch]
    race.advance(race.time_s + 590)
    assert state.riders["speed_mps"].max() == 0
    assert 42_600 < state.riders["distance_m"].max() < 43_000
    race.advance(race.time_s + 100)
    assert state.groups["behind_s"][state.race.bunch] == pytest.approx(gap_s, abs=15)
    assert len(bunch_m(race)) > 70
    result, plain = race.run(), joined(flat, 150).run()
    assert [kind for kind in result.events.kind if kind in ("halt", "restart")] == ["halt", "restart"]
    assert result.results.time_s[0] == pytest.approx(plain.results.time_s[0], abs=200)
    assert (state.riders["status"] == Status.FINISHED).sum() > 75


def test_a_closure_that_is_over_stops_nobody(flat):
    race = joined(flat, 150, to_go_km=8, stoppages=(Stoppage(95_000, until_s=600),))
    assert "halt" not in set(race.run().events.kind)

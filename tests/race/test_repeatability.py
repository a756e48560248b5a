import numpy as np
import pandas as pd
import pytest
from scipy import stats

from peloton import Order, Race, Scenario
from peloton.engine.random import Stream, uniforms


@pytest.fixture(scope="module")
def scenario():
    return Scenario.load("classic", last_km=40, riders=64)


def to_the_bit(race):
    race.run()
    return pd.DataFrame(race.state.riders)


def test_plain_chunked_copied_and_recorded_races_are_the_same_to_the_bit(scenario):
    plain, chunked = Race(scenario, seed=3), Race(scenario, seed=3)
    for until_s in np.arange(0.3, 2000, 37.7):
        chunked.advance(until_s)
    for other in (chunked.fork(), chunked, Race(scenario, seed=3, record=True)):
        assert to_the_bit(other).equals(to_the_bit(plain))
        assert other.run().events.equals(plain.run().events)


def test_a_fork_with_a_seed_keeps_the_past_and_changes_the_future(scenario):
    race = Race(scenario, seed=3)
    race.advance(900)
    other, own = race.fork(seed=99).run().events, race.run().events
    assert other.query("time_s < 900").equals(own.query("time_s < 900"))
    assert not other.equals(own)


def test_an_order_given_live_repeats_from_the_scenario(scenario):
    race = Race(scenario, seed=3, record=True)
    race.advance(600)
    race.give(Order(12, "attack"))
    assert to_the_bit(race).equals(to_the_bit(Race(race.scenario, seed=3)))
    assert set(race.telemetry().query("bib == 12 and 601 < time_s < 640")["task"]) == {"attack"}


def test_an_ordered_power_is_ridden():
    order = Order(1, "time_trial", power_w=300, until_m=1e6)
    alone = Scenario.load("time-trial", last_km=5, riders=1).changed(orders=(order,))
    race = Race(alone, record=True)
    race.run()
    assert race.telemetry()["power_w"].median() == pytest.approx(300)


def test_luck_is_uniform_and_a_riders_own():
    bibs = np.arange(4000)
    drawn = uniforms(7, bibs, Stream.FORM)
    assert stats.kstest(drawn, "uniform").pvalue > 0.01
    assert abs(stats.pearsonr(drawn, uniforms(8, bibs, Stream.FORM)).statistic) < 0.05
    assert uniforms(7, bibs[[17]], Stream.FORM) == drawn[17]

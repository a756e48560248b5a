"""The legs that riders draw for a race."""

from dataclasses import replace

import numpy as np
import pytest

from peloton import Field, Race, Scenario
from peloton.race.setup.appetites import draw_appetites
from peloton.race.setup.form import draw_form
from peloton.race.setup.prospects import prospects_of
from peloton.race.setup.roles import choose_roles, with_free_hands

SEEDS = range(200)


def mountain(**numbers):
    usual = Scenario.load("mountain")
    return usual.changed(field=Field([replace(rider, **numbers) for rider in usual.field.riders]))


def drawn(scenario, name):
    protected = choose_roles(scenario).captain
    return np.array([getattr(draw_form(scenario, protected, seed), name) for seed in SEEDS])


@pytest.fixture(scope="module")
def doubted():
    return mountain(cp_sd_frac=0.015, kick_sd_frac=0.05)


@pytest.mark.parametrize("name", ["saved", "drag", "reserve"])
def test_only_a_doubted_body_hides_anything(doubted, name):
    assert (drawn(doubted, name) != 1).any()
    for sure in (mountain(), mountain(cp_sd_frac=0.0), doubted.changed(form=False)):
        assert (drawn(sure, name) == 1).all()


def test_a_few_helpers_have_saved_their_legs_and_none_becomes_a_favourite(doubted):
    saved, climbing = drawn(doubted, "saved"), prospects_of(doubted).climbing
    assert 2 < (saved > 1).sum(axis=1).mean() < 15
    assert 1.05 < saved.max() < 1.1
    assert (saved[:, choose_roles(doubted).captain] == 1).all()
    assert (climbing + np.log(saved))[saved > 1].max() < np.sort(climbing)[-5]


def test_nobody_saves_his_legs_for_a_time_trial_or_when_told_to_help(doubted):
    for scenario in (doubted.changed(time_trial=True), mountain(cp_sd_frac=0.015, role="helper")):
        assert (drawn(scenario, "saved") == 1).all()


def test_one_who_has_saved_his_legs_goes_for_the_break_and_races_for_himself(doubted):
    roles, keen, saved = choose_roles(doubted), [], []
    for seed in range(40):
        form = draw_form(doubted, roles.captain, seed)
        keen.append(draw_appetites(doubted, roles, form, seed).riders)
        saved.append(form.saved > 1)
        assert (
            with_free_hands(doubted, roles, form).captain[saved[-1] & ~roles.races_overall[roles.team]].all()
        )
    keen, saved = np.array(keen), np.array(saved)
    assert keen[saved].mean() > 3 * keen[~saved & ~roles.captain].mean()


def test_the_steps_between_doubted_riders_vary_but_their_order_does_not_turn_over():
    scenario = mountain(cp_sd_frac=0.03)
    climbing = prospects_of(scenario).climbing
    best = climbing > np.median(climbing)
    slopes = np.polyfit(climbing[best], np.log(drawn(scenario, "power"))[:, best].T, 1)[0]
    assert abs(slopes.mean()) < 0.07
    assert 0.25 < slopes.std() < 0.4
    assert slopes.min() > -1


def test_a_director_sees_reserves_as_shares_of_the_w_prime_that_was_drawn(doubted):
    seen = []
    directors = {
        doubted.field.riders[0].team: lambda view: seen.extend(one.reserve_frac for one in view.riders)
    }
    Race(doubted.changed(directors=directors), seed=1).advance(120)
    assert max(seen) == pytest.approx(1, abs=0.01)

"""What the day is worth to each team, and how much each rider wants to be in the break.

The seed gives teams and riders their appetites. It decides nothing else: who chases, how far the break is let
go and where it is caught are left to the race.
"""

import math
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from peloton.base.arrays import Floats
from peloton.engine.params.declaring import blend, ramp
from peloton.engine.random import Stream, normals
from peloton.race.scenario import Scenario
from peloton.race.setup.form import Form, attacking_factors
from peloton.race.setup.prospects import prospects_of
from peloton.race.setup.roles import Roles

USUAL_STAGE, LONG_RACE_STAGES = 11, 15


@dataclass(frozen=True, eq=False)
class Appetites:
    """Those of one race."""

    teams: Floats  # what a win is worth to each, over the work that it takes
    wills: Floats  # that times its chance on the start line: above 1 it means to ride
    worths: Floats  # of a win to each rider, against one to a stage hunter
    riders: Floats  # for the break, or for a time trial; 1 is keen
    hope: float  # the chance that riders give the break


def draw_appetites(scenario: Scenario, roles: Roles, form: Form, seed: int) -> Appetites:
    """Draw the appetites of one race. Teams share a part of theirs, which riders sense."""
    rules, bib = scenario.params.worth, scenario.field.columns["bib"]
    overall_frac = rules.overall_frac * (rules.summit_factor if scenario.terrain.summit_finish else 1.0)
    worths = np.where(roles.for_overall, overall_frac, 1.0)
    stakes = np.bincount(roles.team, prospects_of(scenario).chances[0] * worths * roles.captain)
    shared = math.exp(rules.day_sd_frac * normals(seed, np.arange(1), Stream.DAY_APPETITE)[0])
    usual = shared * _worth_of_a_win(scenario, roles) * _means_fracs(scenario, roles) / _work(scenario)
    teams = usual * np.exp(rules.appetite_sd_frac * normals(seed, bib[roles.leaders], Stream.TEAM_APPETITE))
    wills, hope = teams * stakes, _hope(scenario, usual * stakes)
    if scenario.time_trial:
        return Appetites(teams, wills, worths, _for_a_trial(scenario, roles), hope)
    keen = _for_the_break(scenario, form, seed, hope) * _freedom_fracs(scenario, roles, wills, hope)
    role = scenario.field.columns["role"]
    keen = np.select([role == "free", role == "helper"], [1.0, 0.0], keen.clip(max=1))
    return Appetites(teams, wills, worths, keen * _for_his_legs(scenario, form, hope), hope)


def _worth_of_a_win(scenario: Scenario, roles: Roles) -> float:
    """It is more in a short race, and while so many are close overall that it may bring the jersey too."""
    rules = scenario.params.worth
    if scenario.is_one_day:
        return float(rules.stage_factor * rules.classic_factor)
    short = blend(1.0, rules.short_race_factor, ramp(scenario.stage_and_stages[1], rules.race_length_steps))
    close_frac = np.exp((roles.deficit_s.min() - roles.deficit_s) / rules.close_s).mean()
    return float(rules.stage_factor * short * rules.jersey_factor**close_frac)


def _work(scenario: Scenario) -> float:
    """What it takes to bring the race together, against a flat stage. Tired teams find it harder."""
    rules, (stage, stages) = scenario.params.worth, scenario.stage_and_stages
    rolling = ramp(scenario.terrain.climbing_share, scenario.params.mood.rolling_frac)
    no_sprint_frac = 1 - prospects_of(scenario).sprint_fracs[0]
    open_frac = max(no_sprint_frac**rules.open_factor, rules.rolling_open_frac * rolling)
    late = max(stage, 1) / USUAL_STAGE if stages >= LONG_RACE_STAGES and not scenario.is_one_day else 1.0
    on_the_flat = 1.0 if stage == stages else late**rules.sprint_tiring_factor
    return float(on_the_flat + rules.open_cost_factor * open_frac * late**rules.tiring_factor)


def _means_fracs(scenario: Scenario, roles: Roles) -> Floats:
    """How far each team has the helpers for that work."""
    rules, size = scenario.params.worth, np.bincount(roles.team)
    full = np.clip(np.quantile(size, 0.75), rules.team_riders.start, rules.team_riders.end)
    return np.asarray(np.clip((size - 2) / (full - 2), 0, 1) ** rules.means_factor)


def _hope(scenario: Scenario, usual_wills: Floats) -> float:
    """The chance that no team will have the will, or that the road will help the break."""
    rules, open_frac = scenario.params.worth, 1 - prospects_of(scenario).sprint_fracs[0]
    appetite = NormalDist(0, rules.appetite_sd_frac)
    nobody_rides = math.prod(appetite.cdf(-math.log(will)) for will in usual_wills.tolist() if will > 0)
    return float(blend(rules.road_hope_frac * open_frac * nobody_rides**0.25, 1.0, nobody_rides))


def _for_the_break(scenario: Scenario, form: Form, seed: int, hope: float) -> Floats:
    """Each rider's own wish. A break with hope draws those whom the road suits; one with none, the rest."""
    rules, field, raiding = scenario.params.worth, scenario.field, prospects_of(scenario).raiding
    gain = rules.merit_gain_frac * (hope - rules.worth_going_frac)
    suited = gain * (raiding - np.quantile(raiding, rules.suited_frac if gain > 0 else 0.5))
    luck = rules.rider_sd_frac * normals(seed, field.columns["bib"], Stream.BREAK_APPETITE)
    usual = (rules.publicity_frac + rules.hope_gain_frac * hope) * attacking_factors(scenario)
    chosen = scenario.params.saving.appetite_factor * hope * (form.saved > 1)
    return np.asarray(np.maximum(usual * np.exp(suited + luck), chosen))


def _for_his_legs(scenario: Scenario, form: Form, hope: float) -> Floats:
    """On a day when the break can win, those who feel good are the keenest to be in it."""
    rules = scenario.params.worth
    keener = (form.power * form.saved / np.median(form.power)) ** (rules.legs_gain_factor * hope)
    return np.asarray(
        (keener / keener.clip(max=rules.most_legs_factor).mean()).clip(max=rules.most_legs_factor)
    )


def _freedom_fracs(scenario: Scenario, roles: Roles, wills: Floats, hope: float) -> Floats:
    """How far his team can spare each rider, and the bunch would let him go."""
    rules, busy = scenario.params.worth, wills[roles.team] > 1
    spared = np.select([busy, roles.races_overall[roles.team]], [rules.busy_frac, rules.overall_team_frac], 1)
    worth_going = hope / (hope + rules.waiting_factor * prospects_of(scenario).chances[0] + 1e-9)
    spared *= np.where(roles.captain, worth_going * ~busy, 1) * ~roles.contender
    spared *= np.where(roles.for_overall, rules.placed_frac, 1)
    if scenario.is_one_day:
        return spared
    far_s = (rules.close_to_far_s.start, rules.close_to_far_s.end)
    return np.asarray(
        spared * np.interp(roles.deficit_s - roles.deficit_s.min(), far_s, (rules.close_frac, 1))
    )


def _for_a_trial(scenario: Scenario, roles: Roles) -> Floats:
    """How much each cares about a time trial: fully if he could place, or rides for the standings."""
    span, trial = scenario.params.trials.hope_frac, prospects_of(scenario).trial
    hopeful = np.interp(trial - trial.max(), (span.start, span.end), (0, 1))
    return np.asarray(np.maximum(hopeful, roles.for_overall | (scenario.field.columns["role"] == "leader")))

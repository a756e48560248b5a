"""What the day is worth to each team and each rider, and in what mood the bunch sets off.

The seed gives teams and riders their appetites. It decides nothing else: who chases, how far the break is let
go and where it is caught are left to the race.
"""

import math
from dataclasses import dataclass
from statistics import NormalDist
from typing import Any

import numpy as np
from numpy.typing import NDArray

from peloton.base.arrays import Floats
from peloton.engine.params.declaring import blend, ramp
from peloton.engine.random import Stream, normals, uniforms
from peloton.engine.records import Table, table
from peloton.engine.state import Team
from peloton.race.scenario import Scenario
from peloton.race.setup.prospects import Prospects, prospects_of
from peloton.race.setup.roles import Flags, Roles, standardised

_USUAL_YEAR, _YEARS = 2025, (2020, 2027)  # the trend is not carried beyond the years that it was fitted to
_USUAL_STAGE, _LONG_RACE_STAGES = 11, 15
_JULY = 7
_POINTS_HUNTERS = 8


@dataclass(frozen=True, eq=False)
class Plans:
    """Columns of the engine's `Day` and `RiderState`, and the parts of its `Model` that describe teams."""

    day: dict[str, Any]
    riders: dict[str, NDArray[Any]]
    teams: Table[Team]
    model: dict[str, NDArray[Any]]


def make_plans(scenario: Scenario, roles: Roles, seed: int) -> Plans:
    """Draw the appetites and the mood of one race."""
    rules, prospects, team = scenario.params.worth, prospects_of(scenario), roles.team
    bib, size = scenario.field.columns["bib"], np.bincount(team)
    worth = np.where(roles.for_overall, rules.overall_frac, 1.0)
    stake = np.bincount(team, prospects.chances[0] * worth * roles.captain)
    mood_draw, judgement_draw, appetite_draw = normals(seed, np.arange(3), Stream.DAY)
    usual = _usual_appetites(scenario, prospects, roles, size) * math.exp(rules.day_sd_frac * appetite_draw)
    appetite = usual * np.exp(
        rules.appetite_sd_frac * normals(seed, bib[roles.leaders], Stream.TEAM_APPETITE)
    )
    hope = _hope(scenario, prospects, usual * stake)
    number, will = np.arange(len(size)), appetite * stake
    races_overall = np.isin(number, team[roles.favourites[: scenario.params.roles.overall_teams]])
    if scenario.time_trial:
        keen = _trial_appetites(scenario, prospects, roles)
    else:
        keen = _break_appetites(scenario, prospects, roles, seed, hope, (will > 1)[team], races_overall[team])

    # Helpers are used up from the least useful in the finale to the most; leaders come first, unused.
    useful = (
        np.where(roles.sprinter[roles.leaders][team], prospects.kick, prospects.legs) - 10.0 * roles.captain
    )
    team_keen = np.zeros(len(size))
    np.maximum.at(team_keen, team, keen)
    teams = {
        "first": np.cumsum(size) - size,
        "count": size,
        "leader": roles.leaders,
        "appetite": appetite,
        "break_appetite": team_keen,
        "defends": (number == team[roles.race_leader]) & (not scenario.is_one_day),
        "races_overall": races_overall,
    }
    riders = {
        **{
            name: getattr(roles, name)
            for name in ("team", "captain", "for_overall", "contender", "deficit_s")
        },
        "sprinter": roles.sprinter | _second_sprinters(scenario, prospects, roles, seed),
        "kick": standardised(prospects.kick),
        "finish": prospects.finish,
        "worth": worth,
        "break_appetite": keen,
        "jersey_wish": standardised(prospects.legs) + normals(seed, bib, Stream.JERSEY),
        "hunts_points": _points_hunters(scenario, prospects, roles),
    }
    model: dict[str, NDArray[Any]] = {
        "keenest": np.lexsort((bib[roles.leaders], -will, ~races_overall & (will < 1))).astype(np.int32),
        "chances": prospects.chances,
        "sprint_fracs": prospects.sprint_fracs,
        "unled_fracs": prospects.chances @ ~roles.captain,
        "finishers": np.argsort(-prospects.chances[-1], kind="stable").astype(np.int32),
        "roster": np.lexsort((useful, team)).astype(np.int32),
    }
    return Plans(
        _day(scenario, prospects, hope, mood_draw, judgement_draw),
        riders,
        table(Team, len(size), teams),
        model,
    )


def _usual_appetites(
    scenario: Scenario, prospects: Prospects, roles: Roles, size: NDArray[np.intp]
) -> Floats:
    """What a win is worth to a team of each size, over the work that it takes to bring the race together."""
    rules, (stage, stages) = scenario.params.worth, scenario.stage_and_stages
    worth, open_cost = rules.classic_factor, rules.open_cost_factor
    if not scenario.is_one_day:
        worth = blend(1.0, rules.short_race_factor, ramp(stages, rules.race_length_steps))
        open_cost *= (
            (max(stage, 1) / _USUAL_STAGE) ** rules.tiring_factor if stages >= _LONG_RACE_STAGES else 1.0
        )
        worth *= (
            rules.jersey_factor ** np.exp((roles.deficit_s.min() - roles.deficit_s) / rules.close_s).mean()
        )
    work = 1 + open_cost * (1 - prospects.sprint_fracs[0]) ** rules.open_factor
    full = np.clip(np.quantile(size, 0.75), rules.team_riders.start, rules.team_riders.end)
    means_frac = np.clip((size - 2) / (full - 2), 0, 1) ** rules.means_factor
    return np.asarray(rules.stage_factor * worth * means_frac / work)


def _hope(scenario: Scenario, prospects: Prospects, usual_will: Floats) -> float:
    """The chance that riders give the break: that no team will have the will, or that the road will help."""
    rules = scenario.params.worth
    appetite = NormalDist(0, rules.appetite_sd_frac)
    nobody_rides = math.prod(appetite.cdf(-math.log(will)) for will in usual_will.tolist() if will > 0)
    by_the_road = rules.road_hope_frac * (1 - prospects.sprint_fracs[0]) * math.sqrt(math.sqrt(nobody_rides))
    return float(blend(by_the_road, 1.0, nobody_rides))


def _break_appetites(
    scenario: Scenario,
    prospects: Prospects,
    roles: Roles,
    seed: int,
    hope: float,
    busy: Flags,
    races_overall: Flags,
) -> Floats:
    """Each rider's wish to be in the break: its hope, his own chance in it, and whether he would be let go."""
    rules, field = scenario.params.worth, scenario.field
    gain = rules.merit_gain_frac * (hope - rules.worth_going_frac)
    usual = np.quantile(prospects.raiding, rules.suited_frac if gain > 0 else 0.5)
    luck = rules.rider_sd_frac * normals(seed, field.columns["bib"], Stream.BREAK_APPETITE)
    keen = (rules.publicity_frac + rules.hope_gain_frac * hope) * np.exp(
        gain * (prospects.raiding - usual) + luck
    )
    keen *= np.select([busy, races_overall], [rules.busy_frac, rules.overall_team_frac], 1.0)
    keen *= np.where(roles.captain, ramp(hope, rules.leaders_hope_frac) * ~busy, 1.0)
    keen *= rules.attacking_factor ** (field.measured("attacking", 50) / 50 - 1)
    if not scenario.is_one_day:
        far_s = (rules.close_to_far_s.start, rules.close_to_far_s.end)
        keen *= np.interp(roles.deficit_s - roles.deficit_s.min(), far_s, (rules.close_frac, 1.0))
    role = field.columns["role"]
    return np.select([role == "free", roles.contender | (role == "helper")], [1.0, 0.0], keen.clip(max=1))


def _trial_appetites(scenario: Scenario, prospects: Prospects, roles: Roles) -> Floats:
    """How much each cares about a time trial: fully if he could place, or rides for the standings."""
    span = scenario.params.trials.hope_frac
    hopeful = np.interp(prospects.trial - prospects.trial.max(), (span.start, span.end), (0, 1))
    return np.asarray(np.maximum(hopeful, roles.for_overall | (scenario.field.columns["role"] == "leader")))


def _second_sprinters(scenario: Scenario, prospects: Prospects, roles: Roles, seed: int) -> Flags:
    """The fast men who are not their team's first choice, and yet sprint for themselves today."""
    rules, columns = scenario.params.roles, scenario.field.columns
    fast = (standardised(prospects.kick) > rules.second_sprinter_sd) & ~roles.for_overall
    free_hand = uniforms(seed, columns["bib"], Stream.FREE_HAND) < rules.second_sprinter_frac
    return np.asarray(fast & free_hand & (columns["role"] != "helper"))


def _points_hunters(scenario: Scenario, prospects: Prospects, roles: Roles) -> NDArray[np.bool_]:
    """The fast men who contest intermediate sprints: the best on points, or else the fastest."""
    points = np.array([scenario.points.get(rider.bib, 0) for rider in scenario.field.riders])
    free_to = roles.sprinter | (roles.captain & ~roles.for_overall)
    fast = free_to & (standardised(prospects.kick) > scenario.params.primes.hunter_kick_sd)
    return (
        np.isin(np.arange(len(fast)), np.lexsort((-prospects.kick, -points, ~fast))[:_POINTS_HUNTERS]) & fast
    )


def _day(
    scenario: Scenario, prospects: Prospects, hope: float, mood_draw: float, judgement_draw: float
) -> dict[str, Any]:
    rules, terrain, (stage, stages) = scenario.params.mood, scenario.terrain, scenario.stage_and_stages
    length = terrain.to_go_s[0] / scenario.params.opening.usual_day_s
    year = min(max(scenario.date.year, _YEARS[0]), _YEARS[1]) if scenario.date else _USUAL_YEAR
    sprint_frac = prospects.sprint_fracs[0]
    mood = (
        math.exp(rules.year_frac * (year - _USUAL_YEAR)) * min(max(length, 0.4), 2) ** -rules.short_day_frac
    )
    if scenario.is_one_day:
        mood *= rules.classic_factor
    else:
        mood *= blend(1.0, rules.short_race_factor, ramp(stages, scenario.params.worth.race_length_steps))
    if not scenario.is_one_day and stages >= _LONG_RACE_STAGES:
        mood *= math.exp(rules.late_stage_frac * (stage - _USUAL_STAGE))
        mood *= blend(1.0, rules.last_day_factor, sprint_frac * (stage == stages))
        mood *= rules.july_factor if scenario.date and scenario.date.month == _JULY else 1.0
    sd_frac = blend(rules.sd_frac, rules.sprint_sd_frac, sprint_frac)
    return {
        "mood": mood * (1 + sd_frac * np.clip(mood_draw, -2, 2)),
        "hope": hope,
        "eagerness": max(hope, ramp(terrain.climbing_share, rules.rolling_frac)),
        "haste_frac": min(length, 1.0),
        "judgement": math.exp(rules.judgement_sd_frac * judgement_draw),
        "finish_climbing_frac": prospects.finish_climbing_frac,
    }

"""The teams' plans for one race as the engine takes them, and the mood in which the bunch sets off."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from peloton.engine.params.declaring import blend, ramp
from peloton.engine.random import Stream, normals
from peloton.engine.records import Table, table
from peloton.engine.state import Team
from peloton.race.scenario import Scenario
from peloton.race.setup.appetites import LONG_RACE_STAGES, USUAL_STAGE, draw_appetites
from peloton.race.setup.form import Form
from peloton.race.setup.prospects import Prospects, prospects_of
from peloton.race.setup.roles import Roles, standardised, with_free_hands

_USUAL_YEAR, _YEARS = 2025, (2020, 2027)  # the trend is not carried beyond the years that it was fitted to
_JULY = 7
_POINTS_HUNTERS = 8
_ROLES = ("team", "captain", "for_overall", "contender", "sprinter", "deficit_s")


@dataclass(frozen=True, eq=False)
class Plans:
    """Columns of the engine's `Day` and `RiderState`, and the parts of its `Model` that describe teams."""

    day: dict[str, Any]
    riders: dict[str, NDArray[Any]]
    teams: Table[Team]
    model: dict[str, NDArray[Any]]


def make_plans(scenario: Scenario, roles: Roles, form: Form, seed: int) -> Plans:
    """Draw the appetites and the mood of one race."""
    prospects, appetites = prospects_of(scenario), draw_appetites(scenario, roles, form, seed)
    roles, team = with_free_hands(scenario, roles, form), roles.team
    bib, size, will = scenario.field.columns["bib"], np.bincount(team), appetites.wills

    # Helpers are used up from the least useful in the finale to the most; leaders come first, unused.
    useful = (
        np.where(roles.sprinter[roles.leaders][team], prospects.kick, prospects.legs) - 10.0 * roles.captain
    )
    team_keen = np.zeros(len(size))
    np.maximum.at(team_keen, team, appetites.riders.clip(max=1))
    teams = {
        "first": np.cumsum(size) - size,
        "count": size,
        "leader": roles.leaders,
        "appetite": appetites.teams,
        "break_appetite": team_keen,
        "defends": (np.arange(len(size)) == team[roles.race_leader]) & (not scenario.is_one_day),
        "races_overall": roles.races_overall,
    }
    riders = {
        **{name: getattr(roles, name) for name in _ROLES},
        "kick": standardised(prospects.kick),
        "finish": prospects.finish,
        "worth": appetites.worths,
        "break_appetite": appetites.riders,
        "jersey_wish": standardised(prospects.legs) + normals(seed, bib, Stream.JERSEY),
        "hunts_points": _points_hunters(scenario, prospects, roles),
    }
    model: dict[str, NDArray[Any]] = {
        "keenest": np.lexsort((bib[roles.leaders], -will, ~roles.races_overall & (will < 1))).astype(
            np.int32
        ),
        "chances": prospects.chances,
        "sprint_fracs": prospects.sprint_fracs,
        "unled_fracs": prospects.chances @ ~roles.captain,
        "finishers": np.argsort(-prospects.chances[-1] * form.odds, kind="stable").astype(np.int32),
        "roster": np.lexsort((useful, team)).astype(np.int32),
    }
    return Plans(
        _day(scenario, prospects, seed, appetites.hope), riders, table(Team, len(size), teams), model
    )


def _points_hunters(scenario: Scenario, prospects: Prospects, roles: Roles) -> NDArray[np.bool_]:
    """The fast men who contest intermediate sprints: the best on points, or else the fastest."""
    points = np.array([scenario.points.get(rider.bib, 0) for rider in scenario.field.riders])
    free_to = roles.sprinter | (roles.captain & ~roles.for_overall)
    fast = free_to & (standardised(prospects.kick) > scenario.params.primes.hunter_kick_sd)
    return (
        np.isin(np.arange(len(fast)), np.lexsort((-prospects.kick, -points, ~fast))[:_POINTS_HUNTERS]) & fast
    )


def _day(scenario: Scenario, prospects: Prospects, seed: int, hope: float) -> dict[str, Any]:
    rules, terrain, (stage, stages) = scenario.params.mood, scenario.terrain, scenario.stage_and_stages
    mood_draw, judgement_draw = normals(seed, np.arange(2), Stream.DAY)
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
    if not scenario.is_one_day and stages >= LONG_RACE_STAGES:
        mood *= math.exp(rules.late_stage_frac * (stage - USUAL_STAGE))
        mood *= blend(1.0, rules.last_day_factor, sprint_frac * (stage == stages))
        mood *= rules.july_factor if scenario.date and scenario.date.month == _JULY else 1.0
    sd_frac = blend(rules.sd_frac, rules.sprint_sd_frac, sprint_frac)
    few_frac = ramp(len(scenario.field.riders), rules.small_field_riders)
    return {
        "mood": mood * (1 + sd_frac * np.clip(mood_draw, -2, 2)),
        "hope": hope,
        "eagerness": max(hope, ramp(terrain.climbing_share, rules.rolling_frac), few_frac),
        "haste_frac": min(length, 1.0),
        "judgement": math.exp(rules.judgement_sd_frac * judgement_draw),
        "finish_climbing_frac": prospects.finish_climbing_frac,
    }

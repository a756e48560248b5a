"""The team meetings before the start: who leads, who wants the stage, and who tries for the break.

Teams know the road and each other's bodies, but not the day's form, and a rider's type plays no part.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from peloton.base.arrays import Floats
from peloton.engine.params.catalogue import Params
from peloton.engine.random import Stream, normals, uniforms
from peloton.engine.records import Table, table
from peloton.engine.state import Team
from peloton.physics.power import BICYCLE_KG
from peloton.race.conditions.terrain import Terrain
from peloton.race.riders.field import Field

# All estimates, from the ranges seen in Grand Tours
_CONTENDERS, _OVERALL_TEAMS, _SPRINT_TEAMS, _STAGE_TEAMS = 10, 4, 7, 4
_STAR_SPRINTERS = 3
_FLAT_BREAK, _MOUNTAIN_BREAK = 3.5, 30.0  # riders
_FLAT_FIGHT_S, _OPEN_FIGHT_S = 300.0, 2100.0
_ROLLING_SHARES = (0.17, 0.27)  # of climbing: between these a road starts to give a break hope
_LONG_CLIMB_S = 1000.0
_CATCH_M = (3000.0, 16_000.0)
_CLASSIC_OPENNESS, _CLASSIC_CATCH = 0.4, 3.0  # in a one-day race the catch is this many times as far out
_PLACE_S = 10.0  # between contenders, where there are no standings
_OUTSIDER_S = 1500.0  # and the deficit of everybody else
_DEFICIT_A_CLASS_S = 240.0  # what a standard deviation of climbing is worth in the standings
_HARMLESS_S = 240.0  # one who will lose time in the mountains counts as at least this far down


@dataclass(frozen=True, eq=False)
class Plans:
    """Columns of the engine's `Day` and `RiderState`, and its teams."""

    day: dict[str, Any]
    riders: dict[str, NDArray[Any]]
    teams: Table[Team]
    roster: NDArray[np.int32]


def _standardised(values: Floats) -> Floats:
    return np.asarray((values - values.mean()) / (values.std() + 1e-9))


def _best(scores: Floats, among: NDArray[np.intp], count: int) -> NDArray[np.intp]:
    return among[np.argsort(-scores[among], kind="stable")[:count]]


def _team_numbers(field: Field) -> NDArray[np.intp]:
    """Riders with no team are each a team of one."""
    numbers: dict[str | int, int] = {}
    return np.array([numbers.setdefault(rider.team or rider.bib, len(numbers)) for rider in field.riders])


def _best_of_each_team(scores: Floats, team: NDArray[np.intp]) -> NDArray[np.intp]:
    ranked = np.argsort(-scores, kind="stable")
    return ranked[np.unique(team[ranked], return_index=True)[1]]


def _plan_day(terrain: Terrain, riders: int, seed: int, params: Params, one_day: bool) -> dict[str, Any]:
    """What the bunch as a whole makes of the stage. The same road is not raced the same way every time."""
    for_sprint, for_favourites, for_catch = uniforms(seed, np.arange(3), Stream.DAY)
    mood, size, fight, leash, chase = normals(seed, np.arange(3, 8), Stream.DAY)
    sprint_frac = 1 / (1 + (terrain.sprinter_cost_m / params.plans.sprinter_cost_m) ** 4)
    sprinters = for_sprint < 0.98 * sprint_frac
    descent_finish = terrain.longest_rise_s > _LONG_CLIMB_S and not terrain.summit_finish
    favourites = not sprinters and (
        one_day or for_favourites < params.plans.favourites_frac * (0.8 if descent_finish else 1.0)
    )
    rolling = float(np.interp(terrain.climbing_share, _ROLLING_SHARES, (0, 1)))
    openness = 0.4 * rolling if sprinters else 1.0
    eagerness = rolling if sprinters else 1.0
    if one_day and favourites:  # the early break is only there to be seen
        openness, eagerness = _CLASSIC_OPENNESS, 0.5 * rolling
    usual_size = _FLAT_BREAK + (_MOUNTAIN_BREAK - _FLAT_BREAK) * openness * min(
        0.5 + terrain.sprinter_cost_m / 700, 1
    )
    usual_size *= 0.75 if favourites else 1.0  # they let no more go than they can control
    fight_s = (_FLAT_FIGHT_S + (_OPEN_FIGHT_S - _FLAT_FIGHT_S) * openness) * np.exp(0.5 * fight)
    short = min(terrain.to_go_s[0] / 12_000, 1)  # all takes less time in a short race
    return {
        "mood": 1
        + (params.plans.flat_mood_sd_frac if sprinters else params.plans.mood_sd_frac) * np.clip(mood, -2, 2),
        "openness": openness,
        "eagerness": eagerness,
        "for_sprinters": sprinters,
        "for_favourites": favourites,
        "fight_s": fight_s * short,
        "break_size": max(round(min(usual_size * np.exp(0.3 * size), riders / 5)), 2),
        "leash_s": (params.plans.short_leash_s if sprinters or favourites else params.plans.long_leash_s)
        * (1 - 0.3 * rolling * sprinters)
        * np.exp(0.25 * leash)
        * short,
        "chase_s_per_km": params.plans.chase_spkm * (1 - 0.5 * eagerness) * np.exp(0.15 * chase),
        "catch_m": np.interp(for_catch, [0, 1], _CATCH_M)
        * short
        * (1.0 if sprinters else _CLASSIC_CATCH if one_day else 0.5),
    }


def make_plans(
    field: Field,
    terrain: Terrain,
    *,
    time_trial: bool,
    seed: int,
    params: Params,
    team_trial: bool = False,
    one_day: bool = False,
    deficits_s: Floats | None = None,
) -> Plans:
    """Without `deficits_s` in the standings, the best climbers are taken to lead a stage race.

    In a one-day race the contenders are those whom the road suits.
    """
    body, count, team = field.columns, len(field.riders), _team_numbers(field)
    bib, role, mass_kg = body["bib"], body["role"], body["mass_kg"] + BICYCLE_KG
    day = _plan_day(terrain, count, seed, params, one_day) | {"team_trial": team_trial, "one_day": one_day}
    climb = _standardised((body["cp_w"] + body["w_prime_j"] / 1800) / mass_kg)
    punch = _standardised((body["cp_w"] + body["w_prime_j"] / 150) / mass_kg**0.8)
    roll = _standardised(body["cp_w"] / body["cda_m2"])
    kick = _standardised(np.sqrt(body["peak_w"] * body["w_prime_j"] ** 0.5 / (body["cda_m2"] * mass_kg**0.3)))
    mountainous = float(np.clip((terrain.longest_rise_s - 300) / 900, 0, 1))
    suited = mountainous * climb + (1 - mountainous) * (0.8 * punch + 0.3 * kick)

    # A role in the start list outweighs any difference in the legs.
    named = 20.0 * (role == "leader") - 20.0 * (role == "helper")
    overall = (suited if one_day else climb) - (
        0.0 if deficits_s is None else deficits_s / _DEFICIT_A_CLASS_S
    )
    climbers = _best_of_each_team(overall + named, team)
    sprinters = _best_of_each_team(kick + 20.0 * (role == "sprinter") - 20.0 * (role == "helper"), team)
    team_count = len(climbers)
    contenders = _best(overall, climbers, min(_CONTENDERS, (team_count + 1) // 2))
    fast_men = _best(kick, sprinters, min(_SPRINT_TEAMS, (team_count + 2) // 3))
    favourites = _best_of_each_team(suited + named, team)
    leader = favourites.copy()
    leader[team[contenders]] = contenders
    top_teams = team[contenders[:_OVERALL_TEAMS]]
    worth_a_train = np.arange(len(fast_men)) < _STAR_SPRINTERS  # even in a team that rides for the overall
    fast_men = fast_men[~np.isin(team[fast_men], top_teams) | worth_a_train]
    if day["for_sprinters"]:
        leader[team[fast_men]] = fast_men
    hopefuls = _best(suited, leader, _STAGE_TEAMS if day["for_favourites"] else 0)
    stage_men = fast_men if day["for_sprinters"] else hopefuls

    contender, captain, sprinter = (
        np.isin(np.arange(count), chosen) for chosen in (contenders, stage_men, sprinters)
    )
    captain |= contender | (role == "leader")
    if not day["for_sprinters"]:
        captain[_best(suited, leader, _CONTENDERS if day["for_favourites"] else 0)] = True
    if deficits_s is None:
        deficit_s, race_leader = np.full(count, _OUTSIDER_S), contenders[0]
        deficit_s[contenders] = _PLACE_S * np.arange(len(contenders))
    else:
        deficit_s = np.where(contender, deficits_s, np.maximum(deficits_s, _HARMLESS_S))
        race_leader = np.lexsort((-overall, deficits_s))[0]
        captain[race_leader] = True

    if time_trial:
        steep = terrain.climbing_share
        break_appetite = np.maximum(np.clip((steep * climb + (1 - steep) * roll - 0.2) / 1.2, 0, 1), captain)
    else:
        fit = suited if day["openness"] > 0.5 else 0.3 * roll - 0.5 * np.maximum(climb, 0) - 0.3 * kick
        busy = np.isin(team, team[stage_men]) | np.isin(team, top_teams)
        break_appetite = (
            np.clip(0.6 + 0.22 * fit + 0.17 * normals(seed, bib, Stream.BREAK_APPETITE), 0, 1) ** 2
        )
        break_appetite *= np.where(busy, 0.1 * day["openness"], 1.0) * (role != "helper")
        break_appetite = np.where(
            captain | (sprinter & day["for_sprinters"]), 0.0, np.where(role == "free", 1.0, break_appetite)
        )

    # Helpers are used up from the least useful in the finale to the most; the leader comes first, unused.
    useful = np.where(np.isin(team, team[fast_men]) & day["for_sprinters"], kick, climb)
    useful[leader] = -np.inf
    size, number = np.bincount(team), np.arange(team_count)
    teams = {
        "first": np.cumsum(size) - size,
        "count": size,
        "leader": leader,
        "wants_stage": np.isin(number, team[stage_men]),
        "wants_sprint": np.isin(leader, fast_men),
        "defends": number == team[race_leader],
        "races_overall": np.isin(number, top_teams),
    }
    riders = {
        "team": team,
        "kick": kick,
        "jersey_wish": mountainous * climb + (1 - mountainous) * punch + normals(seed, bib, Stream.JERSEY),
        "break_appetite": break_appetite,
        "deficit_s": deficit_s,
        "contender": contender,
        "captain": captain,
        "sprinter": sprinter,
    }
    return Plans(day, riders, table(Team, team_count, teams), np.lexsort((useful, team)).astype(np.int32))

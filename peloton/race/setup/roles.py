"""The team meetings: whom each team rides for on this road, and who is left to help.

A team plays up to three cards for the stage, and protects every rider who is high in the standings. A `role`
in the start list overrules it. Roles do not depend on the seed, but good legs may earn a free hand.
"""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from peloton.base.arrays import Floats
from peloton.race.riders.field import Field
from peloton.race.scenario import Scenario
from peloton.race.setup.form import Form
from peloton.race.setup.prospects import prospects_of

Flags = NDArray[np.bool_]

_OVERRULED = 1000.0  # a role that is given outweighs any difference in the legs
_FAR_DOWN_S = 1500.0  # behind the last who is named in the standings


@dataclass(frozen=True, eq=False)
class Roles:
    """Arrays have a value for each rider, and are named as in the engine's record of him."""

    team: NDArray[np.intp]
    captain: Flags
    for_overall: Flags
    contender: Flags
    sprinter: Flags
    deficit_s: Floats
    leaders: NDArray[np.intp]  # for each team, the rider whom it looks after first
    races_overall: Flags  # for each team: it has one of the very best for the standings, or for a classic
    race_leader: int

    @property
    def names(self) -> NDArray[np.str_]:
        """Each rider's role in a word: `overall`, `sprinter`, `leader` for the stage, `free` or `helper`."""
        free = ~np.isin(self.team, self.team[self.captain])
        kinds = [self.for_overall, self.captain & self.sprinter, self.captain, free]
        return np.select(kinds, ["overall", "sprinter", "leader", "free"], "helper")


def standardised(values: Floats) -> Floats:
    """Give values in standard deviations from their mean."""
    return np.asarray((values - values.mean()) / (values.std() + 1e-9))


def choose_roles(scenario: Scenario) -> Roles:
    """Choose every rider's role. Without standings, the best climbers are taken to lead a stage race."""
    rules, prospects, team = scenario.params.roles, prospects_of(scenario), _team_numbers(scenario.field)
    role, chance, count = scenario.field.columns["role"], prospects.chances[0], len(team)
    leads, sprints, helps, roams = (role == name for name in ("leader", "sprinter", "helper", "free"))
    given_s = _given_deficits_s(scenario)
    merit = np.log(chance + 1e-12) if scenario.is_one_day else standardised(prospects.climbing)
    merit = merit - (0.0 if given_s is None else given_s / rules.class_s) - _OVERRULED * (helps | roams)
    favourites = np.argsort(-merit, kind="stable")[: min(rules.overall_riders, (count + 7) // 8)]
    race_leader = int(favourites[0] if given_s is None else np.lexsort((-merit, given_s))[0])
    favoured = np.isin(np.arange(count), [*favourites, race_leader])
    for_overall = favoured & (not scenario.is_one_day)
    contender = favoured if given_s is None else favoured & (given_s - given_s.min() < rules.rival_s)
    contender[favourites[: rules.rivals_riders]] = True

    open_team = ~np.isin(team, team[leads])  # a team that names its leader plays no other card but a sprinter
    cards = 1 if prospects.sprint_fracs[0] > rules.sure_sprint_frac else rules.cards_riders
    least_chance = (rules.classic_card_factor if scenario.is_one_day else rules.card_factor) / count
    card = (_ranks_in_team(chance - helps, team) < cards) & (chance > least_chance)
    fastest = _ranks_in_team(prospects.kick + _OVERRULED * (1.0 * sprints - helps - for_overall), team) == 0
    fast = standardised(prospects.kick) > rules.sprinter_sd
    sprinters_day = prospects.sprint_fracs[0] > rules.sprinters_day_frac
    chosen = leads | favoured | (card & open_team & ~helps & ~roams)
    # On a day for the strongest, a fast man who is chosen is ridden for his legs, and waits for no sprint.
    sprinter = sprints | (fast & fastest & ~helps & ~for_overall & (sprinters_day | ~chosen))
    captain = chosen | (sprinter & sprinters_day)

    best_placed = for_overall & (_ranks_in_team(merit, team) == 0)
    standing = chance + rules.card_factor / count * (captain + 2.0 * best_placed)
    first = np.flatnonzero(_ranks_in_team(standing + _OVERRULED * (leads + 1.0 * captain), team) == 0)
    if given_s is None:
        raced = scenario.stage_and_stages[0] - 1
        given_s = np.full(count, rules.outsider_first_s + rules.outsider_s * raced)
        given_s[favourites] = rules.place_s * np.arange(len(favourites))
    leaders = first[np.argsort(team[first])]
    races_overall = np.isin(np.arange(len(leaders)), team[favourites[: rules.overall_teams]])
    return Roles(
        team, captain, for_overall, contender, sprinter, given_s, leaders, races_overall, race_leader
    )


def with_free_hands(scenario: Scenario, roles: Roles, form: Form) -> Roles:
    """Let those who have unusually good or fresh legs race for themselves, as a card or a second sprinter."""
    rules, prospects, role = scenario.params.roles, prospects_of(scenario), scenario.field.columns["role"]
    flying = (form.odds > rules.good_legs_factor) & (role != "helper") & ~roles.for_overall
    tied = np.isin(roles.team, roles.team[role == "leader"]) | roles.races_overall[roles.team]
    card = (prospects.chances[0] * form.odds > rules.free_hand_factor / len(role)) & (role != "free")
    earned = (flying & card) | (form.saved > 1)
    captain = roles.captain | (earned & ~tied)
    fast = standardised(prospects.kick) + form.finish / (prospects.kick.std() + 1e-9) > rules.free_sprinter_sd
    waits = ~captain | (prospects.sprint_fracs[0] > rules.sprinters_day_frac)
    return replace(roles, captain=captain, sprinter=roles.sprinter | (flying & fast & waits))


def _given_deficits_s(scenario: Scenario) -> Floats | None:
    if not scenario.standings:
        return None
    others_s = max(scenario.standings.values()) + _FAR_DOWN_S
    return np.array([scenario.standings.get(rider.bib, others_s) for rider in scenario.field.riders], float)


def _team_numbers(field: Field) -> NDArray[np.intp]:
    """Riders with no team are each a team of one."""
    numbers: dict[str | int, int] = {}
    return np.array([numbers.setdefault(rider.team or rider.bib, len(numbers)) for rider in field.riders])


def _ranks_in_team(scores: Floats, team: NDArray[np.intp]) -> NDArray[np.intp]:
    """0 for the best of each team, 1 for its next, and so on."""
    order = np.lexsort((-scores, team))
    return np.asarray((np.arange(len(team)) - np.searchsorted(team[order], team[order]))[np.argsort(order)])

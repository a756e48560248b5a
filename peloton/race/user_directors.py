"""Users' directors during one race: what they are shown, when they are called, and what they may order.

A team car knows its own riders' legs, and of the others what television shows.
"""

import copy
import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from peloton.base.errors import InputError
from peloton.base.text import clock
from peloton.course.climbs import Climb
from peloton.course.course import Course
from peloton.engine.enums import Priority, Status, Task
from peloton.engine.state import State
from peloton.race.conditions.weather import Conditions
from peloton.race.orders.director_file import Decide, Director, DirectorFile, blaming_director
from peloton.race.orders.order import Order
from peloton.race.scenario import Scenario

_CALL_EVERY_S, _IN_THE_FINALE_S, _FINALE_M = 30.0, 5.0, 5000.0
_FIRST_CALL_S = 1.0  # once the engine has found the groups
_MOST_ORDERS = 1000  # from one call
_SEEN = (
    "group",
    "distance_m",
    "speed_mps",
    "cp_w",
    "w_balance_j",
    "w_prime_j",
    "task",
    "priority",
    "until_s",
    "until_m",
)


@dataclass(frozen=True)
class GroupView:
    """Riders who are together, from front to back. `behind_s` is the gap to the head of the race."""

    bibs: tuple[int, ...]
    behind_s: float
    to_go_m: float


@dataclass(frozen=True)
class RiderView:
    """One of a director's own riders, as he is now.

    `reserve_frac` is what is left of his W′, and `on_orders` says whether an order from the car is running.
    """

    bib: int
    name: str
    role: str | None
    group: GroupView
    distance_m: float
    to_go_m: float
    speed_mps: float
    cp_w: float
    reserve_frac: float
    task: str
    on_orders: bool


@dataclass(frozen=True)
class RaceView:
    """One moment of a race. `riders` are those of `team` who are still racing, in the order of the field.

    `groups` run from front to back, and `bunch` is the one with most of the favourites. `climbs` are those
    whose top the team's first rider has yet to pass.
    """

    scenario: Scenario
    team: str
    time_s: float
    weather: Conditions
    riders: tuple[RiderView, ...]
    groups: tuple[GroupView, ...]
    bunch: GroupView
    climbs: tuple[Climb, ...]


class UserDirectors:
    """The directors of one race. It has its own copy of each that is an object, or instance of a class."""

    def __init__(self, scenario: Scenario, time_s: float) -> None:
        self.next_call_s, self._scenario = time_s + _FIRST_CALL_S, scenario
        self._directors = {team: _for_one_race(team, given) for team, given in scenario.directors.items()}
        self._triggered: frozenset[Order] = frozenset()

    def fork(self) -> "UserDirectors":
        """Copy them, with what they remember, for a fork of the race."""
        twin = copy.copy(self)
        with blaming_director("copying a director"):
            twin._directors = copy.deepcopy(self._directors)
        return twin

    def call(self, state: State, weather: Conditions, seed: int) -> list[Order]:
        """The directors' new orders. One that waits or stands counts once, however often it is repeated."""
        time_s, to_go_m, orders = float(state.race.time_s), math.inf, []
        for team, decide in self._directors.items():
            if view := _view_of(self._scenario, state, weather, team):
                to_go_m = min(to_go_m, *(rider.to_go_m for rider in view.riders))
                when = f", {clock(time_s)} into the race of seed {seed}"
                with blaming_director(f"the director of {team}", when):
                    orders += self._checked(team, decide(view))
        orders = [order for order in dict.fromkeys(orders) if order not in self._triggered]
        self._triggered |= {one for one in orders if one.has_trigger or one.rivals or one.is_standing}
        self.next_call_s = math.floor(time_s) + (_IN_THE_FINALE_S if to_go_m < _FINALE_M else _CALL_EVERY_S)
        return [one if one.has_trigger else replace(one, at_s=time_s) for one in orders]

    def _checked(self, team: str, answer: object) -> list[Order]:
        if answer is None:
            return []
        orders, own = [], {rider.bib for rider in self._scenario.field.riders if rider.team == team}
        for order in answer if isinstance(answer, Iterable) and not isinstance(answer, str) else [answer]:
            if not isinstance(order, Order):
                raise InputError(
                    f"it returned {order!r:.40}; return a peloton.Order, a list of them, or None"
                )
            if order.bib not in own:
                raise InputError(f"it gave an order to bib {order.bib}, who is not in its team")
            orders.append(order)
            if len(orders) > _MOST_ORDERS:
                raise InputError(f"it gave over {_MOST_ORDERS} orders at once")
        return orders


def _for_one_race(team: str, director: Director) -> Decide:
    found: Any = director.run() if isinstance(director, DirectorFile) else director
    with blaming_director(f"the director of {team}"):
        decide: Decide = found() if isinstance(found, type) else copy.deepcopy(found)
    return decide


def _view_of(scenario: Scenario, state: State, weather: Conditions, team: str) -> RaceView | None:
    """None if the team has nobody on the road."""
    riders, course, time_s = state.riders, scenario.course, float(state.race.time_s)
    racing = riders["status"] == Status.RACING
    own = np.flatnonzero(racing & (scenario.field.columns["team"] == team)).tolist()
    if not own:
        return None
    groups, bunch = _groups(state, racing, course)
    seen = {name: riders[name][own].tolist() for name in _SEEN}
    views = [
        RiderView(
            bib=rider.bib,
            name=rider.name,
            role=rider.role,
            group=groups[seen["group"][at]],
            distance_m=seen["distance_m"][at],
            to_go_m=course.distance_m - seen["distance_m"][at],
            speed_mps=seen["speed_mps"][at],
            cp_w=seen["cp_w"][at],
            reserve_frac=seen["w_balance_j"][at] / seen["w_prime_j"][at],
            task=Task(seen["task"][at]).name.lower(),
            on_orders=seen["priority"][at] == Priority.USER
            and seen["until_s"][at] > time_s
            and seen["until_m"][at] > seen["distance_m"][at],
        )
        for at, rider in enumerate(scenario.field.riders[index] for index in own)
    ]
    first_m = max(view.distance_m for view in views)
    return RaceView(
        scenario=scenario,
        team=team,
        time_s=time_s,
        weather=weather.at(time_s),
        riders=tuple(views),
        groups=tuple(groups.values()),
        bunch=bunch,
        climbs=tuple(climb for climb in course.climbs if climb.end_m > first_m),
    )


def _groups(
    state: State, racing: NDArray[np.bool_], course: Course
) -> tuple[dict[int, GroupView], GroupView]:
    """By the engine's numbers; and the engine's bunch. Its own gaps date from its directors' last look."""
    race, on_road = state.race, state.order[: state.race.on_road]
    time_s, lead_cell, undecided = float(race.time_s), int(race.lead_cell), race.winner_s > race.time_s
    on_road = on_road[racing[on_road]]
    numbers, bibs, distances_m, in_the_bunch = (
        state.riders[name][on_road].tolist() for name in ("group", "bib", "distance_m", "in_the_bunch")
    )
    firsts = [at for at, number in enumerate(numbers) if not at or number != numbers[at - 1]]
    groups, weights = {}, {}
    for first, end in pairwise([*firsts, len(numbers)]):
        number, cell = numbers[first], max(round(distances_m[first] / course.grid.step_m) + 1, 0)
        leads = (number == 0 and undecided) or cell >= lead_cell
        behind_s = 0.0 if leads else max(time_s - float(state.lead_time_s[cell]), 0.0)
        groups[number] = GroupView(tuple(bibs[first:end]), behind_s, course.distance_m - distances_m[first])
        weights[number] = (sum(in_the_bunch[first:end]), end - first)
    return groups, groups[max(weights, key=weights.__getitem__)]

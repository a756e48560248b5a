"""Users' directors during one race: when they are called, and what they may order."""

import copy
import math
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from peloton.base.errors import InputError
from peloton.base.text import clock
from peloton.engine.state import State
from peloton.race.conditions.weather import Conditions
from peloton.race.director_view import view_of
from peloton.race.orders.director_file import Decide, Director, DirectorFile, blaming_director
from peloton.race.orders.order import Order
from peloton.race.scenario import Scenario

_CALL_EVERY_S, _IN_THE_FINALE_S, _FINALE_M = 30.0, 5.0, 5000.0
_FIRST_CALL_S = 1.0  # once the engine has found the groups
_MOST_ORDERS = 1000  # from one call


class TeamCars:
    """Each race has its own copy of a director that is an object, and its own instance of a class."""

    def __init__(self, scenario: Scenario, time_s: float) -> None:
        self.next_call_s, self._scenario = time_s + _FIRST_CALL_S, scenario
        self._directors = {team: _for_one_race(team, given) for team, given in scenario.directors.items()}
        self._triggered: frozenset[Order] = frozenset()

    def fork(self) -> "TeamCars":
        twin = copy.copy(self)
        with blaming_director("copying a director", ""):
            twin._directors = copy.deepcopy(self._directors)
        return twin

    def call(self, state: State, weather: Conditions, seed: int) -> list[Order]:
        """The directors' new orders. One that waits or stands counts once, however often it is repeated."""
        time_s, to_go_m, orders = float(state.race.time_s), math.inf, []
        for team, decide in self._directors.items():
            if view := view_of(self._scenario, state, weather, team):
                to_go_m = min(to_go_m, *(rider.to_go_m for rider in view.riders))
                with blaming_director(
                    f"the director of {team}", f", {clock(time_s)} into the race of seed {seed}"
                ):
                    orders += self._checked(team, decide(view))
        orders = [order for order in dict.fromkeys(orders) if order not in self._triggered]
        self._triggered |= {one for one in orders if _has_a_trigger(one) or one.rivals or one.is_standing}
        self.next_call_s = math.floor(time_s) + (_IN_THE_FINALE_S if to_go_m < _FINALE_M else _CALL_EVERY_S)
        return [one if _has_a_trigger(one) else replace(one, at_s=time_s) for one in orders]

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


def _has_a_trigger(order: Order) -> bool:
    return (order.at_s, order.at_m, order.at_gap_s) != (None, None, None)


def _for_one_race(team: str, director: Director) -> Decide:
    found: Any = director.run() if isinstance(director, DirectorFile) else director
    with blaming_director(f"the director of {team}", ""):
        decide: Decide = found() if isinstance(found, type) else copy.deepcopy(found)
    return decide

"""Points on the road. A break races for the summits, and leaves intermediate sprints to the bunch's fast men.

These orders go on top of the standing ones. Each director returns how soon it must look again.
"""

import math

from peloton.base.kernel import inner_kernel
from peloton.race.engine.codes import NOBODY, Task, Why
from peloton.race.engine.groups import member
from peloton.race.engine.layout import Group, Model, RiderState, State
from peloton.race.engine.orders import assign, commit, is_free
from peloton.race.engine.road import blend, outlook_of

SCORING_PLACES = 15  # as in the Tour de France

# All estimates
_MOVE_UP_M, _SUMMIT_IN_SIGHT_M = 5000.0, 500.0
_LATE_S, _EARLY_S = 7.0, 10.0  # from the line: they keep something for the finish
_NOT_WITHIN_M = 15_000.0  # of the finish, where the stage matters more
_HUNTER_KICK = 1.0
_SUMMIT_HUNTERS = 3
_RACING_FOR_THE_STAGE = 0.45  # stakes
_IN_THE_HUNT = 20  # places
_FRESH_FRAC = 0.5  # of W′


@inner_kernel
def _hunts_points(rider: RiderState) -> bool:
    fast = rider.sprinter and rider.kick > _HUNTER_KICK and not rider.contender
    return fast and rider.task == Task.SIT_IN and rider.w_balance_j > _FRESH_FRAC * rider.w_prime_j


@inner_kernel
def _hunts_summits(state: State, group: Group, rider: RiderState) -> bool:
    """The same few go at every summit, while they have the legs."""
    keener = 0
    for place in range(group.size):
        other = member(state, group, place)
        keener += other.escapee and other.jersey_wish > rider.jersey_wish
    fresh = rider.w_balance_j > _FRESH_FRAC * rider.w_prime_j
    return (
        rider.escapee and fresh and not rider.poised and keener < min(_SUMMIT_HUNTERS, (group.size + 1) // 2)
    )


@inner_kernel
def _go_for_the_line(state: State, rider: RiderState, line_m: float, to_line_s: float) -> None:
    race = state.race
    if not is_free(race, rider):
        return
    if to_line_s > blend(_LATE_S, _EARLY_S, rider.timing) or rider.place >= _IN_THE_HUNT:
        assign(race, rider, Task.SIT_IN, Why.TO_TAKE_THE_POINTS, rider.effort)
    elif commit(race, rider, Task.SPRINT, Why.TO_TAKE_THE_POINTS, 2.0 * _EARLY_S):
        rider.until_m = line_m


@inner_kernel
def direct_summit(model: Model, state: State) -> float:
    front = state.groups[0]
    if state.race.bunch < 1 or front.size < 2 or not state.race.settled:
        return math.inf
    head = member(state, front, 0)
    outlook = outlook_of(model, head)
    line_m = outlook.next_summit_m
    worth_it = outlook.stakes < _RACING_FOR_THE_STAGE and line_m < model.day.distance_m - _NOT_WITHIN_M
    if not (worth_it and 0.0 < line_m - head.distance_m < _SUMMIT_IN_SIGHT_M):
        return math.inf
    to_line_s = (line_m - head.distance_m) / max(head.speed_mps, 1.0)
    for place in range(front.size):
        if _hunts_summits(state, front, member(state, front, place)):
            _go_for_the_line(state, member(state, front, place), line_m, to_line_s)
    return max(to_line_s - _EARLY_S, 1.0)


@inner_kernel
def direct_intermediate_sprint(model: Model, state: State) -> float:
    race = state.race
    if race.bunch == NOBODY:
        return math.inf
    bunch = state.groups[race.bunch]
    head = member(state, bunch, 0)
    outlook = outlook_of(model, head)
    line_m = outlook.next_sprint_m
    worth_it = bunch.first < SCORING_PLACES and line_m < model.day.distance_m - _NOT_WITHIN_M
    if not (worth_it and race.settled and 0.0 < line_m - head.distance_m < _MOVE_UP_M):
        return math.inf
    to_line_s = (line_m - head.distance_m) / max(head.speed_mps, 1.0)
    for index in state.order[bunch.first : bunch.first + bunch.size]:
        if _hunts_points(state.riders[index]):
            _go_for_the_line(state, state.riders[index], line_m, to_line_s)
    return max(to_line_s - _EARLY_S, 1.0)

"""Intermediate sprints. A break rolls through, and the fast men of the bunch race for what it leaves."""

import math

from peloton.base.kernel import inner_kernel
from peloton.race.engine.codes import NOBODY, Task, Why
from peloton.race.engine.groups import member
from peloton.race.engine.layout import Model, RiderState, State
from peloton.race.engine.orders import assign, commit, is_free
from peloton.race.engine.road import blend, outlook_of

SCORING_PLACES = 15  # as in the Tour de France

# All estimates
_MOVE_UP_M = 5000.0
_LATE_S, _EARLY_S = 7.0, 10.0  # from the line: they keep something for the finish
_NOT_WITHIN_M = 15_000.0  # of the finish, where the stage matters more
_HUNTER_KICK = 1.0
_IN_THE_HUNT = 20  # places
_FRESH_FRAC = 0.5  # of W′


@inner_kernel
def _hunts_points(rider: RiderState) -> bool:
    fast = rider.sprinter and rider.kick > _HUNTER_KICK and not rider.contender
    return fast and rider.task == Task.SIT_IN and rider.w_balance_j > _FRESH_FRAC * rider.w_prime_j


@inner_kernel
def direct_prime(model: Model, state: State) -> float:
    """Orders on top of the standing ones. Returns how soon the directors must look again."""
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
        rider = state.riders[index]
        if not (_hunts_points(rider) and is_free(race, rider)):
            continue
        if to_line_s > blend(_LATE_S, _EARLY_S, rider.timing) or rider.place >= _IN_THE_HUNT:
            assign(race, rider, Task.SIT_IN, Why.TO_TAKE_THE_POINTS, rider.effort)
        elif commit(race, rider, Task.SPRINT, Why.TO_TAKE_THE_POINTS, 2.0 * _EARLY_S):
            rider.until_m = line_m
    return max(to_line_s - _EARLY_S, 1.0)

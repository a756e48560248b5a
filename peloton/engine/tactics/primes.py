"""Points on the road. A break races for summits, and the bunch's fast men for intermediate sprints."""

import math

from peloton.base.kernel import inner_kernel
from peloton.engine.enums import NOBODY, Priority, Reason, Task
from peloton.engine.groups import member
from peloton.engine.orders import assign, commit_until, is_free, is_sheltering
from peloton.engine.params.declaring import along
from peloton.engine.params.tasks import Primes
from peloton.engine.rider import RiderState
from peloton.engine.road import is_decisive, outlook_of
from peloton.engine.state import Group, Model, State

SCORING_PLACES = 15  # as in the Tour de France


@inner_kernel
def _hunts_points(rules: Primes, rider: RiderState) -> bool:
    return (
        rider.hunts_points and is_sheltering(rider) and rider.w_balance_j > rules.fresh_frac * rider.w_prime_j
    )


@inner_kernel
def _hunts_summits(rules: Primes, state: State, group: Group, rider: RiderState) -> bool:
    """The same few go at every summit, while they have the legs."""
    keener = 0
    for place in range(group.count):
        other = member(state, group, place)
        keener += other.escapee and other.jersey_wish > rider.jersey_wish
    fresh = rider.w_balance_j > rules.fresh_frac * rider.w_prime_j
    return (
        rider.escapee
        and fresh
        and not rider.poised
        and keener < min(rules.summit_riders, (group.count + 1) // 2)
    )


@inner_kernel
def _go_for_the_line(rules: Primes, state: State, rider: RiderState, line_m: float, to_line_s: float) -> None:
    race = state.race
    if not is_free(race, rider):
        return
    if to_line_s > along(rules.launch_s, rider.timing) or rider.place >= rules.in_the_hunt_places:
        assign(rider, Priority.POINTS, Task.HUNT_POINTS, Reason.TO_TAKE_THE_POINTS, rider.effort)
    else:
        commit_until(race, rider, Task.SPRINT, Reason.TO_TAKE_THE_POINTS, 2.0 * rules.launch_s.end, line_m)


@inner_kernel
def direct_summit(model: Model, state: State) -> float:
    """Have the keenest of the break sprint for a summit. Returns how soon to look again."""
    rules, front = model.params.primes, state.groups[0]
    if state.race.bunch < 1 or front.count < 2 or not state.race.settled:
        return math.inf
    head = member(state, front, 0)
    outlook = outlook_of(model, head)
    line_m = outlook.next_summit_m
    worth_it = not is_decisive(model, outlook) and line_m < model.day.distance_m - rules.not_within_m
    if not (worth_it and 0.0 < line_m - head.distance_m < rules.summit_in_sight_m):
        return math.inf
    to_line_s = (line_m - head.distance_m) / max(head.speed_mps, 1.0)
    for place in range(front.count):
        if _hunts_summits(rules, state, front, member(state, front, place)):
            _go_for_the_line(rules, state, member(state, front, place), line_m, to_line_s)
    return max(to_line_s - rules.launch_s.end, 1.0)


@inner_kernel
def direct_intermediate_sprint(model: Model, state: State) -> float:
    """Have the fast men of the bunch sprint for points. Returns how soon to look again."""
    race, rules = state.race, model.params.primes
    if race.bunch == NOBODY:
        return math.inf
    bunch = state.groups[race.bunch]
    head = member(state, bunch, 0)
    outlook = outlook_of(model, head)
    line_m = outlook.next_sprint_m
    worth_it = bunch.first < SCORING_PLACES and line_m < model.day.distance_m - rules.not_within_m
    if not (worth_it and race.settled and 0.0 < line_m - head.distance_m < rules.move_up_m):
        return math.inf
    to_line_s = (line_m - head.distance_m) / max(head.speed_mps, 1.0)
    for index in state.order[bunch.first : bunch.first + bunch.count]:
        if _hunts_points(rules, state.riders[index]):
            _go_for_the_line(rules, state, state.riders[index], line_m, to_line_s)
    return max(to_line_s - rules.launch_s.end, 1.0)

"""The cars in the race: where each one drives, who gets a wheel from which, and who goes back for bottles.

Cars move at the directors' looks. One whose place lies behind it waits at the roadside; none ever reverses.
"""

import math

from peloton.base.kernel import inner_kernel
from peloton.engine.enums import NOBODY, Duty, Mishap, Reason, Status, Task
from peloton.engine.groups import member
from peloton.engine.orders import commit, is_free, is_sheltering
from peloton.engine.params.declaring import along
from peloton.engine.params.incidents import Convoy
from peloton.engine.random import Stream, happens
from peloton.engine.rider import RiderState
from peloton.engine.road import cell_at, gale_mps, is_decisive, outlook_of
from peloton.engine.state import Car, Model, State


@inner_kernel
def _last_of(state: State, number: int) -> RiderState:
    return member(state, state.groups[number], state.groups[number].count - 1)


@inner_kernel
def _end_of_the_pack(model: Model, state: State) -> int:
    """The group that the convoy follows: the bunch, or the last of those that hang on right behind it."""
    number = max(state.race.bunch, 0)
    while number + 1 < state.race.groups:
        next_m = member(state, state.groups[number + 1], 0).distance_m
        if _last_of(state, number).distance_m - next_m > model.params.convoy.one_pack_m:
            break
        number += 1
    return number


@inner_kernel
def _group_to_follow(model: Model, state: State, car: Car, pack: int) -> int:
    """A team's first car stays with its leader. The second goes to the break, or to its last rider."""
    race, rules, front, back = state.race, model.params.convoy, 0, state.race.groups - 1
    if car.duty == Duty.TAIL:
        return back
    if car.team != NOBODY:
        team, leader = state.teams[car.team], state.riders[model.teams[car.team].leader]
        front, back = min(team.best_group, back), team.last_group
        if car.duty == Duty.BUNCH:
            back = leader.group if leader.status == Status.RACING else 0
    bunch_s = state.groups[max(race.bunch, 0)].behind_s
    needed_s = (rules.pulled_out_s if car.let_through else rules.move_up_s) * (
        rules.neutral_frac if car.team == NOBODY else 1.0
    )
    car.let_through = car.duty == Duty.BREAK and bunch_s - state.groups[front].behind_s >= needed_s
    if car.let_through:
        return front
    left_behind = car.team != NOBODY and state.groups[back].behind_s - bunch_s > rules.left_behind_s
    return back if left_behind else pack


@inner_kernel
def _drive(model: Model, state: State, car: Car, pack: int) -> None:
    """Toward its place in a line of cars, or toward the rider who has called it."""
    race, rules, number = state.race, model.params.convoy, _group_to_follow(model, state, car, pack)
    last = _last_of(state, number)
    goal_m = (
        last.distance_m
        - rules.first_car_m
        - state.groups[number].cars * (rules.bumpers_m + rules.headway_s * last.speed_mps)
    )
    state.groups[number].cars += 1
    if car.rider != NOBODY:
        goal_m = state.riders[car.rider].distance_m - rules.alongside_m
    tail_m = _last_of(state, pack).distance_m - rules.alongside_m
    if (
        not car.let_through
        and car.distance_m <= tail_m
        and state.groups[max(race.bunch, 0)].count >= rules.fills_the_road_riders
    ):
        goal_m = min(goal_m, tail_m)
    climbing_frac = model.outlook[cell_at(model.day, car.distance_m)].climbing_frac
    top_mps = max(along(rules.hurry_mps, climbing_frac), last.speed_mps + rules.overtaking_mps)
    reach_m = car.distance_m + top_mps * race.look_s if car.distance_m > -math.inf else goal_m
    car.distance_m = max(car.distance_m, min(goal_m, reach_m, model.day.distance_m))
    if car.rider != NOBODY:
        _serve(rules, state, car, state.riders[car.rider], max(reach_m - car.distance_m, 0.0) / top_mps)


@inner_kernel
def _serve(rules: Convoy, state: State, car: Car, rider: RiderState, spare_s: float) -> None:
    """The car got to where it is `spare_s` ago."""
    race, there = state.race, rider.distance_m - car.distance_m < rules.in_reach_m
    if rider.mishap == Mishap.PUNCTURE and rider.stop_s > 0.0:
        if there and rider.task == Task.STOP:
            rider.served_s = min(rider.served_s, race.time_s - spare_s)
        return
    fetching = rider.task == Task.FETCH_BOTTLES and not is_free(race, rider)
    there &= rider.place >= state.groups[rider.group].count - 2 * rules.last_places
    if fetching and there:
        commit(race, rider, Task.CARRY_BOTTLES, Reason.WITH_BOTTLES_FOR_HIS_TEAM, rules.errand_s)
    if there or not fetching:
        car.rider = NOBODY


@inner_kernel
def call_car(model: Model, state: State, index: int) -> None:
    """Send a rider with a puncture the nearest free car behind him, or his own if it is near."""
    rider, best, best_m = state.riders[index], NOBODY, math.inf
    for number in range(len(state.cars)):
        car = state.cars[number]
        behind_m = rider.distance_m - car.distance_m
        busy = car.rider != NOBODY and car.rider != index and state.riders[car.rider].stop_s > 0.0
        cost_m = behind_m + (0.0 if car.team == rider.team else model.params.convoy.own_car_worth_m)
        if car.rider == index:
            car.rider = NOBODY
        if behind_m > 0.0 and not busy and cost_m < best_m:
            best, best_m = number, cost_m
    if best != NOBODY:
        state.cars[best].rider = index


@inner_kernel
def _is_calm(model: Model, state: State) -> bool:
    """Whether the bunch is cruising, with nothing at stake here or just ahead."""
    race, rules = state.race, model.params.convoy
    if (
        race.bunch == NOBODY
        or not race.settled
        or state.groups[race.bunch].count < rules.fills_the_road_riders
    ):
        return False
    head = member(state, state.groups[race.bunch], 0)
    here, soon = (
        outlook_of(model, head),
        model.outlook[cell_at(model.day, head.distance_m + rules.quiet_ahead_m)],
    )
    allowed = rules.feeds_from_m < head.distance_m < model.day.distance_m - rules.feeds_to_go_m
    windy = gale_mps(model, state, here) > model.params.wind.nervous_mps.start
    tense = windy or is_decisive(model, here) or is_decisive(model, soon)
    return allowed and head.effort < rules.quiet_effort and not tense


@inner_kernel
def _send_for_bottles(model: Model, state: State, car: Car) -> None:
    race, rules, team = state.race, model.params.convoy, model.teams[car.team]
    if not happens(race, state.riders[team.leader].bib, Stream.THIRST, rules.thirst_s):
        return
    for index in model.roster[team.first : team.first + team.count]:
        rider = state.riders[index]
        idle = is_sheltering(rider) and is_free(race, rider) and not (rider.captain or rider.poised)
        fresh = rider.group == race.bunch and rider.w_balance_j > rules.errand_fresh_frac * rider.w_prime_j
        if (
            idle
            and fresh
            and commit(race, rider, Task.FETCH_BOTTLES, Reason.TO_FETCH_BOTTLES, rules.errand_s)
        ):
            car.rider = index
            return


@inner_kernel
def drive_convoy(model: Model, state: State) -> None:
    """Move every car, in the order of the convoy, and send helpers back for bottles."""
    race = state.race
    race.calm = _is_calm(model, state)
    for number in range(race.groups):
        state.groups[number].cars = 0
    pack = _end_of_the_pack(model, state)
    for number in range(len(state.cars)):
        car = state.cars[number]
        _drive(model, state, car, pack)
        if race.calm and car.duty == Duty.BUNCH and car.team != NOBODY and car.rider == NOBODY:
            _send_for_bottles(model, state, car)

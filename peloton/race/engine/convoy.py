"""The cars in the race: where each one drives, who gets a wheel from which, and who goes back for bottles.

Cars move at the directors' looks. One whose place lies behind it waits at the roadside; none ever reverses.
"""

import math

from peloton.base.kernel import inner_kernel
from peloton.race.engine.codes import NOBODY, Duty, Stance, Status, Task, Why
from peloton.race.engine.groups import member
from peloton.race.engine.layout import Car, Model, RiderState, State
from peloton.race.engine.luck import Luck, happens
from peloton.race.engine.orders import commit, is_free
from peloton.race.engine.road import blend, cell_at, outlook_of

LONGEST_WAIT_S = 150.0  # by then somebody at the roadside has found him a wheel; an estimate

_MOVE_UP_S, _PULLED_OUT_S = 60.0, 30.0  # the gap that lets team cars into it (UCI convoy guidelines)
_FEEDS_FROM_M, _FEEDS_TO_GO_M = 30_000.0, 20_000.0  # UCI 2.3.027

# All estimates
_NEUTRAL_FRAC = 0.5  # of those gaps, for the neutral car
_LEFT_BEHIND_S = 90.0  # a car stays with a rider who is this far behind the bunch
_FIRST_CAR_M, _BUMPERS_M, _HEADWAY_S = 25.0, 7.0, 0.6
_ALONGSIDE_M, _IN_REACH_M = 6.0, 30.0
_HURRY_MPS, _UPHILL_HURRY_MPS, _OVERTAKING_MPS = 18.0, 11.0, 4.0
_OWN_CAR_WORTH_M = 500.0  # he lets a nearer car go by for his own
_ONE_PACK_M, _FILLS_THE_ROAD = 60.0, 30  # riders
_THIRST_S, _ERRAND_S = 1800.0, 420.0
_LAST_PLACES, _DELIVERED_PLACE = 5, 30


@inner_kernel
def _last_of(state: State, number: int) -> RiderState:
    return member(state, state.groups[number], state.groups[number].size - 1)


@inner_kernel
def _end_of_the_pack(state: State) -> int:
    """The group that the convoy follows: the bunch, or the last of those that hang on right behind it."""
    number = max(state.race.bunch, 0)
    while number + 1 < state.race.groups:
        next_m = member(state, state.groups[number + 1], 0).distance_m
        if _last_of(state, number).distance_m - next_m > _ONE_PACK_M:
            break
        number += 1
    return number


@inner_kernel
def _group_to_follow(model: Model, state: State, car: Car, pack: int) -> int:
    """A team's first car stays with its leader. The second goes to the break, or to its last rider."""
    race, front, back = state.race, 0, state.race.groups - 1
    if car.duty == Duty.TAIL:
        return back
    if car.team != NOBODY:
        squad = model.squads[car.team]
        front, back = back, 0
        for index in model.roster[squad.first : squad.first + squad.size]:
            rider = state.riders[index]
            if rider.status == Status.RACING and (car.duty == Duty.BREAK or index == squad.leader):
                front, back = min(front, rider.group), max(back, rider.group)
    bunch_s = state.groups[max(race.bunch, 0)].behind_s
    needed_s = (_PULLED_OUT_S if car.let_through else _MOVE_UP_S) * (
        _NEUTRAL_FRAC if car.team == NOBODY else 1.0
    )
    car.let_through = car.duty == Duty.BREAK and bunch_s - state.groups[front].behind_s >= needed_s
    if car.let_through:
        return front
    left_behind = car.team != NOBODY and state.groups[back].behind_s - bunch_s > _LEFT_BEHIND_S
    return back if left_behind else pack


@inner_kernel
def _drive(model: Model, state: State, car: Car, pack: int) -> None:
    """Toward its place in a line of cars, or toward the rider who has called it."""
    race, number = state.race, _group_to_follow(model, state, car, pack)
    last = _last_of(state, number)
    goal_m = (
        last.distance_m
        - _FIRST_CAR_M
        - state.groups[number].cars * (_BUMPERS_M + _HEADWAY_S * last.speed_mps)
    )
    state.groups[number].cars += 1
    if car.rider != NOBODY:
        goal_m = state.riders[car.rider].distance_m - _ALONGSIDE_M
    tail_m = _last_of(state, pack).distance_m - _ALONGSIDE_M
    if (
        not car.let_through
        and car.distance_m <= tail_m
        and state.groups[max(race.bunch, 0)].size >= _FILLS_THE_ROAD
    ):
        goal_m = min(goal_m, tail_m)
    climbing_frac = model.outlook[cell_at(model.day, car.distance_m)].climbing_frac
    top_mps = max(blend(_HURRY_MPS, _UPHILL_HURRY_MPS, climbing_frac), last.speed_mps + _OVERTAKING_MPS)
    reach_m = car.distance_m + top_mps * race.look_s if car.distance_m > -math.inf else goal_m
    car.distance_m = max(car.distance_m, min(goal_m, reach_m, model.day.distance_m))
    if car.rider != NOBODY:
        _serve(state, car, state.riders[car.rider], max(reach_m - car.distance_m, 0.0) / top_mps)


@inner_kernel
def _serve(state: State, car: Car, rider: RiderState, spare_s: float) -> None:
    """The car got to where it is `spare_s` ago."""
    race, there = state.race, rider.distance_m - car.distance_m < _IN_REACH_M
    if rider.why == Why.WITH_A_PUNCTURE and rider.stop_s > 0.0:
        if there and rider.task == Task.STOP:
            rider.served_s = min(rider.served_s, race.time_s - spare_s)
        return
    fetching = rider.why == Why.TO_FETCH_BOTTLES and not is_free(race, rider)
    there &= rider.place >= state.groups[rider.group].size - 2 * _LAST_PLACES
    if fetching and there:
        commit(race, rider, Task.SIT_IN, Why.WITH_BOTTLES_FOR_HIS_TEAM, _ERRAND_S)
    if there or not fetching:
        car.rider = NOBODY


@inner_kernel
def call_car(state: State, index: int) -> None:
    """A rider with a puncture gets the nearest car behind him that is free, and his own if it is near."""
    rider, best, best_m = state.riders[index], NOBODY, math.inf
    for number in range(len(state.cars)):
        car = state.cars[number]
        behind_m = rider.distance_m - car.distance_m
        busy = car.rider != NOBODY and car.rider != index and state.riders[car.rider].stop_s > 0.0
        cost_m = behind_m + (0.0 if car.team == rider.team else _OWN_CAR_WORTH_M)
        if car.rider == index:
            car.rider = NOBODY
        if behind_m > 0.0 and not busy and cost_m < best_m:
            best, best_m = number, cost_m
    if best != NOBODY:
        state.cars[best].rider = index


@inner_kernel
def _is_calm(model: Model, state: State) -> bool:
    """Whether the bunch is cruising, with nothing at stake here or just ahead."""
    race = state.race
    if race.bunch == NOBODY or not race.settled or state.groups[race.bunch].size < _FILLS_THE_ROAD:
        return False
    head = member(state, state.groups[race.bunch], 0)
    here, soon = outlook_of(model, head), model.outlook[cell_at(model.day, head.distance_m + 3000.0)]
    allowed = _FEEDS_FROM_M < head.distance_m < model.day.distance_m - _FEEDS_TO_GO_M
    return allowed and head.effort < 1.05 and max(here.stakes, soon.stakes) < 0.15 and here.gale_mps < 2.5


@inner_kernel
def _send_for_bottles(model: Model, state: State, car: Car) -> None:
    race, squad = state.race, model.squads[car.team]
    if not happens(race, state.riders[squad.leader].bib, Luck.THIRST, _THIRST_S):
        return
    for index in model.roster[squad.first : squad.first + squad.size]:
        rider = state.riders[index]
        idle = rider.task == Task.SIT_IN and is_free(race, rider) and not (rider.captain or rider.poised)
        fresh = rider.group == race.bunch and rider.w_balance_j > 0.9 * rider.w_prime_j
        if idle and fresh and commit(race, rider, Task.GO_BACK, Why.TO_FETCH_BOTTLES, _ERRAND_S):
            car.rider = index
            return


@inner_kernel
def run_errand(state: State, rider: RiderState) -> None:
    """His wish: drift to the back of the bunch for bottles, and then ride up its side with them."""
    race, fetching = state.race, rider.why == Why.TO_FETCH_BOTTLES
    rider.stance, rider.wished_place, rider.move_up_frac = Stance.FOLLOW, _DELIVERED_PLACE // 2, 0.6
    if fetching:
        rider.wished_place = state.groups[rider.group].size
        rider.yield_place = rider.wished_place - _LAST_PLACES
    if not race.calm or rider.group != race.bunch or (not fetching and rider.place < _DELIVERED_PLACE):
        rider.until_s = race.time_s


@inner_kernel
def drive_convoy(model: Model, state: State) -> None:
    """`State.cars` is in the order of the convoy."""
    race = state.race
    race.calm = _is_calm(model, state)
    for number in range(race.groups):
        state.groups[number].cars = 0
    pack = _end_of_the_pack(state)
    for number in range(len(state.cars)):
        car = state.cars[number]
        _drive(model, state, car, pack)
        if race.calm and car.duty == Duty.BUNCH and car.team != NOBODY and car.rider == NOBODY:
            _send_for_bottles(model, state, car)

"""A user's orders that stand for a part of the race: mark a rival, wait for a rider, keep the gap.

Each takes a rider over only while the race calls for it. In between, his director runs him.
"""

import math

from peloton.base.kernel import inner_kernel
from peloton.engine.enums import NOBODY, Priority, Status, Task
from peloton.engine.groups import time_behind_s
from peloton.engine.orders import command, is_free
from peloton.engine.params.declaring import along, blend, ramp
from peloton.engine.rider import RiderState
from peloton.engine.riders.columns import read_rider_back
from peloton.engine.riders.pacing import rotation_effort, solo_effort
from peloton.engine.road import outlook_of
from peloton.engine.state import Model, Order, State

_NEW_EFFORT = 0.15


@inner_kernel
def is_standing(order: Order) -> bool:
    """Say whether an order stands, and is not given just once."""
    return order.target != NOBODY or order.keep_gap_s > 0.0


@inner_kernel
def lead_s(model: Model, state: State, rider: RiderState, other: RiderState) -> float:
    """Give a rider's lead on another."""
    return time_behind_s(model, state, other) - time_behind_s(model, state, rider)


@inner_kernel
def _tell(state: State, order: Order, task: Task, effort: float, for_s: float) -> None:
    """A change of task, or much of effort, has the directors look at once."""
    race, rider = state.race, state.riders[order.rider]
    if rider.task != task or abs(effort - rider.effort) > _NEW_EFFORT:
        race.next_look_s = race.time_s
    command(race, rider, order, task, effort, for_s)
    rider.done = False


@inner_kernel
def _mark(model: Model, state: State, order: Order) -> None:
    """Be near the front when he is, and go with every jump of his."""
    race, rules = state.race, model.params.radio
    rider, rival = state.riders[order.rider], state.riders[order.target]
    together = rival.group == rider.group
    rider.poised |= together and rival.place < rules.watched_places
    jumping = rival.task == Task.ATTACK or rival.task == Task.MARK or rival.task == Task.BRIDGE
    near = together or 0.0 < rival.distance_m - rider.distance_m < rules.answers_m
    busy = rider.priority == Priority.USER and not is_free(race, rider)
    busy &= rider.until_s > race.time_s + rules.renew_s or rider.task == Task.MARK
    if jumping and near and not (busy or is_free(race, rival)):
        _tell(state, order, Task.MARK, 0.0, min(rival.until_s - race.time_s, model.params.attacks.mark_s))
        rider.escapee = True


@inner_kernel
def _wait(model: Model, state: State, order: Order) -> None:
    """Soft-pedal until he is there, and then pace him for as long as they are outside the bunch."""
    rules, rider, mate = model.params.radio, state.riders[order.rider], state.riders[order.target]
    waiting = rider.task == Task.SIT_UP and rider.priority == Priority.USER
    behind = mate.group > rider.group and (waiting or lead_s(model, state, rider, mate) > rules.clear_s)
    able = rider.w_balance_j > model.params.dropped.empty_frac * rider.w_prime_j
    if behind:
        near = ramp(rider.distance_m - mate.distance_m, rules.nearly_there_m)
        effort = along(rules.waiting_effort, near * (mate.speed_mps > rider.speed_mps))
        _tell(state, order, Task.SIT_UP, effort, rules.renew_s)
    elif mate.group == rider.group and able and not (mate.in_the_bunch or mate.task == Task.GRUPPETTO):
        on_the_flat = model.params.wishes.pull_factor.start * solo_effort(model, rider)
        uphill = rules.pacing_frac * solo_effort(model, mate)
        effort = blend(on_the_flat, uphill, outlook_of(model, rider).climbing_frac)
        _tell(state, order, Task.CHASE, effort, rules.renew_s)


@inner_kernel
def _keep_the_gap(model: Model, state: State, order: Order) -> None:
    """Ride the leaders' own effort, raised or lowered by what sets the gap right. Chase no smaller gap."""
    rules, chase, rider = model.params.radio, model.params.chase, state.riders[order.rider]
    if not rider.in_the_bunch or rider.done or state.race.riders_ahead == 0 or not state.race.settled:
        return
    over_s = state.groups[state.race.bunch].behind_s - order.keep_gap_s
    pulling = rider.task == Task.SET_TEMPO or rider.task == Task.CHASE
    needed_frac = model.params.work.go_on_frac if pulling else model.params.work.start_frac
    if over_s < -rules.gap_slack_s or rider.w_balance_j < needed_frac * rider.w_prime_j:
        _tell(state, order, Task.SIT_IN, 0.0, rules.renew_s)
        return
    climbing_frac = outlook_of(model, rider).climbing_frac
    closing_frac = min(over_s / rules.gap_within_s, chase.correction_frac.end)
    theirs = max(state.riders[int(state.order[0])].effort, chase.least_effort)
    effort = theirs * math.pow(1.0 + closing_frac, along(chase.power_law_factor, climbing_frac))
    most = rotation_effort(model, rider.strength, state.teams[rider.team].helpers, climbing_frac)
    _tell(state, order, Task.SET_TEMPO, min(effort, most), rules.renew_s)


@inner_kernel
def carry_out(model: Model, state: State, order: Order) -> None:
    """Do what a standing order calls for at this moment, if anything."""
    rider = state.riders[order.rider]
    to_go_m = model.day.distance_m - rider.distance_m
    if model.day.time_trial or to_go_m < model.params.radio.free_m or state.race.halted:
        return
    if order.target == NOBODY:
        if is_free(state.race, rider):
            _keep_the_gap(model, state, order)
    elif state.riders[order.target].status == Status.RACING:
        read_rider_back(state, order.target)
        if order.task == Task.MARK:
            _mark(model, state, order)
        elif is_free(state.race, rider):
            _wait(model, state, order)

"""Orders: from a director at once, or from a user when their trigger fires."""

import math

from peloton.base.kernel import inner_kernel
from peloton.race.engine.codes import Happening, Status, Task, Trigger, Why
from peloton.race.engine.events import emit
from peloton.race.engine.groups import time_behind_s
from peloton.race.engine.layout import Model, Order, RaceState, RiderState, State
from peloton.race.engine.records import Table


@inner_kernel
def is_free(race: RaceState, rider: RiderState) -> bool:
    """Whether his last order has run out."""
    return rider.until_s <= race.time_s or rider.until_m <= rider.distance_m


@inner_kernel
def assign(race: RaceState, rider: RiderState, task: Task, why: Why, effort: float) -> None:
    """An order that stands until the director next speaks. It does not interrupt one that is running."""
    if is_free(race, rider):
        rider.task, rider.why, rider.effort = task, why, effort
        rider.ordered_w, rider.commanded = 0.0, False


@inner_kernel
def commit(race: RaceState, rider: RiderState, task: Task, why: Why, for_s: float) -> bool:
    """An order for a set time, at the rider's own pace. It overrules any but a user's, and a mishap."""
    if rider.stop_s > 0.0 or rider.status != Status.RACING or (rider.commanded and not is_free(race, rider)):
        return False
    rider.task, rider.why, rider.effort, rider.ordered_w, rider.commanded = task, why, 0.0, 0.0, False
    rider.until_s, rider.until_m = race.time_s + for_s, math.inf
    return True


@inner_kernel
def _is_due(model: Model, state: State, order: Order) -> bool:
    rider = state.riders[order.rider]
    if rider.status != Status.RACING or rider.stop_s > 0.0:
        return False
    if order.trigger == Trigger.TIME:
        return state.race.time_s >= order.threshold
    if order.trigger == Trigger.DISTANCE:
        return rider.distance_m >= order.threshold
    return time_behind_s(model, state, rider) >= order.threshold


@inner_kernel
def pass_on_orders(model: Model, state: State, orders: Table[Order]) -> None:
    """Give the users' orders that are due, and have the directors look at once."""
    race = state.race
    for number in range(len(orders)):
        order = orders[number]
        if state.given[number] or not _is_due(model, state, order):
            continue
        state.given[number] = True
        rider = state.riders[order.rider]
        rider.task, rider.why, rider.effort = order.task, Why.ON_ORDERS_FROM_THE_CAR, 0.0
        rider.ordered_w, rider.commanded, rider.done = order.power_w, True, False
        rider.until_s, rider.until_m = race.time_s + order.for_s, order.until_m
        race.next_look_s = race.next_steer_s = race.time_s
        if order.task == Task.ATTACK or order.task == Task.BRIDGE or order.task == Task.SOLO:
            rider.escapee, rider.attacked_s = True, race.time_s
        if order.task == Task.ATTACK and race.event_rows < len(state.events) // 2:
            emit(state, Happening.ATTACK, order.rider, True, time_behind_s(model, state, rider), 0)

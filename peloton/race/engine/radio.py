"""A user's orders, which go out when their triggers fire."""

from peloton.base.kernel import inner_kernel
from peloton.race.engine.attacks import launch_attack
from peloton.race.engine.codes import Status, Task, Trigger, Why
from peloton.race.engine.groups import find_groups, time_behind_s
from peloton.race.engine.layout import Model, Order, State
from peloton.race.engine.records import Table

_POISED_M = 3000.0  # before the place for his attack, a rider moves up and does nothing else; an estimate
_COMPANY = 1.5  # rivals who try to follow, as after a director's attack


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
        if state.given[number] or race.event_rows >= len(state.events) // 4:
            continue
        rider = state.riders[order.rider]
        if not _is_due(model, state, order):
            if order.task == Task.ATTACK and order.trigger == Trigger.DISTANCE:
                rider.poised |= order.threshold - rider.distance_m < _POISED_M
            continue
        state.given[number], rider.poised, rider.until_gap_s = True, False, order.until_gap_s
        rider.task, rider.why, rider.effort = order.task, Why.ON_ORDERS_FROM_THE_CAR, 0.0
        rider.ordered_w, rider.commanded, rider.done = order.power_w, True, False
        rider.until_s, rider.until_m = race.time_s + order.for_s, order.until_m
        race.next_look_s = race.next_steer_s = race.time_s
        if order.task == Task.BRIDGE or order.task == Task.SOLO:
            rider.escapee, rider.attacked_s = True, race.time_s
        elif order.task == Task.ATTACK and not model.day.time_trial:
            why = Why.TO_LEAVE_HIS_RIVALS_BEHIND if race.settled else Why.TO_MAKE_THE_BREAK
            find_groups(state)  # riders may have left the road since the last look
            launch_attack(model, state, state.groups[rider.group], order.rider, why, _COMPANY)

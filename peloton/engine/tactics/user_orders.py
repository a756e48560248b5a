"""A user's orders, which go out when their triggers fire."""

from peloton.base.kernel import inner_kernel
from peloton.engine.enums import Status, Task, Trigger
from peloton.engine.groups import observe_groups, time_behind_s
from peloton.engine.orders import command
from peloton.engine.records import Table
from peloton.engine.riders.columns import read_all_back, read_rider_back
from peloton.engine.state import Model, Order, State
from peloton.engine.tactics.attacks import launch_attack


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
        read_rider_back(state, order.rider)
        if not _is_due(model, state, order):
            if order.task == Task.ATTACK and order.trigger == Trigger.DISTANCE:
                rider.poised |= order.threshold - rider.distance_m < model.params.radio.poised_m
            continue
        read_all_back(state)
        observe_groups(model, state)
        race.packs = 0  # the records are the truth until the look lays them out again
        state.given[number], rider.poised, rider.done = True, False, False
        command(race, rider, order)
        race.next_look_s = race.time_s
        if order.task == Task.BRIDGE or order.task == Task.SOLO:
            rider.escapee, rider.attacked_s = True, race.time_s
        elif order.task == Task.ATTACK and not model.day.time_trial:
            launch_attack(model, state, state.groups[rider.group], order.rider, not race.settled)

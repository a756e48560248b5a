"""A user's orders, which go out when their triggers fire."""

from peloton.base.kernel import inner_kernel
from peloton.engine.enums import NOBODY, Status, Task, Trigger
from peloton.engine.groups import observe_groups, time_behind_s
from peloton.engine.orders import command
from peloton.engine.records import Table
from peloton.engine.riders.columns import read_all_back, read_rider_back
from peloton.engine.state import Model, Order, State
from peloton.engine.tactics.attacks import launch_attack
from peloton.engine.tactics.standing_orders import carry_out, is_standing, lead_s


@inner_kernel
def _is_dropped(model: Model, state: State, order: Order) -> bool:
    """Whether his legs have left the rival behind the bunch, or behind a favourite who has the order."""
    race, rules = state.race, model.params.radio
    rider, rival = state.riders[order.rider], state.riders[order.if_dropped]
    read_rider_back(state, order.if_dropped)
    left = rival.group > rider.group and (rider.contender or rival.group > race.bunch)
    unlucky = race.time_s - rival.mishap_s < rules.sporting_s
    racing = rival.status == Status.RACING
    return racing and left and not unlucky and lead_s(model, state, rider, rival) > rules.clear_s


@inner_kernel
def _has_attacked(model: Model, state: State, order: Order) -> bool:
    """An order that ends with the catch waits until there is a gap to close."""
    rider, rival = state.riders[order.rider], state.riders[order.if_attacks]
    read_rider_back(state, order.if_attacks)
    jumping = rival.task == Task.ATTACK and rival.group == rider.group and order.until_gap_s == 0.0
    away = (
        rival.escapee and lead_s(model, state, rival, rider) > model.params.radio.clear_s + order.until_gap_s
    )
    return rival.status == Status.RACING and (jumping or away)


@inner_kernel
def _is_due(model: Model, state: State, order: Order) -> bool:
    rider = state.riders[order.rider]
    if rider.status != Status.RACING or rider.stop_s > 0.0:
        return False
    if order.if_dropped != NOBODY or order.if_attacks != NOBODY or is_standing(order):
        if rider.distance_m >= order.until_m:
            return False
        if order.if_dropped != NOBODY and not _is_dropped(model, state, order):
            return False
        if order.if_attacks != NOBODY and not _has_attacked(model, state, order):
            return False
    if order.trigger == Trigger.TIME:
        lapsed = is_standing(order) and state.race.time_s >= order.threshold + order.for_s
        return state.race.time_s >= order.threshold and not lapsed
    if order.trigger == Trigger.DISTANCE:
        return rider.distance_m >= order.threshold
    return time_behind_s(model, state, rider) >= order.threshold


@inner_kernel
def pass_on_orders(model: Model, state: State, orders: Table[Order]) -> None:
    """Give the users' orders that are due, and have the directors look at once."""
    race = state.race
    for number in range(len(orders)):
        state.riders[orders[number].rider].poised = False
    for number in range(len(orders)):
        order = orders[number]
        if state.given[number] or race.event_rows >= len(state.events) // 4:
            continue
        rider = state.riders[order.rider]
        read_rider_back(state, order.rider)
        if not _is_due(model, state, order):
            if order.task == Task.ATTACK and order.trigger == Trigger.DISTANCE:
                rider.poised |= 0.0 <= order.threshold - rider.distance_m < model.params.radio.poised_m
            continue
        if is_standing(order):
            carry_out(model, state, order)
            continue
        read_all_back(state)
        observe_groups(model, state)
        race.packs = 0  # the records are the truth until the look lays them out again
        state.given[number], rider.poised, rider.done = True, False, False
        command(race, rider, order, order.task, 0.0, order.for_s)
        race.next_look_s = race.time_s
        if order.task == Task.BRIDGE or order.task == Task.SOLO:
            rider.escapee, rider.attacked_s = True, race.time_s
        elif order.task == Task.ATTACK and not model.day.time_trial:
            launch_attack(model, state, state.groups[rider.group], order.rider, not race.settled)

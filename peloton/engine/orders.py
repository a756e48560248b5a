"""Giving a rider an order, and which order gives way to which.

    mishap > user > move > stoppage > points > finish > pace > routine

The first three run for a set time. The others stand until the directors next look.
"""

import math

import numpy as np

from peloton.base.kernel import inner_kernel
from peloton.engine.enums import Priority, Reason, Stance, Status, Task
from peloton.engine.rider import RiderState
from peloton.engine.state import Order, RaceState

_WEAKEST_FIRST = (
    Priority.ROUTINE,
    Priority.PACE,
    Priority.FINISH,
    Priority.POINTS,
    Priority.STOPPAGE,
    Priority.MOVE,
    Priority.USER,
    Priority.MISHAP,
)
_RANKS = np.array([_WEAKEST_FIRST.index(priority) for priority in Priority])


@inner_kernel
def is_free(race: RaceState, rider: RiderState) -> bool:
    """Say whether his last order with a set time has run out."""
    return rider.until_s <= race.time_s or rider.until_m <= rider.distance_m


@inner_kernel
def is_sheltering(rider: RiderState) -> bool:
    """Say whether his task leaves him in the wheels, with nobody to look after."""
    waiting = (
        rider.task == Task.WAIT_TO_SPRINT or rider.task == Task.HUNT_POINTS or rider.task == Task.MOVE_UP
    )
    return waiting or rider.task == Task.SIT_IN or rider.task == Task.CARRY_BOTTLES


@inner_kernel
def call_up(rider: RiderState, everybody: bool, busy_places: int) -> None:
    """Note whether a rider is seen to at this look. One who sits deep in a group keeps his last order."""
    idle = rider.stance == Stance.FOLLOW and rider.priority == Priority.ROUTINE and rider.place >= busy_places
    rider.due = everybody or not idle


@inner_kernel
def open_to_orders(race: RaceState, rider: RiderState) -> None:
    """Start a look: an order that has run out no longer outranks any."""
    if is_free(race, rider):
        rider.priority = Priority.ROUTINE


@inner_kernel
def _give(rider: RiderState, priority: Priority, task: Task, reason: Reason, effort: float) -> bool:
    if _RANKS[priority.value] < _RANKS[rider.priority]:
        return False
    rider.priority, rider.task, rider.reason = priority, task, reason
    rider.effort, rider.ordered_w, rider.due = effort, 0.0, True
    return True


@inner_kernel
def assign(rider: RiderState, priority: Priority, task: Task, reason: Reason, effort: float) -> None:
    """Give an order that stands until the next look, unless he has a stronger one."""
    _give(rider, priority, task, reason, effort)


@inner_kernel
def commit_until(
    race: RaceState, rider: RiderState, task: Task, reason: Reason, for_s: float, until_m: float
) -> bool:
    """Order a move as `commit` does, but one that also ends at a place."""
    open_to_orders(race, rider)
    if rider.status != Status.RACING or not _give(rider, Priority.MOVE, task, reason, 0.0):
        return False
    rider.until_s, rider.until_m = race.time_s + for_s, until_m
    return True


@inner_kernel
def commit(race: RaceState, rider: RiderState, task: Task, reason: Reason, for_s: float) -> bool:
    """Order a move, at his own pace, for a set time. Returns whether he takes it."""
    return commit_until(race, rider, task, reason, for_s, math.inf)


@inner_kernel
def command(
    race: RaceState, rider: RiderState, order: Order, task: Task, effort: float, for_s: float
) -> None:
    """Give a task that a user's order calls for."""
    open_to_orders(race, rider)
    if _give(rider, Priority.USER, task, Reason.ON_ORDERS_FROM_THE_CAR, effort):
        rider.ordered_w, rider.until_gap_s = order.power_w, order.until_gap_s
        rider.until_s, rider.until_m = race.time_s + for_s, order.until_m


@inner_kernel
def hold_up(rider: RiderState, task: Task, reason: Reason, effort: float) -> None:
    """Take a rider out of his director's hands, until he is released."""
    _give(rider, Priority.MISHAP, task, reason, effort)
    rider.until_s = rider.until_m = math.inf


@inner_kernel
def release(race: RaceState, rider: RiderState) -> None:
    """End his order now."""
    rider.until_s = race.time_s


@inner_kernel
def postpone(rider: RiderState, by_s: float) -> None:
    """Let a user's order run longer, for time in which the race stood still."""
    if rider.priority == Priority.USER:
        rider.until_s += by_s


@inner_kernel
def roll_out(rider: RiderState, effort: float) -> None:
    """Have a rider who is past the line ease off, whatever he was told."""
    rider.task, rider.reason, rider.effort, rider.ordered_w = Task.SIT_IN, Reason.PAST_THE_LINE, effort, 0.0


@inner_kernel
def follow(rider: RiderState, mate: int) -> None:
    """Tell him whose wheel to look for, if anybody's."""
    rider.mate = mate

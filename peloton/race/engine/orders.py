"""A director's orders."""

import math

from peloton.base.kernel import inner_kernel
from peloton.race.engine.codes import Status, Task, Why
from peloton.race.engine.layout import RaceState, RiderState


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

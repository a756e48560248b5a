"""An order from the team car."""

import math
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass

from peloton.base.errors import InputError, require_range
from peloton.engine.enums import Task, Trigger
from peloton.engine.records import Table, table
from peloton.engine.state import Order as OrderRow
from peloton.race.riders.field import Field
from peloton.race.riders.rider import require_choice

_DIRECTORS_OWN = (
    Task.STOP,
    Task.WAIT_TO_SPRINT,
    Task.HUNT_POINTS,
    Task.RIDE_IN_THE_TRAIN,
    Task.FETCH_BOTTLES,
    Task.CARRY_BOTTLES,
    Task.MOVE_UP,
)
TASKS = tuple(task.name.lower() for task in Task if task not in _DIRECTORS_OWN)

_USUAL_S = {"attack": 45.0, "mark": 60.0, "bridge": 120.0, "sprint": 30.0}
_OTHERS_S = 600.0


@dataclass(frozen=True)
class Order:
    """Tell the rider with this bib to take up a task. No director overrules it while it runs.

    It starts at a race time, where he reaches a distance, or when he is so far behind the head of the race;
    with no trigger, at once. It ends after `for_s` or at `until_m`; with neither, after 45 s for an attack
    and ten minutes for most tasks. It also ends once he is within `until_gap_s` of the head of the race.
    Without `power_w` he judges the pace himself.
    """

    bib: int
    task: str
    _: KW_ONLY
    at_s: float | None = None
    at_m: float | None = None
    at_gap_s: float | None = None
    power_w: float | None = None
    for_s: float | None = None
    until_m: float | None = None
    until_gap_s: float | None = None

    def __post_init__(self) -> None:
        require_choice("task", self.task, TASKS)
        if [self.at_s, self.at_m, self.at_gap_s].count(None) < 2:
            raise InputError("an order takes one of at_s, at_m and at_gap_s, not several")
        for name in ("at_s", "at_m", "at_gap_s", "for_s", "until_m", "until_gap_s"):
            require_range(f"an order's {name}", getattr(self, name) or 0, 0, math.inf)
        require_range("an order's power_w", 1 if self.power_w is None else self.power_w, 1, 2700, "W")


def order_table(orders: Sequence[Order], field: Field) -> Table[OrderRow]:
    """The orders as the engine's rows."""
    indices = {rider.bib: index for index, rider in enumerate(field.riders)} if orders else {}
    rows = table(OrderRow, len(orders))
    for number, order in enumerate(orders):
        if order.bib not in indices:
            raise InputError(f"an order names bib {order.bib}, which is not in the field")
        triggers = {
            Trigger.DISTANCE: order.at_m,
            Trigger.GAP: order.at_gap_s,
            Trigger.TIME: order.at_s or 0.0,
        }
        trigger = next(kind for kind, threshold in triggers.items() if threshold is not None)
        usual_s = _USUAL_S.get(order.task, _OTHERS_S) if order.until_m is None else math.inf
        for name, value in {
            "trigger": trigger,
            "threshold": triggers[trigger],
            "rider": indices[order.bib],
            "task": Task[order.task.upper()],
            "power_w": order.power_w or 0.0,
            "for_s": usual_s if order.for_s is None else order.for_s,
            "until_gap_s": order.until_gap_s or 0.0,
            "until_m": math.inf if order.until_m is None else order.until_m,
        }.items():
            rows[name][number] = value
    return rows

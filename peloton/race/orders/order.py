"""An order from the team car."""

import math
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass

from peloton.base.errors import InputError, require_range
from peloton.engine.enums import NOBODY, Task, Trigger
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
ABOUT_RIVALS = ("if_dropped", "if_attacks", "target")  # the terms of an order that hold a bib

_USUAL_S = {"attack": 45.0, "mark": 60.0, "bridge": 120.0, "sprint": 30.0}
_OTHERS_S = 600.0


@dataclass(frozen=True)
class Order:
    """Tell the rider with this bib to take up a task. No director overrules it while it runs.

    It starts at the race time `at_s`, where he reaches `at_m`, or when he is `at_gap_s` behind the head of
    the race; with no trigger, at once. It ends after `for_s` or at `until_m`; with neither, after 45 s for an
    attack and ten minutes for most tasks. It also ends once he is within `until_gap_s` of the head of the
    race. Without `power_w` he judges the pace himself.

    With the bib of a rival in `if_dropped` or `if_attacks`, it also waits for that to happen. With a bib in
    `target`, `mark` goes with every attack of that rider, and `go_back` waits for him and paces him. With
    `keep_gap_s`, `set_tempo` holds the head of the race at that gap. Those three stand until they end, or
    else all day, and take him over only while there is something to do.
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
    if_dropped: int | None = None
    if_attacks: int | None = None
    target: int | None = None
    keep_gap_s: float | None = None

    def __post_init__(self) -> None:
        require_choice("task", self.task, TASKS)
        if [self.at_s, self.at_m, self.at_gap_s].count(None) < 2:
            raise InputError("an order takes one of at_s, at_m and at_gap_s, not several")
        for name in ("at_s", "at_m", "at_gap_s", "for_s", "until_m", "until_gap_s"):
            require_range(f"an order's {name}", getattr(self, name) or 0, 0, math.inf)
        require_range("an order's power_w", 1 if self.power_w is None else self.power_w, 1, 2700, "W")
        if self.bib in self.rivals:
            raise InputError(f"an order to bib {self.bib} cannot be about himself")
        if self.target is not None and self.task not in ("mark", "go_back"):
            raise InputError("only mark and go_back take a target")
        if self.keep_gap_s is not None:
            require_range("the gap to keep", self.keep_gap_s, 10, 7200, "s")
            if self.task != "set_tempo":
                raise InputError("only set_tempo takes a gap to keep")
        timed_from_a_place = self.for_s is not None and (self.at_m, self.at_gap_s) != (None, None)
        if self.is_standing and (self.power_w or self.until_gap_s or timed_from_a_place):
            raise InputError(
                "an order to mark a rival, wait for a rider or keep the gap takes no power, and ends at a "
                "place, or so long after a time"
            )

    @property
    def rivals(self) -> set[int]:
        """The bibs of the other riders whom it is about."""
        return {getattr(self, key) for key in ABOUT_RIVALS} - {None}

    @property
    def has_trigger(self) -> bool:
        """Whether it waits for a time, a place or a gap."""
        return (self.at_s, self.at_m, self.at_gap_s) != (None, None, None)

    @property
    def is_standing(self) -> bool:
        """Whether it holds for a part of the race, and is not given just once."""
        return self.target is not None or self.keep_gap_s is not None


def order_table(orders: Sequence[Order], field: Field) -> Table[OrderRow]:
    """The orders as the engine's rows."""
    indices = {rider.bib: index for index, rider in enumerate(field.riders)} if orders else {}
    rows = table(OrderRow, len(orders))
    for number, order in enumerate(orders):
        if strangers := {order.bib, *order.rivals} - indices.keys():
            raise InputError(f"an order names bib {strangers.pop()}, which is not in the field")
        triggers = {Trigger.DISTANCE: order.at_m, Trigger.GAP: order.at_gap_s, Trigger.TIME: order.at_s or 0}
        trigger = next(kind for kind, threshold in triggers.items() if threshold is not None)
        endless = order.is_standing or order.until_m is not None
        usual_s = math.inf if endless else _USUAL_S.get(order.task, _OTHERS_S)
        for name, value in {
            "trigger": trigger,
            "threshold": triggers[trigger],
            "rider": indices[order.bib],
            "task": Task[order.task.upper()],
            "power_w": order.power_w or 0.0,
            "for_s": usual_s if order.for_s is None else order.for_s,
            "until_gap_s": order.until_gap_s or 0.0,
            "until_m": math.inf if order.until_m is None else order.until_m,
            "keep_gap_s": order.keep_gap_s or 0.0,
            **{key: indices.get(getattr(order, key), NOBODY) for key in ABOUT_RIVALS},
        }.items():
            rows[name][number] = value
    return rows

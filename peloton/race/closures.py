"""Closed roads in a race: where it is stopped, and where it is sent round."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from peloton.base.geodesy import Floats
from peloton.course.course import Course
from peloton.course.diversion import longer
from peloton.race.engine.layout import Halt
from peloton.race.engine.records import Table, table


@dataclass(frozen=True)
class Stoppage:
    """A race that gets to `distance_m` after `from_s` stands `for_s`, or `until_s` if that is sooner."""

    distance_m: float
    for_s: float = math.inf
    from_s: float = 0.0
    until_s: float = math.inf

    def _later(self, by_m: float, by_s: float) -> "Stoppage":
        return Stoppage(self.distance_m + by_m, self.for_s, self.from_s + by_s, self.until_s + by_s)


def halt_table(stoppages: Sequence[Stoppage]) -> Table[Halt]:
    rows = [*sorted(stoppages, key=lambda stoppage: stoppage.distance_m), Stoppage(math.inf)]
    return table(Halt, len(rows), {name: [getattr(row, name) for row in rows] for name in vars(rows[0])})


def with_detours(events: pd.DataFrame, course: Course, lead_time_s: Floats) -> pd.DataFrame:
    """The story, with a line for each time that the head of the race turns off its planned road."""
    told: list[tuple[object, ...]] = [
        (
            lead_time_s[cell],
            one.start_m,
            "detour",
            [],
            f"The race is sent round {one.closure}: {longer(one.extra_m)}",
            True,
        )
        for one in course._diversions
        if lead_time_s[cell := max(round(one.start_m / course._grid.step_m), 0) + 1] > 0
    ]
    if not told:
        return events
    told_too = pd.concat([events, pd.DataFrame(told, columns=events.columns)])
    return told_too.sort_values("time_s", kind="stable", ignore_index=True)

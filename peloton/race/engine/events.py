"""Writing events into the caller's buffer."""

from peloton.base.kernel import inner_kernel
from peloton.race.engine.codes import Happening
from peloton.race.engine.layout import State


@inner_kernel
def emit(state: State, kind: Happening, index: int, opens: bool, gap_s: float, count: int) -> None:
    """Name a rider in an event: in a new one if `opens`, or else in the last.

    What `gap_s` and `count` measure depends on the kind; `race/story.py` words each of them.
    """
    race, rider = state.race, state.riders[index]
    row = state.events[race.event_rows]
    row.time_s, row.distance_m, row.gap_s = race.time_s, rider.distance_m, gap_s
    row.kind, row.why, row.rider, row.count, row.opens = kind, rider.why, index, count, opens
    row.notable = rider.captain
    race.event_rows += 1

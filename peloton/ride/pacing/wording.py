"""A plan's times as a rider reads them, no finer than they are known."""

import datetime

from peloton.base.text import clock, later

_MINUTES_FROM_S, _TENS_FROM_S = 5400.0, 1200.0  # a plan this long is told to the minute, or to ten seconds


def rough(time_s: float, whole_s: float) -> str:
    """A time within a plan that lasts `whole_s`: `5h52` or `0h07` in a long one, and `52:10` in a short."""
    if whole_s >= _MINUTES_FROM_S:
        return "{}h{:02}".format(*divmod(round(time_s / 60), 60))
    step_s = 10 if whole_s >= _TENS_FROM_S else 5
    return clock(step_s * round(time_s / step_s))


def amount(time_s: float) -> str:
    """A gain or a loss of time, without its sign: `40 s`, `2.5 min`, `14 min` or `2h09`."""
    if (time_s := abs(time_s)) >= _MINUTES_FROM_S:
        return rough(time_s, time_s)
    return f"{time_s:.0f} s" if time_s < 100 else f"{round(time_s / 60, 1 if time_s < 600 else 0):g} min"


def signed_amount(time_s: float) -> str:
    """The same, as `+40 s` or `-14 min`."""
    return ("" if round(time_s) == 0 else "-" if time_s < 0 else "+") + amount(time_s)


def time_of_day(start: datetime.time, elapsed_s: float) -> str:
    """`14:05`, to the nearest minute."""
    return f"{later(start, elapsed_s + 30):%H:%M}"


def closing(cut_off_s: float, start: datetime.time | None, whole_s: float) -> str:
    """When a cut-off closes: by the time of day if the start is known, or else by the race clock."""
    return time_of_day(start, cut_off_s) if start else rough(cut_off_s, whole_s)

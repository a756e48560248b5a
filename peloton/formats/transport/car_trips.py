"""Car trips in a CSV file: when each sets off, from where, and to where."""

import datetime
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from peloton.base.arrays import Floats
from peloton.base.errors import InputError
from peloton.formats.common.headings import DEGREES, TIME_UNITS, Column
from peloton.formats.common.table import Table, read_table
from peloton.formats.common.times import parse_clock_s, parse_duration_s, seconds_between
from peloton.formats.tracks.track import position_fault

MAX_TRIPS = 200_000
EARLIEST_S, LATEST_S = -86_400.0, 172_800.0

_ENDS = {"from": ("from", "origin", "start"), "to": ("to", "destination", "dest", "end")}
_AXES = {"lat": ("lat", "latitude"), "lon": ("lon", "longitude", "lng", "long")}
_TIMES = ("depart", "clock")
_COLUMNS = (
    Column("clock", ("clock", "clocktime", "timeofday", "departclock", "departat", "leavesat")),
    Column("depart", ("depart", "departure", "departuretime", "departtime"), TIME_UNITS),
    *(
        Column(
            f"{end}_{axis}",
            tuple(name for one in ends for other in axes for name in (one + other, other + one)),
            DEGREES,
        )
        for end, ends in _ENDS.items()
        for axis, axes in _AXES.items()
    ),
)


@dataclass(frozen=True, eq=False)
class Trips:
    """Car trips, as columns.

    `start` and `end` have a row of latitude and longitude for each. The race starts at 0 s.
    """

    depart_s: Floats
    start: Floats
    end: Floats
    notes: tuple[str, ...] = ()


def read_trips(path: Path, start: datetime.time | None = None) -> Trips:
    """Read a table of car trips: when each leaves, from where and to where. Clock times need the `start`."""
    need = "`depart_s` or `time_of_day`, `from_lat`, `from_lon`, `to_lat` and `to_lon`"
    table = read_table(path, _COLUMNS, lambda keys: len(keys - {*_TIMES}) == 4 < len(keys), need)
    if len(table.rows) > MAX_TRIPS:
        raise InputError(f"{path}: has over {MAX_TRIPS:,} trips; thin them out")
    depart_s = _departures_s(table) if "depart" in table.headings else _clock_times_s(table, start)
    if len(odd := np.flatnonzero((depart_s < EARLIEST_S) | (depart_s > LATEST_S))):
        raise table.error(
            odd[0],
            f"a car sets off at {depart_s[odd[0]]:g} s; count from the start of the race, "
            "and from a day before it to two days after",
        )
    ends = [np.column_stack([table.filled(f"{end}_{axis}") for axis in _AXES]) for end in _ENDS]
    for points in ends:
        if fault := position_fault(*points.T):
            raise table.error(*fault)
    return Trips(depart_s, ends[0], ends[1], tuple(table.notes))


def _clock_times_s(table: Table, start: datetime.time | None) -> Floats:
    if start is None:
        raise table.error(0, "a time of day needs a race to count from; add --course, or give `depart_s`")
    return np.subtract(table.parsed("clock", parse_clock_s), seconds_between(datetime.time(), start))


def _departures_s(table: Table) -> Floats:
    if not any(":" in text for text in table.texts("depart")):
        if table.lacks_unit("depart"):
            table.note_unit("depart", "seconds")
        return table.filled("depart")
    heading = table.headings["depart"].text
    table.notes.append(f"took {heading!r} to count from the start of the race, and not from midnight")
    return np.array(table.parsed("depart", _after_the_start_s))


def _after_the_start_s(text: str) -> float:
    if text.count(":") != 2:
        raise InputError(
            f"{text[:30]!r} is unclear; give seconds after the start, or 1:05:00, "
            "or head the column `time_of_day`"
        )
    return parse_duration_s(text.lstrip("-−")) * (-1 if text[0] in "-−" else 1)

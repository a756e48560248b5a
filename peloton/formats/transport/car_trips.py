"""Car trips in a CSV file: when each sets off, from where, and to where."""

import datetime
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from peloton.base.arrays import Floats
from peloton.base.errors import InputError
from peloton.formats.common.headings import TIME_UNITS, Column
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
            dict.fromkeys(("deg", "degrees"), 1.0),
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
    notes = list(table.notes)
    depart_s = _departures_s(table, notes) if "depart" in table.headings else _clock_times_s(table, start)
    if len(odd := np.flatnonzero((depart_s < EARLIEST_S) | (depart_s > LATEST_S))):
        raise table.error(
            odd[0],
            f"a car sets off at {depart_s[odd[0]]:g} s; count from the start of the race, "
            "and from a day before it to two days after",
        )
    ends = [np.column_stack([_filled(table, f"{end}_{axis}") for axis in _AXES]) for end in _ENDS]
    for points in ends:
        if fault := position_fault(*points.T):
            raise table.error(*fault)
    return Trips(depart_s, ends[0], ends[1], tuple(notes))


def _filled(table: Table, key: str) -> Floats:
    values = table.numbers(key)
    if len(blank := np.flatnonzero(np.isnan(values))):
        raise table.error(blank[0], f"{table.headings[key].text} is blank; fill it in or remove the row")
    return values


def _clock_times_s(table: Table, start: datetime.time | None) -> Floats:
    if start is None:
        raise table.error(0, "a time of day needs a race to count from; add --course, or give `depart_s`")
    depart_s = np.empty(len(table.rows))
    for row, text in enumerate(table.texts("clock")):
        try:
            depart_s[row] = parse_clock_s(text)
        except InputError as error:
            raise table.error(row, str(error)) from None
    return depart_s - seconds_between(datetime.time(), start)


def _departures_s(table: Table, notes: list[str]) -> Floats:
    heading, texts = table.headings["depart"], table.texts("depart")
    if not any(":" in text for text in texts):
        if not heading.unit:
            notes.append(f"took {heading.text!r} to be in seconds, as its heading gives no unit")
        return _filled(table, "depart")
    for row, text in enumerate(texts):
        if text.count(":") != 2:
            raise table.error(
                row,
                f"{text[:30]!r} is unclear; give seconds after the start, or 1:05:00, "
                "or head the column `time_of_day`",
            )
    notes.append(f"took {heading.text!r} to count from the start of the race, and not from midnight")
    depart_s = np.empty(len(texts))
    for row, text in enumerate(texts):
        try:
            depart_s[row] = parse_duration_s(text.lstrip("-−")) * (-1 if text[0] in "-−" else 1)
        except InputError as error:
            raise table.error(row, str(error)) from None
    return depart_s

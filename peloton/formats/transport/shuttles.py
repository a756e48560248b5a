"""Shuttles in a CSV file: a row for each, with its stops, its hours and what it carries."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from peloton.base.arrays import Floats
from peloton.base.errors import InputError, require_range
from peloton.base.text import KMH_PER_MPS
from peloton.formats.common.headings import SPEED_UNITS, TIME_UNITS, Column
from peloton.formats.common.table import Table, read_table
from peloton.formats.common.times import DAY_S, parse_clock_s

CARGOES = ("people", "mail", "goods")
MAX_SHUTTLES, MAX_STOPS, MAX_ROOM = 500, 100, 100_000
USUAL_SPEED_MPS = 25 / KMH_PER_MPS  # a guess, for a bus in town between its stops

_COLUMNS = (
    Column("name", ("name", "shuttle", "line")),
    Column("stops", ("stops", "route")),
    Column("first", ("first", "firstdeparture", "start")),
    Column("last", ("last", "lastdeparture", "end")),
    Column("every", ("every", "headway", "interval"), TIME_UNITS),
    Column("speed", ("speed",), SPEED_UNITS),
    Column("people", ("people", "passengers", "capacity", "seats")),
    Column("mail", ("mail",)),
    Column("goods", ("goods",)),
)


@dataclass(frozen=True)
class Shuttle:
    """A shuttle service.

    It leaves the first of its `stops` at each of `departures_s`, which count from midnight.

    `room` is for each of `CARGOES`. With none for any, it is an ordinary bus.
    """

    name: str
    stops: tuple[str, ...]
    departures_s: tuple[float, ...]
    speed_mps: float = USUAL_SPEED_MPS
    room: tuple[int, ...] = (0, 0, 0)


def read_shuttles(path: Path) -> tuple[list[Shuttle], list[str]]:
    """Read a table of shuttles, with notes on how the file was read."""
    table = read_table(path, _COLUMNS, lambda keys: keys >= {"stops", "first"}, "`stops` and `first`")
    if len(table.rows) > MAX_SHUTTLES:
        raise InputError(f"{path}: has over {MAX_SHUTTLES} shuttles; give so many as a GTFS feed")
    texts = [table.texts(key) for key in ("name", "stops", "first", "last")]
    numbers = [_numbers(table, "every", 60.0), _numbers(table, "speed", 1 / KMH_PER_MPS)]
    rooms = np.array([table.numbers(cargo) for cargo in CARGOES]).T
    shuttles = []
    for row, (name, stops, first, last, every_s, speed_mps) in enumerate(zip(*texts, *numbers, strict=True)):
        try:
            speed_mps = USUAL_SPEED_MPS if np.isnan(speed_mps) else speed_mps
            require_range("the speed", speed_mps * KMH_PER_MPS, 3, 200, "km/h")
            departures_s, room = _departures_s(first, last, every_s), _room(rooms[row].tolist())
            shuttles.append(
                Shuttle(name or f"Shuttle {row + 1}", _stops(stops), departures_s, speed_mps, room)
            )
        except InputError as error:
            raise table.error(row, str(error)) from None
    table.note_unknown("name, stops, first, last, every_min, speed_kmh, people, mail and goods")
    return shuttles, [f"{path}: {note}" for note in table.notes]


def _numbers(table: Table, key: str, usual_unit: float) -> Floats:
    return table.numbers(key) * (usual_unit if table.lacks_unit(key) else 1.0)


def _stops(text: str) -> tuple[str, ...]:
    stops = tuple(stop.strip() for stop in re.split("-?>|→", text))
    if not all(stops) or not 2 <= len(stops) <= MAX_STOPS:
        raise InputError(f"list 2 to {MAX_STOPS} stops as 'Station > Market > km 12', not {text!r:.60}")
    return stops


def _room(stated: list[float]) -> tuple[int, ...]:
    counts = np.nan_to_num(stated).tolist()
    if not any(counts) and not np.isnan(stated).all():
        raise InputError("has room for nothing; remove the row, or leave its room blank for an ordinary bus")
    for cargo, count in zip(CARGOES, counts, strict=True):
        require_range(f"the room for {cargo}", count, 0, MAX_ROOM)
        if count % 1:
            raise InputError(f"the room for {cargo} must be a whole number, not {count:g}")
    return tuple(map(int, counts))


def _departures_s(first: str, last: str, every_s: float) -> tuple[float, ...]:
    first_s, last_s = parse_clock_s(first), parse_clock_s(last or first)
    require_range("a time of day", max(first_s, last_s) / 3600, 0, 2 * DAY_S / 3600, "h")
    if np.isnan(every_s) and first_s == last_s:
        return (first_s,)
    if np.isnan(every_s) or not last:
        raise InputError("give both `last` and `every_min`, or neither for a single run")
    require_range("the time between departures", every_s / 60, 0.5, 1440, "min")
    if last_s < first_s:
        raise InputError(f"`last` ({last}) is before `first` ({first}); write 13:00, or 24:30 after midnight")
    return tuple(np.arange(first_s, last_s + 0.5, every_s).tolist())

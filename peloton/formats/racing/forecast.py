"""A forecast as Open-Meteo saves it, as JSON or CSV, for one place or several."""

import json
import math
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from itertools import groupby, pairwise
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

import numpy as np

from peloton.base.arrays import Floats
from peloton.base.errors import InputError
from peloton.base.text import SPEED_UNITS_MPS
from peloton.formats.common.files import OtherKindError, read_text
from peloton.formats.common.headings import Column, Heading, match_heading
from peloton.formats.common.table import Table, read_table
from peloton.formats.common.times import EARLIEST_DATE_S, read_times

_MOST_BYTES = 10_000_000  # a year at one place takes 0.5 MB
_MOST_TABLES, _MOST_PLACES = 20, 1000
_HOUR_S = 3600.0
_WATER_FRAC = 1 / 7  # of fresh snow, as Open-Meteo reckons
_DEPTHS_MM = {"mm": 1.0, "cm": 10.0, "inch": 25.4, "in": 25.4}
_VALUES = (
    Column("wind_mps", ("windspeed10m",), SPEED_UNITS_MPS),
    Column("wind_from_deg", ("winddirection10m",), {"deg": 1.0, "degrees": 1.0}),
    Column("temperature_c", ("temperature2m",), {"c": 1.0, "f": 1.0}),
    *(Column(key, (key,), _DEPTHS_MM) for key in ("precipitation", "rain", "showers")),
    Column("snowfall", ("snowfall",), {unit: mm * _WATER_FRAC for unit, mm in _DEPTHS_MM.items()}),
)
_FALLING = ("rain", "showers", "snowfall")  # the parts of `precipitation`
_TIME, _ZONE = Column("time", ("time",)), Column("timezone", ("timezone",))
_PLACE = Column("location_id", ("locationid",))
_ABOUT = tuple(
    Column(key, (key.replace("_", ""),), {"m": 1.0})
    for key in ("latitude", "longitude", "elevation", "utc_offset_seconds")
)
_NEED = "time, wind_speed_10m and wind_direction_10m"
_WIND = {"wind_mps", "wind_from_deg"}
_HEADER = re.compile(r'(?im)^(?:.{0,2000}[,;\t|])?[ "]{0,9}(?:time|latitude|current\w{0,20})\b.*')
_ZONED = re.compile(r"(?i):\d\d ?(z|utc|gmt|[+-]\d\d:?\d\d)$")
_NO_SECONDS = re.compile(r"(?<![\d:+-])\d\d?:\d\d(?![\d:])")


@dataclass(frozen=True, eq=False)
class PlaceForecast:
    """The forecast for one place.

    `values` have the keys and units of `Weather`, and `rain_mmph`, the rate up to each time.

    Open-Meteo keeps one offset from UTC for all `times`, even past a change of the clocks; `clock` is what
    people's watches show there. What the file does not say of the place is NaN, and then both are UTC.
    """

    lat_deg: float
    lon_deg: float
    height_m: float
    clock: tzinfo
    times: list[datetime]
    values: dict[str, Floats]


_Written = tuple[list[Any], list[tuple[Heading, Floats]]]  # one table of one place: its times and columns
_Series = tuple[list[datetime], dict[str, Floats]]


def read_forecast(path: Path) -> list[PlaceForecast]:
    """Read an Open-Meteo file, as JSON or CSV: a forecast for each place in it."""
    text = re.sub("\r\n?", "\n", read_text(path, _MOST_BYTES))
    return _from_json(path, text) if text.lstrip().startswith(("{", "[")) else _from_csv(path, text)


def in_steps(place: PlaceForecast, step_s: float) -> PlaceForecast:
    """The same forecast at shorter steps. The wind turns the shorter way, and rain keeps to its hour."""
    from_s = _seconds(place.times)
    to_s, values = np.append(np.arange(from_s[0], from_s[-1], step_s), from_s[-1]), {}
    for key, column in place.values.items():
        if key == "rain_mmph":
            values[key] = column[np.searchsorted(from_s, to_s)]
        elif key == "wind_from_deg":
            values[key] = np.angle(np.interp(to_s, from_s, np.exp(1j * np.radians(column))), deg=True) % 360
        else:
            values[key] = np.interp(to_s, from_s, column)
    times = [datetime.fromtimestamp(time_s, place.times[0].tzinfo) for time_s in to_s.tolist()]
    return replace(place, times=times, values=values)


def _from_json(path: Path, text: str) -> list[PlaceForecast]:
    try:
        document = json.loads(text)
        places = []
        for place in document if isinstance(document, list) else [document]:
            about = {column.key: float(place.get(column.key, math.nan)) for column in _ABOUT}
            tables = [_json_table(place, name) for name in ("hourly", "minutely_15") if name in place]
            places.append(_place(path, about, str(place.get("timezone")), [tables[0], *tables[1:]]))
        return [places[0], *places[1:]]
    except InputError:
        raise
    except (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError) as error:
        raise InputError(f"{path}: is not a whole hourly forecast from Open-Meteo, with {_NEED}") from error


def _json_table(place: dict[str, Any], name: str) -> _Written:
    table, units, columns = place[name], place[f"{name}_units"], []
    for key, values in table.items():
        if heading := match_heading(f"{key} ({units.get(key, '')})", 0, _VALUES):
            factor = heading.column.units[heading.unit] if heading.unit else 1.0
            columns.append((heading, np.array(values, float).reshape(len(table["time"])) * factor))
    return table["time"], columns


def _from_csv(path: Path, text: str) -> list[PlaceForecast]:
    """The file has a table of places, and one each for the present, the quarters, the hours and the days."""
    abouts: dict[str, tuple[dict[str, float], str]] = {}
    tables: dict[str, list[_Written]] = {}
    for table in _csv_tables(path, text):
        numbers = {key: table.numbers(key) for key, heading in table.headings.items() if heading.column.units}
        rows: dict[str, list[int]] = {}
        for row, name in enumerate(_texts(table, _PLACE)):
            rows.setdefault(name, []).append(row)
        if len(tables.keys() | rows.keys()) > _MOST_PLACES:
            raise InputError(f"{path}: has over {_MOST_PLACES:,} places; keep those along the course")
        zones, stamps = _texts(table, _ZONE), _texts(table, _TIME)
        for name, at in rows.items():
            if _TIME.key in table.headings:
                columns = [(table.headings[c.key], numbers[c.key][at]) for c in _VALUES if c.key in numbers]
                tables.setdefault(name, []).append(([stamps[row] for row in at], columns))
            elif name in abouts:
                raise InputError(f"{path}: holds two forecasts; keep one, or save all places in one go")
            else:
                abouts[name] = {key: float(column[at[0]]) for key, column in numbers.items()}, zones[at[0]]
    return [_place(path, *abouts.get(name, ({}, "")), tables.get(name, [])) for name in tables or [""]]


def _csv_tables(path: Path, text: str) -> Iterator[Table]:
    """Those that tell of places or of weather by the clock. One goes on under a repeat of its header."""
    headers = [(found.start(), found[0]) for found in _HEADER.finditer(text)]
    starts = [next(same)[0] for _, same in groupby(headers, lambda header: header[1])]
    if len(starts) > _MOST_TABLES:
        raise InputError(f"{path}: has over {_MOST_TABLES} tables; keep those of one forecast")

    def enough(keys: set[str]) -> bool:
        return any(column.key in keys for column in _VALUES) if _TIME.key in keys else "latitude" in keys

    for start, end in pairwise([*starts, len(text)]):
        with suppress(OtherKindError):
            section = "\n" * text.count("\n", 0, start) + text[start:end]
            yield read_table(path, (*_VALUES, *_ABOUT, _PLACE, _TIME, _ZONE), enough, _NEED, text=section)


def _texts(table: Table, column: Column) -> list[str]:
    return table.texts(column.key) if column.key in table.headings else [""] * len(table.rows)


def _place(path: Path, about: dict[str, float], zone_name: str, tables: list[_Written]) -> PlaceForecast:
    """The table with wind and the longest step sets the times. What it lacks comes from the others."""
    lat_deg, lon_deg, height_m, offset_s = (about.get(column.key, math.nan) for column in _ABOUT)
    offset = timezone(timedelta(seconds=offset_s)) if abs(offset_s) < 86_400 else UTC
    series = [_series(path, table, offset) for table in tables if len(table[0]) > 1]  # one row is the present
    series.sort(key=lambda one: (one[1].keys() >= _WIND, one[0][1] - one[0][0]), reverse=True)
    if not series or not series[0][1].keys() >= _WIND:
        raise InputError(f"{path}: needs hourly {_NEED}; tick them at Open-Meteo and save it again")
    (times, values), *others = series
    for their_times, theirs in others:
        for key in theirs.keys() - values.keys():
            values[key] = _resampled(key, theirs[key], _seconds(their_times), _seconds(times))
    parts = [values.pop(key) for key in _FALLING if key in values]
    if (rain_mmph := values.pop("precipitation", np.sum(parts, axis=0) if parts else None)) is not None:
        values["rain_mmph"] = rain_mmph
    clock: tzinfo = offset
    with suppress(LookupError, OSError, ValueError):  # it names no zone of the tz database
        clock = ZoneInfo(zone_name) if abs(offset_s) < 86_400 else offset
    return PlaceForecast(lat_deg, lon_deg, height_m, clock, times, values)


def _series(path: Path, table: _Written, offset: timezone) -> _Series:
    """One table in the order of time, with what fell in each of its steps as millimetres an hour."""
    times = _moments(path, [str(stamp) for stamp in table[0]], offset)
    order = sorted(range(len(times)), key=times.__getitem__)
    times, values = sorted(times), {}
    if not (steps_s := np.diff(_seconds(times))).all():
        twice = times[steps_s.argmin()]
        raise InputError(f"{path}: {twice:%Y-%m-%d %H:%M} is there twice; save the forecast again")
    for heading, column in table[1]:
        if not heading.unit and heading.column.key in ("wind_mps", "temperature_c"):
            raise InputError(f"{path}: {heading.text!r} has no unit; keep it as Open-Meteo writes it")
        values[heading.column.key] = (column[order] - 32) / 1.8 if heading.unit == "f" else column[order]
    for key in values.keys() & {"precipitation", *_FALLING}:
        values[key] *= _HOUR_S / steps_s.min()
    return times, values


def _resampled(key: str, values: Floats, from_s: Floats, to_s: Floats) -> Floats:
    """A column at other times; NaN where it does not reach. A rate becomes its mean up to each time."""
    if key not in ("precipitation", *_FALLING):
        return np.interp(to_s, from_s, values, left=np.nan, right=np.nan)
    from_s, to_s = (np.append(2 * times_s[0] - times_s[1], times_s) for times_s in (from_s, to_s))
    fallen = np.append(0.0, np.cumsum(np.nan_to_num(values) * np.diff(from_s)))
    rates = np.diff(np.interp(to_s, from_s, fallen)) / np.diff(to_s)
    return np.where(np.isnan(np.interp(to_s[1:], from_s[1:], values, np.nan, np.nan)), np.nan, rates)


def _seconds(times: list[datetime]) -> Floats:
    return np.array([moment.timestamp() for moment in times])


def _moments(path: Path, stamps: list[str], zone: timezone) -> list[datetime]:
    """Open-Meteo writes Unix time or its own clock, whose dates a spreadsheet may have respelled."""

    def error(row: int, _: str) -> InputError:
        how = "2026-07-14T13:00, which leaves no doubt about the day and the month"
        return InputError(f"{path}: the time {stamps[row]!r:.40} must be written as {how}")

    if all(stamp.isdigit() and len(stamp) <= 10 for stamp in stamps):
        return [datetime.fromtimestamp(int(stamp), zone) for stamp in stamps]
    clock_s = read_times([_NO_SECONDS.sub(r"\g<0>:00", stamp, 1) for stamp in stamps], [], error)
    if not (dated := (clock_s > EARLIEST_DATE_S) & (clock_s < 1e10)).all():
        raise error(int(dated.argmin()), "")
    if _ZONED.search(stamps[0]):
        return [datetime.fromtimestamp(time_s, zone) for time_s in clock_s]
    return [datetime.fromtimestamp(time_s, UTC).replace(tzinfo=zone) for time_s in clock_s]

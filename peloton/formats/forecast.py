"""An hourly forecast as Open-Meteo saves it, as JSON or CSV, for one place or several."""

import json
import math
import re
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, timezone
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from peloton.base.errors import InputError
from peloton.base.geodesy import Floats
from peloton.base.wording import SPEED_UNITS_MPS
from peloton.formats.files import read_text
from peloton.formats.headings import Column, Heading, match_heading
from peloton.formats.table import read_table
from peloton.formats.times import EARLIEST_DATE_S, read_times

_MOST_BYTES = 10_000_000  # a year at one place takes 0.5 MB
_INCH = "ch"  # a heading's unit loses a leading "in"
_VALUES = (
    Column("wind_mps", ("windspeed10m",), SPEED_UNITS_MPS),
    Column("wind_from_deg", ("winddirection10m",), {"deg": 1.0, "degrees": 1.0}),
    Column("temperature_c", ("temperature2m",), {"c": 1.0, "f": 1.0}),
    Column("rain_mm", ("precipitation", "rain"), {"mm": 1.0, _INCH: 25.4}),
)
_PLACE = Column("location_id", ("locationid",))
_ABOUT = tuple(
    Column(key, (key.replace("_", ""),), {"m": 1.0})
    for key in ("latitude", "longitude", "elevation", "utc_offset_seconds")
)
_NEED = "time, wind_speed_10m and wind_direction_10m"
_SECTION = re.compile(r'(?im)^(?=(?:.{0,2000}[,;\t])?[ "]{0,9}(?:time|latitude|current\w{0,20})\b)')
_ZONED = re.compile(r"(?i):\d\d ?(z|utc|gmt|[+-]\d\d:?\d\d)$")
_NO_SECONDS = re.compile(r"(?<![\d:+-])\d\d?:\d\d(?![\d:])")


@dataclass(frozen=True, eq=False)
class PlaceForecast:
    """`values` are in SI units, by the keys of `Weather` and `rain_mm`, which fell up to each time.

    What the file does not say of the place is NaN, and then its times are taken as UTC.
    """

    lat_deg: float
    lon_deg: float
    height_m: float
    times: list[datetime]
    values: dict[str, Floats]


def read_forecast(path: Path) -> list[PlaceForecast]:
    text = re.sub("\r\n?", "\n", read_text(path, _MOST_BYTES))
    places = _from_json(path, text) if text.lstrip().startswith(("{", "[")) else _from_csv(path, text)
    for place in places:
        for earlier, later in pairwise(place.times):
            if later <= earlier:
                raise InputError(f"{path}: {later:%Y-%m-%d %H:%M} is there twice; save the forecast again")
    return places


def _from_json(path: Path, text: str) -> list[PlaceForecast]:
    try:
        document = json.loads(text)
        places = []
        for place in document if isinstance(document, list) else [document]:
            hours, units, columns = place["hourly"], place["hourly_units"], []
            for key, values in hours.items():
                if heading := match_heading(f"{key} ({units.get(key, '')})", 0, _VALUES):
                    factor = heading.column.units[heading.unit] if heading.unit else 1.0
                    columns.append((heading, np.array(values, float).reshape(len(hours["time"])) * factor))
            about = {column.key: float(place.get(column.key, math.nan)) for column in _ABOUT}
            places.append(_place(path, about, hours["time"], columns))
        return [places[0], *places[1:]]
    except InputError:
        raise
    except (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError) as error:
        raise InputError(f"{path}: is not a whole hourly forecast from Open-Meteo, with {_NEED}") from error


def _from_csv(path: Path, text: str) -> list[PlaceForecast]:
    """The file has a table of places, and one each for the present, the hours and the days."""
    sections, lines = [], 0
    for section in _SECTION.split(text):
        if re.match(r"(?i).*(latitude|wind_?speed_10m\b)", section):
            sections.append((section, lines))
        lines += section.count("\n")
    about = [pair for pair in sections if "latitude" in pair[0].lower()][:1]
    hourly = max((pair for pair in sections if pair not in about), key=lambda p: len(p[0]), default=(text, 0))
    columns = (*_VALUES, _PLACE, Column("time", ("time",)))
    table = read_table(path, columns, {"time", "wind_mps"}.__le__, _NEED, text="\n" * hourly[1] + hourly[0])
    numbers = [(table.headings[c.key], table.numbers(c.key)) for c in _VALUES if c.key in table.headings]
    times = np.array(table.texts("time"))
    ids = np.array(table.texts(_PLACE.key) if _PLACE.key in table.headings else [""] * len(times))
    known: dict[str, dict[str, float]] = {}
    for section, above in about:
        heads = read_table(
            path, (*_ABOUT, _PLACE), {"latitude"}.__le__, "latitude", text="\n" * above + section
        )
        names = heads.texts(_PLACE.key) if _PLACE.key in heads.headings else [""]
        found = {column.key: heads.numbers(column.key) for column in _ABOUT if column.key in heads.headings}
        known = {name: {key: float(found[key][row]) for key in found} for row, name in enumerate(names)}
    if len(names := list(dict.fromkeys(ids.tolist()))) > 1000:
        raise InputError(f"{path}: has over 1,000 places; keep those along the course")
    return [
        _place(path, known.get(name, {}), times[rows].tolist(), [(h, v[rows]) for h, v in numbers])
        for name in names
        for rows in [ids == name]
    ]


def _place(
    path: Path, about: dict[str, float], stamps: list[Any], columns: list[tuple[Heading, Floats]]
) -> PlaceForecast:
    values: dict[str, Floats] = {}
    for heading, column in sorted(columns, key=lambda pair: pair[0].text, reverse=True):  # precipitation last
        if not heading.unit and heading.column.key in ("wind_mps", "temperature_c"):
            raise InputError(f"{path}: {heading.text!r} has no unit; keep it as Open-Meteo writes it")
        values[heading.column.key] = (column - 32) / 1.8 if heading.unit == "f" else column
    if not values.keys() >= {"wind_mps", "wind_from_deg"} or not stamps:
        raise InputError(f"{path}: needs hourly {_NEED}; tick them at Open-Meteo and save it again")
    lat_deg, lon_deg, height_m, offset_s = (about.get(column.key, math.nan) for column in _ABOUT)
    zone = timezone(timedelta(seconds=offset_s)) if abs(offset_s) < 86_400 else UTC
    times = _moments(path, [str(stamp) for stamp in stamps], zone)
    order = sorted(range(len(times)), key=times.__getitem__)
    in_order = {key: column[order] for key, column in values.items()}
    return PlaceForecast(lat_deg, lon_deg, height_m, sorted(times), in_order)


def _moments(path: Path, stamps: list[str], zone: timezone) -> list[datetime]:
    """Open-Meteo writes Unix time or its own clock, whose dates a spreadsheet may have respelled."""

    def error(row: int, _: str) -> InputError:
        return InputError(f"{path}: the time {stamps[row]!r:.40} must be written as 2026-07-14T13:00")

    if all(stamp.isdigit() and len(stamp) <= 10 for stamp in stamps):
        return [datetime.fromtimestamp(int(stamp), zone) for stamp in stamps]
    clock_s = read_times([_NO_SECONDS.sub(r"\g<0>:00", stamp, 1) for stamp in stamps], [], error)
    if not (dated := (clock_s > EARLIEST_DATE_S) & (clock_s < 1e10)).all():
        raise error(int(dated.argmin()), "")
    if _ZONED.search(stamps[0]):
        return [datetime.fromtimestamp(time_s, zone) for time_s in clock_s]
    return [datetime.fromtimestamp(time_s, UTC).replace(tzinfo=zone) for time_s in clock_s]

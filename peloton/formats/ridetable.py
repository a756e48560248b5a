"""Rides as CSV: a time, and any of position, height, distance, speed, power, heart rate and cadence."""

import numpy as np

from peloton.base.errors import InputError
from peloton.base.geodesy import Floats, steps_m
from peloton.formats.files import File, OtherKindError
from peloton.formats.headings import Column
from peloton.formats.log import Log, Samples, log_of_segments, on_earth
from peloton.formats.numbers import tidy
from peloton.formats.profile import FEET, MILES, PLACE_COLUMNS, no_unit
from peloton.formats.table import Table, read_table
from peloton.formats.times import DAY_S, read_times

_TIME_UNITS = (
    dict.fromkeys(
        ("s", "sec", "secs", "seconds", "utc", "gmt", "local", "hhmmss", "hmmss", "mmss", "epoch"), 1.0
    )
    | dict.fromkeys(("ms", "milliseconds"), 0.001)
    | dict.fromkeys(("min", "mins", "minutes"), 60.0)
    | dict.fromkeys(("h", "hours"), 3600.0)
)
_TIME_NAMES = ("timestamp", "datetime", "time", "elapsedtime", "elapsed", "unixtime", "zeit", "temps", "tijd")
_SPEED_UNITS = {"ms": 1.0, "mps": 1.0, "kmh": 1 / 3.6, "kph": 1 / 3.6, "mph": 0.44704}
_COLUMNS = (
    Column("time", (*_TIME_NAMES, "secs", "seconds", "minutes"), _TIME_UNITS),
    Column("date", ("date", "utcdate", "datum", "day")),
    *PLACE_COLUMNS,
    Column("speed", ("speed", "enhancedspeed", "velocity", "kmh", "kph", "mph"), _SPEED_UNITS),
    Column(
        "power", ("power", "watts", "pwr", "leistung", "puissance"), {"w": 1.0, "watts": 1.0, "watt": 1.0}
    ),
    Column("heart", ("heartrate", "hr", "hrate", "pulse", "herzfrequenz"), {"bpm": 1.0}),
    Column("cadence", ("cadence", "cad", "trittfrequenz"), {"rpm": 1.0}),
    Column("temperature", ("temperature", "temp"), dict.fromkeys(("c", "degc", "f", "degf"), 1.0)),
)
_CHANNELS = {
    "lat": "lat_deg",
    "lon": "lon_deg",
    "height": "height_m",
    "distance": "distance_m",
    "speed": "speed_mps",
    "power": "power_w",
    "heart": "heart_rate_bpm",
    "cadence": "cadence_rpm",
    "temperature": "temperature_c",
}
_NEED = "positions, or a time and a power, distance or speed (such as `time,lat,lon,height_m,power_w`)"
_DISTANCE_UNITS = {"metres": 1.0, "kilometres": 1000.0, "miles": 1609.344, "feet": 0.3048}
_SPREADSHEET_EPOCH_DAYS = 25_569  # 1970, as a spreadsheet counts days
_RIDING_MPS = (1.0, 17.0)


def read_ride_table(path: File) -> Log:
    table = read_table(path, _COLUMNS, _is_enough, _NEED, salvage=True)
    headings, notes = table.headings, list(table.notes)
    samples = {channel: table.numbers(key) for key, channel in _CHANNELS.items() if key in headings}
    if "lat" not in headings and _goes_up_and_down(samples.get("distance_m", np.zeros(1))):
        raise OtherKindError(
            f"{path}: its distances go up and down, as in a list of rides; name one ride's file"
        )
    if headings.keys() & {"time", "date"}:
        samples["time_s"] = _times_s(table, notes)
        notes += ["the column of times is empty"] * bool(np.isnan(samples["time_s"]).all())
    if "temperature" in headings and headings["temperature"].unit.endswith("f"):
        samples["temperature_c"] = (samples["temperature_c"] - 32) / 1.8
    if "speed" in headings and not headings["speed"].unit:
        if not headings.keys() & {"distance", "lat"}:
            raise no_unit(table, "speed", "km/h", "m/s", "mph")
        del samples["speed_mps"]  # it is needed only where nothing else tells the distance
    units = {heading.unit for heading in headings.values()}
    if "distance" in headings and not headings["distance"].unit and np.nansum(samples["distance_m"]):
        units.add(unit := _distance_unit(table, samples))
        samples["distance_m"] *= _DISTANCE_UNITS[unit]
        notes.append(f"took {headings['distance'].text!r} to be in {unit}, as its heading gives no unit")
    if "height" in headings and not headings["height"].unit:
        if units & {*MILES, *FEET, "mph"}:
            raise no_unit(table, "height", "m", "ft")
        notes.append(f"took {headings['height'].text!r} to be in metres, as its heading gives no unit")
    return log_of_segments(path, [samples], notes=notes)


def _is_enough(keys: set[str]) -> bool:
    return keys >= {"lat", "lon"} or bool(
        keys & {"time", "date"} and keys & {"power", "distance", "speed", "heart"}
    )


def _goes_up_and_down(distance: Floats) -> bool:
    steps = np.diff(distance)
    return bool(min((steps < 0).sum(), (steps > 0).sum()) > max(len(steps) / 4, 1))


def _times_s(table: Table, notes: list[str]) -> Floats:
    def texts(key: str) -> list[str]:
        return [text if tidy(text) else "" for text in table.texts(key)] if key in table.headings else []

    dates, times = texts("date"), texts("time")
    if times and not any(":" in text for text in times[:100]):
        return _counted_s(table, notes)
    if dates and times and not any(len(text) > len("12:00:00.000000 PM") for text in times[:100]):
        times = [f"{date} {time}" if time else "" for date, time in zip(dates, times, strict=True)]
    return read_times(times or dates, notes, table.error)


def _counted_s(table: Table, notes: list[str]) -> Floats:
    """Times as plain numbers. Without a unit, their size and their steps tell which it is."""
    heading, time = table.headings["time"], table.numbers("time")
    known = time[~np.isnan(time)]
    if known.size < 2:
        return time
    size, step = np.median(known), np.ptp(known) / (known.size - 1)
    if size > 1e11:
        if step == 0 or not np.any(known % 1e6):
            raise InputError(
                f"{table.path}: a spreadsheet has rounded the times; use the file as it was exported"
            )
        return time / 1000
    if heading.unit or size > 1e8:
        return time
    if 30_000 < size < 70_000 and step < 0.002:
        return (time - _SPREADSHEET_EPOCH_DAYS) * DAY_S
    if not 0.09 < step < 60:
        raise no_unit(table, "time", "s", "ms", "min")
    notes.append(f"took {heading.text!r} to be in seconds, as its heading gives no unit")
    return time


def _distance_unit(table: Table, samples: Samples) -> str:
    """The unit that agrees with the positions or the speeds; or metres, if those make a cyclist's speed."""
    distance = float(np.nanmax(samples["distance_m"]) - np.nanmin(samples["distance_m"]))
    time_s = samples.get("time_s", np.zeros(len(table.rows)))
    lengths_m: list[float] = (
        [np.nansum(samples["speed_mps"][1:] * np.diff(time_s))] if "speed_mps" in samples else []
    )
    if {"lat_deg", "lon_deg"} <= samples.keys():
        placed = on_earth(samples["lat_deg"], samples["lon_deg"])
        step_m = steps_m(samples["lat_deg"][placed], samples["lon_deg"][placed])
        lengths_m.append(step_m[step_m < 100 * step_m.mean()].sum() if step_m.size else 0.0)
    for unit, scale in _DISTANCE_UNITS.items():
        if any(0.8 * length_m < distance * scale < 1.25 * length_m for length_m in lengths_m):
            return unit
    if _RIDING_MPS[0] < distance / max(np.nansum(np.diff(time_s)), 1.0) < _RIDING_MPS[1]:
        return "metres"
    raise no_unit(table, "distance", "km", "m", "mi")

"""Rides as CSV: a time, and any of position, height, distance, speed, power, heart rate and cadence."""

import numpy as np

from peloton.base.arrays import Floats
from peloton.base.geometry import steps_m
from peloton.formats.common.files import File, OtherKindError
from peloton.formats.common.headings import FEET, MILES, SPEED_UNITS, WATTS, Column
from peloton.formats.common.table import Table, read_table
from peloton.formats.tracks.device_log import Log, Samples, log_of_segments, on_earth
from peloton.formats.tracks.profile_csv import PLACE_COLUMNS
from peloton.formats.tracks.sports import split_by_sport
from peloton.formats.tracks.time_column import TIME_COLUMNS, table_times_s

_COLUMNS = (
    *TIME_COLUMNS,
    Column("sport", ("sport", "sporttype", "activitytype")),
    *PLACE_COLUMNS,
    Column("speed", ("speed", "enhancedspeed", "velocity", "kmh", "kph", "mph"), SPEED_UNITS),
    Column("power", ("power", "watts", "pwr", "leistung", "puissance"), WATTS),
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
_DISTANCE_UNITS = {"metres": 1.0, "kilometres": 1000.0, "miles": MILES["miles"], "feet": FEET["feet"]}
_IMPERIAL = {*MILES, *FEET, "mph"}
_HOTTEST_C = 48.0
_RIDING_MPS, _USUAL_MPS = (1.0, 17.0), 7.0


def read_ride_table(path: File) -> Log:
    """Read a ride from a CSV file, with each column in SI units."""
    table = read_table(path, _COLUMNS, _is_enough, _NEED, salvage=True)
    headings, notes = table.headings, table.notes
    samples = {channel: table.numbers(key) for key, channel in _CHANNELS.items() if key in headings}
    if "lat" not in headings and _goes_up_and_down(samples.get("distance_m", np.zeros(1))):
        raise OtherKindError(
            f"{path}: its distances go up and down, as in a list of rides; name one ride's file"
        )
    if headings.keys() & {"time", "date"}:
        samples["time_s"] = table_times_s(table, _seconds_needed(table, samples))
        notes += ["the column of times is empty"] * bool(np.isnan(samples["time_s"]).all())
    if table.lacks_unit("speed"):
        if not headings.keys() & {"distance", "lat"}:
            raise table.no_unit("speed", "km/h", "m/s", "mph")
        del samples["speed_mps"]  # it is needed only where nothing else tells the distance
    units = {heading.unit for heading in headings.values()}
    if table.lacks_unit("distance") and np.nansum(samples["distance_m"]):
        units.add(unit := _distance_unit(table, samples))
        samples["distance_m"] *= _DISTANCE_UNITS[unit]
        table.note_unit("distance", unit)
    if table.lacks_unit("height"):
        if units & _IMPERIAL:
            raise table.no_unit("height", "m", "ft")
        table.note_unit("height", "metres")
    if "temperature" in headings and _is_fahrenheit(headings["temperature"].unit, samples, units):
        samples["temperature_c"] = (samples["temperature_c"] - 32) / 1.8
    segments, sports = split_by_sport(samples, table.texts("sport"))
    return log_of_segments(path, segments, sport=sports, notes=notes)


def _is_enough(keys: set[str]) -> bool:
    return keys >= {"lat", "lon"} or bool(
        keys & {"time", "date"} and keys & {"power", "distance", "speed", "heart"}
    )


def _is_fahrenheit(unit: str, samples: Samples, units: set[str]) -> bool:
    """With no unit, it is if most readings are too hot to ride in, or it stands beside miles or feet."""
    if unit:
        return unit.endswith("f")
    readings = samples["temperature_c"][~np.isnan(samples["temperature_c"])]
    return bool(readings.size and np.median(readings) > (32 if units & _IMPERIAL else _HOTTEST_C))


def _goes_up_and_down(distance: Floats) -> bool:
    """By much of itself, and often. A count that falls to nothing is only a gap in it."""
    steps = np.diff(distance := distance[distance > 0])
    steps = steps[np.abs(steps) > 0.05 * distance.max(initial=0)]
    return bool(min((steps < 0).sum(), (steps > 0).sum()) > max((len(distance) - 1) / 4, 1))


def _seconds_needed(table: Table, samples: Samples) -> float:
    """How long the distance takes at a usual speed; 0 if the table does not tell it."""
    length_m = _by_positions_m(samples)
    if "distance" in table.headings and table.headings["distance"].unit:
        length_m = float(np.nansum(np.diff(samples["distance_m"]).clip(0))) or length_m
    return length_m / _USUAL_MPS


def _by_positions_m(samples: Samples) -> float:
    if not {"lat_deg", "lon_deg"} <= samples.keys():
        return 0.0
    placed = on_earth(samples["lat_deg"], samples["lon_deg"])
    step_m = steps_m(samples["lat_deg"][placed], samples["lon_deg"][placed])
    return float(step_m[step_m < 100 * step_m.mean()].sum()) if step_m.size else 0.0


def _distance_unit(table: Table, samples: Samples) -> str:
    """The unit that agrees with the positions or the speeds; or metres, if those make a cyclist's speed."""
    distance = float(np.nanmax(samples["distance_m"]) - np.nanmin(samples["distance_m"]))
    time_s = samples.get("time_s", np.zeros(len(table.rows)))
    lengths_m: list[float] = (
        [np.nansum(samples["speed_mps"][1:] * np.diff(time_s))] if "speed_mps" in samples else []
    )
    lengths_m.append(_by_positions_m(samples))
    for unit, scale in _DISTANCE_UNITS.items():
        if any(0.8 * length_m < distance * scale < 1.25 * length_m for length_m in lengths_m):
            return unit
    if _RIDING_MPS[0] < distance / max(np.nansum(np.diff(time_s)), 1.0) < _RIDING_MPS[1]:
        return "metres"
    raise table.no_unit("distance", "km", "m", "mi")

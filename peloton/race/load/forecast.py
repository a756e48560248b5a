"""From a forecast for some places and days, to the weather that a race meets hour by hour."""

from datetime import datetime, time
from pathlib import Path

import numpy as np

from peloton.base.arrays import Floats
from peloton.base.errors import InputError
from peloton.base.geometry import apart_m
from peloton.course.course import Course
from peloton.formats.racing.forecast import PlaceForecast, read_forecast
from peloton.physics.air import LAPSE_CPM
from peloton.race.conditions.terrain import Terrain
from peloton.race.conditions.weather import Hourly

_WET_MMPH = 0.2  # which wets a road; an estimate
_SLOW_DAY = 1.3  # times the usual duration
_FAR_M = 100_000.0
_HOUR_S = 3600.0


def forecast_for(
    path: Path, start: datetime | time, course: Course, terrain: Terrain
) -> tuple[Hourly, list[str]]:
    """Read the hours of the race from a forecast, each at the place nearest to it; and give any notes."""
    return forecast_met(path, read_forecast(path), start, course, terrain.to_go_s[0] - terrain.to_go_s[1:])


def forecast_met(
    path: Path, places: list[PlaceForecast], start: datetime | time, course: Course, usual_s: Floats
) -> tuple[Hourly, list[str]]:
    """Do that for a forecast that has been read, and for riders who reach the road's samples at `usual_s`."""
    notes: list[str] = []
    if start.tzinfo is None and str(places[0].clock) in ("GMT", "UTC"):
        notes.append(
            f"{path.name}: its times are GMT, and so the start is taken as {start:%H:%M} GMT; "
            "if that is wrong, give the start with its offset, such as 2026-07-14T13:00:00+02:00"
        )
    start = start_moment(path, start, places[0])
    all_s = np.array([(moment - start).total_seconds() for moment in places[0].times])
    if any(place.times != places[0].times for place in places):
        raise InputError(f"{path}: its places have different hours; save it again")
    if all_s[0] > 0 or all_s[-1] < usual_s[-1]:
        first, last = (f"{moment:%Y-%m-%d %H:%M}" for moment in (places[0].times[0], places[0].times[-1]))
        raise InputError(
            f"{path}: runs from {first} to {last}, and the race needs {usual_s[-1] / _HOUR_S:.1f} hours "
            f"from {start.astimezone(places[0].times[0].tzinfo):%Y-%m-%d %H:%M}; "
            "change the start or the forecast"
        )
    after = int(np.searchsorted(all_s, _SLOW_DAY * usual_s[-1])) + 1
    rows = np.arange(len(all_s))[int(np.searchsorted(all_s, 0, side="right")) - 1 : after]
    away_m = _away_m(places, course, np.minimum(np.searchsorted(usual_s, all_s[rows]), len(usual_s) - 1))
    if away_m.min() > _FAR_M:
        notes.append(f"{path.name}: is for a place {away_m.min() / 1000:,.0f} km from the course")
    nearest = [places[at] for at in away_m.argmin(axis=0)]
    series = {
        key: np.array([place.values[key][row] for place, row in zip(nearest, rows, strict=True)])
        for key in places[0].values
        if all(key in place.values for place in places)
    }
    for values in series.values():
        if (blank := rows[~np.isfinite(values)]).size:
            raise InputError(
                f"{path}: lacks a value for {places[0].times[blank[0]]:%Y-%m-%d %H:%M}; save it again"
            )
    if "temperature_c" in series:
        above_m = np.nan_to_num([place.height_m - course.grid.height_m[0] for place in nearest])
        series["temperature_c"] += LAPSE_CPM * above_m
    rain = tuple((series.pop("rain_mmph", np.zeros(0)).round(3) >= _WET_MMPH).tolist())
    try:
        columns = {key: tuple(values.round(2).tolist()) for key, values in series.items()}
        return Hourly(tuple(all_s[rows].tolist()), rain=rain, **columns), notes
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def start_moment(path: Path, start: datetime | time, place: PlaceForecast) -> datetime:
    """Give a start its date and its zone. One with no offset is on the forecast's own clock."""
    times = place.times
    if isinstance(start, time):
        if times[0].date() != times[-1].date():
            example = datetime.combine(times[0].date(), start).isoformat()
            raise InputError(f"{path}: covers several days, so the start needs its date, as in {example}")
        start = datetime.combine(times[0].date(), start)
    return start if start.tzinfo else start.replace(tzinfo=place.clock)


def _away_m(places: list[PlaceForecast], course: Course, samples: np.ndarray) -> Floats:
    """From each place to each of some samples of the road; 0 where either has no position."""
    road = course.route.road
    lat_deg, lon_deg = road.lat_deg[samples], road.lon_deg[samples]
    return np.nan_to_num([apart_m(place.lat_deg, place.lon_deg, lat_deg, lon_deg) for place in places])

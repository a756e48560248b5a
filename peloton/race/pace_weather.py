"""The weather that a lone rider meets: as it is expected, with nothing left to chance."""

import datetime
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from peloton.base.arrays import Floats
from peloton.base.errors import InputError
from peloton.course.course import Course
from peloton.formats.racing.forecast import PlaceForecast, in_steps, read_forecast
from peloton.race.conditions.weather import Conditions, Hourly, Span, Weather, draw_conditions
from peloton.race.load.forecast import forecast_met, start_moment
from peloton.race.scenario import Scenario
from peloton.ride.model.cells import MILD_C, Air

Moment = datetime.datetime | datetime.time

_SPELL_S = 600.0  # so often, the forecast is looked up for the place that the rider has reached
_START_STEPS_S, _MOST_STEPS = (900, 1800, 3600, 7200), 24


@dataclass(frozen=True, eq=False)
class RiderWeather:
    """What is known of the day on a course. What `given` says overrides the forecast, read from `path`."""

    course: Course
    given: Weather
    start: Moment | None
    path: Path | None
    places: list[PlaceForecast]

    @classmethod
    def of(cls, course: Course, given: Weather, path: Path | None, start: Moment | None) -> "RiderWeather":
        """Read the forecast, if there is one."""
        if path and start is None:
            raise InputError("a forecast needs the time of the start, such as --start 2026-07-14T07:00")
        places = [in_steps(place, _SPELL_S) for place in read_forecast(path)] if path else []
        return cls(course, given, start, path, places)

    @classmethod
    def of_scenario(
        cls, scenario: Scenario, given: Weather, path: Path | None, start: Moment | None
    ) -> "RiderWeather":
        """Fill in what is not given from a scenario. A forecast replaces weather that had none."""
        if scenario.weather.hourly or not path:
            given = given.over(scenario.weather)
        start = start or scenario.start_time
        if isinstance(start, datetime.time) and scenario.date:
            start = datetime.datetime.combine(scenario.date, start)
        if scenario.weather.hourly and (own := scenario.forecast):
            path, start = path or own.path, start and start.replace(tzinfo=start.tzinfo or own.zone)
        return cls.of(scenario.course, given, path, start)

    @property
    def start_time(self) -> datetime.time | None:
        """The time of day at the start."""
        start = self.start.time() if isinstance(self.start, datetime.datetime) else self.start
        return start and start.replace(tzinfo=None)

    @property
    def has_wind(self) -> bool:
        """Whether anything was said of the wind, if only that it is calm."""
        return bool(self.path or self.given.hourly) or self.given.wind_mps is not None

    def air_met(self, clock_s: Floats) -> Air:
        """The weather at each of the road's samples, for a rider who reaches them at these times."""
        return Air(*_expected(self._met(clock_s)[0]).along(clock_s))

    def notes(self, clock_s: Floats) -> list[str]:
        """What had to be supposed about the weather of that ride."""
        weather, notes = self._met(clock_s)
        if weather.wind_mps and weather.wind_from_deg is None and not weather.hourly:
            notes.append("the wind has no direction, so it is taken to be from the north")
        return notes

    def later_starts(self, latest: Moment) -> list["RiderWeather"]:
        """The same day, at each of some starts up to `latest`."""
        if not (self.path and self.start):
            raise InputError("choosing the best start needs a forecast, and the earliest start")
        first = start_moment(self.path, self.start, self.places[0])
        if isinstance(latest, datetime.time):
            latest = datetime.datetime.combine(first.date(), latest)
        window_s = (latest.replace(tzinfo=latest.tzinfo or first.tzinfo) - first).total_seconds()
        if not 0 < window_s <= _MOST_STEPS * _START_STEPS_S[-1]:
            raise InputError("the latest start must be after the earliest, and within two days of it")
        step_s = next(step_s for step_s in _START_STEPS_S if window_s <= _MOST_STEPS * step_s)
        waits_s = [*np.arange(0.0, window_s, step_s).tolist(), window_s]
        first = first.replace(tzinfo=self.start.tzinfo)
        return [replace(self, start=first + datetime.timedelta(seconds=wait_s)) for wait_s in waits_s]

    def _met(self, clock_s: Floats) -> tuple[Weather, list[str]]:
        if not (self.path and self.start):
            return self.given, []
        hourly, notes = forecast_met(self.path, self.places, self.start, self.course, clock_s)
        return replace(self.given, hourly=hourly), notes


def weather_of(air: Air, clock_s: Floats) -> Weather:
    """A race's weather, in which a rider who reaches the road's samples at these times meets this air."""
    times_s = np.append(np.arange(0, clock_s[-1], _SPELL_S / 10), clock_s[-1])
    columns = (tuple(np.ravel(column).tolist()) for column in air.at(np.searchsorted(clock_s, times_s)))
    return Weather(hourly=Hourly(tuple(times_s.tolist()), *columns))


def _expected(weather: Weather) -> Conditions:
    """The weather with nothing left to draw."""
    hourly, from_deg = weather.hourly or Hourly(()), weather.wind_from_deg
    if isinstance(from_deg, tuple):  # clockwise from the first to the second
        from_deg = (sum(from_deg) / 2 + 180 * (from_deg[1] < from_deg[0])) % 360

    def settled(span: Span | None, forecast: tuple[float, ...], usual: float) -> float | None:
        if span is None:
            return None if forecast else usual
        return sum(span) / 2 if isinstance(span, tuple) else span

    expected = replace(
        weather,
        wind_mps=settled(weather.wind_mps, hourly.wind_mps, 0.0),
        wind_from_deg=settled(from_deg, hourly.wind_from_deg, 0.0),
        temperature_c=settled(weather.temperature_c, hourly.temperature_c, MILD_C),
        rain=None if weather.rain is None and hourly.rain else (weather.rain or 0) >= 0.5,
    )
    return draw_conditions(expected, 0, 0.0)

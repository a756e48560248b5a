"""The day's weather: given, drawn from the seed, or following a forecast."""

import datetime
import math
from dataclasses import dataclass, replace
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from peloton.base.arrays import Floats
from peloton.base.errors import InputError, require_range
from peloton.base.text import KMH_PER_MPS, compass_point
from peloton.engine.random import Stream, uniforms
from peloton.physics.air import LAPSE_CPM

# A summer afternoon in western Europe; estimates
_WIND_SCALE_MPS = 4.0  # of a Rayleigh distribution, whose mean is then 3.5 m/s
_SEA_LEVEL_C, _TEMPERATURE_SD_C, _RAIN_COOLS_C = 26.0, 4.5, 7.0
_RAINY_FRAC = 0.08
_WARMEST_DAY, _SWING_C, _USUAL_LAT_DEG = 205, 17.0, 45.0  # from a summer to a winter afternoon, and where


Span = float | tuple[float, float]

_LIMITS = {
    "wind_mps": ("the wind", 0, 30, "m/s"),
    "wind_from_deg": ("the wind's direction", 0, 360, "degrees"),
    "temperature_c": ("the temperature", -20, 50, "°C"),
}


@dataclass(frozen=True)
class Hourly:
    """A forecast on the race clock. `rain` is for the time up to each row. What it does not say is empty."""

    elapsed_s: tuple[float, ...]
    wind_mps: tuple[float, ...] = ()
    wind_from_deg: tuple[float, ...] = ()
    temperature_c: tuple[float, ...] = ()
    rain: tuple[bool, ...] = ()

    def __post_init__(self) -> None:
        for key, (what, low, high, unit) in _LIMITS.items():
            for value in getattr(self, key):
                require_range(f"{what} in the forecast", value, low, high, unit)


@dataclass(frozen=True, kw_only=True)
class Weather:
    """The weather that a scenario asks for.

    Each number may be a pair (low, high), from which every race draws evenly. What is None follows the
    forecast, or else is drawn as for a summer's day.

    Attributes:
        wind_mps: The wind at 10 m above the ground, as forecasts give it.
        wind_from_deg: Where it comes from: 270 is the west. A pair runs clockwise.
        temperature_c: At the start. It falls with height.
        rain: True, false, or a chance from 0 to 1.
        hourly: The forecast of a scenario file.
    """

    wind_mps: Span | None = None
    wind_from_deg: Span | None = None
    temperature_c: Span | None = None
    rain: bool | float | None = None
    hourly: Hourly | None = None

    def __post_init__(self) -> None:
        require_range("the chance of rain", self.rain or 0, 0, 1)
        for key, (what, low, high, unit) in _LIMITS.items():
            ends = np.ravel(getattr(self, key) or 0).tolist()
            for end in ends:
                require_range(what, end, low, high, unit)
            if len(ends) > 2 or (ends != sorted(ends) and key != "wind_from_deg"):
                raise InputError(f"{what} must be one value, or the lowest and the highest, not {ends}")
            if len(ends) == 2:
                object.__setattr__(self, key, tuple(ends))

    def over(self, other: "Weather") -> "Weather":
        """Give the other weather, with all that this one gives in its place."""
        return replace(other, **{key: value for key, value in vars(self).items() if value is not None})


@dataclass(frozen=True)
class Conditions:
    """The weather that a race had at its start. It holds all day, but for what is in `hourly`."""

    wind_mps: float
    wind_from_deg: float
    temperature_c: float
    rain: bool
    hourly: Hourly | None = None

    def __str__(self) -> str:
        point = compass_point(self.wind_from_deg)
        wind = f"wind {self.wind_mps * KMH_PER_MPS:.0f} km/h from the {point}" if self.wind_mps else "calm"
        later = " at the start, then as forecast" if self.hourly else ""
        return f"{self.temperature_c:.0f} °C, {'rain' if self.rain else 'dry'}, {wind}{later}"

    def along(self, elapsed_s: Floats) -> tuple[Floats, Floats, Floats, NDArray[np.bool_]]:
        """Give the wind, its direction, the temperature at the start's height, and rain, at race times."""
        hourly = self.hourly or Hourly(())

        def follow(values: tuple[float, ...] | Floats, steady: float) -> Floats:
            if not len(values):
                return np.full(len(elapsed_s), steady)
            return np.interp(elapsed_s, hourly.elapsed_s, values)

        from_deg = follow(np.unwrap(hourly.wind_from_deg, period=360), self.wind_from_deg)
        from_deg = from_deg % 360 if hourly.wind_from_deg else from_deg
        rain = np.full(len(elapsed_s), self.rain)
        if hourly.rain:
            rain = np.take(hourly.rain, np.searchsorted(hourly.elapsed_s, elapsed_s, "right"), mode="clip")
        wind_mps = follow(hourly.wind_mps, self.wind_mps)
        return wind_mps, from_deg, follow(hourly.temperature_c, self.temperature_c), rain

    def at(self, elapsed_s: float) -> "Conditions":
        """Give the weather at one moment of the race."""
        if self.hourly is None:
            return self
        wind_mps, from_deg, temperature_c, rain = (row.item() for row in self.along(np.array([elapsed_s])))
        return Conditions(round(wind_mps, 1), round(from_deg, 0), round(temperature_c, 1), bool(rain))


def season_c(date: datetime.date | None, lat_deg: float | None) -> float:
    """Give how much warmer than a summer's day it usually is at a date and latitude."""
    if date is None:
        return 0.0
    lat_deg = _USUAL_LAT_DEG if lat_deg is None else lat_deg
    from_summer = (date.timetuple().tm_yday - _WARMEST_DAY) / 365.25 + 0.5 * (lat_deg < 0)
    swing_c = _SWING_C * min(abs(lat_deg) / _USUAL_LAT_DEG, 1.0) ** 2
    return -swing_c * math.sin(math.pi * from_summer) ** 2


def draw_conditions(weather: Weather, seed: int, start_height_m: float, warmer_c: float = 0.0) -> Conditions:
    """Draw one race's weather. Drawn values are rounded, so that giving them again repeats the race.

    `warmer_c` is how much warmer than a summer's day it usually is, and so is negative.
    """
    for_direction, for_heat, for_wind, for_rain = uniforms(seed, np.arange(4), Stream.WEATHER).tolist()
    rain = bool(for_rain < (_RAINY_FRAC if weather.rain is None else weather.rain))
    usual_c = _SEA_LEVEL_C + warmer_c - LAPSE_CPM * start_height_m - _RAIN_COOLS_C * rain
    wind_mps, from_deg, temperature_c = weather.wind_mps, weather.wind_from_deg, weather.temperature_c
    if wind_mps is None:
        wind_mps = round(_WIND_SCALE_MPS * math.sqrt(-math.log(for_wind)), 1)
    if temperature_c is None:
        temperature_c = round(NormalDist(usual_c, _TEMPERATURE_SD_C).inv_cdf(0.01 + 0.98 * for_heat))
    if from_deg is None:
        from_deg = round(360 * for_direction)
    elif isinstance(from_deg, tuple):
        low_deg, high_deg = from_deg
        from_deg = round(_within((low_deg, high_deg + 360 * (high_deg < low_deg)), for_direction)) % 360
    drawn = Conditions(_within(wind_mps, for_wind), float(from_deg), _within(temperature_c, for_heat), rain)
    if weather.hourly is None:
        return drawn
    given = {key: () for key in (*_LIMITS, "rain") if getattr(weather, key) is not None}
    hourly = replace(weather.hourly, **given)
    return replace(replace(drawn, hourly=hourly).at(0.0), hourly=hourly)


def _within(span: Span, chance: float) -> float:
    return round(span[0] + (span[1] - span[0]) * chance, 1) if isinstance(span, tuple) else float(span)

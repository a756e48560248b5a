"""The day's weather: given, or drawn from the seed."""

import math
from dataclasses import astuple, dataclass
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from peloton.base.errors import require_range
from peloton.base.geodesy import Floats
from peloton.base.wording import KMH_PER_MPS
from peloton.physics.air import LAPSE_CPM
from peloton.race.engine.luck import Luck, uniforms

# A summer afternoon in western Europe; estimates
_WIND_SCALE_MPS = 4.0  # of a Rayleigh distribution, whose mean is then 3.5 m/s
_SEA_LEVEL_C, _TEMPERATURE_SD_C, _RAIN_COOLS_C = 26.0, 4.5, 7.0
_RAINY_FRAC = 0.08

_COMPASS = ("north", "north-east", "east", "south-east", "south", "south-west", "west", "north-west")


@dataclass(frozen=True, kw_only=True)
class Weather:
    """What is None is drawn from the race's seed. Wind is at 10 m, and temperature at the start."""

    wind_mps: float | None = None
    wind_from_deg: float | None = None
    temperature_c: float | None = None
    rain: bool | None = None

    def __post_init__(self) -> None:
        require_range("the wind", self.wind_mps or 0, 0, 30, "m/s")
        require_range("the wind's direction", self.wind_from_deg or 0, 0, 360, "degrees")
        require_range("the temperature", self.temperature_c or 0, -20, 50, "°C")


@dataclass(frozen=True)
class Conditions:
    """The weather that a race had."""

    wind_mps: float
    wind_from_deg: float
    temperature_c: float
    rain: bool

    def along(self, elapsed_s: Floats) -> tuple[Floats, Floats, Floats, NDArray[np.bool_]]:
        """Wind, its direction, the temperature at the start's height, and rain, at these race times."""
        wind_mps, from_deg, temperature_c, rain = (np.full(len(elapsed_s), value) for value in astuple(self))
        return wind_mps, from_deg, temperature_c, rain

    def __str__(self) -> str:
        point = _COMPASS[round(self.wind_from_deg / 45) % 8]
        wind = f"wind {self.wind_mps * KMH_PER_MPS:.0f} km/h from the {point}" if self.wind_mps else "calm"
        return f"{self.temperature_c:.0f} °C, {'rain' if self.rain else 'dry'}, {wind}"


def draw_conditions(weather: Weather, seed: int, start_height_m: float) -> Conditions:
    """Drawn values are rounded, so that giving them again repeats the race."""
    for_wind, for_direction, for_heat, for_rain = uniforms(seed, np.arange(4), Luck.WEATHER).tolist()
    rain = for_rain < _RAINY_FRAC if weather.rain is None else weather.rain
    wind_mps = round(_WIND_SCALE_MPS * math.sqrt(-math.log(for_wind)), 1)
    usual_c = _SEA_LEVEL_C - LAPSE_CPM * start_height_m - _RAIN_COOLS_C * rain
    temperature_c = round(NormalDist(usual_c, _TEMPERATURE_SD_C).inv_cdf(0.01 + 0.98 * for_heat))
    return Conditions(
        wind_mps=float(wind_mps if weather.wind_mps is None else weather.wind_mps),
        wind_from_deg=float(
            round(360 * for_direction) if weather.wind_from_deg is None else weather.wind_from_deg
        ),
        temperature_c=float(temperature_c if weather.temperature_c is None else weather.temperature_c),
        rain=rain,
    )

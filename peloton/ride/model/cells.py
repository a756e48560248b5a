"""A road under the day's weather, as a table with a row for each step along it."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from peloton.base.arrays import Floats
from peloton.base.errors import require_range
from peloton.course.road import Road
from peloton.physics import cornering
from peloton.physics.air import cooler_c, usual_density_kgpm3, wind_on_road_mps
from peloton.physics.power import road_npkg
from peloton.physics.surface import CRR_FACTORS, by_surface, rain_crr_factor

MILD_C = 20.0

_STOP_CURVATURE_PM = 3.0  # a stop is braked for as a bend that allows a walking pace


@dataclass(frozen=True, kw_only=True)
class Air:
    """The wind is at 10 m, and the temperature at the start."""

    wind_mps: float = 0.0
    wind_from_deg: float = 0.0
    temperature_c: float = MILD_C
    rain: bool = False

    def __post_init__(self) -> None:
        require_range("the wind", self.wind_mps, 0, 30, "m/s")
        require_range("the wind's direction", self.wind_from_deg, 0, 360, "degrees")
        require_range("the temperature", self.temperature_c, -20, 50, "°C")

    def temperatures_c(self, height_m: Floats) -> Floats:
        return np.asarray(self.temperature_c - cooler_c(height_m))

    def densities_kgpm3(self, height_m: Floats) -> Floats:
        return usual_density_kgpm3(height_m, self.temperatures_c(height_m), self.rain)

    def winds_mps(self, heading_rad: Floats) -> tuple[Floats, Floats]:
        """The headwind and the crosswind that a rider feels on each heading."""
        return wind_on_road_mps(np.array(self.wind_mps), np.radians(self.wind_from_deg), heading_rad)


class Cells(NamedTuple):
    """Cell `i` runs from the road's sample `i` to the next. The speed limit is that at its end."""

    step_m: float
    road_npkg: Floats
    headwind_mps: Floats
    crosswind_mps: Floats
    air_density_kgpm3: Floats
    limit_mps: Floats


def cells_of_road(
    road: Road,
    heading_rad: Floats,
    air: Air,
    crr: float,
    handling: float,
    stops: NDArray[np.intp] | None = None,
) -> Cells:
    """`crr` is that on dry asphalt, and `stops` are the cells at whose end the rider puts a foot down."""
    step_m, surface = float(road.distance_m[1]), road.surface[:-1]
    grade_frac = np.diff(road.height_m) / step_m
    grip_frac = cornering.road_grip_frac(surface, air.rain)
    curvature_pm = road.curvature_pm[1:].copy()
    if stops is not None:
        curvature_pm[stops] = _STOP_CURVATURE_PM
    return Cells(
        step_m,
        road_npkg(grade_frac, crr * by_surface(surface, CRR_FACTORS) * rain_crr_factor(air.rain)),
        *air.winds_mps(heading_rad[:-1]),
        air.densities_kgpm3(road.height_m)[:-1],
        handling * cornering.speed_limits_mps(curvature_pm, grade_frac, grip_frac, step_m),
    )

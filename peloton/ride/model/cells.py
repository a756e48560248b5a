"""A road under the day's weather, as a table with a row for each step along it."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from peloton.base.arrays import Floats, Ints
from peloton.course.road import Road
from peloton.physics import cornering
from peloton.physics.air import cooler_c, usual_density_kgpm3, wind_on_road_mps
from peloton.physics.power import road_npkg
from peloton.physics.surface import CRR_FACTORS, by_surface, rain_crr_factor

MILD_C = 20.0

_STOP_CURVATURE_PM = 3.0  # a stop is braked for as a bend that allows a walking pace


class Air(NamedTuple):
    """The weather on a road: each field is one value, or one for each of the road's samples.

    The wind is at 10 m. The temperature is that at the height of the road's start.
    """

    wind_mps: Floats | float = 0.0
    wind_from_deg: Floats | float = 0.0
    temperature_c: Floats | float = MILD_C
    rain: NDArray[np.bool_] | bool = False

    def at(self, samples: Ints | int) -> "Air":
        """The weather at one of the road's samples, or at each of several."""
        columns = (np.take(column, samples, mode="clip") for column in self)
        return Air(*(column if column.ndim else column.item() for column in columns))

    def temperatures_c(self, height_m: Floats) -> Floats:
        """The temperature at each of the road's heights."""
        return np.asarray(self.temperature_c - cooler_c(height_m))

    def densities_kgpm3(self, height_m: Floats) -> Floats:
        """The air's density at each of them."""
        return usual_density_kgpm3(height_m, self.temperatures_c(height_m), self.rain)

    def winds_mps(self, heading_rad: Floats) -> tuple[Floats, Floats]:
        """The headwind and the crosswind that a rider feels on each of its headings."""
        return wind_on_road_mps(np.asarray(self.wind_mps), np.radians(self.wind_from_deg), heading_rad)

    def with_wind_added(self, north_mps: float, east_mps: float) -> "Air":
        """This weather with more wind, at 10 m, from the north and from the east."""
        wind_mps = self._wind_mps + complex(north_mps, east_mps)
        return self._replace(wind_mps=np.abs(wind_mps), wind_from_deg=np.angle(wind_mps, deg=True) % 360)

    def mean_wind(self, time_s: Floats) -> tuple[float, float]:
        """The mean wind and where it comes from, for a rider who spends these times at the samples."""
        wind_mps = np.average(np.broadcast_to(self._wind_mps, time_s.shape), weights=time_s)
        return float(abs(wind_mps)), float(np.angle(wind_mps, deg=True) % 360)

    @property
    def _wind_mps(self) -> NDArray[np.complex128]:
        return np.asarray(self.wind_mps * np.exp(1j * np.radians(self.wind_from_deg)))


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
    step_m = float(road.distance_m[1])
    grade_frac = np.diff(road.height_m) / step_m
    grip_frac = cornering.road_grip_frac(road.surface, air.rain)[:-1]
    crr_factor = by_surface(road.surface, CRR_FACTORS) * rain_crr_factor(air.rain)
    headwind_mps, crosswind_mps = air.winds_mps(heading_rad)
    curvature_pm = road.curvature_pm[1:].copy()
    if stops is not None:
        curvature_pm[stops] = _STOP_CURVATURE_PM
    return Cells(
        step_m,
        road_npkg(grade_frac, crr * crr_factor[:-1]),
        headwind_mps[:-1],
        crosswind_mps[:-1],
        air.densities_kgpm3(road.height_m)[:-1],
        handling * cornering.speed_limits_mps(curvature_pm, grade_frac, grip_frac, step_m),
    )

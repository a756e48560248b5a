"""The air that a rider meets: its density, and the wind at his height."""

import numpy as np
from numpy.typing import ArrayLike

from peloton.base.arrays import Floats
from peloton.base.kernel import inner_kernel
from peloton.physics.power import Values

LAPSE_CPM = 0.0065  # the fall in temperature for each metre climbed, International Standard Atmosphere
WIND_SHARE = 0.5  # of the wind at 10 m, left at 1 m: a logarithmic profile over crops (Wieringa 1992)

_DRY_HUMIDITY_FRAC, _WET_HUMIDITY_FRAC = 0.5, 0.95  # estimates
_DRY_AIR_JPKGK = 287.058
_VAPOUR_JPKGK = 461.5
_ZERO_C_K = 273.15


def air_density_kgpm3(height_m: Floats, temperature_c: Floats, humidity_frac: Floats | float) -> Floats:
    """Moist air as an ideal gas, at the standard atmosphere's pressure; vapour after Tetens (1930)."""
    pressure_pa = 101_325.0 * (1.0 - 2.25577e-5 * height_m) ** 5.256
    vapour_pa = humidity_frac * 610.78 * np.exp(17.27 * temperature_c / (temperature_c + 237.3))
    moles = (pressure_pa - vapour_pa) / _DRY_AIR_JPKGK + vapour_pa / _VAPOUR_JPKGK
    return np.asarray(moles / (temperature_c + _ZERO_C_K))


def usual_density_kgpm3(height_m: Floats, temperature_c: Floats, rain: ArrayLike = False) -> Floats:
    """That density at the usual humidity of a dry day, or of a wet one."""
    return air_density_kgpm3(height_m, temperature_c, np.where(rain, _WET_HUMIDITY_FRAC, _DRY_HUMIDITY_FRAC))


def cooler_c(height_m: Floats) -> Floats:
    """How much cooler it is at each height than at the first."""
    return np.asarray(LAPSE_CPM * (height_m - height_m[0]))


def felt_wind_mps(wind_mps: Floats, from_rad: Floats) -> tuple[Floats, Floats]:
    """What blows from the north and from the east at a rider's height, of a wind at 10 m."""
    return WIND_SHARE * wind_mps * np.cos(from_rad), WIND_SHARE * wind_mps * np.sin(from_rad)


@inner_kernel
def head_and_cross_mps(
    north_mps: Values, east_mps: Values, north: Values, east: Values
) -> tuple[Values, Values]:
    """That wind as a headwind and a crosswind from the left, on a road that points `north` and `east`."""
    return north_mps * north + east_mps * east, north_mps * east - east_mps * north


def wind_on_road_mps(wind_mps: Floats, from_rad: Floats, heading_rad: Floats) -> tuple[Floats, Floats]:
    """The headwind, and the crosswind from the rider's left, of a wind at 10 m. Angles are bearings."""
    return head_and_cross_mps(*felt_wind_mps(wind_mps, from_rad), np.cos(heading_rad), np.sin(heading_rad))

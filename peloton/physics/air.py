"""The air that a rider meets: its density, and the wind at his height."""

import numpy as np

from peloton.base.arrays import Floats

DRY_HUMIDITY_FRAC, WET_HUMIDITY_FRAC = 0.5, 0.95  # estimates
LAPSE_CPM = 0.0065  # the fall in temperature for each metre climbed, International Standard Atmosphere
WIND_SHARE = 0.5  # of the wind at 10 m, left at 1 m: a logarithmic profile over crops (Wieringa 1992)

_DRY_AIR_JPKGK = 287.058
_VAPOUR_JPKGK = 461.5
_ZERO_C_K = 273.15


def air_density_kgpm3(height_m: Floats, temperature_c: Floats, humidity_frac: Floats | float) -> Floats:
    """Moist air as an ideal gas, at the standard atmosphere's pressure; vapour after Tetens (1930)."""
    pressure_pa = 101_325.0 * (1.0 - 2.25577e-5 * height_m) ** 5.256
    vapour_pa = humidity_frac * 610.78 * np.exp(17.27 * temperature_c / (temperature_c + 237.3))
    moles = (pressure_pa - vapour_pa) / _DRY_AIR_JPKGK + vapour_pa / _VAPOUR_JPKGK
    return np.asarray(moles / (temperature_c + _ZERO_C_K))


def wind_on_road_mps(wind_mps: Floats, from_rad: Floats, heading_rad: Floats) -> tuple[Floats, Floats]:
    """The headwind, and the crosswind from the rider's left, of a wind at 10 m. Angles are bearings."""
    felt_mps = WIND_SHARE * wind_mps
    return felt_mps * np.cos(from_rad - heading_rad), -felt_mps * np.sin(from_rad - heading_rad)

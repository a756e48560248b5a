"""What is supposed about an amateur where nothing was measured. All are estimates."""

import numpy as np
from numpy.typing import ArrayLike

from peloton.base.arrays import Floats
from peloton.base.errors import InputError, require_range
from peloton.formats.racing.rider_file import Athlete, Position

USUAL_MASS_KG = 83.0  # with the bicycle

# On the hoods and drops (Barry et al. 2015); it grows as the root of mass
_ROAD_CDA_M2, _CDA_AT_KG = 0.33, 80.0
_TRIAL_FRAC = 0.76  # of the road position's
_W_PRIME_JPW, _PEAK_CPS = 72.0, 3.8  # a club rider has 260 W, 18 kJ and 1,000 W
# Past half an hour, power falls with the logarithm of the time (the form of Puchowicz et al. 2020):
# by 5.5% of CP at one hour, and by 18% at five.
_LONG_S, _FALL_FRAC = 1800.0, 0.08


def require_mass(total_mass_kg: float) -> None:
    """Refuse a mass that no rider and bicycle have."""
    require_range("the mass", total_mass_kg, 32, 207, "kg with the bicycle")


def require_position(position: str) -> None:
    """Refuse any position but `road` and `tt`."""
    if position not in ("road", "tt"):
        raise InputError(f"the position must be road or tt, not {position!r}")


def holdable_w(cp_w: ArrayLike, w_prime_j: ArrayLike, time_s: ArrayLike) -> Floats:
    """The most power that can be held for two minutes or longer."""
    left_frac = 1 - _FALL_FRAC * np.log(np.maximum(np.divide(time_s, _LONG_S), 1))
    return np.asarray(np.multiply(cp_w, left_frac) + np.divide(w_prime_j, time_s))


def usual_cda_m2(total_mass_kg: float, position: Position) -> float:
    """The drag area of a usual amateur of this mass."""
    return float(
        _ROAD_CDA_M2 * (total_mass_kg / _CDA_AT_KG) ** 0.5 * (_TRIAL_FRAC if position == "tt" else 1.0)
    )


def usual_w_prime_j(cp_w: float) -> float:
    """The W′ of a usual amateur with this CP."""
    return min(max(_W_PRIME_JPW * cp_w, 8000.0), 26_000.0)


def usual_peak_w(cp_w: float) -> float:
    """The peak power of a usual amateur with this CP."""
    return min(_PEAK_CPS * cp_w, 600 + 2 * cp_w)


def cda_in_m2(athlete: Athlete, position: Position) -> float:
    """A rider's drag area in a position. One that the file lacks is worked out from the other."""
    if position == "tt":
        return athlete.tt_cda_m2 or max((athlete.cda_m2 or 0) * _TRIAL_FRAC, 0.15)
    return athlete.cda_m2 or min((athlete.tt_cda_m2 or 0) / _TRIAL_FRAC, 0.7)


def supposed_athlete(ftp_w: float, total_mass_kg: float, position: Position) -> Athlete:
    """A usual amateur whose best hour is at `ftp_w`."""
    require_range("the FTP", ftp_w, 40, 550, "W")
    require_mass(total_mass_kg)
    cp_w = ftp_w
    for _ in range(4):
        cp_w *= ftp_w / float(holdable_w(cp_w, usual_w_prime_j(cp_w), 3600.0))
    cda_m2 = round(usual_cda_m2(total_mass_kg, position), 3)
    return Athlete(
        total_mass_kg=total_mass_kg,
        cp_w=cp_w,
        w_prime_j=usual_w_prime_j(cp_w),
        peak_w=usual_peak_w(cp_w),
        cda_m2=cda_m2 if position == "road" else None,
        tt_cda_m2=cda_m2 if position == "tt" else None,
    )

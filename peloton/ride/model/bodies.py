"""What is supposed about an amateur where nothing was measured. All are estimates."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from peloton.base.arrays import Floats
from peloton.base.errors import InputError, require_range
from peloton.formats.racing.rider_file import USUAL_CRR, Athlete, Position

USUAL_MASS_KG = 83.0  # with the bicycle

# On the hoods and drops (Barry et al. 2015); it grows as the root of mass
_ROAD_CDA_M2, _CDA_AT_KG = 0.33, 80.0
_TRIAL_FRAC = 0.76  # of the road position's
_W_PRIME_JPW, _PEAK_CPS = 72.0, 3.8  # a club rider has 260 W, 18 kJ and 1,000 W
# Past half an hour, power falls with the logarithm of the time (the form of Puchowicz et al. 2020):
# by 5.5% of CP at one hour, and by 18% at five.
_LONG_S, _FALL_FRAC = 1800.0, 0.08

# One standard deviation, as a share of the number: for one that the rider typed, and for a usual value
_TYPED_SD_FRACS = {"cp_w": 0.03, "w_prime_j": 0.2, "cda_m2": 0.04, "crr": 0.15, "mass_frac": 0.02}
_GUESSED_SD_FRACS = {"w_prime_j": 0.3, "cda_m2": 0.1, "crr": 0.2}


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


def best_hour_w(athlete: Athlete) -> float:
    """A rider's FTP: the most power that can be held for an hour."""
    return float(holdable_w(athlete.cp_w, athlete.w_prime_j, 3600.0))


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


def cda_key(position: Position) -> str:
    """The name that a rider file has for the drag area in a position."""
    return "tt_cda_m2" if position == "tt" else "cda_m2"


def sd_frac(athlete: Athlete, key: str) -> float:
    """How unsure one of a rider's numbers is: its standard deviation, as a share of it."""
    value, kind = getattr(athlete, key), key.removeprefix("tt_")
    if value is None:
        return _GUESSED_SD_FRACS[kind]
    return float(athlete.uncertainty[key] / value) if key in athlete.uncertainty else _TYPED_SD_FRACS[kind]


def equipped(
    athlete: Athlete, position: Position, cda_m2: float | Mapping[float, float] | None, crr: float | None
) -> Athlete:
    """A rider with another drag area in a position, or on other tyres. What is None stays as it is.

    The drag area may be given for several angles of yaw in degrees, of which 0 must be one.
    """
    changes: dict[str, Any] = {} if crr is None else {"crr": crr}
    if cda_m2 is not None:
        by_yaw = cda_m2 if isinstance(cda_m2, Mapping) else {0.0: cda_m2}
        if 0 not in by_yaw:
            raise InputError("a CdA that depends on yaw needs its value at 0°")
        require_range("the CdA", by_yaw[0], 0.15, 0.7, "m²")
        changes[cda_key(position)] = by_yaw[0]
        if len(by_yaw) > 1:
            changes["yaw_factors"] = tuple(
                (yaw_deg, by_yaw[yaw_deg] / by_yaw[0]) for yaw_deg in sorted(by_yaw)
            )
    for doubts in ("uncertainty", "warnings"):
        changes[doubts] = {
            key: doubt for key, doubt in getattr(athlete, doubts).items() if key not in changes
        }
    return replace(athlete, **changes)


def supposed_athlete(ftp_w: float, total_mass_kg: float, position: Position = "road") -> Athlete:
    """Make up a usual amateur from the two numbers that every rider knows.

    Args:
        ftp_w: The best power for an hour.
        total_mass_kg: Rider, bicycle, clothes and bottles.
        position: `"road"`, or `"tt"` for a time-trial position.
    """
    require_range("the FTP", ftp_w, 40, 550, "W")
    require_mass(total_mass_kg)
    require_position(position)
    cp_w = ftp_w
    for _ in range(4):
        cp_w *= ftp_w / float(holdable_w(cp_w, usual_w_prime_j(cp_w), 3600.0))
    cda_m2, w_prime_j = round(usual_cda_m2(total_mass_kg, position), 3), usual_w_prime_j(cp_w)
    guesses = {"w_prime_j": w_prime_j, cda_key(position): cda_m2, "crr": USUAL_CRR}
    return Athlete(
        total_mass_kg=total_mass_kg,
        cp_w=cp_w,
        w_prime_j=w_prime_j,
        peak_w=usual_peak_w(cp_w),
        cda_m2=cda_m2 if position == "road" else None,
        tt_cda_m2=cda_m2 if position == "tt" else None,
        uncertainty={
            key: _GUESSED_SD_FRACS[key.removeprefix("tt_")] * value for key, value in guesses.items()
        },
        warnings={cda_key(position): "CdA is a usual value for your mass, and not your own"},
    )

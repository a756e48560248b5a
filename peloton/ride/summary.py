"""What a ride's power came to: measured, or else estimated from the physics."""

from dataclasses import dataclass
from inspect import unwrap

import numpy as np

from peloton.base.arrays import Floats, smooth
from peloton.course.climbs import Climb, find_climbs
from peloton.formats.racing.rider_file import USUAL_CRR, Athlete
from peloton.physics import power
from peloton.ride.fit.best_efforts import (
    DURATIONS_S,
    CriticalPower,
    balance_j,
    best_window,
    fit_critical_power,
)
from peloton.ride.fit.part import Part, start_temperature_c
from peloton.ride.model.bodies import cda_in_m2, usual_cda_m2
from peloton.ride.model.cells import Air
from peloton.ride.ride import Ride

_NORMALISING_S = 30
_SPEED_SIGMA_S, _POWER_SIGMA_S = 3.0, 3.0
_SHORTEST_ESTIMATE_S = 60  # speed and heights are too noisy to tell a sprint
_MOST_ESTIMATE_WPKG = 10.0
_LEAST_ESTIMATE_M = 1000.0


@dataclass(frozen=True, eq=False)
class PowerSummary:
    """A ride's power in figures.

    `power_w` and `w_balance_j` have a value for each second, pauses included.

    There is a balance if a rider was given or the ride itself suggests a CP.
    """

    estimated: bool
    power_w: Floats
    mean_w: float
    normalised_w: float | None
    curve_w: dict[int, float]
    cp_w: float | None
    w_prime_j: float | None
    w_balance_j: Floats | None


def summarise_power(ride: Ride, athlete: Athlete | None, total_mass_kg: float) -> PowerSummary | None:
    """Sum up a ride's power, estimating it where there was no meter.

    None for another sport, or if power was not measured and there are no times or heights to tell it.
    """
    if ride.not_cycling:
        return None
    if ride.has_power:
        power_w, counted = np.nan_to_num(ride.seconds.power_w), ride.seconds.metered
    elif ride.moving_s and ride.ascent_m is not None and (ride.distance_m or 0) > _LEAST_ESTIMATE_M:
        power_w, counted = _estimated_w(ride, athlete, total_mass_kg), ride.seconds.moving
    else:
        return None
    shortest_s = 1 if ride.has_power else _SHORTEST_ESTIMATE_S
    curve_w = {
        each: best_window(power_w, each)[1] for each in DURATIONS_S if shortest_s <= each <= len(power_w)
    }
    critical: Athlete | CriticalPower | None = athlete
    if athlete is None and ride.has_power:
        critical = fit_critical_power([Part.of(ride, None, None)])
    return PowerSummary(
        estimated=not ride.has_power,
        power_w=power_w,
        mean_w=float(power_w[counted].mean()),
        normalised_w=normalised_w(power_w[counted]),
        curve_w=curve_w,
        cp_w=critical.cp_w if critical else None,
        w_prime_j=critical.w_prime_j if critical else None,
        w_balance_j=balance_j(power_w, critical.cp_w, critical.w_prime_j)[1:] if critical else None,
    )


def normalised_w(power_w: Floats) -> float | None:
    """Normalised power: the fourth root of the mean fourth power of 30 s means (Allen and Coggan)."""
    if len(power_w) < _NORMALISING_S:
        return None
    rolling_w = np.convolve(power_w, np.ones(_NORMALISING_S) / _NORMALISING_S, "valid")
    return float(np.mean(rolling_w**4) ** 0.25)


def _estimated_w(ride: Ride, athlete: Athlete | None, mass_kg: float) -> Floats:
    """What the speed took, alone and in calm air. Whatever would be negative was braking."""
    assert ride.road is not None
    seconds, road = ride.seconds, ride.road
    cda_m2, crr = (
        (cda_in_m2(athlete, "road"), athlete.crr) if athlete else (usual_cda_m2(mass_kg, "road"), USUAL_CRR)
    )
    speed_mps = np.maximum(smooth(seconds.speed_mps, _SPEED_SIGMA_S), 0)
    density_kgpm3, grade_frac = (
        np.interp(seconds.middle_m, road.distance_m, column)
        for column in (
            Air(temperature_c=start_temperature_c(ride)).densities_kgpm3(road.height_m),
            np.gradient(road.height_m, road.distance_m),
        )
    )
    load = power.Load(mass_kg, unwrap(power.drag_kgpm)(density_kgpm3, cda_m2, 1.0), 0.0, 0.0)
    force_n = unwrap(power.air_n)(load, speed_mps) + unwrap(power.bearings_n)(speed_mps)
    force_n += mass_kg * power.road_npkg(grade_frac, np.full_like(grade_frac, crr))
    force_n += (mass_kg + power.WHEEL_INERTIA_KG) * np.gradient(speed_mps)
    power_w = smooth(force_n * speed_mps / power.CHAIN_EFFICIENCY, _POWER_SIGMA_S)
    return np.asarray(np.clip(power_w, 0, _MOST_ESTIMATE_WPKG * mass_kg) * seconds.moving)


def ridden_climbs(ride: Ride, summary: PowerSummary | None) -> list[tuple[Climb, float | None, float | None]]:
    """Each climb with its moving time and mean power."""
    climbs: list[tuple[Climb, float | None, float | None]] = []
    for climb in find_climbs(ride.road) if ride.road else ():
        time_s = power_w = None
        if ride.elapsed_s:
            start, stop = np.searchsorted(ride.seconds.distance_m, [climb.start_m, climb.end_m])
            moving = ride.seconds.moving[start:stop]
            time_s = float(moving.sum())
            power_w = float(summary.power_w[start:stop][moving].mean()) if summary and time_s else None
        climbs.append((climb, time_s, power_w))
    return climbs

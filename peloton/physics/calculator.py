"""Steady riding on a steady road: the speed for a power or the power for a speed, and where it goes."""

from dataclasses import dataclass

from peloton.base.errors import InputError, require_range
from peloton.base.text import KMH_PER_MPS
from peloton.physics import power


@dataclass(frozen=True)
class Balance:
    """The parts add up to `power_w`. A negative part helps."""

    speed_mps: float
    power_w: float
    air_w: float
    gravity_w: float
    rolling_w: float
    bearings_w: float
    chain_w: float
    brake_w: float


def steady_balance(
    *,
    power_w: float | None,
    speed_mps: float | None,
    grade_frac: float,
    headwind_mps: float,
    mass_kg: float,
    cda_m2: float,
    crr: float,
    air_density_kgpm3: float,
    efficiency: float,
) -> Balance:
    """Solve for whichever of power and speed is None. A speed below that of coasting takes the brakes."""
    require_range("the grade", 100 * grade_frac, -50, 50, "%")
    require_range("the headwind", headwind_mps, -40, 40, "m/s")
    require_range("the mass", mass_kg, 15, 400, "kg")
    require_range("the CdA", cda_m2, 0.05, 2, "m²")
    require_range("the Crr", crr, 0, 0.2)
    require_range("the air density", air_density_kgpm3, 0.4, 1.7, "kg/m³")
    require_range("the efficiency", efficiency, 0.5, 1)
    drag_kgpm = power.drag_kgpm(air_density_kgpm3, cda_m2, 1.0)
    load = power.Load(mass_kg, drag_kgpm, headwind_mps, mass_kg * power.road_npkg(grade_frac, crr))
    if power_w is not None and speed_mps is None:
        require_range("the power", power_w, 0, 3000, "W")
        speed_mps, brake_w = power.steady_speed_mps(load, efficiency * power_w), 0.0
    elif speed_mps is not None and power_w is None:
        require_range("the speed", speed_mps * KMH_PER_MPS, 0, 200, "km/h")
        drive_w = power.drive_needed_w(load, speed_mps, speed_mps, 1.0)
        power_w, brake_w = max(drive_w, 0.0) / efficiency, max(-drive_w, 0.0)
    else:
        raise InputError("give either a power (--power) or a speed (--speed)")
    gravity_n = mass_kg * power.road_npkg(grade_frac, 0.0)
    return Balance(
        speed_mps=speed_mps,
        power_w=power_w,
        air_w=power.air_n(load, speed_mps) * speed_mps,
        gravity_w=gravity_n * speed_mps,
        rolling_w=(load.road_n - gravity_n) * speed_mps,
        bearings_w=power.bearings_n(speed_mps) * speed_mps,
        chain_w=(1 - efficiency) * power_w,
        brake_w=brake_w,
    )

"""Looking up the road, and the pace that an effort means on it."""

import numpy as np

from peloton.base.kernel import inner_kernel
from peloton.race.engine.layout import Day, Model, Outlook, RiderState


@inner_kernel
def cell_at(day: Day, distance_m: float) -> int:
    """The index into the road's tables. All that lies before the start or past the finish is one cell."""
    return int(np.uint32(max(min(distance_m, day.distance_m + 1.0) * day.cells_pm + 1.0, 0.0)))


@inner_kernel
def outlook_of(model: Model, rider: RiderState) -> Outlook:
    return model.outlook[cell_at(model.day, rider.distance_m)]


@inner_kernel
def ramp(value: float, at_zero: float, at_one: float) -> float:
    """0 at one value, 1 at the other, straight between them and level beyond."""
    return min(max((value - at_zero) * (1.0 / (at_one - at_zero)), 0.0), 1.0)


@inner_kernel
def blend(at_zero: float, at_one: float, share: float) -> float:
    return at_zero + (at_one - at_zero) * share


@inner_kernel
def unit_power_w(day: Day, outlook: Outlook, rider: RiderState) -> float:
    """What this rider needs, in the wind, to keep level with the fresh median rider at his CP."""
    size = blend(rider.road_cda_m2 / day.cda_m2, rider.mass_kg / day.mass_kg, outlook.climbing_frac)
    return day.cp_w * size * outlook.air_frac

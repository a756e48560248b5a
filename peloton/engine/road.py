"""Looking up the road."""

import numpy as np

from peloton.base.kernel import inner_kernel
from peloton.engine.rider import RiderState
from peloton.engine.state import Day, Model, Outlook


@inner_kernel
def cell_at(day: Day, distance_m: float) -> int:
    """Find the row of the road's tables. All that lies before the start or past the finish is one cell."""
    return int(np.uint32(max(min(distance_m, day.distance_m + 1.0) * day.cells_pm + 1.0, 0.0)))


@inner_kernel
def felt_cell(day: Day, distance_m: float, speed_mps: float, dt_s: float) -> int:
    """Find the cell in the middle of a step that starts here."""
    return cell_at(day, distance_m + 0.5 * speed_mps * dt_s)


@inner_kernel
def outlook_of(model: Model, rider: RiderState) -> Outlook:
    """Give the road book's page for where a rider is."""
    return model.outlook[cell_at(model.day, rider.distance_m)]

"""Looking up the road and the weather."""

import numpy as np

from peloton.base.kernel import inner_kernel
from peloton.engine.rider import RiderState
from peloton.engine.state import SKY_EVERY_S, Day, Model, Outlook, Sky, State
from peloton.physics.air import head_and_cross_mps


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


@inner_kernel
def sky_now(model: Model, state: State) -> Sky:
    """Give the weather of this minute."""
    return model.sky[min(int(state.race.time_s * (1.0 / SKY_EVERY_S)), len(model.sky) - 1)]


@inner_kernel
def winds_mps(sky: Sky, north: float, east: float) -> tuple[float, float]:
    """Give the headwind, and the crosswind from the left, on a road that points this way."""
    return head_and_cross_mps(sky.north_mps, sky.east_mps, north, east)


@inner_kernel
def gale_mps(model: Model, state: State, outlook: Outlook) -> float:
    """Give the crosswind over the next kilometres."""
    return abs(winds_mps(sky_now(model, state), outlook.open_north, outlook.open_east)[1])


@inner_kernel
def is_windy(model: Model, state: State, outlook: Outlook) -> bool:
    """Say whether that crosswind can split a bunch."""
    return gale_mps(model, state, outlook) > model.params.wind.gale_mps


@inner_kernel
def is_decisive(model: Model, outlook: Outlook) -> bool:
    """Say whether this is a rise, or a cobbled sector, that is raced and not just ridden over."""
    return outlook.stakes > model.params.situation.decisive_stakes


@inner_kernel
def is_steep(model: Model, outlook: Outlook) -> bool:
    """Say whether weight counts for more here than shelter."""
    return outlook.climbing_frac > model.params.situation.steep_frac

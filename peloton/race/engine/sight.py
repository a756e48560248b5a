"""What a rider sees: the nearest wheel in each lane ahead, the shelter they give, and room beside him.

Riders are visited from front to back, and `State.lanes` holds the last one seen in each lane. That is the
field of view, and it needs no search.
"""

import numpy as np

from peloton.base.kernel import inner_kernel
from peloton.physics.drafting import wake_saving
from peloton.race.engine.codes import NOBODY
from peloton.race.engine.groups import rider_at
from peloton.race.engine.layout import LANE_M, MIDDLE_LANE, Cell, Model, RiderState, State

SIGHT_M = 30.0  # how far ahead he looks for a way through

_MOST_YAW_TAN = 1.0
_LEAST_AIRSPEED_MPS = 1.0  # in slower air there is no wake to speak of
_FLANK_M = 6.0  # a rider in the next lane shelters him from within this far ahead
_CUT_IN_S = 1.0  # room for the difference in speed, when changing lane


@inner_kernel
def ahead_in(state: State, lane: int) -> int:
    return int(state.lanes[np.uint32(MIDDLE_LANE + lane)])


@inner_kernel
def yaw_tan(rider: RiderState, cell: Cell) -> float:
    """The tangent of the angle of the apparent wind, positive from the left."""
    airspeed_mps = max(rider.speed_mps + cell.headwind_mps, _LEAST_AIRSPEED_MPS)
    return min(max(cell.crosswind_mps / airspeed_mps, -_MOST_YAW_TAN), _MOST_YAW_TAN)


@inner_kernel
def exposure_in(model: Model, state: State, rider: RiderState, lane: int, yaw: float) -> float:
    """The share of his drag that he would feel in a lane: the best wake, less a little for each flank."""
    best, flanked = 0.0, 1.0
    for side in range(-1, 2):
        index = ahead_in(state, lane + side)
        if index != NOBODY:
            other = rider_at(state, index)
            ahead_m, saving = other.distance_m - rider.distance_m, 1.0 - other.exposure
            best = max(best, wake_saving(ahead_m, side * LANE_M, yaw, saving))
            if side != 0 and ahead_m < _FLANK_M:
                flanked *= 1.0 - model.tuning.flank_saving * saving * max(
                    min(1.0 + 4.0 * side * yaw, 1.0), 0.0
                )
    return (1.0 - best) * flanked


@inner_kernel
def room_ahead_m(state: State, rider: RiderState, lane: int) -> float:
    """The open road in a lane, as it will be in a couple of seconds."""
    index = ahead_in(state, lane)
    if index == NOBODY:
        return SIGHT_M
    other = rider_at(state, index)
    return min(other.distance_m - rider.distance_m + 2.0 * (other.speed_mps - rider.speed_mps), SIGHT_M)


@inner_kernel
def fits_in(state: State, position: int, lane: int, clearance_m: float) -> bool:
    """Whether the rider at this position of the race order can move into a lane and touch nobody."""
    rider, index = rider_at(state, state.order[position]), ahead_in(state, lane)
    if index != NOBODY:
        other = rider_at(state, index)
        closing_m = _CUT_IN_S * max(rider.speed_mps - other.speed_mps, 0.0)
        if other.distance_m - rider.distance_m < clearance_m + closing_m:
            return False
    for behind in state.order[position + 1 : state.race.on_road]:
        other = rider_at(state, behind)
        gap_m = rider.distance_m - other.distance_m
        needed_m = clearance_m + _CUT_IN_S * max(other.speed_mps - rider.speed_mps, 0.0)
        if other.lane == lane:
            return bool(gap_m >= needed_m)
        if gap_m > 3.0 * needed_m:
            break
    return True

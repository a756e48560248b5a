"""What a rider sees: the nearest wheel in each lane ahead, the shelter they give, and room beside him.

Riders are visited from front to back, and `State.lanes` holds the last one seen in each lane. That is the
field of view, and it needs no search.
"""

import numpy as np

from peloton.base.kernel import inner_kernel
from peloton.engine.enums import NOBODY, Aim, Stance
from peloton.engine.groups import rider_at
from peloton.engine.params.declaring import ramp
from peloton.engine.params.riding import Sight
from peloton.engine.rider import RiderState
from peloton.engine.road import winds_mps
from peloton.engine.state import LANE_M, MIDDLE_LANE, Cell, Sky, State
from peloton.physics.drafting import wake_saving


@inner_kernel
def ahead_in(state: State, lane: int) -> int:
    """Find the nearest rider ahead in a lane, or NOBODY."""
    return int(state.lanes[np.uint32(MIDDLE_LANE + lane)])


@inner_kernel
def is_easing(rider: RiderState) -> bool:
    """Say whether he rides a lower pace of his own, so that nobody follows him."""
    return rider.stance == Stance.EASE or rider.stance == Stance.STOP


@inner_kernel
def is_with_the_group(rider: RiderState) -> bool:
    """Say whether he rides the group's pace, as a follower or a worker."""
    return rider.stance == Stance.FOLLOW or rider.stance == Stance.WORK


@inner_kernel
def is_steady(rider: RiderState) -> bool:
    """Say whether he is setting a pace or holding a wheel, and so neither gaining places nor losing them."""
    return rider.aim == Aim.HOLD or rider.aim == Aim.LEAD


@inner_kernel
def yaw_tan(rules: Sight, rider: RiderState, cell: Cell, sky: Sky) -> float:
    """Give the tangent of the angle of the apparent wind, positive from the left."""
    headwind_mps, crosswind_mps = winds_mps(sky, cell.north, cell.east)
    crosswind_mps *= ramp(rider.speed_mps, rules.across_mps)
    airspeed_mps = max(rider.speed_mps + headwind_mps, rules.least_airspeed_mps)
    return min(max(crosswind_mps / airspeed_mps, -rules.most_yaw_tan), rules.most_yaw_tan)


@inner_kernel
def exposure_in(rules: Sight, state: State, rider: RiderState, lane: int, yaw: float) -> float:
    """Give the share of his drag that he would feel in a lane, behind the best wake and between flanks."""
    best, flanked = 0.0, 1.0
    for side in range(-1, 2):
        index = ahead_in(state, lane + side)
        if index != NOBODY:
            other = rider_at(state, index)
            ahead_m, saving = other.distance_m - rider.distance_m, 1.0 - other.exposure
            best = max(best, wake_saving(ahead_m, side * LANE_M, yaw, saving))
            if side != 0 and ahead_m < rules.flank_m:
                upwind_frac = max(min(1.0 + rules.lee_flank_factor * side * yaw, 1.0), 0.0)
                flanked *= 1.0 - rules.flank_saving_frac * saving * upwind_frac
    return (1.0 - best) * flanked


@inner_kernel
def room_ahead_m(rules: Sight, state: State, rider: RiderState, lane: int) -> float:
    """Measure the open road in a lane, as it will be in a couple of seconds."""
    index = ahead_in(state, lane)
    if index == NOBODY:
        return rules.ahead_m
    other = rider_at(state, index)
    opening_m = rules.foresight_s * (other.speed_mps - rider.speed_mps)
    return min(other.distance_m - rider.distance_m + opening_m, rules.ahead_m)


@inner_kernel
def fits_in(rules: Sight, state: State, position: int, lane: int, clearance_m: float) -> bool:
    """Say whether the rider at this position of the race order can move into a lane and touch nobody."""
    rider, index = rider_at(state, state.order[position]), ahead_in(state, lane)
    if index != NOBODY:
        other = rider_at(state, index)
        closing_m = rules.cut_in_s * max(rider.speed_mps - other.speed_mps, 0.0)
        if other.distance_m - rider.distance_m < clearance_m + closing_m:
            return False
    for behind in state.order[position + 1 : state.race.steering_end]:
        other = rider_at(state, behind)
        gap_m = rider.distance_m - other.distance_m
        needed_m = clearance_m + rules.cut_in_s * max(other.speed_mps - rider.speed_mps, 0.0)
        if other.lane == lane:
            return bool(gap_m >= needed_m)
        if gap_m > rules.behind_factor * needed_m:
            break
    return True

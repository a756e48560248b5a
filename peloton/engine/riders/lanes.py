"""Across the road: which lane a rider wants, and how he gets into it."""

import math

from peloton.base.kernel import inner_kernel
from peloton.engine.enums import NOBODY, Aim, Mishap, Stance
from peloton.engine.groups import rider_at
from peloton.engine.params.catalogue import Params
from peloton.engine.params.declaring import ramp
from peloton.engine.params.riding import Lanes
from peloton.engine.rider import RiderState
from peloton.engine.riders.sight import (
    ahead_in,
    exposure_in,
    fits_in,
    is_easing,
    is_with_the_group,
    room_ahead_m,
)
from peloton.engine.state import MIDDLE_LANE, Cell, Group, State


@inner_kernel
def _sign(value: float) -> int:
    return int(value > 0) - int(value < 0)


@inner_kernel
def _way_past(params: Params, state: State, rider: RiderState, edge_lane: int) -> int:
    """The lane with the most open road, for its distance from his own."""
    cost_m = params.lanes.lane_cost_m
    best_lane, best_m = rider.lane, room_ahead_m(params.sight, state, rider, rider.lane) + cost_m
    for lane in range(-edge_lane, edge_lane + 1):
        worth_m = room_ahead_m(params.sight, state, rider, lane) - cost_m * abs(lane - rider.lane)
        if worth_m > best_m:
            best_lane, best_m = lane, worth_m
    return best_lane


@inner_kernel
def _is_blocked(params: Params, state: State, rider: RiderState) -> bool:
    """Whether the wheel ahead is slower than he wants to be, and can be."""
    rules, index = params.lanes, ahead_in(state, rider.lane)
    if index == NOBODY or rider.aim == Aim.DRIFT:
        return False
    if room_ahead_m(params.sight, state, rider, rider.lane) > rules.blocked_m:
        return False
    wheel = rider_at(state, index)
    if rider.aim == Aim.FADE or rider.stance == Stance.EASE:
        slower = wheel.speed_mps < rider.speed_mps - rules.slower_mps
        return slower or (not rider.strained and wheel.aim != Aim.HOLD)
    if rider.aim == Aim.ADVANCE:
        return wheel.aim != Aim.TOWED and wheel.urge_mps < rules.slower_frac * rider.urge_mps
    if rider.aim == Aim.LEAD or rider.stance == Stance.MARK:
        return index != rider.guide
    return wheel.aim == Aim.FADE or wheel.aim == Aim.DRIFT or is_easing(wheel)


@inner_kernel
def _spread(rules: Lanes, group: Group, rider: RiderState, head: RiderState, cell: Cell) -> int:
    """How many lanes from the line of the front riders he is content to be: the bunch is an arrowhead."""
    tension = ramp(head.offer, rules.tense_effort) * ramp(rider.speed_mps, rules.tense_mps)
    file = min(group.workers, rules.line_riders) * ramp(rider.speed_mps, rules.line_mps)
    behind_the_file = max(rider.place - (file + rules.strung_out_riders * tension), 0.0)
    lanes = math.sqrt(behind_the_file / (rules.arrow_places + rules.tense_arrow_places * tension))
    return min(int(lanes + rules.spills_lanes), max(cell.edge_lane_ahead - 1, 0))  # the edge is for moving up


@inner_kernel
def _lee_lane(params: Params, state: State, rider: RiderState, yaw: float, edge: int) -> int:
    """In a crosswind: a neighbouring lane with shelter, or else the one downwind of the rider ahead.

    Where that is off the road he rides in the gutter, until somebody swings out to start another echelon.
    """
    rules, windward, best_lane, best = params.lanes, _sign(yaw), rider.lane, math.inf
    for lane in range(max(rider.lane - 1, -edge), min(rider.lane + 1, edge) + 1):
        exposure = exposure_in(params.sight, state, rider, lane, yaw)
        exposure += rules.lane_cost_exposure * abs(lane - rider.lane)
        if exposure < best:
            best_lane, best = lane, exposure
    if best < rules.in_the_wind_exposure:
        return best_lane
    lane = rider_at(state, rider.guide).lane - windward
    if abs(lane) <= edge:
        return lane
    swings_out = rider.lane != -windward * edge or rider.jitter > rules.stays_in_the_gutter_frac
    return windward * edge if swings_out else rider.lane


@inner_kernel
def _drifting_lane(state: State, rider: RiderState, edge: int) -> int:
    """One who drops back first steps out of the line."""
    line = rider.lane if rider.head == NOBODY else rider_at(state, rider.head).lane
    stepped_aside = rider.lane != line or (rider.head == NOBODY and rider.pulled_s < 0.0)
    return rider.lane if stepped_aside else rider.lane + (1 if rider.lane < edge else -1)


@inner_kernel
def _sheltered_lane(
    rules: Lanes, state: State, group: Group, rider: RiderState, cell: Cell
) -> tuple[int, bool]:
    """In still air one who holds his place rides behind his team-mate, or else inside the arrowhead."""
    if rider.stance == Stance.MARK:
        return rider_at(state, rider.guide).lane, False
    if rider.mate != NOBODY:
        mate = rider_at(state, rider.mate)
        if mate.group == rider.group and 0.0 < mate.distance_m - rider.distance_m < rules.near_mate_m:
            return mate.lane, True
    head, edge = rider_at(state, rider.head), cell.edge_lane_ahead
    spread = _spread(rules, group, rider, head, cell)
    line = min(max(head.lane, spread + 1 - edge), edge - 1 - spread) if spread > 0 else head.lane
    if abs(rider.lane - line) > spread:
        return line, rider.speed_mps > head.speed_mps - rules.yield_mps
    return (line if rider.exposure > rules.in_the_wind_exposure else rider.lane), False


@inner_kernel
def _wished_lane(
    params: Params, state: State, group: Group, rider: RiderState, cell: Cell, yaw: float
) -> tuple[int, bool]:
    """The lane that he wants, and whether he will ask to be let in."""
    rules, edge = params.lanes, cell.edge_lane_ahead
    if rider.stance == Stance.STOP:
        return rider.lane, False
    if rider.stop_s > 0.0 and rider.mishap == Mishap.PUNCTURE:
        return -cell.edge_lane - 1, True
    if abs(rider.lane) > edge:
        return 0, True
    if rider.aim == Aim.TOWED:
        return rider_at(state, rider.mate).lane, True
    if _is_blocked(params, state, rider):
        return _way_past(params, state, rider, edge), True
    if rider.aim == Aim.DRIFT:
        return _drifting_lane(state, rider, edge), False
    windward = _sign(yaw) if abs(yaw) > rules.echelon_yaw_tan else 0
    if rider.aim == Aim.LEAD:
        room_m = room_ahead_m(params.sight, state, rider, rider.lane - _sign(rider.lane))
        free = is_with_the_group(rider) and room_m > rules.open_road_m
        return (windward * edge if free else rider.lane), False
    in_the_wind = rider.exposure > rules.in_the_wind_exposure
    if rider.aim == Aim.FADE and in_the_wind and rider.speed_mps > rules.shelter_pays_mps:
        return min(max(rider_at(state, rider.guide).lane - windward, -edge), edge), True
    if rider.aim == Aim.ADVANCE or rider.aim == Aim.FADE:
        return rider.lane, False
    if windward != 0:
        return _lee_lane(params, state, rider, yaw, edge), in_the_wind
    return _sheltered_lane(rules, state, group, rider, cell)


@inner_kernel
def change_lane(params: Params, state: State, group: Group, rider: RiderState, cell: Cell, yaw: float) -> int:
    """Move one lane toward the wished one if there is room. Returns the lane that he is waiting to enter.

    A rider who asks to be let in drops behind the wheel in that lane, and the next rider there drops behind
    him: they merge like a zip.
    """
    wished, insists = _wished_lane(params, state, group, rider, cell, yaw)
    if wished == rider.lane:
        return rider.lane
    rules, lane, position = params.lanes, rider.lane + _sign(wished - rider.lane), group.first + rider.place
    recovered = rider.mishap_s < state.race.time_s - rules.off_the_road_s
    out_of_road = abs(rider.lane) > cell.edge_lane and recovered
    clearance_m = rules.squeeze_gap_m if insists else rules.easy_gap_m
    if out_of_road or fits_in(params.sight, state, position, lane, clearance_m):
        rider.lane = lane
        if rider.aim == Aim.DRIFT:
            rider.pulled_s = -1.0
    elif insists:
        state.claims[MIDDLE_LANE + lane] = state.order[position]
        return lane
    return rider.lane

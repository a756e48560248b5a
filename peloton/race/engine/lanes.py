"""Across the road: which lane a rider wants, and how he gets into it."""

import math

from peloton.base.kernel import inner_kernel
from peloton.race.engine.codes import NOBODY, Aim, Stance, Why
from peloton.race.engine.groups import rider_at
from peloton.race.engine.layout import MIDDLE_LANE, Cell, Group, Model, RiderState, State
from peloton.race.engine.road import ramp
from peloton.race.engine.sight import ahead_in, exposure_in, fits_in, room_ahead_m

ECHELON_YAW_TAN = 0.21  # from 12° of yaw, the shelter is beside the wheel ahead and no longer behind it

# All estimates, set by watching the bunch
_EASY_GAP_M = 1.8  # between centres, for a change of lane
_SQUEEZE_GAP_M = 1.35  # for one that cannot wait
_BLOCKED_M = 7.0
_LANE_COST_M = 1.5  # of open road, that it is worth to cross one more lane
_LONGEST_LINE = 8  # workers in single file, at an easy pace
_STRUNG_OUT = 10.0  # more riders in that file, when the pace is flat out
_YIELD_MPS = 1.0  # nobody makes room once he is this much slower than the front
_IN_THE_WIND = 0.68  # exposure
_SHELTER_PAYS_MPS = 9.0
_SWINGS_OUT = 0.85  # a whim
_NEAR_MATE_M = 8.0


@inner_kernel
def _sign(value: float) -> int:
    return int(value > 0) - int(value < 0)


@inner_kernel
def _way_past(state: State, rider: RiderState, edge_lane: int) -> int:
    """The lane with the most open road, for its distance from his own."""
    best_lane, best_m = rider.lane, room_ahead_m(state, rider, rider.lane) + _LANE_COST_M
    for lane in range(-edge_lane, edge_lane + 1):
        worth_m = room_ahead_m(state, rider, lane) - _LANE_COST_M * abs(lane - rider.lane)
        if worth_m > best_m:
            best_lane, best_m = lane, worth_m
    return best_lane


@inner_kernel
def _is_blocked(state: State, rider: RiderState) -> bool:
    """Whether the wheel ahead is slower than he wants to be, and can be."""
    index = ahead_in(state, rider.lane)
    if index == NOBODY or rider.aim == Aim.DRIFT or room_ahead_m(state, rider, rider.lane) > _BLOCKED_M:
        return False
    wheel = rider_at(state, index)
    if rider.aim == Aim.FADE or rider.stance == Stance.EASE:
        return wheel.speed_mps < rider.speed_mps - 0.3 or (not rider.strained and wheel.aim != Aim.HOLD)
    if rider.aim == Aim.ADVANCE:
        return wheel.aim != Aim.TOWED and wheel.urge_mps < 0.9 * rider.urge_mps
    if rider.aim == Aim.LEAD or rider.stance == Stance.MARK:
        return index != rider.guide
    return wheel.aim == Aim.FADE or wheel.aim == Aim.DRIFT or wheel.stance >= Stance.EASE


@inner_kernel
def _spread(group: Group, rider: RiderState, head: RiderState, cell: Cell) -> int:
    """How many lanes from the line of the front riders he is content to be: the bunch is an arrowhead."""
    tension = ramp(head.offer, 0.85, 1.45) * ramp(rider.speed_mps, 6.0, 11.0)
    file = min(group.workers, _LONGEST_LINE) * ramp(rider.speed_mps, 4.0, 9.0) + _STRUNG_OUT * tension
    lanes = int(math.sqrt(max(rider.place - file, 0.0) / (1.5 + 5.0 * tension)) + 0.3)
    return min(lanes, max(cell.edge_lane_ahead - 1, 0))  # the outermost lanes are for moving up


@inner_kernel
def _lee_lane(model: Model, state: State, rider: RiderState, yaw: float, edge: int) -> int:
    """In a crosswind: a neighbouring lane with shelter, or else the one downwind of the rider ahead.

    Where that is off the road he rides in the gutter, until somebody swings out to start another echelon.
    """
    windward, best_lane, best = _sign(yaw), rider.lane, math.inf
    for lane in range(max(rider.lane - 1, -edge), min(rider.lane + 1, edge) + 1):
        exposure = exposure_in(model, state, rider, lane, yaw) + 0.08 * abs(lane - rider.lane)
        if exposure < best:
            best_lane, best = lane, exposure
    if best < _IN_THE_WIND:
        return best_lane
    lane = rider_at(state, rider.guide).lane - windward
    if abs(lane) <= edge:
        return lane
    swings_out = rider.lane != -windward * edge or rider.whim > _SWINGS_OUT
    return windward * edge if swings_out else rider.lane


@inner_kernel
def _wished_lane(
    model: Model, state: State, group: Group, rider: RiderState, cell: Cell, yaw: float
) -> tuple[int, bool]:
    """The lane that he wants, and whether he will ask to be let in."""
    edge = cell.edge_lane_ahead
    if rider.stance == Stance.STOP:
        return rider.lane, False
    if rider.stop_s > 0.0 and rider.why == Why.WITH_A_PUNCTURE:
        return -cell.edge_lane - 1, True
    if abs(rider.lane) > edge:
        return 0, True
    if rider.aim == Aim.TOWED:
        return rider_at(state, rider.mate).lane, True
    if _is_blocked(state, rider):
        return _way_past(state, rider, edge), True
    windward = _sign(yaw) if abs(yaw) > ECHELON_YAW_TAN else 0
    if rider.aim == Aim.DRIFT:
        line = rider.lane if rider.head == NOBODY else rider_at(state, rider.head).lane
        stepped_aside = rider.lane != line or (rider.head == NOBODY and rider.pulled_s < 0.0)
        return (rider.lane if stepped_aside else rider.lane + (1 if rider.lane < edge else -1)), False
    if rider.aim == Aim.LEAD:
        free = rider.stance < Stance.GO and room_ahead_m(state, rider, rider.lane - _sign(rider.lane)) > 20.0
        return (windward * edge if free else rider.lane), False
    if rider.aim == Aim.FADE and rider.exposure > _IN_THE_WIND and rider.speed_mps > _SHELTER_PAYS_MPS:
        return min(max(rider_at(state, rider.guide).lane - windward, -edge), edge), True
    if rider.aim == Aim.ADVANCE or rider.aim == Aim.FADE:
        return rider.lane, False
    if windward != 0:
        return _lee_lane(model, state, rider, yaw, edge), rider.exposure > _IN_THE_WIND
    if rider.stance == Stance.MARK:
        return rider_at(state, rider.guide).lane, False
    if (
        rider.mate != NOBODY
        and 0.0 < rider_at(state, rider.mate).distance_m - rider.distance_m < _NEAR_MATE_M
    ):
        return rider_at(state, rider.mate).lane, True
    head = rider_at(state, rider.head)
    spread = _spread(group, rider, head, cell)
    line = min(max(head.lane, spread + 1 - edge), edge - 1 - spread) if spread > 0 else head.lane
    if abs(rider.lane - line) > spread:
        return line, rider.speed_mps > head.speed_mps - _YIELD_MPS
    return (line if rider.exposure > _IN_THE_WIND else rider.lane), False


@inner_kernel
def change_lane(model: Model, state: State, group: Group, rider: RiderState, cell: Cell, yaw: float) -> int:
    """Move one lane toward the wished one if there is room. Returns the lane that he is waiting to enter.

    A rider who asks to be let in drops behind the wheel in that lane, and the next rider there drops behind
    him: they merge like a zip.
    """
    wished, insists = _wished_lane(model, state, group, rider, cell, yaw)
    if wished == rider.lane:
        return rider.lane
    lane, position = rider.lane + _sign(wished - rider.lane), group.first + rider.place
    out_of_road = abs(rider.lane) > cell.edge_lane and rider.mishap_s < state.race.time_s - 120.0
    if out_of_road or fits_in(state, position, lane, _SQUEEZE_GAP_M if insists else _EASY_GAP_M):
        rider.lane = lane
        if rider.aim == Aim.DRIFT:
            rider.pulled_s = -1.0
    elif insists:
        state.claims[MIDDLE_LANE + lane] = state.order[position]
        return lane
    return rider.lane

"""Every few seconds a rider looks round him, and picks a lane, a wheel and a position on the bicycle."""

from peloton.base.kernel import inner_kernel
from peloton.physics.riding import trial_cda_m2
from peloton.race.engine.codes import NOBODY, Aim, Stance, Task
from peloton.race.engine.groups import rider_at
from peloton.race.engine.lanes import ECHELON_YAW_TAN, change_lane
from peloton.race.engine.layout import LANE_M, MIDDLE_LANE, Cell, Group, Model, RiderState, State
from peloton.race.engine.road import blend, cell_at, ramp
from peloton.race.engine.sight import ahead_in, exposure_in, yaw_tan

# Drag area against that of the racing position, after Barry et al. (2015) and Merkes et al. (2019)
_ON_THE_TOPS = 1.2
_TUCKED = 0.85
_SPRINTING = 1.03

# All estimates, set by watching the bunch
_ON_THE_WHEEL_M = 2.1  # between centres, at a crawl
_ON_THE_HIP_M = 1.2  # behind a guide in another lane
_OWN_WHEEL_M = 10.0  # a wheel in his lane guides him from within this far
_LOSING_IT_M = 2.5  # a strained rider who is this far off the wheel is given up on
_MOVING_UP_FRAC = 0.09  # faster than the group
_HURRYING_FRAC = 0.15
_DRIFTING_MPS = 0.9
_STRONGER = 1.07  # a worker takes over from one whose effort he can beat by this factor
_LONGEST_ROTATION = 9  # riders
_SWAY_M = 0.18  # within his lane
_TOW_M = 9.0  # he takes a team-mate's wheel from within this far


@inner_kernel
def _take_turn(group: Group, rider: RiderState, elapsed_s: float) -> None:
    """The rider on the front swings off when his turn is over, if anybody is there to take the next."""
    rider.pulled_s = max(rider.pulled_s, 0.0) + elapsed_s
    if rider.stance == Stance.WORK and 0.0 < rider.turn_s < rider.pulled_s and group.workers > 1:
        rider.yield_place = rider.place + min(group.workers, _LONGEST_ROTATION) - 1


@inner_kernel
def _wants_forward(group: Group, rider: RiderState, head: RiderState) -> bool:
    if rider.stance == Stance.WORK:
        return rider.offer > _STRONGER * head.offer or rider.place > group.workers + 1
    moving_up = rider.aim == Aim.ADVANCE
    if rider.w_balance_j < (rider.move_up_frac - 0.1 * moving_up) * rider.w_prime_j:
        return False
    slack = 0 if moving_up else 3 + rider.wished_place // 2
    return rider.place > max(rider.wished_place, min(group.workers, _LONGEST_ROTATION)) + slack


@inner_kernel
def _choose_aim(state: State, group: Group, rider: RiderState, head: int, anchor: int) -> Aim:
    """`anchor` is the nearest rider ahead who is keeping the pace that this one goes by."""
    if rider.stance == Stance.GO or rider.stance >= Stance.EASE:
        return Aim.LEAD
    if rider.place < min(rider.yield_place, group.size - 1):
        return Aim.DRIFT
    rider.yield_place = 0
    if anchor == NOBODY:
        return Aim.LEAD
    if rider.strained:
        off_m = rider_at(state, anchor).distance_m - rider.distance_m - _ON_THE_WHEEL_M
        slower_mps = rider_at(state, anchor).speed_mps - rider.speed_mps
        if (off_m > _LOSING_IT_M and slower_mps > -0.2) or (rider.aim == Aim.FADE and slower_mps > 0.0):
            return Aim.FADE
        if slower_mps > 0.4 and rider.w_balance_j < (rider.reserve_frac + 0.15) * rider.w_prime_j:
            return Aim.FADE
    if rider.stance == Stance.FOLLOW and rider.mate != NOBODY:
        mate = rider_at(state, rider.mate)
        if 0.0 < mate.distance_m - rider.distance_m < _TOW_M and mate.stance <= Stance.WORK:
            if mate.aim == Aim.ADVANCE or mate.aim == Aim.TOWED:
                return Aim.TOWED
            if mate.aim <= Aim.LEAD:
                return Aim.HOLD
    if rider.stance != Stance.MARK and _wants_forward(group, rider, rider_at(state, head)):
        return Aim.ADVANCE
    return Aim.HOLD


@inner_kernel
def _is_worth_following(state: State, rider: RiderState, index: int, within_m: float) -> bool:
    if index == NOBODY:
        return False
    other = rider_at(state, index)
    steady = other.aim == Aim.HOLD or (other.aim == Aim.LEAD and other.stance < Stance.EASE)
    same_pace = (other.stance >= Stance.GO) == (rider.stance >= Stance.GO)
    return (
        steady and same_pace and other.group == rider.group and other.distance_m - rider.distance_m < within_m
    )


@inner_kernel
def _keep_station(state: State, rider: RiderState, cell: Cell, yaw: float, joining_lane: int) -> None:
    """Choose the guide of a rider who is holding his place, and how far behind him to ride."""
    wheel = ahead_in(state, joining_lane)
    upwind = ahead_in(state, rider.lane + (1 if yaw > 0.0 else -1))
    on_the_wheel_m = _ON_THE_WHEEL_M + cell.headway_s * rider.speed_mps
    if (
        abs(yaw) > ECHELON_YAW_TAN
        and joining_lane == rider.lane
        and _is_worth_following(state, rider, upwind, 4.0)
    ):
        rider.guide, rider.spacing_m = upwind, min(LANE_M / abs(yaw), on_the_wheel_m)
    elif _is_worth_following(state, rider, wheel, _OWN_WHEEL_M):
        rider.guide, rider.spacing_m = wheel, on_the_wheel_m
    else:
        rider.spacing_m = on_the_wheel_m if rider_at(state, rider.guide).lane == rider.lane else _ON_THE_HIP_M


@inner_kernel
def _let_in(state: State, rider: RiderState) -> None:
    """Make room for a rider who is asking to enter this lane, unless that means losing the group."""
    index = int(state.claims[MIDDLE_LANE + rider.lane])
    state.claims[MIDDLE_LANE + rider.lane] = NOBODY
    if index != NOBODY and rider.aim == Aim.HOLD:
        other = rider_at(state, index)
        if other.distance_m - rider.distance_m < _ON_THE_WHEEL_M and other.speed_mps > rider.speed_mps - 1.2:
            rider.guide, rider.spacing_m = index, _ON_THE_WHEEL_M + 1.0


@inner_kernel
def _position_cda_m2(model: Model, rider: RiderState, cell: Cell) -> float:
    if model.day.time_trial:
        return trial_cda_m2(rider.trial_cda_m2, rider.road_cda_m2, rider.speed_mps)
    if rider.task == Task.SPRINT:
        return rider.road_cda_m2 * _SPRINTING
    tuck = ramp(rider.speed_mps, 14.0, 18.0) * ramp(cell.grade_frac, -0.01, -0.04)
    return rider.road_cda_m2 * blend(
        blend(1.0, _TUCKED, tuck), _ON_THE_TOPS, ramp(rider.speed_mps, 10.0, 6.0)
    )


@inner_kernel
def _steer_group(model: Model, state: State, group: Group, elapsed_s: float) -> None:
    head = anchor = NOBODY  # of those who ride with the group
    jump_head = jump_anchor = NOBODY  # of those who are jumping away from it
    for index in state.order[group.first : group.first + group.size]:
        rider = rider_at(state, index)
        cell = model.road[cell_at(model.day, rider.distance_m)]
        yaw, jumping = yaw_tan(rider, cell), rider.stance == Stance.GO or rider.stance == Stance.MARK
        rider.head, rider.guide = (jump_head, jump_anchor) if jumping else (head, anchor)
        rider.aim, rider.urge_mps = _choose_aim(state, group, rider, rider.head, rider.guide), 0.0
        if rider.aim == Aim.LEAD:
            rider.guide = NOBODY
            _take_turn(group, rider, elapsed_s)
        elif rider.aim == Aim.ADVANCE:
            hurry = state.race.finale and (
                rider.stance == Stance.WORK or rider.wished_place < _LONGEST_ROTATION
            )
            rider.urge_mps = (_HURRYING_FRAC if hurry else _MOVING_UP_FRAC) * max(rider.speed_mps, 5.0)
        elif rider.aim == Aim.TOWED:
            rider.guide, rider.spacing_m = rider.mate, _ON_THE_WHEEL_M + cell.headway_s * rider.speed_mps
        elif rider.aim == Aim.DRIFT:
            rider.urge_mps = -_DRIFTING_MPS
        else:
            rider.pulled_s = 0.0

        joining_lane = change_lane(model, state, group, rider, cell, yaw)
        if rider.aim == Aim.HOLD or rider.aim == Aim.FADE:
            _keep_station(state, rider, cell, yaw, joining_lane)
        _let_in(state, rider)
        rider.line_m = rider.lane * LANE_M + _SWAY_M * (rider.whim - 0.5)
        rider.wheel = ahead_in(state, rider.lane)
        rider.cda_m2 = _position_cda_m2(model, rider, cell)
        alone = model.day.time_trial and not model.day.team_trial  # the rules forbid him any shelter
        rider.exposure = 1.0 if alone else exposure_in(model, state, rider, rider.lane, yaw)
        rider.exposure = min(rider.exposure, rider.most_exposure)
        state.lanes[MIDDLE_LANE + rider.lane] = index

        if rider.aim <= Aim.LEAD and rider.stance < Stance.EASE:
            if jumping:
                jump_head, jump_anchor = (index if jump_head == NOBODY else jump_head), index
            else:
                head, anchor = (index if head == NOBODY else head), index


@inner_kernel
def steer_riders(model: Model, state: State, elapsed_s: float) -> None:
    for lane in range(len(state.lanes)):
        state.lanes[lane] = state.claims[lane] = NOBODY
    for number in range(state.race.groups):
        _steer_group(model, state, state.groups[number], elapsed_s)

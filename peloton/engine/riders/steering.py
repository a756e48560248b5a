"""Every few seconds a rider looks round him, and picks a lane, a wheel and a position on the bicycle."""

from peloton.base.kernel import inner_kernel
from peloton.engine.enums import NOBODY, Aim, Stance, Task
from peloton.engine.groups import rider_at
from peloton.engine.params.catalogue import Params
from peloton.engine.params.declaring import blend, ramp
from peloton.engine.params.riding import Steering
from peloton.engine.rider import RiderState
from peloton.engine.riders.columns import lay_out
from peloton.engine.riders.lanes import change_lane
from peloton.engine.riders.sight import (
    ahead_in,
    exposure_in,
    is_easing,
    is_steady,
    is_with_the_group,
    yaw_tan,
)
from peloton.engine.road import cell_at, sky_now
from peloton.engine.state import LANE_M, MIDDLE_LANE, Cell, Group, Model, Pack, State
from peloton.physics.riding import trial_cda_m2


@inner_kernel
def give_way(rider: RiderState, to_place: int) -> None:
    """Have a rider let others by until he is this far back. 0 calls that off."""
    rider.yield_place = to_place


@inner_kernel
def stir(rider: RiderState) -> None:
    """Have a rider look round at his next chance, though nothing has changed round him."""
    rider.steers_s = 0.0


@inner_kernel
def _take_turn(rules: Steering, group: Group, rider: RiderState, elapsed_s: float) -> None:
    """The rider on the front swings off when his turn is over, if anybody is there to take the next."""
    rider.pulled_s = max(rider.pulled_s, 0.0) + elapsed_s
    if rider.stance == Stance.WORK and 0.0 < rider.turn_s < rider.pulled_s and group.workers > 1:
        give_way(rider, rider.place + min(group.workers, rules.rotation_riders) - 1)


@inner_kernel
def _wants_forward(rules: Steering, group: Group, rider: RiderState, head: RiderState) -> bool:
    if rider.stance == Stance.WORK:
        return rider.offer > rules.stronger_factor * head.offer or rider.place > group.workers + 1
    moving_up = rider.aim == Aim.ADVANCE
    if rider.w_balance_j < (rider.move_up_frac - rules.keeps_going_frac * moving_up) * rider.w_prime_j:
        return False
    slack = 0 if moving_up else rules.slack_places + rider.wished_place // 2
    return rider.place > max(rider.wished_place, min(group.workers, rules.rotation_riders)) + slack


@inner_kernel
def _is_losing_the_wheel(rules: Steering, rider: RiderState, anchor: RiderState) -> bool:
    off_m = anchor.distance_m - rider.distance_m - rules.on_the_wheel_m
    slower_mps = anchor.speed_mps - rider.speed_mps
    if off_m > rules.losing_it_m and slower_mps > -rules.closing_in_mps:
        return True
    near_reserve = rider.w_balance_j < (rider.reserve_frac + rules.near_reserve_frac) * rider.w_prime_j
    return (rider.aim == Aim.FADE and slower_mps > 0.0) or (near_reserve and slower_mps > rules.slipping_mps)


@inner_kernel
def _opens_a_gap(rules: Steering, state: State, rider: RiderState) -> bool:
    """Whether nobody is coming past a follower who gives way, so that he would only split the group."""
    if rider.guide == NOBODY or rider.stance != Stance.FOLLOW or rider.done:
        return False
    return rider_at(state, rider.guide).distance_m - rider.distance_m > rules.given_way_m


@inner_kernel
def _choose_aim(rules: Steering, state: State, group: Group, rider: RiderState) -> Aim:
    """His guide is, for now, the nearest rider ahead who is keeping the pace that he goes by."""
    if rider.stance == Stance.GO or is_easing(rider):
        return Aim.LEAD
    if rider.place < min(rider.yield_place, group.count - 1) and not _opens_a_gap(rules, state, rider):
        return Aim.DRIFT
    give_way(rider, 0)
    if rider.guide == NOBODY:
        return Aim.LEAD
    if rider.strained and _is_losing_the_wheel(rules, rider, rider_at(state, rider.guide)):
        return Aim.FADE
    if rider.stance == Stance.FOLLOW and rider.mate != NOBODY:
        mate = rider_at(state, rider.mate)
        if (
            mate.group == rider.group
            and 0.0 < mate.distance_m - rider.distance_m < rules.tow_m
            and is_with_the_group(mate)
        ):
            if mate.aim == Aim.ADVANCE or mate.aim == Aim.TOWED:
                return Aim.TOWED
            if is_steady(mate) and mate.stance == Stance.WORK:
                return Aim.HOLD
    if rider.stance != Stance.MARK and _wants_forward(rules, group, rider, rider_at(state, rider.head)):
        return Aim.ADVANCE
    return Aim.HOLD


@inner_kernel
def _is_worth_following(state: State, rider: RiderState, index: int, within_m: float) -> bool:
    if index == NOBODY:
        return False
    other = rider_at(state, index)
    steady = other.aim == Aim.HOLD or (other.aim == Aim.LEAD and not is_easing(other))
    same_pace = is_with_the_group(other) == is_with_the_group(rider)
    near = other.group == rider.group and other.distance_m - rider.distance_m < within_m
    return steady and same_pace and near


@inner_kernel
def _keep_station(
    params: Params, state: State, rider: RiderState, cell: Cell, yaw: float, joining: int
) -> None:
    """Choose the guide of a rider who is holding his place, and how far behind him to ride."""
    rules, wheel = params.steering, ahead_in(state, joining)
    upwind = ahead_in(state, rider.lane + (1 if yaw > 0.0 else -1))
    on_the_wheel_m = rules.on_the_wheel_m + cell.headway_s * rider.speed_mps
    in_echelon = abs(yaw) > params.lanes.echelon_yaw_tan and joining == rider.lane
    if in_echelon and _is_worth_following(state, rider, upwind, rules.upwind_wheel_m):
        rider.guide, rider.spacing_m = upwind, min(LANE_M / abs(yaw), on_the_wheel_m)
    elif _is_worth_following(state, rider, wheel, rules.own_wheel_m):
        rider.guide, rider.spacing_m = wheel, on_the_wheel_m
    else:
        in_line = rider_at(state, rider.guide).lane == rider.lane
        rider.spacing_m = on_the_wheel_m if in_line else rules.on_the_hip_m


@inner_kernel
def _let_in(rules: Steering, state: State, rider: RiderState) -> None:
    """Make room for a rider who is asking to enter this lane, unless that means losing the group."""
    index = int(state.claims[MIDDLE_LANE + rider.lane])
    state.claims[MIDDLE_LANE + rider.lane] = NOBODY
    if index != NOBODY and rider.aim == Aim.HOLD:
        other = rider_at(state, index)
        in_the_way = other.distance_m - rider.distance_m < rules.on_the_wheel_m
        if in_the_way and other.speed_mps > rider.speed_mps - rules.lets_in_mps:
            rider.guide, rider.spacing_m = index, rules.on_the_wheel_m + rules.room_made_m


@inner_kernel
def _position_cda_m2(model: Model, rider: RiderState, cell: Cell) -> float:
    rules = model.params.position
    if model.day.time_trial:
        return trial_cda_m2(rider.trial_cda_m2, rider.road_cda_m2, rider.speed_mps)
    if rider.task == Task.SPRINT:
        return rider.road_cda_m2 * rules.sprint_factor
    tuck = ramp(rider.speed_mps, rules.tuck_mps) * ramp(cell.grade_frac, rules.tuck_grade_frac)
    racing_factor = blend(1.0, rules.tuck_factor, tuck)
    return rider.road_cda_m2 * blend(racing_factor, rules.tops_factor, ramp(rider.speed_mps, rules.tops_mps))


@inner_kernel
def _take_aim(
    rules: Steering, state: State, group: Group, rider: RiderState, cell: Cell, elapsed_s: float
) -> None:
    """Decide what he does about his place, and with that how he rides against his guide."""
    rider.aim, rider.urge_mps = _choose_aim(rules, state, group, rider), 0.0
    if rider.aim == Aim.LEAD:
        rider.guide = NOBODY
        _take_turn(rules, group, rider, elapsed_s)
    elif rider.aim == Aim.ADVANCE:
        hurry = state.race.finale and (
            rider.stance == Stance.WORK or rider.wished_place < rules.rotation_riders
        )
        faster_frac = rules.hurrying_frac if hurry else rules.moving_up_frac
        rider.urge_mps = faster_frac * max(rider.speed_mps, rules.least_pace_mps)
    elif rider.aim == Aim.TOWED:
        rider.guide, rider.spacing_m = rider.mate, rules.on_the_wheel_m + cell.headway_s * rider.speed_mps
    elif rider.aim == Aim.DRIFT:
        rider.urge_mps = -rules.drifting_mps
    else:
        rider.pulled_s = 0.0


@inner_kernel
def _look_round(model: Model, state: State, group: Group, rider: RiderState) -> None:
    """Choose an aim, a lane, a guide and a position."""
    params, cell = model.params, model.road[cell_at(model.day, rider.distance_m)]
    yaw, lane = yaw_tan(params.sight, rider, cell, sky_now(model, state)), rider.lane
    led_s = state.race.time_s - rider.steered_s if rider.aim == Aim.LEAD else 0.0
    _take_aim(params.steering, state, group, rider, cell, led_s)
    joining = change_lane(params, state, group, rider, cell, yaw)
    if rider.aim == Aim.HOLD or rider.aim == Aim.FADE:
        _keep_station(params, state, rider, cell, yaw, joining)
    _let_in(params.steering, state, rider)
    rider.line_m = rider.lane * LANE_M + params.steering.sway_m * (rider.jitter - 0.5)
    rider.wheel = ahead_in(state, rider.lane)
    rider.cda_m2 = _position_cda_m2(model, rider, cell)
    alone = model.day.time_trial and not model.day.team_trial  # the rules forbid him any shelter
    exposure = 1.0 if alone else exposure_in(params.sight, state, rider, rider.lane, yaw)
    if group.count >= params.sight.bunch_riders and rider.aim != Aim.LEAD:
        exposure = min(exposure * (1.0 - params.sight.positioning_frac * rider.positioning), 1.0)
    rider.exposure = min(1.0 - (1.0 - exposure) * cell.shelter_frac, rider.most_exposure)
    rider.steered_s = rider.steers_s = state.race.time_s
    if rider.aim == Aim.HOLD and joining == rider.lane and not state.race.finale:
        content = rider.lane == lane and abs(lane) <= cell.edge_lane_ahead and rider.mate == NOBODY
        rider.steers_s += (
            params.clock.settled_s * (0.5 + rider.jitter) if content else params.clock.unsettled_s
        )


@inner_kernel
def _is_undisturbed(state: State, rider: RiderState) -> bool:
    """Whether he holds his place behind the same steady riders as when he last looked round."""
    if state.race.time_s >= rider.steers_s or rider.strained or rider.wheel != ahead_in(state, rider.lane):
        return False
    guide = rider_at(state, rider.guide)
    guided = guide.aim == Aim.HOLD and guide.stance == rider.stance and guide.group == rider.group
    if not guided or guide.slot > rider.slot or state.claims[MIDDLE_LANE + rider.lane] != NOBODY:
        return False
    return rider.wheel == NOBODY or (
        rider_at(state, rider.wheel).aim != Aim.FADE
        and rider_at(state, rider.wheel).aim != Aim.DRIFT
        and not is_easing(rider_at(state, rider.wheel))
    )


@inner_kernel
def _is_closing_in(state: State, group: Group, within_s: float) -> bool:
    """Whether a group is about to ride into the last rider of the one ahead."""
    first, ahead = rider_at(state, state.order[group.first]), rider_at(state, state.order[group.first - 1])
    return ahead.distance_m - first.distance_m < within_s * (first.speed_mps - ahead.speed_mps)


@inner_kernel
def _steer_group(model: Model, state: State, pack: Pack, group: Group) -> int:
    """Returns how many riders are leaving it, off the front or through the middle."""
    head = anchor = NOBODY  # of those who ride with the group
    jump_head = jump_anchor = NOBODY  # of those who are jumping away from it
    leaving = 0
    for slot in range(group.first, group.first + group.count):
        index = state.order[slot]
        rider = rider_at(state, index)
        jumping = rider.stance == Stance.GO or rider.stance == Stance.MARK
        rider.head = jump_head if jumping else head
        if rider.head == NOBODY or not _is_undisturbed(state, rider):
            rider.guide = jump_anchor if jumping else anchor
            _look_round(model, state, group, rider)
            in_the_way = slot + 1 < group.first + group.count and (rider.aim == Aim.FADE or is_easing(rider))
            leaving += group.count if jumping else in_the_way
            pack.explosive |= rider.stance == Stance.STOP or (
                jumping and (rider.exact or model.day.time_trial)
            )
        state.lanes[MIDDLE_LANE + rider.lane] = index
        lay_out(model, state, slot)
        if is_steady(rider) and not is_easing(rider):
            if jumping:
                jump_head, jump_anchor = (index if jump_head == NOBODY else jump_head), index
            else:
                head, anchor = (index if head == NOBODY else head), index
    return leaving if group.count > 1 else 0


@inner_kernel
def steer_pack(model: Model, state: State, pack: Pack) -> None:
    """Have the riders of a pack choose their lines: for a few steps if it is lively, or else for longer."""
    race, clock, lively, stirring = state.race, model.params.clock, pack.finale, False
    for lane in range(len(state.lanes)):
        state.lanes[lane] = state.claims[lane] = NOBODY
    pack.explosive, race.steering_end = False, pack.first + pack.count
    for number in range(pack.first_group, pack.first_group + pack.groups):
        group = state.groups[number]
        leaving = _steer_group(model, state, pack, group)
        lively |= leaving > clock.lively_frac * pack.count
        stirring |= leaving > clock.stirring_frac * pack.count
        stirring |= number > pack.first_group and _is_closing_in(state, group, clock.calm_steer_s)
    lively_s = race.dt_s * (clock.finale_steer_steps if pack.finale else clock.steer_steps)
    calm_s = clock.stirring_steer_s if stirring else clock.calm_steer_s
    pack.steered_s, pack.steers_s = race.time_s, race.time_s + (lively_s if lively else calm_s)

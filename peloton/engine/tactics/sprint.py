"""The last kilometres: lead-out trains, and the sprint itself."""

from peloton.base.kernel import inner_kernel
from peloton.engine.enums import NOBODY, EventKind, Priority, Reason, Status, Task
from peloton.engine.groups import member
from peloton.engine.log import emit
from peloton.engine.orders import assign, commit, follow, is_free, is_sheltering
from peloton.engine.params.declaring import blend
from peloton.engine.rider import RiderState
from peloton.engine.road import outlook_of
from peloton.engine.state import Group, Model, State

BUNCH_SIZE = 15  # from this many riders a finish is a bunch sprint
TRAIN_LENGTH = 3

_LATE_S, _EARLY_S = 10.0, 16.0  # from the line; Kittel's sprints lasted 7 to 17 s (van Erp et al. 2021)
# All estimates
_TRAINS_FROM_M = 18_000.0
_TURN_M = 600.0  # one lead-out man's share of the road
_DELIVERY_M = 170.0  # where the last of them means to swing off
_LAST_EFFORT, _EARLIER_EFFORT = 2.2, 0.25  # the most from the last man, and how much less from each before
_IN_THE_HUNT = 12  # places
_FAST_KICK = 0.7  # a slower man does not fight for a wheel
_UPHILL = 1.8  # times as long a sprint


@inner_kernel
def _is_there(rider: RiderState, number: int) -> bool:
    return rider.group == number and rider.status == Status.RACING and not rider.done


@inner_kernel
def _run_train(model: Model, state: State, team: int, number: int, leading: bool) -> bool:
    """Line up the last helpers of a team ahead of their sprinter. Returns whether one is leading out.

    The men of the leading train empty themselves in turn. The others follow, until their last man opens up.
    """
    squad, to_go_m = model.teams[team], state.groups[number].to_go_m
    behind, cars, pulling = state.riders[squad.leader], 0, False
    for slot in range(squad.first + squad.count - 1, squad.first - 1, -1):
        index = int(model.roster[slot])
        rider = state.riders[index]
        if cars == TRAIN_LENGTH or index == squad.leader or rider.captain or not _is_there(rider, number):
            continue
        left_m = to_go_m - _DELIVERY_M - cars * _TURN_M
        if left_m <= 0.0 or (rider.task == Task.LEAD_OUT and rider.w_balance_j < 0.2 * rider.w_prime_j):
            rider.done = True
            continue
        his_moment = leading or rider.task == Task.LEAD_OUT or (cars == 0 and left_m < 0.6 * _TURN_M)
        if left_m < _TURN_M and his_moment and rider.place < (3 if leading else 1) * _IN_THE_HUNT:
            best_w = rider.cp_w + 0.8 * rider.w_balance_j / (left_m / max(rider.speed_mps, 5.0) + 10.0)
            effort = min(best_w / rider.unit_w, _LAST_EFFORT - cars * _EARLIER_EFFORT)
            assign(rider, Priority.FINISH, Task.LEAD_OUT, Reason.TO_LAUNCH_HIS_SPRINTER, effort)
            pulling |= rider.place < 3
        elif left_m < _TURN_M or is_sheltering(rider) or rider.task == Task.PROTECT:
            assign(
                rider, Priority.FINISH, Task.RIDE_IN_THE_TRAIN, Reason.TO_LAUNCH_HIS_SPRINTER, rider.effort
            )
        else:
            continue
        follow(behind, index)
        behind, cars = rider, cars + 1
    return pulling


@inner_kernel
def _run_trains(model: Model, state: State, group: Group, number: int) -> bool:
    """The train of the best placed sprinter leads. Returns whether a lead-out man is on the front."""
    leading, pulling = True, False
    for position in range(group.first, group.first + group.count):
        index = int(state.order[position])
        rider = state.riders[index]
        squad = model.teams[rider.team]
        if squad.wants_sprint and squad.leader == index and _is_there(rider, number):
            pulling |= _run_train(model, state, rider.team, number, leading)
            leading &= rider.mate == NOBODY
    return pulling


@inner_kernel
def _will_sprint(model: Model, group: Group, rider: RiderState) -> bool:
    if rider.done or rider.status != Status.RACING:
        return False
    rides_overall = rider.contender and not model.day.one_day
    if group.count < BUNCH_SIZE or rider.escapee or (rider.sprinter and not rides_overall):
        return True
    uphill = model.outlook[len(model.outlook) - 12].climbing_frac > 0.4
    stays_safe = rides_overall and model.day.for_sprinters
    return rider.captain and (uphill or (group.count < 3 * BUNCH_SIZE and not stays_safe))


@inner_kernel
def direct_finish(model: Model, state: State, number: int) -> None:
    """Orders on top of the standing ones, for a group that has a place to sprint for."""
    race, group = state.race, state.groups[number]
    if group.to_go_m > _TRAINS_FROM_M:
        return
    outlook = outlook_of(model, member(state, group, 0))
    for_the_win = group.behind_s < 25.0 + 0.012 * group.to_go_m
    massed = group.count >= BUNCH_SIZE and for_the_win
    led_out = massed and outlook.steep_to_go_m < 150.0 and _run_trains(model, state, group, number)
    first = NOBODY
    for index in state.order[group.first : group.first + group.count]:
        rider = state.riders[index]
        if led_out and (rider.task == Task.SET_TEMPO or rider.task == Task.CHASE):
            assign(rider, Priority.FINISH, Task.SIT_IN, Reason.WITH_HIS_WORK_DONE, rider.effort)
        if not _will_sprint(model, group, rider) or (rider.task == Task.SPRINT and not is_free(race, rider)):
            continue
        launch_s = blend(_LATE_S, _EARLY_S, rider.timing) * blend(1.0, _UPHILL, outlook.climbing_frac)
        if group.to_go_m < launch_s * rider.speed_mps and rider.place < 2 * BUNCH_SIZE and group.count > 1:
            reason = Reason.TO_WIN if group.behind_s < 5.0 else Reason.FOR_A_PLACING
            if commit(race, rider, Task.SPRINT, reason, 120.0) and first == NOBODY:
                first = index
        elif massed and is_sheltering(rider) and (rider.captain or rider.kick > _FAST_KICK):
            assign(rider, Priority.FINISH, Task.WAIT_TO_SPRINT, Reason.TO_WAIT_FOR_THE_SPRINT, rider.effort)
    if first != NOBODY and number == 0 and group.behind_s < 5.0:
        emit(state, EventKind.SPRINT, first, True, 0.0, group.count)

"""The last kilometres: lead-out trains, and the sprint itself."""

from peloton.base.kernel import inner_kernel
from peloton.race.engine.codes import NOBODY, Happening, Stance, Status, Task, Why
from peloton.race.engine.events import emit
from peloton.race.engine.groups import member
from peloton.race.engine.layout import Group, Model, RiderState, State
from peloton.race.engine.orders import assign, commit, is_free
from peloton.race.engine.road import blend, outlook_of

BUNCH_SIZE = 15  # from this many riders a finish is a bunch sprint

_TRAINS_FROM_M = 9000.0  # an estimate, as are the next three
TRAIN_LENGTH = 3
_TURN_M = 650.0  # one lead-out man's share of the road
_DELIVERY_M = 170.0  # where the last of them means to swing off
_LATE_S, _EARLY_S = 10.0, 16.0  # from the line; Kittel's sprints lasted 7 to 17 s (van Erp et al. 2021)
_UPHILL = 1.8  # times as long
_MOST_LEAD_OUT_EFFORT = 2.3


@inner_kernel
def _is_there(rider: RiderState, number: int) -> bool:
    return rider.group == number and rider.status == Status.RACING and not rider.done


@inner_kernel
def _run_train(model: Model, state: State, team: int, number: int) -> None:
    """Line up the last helpers of a team ahead of their sprinter. Each empties himself in turn."""
    race, squad, to_go_m = state.race, model.squads[team], state.groups[number].to_go_m
    behind, cars = state.riders[squad.leader], 0
    for slot in range(squad.first + squad.size - 1, squad.first - 1, -1):
        index = int(model.roster[slot])
        rider = state.riders[index]
        if cars == TRAIN_LENGTH or index == squad.leader or rider.captain or not _is_there(rider, number):
            continue
        ends_m = _DELIVERY_M + cars * _TURN_M
        spent = rider.stance == Stance.WORK and rider.w_balance_j < 0.2 * rider.w_prime_j
        if to_go_m <= ends_m or (spent and to_go_m < 3000.0):
            rider.done = True
            continue
        if to_go_m > ends_m + _TURN_M:
            assign(race, rider, Task.PROTECT, Why.TO_LAUNCH_HIS_SPRINTER, rider.effort)
        else:
            turn_s = (to_go_m - ends_m) / max(rider.speed_mps, 5.0) + 15.0
            effort = min(
                (rider.cp_w + 0.8 * rider.w_balance_j / turn_s) / rider.unit_w, _MOST_LEAD_OUT_EFFORT
            )
            assign(race, rider, Task.LEAD_OUT, Why.TO_LAUNCH_HIS_SPRINTER, effort)
        behind.mate, behind, cars = index, rider, cars + 1


@inner_kernel
def _will_sprint(model: Model, group: Group, rider: RiderState) -> bool:
    if rider.done or rider.status != Status.RACING:
        return False
    if group.size < BUNCH_SIZE or rider.escapee or (rider.sprinter and not rider.contender):
        return True
    uphill = model.outlook[len(model.outlook) - 12].climbing_frac > 0.4
    return rider.captain and (uphill or group.size < 3 * BUNCH_SIZE)


@inner_kernel
def direct_finish(model: Model, state: State, number: int) -> None:
    """Orders on top of the standing ones, for a group that has a place to sprint for."""
    race, group = state.race, state.groups[number]
    if group.to_go_m > _TRAINS_FROM_M:
        return
    outlook = outlook_of(model, member(state, group, 0))
    for_the_win = group.behind_s < 25.0 + 0.01 * group.to_go_m
    if group.size >= BUNCH_SIZE and for_the_win and outlook.sting_to_go_m < 100.0:
        for team in range(len(model.squads)):
            if model.squads[team].wants_sprint and _is_there(state.riders[model.squads[team].leader], number):
                _run_train(model, state, team, number)
    first = NOBODY
    for index in state.order[group.first : group.first + group.size]:
        rider = state.riders[index]
        if not _will_sprint(model, group, rider) or (rider.task == Task.SPRINT and not is_free(race, rider)):
            continue
        launch_s = blend(_LATE_S, _EARLY_S, rider.timing) * blend(1.0, _UPHILL, outlook.climbing_frac)
        if group.to_go_m < launch_s * rider.speed_mps and rider.place < 2 * BUNCH_SIZE and group.size > 1:
            why = Why.TO_WIN if group.behind_s < 5.0 else Why.FOR_A_PLACING
            if commit(race, rider, Task.SPRINT, why, 120.0) and first == NOBODY:
                first = index
        elif group.size >= BUNCH_SIZE and for_the_win and rider.stance != Stance.WORK:
            assign(race, rider, Task.SIT_IN, Why.TO_WAIT_FOR_THE_SPRINT, rider.effort)
    if first != NOBODY and number == 0 and not race.told_sprint and group.behind_s < 5.0:
        race.told_sprint = True
        emit(state, Happening.SPRINT, first, True, 0.0, group.size)

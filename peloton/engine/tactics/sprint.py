"""The last kilometres: who fights for position, lead-out trains, and the sprint itself."""

from peloton.base.kernel import inner_kernel
from peloton.engine.enums import NOBODY, EventKind, Priority, Reason, Stance, Status, Task
from peloton.engine.groups import member
from peloton.engine.log import emit
from peloton.engine.orders import assign, commit, follow, is_free, is_sheltering
from peloton.engine.params.declaring import along, blend, ramp
from peloton.engine.rider import RiderState
from peloton.engine.road import outlook_of
from peloton.engine.state import Group, Model, State

BUNCH_SIZE = 15  # from this many riders a finish is a bunch sprint

_LONGEST_SPRINT_S = 120.0


@inner_kernel
def _is_there(rider: RiderState, number: int) -> bool:
    return rider.group == number and rider.status == Status.RACING and not rider.done


@inner_kernel
def rank_finishers(model: Model, state: State, number: int) -> None:
    """Find who will contest a group's finish, best first. In a bunch, helpers and climbers stay out of it."""
    rules, group, rank = model.params.sprint, state.groups[number], 0
    small = group.count < rules.safe_riders or model.day.finish_climbing_frac > rules.uphill_frac
    for index in model.finishers:
        rider = state.riders[index]
        if rider.group == number and rider.status == Status.RACING:
            leader = state.riders[model.teams[rider.team].leader]
            free = rider.escapee or not (leader.captain and _is_there(leader, number))
            led_out_for = leader.sprinter and not (free or small)
            in_the_hunt = rider.captain and (small or not (rider.for_overall or led_out_for))
            own_race = rider.sprinter or in_the_hunt or (free and (small or rider.kick > 0.0))
            contests = not rider.done and (
                group.count < BUNCH_SIZE or (own_race and rank < rules.fast_men_riders)
            )
            rider.sprint_rank = rank if contests else NOBODY
            rank += contests


@inner_kernel
def _form_train(model: Model, state: State, sprinter: RiderState) -> None:
    """Line up the last helpers of a team ahead of their sprinter, the fastest of them last."""
    rules, team, behind, cars = model.params.sprint, model.teams[sprinter.team], sprinter, 0
    for slot in range(team.first + team.count - 1, team.first - 1, -1):
        index = int(model.roster[slot])
        rider = state.riders[index]
        free = not rider.captain and rider.sprint_rank == NOBODY and rider.stance != Stance.WORK
        if cars < rules.train_riders and free and _is_there(rider, sprinter.group):
            assign(
                rider, Priority.FINISH, Task.RIDE_IN_THE_TRAIN, Reason.TO_LAUNCH_HIS_SPRINTER, rider.effort
            )
            follow(behind, index)
            behind, cars = rider, cars + 1


@inner_kernel
def lead_out(model: Model, state: State, group: Group) -> bool:
    """Have the best placed helpers of the fast men empty themselves in turn. Returns whether any does.

    A sprinter's last man keeps his turn for the last few hundred metres.
    """
    rules, men = model.params.sprint, 0
    effort = along(rules.lead_out_effort, ramp(group.to_go_m, rules.lead_out_m))
    for place in range(min(group.count, rules.hunt_places)):
        rider = member(state, group, place)
        sprinter = state.riders[model.teams[rider.team].leader]
        if rider.captain or rider.done or rider.sprint_rank != NOBODY or sprinter.group != rider.group:
            continue
        under_way, left_frac = rider.wished_for == Task.LEAD_OUT, rider.w_balance_j / rider.w_prime_j
        if under_way and (left_frac < rules.spent_frac.start):
            rider.done = True
            assign(rider, Priority.FINISH, Task.SIT_UP, Reason.WITH_HIS_WORK_DONE, rules.swung_off_effort)
            continue
        saved = sprinter.mate == state.order[rider.slot] and group.to_go_m > rules.last_man_m
        able = under_way or (
            left_frac > rules.spent_frac.end and not saved and group.to_go_m > rules.delivery_m
        )
        if able and men < rules.lead_out_riders and sprinter.sprint_rank != NOBODY:
            assign(rider, Priority.FINISH, Task.LEAD_OUT, Reason.TO_LAUNCH_HIS_SPRINTER, effort)
            men += 1
    return men > 0


@inner_kernel
def _form_trains(model: Model, state: State, group: Group) -> None:
    for number in range(len(model.teams)):
        leader = state.riders[model.teams[number].leader]
        there = group.first <= leader.slot < group.first + group.count and leader.status == Status.RACING
        if there and 0 <= leader.sprint_rank < model.params.sprint.trains_teams:
            _form_train(model, state, leader)


@inner_kernel
def direct_finish(model: Model, state: State, number: int) -> None:
    """Give the orders of a group that is near the line, with a place to sprint for."""
    race, rules, group = state.race, model.params.sprint, state.groups[number]
    if group.to_go_m > rules.from_m or group.count < 2:
        return
    outlook, first = outlook_of(model, member(state, group, 0)), NOBODY
    rank_finishers(model, state, number)
    massed = (
        group.count >= BUNCH_SIZE and group.behind_s < rules.in_play_s + rules.in_play_spm * group.to_go_m
    )
    trains = massed and outlook.steep_to_go_m < rules.flat_enough_m
    if trains:
        _form_trains(model, state, group)
    led_out = trains and group.to_go_m < rules.lead_out_m.start and lead_out(model, state, group)
    for_the_win = group.behind_s < model.params.situation.with_the_leaders_s
    for index in state.order[group.first : group.first + group.count]:
        rider = state.riders[index]
        if led_out and (rider.task == Task.SET_TEMPO or rider.task == Task.CHASE):
            assign(rider, Priority.FINISH, Task.SIT_IN, Reason.WITH_HIS_WORK_DONE, rider.effort)
        launched = rider.task == Task.SPRINT and not is_free(race, rider)
        if launched or rider.sprint_rank == NOBODY or rider.status != Status.RACING:
            continue
        launch_s = along(rules.launch_s, rider.timing)
        launch_s *= blend(1.0, rules.uphill_factor, outlook.climbing_frac)
        if group.to_go_m < launch_s * rider.speed_mps and rider.place < rules.launch_places:
            reason = Reason.TO_WIN if for_the_win else Reason.FOR_A_PLACING
            if commit(race, rider, Task.SPRINT, reason, _LONGEST_SPRINT_S) and first == NOBODY:
                first = index
        elif trains and (is_sheltering(rider) or rider.task == Task.PROTECT or led_out):
            assign(rider, Priority.FINISH, Task.WAIT_TO_SPRINT, Reason.TO_WAIT_FOR_THE_SPRINT, rider.effort)
    if first != NOBODY and number == 0 and for_the_win:
        emit(state, EventKind.SPRINT, first, True, 0.0, group.count)

"""Orders behind the bunch: get back on, limit the loss, ride in with the gruppetto, or climb off."""

import math

from peloton.base.kernel import inner_kernel
from peloton.engine.enums import NOBODY, EventKind, Priority, Reason, Status, Task
from peloton.engine.groups import member, withdraw
from peloton.engine.log import emit
from peloton.engine.orders import assign, is_free
from peloton.engine.params.declaring import along, blend, ramp
from peloton.engine.random import Stream, happens
from peloton.engine.rider import RiderState
from peloton.engine.riders.pacing import flat_out_effort, solo_effort
from peloton.engine.road import is_decisive, is_steep, is_windy, outlook_of
from peloton.engine.state import Group, Model, Outlook, State


@inner_kernel
def _limit_effort(model: Model, state: State, group: Group, outlook: Outlook) -> float:
    """The pace that makes the time limit, if the head of the race rides an effort of 1."""
    rules = model.params.dropped
    winner_s = min(state.race.winner_s, state.race.time_s - group.behind_s + outlook.to_go_s)
    slack_s = max(rules.limit_frac * model.day.limit_frac * winner_s - group.behind_s, 0.0)
    return math.pow(1.0 + slack_s / (outlook.to_go_s + 1.0), -rules.limit_law_factor)


@inner_kernel
def gruppetto_effort(model: Model, state: State, number: int, outlook: Outlook) -> float:
    """Give the pace of a group that rides only to get home: all stay on, and it waits for a larger one."""
    rules, group = model.params.dropped, state.groups[number]
    flat_out = flat_out_effort(model, group, group.count, outlook)
    on_the_flat = min(rules.flat_effort, rules.flat_frac * flat_out)
    on_the_flat *= blend(1.0, rules.rolling_in_frac, ramp(group.to_go_m, rules.rolling_in_m))
    uphill = rules.climb_effort * blend(1.0, group.strength, rules.own_legs_frac)
    effort = blend(on_the_flat, min(uphill, rules.weakest_frac * group.weakest), outlook.climbing_frac)
    effort *= rules.classic_factor if model.day.one_day else 1.0
    if number + 1 < state.race.groups:
        behind = state.groups[number + 1]
        worth_s = min(rules.wait_s + rules.hope_spm * group.to_go_m, rules.hope_s.end)
        if behind.count >= min(group.count, rules.wait_riders) and behind.behind_s - group.behind_s < worth_s:
            effort *= along(rules.waiting_frac, outlook.climbing_frac)
    return min(max(effort, _limit_effort(model, state, group, outlook)), flat_out)


@inner_kernel
def hope_s(model: Model, state: State, group: Group, outlook: Outlook) -> float:
    """Give the gap to the bunch that is worth chasing."""
    race, rules = state.race, model.params.dropped
    if race.bunch == NOBODY or (is_windy(model, state, outlook) and group.count < rules.workers_riders):
        return 0.0
    quiet_frac = max(1.0 - outlook.stakes / model.params.situation.decisive_stakes, 0.0)
    quiet_frac *= ramp(group.to_go_m, rules.race_is_on_m)
    worth_s = min(rules.hope_s.start + rules.hope_spm * group.to_go_m, rules.hope_s.end)
    worth_s *= blend(rules.hard_day_frac + quiet_frac, 1.0, race.sprint_frac)
    return worth_s if race.settled else worth_s * rules.opening_factor


@inner_kernel
def fights_on(model: Model, state: State, rider: RiderState, gap_s: float, to_go_m: float) -> bool:
    """Say whether he has a result to save, however the chase looks."""
    rules = model.params.dropped
    sprint_gone = rider.sprinter and state.race.sprint_frac < model.params.roles.sprinters_day_frac
    in_reach = gap_s < rules.fight_s + rules.fight_spm * to_go_m
    return rider.for_overall or (rider.captain and in_reach and not (rider.done or sprint_gone))


@inner_kernel
def climbs_off(model: Model, state: State, rider: RiderState, gap_s: float, to_go_m: float) -> bool:
    """Say whether he stops. In a one-day race a beaten rider has no tomorrow to finish for."""
    rules = model.params.dropped
    beaten = model.day.one_day and gap_s > rules.beaten_s and to_go_m > rules.rides_in_m
    riding = rider.status == Status.RACING and is_free(state.race, rider)
    return beaten and riding and happens(state.race, rider.bib, Stream.CLIMB_OFF, rules.climb_off_s)


@inner_kernel
def direct_dropped(model: Model, state: State, number: int) -> None:
    """Give the orders of a group that is behind the bunch."""
    race, rules, group = state.race, model.params.dropped, state.groups[number]
    outlook, to_go_m = outlook_of(model, member(state, group, 0)), group.to_go_m
    gap_s = group.behind_s - (state.groups[race.bunch].behind_s if race.bunch != NOBODY else 0.0)
    hopeful, decisive = gap_s < hope_s(model, state, group, outlook), is_decisive(model, outlook)
    flat_out = flat_out_effort(model, group, group.count, outlook)
    easy = gruppetto_effort(model, state, number, outlook)
    returning = max(blend(1.0, rules.uphill_frac, outlook.climbing_frac) * flat_out, easy)
    in_the_cars = gap_s < rules.convoy_s and race.bunch != NOBODY and to_go_m > rules.convoy_m
    in_the_cars &= group.count <= rules.workers_riders and not is_windy(model, state, outlook)
    for place in range(group.count):
        rider = member(state, group, place)
        if not (rider.due or rider.captain):
            continue
        leader = state.riders[model.teams[rider.team].leader]
        excused = not decisive or rider.mishap_s > race.time_s - rules.excused_s
        if in_the_cars and excused and not rider.done:
            rider.most_exposure = rules.convoy_exposure
        fighting = fights_on(model, state, rider, gap_s, to_go_m)
        unaided = group.count < rules.alone_riders or decisive or (rider.for_overall and not hopeful)
        if fighting and unaided:
            effort = solo_effort(model, rider) if is_steep(model, outlook) or group.count == 1 else flat_out
            task = Task.PACE_CLIMB if is_steep(model, outlook) else Task.CHASE
            assign(rider, Priority.ROUTINE, task, Reason.TO_LIMIT_HIS_LOSSES, effort)
        elif rider.w_balance_j < rules.empty_frac * rider.w_prime_j and group.count > 1:
            effort = returning if hopeful else easy
            assign(rider, Priority.ROUTINE, Task.SIT_ON, Reason.WITH_NOTHING_LEFT, effort)
        elif leader.group == number and not rider.captain and fights_on(model, state, leader, gap_s, to_go_m):
            effort = blend(flat_out, solo_effort(model, leader), outlook.climbing_frac)
            assign(rider, Priority.ROUTINE, Task.CHASE, Reason.TO_HELP_HIS_LEADER, effort)
        elif fighting or (hopeful and not rider.done):
            task = Task.CHASE if place < rules.workers_riders else Task.SIT_IN
            assign(rider, Priority.ROUTINE, task, Reason.TO_GET_BACK_ON, returning)
        elif climbs_off(model, state, rider, gap_s, to_go_m):
            withdraw(state, rider)
            emit(state, EventKind.CLIMB_OFF, int(state.order[rider.slot]), True, group.behind_s, 0)
        else:
            assign(rider, Priority.ROUTINE, Task.GRUPPETTO, Reason.TO_MAKE_THE_TIME_LIMIT, easy)

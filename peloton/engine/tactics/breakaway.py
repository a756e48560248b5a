"""Orders for a group ahead of the bunch: share the work while it pays, then race each other."""

import math

from peloton.base.kernel import inner_kernel
from peloton.engine.enums import Priority, Reason, Task
from peloton.engine.groups import member
from peloton.engine.orders import assign
from peloton.engine.params.declaring import blend, ramp
from peloton.engine.rider import RiderState
from peloton.engine.riders.pacing import flat_out_effort, solo_effort
from peloton.engine.road import is_decisive, is_steep, is_windy, outlook_of
from peloton.engine.state import Group, Model, Outlook, State
from peloton.engine.tactics.attacks import try_for_the_win


@inner_kernel
def _is_elite(group: Group) -> bool:
    """Whether it is made of leaders who have attacked, and not of the day's break."""
    return group.captains > group.count // 2


@inner_kernel
def commitment(model: Model, state: State, group: Group, outlook: Outlook) -> float:
    """Give the share of its flat-out pace that a group rides: the more hope, and the later, the more."""
    day, rules = model.day, model.params.breakaway
    if not state.race.settled or (group.contenders > 0 and (day.one_day or _is_elite(group))):
        return 1.0
    flat = rules.flat_frac * (1.0 + rules.eager_gain_frac * day.eagerness)
    flat = day.mood * max(flat, rules.few_frac * ramp(group.count, rules.few_riders))
    climb = rules.climb_frac * math.pow(day.mood, model.params.climbs.mood_frac)
    cruise = blend(flat, climb * blend(rules.hopeless_climb_frac, 1.0, day.eagerness), outlook.climbing_frac)
    if 0.0 < group.behind_s < rules.across_s:
        cruise *= rules.across_factor
    hope = day.hope if state.race.keenest_will > 1.0 else 1.0
    finale = max(ramp(outlook.to_go_s, rules.finale_s), outlook.stakes * hope)
    return min(blend(cruise, blend(rules.doomed_frac, 1.0, hope), finale), 1.0)


@inner_kernel
def _waits_for_company(model: Model, state: State, number: int, outlook: Outlook) -> bool:
    """With hours to go, more riders to share the wind are worth more than a minute or two."""
    race, rules, group = state.race, model.params.breakaway, state.groups[number]
    if not race.settled or outlook.to_go_s < rules.finale_s.start or group.contenders > 0:
        return False
    latest_s = min(group.behind_s + rules.company_s, state.groups[race.bunch].behind_s - rules.safe_s)
    coming = 0
    for behind in range(number + 1, race.bunch):
        coming += state.groups[behind].escapees if state.groups[behind].behind_s < latest_s else 0
    return coming >= rules.company_frac * group.count


@inner_kernel
def group_effort(model: Model, state: State, number: int, outlook: Outlook, share: float) -> float:
    """Give the pace of the turns. On a pass the best climbers set it, so a large break sheds riders."""
    race, rules, group = state.race, model.params.breakaway, state.groups[number]
    selective = max(outlook.stakes, ramp(outlook.rise_s, model.params.climbs.long_s)) * outlook.climbing_frac
    selective *= rules.selective_frac * ramp(group.count, rules.selective_riders)
    effort = share * flat_out_effort(model, group, group.count, outlook)
    effort *= blend(1.0, group.strongest / group.strength, selective)
    in_hand_s = state.groups[number + 1].behind_s - group.behind_s
    if number == 0 and group.to_go_m < rules.cat_and_mouse_m and in_hand_s > rules.cat_and_mouse_s:
        return effort * blend(rules.cat_and_mouse_frac, 1.0, outlook.climbing_frac)
    if number > 0 and race.settled and not _is_elite(group):
        hesitation = ramp(group.to_go_m, rules.hesitation_m) * (1.0 - outlook.climbing_frac)
        return effort * blend(1.0, rules.hesitation_frac, hesitation * model.day.hope)
    return effort


@inner_kernel
def _drives(model: Model, state: State, rider: RiderState, split_pays: bool) -> bool:
    """Whether he wants this group to stay clear. With `split_pays`, teams use one that none planned."""
    leader = state.riders[model.teams[rider.team].leader]
    with_his_leader = leader.group == rider.group and leader.captain
    return rider.escapee or (split_pays and (rider.captain or with_his_leader) and not rider.done)


@inner_kernel
def _freedom_frac(model: Model, state: State, group: Group, outlook: Outlook) -> float:
    """A group that is about to be caught has more to gain by working than by attacking itself."""
    rules, lead_s = model.params.attacks, state.groups[state.race.bunch].behind_s - group.behind_s
    if lead_s < rules.hunted_spm * group.to_go_m and not is_decisive(model, outlook):
        return rules.late_s / rules.last_throw_s if group.to_go_m < rules.last_throw_m else 0.0
    return 1.0 if group.behind_s < rules.hopeless_s or group.captains > 1 else 0.0


@inner_kernel
def direct_breakaway(model: Model, state: State, number: int) -> None:
    """Give the orders of a group that is ahead of the bunch."""
    race, rules, group = state.race, model.params.breakaway, state.groups[number]
    outlook = outlook_of(model, member(state, group, 0))
    racing = is_windy(model, state, outlook) or is_decisive(model, outlook)
    split_pays = racing or group.escapees > 0 or outlook.to_go_s < rules.split_pays_s
    share = commitment(model, state, group, outlook)
    if _waits_for_company(model, state, number, outlook):
        share *= blend(rules.waiting_frac, 1.0, outlook.climbing_frac)
    effort, workers = group_effort(model, state, number, outlook, share), 0
    idle = rules.passenger_frac * effort if split_pays else rules.drifted_effort
    saving_frac = blend(rules.empty_frac, rules.saving_frac, ramp(outlook.decisive_s, rules.saving_s))
    aim = Reason.TO_STAY_AWAY if number == 0 else Reason.TO_REACH_THE_GROUP_AHEAD
    for place in range(group.count):
        rider = member(state, group, place)
        mate_ahead = state.teams[rider.team].best_group < number and race.settled
        spared = group.count > rules.workers_riders if rider.captain else workers >= rules.workers_riders
        if not _drives(model, state, rider, split_pays):
            assign(rider, Priority.ROUTINE, Task.SIT_IN, Reason.TO_WAIT_FOR_THE_BUNCH, idle)
        elif group.count == 1:
            task = Task.SOLO if number == 0 else Task.BRIDGE
            assign(rider, Priority.ROUTINE, task, aim, share * solo_effort(model, rider))
        elif is_decisive(model, outlook) and is_steep(model, outlook) and not rider.poised:
            own = rules.own_pace_frac * share * solo_effort(model, rider)
            assign(rider, Priority.ROUTINE, Task.PACE_CLIMB, aim, own)
        elif mate_ahead and not rider.for_overall:
            assign(rider, Priority.ROUTINE, Task.SIT_ON, Reason.WITH_A_TEAM_MATE_UP_THE_ROAD, idle)
        elif rider.w_balance_j < (saving_frac if rider.captain else rules.empty_frac) * rider.w_prime_j:
            assign(rider, Priority.ROUTINE, Task.SIT_ON, Reason.WITH_NOTHING_LEFT, idle)
        elif rider.poised or spared:
            assign(rider, Priority.ROUTINE, Task.SIT_IN, Reason.TO_SAVE_HIS_LEGS, idle)
        else:
            assign(rider, Priority.ROUTINE, Task.WORK, aim, effort)
            workers += 1
    if race.settled:
        try_for_the_win(model, state, group, outlook, _freedom_frac(model, state, group, outlook))

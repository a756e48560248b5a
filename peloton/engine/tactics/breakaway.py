"""Orders for a group ahead of the bunch: share the work while it pays, then race each other."""

from peloton.base.kernel import inner_kernel
from peloton.engine.enums import Priority, Reason, Task
from peloton.engine.groups import member
from peloton.engine.orders import assign
from peloton.engine.params.declaring import between, blend
from peloton.engine.rider import RiderState
from peloton.engine.riders.pacing import flat_out_effort, solo_effort
from peloton.engine.road import gale_mps, outlook_of
from peloton.engine.state import Group, Model, Outlook, State
from peloton.engine.tactics.attacks import maybe_attack

# All estimates
_FINALE_FROM_S, _FINALE_BY_S = 4200.0, 1200.0  # to go: the pace rises to flat out between these
_DOOMED_FRAC = 0.92  # of flat out: on a sprinters' day somebody always shirks
_LOOKING_AT_EACH_OTHER_FRAC = 0.77  # of the pace: in the finale no chaser wants to tow a rival to the front
_MOST_WORKERS = 14
_EMPTY_FRAC = 0.25  # of W′: he skips his turns
_WAITING = 0.55  # the effort of those who have drifted off the front by accident
_WORTH_WAITING_S, _SAFE_S = 120.0, 30.0  # for escapees this near, who have this much on the bunch
_EASING_FRAC = 0.75  # of the pace on the flat, while they come across
_CAT_AND_MOUSE_M, _CAT_AND_MOUSE_S = 1500.0, 15.0  # to go, and the lead that allows it


@inner_kernel
def _commitment(model: Model, state: State, group: Group, outlook: Outlook) -> float:
    """The share of its flat-out pace that the group rides."""
    day, tuning, race = model.day, model.params.pace, state.race
    if not race.settled or group.captains > group.count // 2:
        return 1.0
    flat = tuning.break_flat_frac * day.mood * (1.0 + tuning.open_day_gain_frac * day.eagerness)
    climb = tuning.break_climb_frac * day.mood**0.5 * blend(0.92, 1.0, day.eagerness)
    flat = max(flat, 0.85 * day.mood * between(group.count, 4, 1))  # a few must ride harder to go at all
    cruise = blend(flat, climb, outlook.climbing_frac)
    if 0.0 < group.behind_s < 120.0:
        cruise *= 1.08  # to get across
    finale = max(between(outlook.to_go_s, _FINALE_FROM_S, _FINALE_BY_S), outlook.stakes * day.openness)
    return min(blend(cruise, blend(_DOOMED_FRAC, 1.0, day.openness), finale), 1.0)


@inner_kernel
def _waits_for_company(state: State, number: int, outlook: Outlook) -> bool:
    """With hours to go, a third more riders to share the wind are worth more than a minute or two."""
    race, group = state.race, state.groups[number]
    if not race.settled or outlook.to_go_s < _FINALE_FROM_S or group.captains > group.count // 2:
        return False
    latest_s = min(group.behind_s + _WORTH_WAITING_S, state.groups[race.bunch].behind_s - _SAFE_S)
    coming = 0
    for behind in range(number + 1, race.bunch):
        coming += state.groups[behind].escapees if state.groups[behind].behind_s < latest_s else 0
    return 3 * coming >= group.count


@inner_kernel
def _has_a_stake(model: Model, state: State, rider: RiderState, driving: bool) -> bool:
    """`driving` is whether teams make use of a split that they did not plan."""
    leader = state.riders[model.teams[rider.team].leader]
    return rider.escapee or (driving and leader.group == rider.group and leader.captain and not rider.done)


@inner_kernel
def _attack_wait_s(model: Model, group: Group, outlook: Outlook, lead_s: float) -> float:
    """The mean wait for an attack. A group that is about to be caught has more to gain by working."""
    if lead_s < 0.003 * group.to_go_m or group.to_go_m < 700.0:
        return 1e9 if group.to_go_m > 25_000.0 or group.to_go_m < 700.0 else 600.0
    crowd = blend(1.0, 0.5, between(group.count, 4, 15))
    if outlook.stakes > model.params.stakes.break_attacks_stakes:
        return crowd * 130.0 / (outlook.stakes * blend(0.3, 1.0, between(outlook.top_s, 1500.0, 400.0)))
    from_m = 45_000.0 if group.count > 2 else 10_000.0  # two need each other for longer
    return crowd * 130.0 / max(between(group.to_go_m, from_m, 3000.0) ** 2, 1e-6)


@inner_kernel
def direct_breakaway(model: Model, state: State, number: int) -> None:
    race, group = state.race, state.groups[number]
    outlook = outlook_of(model, member(state, group, 0))
    lead_s = state.groups[race.bunch].behind_s - group.behind_s
    driving = (
        group.escapees > 0
        or gale_mps(model, state, outlook) > model.params.wind.gale_mps
        or outlook.to_go_s < 2.0 * _FINALE_BY_S
    )
    commitment = _commitment(model, state, group, outlook)
    if _waits_for_company(state, number, outlook):
        commitment *= blend(_EASING_FRAC, 1.0, outlook.climbing_frac)
    pace = commitment * flat_out_effort(model, group, group.count, outlook)
    clear_s = state.groups[number + 1].behind_s - group.behind_s
    if number == 0 and group.count > 1 and group.to_go_m < _CAT_AND_MOUSE_M and clear_s > _CAT_AND_MOUSE_S:
        pace *= blend(0.7, 1.0, outlook.climbing_frac)
    elif number > 0 and group.count > 1 and race.settled and group.captains <= group.count // 2:
        hesitation = between(group.to_go_m, 50_000.0, 25_000.0) * (1.0 - outlook.climbing_frac)
        pace *= blend(1.0, _LOOKING_AT_EACH_OTHER_FRAC, hesitation * model.day.openness)
    reason = Reason.TO_STAY_AWAY if number == 0 else Reason.TO_REACH_THE_GROUP_AHEAD
    own_pace = outlook.stakes > model.params.stakes.no_primes_stakes and outlook.climbing_frac > 0.5
    workers = 0
    for place in range(group.count):
        rider = member(state, group, place)
        if not _has_a_stake(model, state, rider, driving):
            waiting = _WAITING if group.escapees == 0 and not driving else 0.85 * pace
            assign(rider, Priority.ROUTINE, Task.SIT_IN, Reason.TO_WAIT_FOR_THE_BUNCH, waiting)
        elif rider.poised and group.count > 1:
            assign(rider, Priority.ROUTINE, Task.SIT_IN, Reason.TO_SAVE_HIS_LEGS, 0.9 * pace)
        elif group.count == 1:
            assign(
                rider,
                Priority.ROUTINE,
                Task.SOLO if number == 0 else Task.BRIDGE,
                reason,
                commitment * solo_effort(model, rider),
            )
        elif own_pace:
            assign(
                rider,
                Priority.ROUTINE,
                Task.PACE_CLIMB,
                reason,
                0.985 * commitment * solo_effort(model, rider),
            )
        elif state.teams[rider.team].best_group < number and race.settled and not rider.captain:
            assign(rider, Priority.ROUTINE, Task.SIT_ON, Reason.WITH_A_TEAM_MATE_UP_THE_ROAD, 0.8 * pace)
        elif rider.w_balance_j < _EMPTY_FRAC * rider.w_prime_j:
            assign(rider, Priority.ROUTINE, Task.SIT_ON, Reason.WITH_NOTHING_LEFT, 0.9 * pace)
        elif workers >= _MOST_WORKERS or (rider.captain and group.count > _MOST_WORKERS):
            assign(rider, Priority.ROUTINE, Task.SIT_IN, Reason.TO_SAVE_HIS_LEGS, 0.9 * pace)
        else:
            assign(rider, Priority.ROUTINE, Task.WORK, reason, pace)
            workers += 1
    if race.settled and (group.behind_s < 45.0 or group.captains > 1):
        wait_s = _attack_wait_s(model, group, outlook, lead_s)
        maybe_attack(model, state, group, False, wait_s, 0.4 + 0.15 * group.count)

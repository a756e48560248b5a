"""Who attacks, and who goes with him.

Each rider has an *urge* to attack, from his legs against the group's and from what waiting would bring him.
The road gives the opportunities, and the urges decide how many are taken, and by whom.
"""

import math

from peloton.base.kernel import inner_kernel
from peloton.engine.enums import EventKind, Reason, Task
from peloton.engine.groups import member
from peloton.engine.log import emit
from peloton.engine.orders import commit, is_free
from peloton.engine.params.declaring import blend, ramp
from peloton.engine.random import Stream, draw
from peloton.engine.rider import RiderState
from peloton.engine.road import is_decisive, outlook_of
from peloton.engine.state import Group, Model, Outlook, State
from peloton.engine.tactics.situation import has_a_stake


@inner_kernel
def _can_go(state: State, rider: RiderState, w_balance_frac: float) -> bool:
    fresh = rider.w_balance_j > w_balance_frac * rider.w_prime_j
    return fresh and not (rider.done or rider.poised) and is_free(state.race, rider)


@inner_kernel
def break_urge(model: Model, state: State, rider: RiderState) -> float:
    """Give a rider's wish to go up the road now. It is gone once his team has a man there."""
    rested = state.race.time_s - rider.attacked_s > model.params.opening.rest_s * model.day.haste_frac
    return rider.break_appetite if rested and not state.teams[rider.team].represented else 0.0


@inner_kernel
def win_urge(model: Model, state: State, group: Group, rider: RiderState, outlook: Outlook) -> float:
    """Give a rider's wish to leave his group, from 0 to 1. The fast men would rather wait for the sprint."""
    race, rules = state.race, model.params.attacks
    crowded = group.count > rules.crowd_riders.start
    marked = rider.contender and crowded and not is_decisive(model, outlook)  # all would chase him down
    if marked or race.time_s - rider.attacked_s < rules.rest_s:
        return 0.0
    team = model.teams[rider.team]
    loyal = team.defends and rider.for_overall and state.riders[team.leader].deficit_s < rider.deficit_s
    if loyal or (state.teams[rider.team].best_group < rider.group and not rider.captain):
        return 0.0
    stake = 1.0 if has_a_stake(rider) else rules.outsider_frac * (crowded and rider.break_appetite > 0.0)
    stake *= ramp(group.to_go_m, rules.favourites_m) if rider.contender else 1.0
    selective_frac = min(outlook.climbing_frac + rules.rough_factor * outlook.rough_frac, 1.0)
    legs = math.exp(rules.strength_odds_factor * selective_frac * min(rider.strength - group.strongest, 0.0))
    fast_frac = ramp(rider.finish - group.fastest, rules.slower_frac) * (1.0 - outlook.stakes)
    fresh_frac = ramp(rider.w_balance_j / rider.w_prime_j, rules.fresh_frac)
    return stake * legs * fresh_frac * (1.0 - rules.waits_frac * fast_frac)


@inner_kernel
def follow_chance(model: Model, state: State, group: Group, index: int, rider: RiderState) -> float:
    """Give the chance that a rider answers an attack for the win: the more dangerous the man, the higher."""
    rules, attacker = model.params.attacks, state.riders[index]
    outlook = outlook_of(model, attacker)
    outclassed = (attacker.strength - rider.strength) * outlook.climbing_frac > rules.outclassed_frac
    if rider.team == attacker.team or not has_a_stake(rider) or outclassed:
        return 0.0
    if rider.for_overall and not rider.from_break:
        return rules.mark_frac if attacker.for_overall else 0.0
    danger = ramp(model.chances[outlook.leg, index] / max(group.chance, 1e-9), rules.dangerous_frac)
    mark_frac = rules.classic_mark_frac if model.day.one_day else rules.mark_frac
    return mark_frac * blend(rules.harmless_frac, 1.0, danger)


@inner_kernel
def attack_length_s(model: Model, rider: RiderState) -> float:
    """Say how long an attack from here lasts. Near the top of a rise that decides, he goes on to the top."""
    rules, outlook = model.params.attacks, outlook_of(model, rider)
    to_the_top = is_decisive(model, outlook) and outlook.top_s < rules.to_the_top_s
    return max(rules.attack_s, rules.hurried_frac * outlook.top_s * to_the_top)


@inner_kernel
def launch_attack(model: Model, state: State, group: Group, index: int, for_the_break: bool) -> None:
    """Announce a rider's attack, and have those who can and want to try to follow."""
    race, attacker = state.race, state.riders[index]
    rules, opening = model.params.attacks, model.params.opening
    attacker.escapee, attacker.attacked_s = True, race.time_s
    emit(state, EventKind.ATTACK, index, True, group.behind_s, group.count)
    reason = Reason.TO_MAKE_THE_BREAK if for_the_break else Reason.TO_STAY_WITH_A_RIVAL
    mark_s = rules.mark_s if for_the_break else max(rules.mark_s, attack_length_s(model, attacker))
    for place in range(min(group.count, opening.reach_places if for_the_break else rules.from_places)):
        rider = member(state, group, place)
        if for_the_break:
            chance = opening.follow_frac * break_urge(model, state, rider)
        else:
            chance = follow_chance(model, state, group, index, rider)
        keen = _can_go(state, rider, rules.able_frac) and draw(race, rider.bib, Stream.REACTION) < chance
        if keen and commit(race, rider, Task.MARK, reason, mark_s):
            rider.escapee = True
            emit(state, EventKind.ATTACK, int(state.order[group.first + place]), False, 0.0, 0)


@inner_kernel
def _maybe_attack(
    model: Model, state: State, group: Group, rate_ps: float, most_urge: float, for_the_break: bool
) -> None:
    """Have somebody attack, at `rate_ps` for each unit of urge up to the most. The keenest is likeliest."""
    race, rules, head = state.race, model.params.attacks, member(state, group, 0)
    needed = draw(race, head.bib, Stream.MOVE) / max(rate_ps * race.look_s, 1e-12)
    if group.count < 2 or needed > most_urge:
        return
    outlook, chosen, urges = outlook_of(model, head), 0, 0.0
    for place in range(min(group.count, rules.from_places)):
        rider = member(state, group, place)
        if race.time_s - rider.attacked_s < rules.between_s:
            return
        if _can_go(state, rider, rules.fresh_frac.start):
            urge = (
                break_urge(model, state, rider)
                if for_the_break
                else win_urge(model, state, group, rider, outlook)
            )
            urges += urge
            chosen = place if draw(race, rider.bib, Stream.ATTACKER) * urges < urge else chosen
    reason = Reason.TO_MAKE_THE_BREAK if for_the_break else Reason.TO_LEAVE_HIS_RIVALS_BEHIND
    lasts_s = rules.attack_s if for_the_break else attack_length_s(model, head)
    if urges > needed and commit(race, member(state, group, chosen), Task.ATTACK, reason, lasts_s):
        launch_attack(model, state, group, int(state.order[group.first + chosen]), for_the_break)


@inner_kernel
def try_for_the_break(model: Model, state: State, bunch: Group) -> None:
    """Give those who want to be in the break their chance to go."""
    rules = model.params.opening
    _maybe_attack(model, state, bunch, 1.0 / rules.attack_s, rules.attack_s / rules.least_wait_s, True)


@inner_kernel
def opportunities_ps(model: Model, group: Group, outlook: Outlook) -> float:
    """Give the rate at which the road invites attacks: high on a rise that matters, and near the line."""
    rules = model.params.attacks
    if group.to_go_m < rules.too_late_m:
        return 0.0
    near_the_top = blend(rules.early_frac, 1.0, ramp(outlook.top_s, rules.top_s))
    uphill = ramp(outlook.stakes, rules.climb_stakes) * near_the_top
    uphill *= (rules.classic_factor if model.day.one_day else 1.0) / rules.climb_s
    late = ramp(group.to_go_m, rules.late_m) ** 2 * (group.count > 2 or group.to_go_m < rules.pair_m)
    wait_s = rules.late_s * blend(1.0, rules.crowd_factor, ramp(group.count, rules.crowd_riders))
    return max(uphill, late / wait_s)


@inner_kernel
def try_for_the_win(model: Model, state: State, group: Group, outlook: Outlook, freedom_frac: float) -> None:
    """Give a group's riders `freedom_frac` of the road's opportunities to attack."""
    _maybe_attack(model, state, group, freedom_frac * opportunities_ps(model, group, outlook), 1.0, False)

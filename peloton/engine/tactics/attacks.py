"""Who attacks, and who goes with him."""

import math

from peloton.base.kernel import inner_kernel
from peloton.engine.enums import NOBODY, EventKind, Reason, Task
from peloton.engine.groups import member
from peloton.engine.log import emit
from peloton.engine.orders import commit, is_free
from peloton.engine.random import Stream, draw, gumbel, happens
from peloton.engine.rider import RiderState
from peloton.engine.road import outlook_of
from peloton.engine.state import Group, Model, State

# All estimates
_ATTACK_S, _MARK_S = 40.0, 55.0
_BETWEEN_MOVES_S = 45.0
_RECOVERY_S = 150.0  # before the same rider goes again
_FROM_PLACE = 30  # nobody attacks from further back
_FRESH_FRAC = 0.5  # of W′, to attack
_ABLE_FRAC = 0.35  # and to follow
_STRENGTH_ODDS = 25.0  # on a climb, 4% more power makes an attack e times as likely
_MARKED_FRAC = 0.6  # of rivals follow at once; the rest look at each other
_MARKED_IN_A_CLASSIC_FRAC = 0.35  # where nobody has a place in the standings to defend


@inner_kernel
def _can_go(state: State, rider: RiderState, w_balance_frac: float) -> bool:
    fresh = rider.w_balance_j > w_balance_frac * rider.w_prime_j
    return fresh and not (rider.done or rider.poised) and is_free(state.race, rider)


@inner_kernel
def _appetite(model: Model, state: State, group: Group, rider: RiderState, for_the_break: bool) -> float:
    """The logarithm of the odds that this rider is the one who attacks."""
    rest_s = _RECOVERY_S * (4.0 if for_the_break else 1.0)
    if not _can_go(state, rider, _FRESH_FRAC) or state.race.time_s - rider.attacked_s < rest_s:
        return -math.inf
    climbing_frac = outlook_of(model, rider).climbing_frac
    legs = _STRENGTH_ODDS * climbing_frac * (rider.cp_w / rider.unit_w - group.strength)
    if for_the_break:
        return math.log(rider.break_appetite) + 0.3 * legs if rider.break_appetite > 0.0 else -math.inf
    if not (rider.captain or rider.escapee or (rider.break_appetite > 0.0 and group.count > 25)):
        return -math.inf
    if (
        rider.contender
        and group.count > 25
        and outlook_of(model, rider).stakes < model.params.stakes.contenders_stakes
    ):
        return -math.inf  # a whole bunch would chase him down
    fresh = 3.0 * rider.w_balance_j / rider.w_prime_j
    return legs + fresh - (1.0 - climbing_frac) * rider.kick  # the fast men wait for the sprint


@inner_kernel
def _follows(
    model: Model, state: State, rider: RiderState, attacker: RiderState, for_the_break: bool, share: float
) -> bool:
    if not _can_go(state, rider, _ABLE_FRAC):
        return False
    chance = draw(state.race, rider.bib, Stream.REACTION)
    if for_the_break:
        return chance < share * rider.break_appetite
    rival = rider.team != attacker.team and (rider.captain or rider.escapee)
    if attacker.contender:
        marked_frac = _MARKED_IN_A_CLASSIC_FRAC if model.day.one_day else _MARKED_FRAC
        return rival and rider.contender and chance < marked_frac
    return rival and not rider.contender and chance < share


@inner_kernel
def launch_attack(
    model: Model, state: State, group: Group, index: int, for_the_break: bool, company: float
) -> None:
    """Announce a rider's attack, and have about `company` riders try to follow."""
    race, attacker = state.race, state.riders[index]
    attacker.escapee, attacker.attacked_s = True, race.time_s
    emit(state, EventKind.ATTACK, index, True, group.behind_s, group.count)
    reach, keen = min(group.count, _FROM_PLACE + int(2.0 * company)), 0.0
    for place in range(reach):
        rider = member(state, group, place)
        keen += rider.break_appetite if for_the_break else int(rider.captain or rider.escapee)
    share = min(company / max(keen, 1.0), 2.0 if for_the_break else _MARKED_FRAC)
    reason = Reason.TO_MAKE_THE_BREAK if for_the_break else Reason.TO_STAY_WITH_A_RIVAL
    for place in range(reach):
        rider = member(state, group, place)
        if _follows(model, state, rider, attacker, for_the_break, share) and commit(
            race, rider, Task.MARK, reason, _MARK_S
        ):
            rider.escapee = True
            emit(state, EventKind.ATTACK, int(state.order[group.first + place]), False, 0.0, 0)


@inner_kernel
def maybe_attack(
    model: Model, state: State, group: Group, for_the_break: bool, mean_wait_s: float, company: float
) -> None:
    """Have somebody attack from a group, about once in `mean_wait_s`."""
    race = state.race
    if group.count < 2 or not happens(race, -group.first, Stream.MOVE, mean_wait_s):
        return
    chosen, best = NOBODY, -math.inf
    for place in range(min(group.count, _FROM_PLACE)):
        rider = member(state, group, place)
        if race.time_s - rider.attacked_s < _BETWEEN_MOVES_S:
            return
        score = _appetite(model, state, group, rider, for_the_break) + gumbel(
            draw(race, rider.bib, Stream.ATTACKER)
        )
        if score > best:
            chosen, best = int(state.order[group.first + place]), score
    reason = Reason.TO_MAKE_THE_BREAK if for_the_break else Reason.TO_LEAVE_HIS_RIVALS_BEHIND
    if chosen != NOBODY and commit(race, state.riders[chosen], Task.ATTACK, reason, _ATTACK_S):
        launch_attack(model, state, group, chosen, for_the_break, company)

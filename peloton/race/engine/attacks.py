"""Who attacks, and who goes with him."""

import math

from peloton.base.kernel import inner_kernel
from peloton.race.engine.codes import NOBODY, Happening, Task, Why
from peloton.race.engine.events import emit
from peloton.race.engine.groups import member
from peloton.race.engine.layout import Group, Model, RiderState, State
from peloton.race.engine.luck import Luck, draw, gumbel, happens
from peloton.race.engine.orders import commit, is_free
from peloton.race.engine.road import outlook_of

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
def _appetite(model: Model, state: State, group: Group, rider: RiderState, why: Why) -> float:
    """The logarithm of the odds that this rider is the one who attacks."""
    rest_s = _RECOVERY_S * (4.0 if why == Why.TO_MAKE_THE_BREAK else 1.0)
    if not _can_go(state, rider, _FRESH_FRAC) or state.race.time_s - rider.attacked_s < rest_s:
        return -math.inf
    climbing_frac = outlook_of(model, rider).climbing_frac
    legs = _STRENGTH_ODDS * climbing_frac * (rider.cp_w / rider.unit_w - group.strength)
    if why == Why.TO_MAKE_THE_BREAK:
        return math.log(rider.keenness) + 0.3 * legs if rider.keenness > 0.0 else -math.inf
    if not (rider.captain or rider.escapee or (rider.keenness > 0.0 and group.size > 25)):
        return -math.inf
    if rider.contender and group.size > 25 and outlook_of(model, rider).stakes < 0.3:
        return -math.inf  # a whole bunch would chase him down
    fresh = 3.0 * rider.w_balance_j / rider.w_prime_j
    return legs + fresh - (1.0 - climbing_frac) * rider.kick  # the fast men wait for the sprint


@inner_kernel
def _follows(
    model: Model, state: State, rider: RiderState, attacker: RiderState, why: Why, share: float
) -> bool:
    if not _can_go(state, rider, _ABLE_FRAC):
        return False
    chance = draw(state.race, rider.bib, Luck.REACTION)
    if why == Why.TO_MAKE_THE_BREAK:
        return chance < share * rider.keenness
    rival = rider.team != attacker.team and (rider.captain or rider.escapee)
    if attacker.contender:
        marked_frac = _MARKED_IN_A_CLASSIC_FRAC if model.day.one_day else _MARKED_FRAC
        return rival and rider.contender and chance < marked_frac
    return rival and not rider.contender and chance < share


@inner_kernel
def launch_attack(model: Model, state: State, group: Group, index: int, why: Why, company: float) -> None:
    """Announce a rider's attack, and have about `company` riders try to follow."""
    race, attacker = state.race, state.riders[index]
    attacker.escapee, attacker.attacked_s = True, race.time_s
    emit(state, Happening.ATTACK, index, True, group.behind_s, group.size)
    reach, keen = min(group.size, _FROM_PLACE + int(2.0 * company)), 0.0
    for place in range(reach):
        rider = member(state, group, place)
        keen += rider.keenness if why == Why.TO_MAKE_THE_BREAK else int(rider.captain or rider.escapee)
    share = min(company / max(keen, 1.0), 2.0 if why == Why.TO_MAKE_THE_BREAK else _MARKED_FRAC)
    reason = why if why == Why.TO_MAKE_THE_BREAK else Why.TO_STAY_WITH_A_RIVAL
    for place in range(reach):
        rider = member(state, group, place)
        if _follows(model, state, rider, attacker, why, share) and commit(
            race, rider, Task.MARK, reason, _MARK_S
        ):
            rider.escapee = True
            emit(state, Happening.ATTACK, int(state.order[group.first + place]), False, 0.0, 0)


@inner_kernel
def maybe_attack(
    model: Model, state: State, group: Group, why: Why, mean_wait_s: float, company: float
) -> None:
    """Have somebody attack from a group, about once in `mean_wait_s`."""
    race = state.race
    if group.size < 2 or not happens(race, -group.first, Luck.MOVE, mean_wait_s):
        return
    chosen, best = NOBODY, -math.inf
    for place in range(min(group.size, _FROM_PLACE)):
        rider = member(state, group, place)
        if race.time_s - rider.attacked_s < _BETWEEN_MOVES_S:
            return
        score = _appetite(model, state, group, rider, why) + gumbel(draw(race, rider.bib, Luck.ATTACKER))
        if score > best:
            chosen, best = int(state.order[group.first + place]), score
    if chosen != NOBODY and commit(race, state.riders[chosen], Task.ATTACK, why, _ATTACK_S):
        launch_attack(model, state, group, chosen, why, company)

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
_ATTACK_S = 40.0
_BETWEEN_MOVES_S = 45.0
_RECOVERY_S = 150.0  # before the same rider goes again
_FROM_PLACE = 30  # nobody attacks from further back
_FRESH_FRAC = 0.5  # of W′, to attack
_ABLE_FRAC = 0.35  # and to follow
_STRENGTH_ODDS = 25.0  # on a climb, 4% more power makes an attack e times as likely
_MARKED_FRAC = 0.6  # of rivals follow at once; the rest look at each other


@inner_kernel
def _can_go(state: State, rider: RiderState, w_balance_frac: float) -> bool:
    fresh = rider.w_balance_j > w_balance_frac * rider.w_prime_j
    return fresh and not rider.done and is_free(state.race, rider)


@inner_kernel
def _appetite(model: Model, state: State, group: Group, rider: RiderState, why: Why) -> float:
    """The logarithm of the odds that this rider is the one who attacks."""
    if not _can_go(state, rider, _FRESH_FRAC) or state.race.time_s - rider.attacked_s < _RECOVERY_S:
        return -math.inf
    climbing_frac = outlook_of(model, rider).climbing_frac
    legs = _STRENGTH_ODDS * climbing_frac * (rider.cp_w / rider.unit_w - group.strength)
    if why == Why.TO_MAKE_THE_BREAK:
        return math.log(rider.keenness) + 0.3 * legs if rider.keenness > 0.0 else -math.inf
    if not (rider.captain or rider.escapee or (rider.keenness > 0.0 and group.size > 25)):
        return -math.inf
    fresh = 3.0 * rider.w_balance_j / rider.w_prime_j
    return legs + fresh - (1.0 - climbing_frac) * rider.kick  # the fast men wait for the sprint


@inner_kernel
def _follows(state: State, rider: RiderState, attacker: RiderState, why: Why, share: float) -> bool:
    if not _can_go(state, rider, _ABLE_FRAC):
        return False
    chance = draw(state.race, rider.bib, Luck.REACTION)
    if why == Why.TO_MAKE_THE_BREAK:
        return chance < share * rider.keenness
    rival = rider.team != attacker.team and (rider.captain or rider.escapee)
    if attacker.contender:
        return rival and rider.contender and chance < _MARKED_FRAC
    return rival and not rider.contender and chance < share


@inner_kernel
def maybe_attack(
    model: Model, state: State, group: Group, why: Why, mean_wait_s: float, company: float
) -> None:
    """Launch an attack from a group, about once in `mean_wait_s`. About `company` riders try to follow."""
    race = state.race
    if group.size < 2 or not happens(race, -group.first, Luck.MOVE, mean_wait_s):
        return
    reach = min(group.size, _FROM_PLACE + int(2.0 * company))
    chosen, best, keen = NOBODY, -math.inf, 0.0
    for place in range(reach):
        rider = member(state, group, place)
        if race.time_s - rider.attacked_s < _BETWEEN_MOVES_S:
            return
        keen += rider.keenness if why == Why.TO_MAKE_THE_BREAK else int(rider.captain or rider.escapee)
        score = _appetite(model, state, group, rider, why) + gumbel(draw(race, rider.bib, Luck.ATTACKER))
        if place < _FROM_PLACE and score > best:
            chosen, best = int(state.order[group.first + place]), score
    if chosen == NOBODY or not commit(race, state.riders[chosen], Task.ATTACK, why, _ATTACK_S):
        return
    attacker = state.riders[chosen]
    attacker.escapee, attacker.attacked_s, race.last_move_s = True, race.time_s, race.time_s
    emit(state, Happening.ATTACK, chosen, True, group.behind_s, group.size)
    share = min(company / max(keen, 1.0), 2.0 if why == Why.TO_MAKE_THE_BREAK else _MARKED_FRAC)
    reason = why if why == Why.TO_MAKE_THE_BREAK else Why.TO_STAY_WITH_A_RIVAL
    for index in state.order[group.first : group.first + reach]:
        rider = state.riders[index]
        if _follows(state, rider, attacker, why, share) and commit(
            race, rider, Task.MARK, reason, _ATTACK_S + 15
        ):
            rider.escapee = True
            emit(state, Happening.ATTACK, index, False, group.behind_s, group.size)

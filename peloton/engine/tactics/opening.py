"""The fight for the break: moves go and are chased, until the bunch lets one stay."""

from peloton.base.kernel import inner_kernel
from peloton.engine.enums import EventKind
from peloton.engine.log import emit
from peloton.engine.random import Stream, draw
from peloton.engine.state import Group, Model, State
from peloton.engine.tactics.attacks import maybe_attack

# All estimates
_MOVE_EVERY_S = 50.0
_ESTABLISHED_S = 50.0  # a lead that ends the fight
_AWAY_S = 20.0  # those with less are not named as part of the break
_BRIDGEABLE_S = 45.0
_TOO_LATE_S = 1500.0  # to go: from here on an attack is for the win
_GIVING_UP_S = 3600.0  # of fighting after the bunch was ready to let a move go
_SECOND_FIGHT_S = 4500.0  # to go: a catch before this starts the fight again
_SAFE_DEFICIT_S = 120.0  # nobody closer in the standings is let go


@inner_kernel
def is_acceptable(model: Model, state: State) -> bool:
    """Whether the bunch would let those who are ahead go."""
    race = state.race
    small_enough = (
        race.riders_ahead <= 1.5 * model.day.break_size + (race.time_s - race.fight_until_s) / 120.0
    )
    return race.time_s > race.fight_until_s and small_enough and race.threat_s >= _SAFE_DEFICIT_S


@inner_kernel
def fight_for_the_break(model: Model, state: State, bunch: Group, to_go_s: float, in_a_gale: bool) -> None:
    race, day = state.race, model.day
    if race.settled:
        if race.riders_ahead == 0 and to_go_s > _SECOND_FIGHT_S and not in_a_gale:
            race.settled, race.fight_until_s = False, race.time_s + 0.2 * day.fight_s
        return
    lead_s = _ESTABLISHED_S if is_acceptable(model, state) else 2.0 * _ESTABLISHED_S
    if bunch.behind_s > lead_s:
        race.settled = True
        for place in range(bunch.first):
            index = int(state.order[place])
            if bunch.behind_s - state.groups[state.riders[index].group].behind_s > _AWAY_S:
                emit(state, EventKind.BREAK, index, place == 0, bunch.behind_s, race.riders_ahead)
    elif to_go_s < _TOO_LATE_S or race.time_s > race.fight_until_s + _GIVING_UP_S:
        race.settled = True
    elif race.riders_ahead < 0.7 * day.break_size and bunch.behind_s < _BRIDGEABLE_S:
        company = (day.break_size - race.riders_ahead - 1) * (0.4 + 0.7 * draw(race, 0, Stream.REACTION))
        if race.time_s < race.fight_until_s:
            company = min(company, 6.0)
        maybe_attack(model, state, bunch, True, _MOVE_EVERY_S, company)

"""The fight for the break: moves go, and are chased until too few teams object to one."""

import math

from peloton.base.kernel import inner_kernel
from peloton.engine.enums import EventKind
from peloton.engine.log import emit
from peloton.engine.params.declaring import ramp
from peloton.engine.road import is_decisive, is_windy
from peloton.engine.state import Group, Model, Outlook, State
from peloton.engine.tactics.attacks import try_for_the_break


@inner_kernel
def objection(model: Model, state: State, number: int) -> float:
    """Say how much a team minds the move that is away: because it missed it, or could not control it."""
    race, rules, team = state.race, model.params.opening, state.teams[number]
    if team.represented:
        return 0.0
    fought_s = (race.time_s - race.fight_from_s) / model.day.haste_frac
    missed = rules.missed_factor * model.teams[number].break_appetite * math.exp(-fought_s / rules.patience_s)
    too_large = team.will * ramp(race.riders_ahead, rules.size_riders) if team.will > 1.0 else 0.0
    dangerous = race.favourite_ahead and model.teams[number].races_overall
    return missed + too_large * math.exp(-fought_s / rules.control_patience_s) + dangerous


@inner_kernel
def is_acceptable(model: Model, state: State) -> bool:
    """Say whether the bunch would let those who are ahead go."""
    rules, objections = model.params.opening, 0.0
    for number in range(len(state.teams)):
        objections += objection(model, state, number)
    tolerated = max(len(state.teams) / rules.usual_teams, 1.0) ** 2
    return objections < tolerated and state.race.time_s > rules.flag_s * model.day.haste_frac


@inner_kernel
def fight_for_the_break(model: Model, state: State, bunch: Group, outlook: Outlook) -> None:
    """Send moves up the road until one is established. One that is caught early starts it all again."""
    race, rules = state.race, model.params.opening
    if race.settled:
        if race.riders_ahead == 0 and outlook.to_go_s > rules.again_s and not is_windy(model, state, outlook):
            race.settled = False
        return
    if bunch.behind_s > rules.established_s * (1.0 if is_acceptable(model, state) else 2.0):
        race.settled = True
        for place in range(bunch.first):
            index = int(state.order[place])
            if bunch.behind_s - state.groups[state.riders[index].group].behind_s > rules.away_s:
                emit(state, EventKind.BREAK, index, place == 0, bunch.behind_s, race.riders_ahead)
    elif outlook.to_go_s - outlook.top_s * is_decisive(model, outlook) < rules.too_late_s:
        race.settled = True
    elif bunch.behind_s < rules.established_s:
        try_for_the_break(model, state, bunch)

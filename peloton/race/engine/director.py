"""The directors' look at the race: read it, give orders group by group, and let riders act on them."""

import math

from peloton.base.kernel import inner_kernel
from peloton.race.engine.bunch import direct_bunch
from peloton.race.engine.codes import NOBODY, Status, Task, Why
from peloton.race.engine.commentary import commentate
from peloton.race.engine.convoy import drive_convoy
from peloton.race.engine.dropped import direct_dropped
from peloton.race.engine.escape import direct_escape
from peloton.race.engine.halts import hold_race
from peloton.race.engine.layout import Model, State
from peloton.race.engine.mishaps import strike_mishaps
from peloton.race.engine.primes import direct_intermediate_sprint, direct_summit
from peloton.race.engine.situation import read_situation, tire_riders
from peloton.race.engine.sprint import direct_finish
from peloton.race.engine.tasks import make_wish
from peloton.race.engine.trials import direct_team_trial, direct_time_trial

_LOOK_S, _FINALE_LOOK_S, _SPRINT_LOOK_S = 12.0, 4.0, 1.0
_FINALE_M, _SPRINT_M = 4000.0, 700.0
_ROLLING_OUT = 0.5  # the effort past the line


@inner_kernel
def _look_wait_s(model: Model, state: State) -> float:
    """Directors look more often while a group with a place at stake is near the line."""
    wait_s = _LOOK_S
    for number in range(0 if model.day.time_trial else state.race.bunch + 1):
        to_go_m = state.groups[number].to_go_m
        if -_SPRINT_M < to_go_m < _FINALE_M:
            wait_s = min(wait_s, _SPRINT_LOOK_S if to_go_m < _SPRINT_M else _FINALE_LOOK_S)
    return wait_s


@inner_kernel
def direct(model: Model, state: State) -> None:
    race = state.race
    if hold_race(model, state):
        return
    race.look_s, race.last_look_s = race.time_s - race.last_look_s, race.time_s
    tire_riders(model, state)
    read_situation(model, state)
    drive_convoy(model, state)
    strike_mishaps(model, state)
    for index in state.order[: race.on_road]:
        state.riders[index].mate, state.riders[index].most_exposure = NOBODY, 1.0
    prime_s = math.inf
    if model.day.team_trial:
        direct_team_trial(model, state)
    elif model.day.time_trial:
        direct_time_trial(model, state)
    else:
        for number in range(race.groups):
            if number < race.bunch:
                direct_escape(model, state, number)
            elif number == race.bunch:
                direct_bunch(model, state, state.groups[number])
            else:
                direct_dropped(model, state, number)
            if number <= race.bunch:
                direct_finish(model, state, number)
        prime_s = min(direct_intermediate_sprint(model, state), direct_summit(model, state))
        commentate(state)
    for index in state.order[: race.on_road]:
        rider = state.riders[index]
        if rider.status == Status.FINISHED:
            rider.task, rider.why, rider.effort = (
                Task.SIT_IN,
                Why.PAST_THE_LINE,
                _ROLLING_OUT + 0.5 * rider.effort,
            )
            rider.ordered_w = rider.stop_s = 0.0
        elif rider.task == Task.SPRINT and rider.why == Why.TO_TAKE_THE_POINTS:
            prime_s = _SPRINT_LOOK_S  # so that he stops at the line
        make_wish(model, state, index)
    wait_s = _look_wait_s(model, state)
    race.next_look_s, race.finale = race.time_s + min(wait_s, prime_s), wait_s < _LOOK_S

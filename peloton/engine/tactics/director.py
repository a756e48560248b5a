"""The directors' look at the race: read it, give orders group by group, and let riders act on them."""

import math

from peloton.base.kernel import inner_kernel
from peloton.engine.enums import NOBODY, Priority, Status, Task
from peloton.engine.incidents.convoy import drive_convoy
from peloton.engine.incidents.mishaps import strike_mishaps
from peloton.engine.incidents.stoppages import hold_race
from peloton.engine.log import log_sightings
from peloton.engine.orders import follow, open_to_orders, roll_out
from peloton.engine.riders.fatigue import tire_riders
from peloton.engine.riders.wishes import make_wish
from peloton.engine.state import Model, State
from peloton.engine.tactics.breakaway import direct_breakaway
from peloton.engine.tactics.bunch import direct_bunch
from peloton.engine.tactics.dropped import direct_dropped
from peloton.engine.tactics.primes import direct_intermediate_sprint, direct_summit
from peloton.engine.tactics.situation import read_situation
from peloton.engine.tactics.sprint import direct_finish
from peloton.engine.tactics.trials import direct_team_trial, direct_time_trial

_EVERY_STEP_S = 1.0


@inner_kernel
def _look_wait_s(model: Model, state: State) -> float:
    """Directors look more often while a group with a place at stake is near the line."""
    clock = model.params.clock
    wait_s = clock.look_s
    for number in range(0 if model.day.time_trial else state.race.bunch + 1):
        to_go_m = state.groups[number].to_go_m
        if -clock.sprint_m < to_go_m < clock.finale_m:
            wait_s = min(wait_s, _EVERY_STEP_S if to_go_m < clock.sprint_m else clock.finale_look_s)
    return wait_s


@inner_kernel
def _choose_thoroughness(model: Model, state: State) -> None:
    """Everybody is seen to now and then, and at every look near the finish or against the clock."""
    race, head = state.race, state.riders[int(state.order[0])]
    near = model.day.distance_m - head.distance_m < model.params.sprint.from_m and race.bunch != NOBODY
    since_s = race.time_s - race.thorough_s
    race.thorough = near or model.day.time_trial or since_s >= model.params.clock.routine_s
    if race.thorough:
        race.routine_s, race.thorough_s = since_s if since_s < math.inf else 0.0, race.time_s


@inner_kernel
def _direct_road_race(model: Model, state: State) -> float:
    """Returns how soon a line on the road calls for another look."""
    race = state.race
    for number in range(race.groups):
        if number < race.bunch:
            direct_breakaway(model, state, number)
        elif number == race.bunch:
            direct_bunch(model, state, state.groups[number])
        else:
            direct_dropped(model, state, number)
        if number <= race.bunch:
            direct_finish(model, state, number)
    line_s = min(direct_intermediate_sprint(model, state), direct_summit(model, state))
    log_sightings(state)
    return line_s


@inner_kernel
def direct(model: Model, state: State) -> None:
    """Take one look at the race, and leave every rider with an order and a wish."""
    race, line_s = state.race, math.inf
    if hold_race(model, state):
        return
    race.look_s, race.last_look_s = race.time_s - race.last_look_s, race.time_s
    _choose_thoroughness(model, state)
    tire_riders(model, state)
    read_situation(model, state)
    drive_convoy(model, state)
    strike_mishaps(model, state)
    for index in state.order[: race.on_road]:
        rider = state.riders[index]
        if rider.due:
            open_to_orders(race, rider)
            rider.most_exposure = 1.0
        if race.thorough:
            follow(rider, NOBODY)
    if model.day.team_trial:
        direct_team_trial(model, state)
    elif model.day.time_trial:
        direct_time_trial(model, state)
    else:
        line_s = _direct_road_race(model, state)
    for index in state.order[: race.on_road]:
        rider = state.riders[index]
        if not rider.due:
            continue
        if rider.status == Status.FINISHED:
            roll_out(rider, model.params.wishes.rolling_out_effort + 0.5 * rider.effort)
        elif rider.task == Task.SPRINT and rider.priority == Priority.MOVE and rider.until_m < math.inf:
            line_s = _EVERY_STEP_S  # so that he stops at the line
        make_wish(model, state, index)
    wait_s = _look_wait_s(model, state)
    race.finale = wait_s < model.params.clock.look_s
    if race.calm and not race.finale:
        wait_s = model.params.clock.calm_look_s
    race.next_look_s = race.time_s + min(wait_s, line_s)

"""The engine's one entry, and the stages of a step. Each stage can be called alone, from plain Python too."""

from peloton.base.kernel import announce_compilation, inner_kernel, kernel
from peloton.engine.enums import Pause
from peloton.engine.groups import observe_groups, update_road_list
from peloton.engine.log import is_full, log_samples
from peloton.engine.records import Table
from peloton.engine.reference import by_reference
from peloton.engine.riders.motion import move_riders
from peloton.engine.riders.steering import steer_riders
from peloton.engine.state import Model, Order, State
from peloton.engine.tactics.director import direct
from peloton.engine.tactics.user_orders import pass_on_orders

_STEP_S, _FINE_STEP_S = 1.0, 0.5
_FINE_AFTER_THE_WINNER_S = 5.0


@inner_kernel
def _step_length_s(model: Model, state: State) -> float:
    """Finer steps decide the sprint. They end on a whole second."""
    race, head = state.race, state.riders[int(state.order[0])]
    near = model.day.distance_m - head.distance_m < model.params.clock.fine_from_m
    sprinting = near and race.time_s < race.winner_s + _FINE_AFTER_THE_WINNER_S and not model.day.time_trial
    return _FINE_STEP_S if sprinting or race.time_s % _STEP_S != 0.0 else _STEP_S


@inner_kernel
def step(model: Model, state: State, orders: Table[Order]) -> None:
    """Take those who are on the road through one step. All decide before any moves."""
    race = state.race
    race.dt_s = _step_length_s(model, state)
    pass_on_orders(model, state, orders)
    if race.time_s >= race.next_steer_s or race.time_s >= race.next_look_s:
        observe_groups(model, state)
        if race.time_s >= race.next_look_s:
            direct(model, state)
        steer_riders(model, state)
    move_riders(model, state)


@kernel
def advance(model: Model, state: State, orders: Table[Order], until_s: float) -> Pause:
    """Race on until the clock reaches `until_s`, a buffer is full, or the road is empty.

    Writes only `state`. Where it stops and goes on makes no difference to the race.
    """
    model, state = by_reference(model), by_reference(state)
    race = state.race
    while race.time_s < until_s:
        if is_full(state):
            return Pause.BUFFER_FULL
        update_road_list(model, state)
        if race.on_road > 0:
            step(model, state, orders)
        elif race.started == len(state.riders):
            return Pause.RACE_OVER
        race.time_s += race.dt_s
        log_samples(model, state)
    return Pause.TIME_REACHED


announce_compilation(advance, "the race engine")

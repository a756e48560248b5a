"""The engine's one entry."""

from peloton.base.kernel import announce_compilation, inner_kernel, kernel
from peloton.physics.physiology import FUEL_JPKG
from peloton.race.engine.codes import Pause
from peloton.race.engine.director import direct
from peloton.race.engine.groups import clock_the_leader, find_groups, sort_riders, update_road_list
from peloton.race.engine.layout import Model, Order, State
from peloton.race.engine.motion import felt_cell, move_riders
from peloton.race.engine.radio import pass_on_orders
from peloton.race.engine.records import Table
from peloton.race.engine.reference import by_reference
from peloton.race.engine.steering import steer_riders

EVENT_ROWS_A_RIDER = 16  # a step starts with an eighth used at most, and cannot fill the rest

_STEP_S, _FINE_STEP_S = 1.0, 0.5
_STEPS_A_STEER, _FINALE_STEPS_A_STEER = 3, 2
_FINE_FROM_M = 600.0  # before the line, for the head of the race


@inner_kernel
def _step_length_s(model: Model, state: State) -> float:
    """Finer steps decide the sprint. They end on a whole second."""
    race = state.race
    near = model.day.distance_m - state.riders[int(state.order[0])].distance_m < _FINE_FROM_M
    sprinting = near and race.time_s < race.winner_s + 5.0 and not model.day.time_trial
    return _FINE_STEP_S if sprinting or race.time_s % _STEP_S != 0.0 else _STEP_S


@inner_kernel
def _record(model: Model, state: State) -> None:
    race = state.race
    for index in state.order[: race.on_road]:
        rider, sample = state.riders[index], state.samples[race.sample_rows]
        from_mps = rider.speed_mps - rider.gain_mps
        from_m = rider.distance_m - 0.5 * (from_mps + rider.speed_mps) * race.dt_s
        sample.time_s, sample.distance_m, sample.offset_m = race.time_s, rider.distance_m, rider.offset_m
        sample.speed_mps, sample.power_w, sample.brake_w = rider.speed_mps, rider.power_w, rider.brake_w
        sample.cda_m2, sample.exposure, sample.w_balance_j = rider.cda_m2, rider.exposure, rider.w_balance_j
        sample.fuel_frac = rider.fuel_j / (FUEL_JPKG * rider.body_kg)
        sample.cell = felt_cell(model, from_m, from_mps, race.dt_s)
        sample.rider, sample.group, sample.task, sample.why = index, rider.group, rider.task, rider.why
        race.sample_rows += 1


@inner_kernel
def _buffer_is_full(state: State) -> bool:
    samples_full = 0 < len(state.samples) < state.race.sample_rows + len(state.riders)
    return samples_full or state.race.event_rows >= len(state.events) // 8


@kernel
def advance(model: Model, state: State, orders: Table[Order], until_s: float) -> Pause:
    """Race on until the clock reaches `until_s`, a buffer is full, or the road is empty.

    Writes only `state`. Where it stops and goes on makes no difference to the race.
    """
    model, state = by_reference(model), by_reference(state)
    race = state.race
    while race.time_s < until_s:
        if _buffer_is_full(state):
            return Pause.BUFFER_FULL
        update_road_list(model, state)
        if race.on_road > 0:
            race.dt_s = _step_length_s(model, state)
            pass_on_orders(model, state, orders)
            if race.time_s >= race.next_steer_s or race.time_s >= race.next_look_s:
                sort_riders(state)
                find_groups(state)
                clock_the_leader(model, state)
                if race.time_s >= race.next_look_s:
                    direct(model, state)
                steer_s = race.dt_s * (_FINALE_STEPS_A_STEER if race.finale else _STEPS_A_STEER)
                steer_riders(model, state, steer_s)  # all decide before any moves
                race.next_steer_s = race.time_s + steer_s
            move_riders(model, state)
        elif race.started == len(state.riders):
            return Pause.RACE_OVER
        race.time_s += race.dt_s
        if len(state.samples) > 0:
            _record(model, state)
    return Pause.TIME_REACHED


announce_compilation(advance, "the race engine")

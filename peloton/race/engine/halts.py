"""A race that is stopped short of a closed road, and restarted with its gaps.

Every group is halted where it is, and all set off together. The time that they stood is not race time.
"""

from peloton.base.kernel import inner_kernel
from peloton.race.engine.codes import Happening, Stance, Task, Why
from peloton.race.engine.events import emit
from peloton.race.engine.layout import Model, State
from peloton.race.engine.orders import assign
from peloton.race.engine.tasks import make_wish

_WARNING_S, _SHORT_OF_M = 14.0, 40.0  # over one look, and room to brake
_ROLL_OFF_S, _ROLL_OFF_EFFORT = 24.0, 0.9  # before directors look again; estimates


@inner_kernel
def _stop_if_due(model: Model, state: State) -> None:
    race, head = state.race, state.riders[int(state.order[0])]
    halt = model.halts[race.next_halt]
    if head.distance_m + _WARNING_S * head.speed_mps + _SHORT_OF_M < halt.distance_m:
        return
    race.next_halt += 1
    stop_s = min(halt.for_s, halt.until_s - race.time_s)
    if race.time_s + _WARNING_S < halt.from_s or stop_s <= 0.0 or head.distance_m > halt.distance_m:
        return
    race.halted, race.restart_s = True, race.time_s + stop_s
    race.fight_until_s += stop_s
    emit(state, Happening.HALT, int(state.order[0]), True, stop_s, 0)
    for cell in range(race.lead_cell):
        state.lead_time_s[cell] += stop_s
    for index in range(len(state.riders)):
        rider = state.riders[index]
        rider.start_s, rider.until_s = rider.start_s + stop_s, rider.until_s + stop_s * rider.commanded


@inner_kernel
def hold_race(model: Model, state: State) -> bool:
    """Whether the commissaires have the race in hand, so that directors have no say in this look."""
    race = state.race
    if not race.halted:
        _stop_if_due(model, state)
    if not race.halted:
        return False
    race.halted = race.time_s < race.restart_s
    for index in state.order[: race.on_road]:
        rider = state.riders[index]
        if race.halted:
            assign(race, rider, Task.STOP, Why.WHILE_THE_ROAD_IS_CLOSED, 0.0)
            rider.stance = Stance.STOP
        else:
            assign(race, rider, Task.SIT_IN, Why.TO_SAVE_HIS_LEGS, _ROLL_OFF_EFFORT)
            make_wish(model, state, index)
    if not race.halted:
        emit(state, Happening.RESTART, int(state.order[0]), True, 0.0, 0)
    race.last_look_s = race.time_s
    race.next_look_s = race.restart_s if race.halted else race.time_s + _ROLL_OFF_S
    return True

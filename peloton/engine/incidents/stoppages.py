"""A race that is stopped short of a closed road, and restarted with its gaps.

Every group is halted where it is, and all set off together. The time that they stood is not race time.
"""

from peloton.base.kernel import inner_kernel
from peloton.engine.enums import EventKind, Priority, Reason, Task
from peloton.engine.groups import stop_the_clocks
from peloton.engine.log import emit
from peloton.engine.orders import assign, open_to_orders, postpone
from peloton.engine.riders.wishes import brake_to_a_stop, make_wish
from peloton.engine.state import Model, State


@inner_kernel
def _stop_if_due(model: Model, state: State) -> None:
    race, rules, head = state.race, model.params.stoppages, state.riders[int(state.order[0])]
    halt = model.halts[race.next_halt]
    if head.distance_m + rules.warning_s * head.speed_mps + rules.short_of_m < halt.distance_m:
        return
    race.next_halt += 1
    stop_s = min(halt.for_s, halt.until_s - race.time_s)
    if race.time_s + rules.warning_s < halt.from_s or stop_s <= 0.0 or head.distance_m > halt.distance_m:
        return
    race.halted, race.restart_s = True, race.time_s + stop_s
    race.fight_from_s += stop_s
    emit(state, EventKind.HALT, int(state.order[0]), True, stop_s, 0)
    stop_the_clocks(state, stop_s)
    for index in range(len(state.riders)):
        postpone(state.riders[index], stop_s)


@inner_kernel
def hold_race(model: Model, state: State) -> bool:
    """Stop or restart the race. Returns whether the commissaires have it in hand for this look."""
    race, rules = state.race, model.params.stoppages
    if not race.halted:
        _stop_if_due(model, state)
    if not race.halted:
        return False
    race.halted = race.time_s < race.restart_s
    for index in state.order[: race.on_road]:
        rider = state.riders[index]
        open_to_orders(race, rider)
        if race.halted:
            assign(rider, Priority.STOPPAGE, Task.STOP, Reason.WHILE_THE_ROAD_IS_CLOSED, 0.0)
            brake_to_a_stop(rider)
        else:
            assign(rider, Priority.STOPPAGE, Task.SIT_IN, Reason.TO_SAVE_HIS_LEGS, rules.roll_off_effort)
            make_wish(model, state, index)
    if not race.halted:
        emit(state, EventKind.RESTART, int(state.order[0]), True, 0.0, 0)
    race.last_look_s = race.time_s
    race.next_look_s = race.restart_s if race.halted else race.time_s + rules.roll_off_s
    return True

"""The engine's one entry, and the stages of a step. Each stage can be called alone, from plain Python too."""

from peloton.base.kernel import announce_compilation, inner_kernel, kernel
from peloton.engine.enums import Pause
from peloton.engine.groups import observe_groups, reorder_pack, road_list_is_stale, update_road_list
from peloton.engine.log import is_full, log_samples
from peloton.engine.packs import find_packs, tick_s
from peloton.engine.records import Table
from peloton.engine.reference import by_reference
from peloton.engine.riders.columns import read_all_back, read_pack_back
from peloton.engine.riders.motion import move_pack
from peloton.engine.riders.steering import steer_pack
from peloton.engine.state import Model, Order, State
from peloton.engine.tactics.director import direct
from peloton.engine.tactics.user_orders import pass_on_orders


@inner_kernel
def step(model: Model, state: State, orders: Table[Order]) -> None:
    """Take those who are on the road through one tick of the clock. All decide before any moves."""
    race = state.race
    pass_on_orders(model, state, orders)
    looking = race.time_s >= race.next_look_s
    if looking or race.regroup:
        read_all_back(state)
        observe_groups(model, state)
        if looking:
            direct(model, state)
        find_packs(model, state)
    for number in range(race.packs):
        pack = state.packs[number]
        if race.time_s >= pack.steers_s and race.time_s >= pack.moved_to_s:
            if not (looking or race.regroup):
                read_pack_back(state, pack)
                reorder_pack(state, pack)
            steer_pack(model, state, pack)
    race.dt_s, race.regroup = tick_s(model, state), False
    for number in range(race.packs):
        if race.time_s >= state.packs[number].moved_to_s:
            move_pack(model, state, state.packs[number])


@kernel
def advance(model: Model, state: State, orders: Table[Order], until_s: float) -> Pause:
    """Race on until the clock reaches `until_s`, a buffer is full, or the road is empty.

    Writes only `state`. Where it stops and goes on makes no difference to the race.
    """
    model, state = by_reference(model), by_reference(state)
    race = state.race
    while race.time_s < until_s and not is_full(state):
        if road_list_is_stale(state):
            read_all_back(state)
            update_road_list(model, state)
        if race.on_road > 0:
            step(model, state, orders)
        elif race.started == len(state.riders):
            return Pause.RACE_OVER
        race.time_s += race.dt_s
        if len(state.samples) > 0:
            read_all_back(state)
            log_samples(model, state)
    read_all_back(state)
    return Pause.BUFFER_FULL if race.time_s < until_s else Pause.TIME_REACHED


announce_compilation(advance, "the race engine")

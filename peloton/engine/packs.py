"""How much detail each part of the race gets.

A *pack* is a run of groups that are near enough to meet before the directors next look. Until then it needs
nothing from any other, so each has its own clock. A calm one takes steps of several seconds, and its riders
seldom look round. It is the same step either way.
"""

from peloton.base.kernel import inner_kernel
from peloton.engine.groups import member
from peloton.engine.road import cell_at, sky_now
from peloton.engine.state import SLOWEST_WITHIN_M, Model, Pack, State

STEP_S, FINE_STEP_S = 1.0, 0.5

_FINE_AFTER_THE_WINNER_S = 5.0


@inner_kernel
def find_packs(model: Model, state: State) -> None:
    """Cut the race wherever a rider could not reach even a standing one before the next look."""
    race, clock = state.race, model.params.clock
    race.packs, pack, tail_m = 0, state.packs[0], 0.0
    for number in range(race.groups):
        group = state.groups[number]
        head = member(state, group, 0)
        reach_m = (race.next_look_s - race.time_s) * (head.speed_mps + clock.reach_mps)
        if number == 0 or tail_m - head.distance_m > reach_m + clock.wake_m:
            pack = state.packs[race.packs]
            pack.first, pack.count, pack.first_group, pack.groups = group.first, 0, number, 0
            pack.steers_s = pack.moved_to_s = race.time_s
            pack.finale = race.finale and number <= race.bunch
            race.packs += 1
        pack.count += group.count
        pack.groups += 1
        tail_m = member(state, group, group.count - 1).distance_m


@inner_kernel
def tick_s(model: Model, state: State) -> float:
    """Give the length of the race's own step. Finer ones decide the sprint, and end on a whole second."""
    race = state.race
    near = model.day.distance_m - state.columns.distance_m[0] < model.params.clock.fine_from_m
    sprinting = near and race.time_s < race.winner_s + _FINE_AFTER_THE_WINNER_S and not model.day.time_trial
    return FINE_STEP_S if sprinting or race.time_s % STEP_S != 0.0 else STEP_S


@inner_kernel
def _must_brake_hard(model: Model, state: State, pack: Pack) -> bool:
    """Whether a sharp bend, or the finish, lies under the pack or just ahead of it."""
    columns, last = state.columns, pack.first + pack.count - 1
    slowed_mps = (
        max(columns.speed_mps[pack.first], columns.speed_mps[last]) - model.params.clock.sharp_bend_mps
    )
    wet = sky_now(model, state).rain
    at_m, head_m = float(columns.distance_m[last]), columns.distance_m[pack.first]
    while at_m < head_m and model.road[cell_at(model.day, at_m)].slowest_mps[wet] > slowed_mps:
        at_m += SLOWEST_WITHIN_M
    slowest_mps = model.road[cell_at(model.day, min(at_m, head_m))].slowest_mps[wet]
    return bool(slowest_mps <= slowed_mps or head_m + SLOWEST_WITHIN_M > model.day.distance_m)


@inner_kernel
def step_length_s(model: Model, state: State, pack: Pack) -> float:
    """Choose the length of a pack's next step. It ends by the time that its riders next look round."""
    race = state.race
    if pack.explosive or pack.finale or _must_brake_hard(model, state, pack):
        return race.dt_s
    return max(
        min(model.params.clock.calm_step_s, min(pack.steers_s, race.next_look_s) - race.time_s), race.dt_s
    )

"""Who is on the road, race order, groups and time gaps. All are observed, and none is set."""

import numpy as np

from peloton.base.kernel import inner_kernel
from peloton.engine.enums import Stance, Status
from peloton.engine.rider import RiderState
from peloton.engine.road import cell_at
from peloton.engine.state import Group, Model, State

_CRAWL_MPS, _WALKING_MPS = 1.0, 3.0  # slower speeds would stretch the last metres of a gap into minutes


@inner_kernel
def rider_at(state: State, index: int) -> RiderState:
    """Give a rider, and never NOBODY: an unsigned index spares the test for counting from the end."""
    return state.riders[int(np.uint32(index))]


@inner_kernel
def member(state: State, group: Group, place: int) -> RiderState:
    """Give the rider at a place of a group."""
    return rider_at(state, state.order[group.first + place])


@inner_kernel
def update_road_list(model: Model, state: State) -> None:
    """Put those whose time has come on the road, and take off those who have left it."""
    race, order = state.race, state.order
    while race.started < len(order) and state.riders[int(order[race.started])].start_s <= race.time_s:
        order[race.on_road] = order[race.started]
        state.riders[int(order[race.on_road])].status = Status.RACING
        race.on_road += 1
        race.started += 1
        race.next_look_s = race.next_steer_s = race.time_s
    if race.leavers:
        kept = 0
        for index in order[: race.on_road]:
            rider = rider_at(state, index)
            if rider.status != Status.ABANDONED and rider.next_mark < len(model.marks_m) - 1:
                order[kept] = index
                kept += 1
        race.on_road, race.leavers, race.next_steer_s = kept, False, race.time_s


@inner_kernel
def pass_marks(model: Model, state: State, index: int) -> None:
    """Time a rider over the lines that he crossed in this step."""
    race, rider = state.race, rider_at(state, index)
    while rider.distance_m >= rider.next_mark_m:
        past_s = (rider.distance_m - rider.next_mark_m) / (rider.speed_mps - 0.5 * rider.gain_mps)
        state.passed_s[rider.next_mark, index] = race.time_s + race.dt_s - past_s
        rider.next_mark += 1
        rider.next_mark_m = model.marks_m[rider.next_mark]
        if rider.next_mark == len(model.marks_m) - 2:
            rider.status, rider.finish_s = Status.FINISHED, race.time_s + race.dt_s - past_s
            race.winner_s = min(race.winner_s, rider.finish_s)
        race.leavers |= rider.next_mark == len(model.marks_m) - 1


@inner_kernel
def withdraw(state: State, rider: RiderState) -> None:
    """Take a rider out of the race."""
    rider.status, state.race.leavers = Status.ABANDONED, True


@inner_kernel
def stop_the_clocks(state: State, for_s: float) -> None:
    """Leave a spell in which the race stands still out of every gap and every rider's time."""
    for cell in range(state.race.lead_cell):
        state.lead_time_s[cell] += for_s
    for index in range(len(state.riders)):
        state.riders[index].start_s += for_s


@inner_kernel
def _sort_riders(state: State) -> None:
    """Sort by insertion, since the order hardly changes from one step to the next."""
    order = state.order
    for place in range(1, state.race.on_road):
        index = order[place]
        distance_m = rider_at(state, index).distance_m
        while place > 0 and rider_at(state, order[place - 1]).distance_m < distance_m:
            order[place] = order[place - 1]
            place -= 1
        order[place] = index


@inner_kernel
def find_groups(model: Model, state: State) -> None:
    """Cut the race order wherever there is open road."""
    race, rules, ahead_m = state.race, model.params.situation, 0.0
    race.groups = 0
    group = state.groups[0]
    for place in range(race.on_road):
        rider = rider_at(state, state.order[place])
        if place == 0 or ahead_m - rider.distance_m > rules.gap_m + rules.gap_s * rider.speed_mps:
            group = state.groups[race.groups]
            group.first, group.count, group.workers = place, 0, 0
            race.groups += 1
        rider.group, rider.place = race.groups - 1, group.count
        group.count += 1
        group.workers += rider.stance == Stance.WORK
        ahead_m = rider.distance_m


@inner_kernel
def _clock_the_leader(model: Model, state: State) -> None:
    """Note when the head of the race reached each cell, which is what time gaps are measured from."""
    race, leader = state.race, state.riders[int(state.order[0])]
    while race.lead_cell <= cell_at(model.day, leader.distance_m):
        past_m = leader.distance_m - (race.lead_cell - 1) / model.day.cells_pm
        state.lead_time_s[race.lead_cell] = race.time_s - past_m / max(leader.speed_mps, _CRAWL_MPS)
        race.lead_cell += 1


@inner_kernel
def observe_groups(model: Model, state: State) -> None:
    """Bring the race order, the groups and the leader's clock up to date."""
    _sort_riders(state)
    find_groups(model, state)
    _clock_the_leader(model, state)


@inner_kernel
def time_behind_s(model: Model, state: State, rider: RiderState) -> float:
    """Say how long ago the first rider passed this one's spot."""
    cell = cell_at(model.day, rider.distance_m)
    if cell >= state.race.lead_cell:  # he is among the first here, since the leader was last clocked
        return 0.0
    past_m = rider.distance_m - (cell - 1) / model.day.cells_pm
    passed_s = float(state.lead_time_s[cell]) + past_m / max(rider.speed_mps, _WALKING_MPS)
    return max(state.race.time_s - passed_s, 0.0)

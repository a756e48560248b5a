"""Who is on the road, race order, groups and time gaps. All are observed, and none is set."""

import numpy as np

from peloton.base.kernel import inner_kernel
from peloton.engine.enums import Stance, Status
from peloton.engine.rider import RiderState
from peloton.engine.road import cell_at
from peloton.engine.state import Group, Model, Pack, State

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
def road_list_is_stale(state: State) -> bool:
    """Say whether somebody is due to start, or may have left the road."""
    race, order = state.race, state.order
    return race.leavers or (
        race.started < len(order) and state.riders[int(order[race.started])].start_s <= race.time_s
    )


@inner_kernel
def update_road_list(model: Model, state: State) -> None:
    """Put those whose time has come on the road, and take off those who have left it."""
    race, order = state.race, state.order
    while race.started < len(order) and state.riders[int(order[race.started])].start_s <= race.time_s:
        order[race.on_road] = order[race.started]
        state.riders[int(order[race.on_road])].status = Status.RACING
        race.on_road += 1
        race.started += 1
        race.next_look_s, race.packs = race.time_s, 0
    if race.leavers:
        kept = 0
        for index in order[: race.on_road]:
            rider = rider_at(state, index)
            if rider.status != Status.ABANDONED and rider.next_mark < len(model.marks_m) - 1:
                order[kept] = index
                kept += 1
        race.on_road, race.leavers, race.regroup, race.packs = kept, False, True, 0


@inner_kernel
def pass_marks(model: Model, state: State, pack: Pack, slot: int) -> None:
    """Time the rider in this slot over the lines that he crosses in his pack's last step."""
    race, columns, index = state.race, state.columns, state.order[slot]
    rider, mean_mps = rider_at(state, index), columns.speed_mps[slot] - 0.5 * columns.gain_mps[slot]
    while columns.distance_m[slot] >= rider.next_mark_m:
        passed_s = pack.moved_to_s - (columns.distance_m[slot] - rider.next_mark_m) / mean_mps
        state.passed_s[rider.next_mark, index] = passed_s
        rider.next_mark += 1
        rider.next_mark_m = columns.next_mark_m[slot] = model.marks_m[rider.next_mark]
        if rider.next_mark == len(model.marks_m) - 2:
            rider.status, rider.finish_s = Status.FINISHED, passed_s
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
def _sort_riders(state: State, first: int, end: int) -> None:
    """Sort by insertion, since the order hardly changes from one step to the next."""
    order = state.order
    for place in range(first + 1, end):
        index = order[place]
        distance_m = rider_at(state, index).distance_m
        while place > first and rider_at(state, order[place - 1]).distance_m < distance_m:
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
        rider.slot, rider.group, rider.place = place, race.groups - 1, group.count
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
    _sort_riders(state, 0, state.race.on_road)
    find_groups(model, state)
    _clock_the_leader(model, state)


@inner_kernel
def reorder_pack(state: State, pack: Pack) -> None:
    """Bring the order within a pack up to date. Its groups keep their sizes until the next look."""
    _sort_riders(state, pack.first, pack.first + pack.count)
    for number in range(pack.first_group, pack.first_group + pack.groups):
        group = state.groups[number]
        for place in range(group.count):
            rider = member(state, group, place)
            rider.slot, rider.group, rider.place = group.first + place, number, place


@inner_kernel
def time_behind_s(model: Model, state: State, rider: RiderState) -> float:
    """Say how long ago the first rider passed this one's spot."""
    cell = cell_at(model.day, rider.distance_m)
    if cell >= state.race.lead_cell:  # he is among the first here, since the leader was last clocked
        return 0.0
    past_m = rider.distance_m - (cell - 1) / model.day.cells_pm
    passed_s = float(state.lead_time_s[cell]) + past_m / max(rider.speed_mps, _WALKING_MPS)
    return max(state.race.time_s - passed_s, 0.0)

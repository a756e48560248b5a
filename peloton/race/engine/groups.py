"""Race order, groups and time gaps. They are observed from where the riders are, never set."""

import numpy as np

from peloton.base.kernel import inner_kernel
from peloton.race.engine.codes import Stance, Status
from peloton.race.engine.layout import Group, Model, RiderState, State
from peloton.race.engine.road import cell_at

_GAP_S = 2.0  # this much open road, and
_GAP_M = 6.0  # this much more, parts two groups


@inner_kernel
def rider_at(state: State, index: int) -> RiderState:
    """For inner loops, and never of NOBODY: an unsigned index spares the test for counting from the end."""
    return state.riders[int(np.uint32(index))]


@inner_kernel
def member(state: State, group: Group, place: int) -> RiderState:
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
def sort_riders(state: State) -> None:
    """Insertion sort, since the order hardly changes from one step to the next."""
    order = state.order
    for place in range(1, state.race.on_road):
        index = order[place]
        distance_m = rider_at(state, index).distance_m
        while place > 0 and rider_at(state, order[place - 1]).distance_m < distance_m:
            order[place] = order[place - 1]
            place -= 1
        order[place] = index


@inner_kernel
def find_groups(state: State) -> None:
    race, ahead_m = state.race, 0.0
    race.groups = 0
    group = state.groups[0]
    for place in range(race.on_road):
        rider = rider_at(state, state.order[place])
        if place == 0 or ahead_m - rider.distance_m > _GAP_M + _GAP_S * rider.speed_mps:
            group = state.groups[race.groups]
            group.first, group.size, group.workers = place, 0, 0
            race.groups += 1
        rider.group, rider.place = race.groups - 1, group.size
        group.size += 1
        group.workers += rider.stance == Stance.WORK
        ahead_m = rider.distance_m


@inner_kernel
def clock_the_leader(model: Model, state: State) -> None:
    """Note when the head of the race reached each cell, which is what time gaps are measured from."""
    race, leader = state.race, state.riders[int(state.order[0])]
    while race.lead_cell <= cell_at(model.day, leader.distance_m):
        past_m = leader.distance_m - (race.lead_cell - 1) / model.day.cells_pm
        state.lead_time_s[race.lead_cell] = race.time_s - past_m / max(leader.speed_mps, 1.0)
        race.lead_cell += 1


@inner_kernel
def time_behind_s(model: Model, state: State, rider: RiderState) -> float:
    """How long ago the first rider passed this one's spot."""
    cell = cell_at(model.day, rider.distance_m)
    if cell >= state.race.lead_cell:  # he is among the first here, since the leader was last clocked
        return 0.0
    past_m = rider.distance_m - (cell - 1) / model.day.cells_pm
    passed_s = float(state.lead_time_s[cell]) + past_m / max(rider.speed_mps, 3.0)
    return max(state.race.time_s - passed_s, 0.0)

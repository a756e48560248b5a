"""Crashes and punctures, who waits for whom, and who climbs off."""

import math

import numpy as np

from peloton.base.kernel import inner_kernel
from peloton.race.engine.codes import Happening, Status, Task, Why
from peloton.race.engine.convoy import LONGEST_WAIT_S, call_car
from peloton.race.engine.events import emit
from peloton.race.engine.layout import Group, Model, RiderState, State
from peloton.race.engine.luck import Luck, draw
from peloton.race.engine.orders import commit
from peloton.race.engine.road import blend, cell_at, outlook_of, ramp

RULE_M = 3000.0  # a mishap this near the line costs no time (UCI 2.6.027)

# Set for 1 to 3 crashes, 5 to 10 fallers and 3 to 10 punctures a stage, which are estimates,
# and 0.8 withdrawals (Haeberle et al. 2018)
_CRASH_EVERY_S = 2.2e6  # of one rider's time
_PUNCTURE_EVERY_S = 6e5
_NERVES = 8.0  # times the risk, in a bunch in its last kilometres
_PILE_UP_M, _PILE_UP_LANES, _PILE_UP_FRAC = 12.0, 2, 0.3
_BLOCKED_M = 400.0  # behind a pile-up
_MOST_RULE_MISHAPS = 63  # the bits of `rule_company`
_INJURY_FRAC = 0.09

_DOWN_S = (15.0, 70.0)
_WHEEL_CHANGE_S = (10.0, 22.0)  # once the car is there
_HELPERS_SENT_BACK = 2
_BROOM_WAGON = 5.0  # it takes in a rider who has used this many times the median rider's time


@inner_kernel
def _strike(state: State, rider: RiderState, why: Why, stop_s: tuple[float, float]) -> None:
    race = state.race
    rider.task = Task.STOP if why == Why.AFTER_A_CRASH else Task.SIT_UP
    rider.why, rider.effort, rider.ordered_w, rider.commanded = why, 0.3, 0.0, False
    rider.stop_s = blend(stop_s[0], stop_s[1], draw(race, rider.bib, Luck.DELAY) ** 2)
    rider.mishap_s, rider.until_s, rider.until_m = race.time_s, math.inf, math.inf
    waits_for_a_car = why == Why.WITH_A_PUNCTURE and len(state.cars) > 0
    rider.served_s = race.time_s + LONGEST_WAIT_S * waits_for_a_car


@inner_kernel
def _note_for_the_rule(model: Model, state: State, group: Group, victim: RiderState, blocks_m: float) -> None:
    """Note who was in the group at a mishap near the line, and that it held up those `blocks_m` behind."""
    race, day = state.race, model.day
    near = day.distance_m - victim.distance_m <= RULE_M
    if not near or day.summit_finish or day.time_trial or race.rule_mishaps == _MOST_RULE_MISHAPS:
        return
    race.rule_mishaps += 1
    for index in state.order[group.first : group.first + group.size]:
        rider = state.riders[index]
        rider.rule_company |= np.uint64(1) << np.uint64(race.rule_mishaps)
        blocked = 0.0 <= victim.distance_m - rider.distance_m <= blocks_m and not rider.done
        if rider.rule_mishap == 0 and (blocked or rider.mishap_s == race.time_s):
            rider.rule_mishap = race.rule_mishaps


@inner_kernel
def _crash(model: Model, state: State, group: Group, first: RiderState) -> None:
    """One rider falls, and some of those who are right behind him."""
    fallers = 0
    for index in state.order[group.first + first.place : group.first + group.size]:
        rider = state.riders[index]
        if first.distance_m - rider.distance_m > _PILE_UP_M:
            break
        in_the_way = abs(rider.lane - first.lane) <= _PILE_UP_LANES and rider.status == Status.RACING
        if fallers == 0 or (in_the_way and draw(state.race, rider.bib, Luck.PILE_UP) < _PILE_UP_FRAC):
            _strike(state, rider, Why.AFTER_A_CRASH, _DOWN_S)
            emit(state, Happening.CRASH, index, fallers == 0, group.behind_s, group.size)
            fallers += 1
    if fallers > 1:  # since 2025 the rule does not cover a rider who falls alone
        _note_for_the_rule(model, state, group, first, _BLOCKED_M)


@inner_kernel
def _send_helpers_back(model: Model, state: State, leader: RiderState) -> None:
    squad, sent = model.squads[leader.team], 0
    for index in model.roster[squad.first : squad.first + squad.size]:
        rider = state.riders[index]
        near = 0.0 < rider.distance_m - leader.distance_m < 600.0
        if sent < _HELPERS_SENT_BACK and near and not (rider.captain or rider.escapee):
            sent += commit(state.race, rider, Task.GO_BACK, Why.TO_HELP_HIS_LEADER, 180.0)


@inner_kernel
def _abandon(state: State, index: int) -> None:
    state.riders[index].status, state.race.leavers = Status.ABANDONED, True
    emit(state, Happening.ABANDON, index, True, 0.0, 0)


@inner_kernel
def _recover(model: Model, state: State, index: int) -> None:
    """A rider with a puncture stops once he is off the road. His stop counts once he stands and has help."""
    race, rider = state.race, state.riders[index]
    off_the_road = rider.lane < -model.road[cell_at(model.day, rider.distance_m)].edge_lane
    if rider.why == Why.WITH_A_PUNCTURE and rider.served_s > race.time_s:
        call_car(state, index)
    if rider.task != Task.STOP and (off_the_road or race.time_s - rider.mishap_s > 40.0):
        rider.task = Task.STOP
        leader = model.squads[rider.team].leader == index and rider.captain
        if leader and not model.day.time_trial and model.day.distance_m - rider.distance_m > 2.0 * RULE_M:
            _send_helpers_back(model, state, rider)
    elif rider.task == Task.STOP and rider.speed_mps == 0.0:
        rider.stop_s -= min(max(race.time_s - rider.served_s, 0.0), race.look_s)
    if rider.stop_s <= 0.0:
        rider.until_s = race.time_s
        if rider.why == Why.AFTER_A_CRASH and draw(race, rider.bib, Luck.INJURY) < _INJURY_FRAC:
            _abandon(state, index)


@inner_kernel
def strike_mishaps(model: Model, state: State) -> None:
    race = state.race
    for index in state.order[: race.on_road]:
        rider = state.riders[index]
        if rider.status != Status.RACING:
            continue
        if race.time_s - rider.start_s > _BROOM_WAGON * model.outlook[0].to_go_s + 600.0:
            _abandon(state, index)
        elif rider.stop_s > 0.0:
            _recover(model, state, index)
        else:
            outlook, group = outlook_of(model, rider), state.groups[rider.group]
            nerves = blend(1.0, _NERVES, ramp(group.to_go_m, 12_000.0, 2000.0) * ramp(group.size, 15, 60))
            chance = draw(race, rider.bib, Luck.MISHAP)
            if chance * _CRASH_EVERY_S < race.look_s * outlook.crash_risk * nerves:
                _crash(model, state, group, rider)
            elif (
                1.0 - chance
            ) * _PUNCTURE_EVERY_S < race.look_s * outlook.puncture_risk and group.to_go_m > 500:
                _strike(state, rider, Why.WITH_A_PUNCTURE, _WHEEL_CHANGE_S)
                call_car(state, index)
                emit(state, Happening.PUNCTURE, index, True, group.behind_s, group.size)
                _note_for_the_rule(model, state, group, rider, 0.0)

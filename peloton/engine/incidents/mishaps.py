"""Crashes and punctures, who waits for whom, and who climbs off."""

import numpy as np

from peloton.base.kernel import inner_kernel
from peloton.engine.enums import EventKind, Mishap, Reason, Status, Task
from peloton.engine.groups import withdraw
from peloton.engine.incidents.convoy import call_car
from peloton.engine.log import emit
from peloton.engine.orders import commit, hold_up, release
from peloton.engine.params.declaring import along, blend, ramp
from peloton.engine.random import Stream, draw
from peloton.engine.rider import RiderState
from peloton.engine.road import cell_at, outlook_of, sky_now
from peloton.engine.state import Group, Model, State

RULE_M = 3000.0  # a mishap this near the line costs no time (UCI 2.6.027)

_MOST_RULE_MISHAPS = 63  # the bits of `rule_company`


@inner_kernel
def _hold(model: Model, rider: RiderState, task: Task) -> None:
    reason = Reason.AFTER_A_CRASH if rider.mishap == Mishap.CRASH else Reason.WITH_A_PUNCTURE
    hold_up(rider, task, reason, model.params.mishaps.limping_effort)


@inner_kernel
def strike(model: Model, state: State, rider: RiderState, mishap: Mishap) -> None:
    """Bring a rider down, or give him a flat tyre."""
    race, rules, crash = state.race, model.params.mishaps, mishap == Mishap.CRASH
    rider.mishap, rider.mishap_s = mishap, race.time_s
    _hold(model, rider, Task.STOP if crash else Task.SIT_UP)
    bad_luck = draw(race, rider.bib, Stream.DELAY) ** 2
    rider.stop_s = along(rules.down_s, bad_luck) if crash else along(rules.wheel_change_s, bad_luck)
    waits_for_a_car = not crash and len(state.cars) > 0
    rider.served_s = race.time_s + model.params.convoy.longest_wait_s * waits_for_a_car


@inner_kernel
def _note_for_the_rule(model: Model, state: State, group: Group, victim: RiderState, blocks_m: float) -> None:
    """Note who was in the group at a mishap near the line, and that it held up those `blocks_m` behind."""
    race, day = state.race, model.day
    near = day.distance_m - victim.distance_m <= RULE_M
    if not near or day.summit_finish or day.time_trial or race.rule_mishaps == _MOST_RULE_MISHAPS:
        return
    race.rule_mishaps += 1
    for index in state.order[group.first : group.first + group.count]:
        rider = state.riders[index]
        rider.rule_company |= np.uint64(1) << np.uint64(race.rule_mishaps)
        blocked = 0.0 <= victim.distance_m - rider.distance_m <= blocks_m and not rider.done
        if rider.rule_mishap == 0 and (blocked or rider.mishap_s == race.time_s):
            rider.rule_mishap = race.rule_mishaps


@inner_kernel
def crash(model: Model, state: State, group: Group, first: RiderState) -> None:
    """Have one rider fall, and some of those who are right behind him."""
    rules, fallers = model.params.mishaps, 0
    for index in state.order[group.first + first.place : group.first + group.count]:
        rider = state.riders[index]
        if first.distance_m - rider.distance_m > rules.pile_up_m:
            break
        in_the_way = abs(rider.lane - first.lane) <= rules.pile_up_lanes and rider.status == Status.RACING
        if fallers == 0 or (in_the_way and draw(state.race, rider.bib, Stream.PILE_UP) < rules.pile_up_frac):
            strike(model, state, rider, Mishap.CRASH)
            emit(state, EventKind.CRASH, index, fallers == 0, group.behind_s, group.count)
            fallers += 1
    if fallers > 1:  # since 2025 the rule does not cover a rider who falls alone
        _note_for_the_rule(model, state, group, first, rules.blocked_m)


@inner_kernel
def puncture(model: Model, state: State, group: Group, index: int) -> None:
    """Give a rider a flat tyre, and call a car to him."""
    strike(model, state, state.riders[index], Mishap.PUNCTURE)
    call_car(model, state, index)
    emit(state, EventKind.PUNCTURE, index, True, group.behind_s, group.count)
    _note_for_the_rule(model, state, group, state.riders[index], 0.0)


@inner_kernel
def _send_helpers_back(model: Model, state: State, leader: RiderState) -> None:
    rules, team, sent = model.params.mishaps, model.teams[leader.team], 0
    for index in model.roster[team.first : team.first + team.count]:
        rider = state.riders[index]
        near = 0.0 < rider.distance_m - leader.distance_m < rules.helpers_within_m
        if sent < rules.helpers_back_riders and near and not (rider.captain or rider.escapee):
            sent += commit(state.race, rider, Task.GO_BACK, Reason.TO_HELP_HIS_LEADER, rules.helpers_wait_s)


@inner_kernel
def _abandon(state: State, index: int) -> None:
    withdraw(state, state.riders[index])
    emit(state, EventKind.ABANDON, index, True, 0.0, 0)


@inner_kernel
def _recover(model: Model, state: State, index: int) -> None:
    """A rider with a puncture stops once he is off the road. His stop counts once he stands and has help."""
    race, rules, rider = state.race, model.params.mishaps, state.riders[index]
    off_the_road = rider.lane < -model.road[cell_at(model.day, rider.distance_m)].edge_lane
    if rider.mishap == Mishap.PUNCTURE and rider.served_s > race.time_s:
        call_car(model, state, index)
    if rider.task != Task.STOP and (off_the_road or race.time_s - rider.mishap_s > rules.limping_s):
        _hold(model, rider, Task.STOP)
        leader = model.teams[rider.team].leader == index and rider.captain
        in_time = model.day.distance_m - rider.distance_m > rules.too_late_to_wait_m
        if leader and in_time and not model.day.time_trial:
            _send_helpers_back(model, state, rider)
    elif rider.task == Task.STOP and rider.speed_mps == 0.0:
        rider.stop_s -= min(max(race.time_s - rider.served_s, 0.0), race.look_s)
    if rider.stop_s <= 0.0:
        release(race, rider)
        if rider.mishap == Mishap.CRASH and draw(race, rider.bib, Stream.INJURY) < rules.injury_frac:
            _abandon(state, index)


@inner_kernel
def _tempt_fate(model: Model, state: State, index: int) -> None:
    race, rules, rider = state.race, model.params.mishaps, state.riders[index]
    outlook, group = outlook_of(model, rider), state.groups[rider.group]
    wet = float(sky_now(model, state).rain)
    nervous = ramp(group.to_go_m, rules.nerves_to_go_m) * ramp(group.count, rules.nerves_riders)
    nerves, chance = blend(1.0, rules.nerves_factor, nervous), draw(race, rider.bib, Stream.MISHAP)
    flat_tyre = (1.0 - chance) * rules.puncture_every_s < race.routine_s * outlook.puncture_risk * blend(
        1.0, rules.wet_puncture_factor, wet
    )
    if chance * rules.crash_every_s < race.routine_s * outlook.crash_risk * nerves * blend(
        1.0, rules.wet_crash_factor, wet
    ):
        crash(model, state, group, rider)
    elif flat_tyre and group.to_go_m > rules.rides_it_home_m:
        puncture(model, state, group, index)


@inner_kernel
def strike_mishaps(model: Model, state: State) -> None:
    """Draw the mishaps since the last look, and see to those who are held up by one."""
    race, rules = state.race, model.params.mishaps
    swept_up_s = rules.broom_wagon_factor * model.outlook[0].to_go_s + rules.broom_wagon_s
    for index in state.order[: race.on_road]:
        rider = state.riders[index]
        if not rider.due:
            continue
        if rider.status == Status.FINISHED:
            rider.stop_s = 0.0
        elif rider.status == Status.RACING:
            if race.time_s - rider.start_s > swept_up_s:
                _abandon(state, index)
            elif rider.stop_s > 0.0:
                _recover(model, state, index)
            elif model.day.mishaps and race.thorough:
                _tempt_fate(model, state, index)

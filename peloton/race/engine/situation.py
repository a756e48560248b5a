"""What the directors know: how tired each rider is, which group is the bunch, and the gaps."""

import math

from peloton.base.kernel import inner_kernel
from peloton.physics.physiology import FUEL_JPKG, freshness_frac, fuel_burn_w
from peloton.race.engine.codes import NOBODY, Status
from peloton.race.engine.groups import member, time_behind_s
from peloton.race.engine.layout import Model, State
from peloton.race.engine.orders import is_free
from peloton.race.engine.road import outlook_of, unit_power_w

_OUT_OF_CONTENTION_S = 240.0  # behind the bunch; an estimate
_INCUMBENCY = 1.5  # contenders
_WITH_THE_LEADERS_S = 5.0
_BREAK_LEAD_S, _BREAK_TO_GO_M = 60.0, 30_000.0  # what `from_break` means


@inner_kernel
def tire_riders(model: Model, state: State) -> None:
    """Charge the work done since the last look to each rider's fuel and CP."""
    race, fresh_w, left_w = state.race, 0.0, 0.0
    for index in state.order[: race.on_road]:
        rider = state.riders[index]
        outlook, tank_j = outlook_of(model, rider), FUEL_JPKG * rider.body_kg
        power_w = (rider.work_j - rider.counted_work_j) / max(race.look_s, race.dt_s)
        burnt_j = fuel_burn_w(power_w, rider.fresh_cp_w, rider.body_kg) * race.look_s
        rider.fuel_j, rider.counted_work_j = min(max(rider.fuel_j - burnt_j, 0.0), tank_j), rider.work_j
        freshness = freshness_frac(rider.work_j / rider.body_kg, rider.fragility, rider.fuel_j / tank_j)
        rider.cp_w = rider.fresh_cp_w * freshness * outlook.air_frac
        rider.peak_w = rider.fresh_peak_w * freshness
        rider.unit_w = unit_power_w(model.day, outlook, rider) * race.legs
        fresh_w, left_w = fresh_w + rider.fresh_cp_w, left_w + rider.fresh_cp_w * freshness
    race.legs = left_w / fresh_w


@inner_kernel
def _size_up_groups(model: Model, state: State) -> None:
    race = state.race
    for number in range(race.groups):
        group = state.groups[number]
        head = member(state, group, 0)
        group.behind_s = time_behind_s(model, state, head) if number > 0 or race.winner_s < math.inf else 0.0
        group.to_go_m = model.day.distance_m - head.distance_m
        group.strength, group.weakest = 0.0, math.inf
        group.escapees = group.captains = group.contenders = group.of_the_bunch = 0
        for place in range(group.size):
            rider = member(state, group, place)
            strength = rider.cp_w / rider.unit_w
            group.strength += strength / group.size
            group.weakest = min(group.weakest, strength)
            group.escapees += rider.escapee
            group.captains += rider.captain and not rider.done
            group.contenders += rider.contender
            group.of_the_bunch += rider.in_the_bunch


@inner_kernel
def _find_the_bunch(state: State) -> None:
    """It is the group with the most contenders, and keeps the name until another has clearly more.

    With no contender on the road it is the largest group, until the race is won.
    """
    race, most, was_size = state.race, 0.0, 0
    for number in range(race.groups):
        was_size += state.groups[number].of_the_bunch
    race.bunch = NOBODY
    for number in range(race.groups):
        group = state.groups[number]
        weight = 1e-4 * group.size if race.winner_s == math.inf else 0.0
        if group.contenders > 0:
            weight += group.contenders + _INCUMBENCY * group.of_the_bunch / max(was_size, 1)
        if weight > most:
            race.bunch, most = number, weight
    race.new_bunch = race.bunch != NOBODY and state.groups[race.bunch].of_the_bunch == 0


@inner_kernel
def read_situation(model: Model, state: State) -> None:
    race = state.race
    _size_up_groups(model, state)
    _find_the_bunch(state)
    for team in range(len(state.squads)):
        state.squads[team].ahead, state.squads[team].best_group = 0, race.groups
    race.riders_ahead, race.threat_s = 0, math.inf
    bunch_s = state.groups[race.bunch].behind_s if race.bunch != NOBODY else 0.0
    for index in state.order[: race.on_road]:
        rider = state.riders[index]
        squad, group = state.squads[rider.team], state.groups[rider.group]
        rider.in_the_bunch = rider.group == race.bunch
        if race.winner_s == math.inf:
            if group.behind_s < _WITH_THE_LEADERS_S:
                rider.with_leaders_m = rider.distance_m
            else:
                rider.behind_leaders_m = rider.distance_m
        if rider.commanded and group.behind_s < rider.until_gap_s:
            rider.until_s = race.time_s
        squad.best_group = min(squad.best_group, rider.group)
        if rider.group < race.bunch:
            squad.ahead += rider.escapee or rider.captain
            race.riders_ahead += 1
            race.threat_s = min(race.threat_s, rider.deficit_s)
            if bunch_s - group.behind_s >= _BREAK_LEAD_S and group.to_go_m > _BREAK_TO_GO_M:
                rider.from_break = True
        elif rider.status == Status.RACING:
            if race.bunch != NOBODY:
                rider.from_break = False
            if is_free(race, rider):
                rider.escapee = False
            if group.behind_s - bunch_s > _OUT_OF_CONTENTION_S and race.bunch != NOBODY:
                rider.contender = False

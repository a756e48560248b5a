"""What the directors know: which group is the bunch, and the gaps."""

import math

from peloton.base.kernel import inner_kernel
from peloton.engine.enums import NOBODY, Priority, Status
from peloton.engine.groups import member, time_behind_s
from peloton.engine.orders import is_free, release
from peloton.engine.state import Model, State

_BREAK_LEAD_S, _BREAK_TO_GO_M = 60.0, 30_000.0  # what `from_break` means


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
        for place in range(group.count):
            rider = member(state, group, place)
            strength = rider.cp_w / rider.unit_w
            group.strength += strength / group.count
            group.weakest = min(group.weakest, strength)
            group.escapees += rider.escapee
            group.captains += rider.captain and not rider.done
            group.contenders += rider.contender
            group.of_the_bunch += rider.in_the_bunch


@inner_kernel
def _find_the_bunch(model: Model, state: State) -> None:
    """It is the group with the most contenders, and keeps the name until another has clearly more.

    With no contender on the road it is the largest group, until the race is won.
    """
    race, most, was_size = state.race, 0.0, 0
    for number in range(race.groups):
        was_size += state.groups[number].of_the_bunch
    race.bunch = NOBODY
    for number in range(race.groups):
        group = state.groups[number]
        weight = 1e-4 * group.count if race.winner_s == math.inf else 0.0
        if group.contenders > 0:
            weight += group.contenders + model.params.situation.incumbency_riders * group.of_the_bunch / max(
                was_size, 1
            )
        if weight > most:
            race.bunch, most = number, weight
    race.new_bunch = race.bunch != NOBODY and state.groups[race.bunch].of_the_bunch == 0


@inner_kernel
def read_situation(model: Model, state: State) -> None:
    """Size up the groups, find the bunch, and note who is ahead of it."""
    race, rules = state.race, model.params.situation
    _size_up_groups(model, state)
    _find_the_bunch(model, state)
    for team in range(len(state.teams)):
        state.teams[team].ahead, state.teams[team].best_group = 0, race.groups
    race.riders_ahead, race.threat_s = 0, math.inf
    bunch_s = state.groups[race.bunch].behind_s if race.bunch != NOBODY else 0.0
    for index in state.order[: race.on_road]:
        rider = state.riders[index]
        squad, group = state.teams[rider.team], state.groups[rider.group]
        rider.in_the_bunch = rider.group == race.bunch
        if race.winner_s == math.inf:
            if group.behind_s < rules.with_the_leaders_s:
                rider.with_leaders_m = rider.distance_m
            else:
                rider.behind_leaders_m = rider.distance_m
        if rider.priority == Priority.USER and group.behind_s < rider.until_gap_s:
            release(race, rider)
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
            if group.behind_s - bunch_s > rules.out_of_contention_s and race.bunch != NOBODY:
                rider.contender = False

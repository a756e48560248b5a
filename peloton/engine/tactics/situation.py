"""What the directors know: who is in each group, which of them is the bunch, and the gaps."""

import math

from peloton.base.kernel import inner_kernel
from peloton.engine.enums import NOBODY, Priority, Status
from peloton.engine.groups import member, rider_at, time_behind_s
from peloton.engine.orders import is_free, release
from peloton.engine.rider import RiderState
from peloton.engine.road import outlook_of
from peloton.engine.state import Group, Model, State

_BREAK_LEAD_S, _BREAK_TO_GO_M = 60.0, 30_000.0  # what `from_break` means
_A_RIDER = 1e-4  # of a contender, in the weight of a group


@inner_kernel
def has_a_stake(rider: RiderState) -> bool:
    """Say whether he is racing for a result of his own."""
    return (rider.captain or rider.escapee) and not rider.done


@inner_kernel
def _size_up(model: Model, state: State, group: Group, leads: bool) -> None:
    head = member(state, group, 0)
    group.behind_s = 0.0 if leads else time_behind_s(model, state, head)
    group.to_go_m, leg = model.day.distance_m - head.distance_m, outlook_of(model, head).leg
    group.escapees = group.captains = group.contenders = 0
    group.strongest, group.fastest, group.chance = 0.0, -math.inf, 0.0
    total, weakest, of_the_bunch = 0.0, math.inf, 0
    for index in state.order[group.first : group.first + group.count]:
        rider = rider_at(state, index)
        total, weakest = total + rider.strength, min(weakest, rider.strength)
        of_the_bunch += rider.in_the_bunch
        if rider.captain or rider.escapee:
            group.escapees += rider.escapee
            group.contenders += rider.contender
            if not rider.done:
                group.captains += rider.captain
                group.strongest = max(group.strongest, rider.strength)
                group.fastest = max(group.fastest, rider.finish)
                group.chance += model.chances[leg, index]
    group.strength, group.weakest, group.of_the_bunch = total / group.count, weakest, of_the_bunch
    group.strongest = max(group.strongest, group.strength)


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
        weight = _A_RIDER * group.count if race.winner_s == math.inf else 0.0
        if group.contenders > 0:
            incumbency = model.params.situation.incumbency_riders * group.of_the_bunch / max(was_size, 1)
            weight += group.contenders + incumbency
        if weight > most:
            race.bunch, most = number, weight
    race.new_bunch = race.bunch != NOBODY and state.groups[race.bunch].of_the_bunch == 0


@inner_kernel
def _note_ahead(model: Model, state: State, group: Group, rider: RiderState) -> None:
    race, leading = state.race, rider.group == 0 or group.behind_s < model.params.situation.one_break_s
    state.teams[rider.team].represented |= rider.captain or (rider.escapee and leading)
    race.leaders += leading
    race.riders_ahead += 1
    race.threat_s = min(race.threat_s, rider.deficit_s)
    race.favourite_ahead |= rider.contender
    lead_s = state.groups[race.bunch].behind_s - group.behind_s
    rider.from_break |= lead_s >= _BREAK_LEAD_S and group.to_go_m > _BREAK_TO_GO_M


@inner_kernel
def _note_not_ahead(model: Model, state: State, group: Group, rider: RiderState) -> None:
    race = state.race
    rider.escapee &= not is_free(race, rider)
    if race.bunch != NOBODY:
        rider.been_away, rider.from_break = rider.been_away or rider.from_break, False
        behind_s = group.behind_s - state.groups[race.bunch].behind_s
        rider.contender &= behind_s <= model.params.situation.out_of_contention_s


@inner_kernel
def _note_riders(model: Model, state: State, number: int) -> None:
    race, group = state.race, state.groups[number]
    in_the_bunch, undecided = number == race.bunch, race.winner_s == math.inf
    with_the_leaders = group.behind_s < model.params.situation.with_the_leaders_s
    leg = outlook_of(model, member(state, group, 0)).leg
    for index in state.order[group.first : group.first + group.count]:
        rider = rider_at(state, index)
        team = state.teams[rider.team]
        team.best_group, team.last_group = min(team.best_group, number), number
        rider.in_the_bunch = in_the_bunch
        if undecided and with_the_leaders:
            rider.with_leaders_m = rider.distance_m
        elif undecided:
            rider.behind_leaders_m = rider.distance_m
        if rider.priority == Priority.USER and group.behind_s < rider.until_gap_s:
            release(race, rider)
        if number < race.bunch:
            _note_ahead(model, state, group, rider)
        elif rider.status == Status.RACING and (rider.captain or rider.escapee or rider.from_break):
            _note_not_ahead(model, state, group, rider)
        if in_the_bunch and not rider.done:
            team.helpers += not rider.captain
            team.chance += rider.worth * model.chances[leg, index] if rider.captain else 0.0


@inner_kernel
def read_situation(model: Model, state: State) -> None:
    """Size up the groups, find the bunch, and note where each team has its men."""
    race = state.race
    for number in range(race.groups):
        _size_up(model, state, state.groups[number], number == 0 and race.winner_s == math.inf)
    _find_the_bunch(model, state)
    for number in range(len(state.teams)):
        team = state.teams[number]
        team.best_group, team.last_group = race.groups, 0
        team.represented, team.helpers, team.chance = False, 0, 0.0
    race.riders_ahead, race.leaders, race.threat_s, race.favourite_ahead = 0, 0, math.inf, False
    for number in range(race.groups):
        _note_riders(model, state, number)

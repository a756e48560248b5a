"""Orders against the clock, alone or as a team."""

from peloton.base.kernel import inner_kernel
from peloton.race.engine.codes import Task, Why
from peloton.race.engine.groups import member
from peloton.race.engine.layout import Model, State
from peloton.race.engine.orders import assign
from peloton.race.engine.pacing import flat_out_effort, solo_effort
from peloton.race.engine.road import blend, outlook_of

COUNTING_RIDER = 4  # a team's time is that of its fourth rider home

_TO_PULL_FRAC = 0.4  # of W′; an estimate


@inner_kernel
def direct_time_trial(model: Model, state: State) -> None:
    """Those with something at stake give all; the rest ride to make the limit and save their legs."""
    for index in state.order[: state.race.on_road]:
        rider = state.riders[index]
        share = blend(model.tuning.trial_saving_frac, 1.0, rider.keenness)
        why = Why.TO_WIN if rider.keenness > 0.9 else Why.TO_MAKE_THE_TIME_LIMIT
        assign(state.race, rider, Task.TIME_TRIAL, why, share * solo_effort(model, rider))


@inner_kernel
def direct_team_trial(model: Model, state: State) -> None:
    """A team takes short turns, and leaves its spent riders behind. Those ride in to make the limit."""
    for number in range(state.race.groups):
        group = state.groups[number]
        pace = flat_out_effort(group, group.size, outlook_of(model, member(state, group, 0)))
        for place in range(group.size):
            rider = member(state, group, place)
            left_behind = state.squads[rider.team].best_group < number and group.size < COUNTING_RIDER - 1
            if left_behind:
                assign(state.race, rider, Task.GRUPPETTO, Why.TO_MAKE_THE_TIME_LIMIT, 0.9 * pace)
            elif rider.w_balance_j < _TO_PULL_FRAC * rider.w_prime_j and group.size > 1:
                assign(state.race, rider, Task.SIT_ON, Why.WITH_NOTHING_LEFT, pace)
            else:
                assign(state.race, rider, Task.CHASE, Why.TO_WIN, pace)

"""Orders against the clock, alone or as a team."""

from peloton.base.kernel import inner_kernel
from peloton.engine.enums import Priority, Reason, Task
from peloton.engine.groups import member
from peloton.engine.orders import assign
from peloton.engine.params.declaring import blend
from peloton.engine.riders.pacing import flat_out_effort, solo_effort
from peloton.engine.road import outlook_of
from peloton.engine.state import Model, State

COUNTING_RIDER = 4  # a team's time is that of its fourth rider home


@inner_kernel
def direct_time_trial(model: Model, state: State) -> None:
    """Those with something at stake give all; the rest ride to make the limit and save their legs."""
    for index in state.order[: state.race.on_road]:
        rider = state.riders[index]
        share = blend(model.params.trials.saving_frac, 1.0, rider.break_appetite)
        reason = Reason.TO_WIN if rider.break_appetite > 0.9 else Reason.TO_MAKE_THE_TIME_LIMIT
        assign(rider, Priority.ROUTINE, Task.TIME_TRIAL, reason, share * solo_effort(model, rider))


@inner_kernel
def direct_team_trial(model: Model, state: State) -> None:
    """A team takes short turns, and leaves its spent riders behind. Those ride in to make the limit."""
    for number in range(state.race.groups):
        group = state.groups[number]
        pace = flat_out_effort(model, group, group.count, outlook_of(model, member(state, group, 0)))
        for place in range(group.count):
            rider = member(state, group, place)
            left_behind = state.teams[rider.team].best_group < number and group.count < COUNTING_RIDER - 1
            if left_behind:
                assign(
                    rider,
                    Priority.ROUTINE,
                    Task.GRUPPETTO,
                    Reason.TO_MAKE_THE_TIME_LIMIT,
                    model.params.trials.left_behind_frac * pace,
                )
            elif rider.w_balance_j < model.params.trials.to_pull_frac * rider.w_prime_j and group.count > 1:
                assign(rider, Priority.ROUTINE, Task.SIT_ON, Reason.WITH_NOTHING_LEFT, pace)
            else:
                assign(rider, Priority.ROUTINE, Task.CHASE, Reason.TO_WIN, pace)

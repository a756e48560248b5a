"""Orders behind the bunch: get back on, limit the loss, or ride in with the gruppetto."""

import math

from peloton.base.kernel import inner_kernel
from peloton.engine.enums import NOBODY, Priority, Reason, Task
from peloton.engine.groups import member
from peloton.engine.orders import assign
from peloton.engine.params.declaring import between, blend
from peloton.engine.rider import RiderState
from peloton.engine.riders.pacing import flat_out_effort, solo_effort
from peloton.engine.road import gale_mps, outlook_of
from peloton.engine.state import Group, Model, Outlook, State

# All estimates
_HOPE_S_PER_KM = 2.5  # the gap that is worth chasing, for each kilometre to go
_MOST_HOPE_S = 200.0
_MOST_WORKERS = 8
_LIMIT_MARGIN = 0.85  # of the time limit, that the gruppetto means to use at most
_FRONT_EFFORT = 1.0  # what it supposes that the head of the race will ride
_WORTH_WAITING_S_PER_KM = 2.5  # for a larger group behind, for each kilometre to go
_ROLLING_IN_FRAC = 0.65  # of its usual effort, with the finish near
_CONVOY_S = 100.0  # the team cars stretch this far behind the head of the bunch
_CARS_PULLED_OUT_M = 8000.0
_AMONG_THE_CARS = 0.6  # the exposure of one who rides from bumper to bumper


@inner_kernel
def _limit_effort(model: Model, state: State, group: Group, outlook: Outlook) -> float:
    """The pace that makes the time limit."""
    winner_s = min(state.race.winner_s, state.race.time_s - group.behind_s + outlook.to_go_s)
    slack_s = max(_LIMIT_MARGIN * model.day.limit_frac * winner_s - group.behind_s, 0.0)
    return _FRONT_EFFORT / math.pow(1.0 + slack_s / (outlook.to_go_s + 1.0), 1.6)


@inner_kernel
def _gruppetto_effort(model: Model, state: State, number: int, outlook: Outlook) -> float:
    group = state.groups[number]
    flat_out = flat_out_effort(model, group, group.count, outlook)
    on_the_flat = min(1.25 * model.params.pace.gruppetto_effort, 0.85 * flat_out)
    on_the_flat *= blend(_ROLLING_IN_FRAC, 1.0, between(group.to_go_m, 10_000.0, 30_000.0))
    uphill = min(model.params.pace.gruppetto_effort * group.strength**0.6, 0.98 * group.weakest)
    effort = blend(on_the_flat, uphill, outlook.climbing_frac)
    if number + 1 < state.race.groups:
        behind = state.groups[number + 1]
        worth_s = min(30.0 + _WORTH_WAITING_S_PER_KM * group.to_go_m / 1000.0, _MOST_HOPE_S)
        if behind.count >= min(group.count, 15) and behind.behind_s - group.behind_s < worth_s:
            effort *= blend(0.7, 0.88, outlook.climbing_frac)
    return min(max(effort, _limit_effort(model, state, group, outlook)), flat_out)


@inner_kernel
def _fights_on(model: Model, rider: RiderState, gap_s: float, to_go_m: float) -> bool:
    """Whether he has a result to save, however the chase looks."""
    if rider.contender:
        return True
    sprint_gone = model.teams[rider.team].wants_sprint and not model.day.for_sprinters
    return rider.captain and not rider.done and not sprint_gone and gap_s < 60.0 + 0.004 * to_go_m


@inner_kernel
def direct_dropped(model: Model, state: State, number: int) -> None:
    race, group = state.race, state.groups[number]
    outlook = outlook_of(model, member(state, group, 0))
    gap_s = group.behind_s - (state.groups[race.bunch].behind_s if race.bunch != NOBODY else 0.0)
    hope_s = min(8.0 + _HOPE_S_PER_KM * group.to_go_m / 1000.0, _MOST_HOPE_S)
    if not model.day.for_sprinters:
        hope_s *= between(outlook.stakes, 0.4, 0.1) * between(group.to_go_m, 10_000.0, 50_000.0) + 0.15
    if gale_mps(model, state, outlook) > model.params.wind.gale_mps and group.count < _MOST_WORKERS:
        hope_s = 0.0  # too few for an echelon
    elif not race.settled:
        hope_s *= 2.0  # the bunch will ease once the break has gone
    flat_out, easy = (
        flat_out_effort(model, group, group.count, outlook),
        _gruppetto_effort(model, state, number, outlook),
    )
    returning = max(blend(1.0, 0.95, outlook.climbing_frac) * flat_out, easy)
    in_the_cars = gap_s < _CONVOY_S and race.bunch != NOBODY and group.to_go_m > _CARS_PULLED_OUT_M
    in_the_cars &= (
        group.count <= _MOST_WORKERS and gale_mps(model, state, outlook) < model.params.wind.gale_mps
    )
    workers = 0
    for place in range(group.count):
        rider = member(state, group, place)
        leader = state.riders[model.teams[rider.team].leader]
        if (
            in_the_cars
            and not rider.done
            and (
                outlook.stakes < model.params.stakes.letting_go_stakes or rider.mishap_s > race.time_s - 600.0
            )
        ):
            rider.most_exposure = _AMONG_THE_CARS
        if _fights_on(model, rider, gap_s, group.to_go_m) and (
            group.count < 6 or outlook.stakes > model.params.stakes.raced_stakes
        ):
            climbing = outlook.climbing_frac > 0.5
            effort = solo_effort(model, rider) if climbing or group.count == 1 else flat_out
            assign(
                rider,
                Priority.ROUTINE,
                Task.PACE_CLIMB if climbing else Task.CHASE,
                Reason.TO_LIMIT_HIS_LOSSES,
                effort,
            )
        elif rider.w_balance_j < 0.3 * rider.w_prime_j and group.count > 1:
            assign(
                rider,
                Priority.ROUTINE,
                Task.SIT_ON,
                Reason.WITH_NOTHING_LEFT,
                easy if gap_s > hope_s else returning,
            )
        elif leader.group == number and not rider.captain and _fights_on(model, leader, gap_s, group.to_go_m):
            effort = blend(flat_out, solo_effort(model, leader), outlook.climbing_frac)
            assign(rider, Priority.ROUTINE, Task.CHASE, Reason.TO_HELP_HIS_LEADER, effort)
        elif gap_s < hope_s and not rider.done and race.bunch != NOBODY:
            workers += 1
            assign(
                rider,
                Priority.ROUTINE,
                Task.CHASE if workers <= _MOST_WORKERS else Task.SIT_IN,
                Reason.TO_GET_BACK_ON,
                returning,
            )
        else:
            assign(rider, Priority.ROUTINE, Task.GRUPPETTO, Reason.TO_MAKE_THE_TIME_LIMIT, easy)

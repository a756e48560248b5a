"""Orders in the bunch: who looks after whom, who lets go, who pulls, and when the leaders race."""

from peloton.base.kernel import inner_kernel
from peloton.engine.enums import Priority, Reason, Stance, Task
from peloton.engine.groups import member, rider_at
from peloton.engine.orders import assign
from peloton.engine.params.declaring import along, blend, ramp
from peloton.engine.random import Stream, happens
from peloton.engine.rider import RiderState
from peloton.engine.road import outlook_of
from peloton.engine.state import Group, Model, Outlook, State
from peloton.engine.tactics.attacks import try_for_the_win
from peloton.engine.tactics.chase import stage_in_reach, weigh_interests
from peloton.engine.tactics.opening import fight_for_the_break
from peloton.engine.tactics.tempo import bunch_effort
from peloton.engine.tactics.work import share_out_the_work


@inner_kernel
def lets_go(model: Model, state: State, rider: RiderState, outlook: Outlook, effort: float) -> bool:
    """Say whether a rider with nothing to gain sees that he will not last to the top, and saves his legs."""
    race, rules, decisive = state.race, model.params.climbs, model.params.situation.decisive_stakes
    if rider.for_overall or rider.stance == Stance.WORK or (rider.captain and not rider.sprinter):
        return False
    stakes = max(outlook.stakes, decisive * ramp(outlook.rise_s, rules.long_s)) * (1.0 - race.sprint_frac)
    on_call = model.teams[rider.team].races_overall or state.teams[rider.team].will > 1.0
    given_frac = 1.0 if on_call else blend(1.0, rules.let_go_frac, min(outlook.stakes / decisive, 1.0))
    needed_w = effort * rider.unit_w * along(model.params.work.sheltered_frac, outlook.climbing_frac)
    spare_j = rider.w_balance_j - rules.kept_frac * rider.w_prime_j
    if (needed_w - given_frac * rider.cp_w) * outlook.top_s <= spare_j or stakes <= 0.5 * decisive:
        return False
    return happens(race, rider.bib, Stream.LETTING_GO, rules.let_go_s / stakes)


@inner_kernel
def _is_done(
    model: Model, state: State, bunch: Group, rider: RiderState, outlook: Outlook, effort: float
) -> bool:
    rules = model.params.work
    if rider.done:
        return outlook.top_s > 0.0 or bunch.to_go_m < rules.second_wind_m or effort >= 1.0
    pulling = rider.task == Task.SET_TEMPO or rider.task == Task.CHASE
    if pulling and not rider.captain and bunch.to_go_m < rules.roll_in_m:
        return rider.w_balance_j < rules.last_turn_frac * rider.w_prime_j
    return outlook.top_s > 0.0 and not rider.poised and lets_go(model, state, rider, outlook, effort)


@inner_kernel
def _shelter_riders(model: Model, state: State, bunch: Group, outlook: Outlook, effort: float) -> None:
    """The orders of all who are not needed on the front."""
    rules = model.params.work
    for index in state.order[bunch.first : bunch.first + bunch.count]:
        rider = rider_at(state, index)
        if not rider.due:
            continue
        rider.done, team = _is_done(model, state, bunch, rider, outlook, effort), model.teams[rider.team]
        leader = state.riders[team.leader]
        guard = model.roster[team.first + team.count - 1] == index and not rider.captain
        if rider.done and (outlook.top_s > 0.0 or bunch.to_go_m < rules.roll_in_m):
            easy = max(model.params.dropped.climb_effort, rules.idle_frac * effort * (rider.place == 0))
            assign(rider, Priority.ROUTINE, Task.SIT_UP, Reason.WITH_HIS_WORK_DONE, easy)
        elif guard and leader.group == rider.group and leader.captain:
            assign(rider, Priority.ROUTINE, Task.PROTECT, Reason.TO_HELP_HIS_LEADER, rules.idle_frac * effort)
        else:
            assign(rider, Priority.ROUTINE, Task.SIT_IN, Reason.TO_SAVE_HIS_LEGS, rules.idle_frac * effort)


@inner_kernel
def direct_bunch(model: Model, state: State, bunch: Group) -> None:
    """Give the orders of the group that holds the favourites."""
    race, rules, outlook = state.race, model.params.attacks, outlook_of(model, member(state, bunch, 0))
    weigh_interests(model, state, bunch, outlook)
    effort, pace = bunch_effort(model, state, bunch, outlook)
    _shelter_riders(model, state, bunch, outlook, effort)
    workers = share_out_the_work(model, state, bunch, outlook, effort, pace)
    fight_for_the_break(model, state, bunch, outlook)
    for_time = outlook.rise_s > rules.long_rise_s and not model.day.one_day
    if race.settled and (for_time or stage_in_reach(model, bunch)):
        held_frac = rules.held_frac if workers > 0 else 1.0
        put_off_frac = rules.sprint_day_frac * (rules.classic_sprint_frac if model.day.one_day else 1.0)
        freedom_frac = held_frac * (1.0 - put_off_frac * race.sprint_frac)
        try_for_the_win(model, state, bunch, outlook, freedom_frac)

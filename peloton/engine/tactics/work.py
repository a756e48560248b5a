"""Who takes the wind for the bunch. Its pace is what the willing give, and each would rather another paid."""

from peloton.base.kernel import inner_kernel
from peloton.engine.enums import Pace, Priority, Reason, Stance, Status, Task
from peloton.engine.groups import member
from peloton.engine.orders import assign, is_free
from peloton.engine.params.declaring import along, blend, ramp
from peloton.engine.rider import RiderState
from peloton.engine.riders.pacing import flat_out_effort, solo_effort
from peloton.engine.road import is_decisive, is_steep
from peloton.engine.state import Group, Model, Outlook, State
from peloton.engine.tactics.opening import objection


@inner_kernel
def quota(model: Model, state: State, number: int, pace: Pace) -> int:
    """Say how many helpers a team gives to the pace."""
    race, rules, plan, team = state.race, model.params.chase, model.teams[number], state.teams[number]
    leader, willing = state.riders[plan.leader], team.will > 1.0
    if pace == Pace.THIN_OUT:
        for_the_stage = willing and not leader.sprinter
        return int(
            leader.group == race.bunch and (for_the_stage or (plan.races_overall and not team.represented))
        )
    if team.represented:
        return 0
    if pace == Pace.CLOSE_A_MOVE:
        return int(willing or objection(model, state, number) * len(state.teams) > 1.0)
    if pace == Pace.LEASH:
        return 2 if plan.defends else int(willing and team.will > rules.free_ride_frac * race.keenest_will)
    if pace == Pace.ECHELON:
        return 3 if plan.races_overall and leader.group == race.bunch else 0
    threatened = plan.races_overall and race.favourite_ahead
    if pace == Pace.DEFEND:
        return 3 if plan.defends else int(willing) + 2 * int(threatened)
    if willing:
        return 3 if team.will > rules.keen_factor else 2
    return int(leader.group == race.bunch and (threatened or (leader.captain and pace == Pace.POSITION)))


@inner_kernel
def _reason(model: Model, state: State, number: int, pace: Pace) -> Reason:
    if pace == Pace.CHASE:
        for_a_sprint = state.teams[number].will > 1.0 and state.riders[model.teams[number].leader].sprinter
        return Reason.TO_SET_UP_A_SPRINT if for_a_sprint else Reason.TO_BRING_THE_LEADERS_BACK
    if pace == Pace.DEFEND:
        return Reason.TO_DEFEND_THE_LEAD if model.teams[number].defends else Reason.TO_BRING_THE_LEADERS_BACK
    if pace == Pace.LEASH:
        return Reason.TO_KEEP_THE_BREAK_ON_A_LEASH
    if pace == Pace.POSITION:
        return Reason.TO_KEEP_HIS_LEADER_IN_FRONT
    if pace == Pace.CLOSE_A_MOVE:
        return Reason.TO_CLOSE_A_MOVE_HIS_TEAM_MISSED
    return Reason.TO_THIN_OUT_THE_GROUP if pace == Pace.THIN_OUT else Reason.TO_SPLIT_THE_RACE_IN_THE_WIND


@inner_kernel
def _can_work(model: Model, state: State, rider: RiderState, needed: float) -> bool:
    """`needed` is the effort that he would average."""
    race, rules = state.race, model.params.work
    there = rider.group == race.bunch and rider.status == Status.RACING
    if not there or rider.captain or rider.done or rider.poised:
        return False
    if rider.stance == Stance.WORK:
        in_the_finale = state.groups[rider.group].to_go_m < rules.last_turns_m
        last_turn = in_the_finale or needed > rules.at_his_limit_frac * rider.strength
        return rider.w_balance_j > (rules.last_turn_frac if last_turn else rules.go_on_frac) * rider.w_prime_j
    fresh = rider.w_balance_j > rules.start_frac * rider.w_prime_j
    return fresh and needed < rules.overreach_factor * rider.strength and is_free(race, rider)


@inner_kernel
def _send_helpers(model: Model, state: State, outlook: Outlook, effort: float, pace: Pace, lent: int) -> int:
    """Put helpers on the front: each team's quota, or else `lent` from any teams. Returns how many.

    At a high pace only a man near the front gets there with any legs left, so the next one moves up.
    """
    rules, workers, waiting = model.params.work, 0, 0
    chasing = pace == Pace.CHASE or pace == Pace.DEFEND or pace == Pace.CLOSE_A_MOVE
    long_climb_frac = ramp(outlook.top_s, rules.long_pull_s) * outlook.climbing_frac
    needed = effort * along(rules.sheltered_frac, long_climb_frac)
    most = lent if lent > 0 else rules.run_in_riders if pace == Pace.POSITION else rules.most_riders
    near_places = blend(float(len(state.riders)), rules.near_places, ramp(effort, rules.near_effort))
    for number in model.keenest:
        plan, share = model.teams[number], quota(model, state, number, pace)
        if lent > 0:
            share = int(share == 0 and not state.teams[number].represented)
        has_a_train = state.riders[plan.leader].sprinter and state.teams[number].will > 1.0
        spared = min(model.params.sprint.train_riders, plan.count // 2) if has_a_train else 0
        on_deck = share > 0 and lent == 0 and pace != Pace.LEASH and pace != Pace.CLOSE_A_MOVE
        on_deck &= waiting < rules.least_riders
        for index in model.roster[plan.first : plan.first + plan.count - spared]:
            rider = state.riders[index]
            if workers == most or (share == 0 and not on_deck):
                break
            if not _can_work(model, state, rider, needed):
                continue
            if share > 0 and (rider.stance == Stance.WORK or rider.place < near_places):
                task = Task.CHASE if chasing else Task.SET_TEMPO
                assign(rider, Priority.PACE, task, _reason(model, state, number, pace), effort)
                share, workers = share - 1, workers + 1
            elif on_deck:
                assign(
                    rider, Priority.PACE, Task.MOVE_UP, Reason.TO_TAKE_THE_NEXT_TURN, rules.idle_frac * effort
                )
                on_deck, waiting = False, waiting + 1
    return workers


@inner_kernel
def _leaders_ride(
    model: Model, state: State, bunch: Group, outlook: Outlook, effort: float, pace: Pace
) -> None:
    """With no helper left, the pace is up to those who have something at stake."""
    rules = model.params.work
    chasing = pace == Pace.CHASE or pace == Pace.DEFEND or state.race.threat_s < rules.pressed_s
    shared = min(
        effort, flat_out_effort(model, bunch, min(max(bunch.captains, 1), rules.leaders_riders), outlook)
    )
    shared *= blend(rules.shirking_frac, 1.0, outlook.climbing_frac) if bunch.captains > 2 else 1.0
    for place in range(min(bunch.count, 2 * rules.most_riders)):
        rider = member(state, bunch, place)
        if rider.done or (bunch.captains > 0 and not rider.captain):
            continue
        if is_decisive(model, outlook) and is_steep(model, outlook):
            own = solo_effort(model, rider) * along(rules.watching_frac, 1.0 * chasing)
            own = min(own, rules.train_frac * effort) if outlook.top_s > rules.train_until_s else own
            assign(rider, Priority.PACE, Task.PACE_CLIMB, Reason.TO_THIN_OUT_THE_GROUP, own)
        elif not state.teams[rider.team].represented:
            assign(rider, Priority.PACE, Task.WORK, _reason(model, state, rider.team, pace), shared)


@inner_kernel
def share_out_the_work(
    model: Model, state: State, bunch: Group, outlook: Outlook, effort: float, pace: Pace
) -> int:
    """Find riders for the pace that is wanted. Returns how many helpers ride.

    Far from a top, leaders would rather follow a slower helper than lead. Teams with no reason to ride lend a
    man to keep the bunch rolling, and no faster.
    """
    rules = model.params.work
    workers = _send_helpers(model, state, outlook, effort, pace, 0)
    if workers == 0 and is_steep(model, outlook) and outlook.top_s > rules.train_until_s:
        workers = _send_helpers(model, state, outlook, rules.train_frac * effort, pace, 0)
    if workers == 0 or (workers < rules.least_riders and not is_steep(model, outlook)):
        rolling = model.params.chase.cruising_effort * model.day.mood
        lent = (
            min(effort, rolling) if workers == 0 and pace == Pace.CHASE and outlook.top_s <= 0.0 else effort
        )
        if lent == effort or bunch.captains == 0 or bunch.count > model.params.sprint.safe_riders:
            workers += _send_helpers(model, state, outlook, lent, pace, rules.least_riders - workers)
    massed = bunch.count > model.params.sprint.safe_riders and not is_decisive(model, outlook)
    if workers == 0 and not massed:
        _leaders_ride(model, state, bunch, outlook, effort, pace)
    return workers

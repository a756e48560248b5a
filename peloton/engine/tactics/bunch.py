"""Orders in the bunch: who pulls, who looks after whom, who lets go, and when the leaders race."""

from peloton.base.kernel import inner_kernel
from peloton.engine.enums import Pace, Priority, Reason, Stance, Status, Task
from peloton.engine.groups import member
from peloton.engine.orders import assign, is_free
from peloton.engine.params.declaring import between, blend
from peloton.engine.random import Stream, happens
from peloton.engine.rider import RiderState
from peloton.engine.riders.pacing import flat_out_effort, solo_effort
from peloton.engine.road import gale_mps, outlook_of
from peloton.engine.state import Group, Model, Outlook, State
from peloton.engine.tactics.attacks import maybe_attack
from peloton.engine.tactics.opening import fight_for_the_break
from peloton.engine.tactics.sprint import TRAIN_LENGTH
from peloton.engine.tactics.tempo import bunch_effort, stage_in_reach

# All estimates
_MOST_WORKERS, _RUN_IN_WORKERS = 9, 6
_TO_START_FRAC, _TO_GO_ON_FRAC, _LAST_TURN_FRAC = 0.7, 0.4, 0.25  # of W′, in a worker
_NEAR_THE_FRONT = 45.0  # places
_ROLL_IN_M = 14_000.0  # from here, one whose work is done does not hold on
_IDLE_FRAC = 0.85  # of the pace, ridden by one who finds himself on the front
_LETTING_GO_S = 100.0  # the mean wait before one who cannot last admits it
_CLASSIC_ATTACK_S = 60.0  # the mean wait near the top of a hill, with no tomorrow to save anything for
_SHIRKING_FRAC = 0.85  # of the pace that rivals could ride if they trusted each other
_WATCHING_FRAC = 0.95  # of their best, ridden by leaders with no helpers and nobody to chase


@inner_kernel
def _reason_for(pace: Pace) -> Reason:
    if pace == Pace.POSITION or pace == Pace.LEASH:
        return (
            Reason.TO_KEEP_THE_BREAK_ON_A_LEASH if pace == Pace.LEASH else Reason.TO_KEEP_HIS_LEADER_IN_FRONT
        )
    if pace == Pace.CHASE or pace == Pace.CLOSE_A_MOVE:
        return (
            Reason.TO_BRING_THE_LEADERS_BACK if pace == Pace.CHASE else Reason.TO_CLOSE_A_MOVE_HIS_TEAM_MISSED
        )
    return Reason.TO_THIN_OUT_THE_GROUP if pace == Pace.THIN_OUT else Reason.TO_SPLIT_THE_RACE_IN_THE_WIND


@inner_kernel
def _quota(model: Model, state: State, team: int, pace: Pace) -> int:
    """How many riders a team gives to the pace."""
    squad, day = model.teams[team], model.day
    if state.riders[squad.leader].group != state.race.bunch:
        return 0
    wants = squad.wants_stage and state.teams[team].ahead == 0
    if pace == Pace.THIN_OUT:
        return int(squad.races_overall or (wants and not day.for_sprinters))
    if pace == Pace.LEASH:
        return 2 if squad.defends else int(wants and (squad.wants_sprint or squad.races_overall))
    if pace == Pace.CLOSE_A_MOVE:
        return int(state.teams[team].ahead == 0 and (squad.wants_stage or squad.races_overall))
    if pace == Pace.ECHELON:
        return 3 if squad.races_overall else 0
    return 2 if wants or squad.defends else int(squad.races_overall and state.teams[team].ahead == 0)


@inner_kernel
def _can_work(model: Model, state: State, rider: RiderState, effort: float, needed_w: float) -> bool:
    """The higher the pace, the nearer the front he must be to get there with any legs left."""
    if rider.group != state.race.bunch or rider.status != Status.RACING or rider.captain or rider.done:
        return False
    if rider.poised or (rider.sprinter and model.day.for_sprinters):
        return False
    if rider.stance == Stance.WORK:
        last_turn = state.groups[rider.group].to_go_m < 25_000.0 or needed_w > 0.9 * rider.cp_w
        return rider.w_balance_j > (_LAST_TURN_FRAC if last_turn else _TO_GO_ON_FRAC) * rider.w_prime_j
    fresh = rider.w_balance_j > _TO_START_FRAC * rider.w_prime_j
    near = rider.place < blend(float(len(state.riders)), _NEAR_THE_FRONT, between(effort, 0.9, 1.2))
    return fresh and near and needed_w < 1.08 * rider.cp_w and is_free(state.race, rider)


@inner_kernel
def _send_workers(
    model: Model, state: State, outlook: Outlook, effort: float, pace: Pace, anyone: bool
) -> int:
    """Put helpers on the front, from the teams with a reason to ride or else from any. Returns how many."""
    chasing = pace == Pace.CHASE or pace == Pace.CLOSE_A_MOVE
    long_climb = between(outlook.top_s, 120.0, 400.0) * outlook.climbing_frac
    workers, most = 0, _RUN_IN_WORKERS if pace == Pace.POSITION else _MOST_WORKERS
    for team in range(len(model.teams)):
        squad = model.teams[team]
        quota = _quota(model, state, team, pace)
        if anyone:
            quota = int(state.riders[squad.leader].group == state.race.bunch and state.teams[team].ahead == 0)
        train = min(TRAIN_LENGTH, squad.count // 2) if squad.wants_sprint and not anyone else 0
        for index in model.roster[squad.first : squad.first + squad.count - train]:
            rider = state.riders[index]
            if quota == 0 or workers == most:
                break
            if _can_work(model, state, rider, effort, effort * rider.unit_w * blend(0.6, 1.0, long_climb)):
                assign(
                    rider, Priority.PACE, Task.CHASE if chasing else Task.SET_TEMPO, _reason_for(pace), effort
                )
                quota, workers = quota - 1, workers + 1
    return workers


@inner_kernel
def _lets_go(model: Model, state: State, rider: RiderState, outlook: Outlook, effort: float) -> bool:
    """Whether a rider with nothing to gain sees that he will not last to the top, and saves his legs."""
    stakes = max(outlook.stakes, 0.3 * between(outlook.rise_s, 900.0, 2400.0))
    if (
        stakes < model.params.stakes.letting_go_stakes
        or model.day.for_sprinters
        or rider.contender
        or rider.stance == Stance.WORK
    ):
        return False
    squad = model.teams[rider.team]
    if rider.captain and not squad.wants_sprint:
        return False
    needed = blend(
        1.0, model.params.pace.let_go_frac, 0.0 if squad.races_overall else between(outlook.stakes, 0.1, 0.3)
    )
    over_w = effort * rider.unit_w * blend(0.6, 0.96, outlook.climbing_frac) - needed * rider.cp_w
    cannot_last = over_w * outlook.top_s > rider.w_balance_j - 0.4 * rider.w_prime_j
    return cannot_last and happens(state.race, rider.bib, Stream.LETTING_GO, _LETTING_GO_S / stakes)


@inner_kernel
def _has_done_his_last_turn(bunch: Group, rider: RiderState) -> bool:
    pulling = rider.task == Task.SET_TEMPO or rider.task == Task.CHASE
    spent = rider.w_balance_j < _LAST_TURN_FRAC * rider.w_prime_j
    return pulling and spent and not rider.captain and bunch.to_go_m < _ROLL_IN_M


@inner_kernel
def _shelter_riders(model: Model, state: State, bunch: Group, outlook: Outlook, effort: float) -> None:
    """The orders of all who are not needed on the front."""
    for index in state.order[bunch.first : bunch.first + bunch.count]:
        rider = state.riders[index]
        if rider.done and outlook.top_s <= 0.0 and bunch.to_go_m > 30_000.0 and effort < 1.0:
            rider.done = False
        elif _has_done_his_last_turn(bunch, rider):
            rider.done = True
        elif not (rider.done or rider.poised) and outlook.top_s > 0.0:
            rider.done = _lets_go(model, state, rider, outlook, effort)
        squad = model.teams[rider.team]
        guard = model.roster[squad.first + squad.count - 1] == index and index != squad.leader
        if rider.done and (outlook.top_s > 0.0 or bunch.to_go_m < _ROLL_IN_M):
            assign(
                rider,
                Priority.ROUTINE,
                Task.SIT_UP,
                Reason.WITH_HIS_WORK_DONE,
                model.params.pace.gruppetto_effort,
            )
        elif guard and state.riders[squad.leader].group == rider.group and state.riders[squad.leader].captain:
            assign(rider, Priority.ROUTINE, Task.PROTECT, Reason.TO_HELP_HIS_LEADER, _IDLE_FRAC * effort)
        else:
            assign(rider, Priority.ROUTINE, Task.SIT_IN, Reason.TO_SAVE_HIS_LEGS, _IDLE_FRAC * effort)


@inner_kernel
def _leaders_ride(
    model: Model, state: State, bunch: Group, outlook: Outlook, effort: float, pace: Pace
) -> None:
    """With no helper left, the pace is up to those who have something at stake."""
    race = state.race
    chasing = pace == Pace.CHASE or race.threat_s < 120.0
    shared = min(effort, flat_out_effort(model, bunch, min(max(bunch.captains, 1), 4), outlook))
    shared *= blend(_SHIRKING_FRAC, 1.0, outlook.climbing_frac) if bunch.captains > 2 else 1.0
    for place in range(min(bunch.count, 2 * _MOST_WORKERS)):
        rider = member(state, bunch, place)
        if rider.done or (bunch.captains > 0 and not rider.captain):
            continue
        if outlook.stakes > model.params.stakes.raced_stakes and outlook.climbing_frac > 0.5:
            own = solo_effort(model, rider) * (0.99 if chasing else _WATCHING_FRAC)
            assign(rider, Priority.PACE, Task.PACE_CLIMB, Reason.TO_THIN_OUT_THE_GROUP, own)
        else:
            assign(rider, Priority.PACE, Task.WORK, _reason_for(pace), shared)


@inner_kernel
def _attack_wait_s(model: Model, bunch: Group, outlook: Outlook, workers: int) -> float:
    """The mean wait for an attack by a rider who means to win."""
    sprint_day = 4.0 if model.day.for_sprinters else 1.0
    if model.day.one_day and outlook.stakes > model.params.stakes.contenders_stakes and stage_in_reach(bunch):
        return sprint_day * _CLASSIC_ATTACK_S / max(between(outlook.top_s, 600.0, 150.0), 0.02)
    if outlook.stakes > model.params.stakes.leaders_attack_stakes and (
        stage_in_reach(bunch) or outlook.rise_s > 400.0
    ):
        soon = between(outlook.top_s, 1500.0, 300.0) * between(outlook.stakes, 0.4, 0.8)
        return sprint_day * blend(90.0, 200.0, between(workers, 0, 3)) / max(soon, 0.02)
    if stage_in_reach(bunch) and 900.0 < bunch.to_go_m < 20_000.0:
        return sprint_day * blend(120.0, 400.0, between(bunch.count, 10, 60))
    return 1e9


@inner_kernel
def direct_bunch(model: Model, state: State, bunch: Group) -> None:
    outlook = outlook_of(model, member(state, bunch, 0))
    effort, pace = bunch_effort(model, state, bunch, outlook)
    _shelter_riders(model, state, bunch, outlook, effort)
    workers = 0
    for attempt in range(2):
        if workers == 0 or (workers < 3 and outlook.climbing_frac < 0.5):
            workers = max(workers, _send_workers(model, state, outlook, effort, pace, attempt > 0))
    if workers == 0:
        _leaders_ride(model, state, bunch, outlook, effort, pace)
    fight_for_the_break(
        model, state, bunch, outlook.to_go_s, gale_mps(model, state, outlook) > model.params.wind.gale_mps
    )
    if state.race.settled:
        wait_s = _attack_wait_s(model, bunch, outlook, workers)
        maybe_attack(model, state, bunch, False, wait_s, 1.5)

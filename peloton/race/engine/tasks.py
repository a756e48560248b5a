"""A rider turns his task into a wish: a stance, a power, a place in the group, and how deep he will dig."""

from peloton.base.kernel import inner_kernel
from peloton.race.engine.codes import NOBODY, Stance, Status, Task, Why
from peloton.race.engine.convoy import run_errand
from peloton.race.engine.layout import Model, Outlook, RiderState, State
from peloton.race.engine.luck import Luck, uniform
from peloton.race.engine.pacing import solo_effort
from peloton.race.engine.road import blend, outlook_of, ramp

# All estimates
_NEW_PLACE_S = 300.0  # how often he thinks again about where to be
_MAKE_WAY_S, _FRONT_PLACES = 900.0, 24
_FETCH_M = 14.0  # a helper drops back for a leader who is this far behind him
_NEW_WHIM_S = 20.0
_SURGE = 1.9  # times CP, to hold a wheel or to move up
_TEMPO_TURN_S, _CHASE_TURN_S, _BREAK_TURN_S = 150.0, 25.0, 35.0
_ATTACK_SPAN_S = 55.0  # W′ is spent at the rate that would empty it in this time
_DEEPEST_FRAC = 0.06  # of W′, that is kept for the sprint
_MOVE_UP_FRAC = 0.75  # of W′, that he needs to move up with no great cause


@inner_kernel
def _whim(state: State, rider: RiderState, purpose: Luck, lasts_s: float) -> float:
    """A number from 0 to 1 that he keeps for a while. Riders change theirs at different moments."""
    return uniform(state.race.seed, rider.bib, int(state.race.time_s / lasts_s + rider.timing), purpose)


@inner_kernel
def _sit_in(model: Model, state: State, rider: RiderState, outlook: Outlook) -> None:
    """The more he has at stake, and the nearer the moment, the further forward he wants to be."""
    size, whim = state.groups[rider.group].size, _whim(state, rider, Luck.PLACE, _NEW_PLACE_S)
    rider.stance = Stance.FOLLOW
    if rider.poised:
        rider.wished_place = 8
    elif rider.why == Why.TO_TAKE_THE_POINTS:
        rider.wished_place = 4 + int(8.0 * whim)
    elif rider.why == Why.TO_WAIT_FOR_THE_SPRINT:
        early = ramp(outlook.to_go_s, 30.0, 240.0)
        rider.wished_place = int(blend(5.0, 16.0, early) * (0.6 + 0.8 * whim))
        rider.wished_place += 0 if rider.captain else 14  # with no train, he surfs the sprinters' wheels
        rider.surge_w, rider.move_up_frac = 1.15 * rider.surge_w, blend(0.6, 0.8, early)
    elif rider.captain and not rider.done:
        tense = max(outlook.stakes, ramp(outlook.to_go_s, 2400.0, 600.0), ramp(outlook.gale_mps, 2.0, 3.5))
        calm_sprint = model.day.for_sprinters and outlook.gale_mps < 2.5
        nearest = (20.0 if rider.sprinter and not rider.contender else 42.0) if calm_sprint else 10.0
        rider.wished_place = int(blend(45.0, nearest, tense) * (0.6 + whim))
        rider.move_up_frac = 0.4 if rider.place > 3 * rider.wished_place else _MOVE_UP_FRAC
    elif not state.race.settled and whim < rider.keenness:
        rider.wished_place = 12 + int(30.0 * whim)
    else:
        on_call = model.squads[rider.team].wants_stage or model.squads[rider.team].races_overall
        rider.wished_place = 20 + int(size * (0.6 * whim if on_call else 0.3 + 1.3 * whim))
        if not model.day.for_sprinters:
            rider.reserve_frac = blend(0.15, 0.55, outlook.stakes)


@inner_kernel
def _make_way(state: State, rider: RiderState) -> None:
    """Near the finish, those with no business at the front drift back, and others move up in shelter."""
    group = state.groups[rider.group]
    if group.workers > 0 and group.size > 2 * _FRONT_PLACES and rider.wished_place >= _FRONT_PLACES:
        rider.yield_place = _FRONT_PLACES if rider.place < 0.7 * _FRONT_PLACES else 0


@inner_kernel
def _pull(rider: RiderState, outlook: Outlook, turn_s: float) -> None:
    """On a climb there is little shelter to share, so a man pulls until another comes past."""
    rider.stance, rider.turn_s = Stance.WORK, turn_s * blend(1.0, 4.0, outlook.climbing_frac)
    rider.reserve_frac = 0.15 if outlook.stakes < 0.35 else _DEEPEST_FRAC


@inner_kernel
def _jump(rider: RiderState, stance: Stance, span_s: float) -> None:
    rider.stance, rider.pull_w = stance, rider.cp_w + rider.w_balance_j / span_s
    rider.surge_w, rider.exact, rider.reserve_frac = rider.peak_w, True, 0.25


@inner_kernel
def _sprint(rider: RiderState) -> None:
    rider.stance, rider.pull_w, rider.exact, rider.reserve_frac = Stance.GO, rider.peak_w, True, 0.0


@inner_kernel
def _sit_on(state: State, rider: RiderState) -> None:
    workers = state.groups[rider.group].workers
    rider.stance, rider.wished_place = Stance.FOLLOW, state.groups[rider.group].size
    rider.yield_place = min(workers, 3)


@inner_kernel
def _protect(model: Model, state: State, rider: RiderState, index: int) -> None:
    """Stay just ahead of the leader, who looks for this wheel."""
    leader = state.riders[model.squads[rider.team].leader]
    rider.stance, rider.wished_place = Stance.FOLLOW, max(leader.wished_place - 2, 0)
    rider.move_up_frac = min(leader.move_up_frac, 0.6)
    if leader.group == rider.group and rider.distance_m - leader.distance_m > _FETCH_M:
        rider.wished_place, rider.yield_place = leader.place, min(leader.place - 4, rider.place + 8)
    elif rider.why != Why.TO_LAUNCH_HIS_SPRINTER and outlook_of(model, rider).to_go_s < _MAKE_WAY_S:
        _make_way(state, rider)
    if leader.mate == NOBODY and leader.group == rider.group:
        leader.mate = index


@inner_kernel
def _go_back(model: Model, state: State, rider: RiderState) -> None:
    """Soft-pedal until the leader is there."""
    leader = state.riders[model.squads[rider.team].leader]
    rider.stance, rider.pull_w = Stance.EASE, 0.2 * rider.cp_w
    if leader.status != Status.RACING or rider.distance_m - leader.distance_m < 25.0:
        rider.until_s = state.race.time_s


@inner_kernel
def _ride_in_the_gruppetto(state: State, rider: RiderState, outlook: Outlook) -> None:
    """Those near the front share the work."""
    if rider.place < 6:
        _pull(rider, outlook, 2.0 * _BREAK_TURN_S)
    else:
        rider.stance, rider.wished_place = Stance.FOLLOW, state.groups[rider.group].size
    rider.reserve_frac = 0.2


@inner_kernel
def _own_judgement(model: Model, rider: RiderState, outlook: Outlook) -> float:
    """The effort for an order that names none."""
    if rider.task == Task.CHASE or rider.task == Task.LEAD_OUT or rider.task == Task.WORK:
        return solo_effort(model, rider) * blend(1.25, 1.03, outlook.climbing_frac)
    if rider.task == Task.SOLO or rider.task == Task.PACE_CLIMB or rider.task == Task.TIME_TRIAL:
        return solo_effort(model, rider)
    return 0.95 if rider.task == Task.SET_TEMPO else 0.7


@inner_kernel
def make_wish(model: Model, state: State, index: int) -> None:
    rider = state.riders[index]
    task, outlook = rider.task, outlook_of(model, rider)
    rider.pull_w = rider.unit_w * (
        rider.effort if rider.effort > 0.0 else _own_judgement(model, rider, outlook)
    )
    rider.surge_w, rider.turn_s, rider.exact = _SURGE * rider.cp_w, 0.0, False
    rider.reserve_frac, rider.move_up_frac = _DEEPEST_FRAC, _MOVE_UP_FRAC
    if rider.stance != Stance.WORK:
        rider.yield_place = 0
    rider.whim = _whim(state, rider, Luck.WHIM, _NEW_WHIM_S)

    if rider.why == Why.TO_FETCH_BOTTLES or rider.why == Why.WITH_BOTTLES_FOR_HIS_TEAM:
        run_errand(state, rider)
    elif task == Task.SIT_IN:
        _sit_in(model, state, rider, outlook)
    elif task == Task.GRUPPETTO:
        _ride_in_the_gruppetto(state, rider, outlook)
    elif task == Task.SET_TEMPO:
        _pull(rider, outlook, blend(_TEMPO_TURN_S, _CHASE_TURN_S, ramp(rider.effort, 0.9, 1.3)))
    elif task == Task.CHASE:
        _pull(rider, outlook, _CHASE_TURN_S)
    elif task == Task.WORK:
        _pull(rider, outlook, _BREAK_TURN_S)
    elif task == Task.PACE_CLIMB or task == Task.LEAD_OUT or task == Task.SOLO:
        _pull(rider, outlook, 0.0)
        rider.reserve_frac = _DEEPEST_FRAC
    elif task == Task.ATTACK:
        _jump(rider, Stance.GO, _ATTACK_SPAN_S)
    elif task == Task.MARK:
        _jump(rider, Stance.MARK, 1.3 * _ATTACK_SPAN_S)
    elif task == Task.BRIDGE:
        rider.stance = Stance.GO
        if rider.effort == 0.0:
            _jump(rider, Stance.GO, 3.0 * _ATTACK_SPAN_S)
    elif task == Task.SPRINT:
        _sprint(rider)
    elif task == Task.SIT_ON:
        _sit_on(state, rider)
    elif task == Task.PROTECT:
        _protect(model, state, rider, index)
    elif task == Task.GO_BACK:
        _go_back(model, state, rider)
    elif task == Task.TIME_TRIAL:
        rider.stance, rider.reserve_frac = Stance.GO, 0.0
    else:
        rider.stance = Stance.STOP if task == Task.STOP else Stance.EASE

    if task == Task.SIT_IN and outlook.to_go_s < _MAKE_WAY_S:
        _make_way(state, rider)
    if rider.ordered_w > 0.0:
        rider.pull_w, rider.exact, rider.turn_s, rider.reserve_frac = rider.ordered_w, True, 0.0, 0.0
    spare_frac = max(rider.w_balance_j / rider.w_prime_j - rider.reserve_frac, 0.0)
    rider.offer = (
        min(rider.pull_w, rider.cp_w + 0.5 * spare_frac * (rider.peak_w - rider.cp_w)) / rider.unit_w
    )

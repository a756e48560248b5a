"""A rider turns his task into a wish: a stance, a power, a place in the group, and how deep he will dig."""

from peloton.base.kernel import inner_kernel
from peloton.engine.enums import NOBODY, Priority, Stance, Status, Task
from peloton.engine.orders import follow, is_sheltering, release
from peloton.engine.params.declaring import along, blend, ramp
from peloton.engine.params.tasks import Wishes
from peloton.engine.random import Stream, uniform
from peloton.engine.rider import RiderState
from peloton.engine.riders.pacing import solo_effort
from peloton.engine.riders.steering import give_way, stir
from peloton.engine.road import gale_mps, is_decisive, is_steep, outlook_of
from peloton.engine.state import Model, Outlook, State


@inner_kernel
def _jitter(state: State, rider: RiderState, stream: Stream, lasts_s: float) -> float:
    """A number from 0 to 1 that he keeps for a while. Riders change theirs at different moments."""
    return uniform(state.race.seed, rider.bib, int(state.race.time_s / lasts_s + rider.timing), stream)


@inner_kernel
def _wait_to_sprint(rules: Wishes, rider: RiderState, outlook: Outlook, jitter: float) -> None:
    """A fast man moves up as the line nears, and the better he is, the better the wheel that he gets."""
    early = ramp(outlook.to_go_s, rules.sprint_early_s)
    place = along(rules.sprint_places, early) + rider.sprint_rank * along(rules.sprint_rank_places, early)
    rider.wished_place = int(place + rules.sprint_lost_places * jitter * 0.5 * (1.0 - rider.positioning))
    rider.surge_w *= rules.sprint_surge_factor
    rider.move_up_frac = along(rules.sprint_move_up_frac, early)


@inner_kernel
def _keep_a_leaders_place(
    model: Model, state: State, rider: RiderState, outlook: Outlook, jitter: float
) -> None:
    """The more he has at stake, and the nearer the moment, the further forward he wants to be."""
    rules, wind = model.params.wishes, model.params.wind
    windy = ramp(gale_mps(model, state, outlook), wind.nervous_mps)
    tense = max(outlook.stakes, outlook.coming_stakes, ramp(outlook.to_go_s, rules.tense_to_go_s), windy)
    quiet_frac = state.race.sprint_frac * (1.0 - max(windy, outlook.stakes, outlook.coming_stakes))
    nearest = rules.tense_places if rider.contender else rules.outsider_places
    nearest = blend(nearest, rules.sprinter_places if rider.sprinter else rules.safe_places, quiet_frac)
    rider.wished_place = int(blend(rules.easy_places, nearest, tense) * (rules.least_jitter_factor + jitter))
    if rider.place > rules.far_back_factor * rider.wished_place:
        rider.move_up_frac = rules.urgent_move_up_frac


@inner_kernel
def _sit_in(model: Model, state: State, rider: RiderState, outlook: Outlook) -> None:
    rules, team = model.params.wishes, model.teams[rider.team]
    jitter = _jitter(state, rider, Stream.PLACE, rules.new_place_s)
    rider.stance = Stance.FOLLOW
    if rider.poised:
        rider.wished_place = rules.poised_places
    elif rider.task == Task.HUNT_POINTS:
        rider.wished_place = int(along(rules.points_places, jitter))
    elif rider.task == Task.MOVE_UP:
        rider.wished_place = int(along(rules.next_turn_places, jitter))
    elif rider.task == Task.WAIT_TO_SPRINT:
        _wait_to_sprint(rules, rider, outlook, jitter)
    elif rider.captain and not rider.done:
        _keep_a_leaders_place(model, state, rider, outlook, jitter)
    elif not state.race.settled and jitter < rider.break_appetite:
        rider.wished_place = int(along(rules.keen_places, jitter))
    else:
        on_call = state.teams[rider.team].will > 1.0 or team.races_overall
        back_frac = (
            rules.on_call_frac * jitter if on_call else rules.idle_frac + rules.idle_spread_frac * jitter
        )
        rider.wished_place = rules.helper_places + int(state.groups[rider.group].count * back_frac)
        if (
            outlook.to_go_s < rules.make_way_s
            and state.race.sprint_frac > model.params.roles.sprinters_day_frac
        ):
            rider.wished_place = max(rider.wished_place, rider.place, rules.front_places)
        kept_frac = along(rules.helper_reserve_frac, outlook.stakes)
        rider.reserve_frac = blend(kept_frac, rules.deepest_frac, state.race.sprint_frac)


@inner_kernel
def _make_way(rules: Wishes, state: State, rider: RiderState) -> None:
    """Near the finish, those with no business at the front drift back, and others move up in shelter."""
    group, front = state.groups[rider.group], rules.front_places
    if group.workers > 0 and 2 * group.count > 3 * front and rider.wished_place >= front:
        give_way(rider, front if rider.place < rules.in_the_way_frac * front else 0)


@inner_kernel
def _pull(model: Model, rider: RiderState, outlook: Outlook, turn_s: float) -> None:
    """On a climb there is little shelter to share, so a man pulls until another comes past."""
    rules = model.params.wishes
    rider.stance = Stance.WORK
    rider.turn_s = turn_s * blend(1.0, rules.uphill_turn_factor, outlook.climbing_frac)
    if not is_decisive(model, outlook) and turn_s > 0.0:
        rider.reserve_frac = rules.pulling_reserve_frac


@inner_kernel
def _jump(model: Model, state: State, rider: RiderState, stance: Stance, span_factor: float) -> None:
    """Spend W′ fast, but so that it lasts as long as the move is meant to."""
    rules, left_s = model.params.wishes, rider.until_s - state.race.time_s
    span_s = max(span_factor * rules.attack_span_s, left_s if rider.priority == Priority.MOVE else 0.0)
    rider.stance, rider.pull_w = stance, rider.cp_w + rider.w_balance_j / span_s
    rider.surge_w, rider.exact = rider.peak_w, True
    rider.reserve_frac = along(rules.jump_reserve_frac, outlook_of(model, rider).stakes)


@inner_kernel
def _sit_on(rules: Wishes, state: State, rider: RiderState) -> None:
    group = state.groups[rider.group]
    rider.stance, rider.wished_place = Stance.FOLLOW, group.count
    give_way(rider, min(group.workers, rules.sits_behind_riders))


@inner_kernel
def _protect(model: Model, state: State, rider: RiderState, index: int, outlook: Outlook) -> None:
    """Stay just ahead of the leader, who looks for this wheel."""
    rules, leader = model.params.wishes, state.riders[model.teams[rider.team].leader]
    rider.stance, rider.wished_place = Stance.FOLLOW, max(leader.wished_place - rules.guard_places, 0)
    rider.move_up_frac = min(leader.move_up_frac, rules.guard_move_up_frac)
    if rider.task == Task.PROTECT and leader.task == Task.WAIT_TO_SPRINT:  # a man with no train surfs
        rider.wished_place = max(rider.place, rules.front_places)
        _make_way(rules, state, rider)
        return
    if leader.group == rider.group and rider.distance_m - leader.distance_m > rules.fetch_m:
        rider.wished_place = leader.place
        give_way(rider, min(leader.place - rules.fetch_ahead_places, rider.place + rules.fetch_step_places))
    elif rider.task == Task.PROTECT and outlook.to_go_s < rules.make_way_s:
        _make_way(rules, state, rider)
    if leader.mate == NOBODY and leader.group == rider.group:
        follow(leader, index)


@inner_kernel
def _go_back(model: Model, state: State, rider: RiderState) -> None:
    """Soft-pedal until the leader is there."""
    rules, leader = model.params.wishes, state.riders[model.teams[rider.team].leader]
    rider.stance, rider.pull_w = Stance.EASE, rules.waiting_frac * rider.cp_w
    if leader.status != Status.RACING or rider.distance_m - leader.distance_m < rules.reunited_m:
        release(state.race, rider)


@inner_kernel
def _run_errand(model: Model, state: State, rider: RiderState) -> None:
    """Drift to the back of the bunch for bottles, and then ride up its side with them."""
    race, rules, fetching = state.race, model.params.convoy, rider.task == Task.FETCH_BOTTLES
    rider.stance, rider.wished_place = Stance.FOLLOW, rules.delivered_places // 2
    rider.move_up_frac = rules.errand_move_up_frac
    if fetching:
        rider.wished_place = state.groups[rider.group].count
        give_way(rider, rider.wished_place - rules.last_places)
    if not race.calm or rider.group != race.bunch or (not fetching and rider.place < rules.delivered_places):
        release(race, rider)


@inner_kernel
def _ride_in_the_gruppetto(model: Model, state: State, rider: RiderState, outlook: Outlook) -> None:
    """Those near the front share the work."""
    rules = model.params.wishes
    if rider.place < rules.gruppetto_workers_riders:
        _pull(model, rider, outlook, rules.gruppetto_turn_s)
    else:
        rider.stance, rider.wished_place = Stance.FOLLOW, state.groups[rider.group].count
    rider.reserve_frac = rules.gruppetto_reserve_frac


@inner_kernel
def _is_in_the_way(model: Model, state: State, rider: RiderState, outlook: Outlook) -> bool:
    """Whether, to sit up at speed, he must first drift out of the bunch."""
    behind_him = state.groups[rider.group].count - rider.place
    return (
        behind_him > model.params.sight.bunch_riders and rider.stop_s <= 0.0 and not is_steep(model, outlook)
    )


@inner_kernel
def _own_judgement(model: Model, rider: RiderState, outlook: Outlook) -> float:
    """The effort for an order that names none."""
    rules, task = model.params.wishes, rider.task
    if task == Task.CHASE or task == Task.LEAD_OUT or task == Task.WORK:
        return solo_effort(model, rider) * along(rules.pull_factor, outlook.climbing_frac)
    if task == Task.SOLO or task == Task.PACE_CLIMB or task == Task.TIME_TRIAL:
        return solo_effort(model, rider)
    return rules.tempo_effort if task == Task.SET_TEMPO else rules.easy_effort


@inner_kernel
def _take_up_task(model: Model, state: State, rider: RiderState, index: int, outlook: Outlook) -> None:
    rules, task = model.params.wishes, rider.task
    if task == Task.FETCH_BOTTLES or task == Task.CARRY_BOTTLES:
        _run_errand(model, state, rider)
    elif is_sheltering(rider):
        _sit_in(model, state, rider, outlook)
    elif task == Task.GRUPPETTO:
        _ride_in_the_gruppetto(model, state, rider, outlook)
    elif task == Task.SET_TEMPO:
        hard = ramp(rider.effort, rules.short_turns_effort)
        _pull(model, rider, outlook, blend(rules.tempo_turn_s, rules.chase_turn_s, hard))
    elif task == Task.CHASE:
        _pull(model, rider, outlook, rules.chase_turn_s)
    elif task == Task.WORK:
        _pull(model, rider, outlook, rules.break_turn_s)
    elif task == Task.PACE_CLIMB or task == Task.LEAD_OUT or task == Task.SOLO:
        _pull(model, rider, outlook, 0.0)
    elif task == Task.ATTACK:
        _jump(model, state, rider, Stance.GO, 1.0)
    elif task == Task.MARK:
        _jump(model, state, rider, Stance.MARK, rules.mark_factor)
    elif task == Task.BRIDGE and rider.effort == 0.0:
        _jump(model, state, rider, Stance.GO, rules.bridge_factor)
    elif task == Task.BRIDGE:
        rider.stance = Stance.GO
    elif task == Task.SPRINT:
        rider.stance, rider.pull_w, rider.exact, rider.reserve_frac = Stance.GO, rider.peak_w, True, 0.0
    elif task == Task.SIT_ON:
        _sit_on(rules, state, rider)
    elif task == Task.PROTECT or task == Task.RIDE_IN_THE_TRAIN:
        _protect(model, state, rider, index, outlook)
    elif task == Task.GO_BACK:
        _go_back(model, state, rider)
    elif task == Task.SIT_UP and _is_in_the_way(model, state, rider, outlook):
        rider.stance, rider.wished_place = Stance.FOLLOW, state.groups[rider.group].count
        give_way(rider, rider.wished_place)
    elif task == Task.TIME_TRIAL:
        rider.stance, rider.reserve_frac = Stance.GO, 0.0
    else:
        rider.stance = Stance.STOP if task == Task.STOP else Stance.EASE


@inner_kernel
def make_wish(model: Model, state: State, index: int) -> None:
    """Work out how a rider will carry out his order until the directors next look."""
    rules, rider = model.params.wishes, state.riders[index]
    outlook = outlook_of(model, rider)
    effort = rider.effort if rider.effort > 0.0 else _own_judgement(model, rider, outlook)
    rider.pull_w, rider.turn_s, rider.exact = rider.unit_w * effort, 0.0, False
    rider.surge_w = model.params.body.surge_factor * rider.cp_w
    rider.reserve_frac, rider.move_up_frac = rules.deepest_frac, rules.move_up_frac
    rider.jitter = _jitter(state, rider, Stream.JITTER, rules.new_jitter_s)
    if rider.stance != Stance.WORK:
        give_way(rider, 0)
    _take_up_task(model, state, rider, index, outlook)
    if is_sheltering(rider) and outlook.to_go_s < rules.make_way_s:
        _make_way(rules, state, rider)
    if rider.ordered_w > 0.0:
        rider.pull_w, rider.exact, rider.turn_s, rider.reserve_frac = rider.ordered_w, True, 0.0, 0.0
    spare_frac = max(rider.w_balance_j / rider.w_prime_j - rider.reserve_frac, 0.0)
    most_w = rider.cp_w + rules.offered_frac * spare_frac * (rider.peak_w - rider.cp_w)
    if rider.task != rider.wished_for or rider.yield_place > 0:
        stir(rider)
    rider.wished_for = rider.task
    rider.offer = min(rider.pull_w, most_w) / rider.unit_w


@inner_kernel
def brake_to_a_stop(rider: RiderState) -> None:
    """Have a rider stop, whatever his task."""
    rider.stance = Stance.STOP

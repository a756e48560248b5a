"""Events that are observed rather than decided: moves that stick, catches, riders who crack, time checks."""

from peloton.base.kernel import inner_kernel
from peloton.race.engine.codes import NOBODY, Happening, Stance, Status, Task, Why, Zone
from peloton.race.engine.events import emit
from peloton.race.engine.groups import member
from peloton.race.engine.layout import RiderState, State

_APART_S = 8.0  # television counts nearer groups as one
_CAUGHT_S = 4.0  # but those who were clear stay so down to this
_LASTS_S, _LASTS_IN_FINALE_S = 25.0, 5.0  # a change is told once it has lasted
_SPLIT_SIZE = 15
_GRUPPETTO_SIZE, _GRUPPETTO_S = 25, 180.0
_SAME_STORY_S = 900.0


@inner_kernel
def _zone_riders(state: State) -> tuple[int, int]:
    """Note where each rider is now. Returns the sizes of the lead and the bunch, as television has them."""
    race, groups = state.race, state.groups
    first = last = race.bunch
    while first > 0:
        was = member(state, groups[first - 1], 0).zone
        apart_s = _CAUGHT_S if was == Zone.LEAD or was == Zone.CHASE else _APART_S
        if groups[first].behind_s - groups[first - 1].behind_s >= apart_s:
            break
        first -= 1
    while last + 1 < race.groups and groups[last + 1].behind_s - groups[last].behind_s < _APART_S:
        last += 1
    zone, leading = Zone.LEAD, 0
    for number in range(race.groups):
        group = groups[number]
        if number >= first:
            zone = Zone.BUNCH if number <= last else Zone.BEHIND
        elif number > 0 and group.behind_s - groups[number - 1].behind_s >= _APART_S:
            zone = Zone.CHASE
        leading += group.size if zone == Zone.LEAD else 0
        for place in range(group.size):
            rider = member(state, group, place)
            if rider.zone_now != zone:
                rider.zone_now, rider.zone_since_s = zone, race.time_s
            if race.new_bunch:  # nobody has moved, so there is nothing to tell
                rider.zone = zone
    return leading, groups[last].first + groups[last].size - groups[first].first


@inner_kernel
def _is_news(rider: RiderState, was: Zone, now: Zone) -> bool:
    """Behind the head of the race, only the leaders are worth a word."""
    if was == Zone.LEAD or now == Zone.LEAD:
        return True
    notable = rider.contender or (rider.captain and rider.sprinter)
    return rider.contender if was == Zone.CHASE or now == Zone.CHASE else notable


@inner_kernel
def _kind_of_change(was: Zone, now: Zone, all_leaders: bool) -> Happening:
    if now == Zone.LEAD:
        return Happening.CLEAR if was == Zone.BUNCH and all_leaders else Happening.JOIN
    if was == Zone.BUNCH:
        return Happening.CLEAR if now == Zone.CHASE else Happening.CRACK
    if was == Zone.BEHIND:
        return Happening.RETURN
    return Happening.DROP if now == Zone.CHASE else Happening.CATCH


@inner_kernel
def _tell_change(state: State, changed: RiderState, leading: int, bunch_size: int) -> None:
    """Tell, as one event, of all who have made the same change of zone as this rider."""
    race, was, now = state.race, changed.zone, changed.zone_now
    on_road, count = state.order[: race.on_road], 0
    for index in on_road:
        count += state.riders[index].zone == was and state.riders[index].zone_now == now
    kind, opens = _kind_of_change(was, now, count == leading), True
    gap_s = abs(state.groups[changed.group].behind_s - state.groups[race.bunch].behind_s)
    if kind == Happening.DROP and leading <= count:  # then it is the leaders who have ridden away
        for index in on_road[:leading]:
            emit(state, Happening.CLEAR, index, index == on_road[0], state.groups[changed.group].behind_s, 0)
    if kind == Happening.CRACK and count >= _SPLIT_SIZE and state.groups[changed.group].size >= _SPLIT_SIZE:
        kind = Happening.SPLIT
    others = bunch_size if now == Zone.BEHIND or was == Zone.BEHIND else leading
    if kind == Happening.CLEAR:
        others = state.groups[changed.group].first if now == Zone.CHASE else 0
    for index in on_road:
        rider = state.riders[index]
        if rider.zone == was and rider.zone_now == now:
            rider.zone = now
            told_already = (
                kind == Happening.DROP and leading <= count
            ) or race.time_s - rider.mishap_s < 150.0
            if kind == Happening.SPLIT or (
                _is_news(rider, was, now) and not (told_already and now != Zone.BUNCH)
            ):
                emit(state, kind, index, opens, gap_s, others)
                opens = False


@inner_kernel
def _tell_the_pace(state: State, bunch_size: int) -> None:
    """Who has taken over on the front of the bunch, when its reason to ride has changed."""
    race, bunch = state.race, state.groups[state.race.bunch]
    head = member(state, bunch, 0)
    whole = race.bunch > 0 and bunch.behind_s - state.groups[race.bunch - 1].behind_s >= _APART_S
    chase = head.why == Why.TO_BRING_THE_LEADERS_BACK and bunch.behind_s > 30.0 and whole
    tempo = head.why == Why.TO_THIN_OUT_THE_GROUP or head.why == Why.TO_SPLIT_THE_RACE_IN_THE_WIND
    tempo |= (
        head.why == Why.TO_KEEP_THE_BREAK_ON_A_LEASH
        and race.told_why == Why.TO_SAVE_HIS_LEGS
        and race.settled
    )
    fresh = head.why != race.told_why and race.time_s - race.told_why_s > _SAME_STORY_S
    if (chase or tempo) and fresh and head.stance == Stance.WORK and not head.captain:
        race.told_why, race.told_why_s = head.why, race.time_s
        kind = Happening.CHASE if chase else Happening.TEMPO
        emit(state, kind, int(state.order[bunch.first]), True, bunch.behind_s, bunch_size)


@inner_kernel
def _tell_the_gaps(state: State, leading: int, bunch_size: int) -> None:
    """A time check every 30 km, then every 10 km, and under the flamme rouge."""
    race, to_go_m, bunch_s = state.race, state.groups[0].to_go_m, state.groups[state.race.bunch].behind_s
    every_m = 30_000.0 if to_go_m > 30_000.0 else 10_000.0
    board_m = every_m * (to_go_m // every_m + 1.0)
    last_km = to_go_m < 1000.0 and not race.told_last_km
    if last_km or (board_m < race.told_gap_m and leading > 0 and race.settled and board_m - to_go_m < 500.0):
        race.told_gap_m, race.told_last_km = board_m, last_km
        behind_s = (
            state.groups[state.riders[int(state.order[leading])].group].behind_s if last_km else bunch_s
        )
        for place in range(max(leading, 1)):
            kind = Happening.LAST_KM if last_km else Happening.GAP
            emit(state, kind, int(state.order[place]), place == 0, behind_s if leading else 0.0, bunch_size)
    for number in range(race.bunch + 1, race.groups if not race.told_gruppetto else 0):
        group = state.groups[number]
        if group.size >= _GRUPPETTO_SIZE and group.behind_s - bunch_s > _GRUPPETTO_S:
            if member(state, group, 0).task == Task.GRUPPETTO:
                race.told_gruppetto = True
                emit(
                    state,
                    Happening.GRUPPETTO,
                    int(state.order[group.first]),
                    True,
                    group.behind_s,
                    group.size,
                )
            break


@inner_kernel
def _tell_the_first_favourite(state: State) -> None:
    """The race behind the race, when the stage has gone to somebody else."""
    race = state.race
    for index in state.order[: race.on_road]:
        rider = state.riders[index]
        if rider.contender and rider.status == Status.FINISHED and not race.told_favourite:
            race.told_favourite = True
            if rider.finish_s - race.winner_s > _LASTS_S:
                emit(state, Happening.FAVOURITE, index, True, rider.finish_s - race.winner_s, 0)


@inner_kernel
def commentate(state: State) -> None:
    race = state.race
    if race.winner_s <= race.time_s:
        _tell_the_first_favourite(state)
    if race.bunch == NOBODY or race.winner_s <= race.time_s:
        return
    leading, bunch_size = _zone_riders(state)
    lasts_s = _LASTS_IN_FINALE_S if state.groups[0].to_go_m < 2000.0 else _LASTS_S
    still_in_front = (
        race.told_last_km and state.riders[int(state.order[0])].zone == Zone.LEAD and leading == 0
    )
    for index in state.order[: race.on_road]:
        rider = state.riders[index]
        changed = rider.zone != rider.zone_now and race.time_s - rider.zone_since_s >= lasts_s
        holding_on = rider.zone == Zone.LEAD and rider.zone_now == Zone.BUNCH and still_in_front
        if changed and rider.status == Status.RACING and not holding_on:
            _tell_change(state, rider, leading, bunch_size)
    _tell_the_pace(state, bunch_size)
    _tell_the_gaps(state, leading, bunch_size)

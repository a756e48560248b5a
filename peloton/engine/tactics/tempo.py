"""How hard the bunch means to ride, and why. The hardest of the reasons that apply sets the pace."""

from peloton.base.kernel import inner_kernel
from peloton.engine.enums import Pace
from peloton.engine.groups import member
from peloton.engine.params.declaring import between, blend
from peloton.engine.random import Stream, wander
from peloton.engine.riders.pacing import flat_out_effort, short_rise_effort
from peloton.engine.road import gale_mps
from peloton.engine.state import Group, Model, Outlook, State
from peloton.engine.tactics.opening import is_acceptable

# Efforts on the flat; estimates
_BLOCKING = 0.55  # letting the break go
_CRUISING = 0.85
_RESTLESS = 1.0  # between attacks
_CLOSING = 1.25  # on a move that is not to stay
_ROLLING_IN = 0.95  # the last kilometres, with the stage lost

_SAVED_FOR_STING_M = 600.0  # with this much to climb, nobody spends a team on the wind
_HORIZON_S = 600.0  # over which the chasers mean to set the gap right
_POWER_LAW_FLAT, _POWER_LAW_CLIMB = 2.7, 1.1  # power grows as speed to this


@inner_kernel
def stage_in_reach(bunch: Group) -> bool:
    """Whether the bunch can still hope to ride for the win: at a stretch it takes back 15 s a kilometre."""
    return bunch.behind_s < 12.0 + 0.015 * bunch.to_go_m


@inner_kernel
def _wished_gap_s(model: Model, state: State, bunch: Group, to_go_m: float) -> float:
    day = model.day
    gap_s = min(
        day.leash_s * blend(0.7, 1.4, wander(state.race, Stream.LEASH, 1800.0)), 0.7 * state.race.threat_s
    )
    if (day.for_sprinters or day.for_favourites) and stage_in_reach(bunch):
        return min(gap_s, day.chase_s_per_km * (to_go_m - day.catch_m) / 1000.0)
    return min(gap_s * 1.3, 0.9 * state.race.threat_s) if to_go_m < 60_000.0 else gap_s


@inner_kernel
def _gap_effort(model: Model, state: State, bunch: Group, outlook: Outlook) -> tuple[float, Pace]:
    """The leaders' own effort, raised or lowered by what brings the gap to the wished one in time."""
    horizon_s = min(_HORIZON_S, 0.5 * outlook.to_go_s + 1.0)
    then_m = bunch.to_go_m * (1.0 - horizon_s / (outlook.to_go_s + 1.0))
    wished_s = _wished_gap_s(model, state, bunch, then_m)
    closing_frac = min(max((bunch.behind_s - wished_s) / horizon_s, -0.12), 0.2)
    law = blend(_POWER_LAW_FLAT, _POWER_LAW_CLIMB, outlook.climbing_frac)
    front = state.groups[0]
    theirs = member(state, front, 0).effort  # 0 while he attacks
    theirs = max(theirs, 0.7) if theirs > 0.0 else flat_out_effort(model, front, front.count, outlook)
    chasing = wished_s < 0.7 * min(model.day.leash_s, state.race.threat_s)
    pace = Pace.CHASE if chasing else Pace.LEASH
    return theirs * (1.0 + closing_frac) ** law, pace


@inner_kernel
def _control_effort(model: Model, state: State, bunch: Group, outlook: Outlook) -> tuple[float, Pace]:
    """The pace that those who are up the road call for."""
    race, mood = state.race, model.day.mood
    if race.bunch > 0:
        ahead = state.groups[race.bunch - 1]
        if ahead.count - ahead.escapees >= 10:
            return model.params.pace.chase_effort, Pace.CHASE
    if not race.settled:
        if race.riders_ahead == 0:
            return _RESTLESS * mood, Pace.CLOSE_A_MOVE
        if is_acceptable(model, state):
            return _BLOCKING, Pace.LEASH
        return _CLOSING * mood + 0.008 * bunch.behind_s, Pace.CLOSE_A_MOVE
    if race.riders_ahead == 0 and bunch.behind_s < 5.0:
        return _CRUISING * mood, Pace.POSITION
    return _gap_effort(model, state, bunch, outlook)


@inner_kernel
def _is_time_for_echelons(model: Model, state: State, bunch: Group, outlook: Outlook) -> bool:
    """Teams try it in spells, more readily near the finish, while there is a large bunch to split."""
    if (
        gale_mps(model, state, outlook) < model.params.wind.gale_mps
        or outlook.steep_to_go_m > _SAVED_FOR_STING_M
        or not state.race.settled
    ):
        return False
    willing = wander(state.race, Stream.ECHELON, 600.0) < blend(0.3, 0.9, between(bunch.to_go_m, 110e3, 50e3))
    return willing and bunch.count > len(state.riders) // 4


@inner_kernel
def bunch_effort(model: Model, state: State, bunch: Group, outlook: Outlook) -> tuple[float, Pace]:
    day, tuning = model.day, model.params.pace
    effort, pace = _control_effort(model, state, bunch, outlook)
    in_play = stage_in_reach(bunch)

    run_in = blend(0.0, tuning.chase_effort if in_play else _ROLLING_IN, between(bunch.to_go_m, 70e3, 4e3))
    if run_in > effort:
        effort, pace = run_in, Pace.POSITION
    if _is_time_for_echelons(model, state, bunch, outlook):
        windy = blend(
            1.15,
            tuning.chase_effort,
            between(
                gale_mps(model, state, outlook), model.params.wind.gale_mps, 1.4 * model.params.wind.gale_mps
            ),
        )
        if windy > effort:
            effort, pace = windy, Pace.ECHELON
    effort = min(max(effort, _BLOCKING), tuning.chase_effort)
    if outlook.top_s <= 0.0:
        return effort, pace

    # On a rise. Sprinters' teams dare not drop their own men, and nobody holds a flat chase up a pass.
    stakes = outlook.stakes * (0.45 if day.for_sprinters else 1.0)
    if not in_play:
        stakes *= between(outlook.rise_s, 120.0, 900.0)  # with the stage gone, only a long climb is worth it
    steady = blend(tuning.climb_effort * day.mood**0.5, tuning.decisive_effort, stakes)
    most = blend(
        tuning.chase_effort, steady + 0.08 + short_rise_effort(model, outlook), outlook.climbing_frac
    )
    least = (steady + stakes * short_rise_effort(model, outlook)) * (0.9 + 0.1 * between(stakes, 0.0, 0.3))
    if stakes > model.params.stakes.raced_stakes and least > min(effort, most) - 0.08:
        pace = Pace.THIN_OUT
    return max(min(effort, most), least if state.race.settled else 0.0), pace

"""How hard the bunch means to ride, and why. The hardest of the reasons that apply sets the pace."""

from peloton.base.kernel import inner_kernel
from peloton.race.engine.codes import Why
from peloton.race.engine.groups import member
from peloton.race.engine.layout import Group, Model, Outlook, State
from peloton.race.engine.luck import Luck, wander
from peloton.race.engine.opening import is_acceptable
from peloton.race.engine.pacing import flat_out_effort, short_rise_effort
from peloton.race.engine.road import blend, ramp

GALE_MPS = 3.3  # a crosswind at the rider that is worth attacking in; an estimate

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
        day.leash_s * blend(0.7, 1.4, wander(state.race, Luck.LEASH, 1800.0)), 0.7 * state.race.threat_s
    )
    if (day.for_sprinters or day.for_favourites) and stage_in_reach(bunch):
        return min(gap_s, day.chase_s_per_km * (to_go_m - day.catch_m) / 1000.0)
    return min(gap_s * 1.3, 0.9 * state.race.threat_s) if to_go_m < 60_000.0 else gap_s


@inner_kernel
def _gap_effort(model: Model, state: State, bunch: Group, outlook: Outlook) -> tuple[float, Why]:
    """The leaders' own effort, raised or lowered by what brings the gap to the wished one in time."""
    horizon_s = min(_HORIZON_S, 0.5 * outlook.to_go_s + 1.0)
    then_m = bunch.to_go_m * (1.0 - horizon_s / (outlook.to_go_s + 1.0))
    wished_s = _wished_gap_s(model, state, bunch, then_m)
    closing_frac = min(max((bunch.behind_s - wished_s) / horizon_s, -0.12), 0.2)
    law = blend(_POWER_LAW_FLAT, _POWER_LAW_CLIMB, outlook.climbing_frac)
    front = state.groups[0]
    theirs = member(state, front, 0).effort  # 0 while he attacks
    theirs = max(theirs, 0.7) if theirs > 0.0 else flat_out_effort(front, front.size, outlook)
    chasing = wished_s < 0.7 * min(model.day.leash_s, state.race.threat_s)
    why = Why.TO_BRING_THE_LEADERS_BACK if chasing else Why.TO_KEEP_THE_BREAK_ON_A_LEASH
    return theirs * (1.0 + closing_frac) ** law, why


@inner_kernel
def _control_effort(model: Model, state: State, bunch: Group, outlook: Outlook) -> tuple[float, Why]:
    """The pace that those who are up the road call for."""
    race, mood = state.race, model.day.mood
    if race.bunch > 0:
        ahead = state.groups[race.bunch - 1]
        if ahead.size - ahead.escapees >= 10:
            return model.tuning.chase_effort, Why.TO_BRING_THE_LEADERS_BACK
    if not race.settled:
        if race.riders_ahead == 0:
            return _RESTLESS * mood, Why.TO_CLOSE_A_MOVE_HIS_TEAM_MISSED
        if is_acceptable(model, state):
            return _BLOCKING, Why.TO_KEEP_THE_BREAK_ON_A_LEASH
        return _CLOSING * mood + 0.008 * bunch.behind_s, Why.TO_CLOSE_A_MOVE_HIS_TEAM_MISSED
    if race.riders_ahead == 0 and bunch.behind_s < 5.0:
        return _CRUISING * mood, Why.TO_KEEP_HIS_LEADER_IN_FRONT
    return _gap_effort(model, state, bunch, outlook)


@inner_kernel
def _is_time_for_echelons(state: State, bunch: Group, outlook: Outlook) -> bool:
    """Teams try it in spells, more readily near the finish, while there is a large bunch to split."""
    if outlook.gale_mps < GALE_MPS or outlook.sting_to_go_m > _SAVED_FOR_STING_M or not state.race.settled:
        return False
    willing = wander(state.race, Luck.ECHELON, 600.0) < blend(0.3, 0.9, ramp(bunch.to_go_m, 110e3, 50e3))
    return willing and bunch.size > len(state.riders) // 4


@inner_kernel
def bunch_effort(model: Model, state: State, bunch: Group, outlook: Outlook) -> tuple[float, Why]:
    day, tuning = model.day, model.tuning
    effort, why = _control_effort(model, state, bunch, outlook)
    in_play = stage_in_reach(bunch)

    run_in = blend(0.0, tuning.chase_effort if in_play else _ROLLING_IN, ramp(bunch.to_go_m, 70e3, 4e3))
    if run_in > effort:
        effort, why = run_in, Why.TO_KEEP_HIS_LEADER_IN_FRONT
    if _is_time_for_echelons(state, bunch, outlook):
        windy = blend(1.15, tuning.chase_effort, ramp(outlook.gale_mps, GALE_MPS, 1.4 * GALE_MPS))
        if windy > effort:
            effort, why = windy, Why.TO_SPLIT_THE_RACE_IN_THE_WIND
    effort = min(max(effort, _BLOCKING), tuning.chase_effort)
    if outlook.top_s <= 0.0:
        return effort, why

    # On a rise. Sprinters' teams dare not drop their own men, and nobody holds a flat chase up a pass.
    stakes = outlook.stakes * (0.45 if day.for_sprinters else 1.0)
    if not in_play:
        stakes *= ramp(outlook.rise_s, 120.0, 900.0)  # with the stage gone, only a long climb is worth it
    steady = blend(tuning.climb_effort * day.mood**0.5, tuning.decisive_effort, stakes)
    most = blend(tuning.chase_effort, steady + 0.08 + short_rise_effort(outlook), outlook.climbing_frac)
    least = (steady + stakes * short_rise_effort(outlook)) * (0.9 + 0.1 * ramp(stakes, 0.0, 0.3))
    if stakes > 0.35 and least > min(effort, most) - 0.08:
        why = Why.TO_THIN_OUT_THE_GROUP
    return max(min(effort, most), least if state.race.settled else 0.0), why

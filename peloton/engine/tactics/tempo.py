"""How hard the bunch means to ride, and what for. The hardest of the aims that apply sets the pace."""

import math

from peloton.base.kernel import inner_kernel
from peloton.engine.enums import Pace
from peloton.engine.params.declaring import along, blend, ramp
from peloton.engine.random import Stream, wander
from peloton.engine.riders.pacing import short_rise_effort
from peloton.engine.road import gale_mps
from peloton.engine.state import Group, Model, Outlook, State
from peloton.engine.tactics.chase import gap_effort, stage_in_reach
from peloton.engine.tactics.opening import is_acceptable


@inner_kernel
def _control_effort(model: Model, state: State, bunch: Group, outlook: Outlook) -> tuple[float, Pace]:
    """The pace that those who are up the road call for."""
    race, opening, chase, mood = state.race, model.params.opening, model.params.chase, model.day.mood
    if race.bunch > 0:
        ahead = state.groups[race.bunch - 1]
        if ahead.count - ahead.escapees >= chase.split_riders:
            return chase.flat_out_effort, Pace.CHASE
    if not race.settled:
        if race.riders_ahead == 0:
            patience_s = opening.control_patience_s * model.day.haste_frac
            keen_frac = math.exp((race.fight_from_s - race.time_s) / patience_s)
            return blend(chase.cruising_effort, opening.restless_effort, keen_frac) * mood, Pace.CLOSE_A_MOVE
        if is_acceptable(model, state):
            return opening.blocking_effort, Pace.LEASH
        return opening.closing_effort * mood + opening.closing_gain_ps * bunch.behind_s, Pace.CLOSE_A_MOVE
    if race.riders_ahead == 0 and bunch.behind_s < model.params.situation.with_the_leaders_s:
        return chase.cruising_effort * mood, Pace.POSITION
    return gap_effort(model, state, bunch, outlook)


@inner_kernel
def _position_effort(model: Model, state: State, bunch: Group, outlook: Outlook) -> float:
    """Everybody wants to be in front as the finish nears, and before a rise or a narrow road that matters."""
    rules = model.params.chase
    in_play = stage_in_reach(model, bunch)
    at_the_line = rules.flat_out_effort if in_play else rules.rolling_in_effort
    run_in = at_the_line * ramp(bunch.to_go_m, rules.run_in_m)
    approach = rules.approach_effort * math.sqrt(outlook.coming_stakes) * (in_play and state.race.settled)
    selecting_frac = outlook.climbing_frac * (1.0 - state.race.sprint_frac)  # where legs count, not places
    return max(run_in * (1.0 - selecting_frac), approach * (1.0 - outlook.climbing_frac))


@inner_kernel
def _pressing_effort(model: Model, state: State, bunch: Group) -> float:
    """In the finale of a one-day race, those who made a split ride to keep the others from coming back."""
    rules, race, coming = model.params.chase, state.race, 0
    if not model.day.one_day or bunch.to_go_m > rules.pressing_m:
        return 0.0
    for number in range(race.bunch + 1, race.groups):
        group = state.groups[number]
        coming += group.count if group.behind_s - bunch.behind_s < rules.pressing_s else 0
    return rules.flat_out_effort if coming >= rules.split_riders else 0.0


@inner_kernel
def _echelon_effort(model: Model, state: State, bunch: Group, outlook: Outlook) -> float:
    """Teams try it in spells, more readily near the finish, while there is a large bunch to split."""
    rules, across_mps = model.params.wind, gale_mps(model, state, outlook)
    if across_mps < rules.gale_mps or outlook.steep_to_go_m > rules.saved_for_m or not state.race.settled:
        return 0.0
    willing_frac = along(rules.spells_frac, ramp(bunch.to_go_m, rules.spells_to_go_m))
    if wander(state.race, Stream.ECHELON, rules.spell_s) > willing_frac:
        return 0.0
    if bunch.count <= rules.worth_splitting_frac * len(state.riders):
        return 0.0
    return blend(rules.least_effort, model.params.chase.flat_out_effort, ramp(across_mps, rules.strong_mps))


@inner_kernel
def raced_stakes(model: Model, state: State, bunch: Group, outlook: Outlook) -> float:
    """Give the stakes of a rise to this bunch. On a stage, sprinters' teams dare not drop their men."""
    rules = model.params.climbs
    if not stage_in_reach(model, bunch):
        return outlook.stakes * ramp(outlook.rise_s, rules.worth_it_s) * (not model.day.one_day)
    return outlook.stakes * (1.0 - rules.gentle_frac * state.race.sprint_frac * (not model.day.one_day))


@inner_kernel
def _uphill(
    model: Model, state: State, bunch: Group, outlook: Outlook, effort: float, pace: Pace
) -> tuple[float, Pace]:
    """The more a rise matters, the nearer the pace to the best leader's. No flat chase lasts up a pass."""
    rules, punch = model.params.climbs, short_rise_effort(model, outlook)
    stakes = raced_stakes(model, state, bunch, outlook)
    punch *= blend(1.0, rules.classic_punch_factor, stakes**2 * model.day.one_day)
    easy = rules.easy_effort * math.pow(model.day.mood, rules.mood_frac)
    steady = blend(easy, max(rules.decisive_frac * bunch.strongest, easy), stakes)
    most = blend(
        model.params.chase.flat_out_effort, steady + rules.chasing_effort + punch, outlook.climbing_frac
    )
    decisive_frac = min(stakes / model.params.situation.decisive_stakes, 1.0)
    least = (steady + stakes * punch) * blend(rules.lazy_frac, 1.0, decisive_frac)
    if decisive_frac == 1.0 and least > min(effort, most) - rules.chasing_effort:
        pace = Pace.THIN_OUT
    return max(min(effort, most), least if state.race.settled else 0.0), pace


@inner_kernel
def bunch_effort(model: Model, state: State, bunch: Group, outlook: Outlook) -> tuple[float, Pace]:
    """Give the effort that the bunch's teams want, and what it is for."""
    effort, pace = _control_effort(model, state, bunch, outlook)
    for_position = max(_position_effort(model, state, bunch, outlook), _pressing_effort(model, state, bunch))
    if for_position > effort:
        effort, pace = for_position, Pace.POSITION
    in_the_wind = _echelon_effort(model, state, bunch, outlook)
    if in_the_wind > effort:
        effort, pace = in_the_wind, Pace.ECHELON
    effort = min(max(effort, model.params.opening.blocking_effort), model.params.chase.flat_out_effort)
    return _uphill(model, state, bunch, outlook, effort, pace) if outlook.top_s > 0.0 else (effort, pace)

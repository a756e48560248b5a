"""Which teams will work to bring the race together, and how much of a lead they can afford to give.

A team's *will* is its leaders' share of the chances in the bunch, times what a win is worth to it, over the
work that one takes. It rides if that is over 1, and never against a man of its own.
"""

import math

from peloton.base.kernel import inner_kernel
from peloton.engine.enums import Pace
from peloton.engine.groups import member
from peloton.engine.params.declaring import along, blend, ramp
from peloton.engine.random import Stream, wander
from peloton.engine.riders.pacing import flat_out_effort, rotation_effort
from peloton.engine.state import Group, Model, Outlook, State


@inner_kernel
def stage_in_reach(model: Model, group: Group) -> bool:
    """Say whether a group can still hope, at a stretch, to ride for the win."""
    rules = model.params.chase
    return group.behind_s < rules.in_reach_s + rules.in_reach_spm * group.to_go_m


@inner_kernel
def weigh_interests(model: Model, state: State, bunch: Group, outlook: Outlook) -> None:
    """Work out each team's will. A chase that is nearly done already is a bargain."""
    race, rules = state.race, model.params.chase
    race.sprint_frac, race.keenest_will, race.crew = model.sprint_fracs[outlook.leg], 0.0, 0
    cheap = ramp(outlook.to_go_s, rules.bargain_to_go_s)
    cheap *= ramp(bunch.behind_s / (outlook.to_go_s + 1.0), rules.bargain_frac)
    # Riders who lead no team have chances too, so a bunch of equals gives no team a reason to ride.
    chances = bunch.chance + model.unled_fracs[outlook.leg] * bunch.count / len(state.riders)
    scale = stage_in_reach(model, bunch) * blend(1.0, rules.bargain_factor, cheap) / max(chances, 1e-9)
    for number in range(len(state.teams)):
        team = state.teams[number]
        team.will = 0.0 if team.represented else scale * model.teams[number].appetite * team.chance
        race.keenest_will = max(race.keenest_will, team.will)
        race.crew += team.helpers if team.will > 1.0 else 0


@inner_kernel
def gain_frac(model: Model, state: State, bunch: Group, outlook: Outlook, crew: int) -> float:
    """Estimate the seconds that so many helpers, flat out, would take back on the leaders in each second."""
    rules, front, climbing_frac = model.params.chase, state.groups[0], outlook.climbing_to_go_frac
    ours = rules.burn_factor * rotation_effort(model, bunch.strength, crew, climbing_frac)
    riders = max(front.count, state.race.leaders)
    theirs = rules.tired_break_frac * rotation_effort(model, front.strength, riders, climbing_frac)
    gain = math.pow(ours / theirs, 1.0 / along(rules.power_law_factor, climbing_frac)) - 1.0
    return max(gain, rules.least_gain_frac) * model.day.judgement


@inner_kernel
def wished_gap_s(
    model: Model, state: State, bunch: Group, outlook: Outlook, to_go_s: float
) -> tuple[float, Pace]:
    """Give the lead that the bunch will allow with so long to go, and why it allows no more."""
    race, rules, haste_frac = state.race, model.params.chase, model.day.haste_frac
    slack = along(rules.leash_factor, wander(race, Stream.LEASH, rules.leash_wanders_s)) * haste_frac
    gain = gain_frac(model, state, bunch, outlook, max(race.crew, model.params.work.least_riders))
    gap_s, pace = slack * rules.loose_leash_s, Pace.LEASH
    if race.keenest_will > 1.0:
        gap_s = slack * max(gain * rules.horizon_s, rules.least_leash_s)
        uphill_s = outlook.decisive_s * max(bunch.strongest / state.groups[0].strongest - 1.0, 0.0)
        margin_s = rules.classic_margin_s if model.day.one_day else rules.margin_s
        last_s = gain * (to_go_s - margin_s * haste_frac) + rules.climb_trust_frac * uphill_s
        if last_s < gap_s:
            gap_s, pace = last_s, Pace.CHASE
    if model.day.one_day:
        return gap_s, pace
    on_the_road_s = race.threat_s if race.favourite_ahead else max(race.threat_s, rules.harmless_s)
    defended_s = min(rules.threat_frac * on_the_road_s, rules.threat_frac * race.threat_s + gain * to_go_s)
    return (defended_s, Pace.DEFEND) if defended_s < gap_s else (gap_s, pace)


@inner_kernel
def gap_effort(model: Model, state: State, bunch: Group, outlook: Outlook) -> tuple[float, Pace]:
    """Give the leaders' own effort, raised or lowered by what brings the gap to the wished one in time."""
    rules, front = model.params.chase, state.groups[0]
    within_s = min(rules.correction_s, 0.5 * outlook.to_go_s + 1.0)
    wished_s, pace = wished_gap_s(model, state, bunch, outlook, outlook.to_go_s - within_s)
    closing_frac = (bunch.behind_s - wished_s) / within_s
    closing_frac = min(max(closing_frac, rules.correction_frac.start), rules.correction_frac.end)
    theirs, riders = member(state, front, 0).effort, max(front.count, state.race.leaders)
    attacking = theirs == 0.0 or (
        riders > front.count and outlook.to_go_s < model.params.breakaway.finale_s.start
    )
    theirs = flat_out_effort(model, front, riders, outlook) if attacking else max(theirs, rules.least_effort)
    effort = theirs * math.pow(1.0 + closing_frac, along(rules.power_law_factor, outlook.climbing_frac))
    if pace == Pace.LEASH and state.race.keenest_will <= 1.0:
        effort = min(effort, along(rules.loose_effort, outlook.climbing_frac))
    return effort, pace if closing_frac > 0.0 or pace == Pace.CHASE else Pace.LEASH

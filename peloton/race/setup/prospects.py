"""Who would win if the race came together, as the teams reckon it from the road and each other's bodies.

Who loses little on the rises is there at the end. If the fast men are, it is a sprint and goes by the finish.
If not, it goes mostly to the strongest. The day's form and a rider's type play no part.
"""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from peloton.base.arrays import Floats
from peloton.engine.params.catalogue import Params
from peloton.engine.params.declaring import along, blend, ramp
from peloton.engine.riders.fatigue import burden
from peloton.physics.power import BICYCLE_KG
from peloton.race.conditions.terrain import Rise, Terrain
from peloton.race.riders.field import Field
from peloton.race.scenario import Scenario

_PASS_S = 1800.0  # the climb by which riders are judged for the overall standings


@dataclass(frozen=True, eq=False)
class Prospects:
    """Arrays have a value for each rider. Abilities are logarithms of power for the speed that it buys."""

    chances: Floats  # of the win: a row for each leg of the road
    sprint_fracs: Floats  # for each leg, the chance that it ends in a sprint
    legs: Floats  # on the rises that matter today
    raiding: Floats  # the logarithm of his odds, if the break wins and he is in it
    finish: Floats  # in today's last metres
    kick: Floats  # in a sprint on the flat
    climbing: Floats  # on a pass
    trial: Floats  # alone over the whole road, on a time-trial bicycle
    finish_climbing_frac: float


_known: WeakKeyDictionary[Terrain, Prospects] = WeakKeyDictionary()


def prospects_of(scenario: Scenario) -> Prospects:
    """Weigh a scenario's riders against its road. All races of it share the answer."""
    terrain = scenario.terrain
    if terrain not in _known:
        _known[terrain] = _weigh(scenario)
    return _known[terrain]


def rough_crr_fracs(field: Field, params: Params) -> Floats:
    """Give how much more cobbles cost each rider, for each kilogram, than they cost the median one."""
    mass_kg, skill = field.columns["mass_kg"] + BICYCLE_KG, (field.measured("cobbles", 50) - 50) / 50
    by_weight = (np.median(mass_kg) / mass_kg) ** params.body.cobbles_mass_factor
    return np.asarray(by_weight * (1 - params.body.cobbles_frac * skill) - 1)


def trial_cdas_m2(field: Field, params: Params) -> Floats:
    """Give each rider's drag area on a time-trial bicycle."""
    return field.measured("tt_cda_m2", params.position.trial_factor * field.columns["cda_m2"])


def _weigh(scenario: Scenario) -> Prospects:
    terrain, field, params = scenario.terrain, scenario.field, scenario.params
    rules, body = params.chances, field.columns
    cp_w, w_prime_j, rough = body["cp_w"], body["w_prime_j"], rough_crr_fracs(field, params)
    drag, mass, tucked = (
        each / np.median(each)
        for each in (body["cda_m2"], body["mass_kg"] + BICYCLE_KG, trial_cdas_m2(field, params))
    )

    def ability(
        duration_s: float, climbing_frac: float, rough_frac: float = 0.0, drag: Floats = drag
    ) -> Floats:
        spread_s = duration_s + w_prime_j / (body["peak_w"] - cp_w)  # Morton (1996)
        power_w = cp_w + rules.reserve_frac * w_prime_j / spread_s
        return np.asarray(np.log(power_w / burden(drag, mass, rough, climbing_frac, rough_frac)))

    uphill_frac = float(terrain.climbing_frac[-round(rules.finish_m / scenario.course.grid.step_m) :].mean())
    on_the_flat = ability(_PASS_S, 0.0)
    fresher = rules.fresh_frac * (on_the_flat - np.median(on_the_flat))  # a big engine has more left
    finish = ability(along(rules.finish_s, uphill_frac), max(uphill_frac, rules.jump_frac))
    finish += fresher * (1 - uphill_frac)
    on_rises = [ability(rise.duration_s, rise.climbing_frac, rise.rough_frac) for rise in terrain.rises]
    lost_s = [
        _lost_s(params, rise, able, scenario.is_one_day)
        for rise, able in zip(terrain.rises, on_rises, strict=True)
    ]
    kick = ability(rules.finish_s.start, rules.jump_frac) + fresher
    fast_men = _softmax(rules.finish_odds_factor * kick)
    recovered_s = rules.recovered_s / (rules.classic_loss_factor if scenario.is_one_day else 1.0)
    reckonings = []
    for start in terrain.legs:
        to_come = [at for at, rise in enumerate(terrain.rises) if rise.top > start]
        weights = np.square([rules.flat_legs_stakes, *(terrain.rises[at].stakes for at in to_come)])
        legs = np.average([on_the_flat, *(on_rises[at] for at in to_come)], axis=0, weights=weights + 1e-9)
        there = np.exp(-sum((lost_s[at] for at in to_come), np.zeros(len(cp_w))) / recovered_s)
        sprint_frac = ramp(float(fast_men @ there), rules.sprint_survivors_frac)
        by_sprint = _among_survivors(_softmax(rules.finish_odds_factor * finish), there)
        by_legs = _softmax(rules.legs_odds_factor * legs + rules.kick_odds_factor * finish)
        share = max(sprint_frac, rules.small_sprint_frac)
        reckonings.append((share * by_sprint + (1 - share) * by_legs, sprint_frac, legs))
    chances, sprint_fracs, all_legs = map(np.array, zip(*reckonings, strict=True))
    in_a_break = on_the_flat + (all_legs[0] - on_the_flat) * ramp(terrain.longest_rise_s, rules.raiding_s)
    return Prospects(
        chances=chances,
        sprint_fracs=sprint_fracs,
        legs=all_legs[0],
        raiding=rules.legs_odds_factor * in_a_break,
        finish=finish,
        kick=kick,
        climbing=ability(_PASS_S, 1.0),
        trial=ability(terrain.to_go_s[0], terrain.climbing_share, drag=tucked),
        finish_climbing_frac=uphill_frac,
    )


def _lost_s(params: Params, rise: Rise, able: Floats, one_day: bool) -> Floats:
    """The time that each rider loses for good on a rise, sitting on the wheels of those who set its pace."""
    rules = params.chances
    exposed_frac = min(rise.climbing_frac + rules.rough_factor * rise.rough_frac, 1.0)
    raced_frac = rules.classic_raced_frac * rise.stakes if one_day else rules.raced_frac * rise.stakes**2
    pace = blend(np.quantile(able, 1 - rules.pace_setters_frac), able.max(), raced_frac * exposed_frac)
    needed = pace + np.log(along(rules.shelter_frac, exposed_frac))
    return np.asarray(
        rise.duration_s * np.maximum(needed - able, 0) * np.sqrt(rise.lasting_frac * rise.stakes)
    )


def _among_survivors(odds: Floats, there: Floats) -> Floats:
    """Each rider's chance in a sprint, if he and each of his rivals is only so likely to be there for it."""
    chances = there * odds / (odds + there @ odds - there * odds) + 1e-300
    return np.asarray(chances / chances.sum())


def _softmax(scores: Floats) -> Floats:
    odds = np.exp(scores - scores.max())
    return np.asarray(odds / odds.sum())

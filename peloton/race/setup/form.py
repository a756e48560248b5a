"""The legs that riders have in one race, each drawn from what is known of him.

A rider and his team feel how good they are. His rivals go by his name.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from peloton.base.arrays import Floats
from peloton.engine.random import Stream, normals, uniforms
from peloton.race.scenario import Scenario
from peloton.race.setup.prospects import prospects_of

_DRAWS_APART = 1_000_000  # above every bib, so that each draw of a rider has its own key
_RAREST_FRAC = 0.001  # no draw is further out, so that nobody gets a body that no one has


@dataclass(frozen=True, eq=False)
class Form:
    """Each rider's factors on the start list's numbers, and what they do for him against the others."""

    power: Floats  # on CP and peak power
    kick: Floats  # on W′, and on what his peak adds to CP
    tuck: Floats  # his drag in a time trial is divided by it
    finish: Floats  # what they add to his ability in a sprint, as in `Prospects`
    odds: Floats  # the factor on his odds, if the race comes together


def draw_form(scenario: Scenario, seed: int) -> Form:
    """Draw every rider's form for one race."""
    measured, bib = scenario.field.measured, scenario.field.columns["bib"]
    rules, varies = scenario.params.body, scenario.form
    bad_day = uniforms(seed, bib, Stream.FORM) < varies * rules.bad_day_frac
    engine, kick, tuck = (
        np.exp(varies * measured(name, 0.0) * _surprises(seed, bib + _DRAWS_APART * number))
        for number, name in enumerate(("cp_sd_frac", "kick_sd_frac", "tt_sd_frac"), 1)
    )
    usual = np.exp(varies * rules.form_sd_frac * normals(seed, bib, Stream.FORM))
    power = np.where(np.isnan(measured("cp_sd_frac", np.nan)), usual, engine)
    power -= rules.bad_day_loss_frac * bad_day
    if scenario.legs:
        power *= [scenario.legs.get(number, 1.0) for number in bib.tolist()]
    return Form(power, kick, tuck, *_edges(scenario, power, kick))


def _edges(scenario: Scenario, power: Floats, kick: Floats) -> tuple[Floats, Floats]:
    rules, body = scenario.params.chances, scenario.field.columns
    legs = np.log(power / np.median(power))
    finish = (1 + rules.fresh_frac) * legs + (1 - body["cp_w"] / body["peak_w"]) * np.log(kick)
    by_legs = rules.legs_odds_factor * legs + rules.kick_odds_factor * finish
    sprint_frac = prospects_of(scenario).sprint_fracs[0]
    return finish, np.exp(sprint_frac * rules.finish_odds_factor * finish + (1 - sprint_frac) * by_legs)


def _surprises(seed: int, keys: NDArray[np.int64]) -> Floats:
    """Draws with a mean of 0 and a spread of 1, from Gumbel's distribution.

    Results are a lower bound, so a rider is more often far better than was thought than far worse. With
    normal draws an outsider would win much less often than he does.
    """
    gumbel = -np.log(-np.log(uniforms(seed, keys, Stream.FORM).clip(_RAREST_FRAC, 1 - _RAREST_FRAC)))
    return np.asarray((gumbel - np.euler_gamma) * math.sqrt(6) / math.pi)

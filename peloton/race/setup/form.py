"""The legs that riders have in one race, each drawn from what is known of him.

A rider and his team feel how good they are. His rivals go by his name.
"""

import math
from dataclasses import dataclass
from enum import IntEnum, auto

import numpy as np
from numpy.typing import NDArray

from peloton.base.arrays import Floats
from peloton.engine.params.declaring import along
from peloton.engine.random import Stream, normals, uniforms
from peloton.race.scenario import Scenario
from peloton.race.setup.prospects import prospects_of

_DRAWS_APART = 1_000_000  # above every bib, so that each draw of a rider has its own key
_RAREST_FRAC = 0.001  # no draw is further out, so that nobody gets a body that no one has
_MOST_STRETCH_FRAC = 0.5


class _Draw(IntEnum):
    ENGINE = 1
    KICK = auto()
    TUCK = auto()
    DRAG = auto()
    RESERVE = auto()
    STRETCH = auto()
    SAVED = auto()


@dataclass(frozen=True, eq=False)
class Form:
    """Each rider's factors on the start list's numbers, and what they do for him against the others."""

    power: Floats  # on CP and peak power
    saved: Floats  # on CP alone: above 1 if he has been saving himself for today
    kick: Floats  # on W′, and on what his peak adds to CP
    reserve: Floats  # on W′ alone
    drag: Floats  # on the road
    tuck: Floats  # his drag in a time trial is divided by it
    finish: Floats  # what they add to his ability in a sprint, as in `Prospects`
    odds: Floats  # the factor on his odds, if the race comes together


def draw_form(scenario: Scenario, protected: NDArray[np.bool_], seed: int) -> Form:
    """Draw every rider's form for one race. Those whom a team has `protected` have held nothing back."""
    bib, doubt = scenario.field.columns["bib"], scenario.params.doubt
    cp_sd, kick_sd, tuck_sd = (
        scenario.form * scenario.field.measured(name, 0.0)
        for name in ("cp_sd_frac", "kick_sd_frac", "tt_sd_frac")
    )
    power, kick = _power(scenario, cp_sd, seed), np.exp(kick_sd * _surprises(seed, bib, _Draw.KICK))
    may_save = ~protected & (scenario.field.columns["role"] != "helper") & (not scenario.time_trial)
    saved = np.where(may_save, _saved(scenario, cp_sd, seed), 1.0)
    finish, odds = _edges(scenario, power, saved, kick)
    return Form(
        power=power,
        saved=saved,
        kick=kick,
        reserve=np.exp(doubt.reserve_factor * kick_sd * _errors(seed, bib, _Draw.RESERVE)),
        drag=np.exp(doubt.drag_factor * cp_sd * _errors(seed, bib, _Draw.DRAG)),
        tuck=np.exp(tuck_sd * _surprises(seed, bib, _Draw.TUCK)),
        finish=finish,
        odds=odds,
    )


def attacking_factors(scenario: Scenario) -> Floats:
    """Give how much more than the usual rider each likes to be in the break."""
    rating = scenario.field.measured("attacking", 50)
    return np.asarray(scenario.params.worth.attacking_factor ** (rating / 50 - 1))


def _power(scenario: Scenario, cp_sd: Floats, seed: int) -> Floats:
    rules, bib = scenario.params.body, scenario.field.columns["bib"]
    own = np.exp(cp_sd * _surprises(seed, bib, _Draw.ENGINE) + _stretch(scenario, cp_sd, seed))
    usual = np.exp(scenario.form * rules.form_sd_frac * normals(seed, bib, Stream.FORM))
    power = np.where(np.isnan(scenario.field.measured("cp_sd_frac", np.nan)), usual, own)
    power -= rules.bad_day_loss_frac * (uniforms(seed, bib, Stream.FORM) < scenario.form * rules.bad_day_frac)
    if scenario.legs:
        power *= [scenario.legs.get(number, 1.0) for number in bib.tolist()]
    return power


def _stretch(scenario: Scenario, cp_sd: Floats, seed: int) -> Floats:
    """Results tell the order of riders better than the steps between them.

    So a race widens or narrows those steps, once for the better half of the field and once for the worse.
    """
    climbing = prospects_of(scenario).climbing
    above = climbing - np.median(climbing)
    stretch = scenario.params.doubt.stretch_factor * cp_sd * _errors(seed, 1 * (above > 0), _Draw.STRETCH)
    return np.asarray(above * stretch.clip(-_MOST_STRETCH_FRAC, _MOST_STRETCH_FRAC))


def _saved(scenario: Scenario, cp_sd: Floats, seed: int) -> Floats:
    """On most days a helper does not show what he can do. On his chosen one he may equal a stage hunter.

    He is no better than that, or his team would not use him as it does.
    """
    rules, prospects = scenario.params.saving, prospects_of(scenario)
    legs = prospects.raiding / scenario.params.chances.legs_odds_factor
    short = np.maximum(np.quantile(legs, rules.hunter_frac) - legs, 0)
    chance = along(rules.chance_frac, prospects.sprint_fracs[0]) * np.exp(-short / rules.short_frac)
    chance *= attacking_factors(scenario) * (rules.classic_factor if scenario.is_one_day else 1.0)
    chosen = uniforms(seed, _keys(scenario.field.columns["bib"], _Draw.SAVED), Stream.FORM) < chance
    return np.asarray(np.exp(chosen * np.minimum(short, rules.most_sd * cp_sd)))


def _edges(scenario: Scenario, power: Floats, saved: Floats, kick: Floats) -> tuple[Floats, Floats]:
    rules, body = scenario.params.chances, scenario.field.columns
    legs = np.log(power / np.median(power))
    finish = (1 + rules.fresh_frac) * legs + (1 - body["cp_w"] / body["peak_w"]) * np.log(kick)
    by_legs = rules.legs_odds_factor * (legs + np.log(saved)) + rules.kick_odds_factor * finish
    sprint_frac = prospects_of(scenario).sprint_fracs[0]
    return finish, np.exp(sprint_frac * rules.finish_odds_factor * finish + (1 - sprint_frac) * by_legs)


def _keys(whose: NDArray[np.int64], draw: _Draw) -> NDArray[np.int64]:
    return whose + _DRAWS_APART * draw


def _errors(seed: int, whose: NDArray[np.int64], draw: _Draw) -> Floats:
    return normals(seed, _keys(whose, draw), Stream.FORM)


def _surprises(seed: int, whose: NDArray[np.int64], draw: _Draw) -> Floats:
    """Draws with a mean of 0 and a spread of 1, from Gumbel's distribution.

    Results are a lower bound, so a rider is more often far better than was thought than far worse. With
    normal draws an outsider would win much less often than he does.
    """
    evenly = uniforms(seed, _keys(whose, draw), Stream.FORM).clip(_RAREST_FRAC, 1 - _RAREST_FRAC)
    return np.asarray((-np.log(-np.log(evenly)) - np.euler_gamma) * math.sqrt(6) / math.pi)

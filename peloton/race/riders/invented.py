"""Invented riders: the bundled fields, whose teams each have a purpose, and helpers to fill a start list."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count, cycle, islice
from random import Random
from statistics import NormalDist

import numpy as np

from peloton.base.arrays import Floats
from peloton.engine.params.catalogue import usual_params
from peloton.physics.power import BICYCLE_KG
from peloton.race.riders.invented_names import rider_names, team_names
from peloton.race.riders.rider import Rider, suppose_body

FIELD_SIZES = {"worldtour": 176, "women": 154, "club": 60}

_TEAM_SIZES = {"worldtour": 8, "women": 7, "elite": 6, "club": 5}
# The lower the level, the more riders differ
_SPREADS = {"worldtour": 1.0, "women": 1.4, "elite": 1.4, "club": 2.0}
_THIN_FRAC = {"women": 0.045}  # of their engines, that the last team's helpers lack: few teams are deep
_LINE_UPS = {  # by the team's purpose, with its leader first
    "overall": "allrounder climber rouleur climber puncheur rouleur allrounder climber",
    "mountains": "climber allrounder rouleur puncheur climber sprinter rouleur allrounder",
    "sprint": "sprinter rouleur puncheur sprinter rouleur climber allrounder rouleur",
    "classics": "puncheur rouleur climber sprinter puncheur allrounder rouleur climber",
}
# Each team's purpose, and its leader's class: how much more of what counts he has than a usual rider
_TEAMS = (
    ("overall", 0.165), ("overall", 0.150), ("sprint", 0.105), ("classics", 0.080), ("mountains", 0.090),
    ("sprint", 0.090), ("overall", 0.120), ("classics", 0.070), ("sprint", 0.080), ("mountains", 0.070),
    ("overall", 0.102), ("sprint", 0.070), ("classics", 0.060), ("mountains", 0.058), ("sprint", 0.060),
    ("overall", 0.088), ("classics", 0.050), ("sprint", 0.050), ("mountains", 0.048), ("classics", 0.040),
    ("mountains", 0.040), ("sprint", 0.035),
)  # fmt: skip
_HELPERS_SHARE = 0.22  # of their leader's class: the best leaders have the best climbing helpers
_HELPERS_KICK_FRAC = 0.86  # of a usual sprinter's peak power for his drag
_OVER_SPRINTERS_FACTOR = 1.03  # but the best helpers outclimb the sprinters, who do not ride for the overall
_FAST_FACTOR = 1.12  # a fast man stands out so much more in a sprint than uphill
_HELPERS_POSITIONING = 20
# In climbing, on the flat and in a sprint: how far a star may be from the best, and helpers must be from him
_STARS_WITHIN_FRACS, _CLEAR_FRACS = np.array([[0.1], [0.1], [0.2]]), np.array([[0.08], [0.05], [0.18]])


def invent_riders(level: str, number: int) -> tuple[Rider, ...]:
    """Invent a field, the same on every call. A larger field starts with the smaller one."""
    return tuple(islice(_endless_riders(level), number))


def _endless_riders(level: str) -> Iterator[Rider]:
    random = Random(level)
    names = rider_names(random, women=level == "women")

    def scatter(sd: float) -> float:
        return 1 + sd * NormalDist().inv_cdf(0.02 + 0.96 * random.random())

    for number, (team, (purpose, leader_class)) in enumerate(zip(team_names(), cycle(_TEAMS))):
        for slot, rider_type in enumerate(_LINE_UPS[purpose].split()[: _TEAM_SIZES[level]]):
            usual_kg = suppose_body(rider_type, level)["mass_kg"]
            body = suppose_body(rider_type, level, mass_kg=usual_kg * scatter(0.045 if slot else 0.015))
            engine, kick = (scatter(sd * _SPREADS[level] if slot else 0.004) for sd in (0.026, 0.04))
            if slot == 0 and purpose == "sprint":
                kick, engine = kick + leader_class, engine + 0.01
            elif slot == 0 and purpose == "classics":
                kick, engine = kick + leader_class, engine + 0.6 * leader_class
            elif slot == 0:
                kick, engine = kick + 0.3 * leader_class, engine + leader_class
            elif purpose == "overall" and rider_type in ("climber", "allrounder"):
                engine += _HELPERS_SHARE * leader_class
            elif rider_type == "sprinter":
                kick -= 0.05
            engine -= (slot > 0) * _THIN_FRAC.get(level, 0) * math.sqrt(number % len(_TEAMS) / len(_TEAMS))
            yield Rider(
                bib=10 * number + slot + 1,
                name=next(names),
                team=team,
                type=rider_type,
                mass_kg=body["mass_kg"],
                cp_w=round(body["cp_w"] * engine),
                w_prime_j=round(body["w_prime_j"] * kick * scatter(0.04), -2),
                peak_w=round(body["peak_w"] * kick),
                cda_m2=round(body["cda_m2"] * scatter(0.025 if slot else 0.01), 3),
            )


def invent_helpers(named: tuple[Rider, ...], level: str, number: int) -> tuple[Rider, ...]:
    """Invent helpers for the named teams, smallest first, then new teams. None is a match for the named."""
    names, bibs = {rider.name for rider in named}, {rider.bib for rider in named}
    climber, sprinter = (suppose_body(rider_type, level) for rider_type in ("climber", "sprinter"))
    helpers = (
        rider
        for rider in _endless_riders(level)
        if rider.bib % 10 != 1  # a leader's
        and rider.name not in names
        and rider.cp_w / rider.mass_kg <= climber["cp_w"] / climber["mass_kg"]
        and rider.peak_w / rider.cda_m2 <= _HELPERS_KICK_FRAC * sprinter["peak_w"] / sprinter["cda_m2"]
    )
    last_bibs = {rider.team: rider.bib for rider in sorted(named, key=lambda rider: rider.bib)}
    made = []
    for team, rider in islice(zip(_places(named, _TEAM_SIZES[level]), helpers, strict=False), number):
        after = last_bibs.get(team) or 10 * (max(bibs) // 10 + 1)
        last_bibs[team] = next(bib for bib in count(after + 1) if bib not in bibs)
        bibs.add(last_bibs[team])
        made.append(replace(rider, team=team, bib=last_bibs[team], positioning=_HELPERS_POSITIONING))
    return _with_roles(_outclassed(made, named), named) if made else ()


def _abilities(riders: Sequence[Rider]) -> Floats:
    """Rows of power for weight, for drag, and for a sprint, with a column for each rider."""
    return np.transpose(
        [
            (one.cp_w / (one.mass_kg + BICYCLE_KG), one.cp_w / one.cda_m2, one.peak_w / one.cda_m2)
            for one in riders
        ]
    )


def _outclassed(helpers: list[Rider], named: tuple[Rider, ...]) -> list[Rider]:
    """The helpers, with each ability kept clear below that of the named riders who are stars at it.

    The stars are those near the best of the list: in a sprint among its fast men, and else among the others.
    A list of nothing but fast men leaves the helpers their engines, or the whole race would be slow.
    """
    theirs, own = _abilities(named), _abilities(helpers)
    uphill, _, kick = theirs / np.median(own, axis=1, keepdims=True)
    fast = kick > _FAST_FACTOR * uphill
    rivals = np.where([~fast, ~fast, fast | (not fast.any())], theirs, 0)
    stars = rivals > (1 - _STARS_WITHIN_FRACS) * rivals.max(axis=1, keepdims=True)
    ceiling = (1 - _CLEAR_FRACS) * np.where(stars, theirs, np.inf).min(axis=1, keepdims=True)
    ceiling[0] = max(ceiling[0, 0], _OVER_SPRINTERS_FACTOR * theirs[0, fast].max(initial=0))
    climbing, rolling, sprinting = np.minimum(ceiling / own, 1)
    made = []
    for rider, engine, jump in zip(helpers, np.minimum(climbing, rolling), sprinting, strict=True):
        cp_w = max(math.floor(engine * rider.cp_w), math.ceil(rider.mass_kg))
        w_prime_j = max(round(min(engine, jump) * rider.w_prime_j, -2), 3000)
        peak_w = max(math.floor(jump * rider.peak_w), math.ceil(1.5 * cp_w))
        made.append(replace(rider, cp_w=cp_w, w_prime_j=float(w_prime_j), peak_w=peak_w))
    return made


def _with_roles(helpers: list[Rider], named: tuple[Rider, ...]) -> tuple[Rider, ...]:
    """Make them mere helpers, who never go in a break, since one that is let go beats any star.

    The best climbers fill the places among the overall contenders, which would else fall to named sprinters.
    """
    climbing = _abilities([*helpers, *named])[0]
    contenders = np.argsort(-climbing)[: min(usual_params().roles.overall_riders, (len(climbing) + 7) // 8)]
    return tuple(one if at in contenders else replace(one, role="helper") for at, one in enumerate(helpers))


def _places(named: tuple[Rider, ...], team_size: int) -> Iterator[str]:
    sizes = Counter(rider.team for rider in named if rider.team)
    for size in range(1, team_size):
        yield from (team for team in sizes if sizes[team] <= size)
    for team in team_names():
        yield from [team] * team_size * (team not in sizes)

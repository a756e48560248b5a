"""From skills to bodies, so that a skill's edge in a simulated race is the one that it has in real results.

The field's middle rider gets the body of his level's. Each skill then sets one ability, which is his
power for the speed that it buys: on a pass, on a short hill, in a sprint, and in a time trial.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from peloton.engine.params.catalogue import usual_params
from peloton.physics.power import BICYCLE_KG
from peloton.race.riders.invented import invent_riders

_HILL_S, _SPRINT_S = 150.0, 14.0
_CDA_POWER = 0.36  # drag grows as mass to this
_RESERVES = (0.8, 1.5)  # the least and most that punch makes of the W′ that goes with his sprint
_MOST_DRAG = 0.12  # what position can add to the drag of his size, or take from it


@dataclass(frozen=True)
class Gains:
    """What one unit of skill adds to an ability, and the like. `benchmarks/backtest.py` shows the edges."""

    climbing: float = 0.024
    punch: float = 0.028
    sprinting: float = 0.04
    time_trial: float = 0.022
    flat: float = 0.015  # for the mean of his skills in time trials, on cobbles and on hills
    fresh: float = 0.38  # 1% more power on the flat leaves so many % more for the sprint
    cobbles: float = 9.0  # points of a rating
    positioning: float = 10.0
    climbing_luck: float = 0.6  # how much more a day can differ, in units of skill, than the engine has it
    sprinting_luck: float = 0.0
    trial_luck: float = 0.0


GAINS = Gains()


def suppose_masses_kg(skill: pd.DataFrame, given_kg: pd.Series, level: str) -> pd.Series:
    """Fill in masses: one who sprints better than he climbs is heavy."""
    build = 0.022 * (skill["sprinting"] + skill["time_trial"] / 2 - 1.5 * skill["climbing"])
    return given_kg.fillna(_middle(level)["mass_kg"] * np.exp(build.clip(-0.12, 0.15)))


def bodies_of(
    skill: pd.DataFrame, sd: pd.DataFrame, mass_kg: pd.Series, level: str, gains: Gains = GAINS
) -> pd.DataFrame:
    """Give a start list's numbers, from skills that are 0 for the middle rider, and how unsure they are."""
    usual = _middle(level)

    def usual_w(duration_s: float) -> float:  # Morton (1996)
        return float(usual["cp_w"] + usual["w_prime_j"] / (duration_s + lag_s))

    lag_s = usual["w_prime_j"] / (usual["peak_w"] - usual["cp_w"])
    mass = (mass_kg + BICYCLE_KG) / (usual["mass_kg"] + BICYCLE_KG)
    size = (mass_kg / usual["mass_kg"]) ** _CDA_POWER
    uphill = mass**0.9 * size**0.1
    cp_w = (usual["cp_w"] * uphill * np.exp(gains.climbing * skill["climbing"])).clip(upper=8 * mass_kg)
    engine = cp_w / usual["cp_w"]
    flat = np.exp(gains.flat * skill[["time_trial", "cobbles", "punch"]].mean(axis=1))
    drag = size * np.exp(np.log(engine / flat / size).clip(-_MOST_DRAG, _MOST_DRAG))

    sprint_w = usual_w(_SPRINT_S) * (0.8 * drag + 0.2 * mass) * np.exp(gains.sprinting * skill["sprinting"])
    kick_w = (sprint_w / (engine / drag) ** gains.fresh - cp_w).clip(lower=0.5 * cp_w)
    hill_w = usual_w(_HILL_S) * mass**0.75 * drag**0.25 * np.exp(gains.punch * skill["punch"])
    with_kick_j = kick_w * (_SPRINT_S + lag_s)
    w_prime_j = ((hill_w - cp_w) * (_HILL_S + lag_s)).clip(*(with_kick_j * each for each in _RESERVES))
    peak_w = cp_w + w_prime_j / (w_prime_j / kick_w - _SPRINT_S)
    tucked = engine * np.exp(-gains.time_trial * skill["time_trial"])
    handy = np.maximum(skill["sprinting"], (skill["punch"] + skill["cobbles"]) / 2)
    return pd.DataFrame(
        {
            "mass_kg": mass_kg.round(1),
            "cp_w": cp_w.round(),
            "w_prime_j": w_prime_j.clip(3000, 60_000).round(-2),
            "peak_w": peak_w.clip(upper=2700).round(),
            "cda_m2": (usual["cda_m2"] * drag).round(3),
            "tt_cda_m2": (usual_params().position.trial_factor * usual["cda_m2"] * tucked)
            .clip(0.12)
            .round(4),
            "cobbles": (50 + gains.cobbles * skill["cobbles"]).clip(0, 100).round(),
            "positioning": (50 + gains.positioning * handy).clip(0, 100).round(),
            "cp_sd_frac": (gains.climbing * np.hypot(sd["climbing"], gains.climbing_luck)).round(3),
            "kick_sd_frac": (gains.sprinting * np.hypot(sd["sprinting"], gains.sprinting_luck)).round(3),
            "tt_sd_frac": (gains.time_trial * np.hypot(sd["time_trial"] / 2, gains.trial_luck)).round(3),
        }
    )


def _middle(level: str) -> pd.Series:
    """The median numbers of the level's invented field, on which the engine's speeds were fitted."""
    keys = ["mass_kg", "cp_w", "w_prime_j", "peak_w", "cda_m2"]
    return pd.DataFrame(invent_riders(level, 176))[keys].median()

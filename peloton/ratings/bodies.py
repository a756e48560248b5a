"""From skills to bodies, so that a skill's edge in a simulated race is the one that it has in real results.

The field's middle rider gets the body of his level's. Each skill then sets one ability, which is his
power for the speed that it buys: on a pass, on a short hill, in a sprint, and in a time trial.
"""

import numpy as np
import pandas as pd

from peloton.engine.params.catalogue import usual_params
from peloton.physics.power import BICYCLE_KG
from peloton.race.riders.invented import invent_riders
from peloton.race.riders.rider import TRIAL_MASS_FRAC

_HILL_S, _SPRINT_S = 150.0, 12.0
_CDA_POWER = 0.36  # drag grows as mass to this
_LASTING_S = (17.0, 50.0)  # the least and most that W′ is, over what his peak adds to CP
_MOST_DRAG = 0.12  # what position can add to the drag of his size, or take from it

# What one unit of a skill adds to an ability. These were set by racing the 83 races of the backtest, until
# each skill counted for the first places about as it does in the WorldTour results of 2021 to 2026.
_IN_THE_ENGINE = {"climbing": 1.0, "punch": 0.18}
# The logarithm of CP for his weight, at these sums of them. A sprinter loses time uphill mostly by choice.
_ENGINES, _LOG_POWERS = (-15, 0, 3, 6, 15), (-0.24, 0, 0.076, 0.136, 0.28)
_ON_THE_FLAT = {"punch": 0.014, "time_trial": 0.0055, "cobbles": 0.0055}
_IN_A_SPRINT = {"sprinting": 0.042, "punch": -0.002, "climbing": -0.002}
_ON_A_HILL, _IN_A_TRIAL = 0.044, 0.025
_COBBLES_POINTS = {"cobbles": 13.0, "sprinting": -4.0}  # the engine gives a heavy man his share already
_POSITIONING_POINTS, _ATTACKING_POINTS = {"sprinting": 8.0, "punch": -4.0}, 30.0
_FRESH_POWER = 0.55  # 1% more power on the flat leaves so many % more for the sprint
# And what one unit of doubt about it adds to the spread of each race's draw
_KICK_SD, _TRIAL_SD = 0.08, 0.033
_CP_SD, _FORM_SD = 0.58, 0.25  # in units of skill; the second is there with no doubt at all


def suppose_masses_kg(skill: pd.DataFrame, given_kg: pd.Series, level: str) -> pd.Series:
    """Fill in masses: one who sprints better than he climbs is heavy."""
    build = 0.022 * (skill["sprinting"] + skill["time_trial"] / 2 - 1.5 * skill["climbing"])
    return given_kg.fillna(_middle(level)["mass_kg"] * np.exp(build.clip(-0.12, 0.15)))


def bodies_of(skill: pd.DataFrame, sd: pd.DataFrame, mass_kg: pd.Series, level: str) -> pd.DataFrame:
    """Give a start list's numbers, from skills that are 0 for the middle rider, and how unsure they are."""
    usual = _middle(level)

    def mixed(gains: dict[str, float]) -> pd.Series:
        return skill[[*gains]] @ pd.Series(gains)

    def usual_w(duration_s: float) -> float:  # Morton (1996)
        return float(usual["cp_w"] + usual["w_prime_j"] / (duration_s + lag_s))

    lag_s = usual["w_prime_j"] / (usual["peak_w"] - usual["cp_w"])
    mass = (mass_kg + BICYCLE_KG) / (usual["mass_kg"] + BICYCLE_KG)
    size = (mass_kg / usual["mass_kg"]) ** _CDA_POWER
    uphill = mass**0.9 * size**0.1
    less, legs, more = (
        np.exp(np.interp(mixed(_IN_THE_ENGINE) + off, _ENGINES, _LOG_POWERS)) for off in (-1, 0, 1)
    )
    cp_w = (usual["cp_w"] * uphill * legs).clip(1.5 * mass_kg, 8 * mass_kg)
    engine = cp_w / usual["cp_w"]
    flat = np.exp(mixed(_ON_THE_FLAT))
    drag = size * np.exp(np.log(engine / flat / size).clip(-_MOST_DRAG, _MOST_DRAG))

    sprint_w = usual_w(_SPRINT_S) * (0.8 * drag + 0.2 * mass) * np.exp(mixed(_IN_A_SPRINT))
    kick_w = (sprint_w / (engine / drag) ** _FRESH_POWER - cp_w).clip(lower=0.5 * cp_w)
    hill_w = usual_w(_HILL_S) * mass**0.75 * drag**0.25 * np.exp(_ON_A_HILL * skill["punch"])
    w_prime_j = ((hill_w - cp_w) * (_HILL_S + lag_s)).clip(
        *(kick_w * (_SPRINT_S + each) for each in _LASTING_S)
    )
    peak_w = cp_w + w_prime_j / (w_prime_j / kick_w - _SPRINT_S)
    afforded = engine * np.exp(-_IN_A_TRIAL * skill["time_trial"])
    tucked = (afforded - TRIAL_MASS_FRAC * mass) / (1 - TRIAL_MASS_FRAC)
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
            "cobbles": (50 + mixed(_COBBLES_POINTS)).clip(0, 100).round(),
            "positioning": (50 + mixed(_POSITIONING_POINTS)).clip(0, 100).round(),
            "attacking": (50 + _ATTACKING_POINTS * skill["attacking"]).clip(0, 100).round(),
            "cp_sd_frac": (np.log(more / less) / 2 * np.hypot(_FORM_SD, _CP_SD * sd["climbing"])).round(3),
            "kick_sd_frac": (_KICK_SD * sd["sprinting"]).round(3),
            "tt_sd_frac": (_TRIAL_SD * sd["time_trial"]).round(3),
        }
    )


def _middle(level: str) -> pd.Series:
    """The median numbers of the level's invented field, on which the engine's speeds were fitted."""
    keys = ["mass_kg", "cp_w", "w_prime_j", "peak_w", "cda_m2"]
    return pd.DataFrame(invent_riders(level, 176))[keys].median()

"""From skills to bodies, so that a skill's edge in a simulated race is the one that it has in real results.

The field's middle rider gets the body of his level's. Skills then set each ability, which is his power for
the speed that it buys. `docs/forecasting.md` tells how the numbers were chosen, and
`benchmarks/backtest.py --until` shows which skills still count for too much or too little.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from peloton.engine.params.catalogue import usual_params
from peloton.physics.power import BICYCLE_KG
from peloton.race.riders.invented import invent_riders
from peloton.race.riders.rider import TRIAL_MASS_FRAC

_CLASSES = np.array([-np.inf, 0, 2.5, 5, np.inf])  # the middle rider, a team's leader, one of the very best


@dataclass(frozen=True)
class _Ability:
    """A rider's *class* in it is a weighted sum of his skills."""

    weights: Mapping[str, float]
    steps: float | tuple[float, ...]  # what a unit of class adds, from each of `_CLASSES` to the next

    def gain(self, skill: pd.DataFrame) -> pd.Series:
        """Give how much more of it each has than the middle rider."""
        class_ = skill[[*self.weights]].to_numpy() @ [*self.weights.values()]
        low, high = _CLASSES[:-1], _CLASSES[1:]
        climbed = class_[:, None].clip(low, high) - np.clip(0, low, high)
        return pd.Series((climbed * self.steps).sum(axis=1), skill.index)


# Logarithms of power. The low steps uphill are small, since a sprinter loses time there mostly by choice.
_ON_A_PASS = _Ability(
    {"climbing": 1, "punch": 0.1, "time_trial": 0.04, "sprinting": -0.06}, (0.0135, 0.023, 0.02, 0.0225)
)
_ON_THE_FLAT = _Ability(
    {"cobbles": 0.8, "punch": 0.6, "time_trial": 0.45, "sprinting": -0.1}, (0.011, 0.011, 0.012, 0.022)
)
_ON_A_HILL = _Ability({"punch": 1, "sprinting": 0.08}, (0.036, 0.036, 0.052, 0.052))
_IN_A_SPRINT = _Ability(
    {"sprinting": 1, "time_trial": 0.08, "punch": -0.06, "climbing": -0.12}, (0.035, 0.038, 0.036, 0.057)
)
_IN_A_TRIAL = _Ability({"time_trial": 1, "punch": -0.36}, (0.03, 0.03, 0.021, 0.023))
_RATINGS = {  # points above 50
    "cobbles": _Ability({"cobbles": 1, "sprinting": -0.15}, (5, 3, 15, 15)),
    "positioning": _Ability({"sprinting": 1, "punch": -0.3}, 9.5),
    "attacking": _Ability({"attacking": 1}, 30),
}
_SPREADS = {  # what a unit of doubt about a skill adds to the spread of each race's draw
    "cp_sd_frac": ("climbing", 0.011),
    "kick_sd_frac": ("sprinting", 0.074),
    "tt_sd_frac": ("time_trial", 0.052),
}

_HILL_S, _SPRINT_S = 150.0, 12.0
_PASS_MASS_FRAC, _HILL_MASS_FRAC, _SPRINT_MASS_FRAC = 0.875, 0.68, 0.2  # of the power; the rest goes into air
_CDA_POWER = 0.36  # drag grows as mass to this
_LASTING_S = (17.0, 50.0)  # the least and most that W′ is, over what his peak adds to CP
_MOST_DRAG = 0.14  # what position can add to the drag of his size, or take from it
_FRESH_POWER = 0.15  # 1% more power on the flat takes the place of so many % in the sprint


def suppose_masses_kg(skill: pd.DataFrame, given_kg: pd.Series, level: str) -> pd.Series:
    """Fill in masses: one who sprints better than he climbs is heavy."""
    build = 0.022 * (skill["sprinting"] + skill["time_trial"] / 2 - 1.5 * skill["climbing"])
    return given_kg.fillna(_middle(level)["mass_kg"] * np.exp(build.clip(-0.12, 0.15)))


def bodies_of(skill: pd.DataFrame, sd: pd.DataFrame, mass_kg: pd.Series, level: str) -> pd.DataFrame:
    """Give a start list's numbers, from skills that are 0 for the middle rider, and how unsure they are."""
    usual = _middle(level)
    lag_s = usual["w_prime_j"] / (usual["peak_w"] - usual["cp_w"])
    mass = (mass_kg + BICYCLE_KG) / (usual["mass_kg"] + BICYCLE_KG)
    size = (mass_kg / usual["mass_kg"]) ** _CDA_POWER

    def power_w(ability: _Ability, duration_s: float, mass_frac: float, drag: pd.Series) -> pd.Series:
        usual_w = usual["cp_w"] + usual["w_prime_j"] / (duration_s + lag_s)  # Morton (1996)
        return usual_w * mass**mass_frac * drag ** (1 - mass_frac) * np.exp(ability.gain(skill))

    cp_w = power_w(_ON_A_PASS, np.inf, _PASS_MASS_FRAC, size).clip(1.5 * mass_kg, 8 * mass_kg)
    engine = cp_w / usual["cp_w"]
    drag = size * np.exp((np.log(engine / size) - _ON_THE_FLAT.gain(skill)).clip(-_MOST_DRAG, _MOST_DRAG))

    sprint_w = power_w(_IN_A_SPRINT, _SPRINT_S, _SPRINT_MASS_FRAC, drag) / (engine / drag) ** _FRESH_POWER
    kick_w = (sprint_w - cp_w).clip(lower=0.5 * cp_w)
    w_prime_j = ((power_w(_ON_A_HILL, _HILL_S, _HILL_MASS_FRAC, drag) - cp_w) * (_HILL_S + lag_s)).clip(
        *(kick_w * (_SPRINT_S + each) for each in _LASTING_S)
    )
    peak_w = cp_w + w_prime_j / (w_prime_j / kick_w - _SPRINT_S)
    tucked = (engine * np.exp(-_IN_A_TRIAL.gain(skill)) - TRIAL_MASS_FRAC * mass) / (1 - TRIAL_MASS_FRAC)
    trial_cda_m2 = usual_params().position.trial_factor * usual["cda_m2"] * tucked
    return pd.DataFrame(
        {
            "mass_kg": mass_kg.round(1),
            "cp_w": cp_w.round(),
            "w_prime_j": w_prime_j.clip(3000, 60_000).round(-2),
            "peak_w": peak_w.clip(upper=2700).round(),
            "cda_m2": (usual["cda_m2"] * drag).round(3),
            "tt_cda_m2": trial_cda_m2.clip(0.12).round(4),
            **{name: (50 + rating.gain(skill)).clip(0, 100).round() for name, rating in _RATINGS.items()},
            **{name: (spread * sd[of_skill]).round(3) for name, (of_skill, spread) in _SPREADS.items()},
        }
    )


def _middle(level: str) -> pd.Series:
    """The median numbers of the level's invented field, on which the engine's speeds were fitted."""
    keys = ["mass_kg", "cp_w", "w_prime_j", "peak_w", "cda_m2"]
    return pd.DataFrame(invent_riders(level, 176))[keys].median()

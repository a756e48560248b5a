"""Skills from what a start list says of its riders: speciality points, a game's ratings, or ours."""

import numpy as np
import pandas as pd

from peloton.race.riders.field import GAME_RATINGS, POINTS
from peloton.ratings.model import SKILLS

_SPECIALITIES = ["sprinting", "climbing", "time_trial", "one_day", "gc"]
# On the root of each speciality's points: ridge regression on the skills of 485 WorldTour men in July 2022
_BY_POINTS = {
    "sprinting": (0.064, 0.029, 0.016, 0.012, -0.066),
    "punch": (-0.025, 0.065, 0.005, 0.028, -0.044),
    "climbing": (-0.091, 0.077, -0.016, -0.005, 0.032),
    "time_trial": (-0.031, 0.032, 0.101, 0.015, -0.055),
    "cobbles": (-0.006, 0.049, 0.018, 0.035, -0.048),
    "attacking": (0.005, -0.012, 0.002, -0.002, 0.001),
}
_GAME_POINTS, _RATING_POINTS = 2.6, 10.0  # to one unit of skill; estimates, from the gap of best to middle


def reputed_skills(starters: pd.DataFrame, scale: str | None) -> pd.DataFrame:
    """Give each starter's skills against the middle rider's, with NaN where the list says nothing of him."""
    if scale == POINTS:
        points = starters[_SPECIALITIES].astype(float).clip(lower=0)
        skill = (np.sqrt(points.fillna(0)) @ pd.DataFrame(_BY_POINTS, _SPECIALITIES))[
            points.notna().any(axis=1)
        ]
        return (skill - skill.median()).reindex(starters.index)
    ratings = starters[[*SKILLS]].astype(float)
    skill = (
        (ratings - ratings.median()) / _GAME_POINTS
        if scale == GAME_RATINGS
        else (ratings - 50) / _RATING_POINTS
    )
    return skill.fillna({"punch": (2 * skill["climbing"] + skill["sprinting"]) / 3})

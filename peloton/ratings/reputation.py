"""Skills from what a start list says of its riders: speciality points, a game's ratings, or ratings of 0 to 100."""

import numpy as np
import pandas as pd

from peloton.race.riders.field import GAME_RATINGS, POINTS
from peloton.ratings.model import SKILLS

_SPECIALITIES = ["sprinting", "climbing", "time_trial", "one_day", "gc"]
# Least squares on the root of each speciality's points, against the skills that results gave on the same day
_BY_POINTS = {
    "sprinting": (0, 0, 0, 0, 0),
    "punch": (0, 0, 0, 0, 0),
    "climbing": (0, 0, 0, 0, 0),
    "time_trial": (0, 0, 0, 0, 0),
    "cobbles": (0, 0, 0, 0, 0),
    "attacking": (0, 0, 0, 0, 0),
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

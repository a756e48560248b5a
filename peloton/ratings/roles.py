"""How a team uses a rider, whatever the road. Who leads on the day is left to the team."""

import numpy as np
import pandas as pd

# Skills, above those of the middle rider
_FAST = 2.0  # and above his own on hills, or he is more than a sprinter
_NO_HOPE = 0.5


def roles_of(skill: pd.DataFrame, teams: pd.Series) -> pd.Series:
    """Give `sprinter` to a team's fast man, and `helper` to those who have shown nothing, even in breaks."""
    team = teams.fillna(pd.Series(teams.index, teams.index))
    fastest = skill["sprinting"] == skill["sprinting"].groupby(team, sort=False).transform("max")
    sprinter = fastest & (skill["sprinting"] > _FAST + skill["punch"].clip(lower=0))
    raiding = skill["attacking"] + skill["punch"] + skill["time_trial"] / 4
    cards = skill[["sprinting", "punch", "climbing"]]
    helper = teams.notna() & (cards.max(axis=1) < _NO_HOPE) & (raiding < -2 * _NO_HOPE)
    return pd.Series(np.select([sprinter, helper], ["sprinter", "helper"], ""), skill.index)


def types_of(skill: pd.DataFrame) -> pd.Series:
    """Give the type that a fan would call each rider."""
    of_skill = {"sprinting": "sprinter", "punch": "puncheur", "climbing": "climber", "time_trial": "rouleur"}
    skill = skill[[*of_skill]]
    even = (skill["climbing"] - skill["time_trial"]).abs().lt(0.5) & (skill["climbing"] > skill["sprinting"])
    return skill.idxmax(axis=1).map(of_skill).mask(even, "allrounder")

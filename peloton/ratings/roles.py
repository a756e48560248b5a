"""How a team uses a rider, whatever the road. Who leads on the day is left to the team."""

import numpy as np
import pandas as pd

_FAST, _RAIDER, _STAR, _NO_HOPE = 2.0, 0.7, 3.0, 0.8  # skills above those of the middle rider


def roles_of(skill: pd.DataFrame, teams: pd.Series) -> pd.Series:
    """Give `sprinter` to a team's fast man, `free` to its man for the break, and `helper` to who never is."""
    team = teams.fillna(pd.Series(teams.index, teams.index))
    best = skill[["sprinting", "punch", "climbing"]].max(axis=1)

    def first_in_team(scores: pd.Series) -> pd.Series:
        return scores.groupby(team, sort=False).rank(method="first", ascending=False) == 1

    sprinter = first_in_team(skill["sprinting"]) & (skill["sprinting"] > _FAST + skill["punch"].clip(lower=0))
    raiding = skill["attacking"].where(~sprinter & (best < _STAR))
    free = first_in_team(raiding) & (raiding > _RAIDER)
    helper = (
        (best < _NO_HOPE)
        & (skill["attacking"] < 0)
        & (best.groupby(team, sort=False).transform("max") > _STAR)
    )
    return pd.Series(np.select([sprinter, free, helper], ["sprinter", "free", "helper"], ""), skill.index)


def types_of(skill: pd.DataFrame) -> pd.Series:
    """Give the type that a fan would call each rider."""
    of_skill = {"sprinting": "sprinter", "punch": "puncheur", "climbing": "climber", "time_trial": "rouleur"}
    skill = skill[[*of_skill]]
    even = (skill["climbing"] - skill["time_trial"]).abs().lt(0.5) & (skill["climbing"] > skill["sprinting"])
    return skill.idxmax(axis=1).map(of_skill).mask(even, "allrounder")

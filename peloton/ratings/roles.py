"""How a team uses a rider, whatever the road. Who leads on the day is left to the team."""

import numpy as np
import pandas as pd

# Skills, above those of the middle rider
_FAST = 2.0  # and above his own on hills, or he is more than a sprinter
_RAIDER = 0.3
_DOMINANT = 1.0  # above all but the two best of the field: a team with such a rider keeps its helpers in
_NO_HOPE = 0.5


def roles_of(skill: pd.DataFrame, teams: pd.Series) -> pd.Series:
    """Give `sprinter` to a team's fast man, `free` to its man for the break, and `helper` to its workers."""
    team = teams.fillna(pd.Series(teams.index, teams.index))

    def best_of_team(scores: pd.Series) -> pd.Series:
        return scores.groupby(team, sort=False).transform("max")

    cards = skill[["sprinting", "punch", "climbing"]]
    lead = (cards - cards.apply(lambda column: column.nlargest(3).min())).max(axis=1)
    fast = skill["sprinting"] > _FAST + skill["punch"].clip(lower=0)
    sprinter = fast & (skill["sprinting"] == best_of_team(skill["sprinting"]))
    raiding = skill["attacking"] + (skill["punch"] + skill["climbing"]) / 3
    no_card = lead < -2 * _DOMINANT
    raider = raiding == best_of_team(raiding.where(no_card))
    serves = (best_of_team(lead) > _DOMINANT) & no_card & ~raider
    helper = teams.notna() & (serves | (cards.max(axis=1) < _NO_HOPE) & (raiding < -_NO_HOPE))
    free = raider & (skill["attacking"] > _RAIDER) & (best_of_team(lead) < 0)
    return pd.Series(np.select([sprinter, helper, free], ["sprinter", "helper", "free"], ""), skill.index)


def types_of(skill: pd.DataFrame) -> pd.Series:
    """Give the type that a fan would call each rider."""
    of_skill = {"sprinting": "sprinter", "punch": "puncheur", "climbing": "climber", "time_trial": "rouleur"}
    skill = skill[[*of_skill]]
    even = (skill["climbing"] - skill["time_trial"]).abs().lt(0.5) & (skill["climbing"] > skill["sprinting"])
    return skill.idxmax(axis=1).map(of_skill).mask(even, "allrounder")

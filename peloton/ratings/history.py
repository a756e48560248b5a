"""Past results as the rating model takes them: who raced, on what road, and how much each race says."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from peloton.base.text import fold

_USUAL_FIELD = 150
_TOP_LISTS = (1, 3, 5, 10, 15, 20, 25)  # a list that ends at such a place is taken to be cut off there
_CLASS_OF_KIND = {"flat": 1, "hilly": 2.5, "mountain": 4, "summit": 5, "cobbles": 2}
_TRIAL_MPS, _TRIAL_S = 13.5, 1800.0  # where the winner's time, or the distance too, is not told
_COBBLED = (
    r"roubaix|ronde van vlaanderen|tour of flanders|tour des flandres|nieuwsblad|\be3\b|dwars door"
    r"|wevelgem|samyn|denain|tro.bro|antwerp port epic|hageland"
)


@dataclass(frozen=True, eq=False)
class History:
    """`rows` has `rider`, `race_number`, `rank` and `gap_s`, and `races` a row for each race, by date."""

    rows: pd.DataFrame
    races: pd.DataFrame


def history_of(results: pd.DataFrame) -> History:
    """Keep what tells of riders, from rows of `read_results` with a number for each `rider`."""
    rows = results[~results["status"].isin(["DNS", "DSQ"]) & ~results["kind"].isin(["ttt", "overall"])]
    told = rows["rank"].notna() | (rows["stage"] == "") & (rows["kind"] != "itt")  # others fell, or were ill
    rows = rows[told].drop_duplicates(["race_number", "rider"])
    rows = rows[rows.groupby("race_number")["rank"].transform("count") > 0]
    by_race = rows.groupby("race_number")
    races = by_race.first().assign(listed=by_race.size(), last=by_race["rank"].max())
    whole = (races["last"] < 1.2 * races["listed"]) & ~(
        races["last"].isin(_TOP_LISTS) & (races["last"] == races["listed"])
    )
    whole = races["complete"].fillna(whole.astype(float)) == 1
    name, grade = (races[key].map(fold).astype(str) for key in ("race", "class"))
    starters = races["listed"][whole].median() if whole.any() else _USUAL_FIELD
    one_day = races["stage"] == ""
    trial = (races["kind"] == "itt") | (races["kind"] == "") & (
        name + " " + races["stage"].map(fold)
    ).str.contains(r"\b(?:itt|tt|time.trial|prologue)\b")
    races = races.assign(
        whole=whole,
        unlisted=(np.maximum(races["last"], starters) - races["listed"]).clip(lower=0).mask(whole, 0),
        tier=np.select(
            [grade.str.contains("wt|wc|olymp") | (grade == ""), grade.str.contains("pro")], [0, 1], 2
        ),
        one_day=one_day,
        stage=pd.to_numeric(races["stage"].str.extract(r"(\d+)")[0]).fillna(0),
        trial=trial,
        cobbled=(races["kind"] == "cobbles") | one_day & ~trial & name.str.contains(_COBBLED),
        profile_class=races["profile_class"].fillna(races["kind"].map(_CLASS_OF_KIND).astype(float)),
        winner_time_s=races["winner_time_s"].fillna(races["distance_m"] / _TRIAL_MPS).fillna(_TRIAL_S),
    )
    return History(rows[["rider", "race_number", "rank", "gap_s"]], races)

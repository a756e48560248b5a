"""What is asked of a batch beyond who wins: the break, the standings, rivals and a game's points."""

from collections.abc import Iterable, Mapping
from typing import Any, TypedDict

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from peloton.analysis.fantasy import Points, Scale
from peloton.analysis.intervals import Means, chance_columns
from peloton.analysis.scenario_facts import ScenarioFacts
from peloton.base.arrays import Floats
from peloton.base.errors import InputError
from peloton.formats.racing.points_tables import BREAK
from peloton.race.overall import ranks_before, time_won_s
from peloton.race.riders.lookup import find_name

OVERALL_PLACINGS = {"lead": 1, "overall_podium": 3, "overall_top_ten": 10}


class Questions(TypedDict):
    """The arguments of `odds` that have these names."""

    points: Points | None
    rival: str | int | None
    head_to_heads: Iterable[tuple[str | int, str | int]]


class Answers:
    """Counts the answers to `Questions`. `who` has the starters' columns, in the order of their bibs."""

    def __init__(self, setting: ScenarioFacts, who: Mapping[str, NDArray[Any]], asked: Questions) -> None:
        self._setting, self._who, self._means = setting, who, Means()
        self._scale = None if asked["points"] is None else Scale.of(asked["points"])
        self.notes = list(self._scale.notes if self._scale else ())
        if self._scale and self._scale.overall and not setting.deficits_s:
            self.notes.append("the points for places overall do not count, as the race has no standings")
        self._pairs = {(self._find(one), self._find(other)): Means() for one, other in asked["head_to_heads"]}
        if any(one == other for one, other in self._pairs):
            raise InputError("a head-to-head is between two different riders")
        self._rival = None if asked["rival"] is None else self._find(asked["rival"])
        if self._rival is None and setting.deficits_s:
            self._rival = int(np.argmin(setting.deficits_s))

    @property
    def rival(self) -> str | None:
        """The name of the rider on whom time is counted."""
        return None if self._rival is None else str(self._who["name"][self._rival])

    def add(self, sheets: Mapping[str, Floats]) -> None:
        """Count some runs, from their result columns with a row for each run and a column for each rider."""
        measures: dict[str, NDArray[Any]] = {}
        if "in_break" in sheets and not self._setting.time_trial:
            measures["break"] = sheets["in_break"] > 0
        if "overall_rank" in sheets:
            measures |= {name: sheets["overall_rank"] <= last for name, last in OVERALL_PLACINGS.items()}
            measures |= {"mean_rank": sheets["overall_rank"], "mean_gap_s": sheets["overall_gap_s"]}
        if self._rival is not None:
            measures["time_won_s"] = self._time_won_s(sheets, self._rival)
        if self._scale:
            measures["expected_points"] = self._points(self._scale, sheets)
        self._means.add(measures)
        place = np.nan_to_num(sheets["rank"], nan=np.inf)
        for (one, other), means in self._pairs.items():
            his, theirs, won_s = place[:, one], place[:, other], self._time_won_s(sheets, other)[:, one]
            means.add({"ahead": his < theirs, "behind": his > theirs, "time_won_s": won_s})

    def rider_columns(self) -> dict[str, Any]:
        """Give the columns that these add to `Odds.riders`."""
        no_break = chance_columns("break", np.full(len(self._who["bib"]), np.nan), 1)
        return no_break | self._means.columns("break", "lead", "time_won_s", "expected_points")

    def overall(self) -> pd.DataFrame:
        """Give `Odds.overall`."""
        if "lead" not in self._means:
            return pd.DataFrame()
        deficits_s = np.array(self._setting.deficits_s)
        columns = {name: self._who[name] for name in ("bib", "name", "team")}
        columns |= {"rank_before": ranks_before(deficits_s), "gap_before_s": deficits_s}
        columns |= {name: self._means[name].estimate().mean for name in ("mean_rank", "mean_gap_s")}
        columns |= self._means.columns(*OVERALL_PLACINGS, "time_won_s")
        return pd.DataFrame(columns).sort_values("mean_rank", kind="stable", ignore_index=True)

    def head_to_heads(self) -> pd.DataFrame:
        """Give `Odds.head_to_heads`."""
        bibs, names = self._who["bib"].tolist(), self._who["name"].tolist()
        return pd.DataFrame(
            {"bib": bibs[one], "name": names[one], "rival_bib": bibs[other], "rival_name": names[other]}
            | {name: float(figure) for name, figure in means.columns().items()}
            for (one, other), means in self._pairs.items()
        )

    def _find(self, who: str | int) -> int:
        bibs, names = self._who["bib"].astype(str).tolist(), self._who["name"].tolist()
        if (text := str(who).strip()).removeprefix("#") in bibs:
            return int(bibs.index(text.removeprefix("#")))
        return int(names.index(find_name(text, names, "rider")))

    def _time_won_s(self, sheets: Mapping[str, Floats], rival: int) -> Floats:
        return time_won_s(sheets["rank"], sheets["time_s"], sheets.get("bonus_s", 0.0), rival)

    def _points(self, scale: Scale, sheets: Mapping[str, Floats]) -> Floats:
        if scale.stage.get(BREAK) and "in_break" not in sheets:
            raise InputError(
                "this batch was stored without its breaks, so they can earn no points; race it again"
            )
        points = scale.for_stage(sheets["rank"], sheets.get("in_break", np.zeros(1)) > 0)
        return points + scale.for_overall(sheets["overall_rank"]) if "overall_rank" in sheets else points

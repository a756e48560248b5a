"""What is asked of a batch beyond who wins: the break, the standings, rivals and a game's points."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any, TypedDict

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from peloton.analysis.fantasy import Points, Scale
from peloton.analysis.intervals import Mean, chance_columns, mean_columns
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
    """Counts them run by run. `who` has the starters' columns, in the order of their bibs."""

    def __init__(self, setting: ScenarioFacts, who: Mapping[str, NDArray[Any]], asked: Questions) -> None:
        self._setting, self._who, self._runs = setting, who, 0
        self._hits: dict[str, Any] = defaultdict(int)
        self._means: dict[str, Mean] = defaultdict(Mean)
        self._scale = None if asked["points"] is None else Scale.of(asked["points"])
        self.notes = list(self._scale.notes if self._scale else ())
        if self._scale and self._scale.overall and not setting.deficits_s:
            self.notes.append("the points for places overall do not count, as the race has no standings")
        self._pairs = [(self._find(one), self._find(other)) for one, other in asked["head_to_heads"]]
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
        rank, hits = sheets["rank"], self._hits
        self._runs += len(rank)
        if "in_break" in sheets and not self._setting.time_trial:
            hits["break"] += sheets["in_break"].sum(axis=0)
        if "overall_rank" in sheets:
            for placing, last in OVERALL_PLACINGS.items():
                hits[placing] += (sheets["overall_rank"] <= last).sum(axis=0)
            self._means["rank"].add(sheets["overall_rank"])
            self._means["gap_s"].add(sheets["overall_gap_s"])
        if self._rival is not None:
            self._means["time_won_s"].add(self._time_won_s(sheets, self._rival))
        if self._scale:
            self._means["points"].add(self._points(self._scale, sheets))
        place = np.nan_to_num(rank, nan=np.inf)
        for at, (one, other) in enumerate(self._pairs):
            hits[f"ahead {at}"] += (place[:, one] < place[:, other]).sum()
            hits[f"behind {at}"] += (place[:, one] > place[:, other]).sum()
            self._means[f"won {at}"].add(self._time_won_s(sheets, other)[:, one])

    def rider_columns(self) -> dict[str, Any]:
        """Give the columns that these add to `Odds.riders`."""
        unknown = np.full(len(self._who["bib"]), np.nan)
        columns = chance_columns("break", self._hits.get("break", unknown), self._runs)
        if "lead" in self._hits:
            columns |= chance_columns("lead", self._hits["lead"], self._runs)
        if self._rival is not None:
            columns |= mean_columns("time_won_s", self._means["time_won_s"])
        if self._scale:
            columns |= mean_columns("expected_points", self._means["points"])
        return columns

    def overall(self) -> pd.DataFrame:
        """Give `Odds.overall`."""
        if "lead" not in self._hits:
            return pd.DataFrame()
        deficits_s = np.array(self._setting.deficits_s)
        columns = {name: self._who[name] for name in ("bib", "name", "team")}
        columns |= {"rank_before": ranks_before(deficits_s), "gap_before_s": deficits_s}
        columns |= {f"mean_{name}": self._means[name].estimate().mean for name in ("rank", "gap_s")}
        for placing in OVERALL_PLACINGS:
            columns |= chance_columns(placing, self._hits[placing], self._runs)
        columns |= mean_columns("time_won_s", self._means["time_won_s"])
        return pd.DataFrame(columns).sort_values("mean_rank", kind="stable", ignore_index=True)

    def head_to_heads(self) -> pd.DataFrame:
        """Give `Odds.head_to_heads`."""
        rows = []
        for at, pair in enumerate(self._pairs):
            row = {
                whose + name: self._who[name][rider].item()
                for whose, rider in zip(("", "rival_"), pair, strict=True)
                for name in ("bib", "name")
            }
            figures = chance_columns("ahead", self._hits[f"ahead {at}"], self._runs)
            figures |= chance_columns("behind", self._hits[f"behind {at}"], self._runs)
            figures |= mean_columns("time_won_s", self._means[f"won {at}"])
            rows.append(row | {name: float(figure) for name, figure in figures.items()})
        return pd.DataFrame(rows)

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

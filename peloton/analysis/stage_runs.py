"""One run of a stage as a record; and records as result rows, or as the measures that what-ifs compare."""

import json
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from peloton.analysis.checkpoints import Place, checkpoints
from peloton.analysis.odds import ENDINGS, ending_flags, placing_flags
from peloton.analysis.runs.job import Records
from peloton.base.arrays import Floats
from peloton.engine.tactics.sprint import BUNCH_SIZE
from peloton.race.output.result import result_frame
from peloton.race.overall import time_won_s
from peloton.race.race import Race
from peloton.race.scenario import Scenario

_SHEET = {
    "rider": "<i4",
    "rank": "<f4",
    "status": "S10",
    "time_s": "<f8",
    "gap_s": "<f8",
    "from_break": "?",
    "in_break": "?",
}
_OVERALL = {"bonus_s": "<i4", "overall_rank": "<f4", "overall_gap_s": "<f8"}
_DAY = {"wind_mps": "<f8", "wind_from_deg": "<f8", "temperature_c": "<f8", "rain": "?"}

_ROLLING_IN_S = 5.0


@dataclass(frozen=True)
class StageRuns:
    """The job of a batch: run k is the race of `seed + k`, kept as one record."""

    scenario: Scenario
    seed: int

    @cached_property
    def checkpoints(self) -> list[Place]:
        """The places at which the first rider is timed."""
        return checkpoints(self.scenario.course, self.scenario.from_m)

    @property
    def _sheet(self) -> dict[str, str]:
        return _SHEET | _OVERALL if self.scenario.standings else _SHEET

    @cached_property
    def dtype(self) -> np.dtype[np.void]:
        """The result sheet, best first; the weather; and when the first rider passed and the last came in."""
        sheet = [(name, kind, len(self.scenario.field.riders)) for name, kind in self._sheet.items()]
        passing = ("passing_s", "<f4", len(self.checkpoints) + 1)
        return np.dtype([("run", "<i8"), *sheet, *_DAY.items(), ("decisive_m", "<f8"), passing])

    def __call__(self, run: int) -> Records:
        """Race one run."""
        race = Race(self.scenario, seed=self.seed + run, story=False)
        sheet, record = race.classify(), np.zeros(1, self.dtype)
        for name in self._sheet:
            record[name] = sheet[name]
        for name in _DAY:
            record[name] = getattr(race.weather, name)
        record["run"], record["passing_s"] = run, self._passing_s(race)
        record["decisive_m"] = _decisive_m(race, sheet)
        return record

    def rows(self, records: Records) -> pd.DataFrame:
        """Turn records into the rows that `peloton.batch` describes."""
        riders = len(self.scenario.field.riders)
        sheet = {name: records[name].ravel() for name in self._sheet}
        sheet["status"] = sheet["status"].astype(str)
        each_run = {"run": records["run"], "seed": self.seed + records["run"]}
        each_run |= {name: records[name] for name in (*_DAY, "decisive_m")}
        frame = result_frame(
            self.scenario, sheet | {name: column.repeat(riders) for name, column in each_run.items()}
        )
        passing = np.full(len(frame), None)
        passing[::riders] = [
            json.dumps([int(time_s) if time_s >= 0 else None for time_s in times_s])
            for times_s in records["passing_s"].tolist()
        ]
        return frame.assign(passing_s=pd.array(passing, "string"))

    def _passing_s(self, race: Race) -> Floats:
        step_m, finish_s = self.scenario.course.grid.step_m, race.state.riders["finish_s"]
        cells = np.array([round(place.distance_m / step_m) + 1 for place in self.checkpoints[:-1]], int)
        passed_s = np.where(cells < race.state.race.lead_cell, race.state.lead_time_s[cells], np.nan)
        return np.array([*passed_s, np.fmin.reduce(finish_s), np.fmax.reduce(finish_s)])


def race_measures(scenario: Scenario, records: Records) -> dict[str, NDArray[Any]]:
    """Give each run's winning time and, for a road race, whether it had each of the `ENDINGS`."""
    flags = ending_flags(records["gap_s"], records["from_break"]).T
    endings = {} if scenario.time_trial else dict(zip(ENDINGS, flags, strict=True))
    return {"winner_time_s": records["time_s"][:, 0]} | endings


def rider_measures(scenario: Scenario, records: Records, rival: int | None = None) -> dict[str, NDArray[Any]]:
    """Give the measures of `Comparison.riders`, with a row for each run and a column for each rider.

    One who is not classified counts as last, and has no gap. `rival` is an index into the field.
    """
    rank, last = in_field_order(records, "rank"), len(scenario.field.riders)
    measures: dict[str, NDArray[Any]] = {**placing_flags(rank), "rank": np.nan_to_num(rank, nan=last)}
    measures["gap_s"] = in_field_order(records, "gap_s")
    if not scenario.time_trial:
        measures["break"] = in_field_order(records, "in_break") > 0
    if scenario.standings:
        overall = in_field_order(records, "overall_rank")
        measures |= {"lead": overall == 1, "overall_rank": np.nan_to_num(overall, nan=last)}
    if rival is not None:
        bonus_s = in_field_order(records, "bonus_s") if scenario.standings else 0.0
        measures["time_won_s"] = time_won_s(rank, in_field_order(records, "time_s"), bonus_s, rival)
    return measures


def in_field_order(records: Records, column: str) -> Floats:
    """Give a column of the result sheets, with a row for each run and a column for each rider."""
    return np.take_along_axis(records[column], np.argsort(records["rider"]), axis=1).astype(float)


def _decisive_m(race: Race, sheet: dict[str, NDArray[Any]]) -> float:
    """Where the first rider to lose time was last with the leaders; NaN after a bunch sprint.

    One who merely rolls in behind the sprint of a small group has not lost it on the road. A winner who
    came from the bunch has not won it before he reached the front.
    """
    together, close = (sheet["gap_s"] == 0).sum(), (sheet["gap_s"] < _ROLLING_IN_S).sum()
    beaten = close if together > 1 and close < BUNCH_SIZE else together
    if race.scenario.time_trial or together >= BUNCH_SIZE or beaten >= np.isfinite(sheet["gap_s"]).sum():
        return np.nan
    riders, ranked = race.state.riders, sheet["rider"]
    arrived_m = 0.0 if sheet["from_break"][0] else riders["behind_leaders_m"][ranked[0]]
    left_m = float(max(riders["with_leaders_m"][ranked[beaten]], arrived_m))
    return left_m if left_m >= race.scenario.from_m else np.nan

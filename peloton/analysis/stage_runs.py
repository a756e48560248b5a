"""One run of a stage as a record, and records as result rows."""

import json
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from peloton.analysis.places import Place, checkpoints
from peloton.analysis.runner import Records
from peloton.base.geodesy import Floats
from peloton.race.engine.codes import Happening
from peloton.race.engine.sprint import BUNCH_SIZE
from peloton.race.race import Race
from peloton.race.result import result_frame
from peloton.race.scenario import Scenario

_SHEET = {"rider": "<i4", "rank": "<f4", "status": "S10", "time_s": "<f8", "gap_s": "<f8", "from_break": "?"}
_DAY = {"wind_mps": "<f8", "wind_from_deg": "<f8", "temperature_c": "<f8", "rain": "?"}

_GETS_AWAY = (Happening.CLEAR, Happening.BREAK, Happening.JOIN)
_THINS_OUT = (Happening.SPLIT, Happening.CRACK, Happening.DROP)
_TO_STICK_S = 240.0  # a gap that is told this soon after an attack comes from it


@dataclass(frozen=True)
class StageRuns:
    """Run k is the race of `seed + k`."""

    scenario: Scenario
    seed: int

    @cached_property
    def checkpoints(self) -> list[Place]:
        return checkpoints(self.scenario.course, self.scenario._from_m)

    @cached_property
    def dtype(self) -> np.dtype[np.void]:
        """The result sheet, best first; the weather; and when the first rider passed and the last came in."""
        sheet = [(name, kind, len(self.scenario.field.riders)) for name, kind in _SHEET.items()]
        passing = ("passing_s", "<f4", len(self.checkpoints) + 1)
        return np.dtype([("run", "<i8"), *sheet, *_DAY.items(), ("decisive_m", "<f8"), passing])

    def __call__(self, run: int) -> Records:
        race = Race(self.scenario, seed=self.seed + run)
        sheet, record = race._classify(), np.zeros(1, self.dtype)
        for name in _SHEET:
            record[name] = sheet[name]
        for name in _DAY:
            record[name] = getattr(race.weather, name)
        record["run"], record["passing_s"] = run, self._passing_s(race)
        together = int((sheet["gap_s"] == 0).sum())
        contested = 0 < together < BUNCH_SIZE and not self.scenario.time_trial
        record["decisive_m"] = _decisive_m(race, sheet["rider"][0]) if contested else np.nan
        return record

    def rows(self, records: Records) -> pd.DataFrame:
        """`passing_s` is JSON text, on the first row of each run."""
        riders = len(self.scenario.field.riders)
        sheet = {name: records[name].ravel() for name in _SHEET}
        sheet["status"] = sheet["status"].astype(str)
        each_run = {"run": records["run"], "seed": self.seed + records["run"]}
        each_run |= {name: records[name] for name in (*_DAY, "decisive_m")}
        frame = result_frame(
            self.scenario.field, sheet | {name: column.repeat(riders) for name, column in each_run.items()}
        )
        passing = np.full(len(frame), None)
        passing[::riders] = [
            json.dumps([int(time_s) if time_s >= 0 else None for time_s in times_s])
            for times_s in records["passing_s"].tolist()
        ]
        return frame.assign(passing_s=pd.array(passing, "string"))

    def _passing_s(self, race: Race) -> Floats:
        step_m, finish_s = self.scenario.course.grid.step_m, race._state.riders["finish_s"]
        cells = np.array([round(place.distance_m / step_m) + 1 for place in self.checkpoints[:-1]], int)
        passed_s = np.where(cells < race._state.race.lead_cell, race._state.lead_time_s[cells], np.nan)
        return np.array([*passed_s, np.fmin.reduce(finish_s), np.fmax.reduce(finish_s)])


def in_field_order(records: Records, column: str) -> Floats:
    """A column of the result sheets, with a row for each run and a column for each rider of the field."""
    return np.take_along_axis(records[column], np.argsort(records["rider"]), axis=1).astype(float)


def _decisive_m(race: Race, winner: int) -> float:
    """Where the winner last got away, or else where the group that he was in last shed a rival."""
    events = np.concatenate(race._event_rows)
    won_s = race._state.riders["finish_s"][winner]
    events = events[events["time_s"] < won_s]
    his = events[events["rider"] == winner]
    caught_s = his["time_s"][his["kind"] == Happening.CATCH].max(initial=-np.inf)
    his = his[his["time_s"] > caught_s]
    attacks, clear = his[his["kind"] == Happening.ATTACK], his[np.isin(his["kind"], _GETS_AWAY)]
    for gap_s in (won_s, *clear["time_s"][-1:]):
        if len(causes := attacks[(attacks["time_s"] <= gap_s) & (attacks["time_s"] > gap_s - _TO_STICK_S)]):
            return float(causes["distance_m"][-1])
    moves = clear if len(clear) else events[np.isin(events["kind"], _THINS_OUT)]
    return float(moves["distance_m"][-1]) if len(moves) else np.nan

"""When the first and the last rider pass each point, on fast, usual and slow days of a batch."""

import datetime
import math
from dataclasses import dataclass
from functools import cached_property
from typing import Unpack

import numpy as np

from peloton.analysis.odds import PACES
from peloton.analysis.runs.identity import Identity
from peloton.analysis.runs.job import Records
from peloton.analysis.runs.runner import Workers, open_runner, require_runs
from peloton.base.arrays import Floats
from peloton.course.course import Course
from peloton.race.passing_times import passing_times_s
from peloton.race.race import Race
from peloton.race.scenario import Scenario
from peloton.raceday.clocks import USUAL_START, DayClock
from peloton.raceday.passing import Passing, Timetable

RUNS = 12

_SPACING_M = 100.0


@dataclass(frozen=True)
class _PassingRuns:
    scenario: Scenario
    seed: int

    @cached_property
    def distance_m(self) -> Floats:
        length_m = self.scenario.course.distance_m
        return np.linspace(0, length_m, math.ceil(length_m / _SPACING_M) + 1)

    @cached_property
    def dtype(self) -> np.dtype[np.void]:
        return np.dtype([("passed_s", "<f4", (2, len(self.distance_m)))])

    def __call__(self, run: int) -> Records:
        record = np.zeros(1, self.dtype)
        record["passed_s"] = passing_times_s(
            Race(self.scenario, seed=self.seed + run, story=False), self.distance_m
        )
        return record


def timetable(
    scenario: Scenario, *, runs: int = RUNS, seed: int = 1, **workers: Unpack[Workers]
) -> Timetable:
    """Race `runs` times from `seed` on, and give the passing times of a fast, a usual and a slow day."""
    require_runs(runs, seed)
    job = _PassingRuns(scenario, seed)
    with open_runner(Identity.of(("passing", scenario), seed), runs, **workers) as runner:
        passed_s = np.concatenate([part["passed_s"] for part in runner.race(job, range(runs))])
    days = np.quantile(passed_s.astype(float), sorted(PACES.values()), axis=0)
    return Timetable(*(Passing(job.distance_m, first_s, last_s) for first_s, last_s in days))


def scenario_of(race: Scenario | Course) -> Scenario:
    """Give a bare course the usual field and weather."""
    return Scenario(race) if isinstance(race, Course) else race


def scenario_and_clock(race: Scenario | Course, start: datetime.time | None) -> tuple[Scenario, DayClock]:
    """The scenario, and a clock that counts from `start`, or else from the scenario's start, or else noon."""
    scenario = scenario_of(race)
    return scenario, DayClock(start or scenario.start_time or USUAL_START)

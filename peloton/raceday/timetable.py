"""When the first and the last rider pass each point, on a fast, an expected and a slow day.

The times come from simulated races of the field that the user chose. A stated speed overrules their pace.
With neither, they allow for any field: the fast day is a WorldTour race, and the slow one a club race.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Unpack

import numpy as np

from peloton.analysis.odds import PACES
from peloton.analysis.runs.identity import Identity
from peloton.analysis.runs.job import Records
from peloton.analysis.runs.runner import Workers, open_runner, require_runs
from peloton.base.arrays import Floats
from peloton.base.text import KMH_PER_MPS, counted
from peloton.course.passing import Passing, Timetable
from peloton.race.conditions.stoppages import Stoppage
from peloton.race.passing_times import passing_times_s
from peloton.race.race import Race
from peloton.race.riders.field import Field
from peloton.race.riders.invented import FIELD_SIZES, invent_riders
from peloton.race.scenario import Scenario
from peloton.raceday.day import neutral_s

RUNS = 12

_SPACING_M = 100.0
_DOUBT_FRAC = 0.06  # simulated days differ less than real ones do from a forecast, whose mean error is 3.5%
_LIMIT_FRAC = 0.08  # behind the winner: the usual time limit of a one-day race
_FIELDS = {"worldtour": "WorldTour riders", "women": "professional women", "club": "club riders"}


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
    """Work out the passing times of a race, from `runs` races of each field, of `seed` and those after it."""
    require_runs(runs, seed)
    programme, course = scenario.programme, scenario.course
    raced = scenario.changed(stoppages=()) if programme.speeds_mps else scenario
    fastest = slowest = _simulated(raced, runs, seed, workers)
    if not scenario.has_own_field:
        slowest = _simulated(raced.changed(field=_club_field(scenario)), runs, seed, workers)
    if programme.speeds_mps:
        paced = zip(fastest, slowest, programme.three_speeds_mps, strict=True)
        days = [_at_speed(fast, slow, course.distance_m / speed_mps) for fast, slow, speed_mps in paced]
    else:
        days = [fastest[0], _mixed(fastest[1], slowest[1], 0.5), slowest[2]]
    if programme.last_rider_mps:
        days = [
            _with_tail(day, (course.distance_m - scenario.from_m) / programme.last_rider_mps) for day in days
        ]
    else:
        days[2] = _within_the_limit(days[2])
    told = _pace(scenario, days[2], runs), _tail(scenario, days[2])
    if programme.speeds_mps:
        days = [_halted(day, scenario.stoppages) for day in days]
    fast, expected, slow = (_from_roll_out(day, course.neutral_m, neutral_s(scenario)) for day in days)
    return Timetable(fast, expected, slow, *told)


def _simulated(scenario: Scenario, runs: int, seed: int, workers: Workers) -> list[Passing]:
    """A fast, a usual and a slow day of a batch."""
    job = _PassingRuns(scenario, seed)
    with open_runner(Identity.of(("passing", scenario), seed), runs, **workers) as runner:
        passed_s = np.concatenate([part["passed_s"] for part in runner.race(job, range(runs))])
    days_s = np.quantile(passed_s.astype(float), sorted(PACES.values()), axis=0)
    fast, usual, slow = (Passing(job.distance_m, first_s, last_s) for first_s, last_s in days_s)
    fast_s, usual_s, slow_s = days_s[:, 0, -1].tolist()
    doubt_s = _DOUBT_FRAC * (usual_s - usual.first_s[0])
    return [
        _stretched(fast, min(fast_s, usual_s - doubt_s)),
        usual,
        _stretched(slow, max(slow_s, usual_s + doubt_s)),
    ]


def _club_field(scenario: Scenario) -> Field:
    """In a time trial it keeps the number of starters, which says when the last of them sets off."""
    riders = len(scenario.field.riders)
    return Field.load("club", riders=riders if scenario.time_trial else min(riders, FIELD_SIZES["club"]))


def _mixed(fast: Passing, slow: Passing, slow_share: float) -> Passing:
    first_s = fast.first_s + slow_share * (slow.first_s - fast.first_s)
    return Passing(fast.distance_m, first_s, fast.last_s + slow_share * (slow.last_s - fast.last_s))


def _at_speed(fast: Passing, slow: Passing, winner_s: float) -> Passing:
    """A day on which the first rider takes `winner_s`. Mixing two fields keeps climbs and descents true."""
    slow_share = float(np.interp(winner_s, (fast.first_s[-1], slow.first_s[-1]), (0, 1)))
    return _stretched(_mixed(fast, slow, slow_share), winner_s)


def _stretched(day: Passing, winner_s: float) -> Passing:
    """The same day with everyone slower or faster alike. Each sets off when he did, as in a time trial."""
    factor = (winner_s - day.first_s[0]) / (day.first_s[-1] - day.first_s[0])
    first_s, last_s = (time_s[0] + factor * (time_s - time_s[0]) for time_s in (day.first_s, day.last_s))
    return Passing(day.distance_m, first_s, last_s)


def _with_tail(day: Passing, last_rider_s: float) -> Passing:
    """The same day, with a last rider who takes so long, but who is never ahead of the first."""
    ridden_s = day.last_s - day.last_s[0]
    last_s = day.last_s[0] + ridden_s * last_rider_s / ridden_s[-1]
    return replace(day, last_s=np.maximum(last_s, day.first_s))


def _within_the_limit(day: Passing) -> Passing:
    """Roads wait for anyone who could still be ranked, however close the simulated fields stayed."""
    limit_s = day.last_s[0] + (1 + _LIMIT_FRAC) * (day.first_s - day.first_s[0])
    return replace(day, last_s=np.maximum(day.last_s, limit_s))


def _halted(day: Passing, stoppages: Sequence[Stoppage]) -> Passing:
    """When a race is stopped, every group stands for as long as the first."""
    for stop in sorted(stoppages, key=lambda stop: stop.distance_m):
        at_s = float(day.first_at(stop.distance_m))
        held_s = min(stop.for_s, stop.until_s - at_s) if stop.from_s <= at_s < stop.until_s else 0.0
        first_s, last_s = (time_s + held_s * (time_s > at_s) for time_s in (day.first_s, day.last_s))
        day = Passing(day.distance_m, first_s, last_s)
    return day


def _from_roll_out(day: Passing, neutral_m: float, neutral_s: float) -> Passing:
    if not neutral_m:
        return day
    first_s, last_s = (np.append(time_s[0] - neutral_s, time_s) for time_s in (day.first_s, day.last_s))
    return Passing(np.append(-neutral_m, day.distance_m), first_s, last_s)


def _pace(scenario: Scenario, slow: Passing, runs: int) -> str:
    if scenario.programme.speeds_mps:
        fast_kmh, _, slow_kmh = (speed_mps * KMH_PER_MPS for speed_mps in scenario.programme.three_speeds_mps)
        who = "first rider home" if scenario.time_trial else "winner"
        told = f"Times are for the stated speed: the {who} averages {slow_kmh:.3g} to {fast_kmh:.3g} km/h."
    elif scenario.has_own_field:
        told = f"Times are for {_described(scenario.field)}, from {counted(runs, 'simulated race')}."
    else:
        told = "No field or speed was stated, so times allow for any race from a WorldTour one to a club one."
    starters = f" {len(scenario.field.riders)} riders set off over {slow.last_s[0] / 60:.0f} minutes."
    return told + starters * scenario.time_trial


def _tail(scenario: Scenario, slow: Passing) -> str:
    last_kmh = (
        (scenario.course.distance_m - scenario.from_m) / (slow.last_s[-1] - slow.last_s[0]) * KMH_PER_MPS
    )
    stated = ", as stated" if scenario.programme.last_rider_mps else ""
    return f"Roads stay shut for a last rider who averages {last_kmh:.1f} km/h{stated}."


def _described(field: Field) -> str:
    count, first = len(field.riders), field.riders[0]
    for level, riders in _FIELDS.items():
        if (usual := invent_riders(level, count)[0]).name == first.name and usual.cp_w == first.cp_w:
            return f"a field of {count} {riders}"
    return f"the {counted(count, 'rider')} of the start list"

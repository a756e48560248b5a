"""A stage race. Each day starts from the standings and the legs that the days before have left."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Unpack

import numpy as np
import pandas as pd

from peloton.analysis.intervals import chance_columns
from peloton.analysis.odds import Placings
from peloton.analysis.runs.identity import Identity
from peloton.analysis.runs.job import Records
from peloton.analysis.runs.runner import Workers, open_runner, require_runs
from peloton.analysis.standings import Standings, stage_kind
from peloton.analysis.tour_file import MOST_STAGES, Tour
from peloton.base.errors import require_range
from peloton.engine.random import Stream, normals, uniforms
from peloton.race.output.result import Result
from peloton.race.race import LARGEST_SEED, Race
from peloton.race.riders.field import Field

_SHAPE_SD = 0.015  # of his power: how a rider comes to the race, on top of each day's form; an estimate
_ILLNESS_FRAC = 0.003  # of riders, each night; an estimate


@dataclass(frozen=True, eq=False)
class TourResult:
    """How one stage race ended.

    Attributes:
        tour, seed: What was raced.
        standings: A row for each starter, best first, with those who left at the end: `bib`, `name`, `team`,
            `type`, `rank`, `status`, `time_s` (less bonuses), `gap_s`, `bonus_s`, `points`,
            `mountain_points`, `stage_wins`, `fatigue_frac` (the share of power lost) and `left_on_stage`.
        teams: The team classification: `team`, `time_s`, `gap_s` and `rank`.
        stages: A row for each day: `stage`, `course`, `kind`, `distance_m`, `starters`, `winner`,
            `winner_time_s`, `from_break`, and that evening's `leader`, `points_leader`, `mountains_leader`.
        results: Each stage's `Result`, whose scenario and seed race that day again.
    """

    tour: Tour
    seed: int
    standings: pd.DataFrame
    teams: pd.DataFrame
    stages: pd.DataFrame
    results: tuple[Result, ...]


@dataclass(frozen=True, eq=False)
class TourOdds:
    """What many runs of a stage race come to.

    Attributes:
        tour, seed, runs: What was raced.
        riders: As `Odds.riders`, for the overall standings. It also has `mean_stage_wins`, and the chances
            of winning on `points`, of winning in the `mountains`, and of reaching the `finish`.
        teams: As `Odds.teams`, for the overall standings.
    """

    tour: Tour
    seed: int
    runs: int
    riders: pd.DataFrame
    teams: pd.DataFrame


def tour(tour: Tour, *, seed: int = 1) -> TourResult:
    """Race every stage of a tour once.

    Args:
        tour: What to race.
        seed: The same seed gives the same tour.
    """
    require_range("the seed", seed, 0, LARGEST_SEED)
    standings, results, days = _start(tour), [], []
    names = standings.field.columns["name"]
    for number, race in enumerate(_ride(tour, seed, standings), 1):
        results.append(result := race.run())
        winner, course = result.results.iloc[0], race.scenario.course
        leaders = {
            "leader": standings.overall(),
            "points_leader": standings.by_points(),
            "mountains_leader": standings.by_mountain_points(),
        }
        days.append(
            {
                "stage": number,
                "course": course.name,
                "kind": stage_kind(tour.stages[number - 1]),
                "distance_m": course.distance_m,
                "starters": len(result.results),
                "winner": (race.scenario.team_trial and winner["team"]) or winner["name"],
                "winner_time_s": result.winner_time_s,
                "from_break": winner["from_break"],
                **{jersey: str(names[order[0]]) if len(order) else None for jersey, order in leaders.items()},
            }
        )
    return TourResult(tour, seed, standings.riders(), standings.teams(), pd.DataFrame(days), tuple(results))


def tour_odds(tour: Tour, *, runs: int, seed: int = 1, **workers: Unpack[Workers]) -> TourOdds:
    """Race a whole tour many times, and count who wins it.

    Args:
        tour: What to race.
        runs: How many times.
        seed: Run k is the tour of `seed + k`.
        **workers: `jobs`, `scheduler` and `progress`, as for `batch`.
    """
    require_runs(runs, seed)
    field = tour.stages[0].field
    placings, totals = Placings(field.columns), np.zeros((4, len(field.riders)), int)
    with open_runner(Identity.of(tour, seed), runs, **workers) as runner:
        for records in runner.race(TourRuns(tour, seed), range(runs)):
            placings.add(records["rank"], seed + placings.runs + np.arange(len(records)))
            counted = (records["points"], records["mountains"], records["rank"] > 0, records["stage_wins"])
            totals += [column.sum(axis=0, dtype=int) for column in counted]
    more = {"mean_stage_wins": totals[-1] / runs}
    for name, hits in zip(("points", "mountains", "finish"), totals, strict=False):
        more |= chance_columns(name, hits, runs)
    return TourOdds(tour, seed, runs, placings.riders(**more), placings.teams())


@dataclass(frozen=True)
class TourRuns:
    """The job of `tour_odds`: run k is the tour of `seed + k`, kept as each rider's final placings."""

    tour: Tour
    seed: int

    @cached_property
    def dtype(self) -> np.dtype[np.void]:
        """The record of one run."""
        kinds = {"rank": "<f4", "points": "?", "mountains": "?", "stage_wins": "u1"}
        return np.dtype(
            [(name, kind, (len(self.tour.stages[0].field.riders),)) for name, kind in kinds.items()]
        )

    def __call__(self, run: int) -> Records:
        """Race one tour."""
        standings, record = _start(self.tour), np.zeros(1, self.dtype)
        for _ in _ride(self.tour, self.seed + run, standings):
            pass
        record["rank"], record["stage_wins"] = np.nan, standings.stage_wins
        record["rank"][0, standings.overall()] = np.arange(len(standings.racing)) + 1
        record["points"][0, standings.by_points()[:1]] = True
        record["mountains"][0, standings.by_mountain_points()[:1]] = True
        return record


def _start(tour: Tour) -> Standings:
    return Standings(tour.stages[0].field, tour.bonuses_s, tour.sprint_bonuses_s)


def _ride(tour: Tour, seed: int, standings: Standings) -> Iterator[Race]:
    """Each stage once it has been raced and added to `standings`."""
    bibs, first_seed = (
        standings.field.columns["bib"],
        seed * (MOST_STAGES + 1) % (LARGEST_SEED - MOST_STAGES),
    )
    shape = 1 + _SHAPE_SD * normals(first_seed, bibs, Stream.FORM)
    for number, stage in enumerate(tour.stages, 1):
        if number > 1:
            ill = uniforms(first_seed, bibs, Stream.INJURY, number)[standings.racing] < _ILLNESS_FRAC
            standings.withdraw(standings.racing[ill], number, "did_not_start")
        if number in tour.rest_days:
            standings.rest()
        if not len(racing := standings.racing):
            return
        riders = [stage.field.riders[index] for index in racing]
        legs = dict(
            zip(bibs[racing].tolist(), (shape * (1 - standings.fatigue_frac))[racing].tolist(), strict=True)
        )
        deficits_s = standings.time_s[racing] - standings.time_s[racing].min()
        today = stage.changed(
            **({} if len(racing) == len(bibs) else {"field": Field(tuple(riders))}),
            orders=[order for order in stage.orders if order.bib in legs],
            directors={
                team: one for team, one in stage.directors.items() if team in {r.team for r in riders}
            },
            legs={bib: max(factor * stage.legs.get(bib, 1.0), 0.5) for bib, factor in legs.items()},
            standings=dict(zip(legs, deficits_s.tolist(), strict=True)) if number > 1 else {},
        )
        race = Race(today, seed=first_seed + number)
        standings.add_stage(number, race, race.classify())
        yield race

"""A stage race. Each day starts from the standings and the legs that the days before have left."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Unpack

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from peloton.analysis.fantasy import Points, Scale
from peloton.analysis.intervals import Means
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

JERSEYS = {
    "points": Standings.by_points,
    "mountains": Standings.by_mountain_points,
    "young": Standings.young_riders,
}

_SHAPE_SD = 0.015  # of his power: how a rider comes to the race, on top of each day's form; an estimate
_ILLNESS_FRAC = 0.003  # of riders, each night; an estimate


@dataclass(frozen=True, eq=False)
class TourResult:
    """How one stage race ended.

    Attributes:
        tour, seed: What was raced.
        standings: A row for each starter, best first, with those who left at the end: `bib`, `name`, `team`,
            `type`, `rank`, `status`, `time_s` (less bonuses), `gap_s`, `bonus_s`, `points`,
            `mountain_points`, `stage_wins`, `fatigue_frac` (the share of power lost), `young` and
            `left_on_stage`. One who had left before the first stage has the status `out`.
        teams: The team classification: `team`, `time_s`, `gap_s` and `rank`.
        stages: A row for each day: `stage`, `course`, `kind`, `distance_m`, `starters`, `winner`,
            `winner_time_s`, `from_break`, how many were `reprieved` (kept in the race though outside the time
            limit), and that evening's `leader`, `points_leader`, `mountains_leader` and `young_leader`.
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
            of winning on `points`, in the `mountains` and among the `young`, and of reaching the `finish`;
            and with a game's points, `expected_points`.
        teams: As `Odds.teams`, for the overall standings.
        notes: What was mended in the table of points.
    """

    tour: Tour
    seed: int
    runs: int
    riders: pd.DataFrame
    teams: pd.DataFrame
    notes: tuple[str, ...]


def tour(tour: Tour, *, seed: int = 1) -> TourResult:
    """Race every stage of a tour once.

    Args:
        tour: What to race.
        seed: The same seed gives the same tour.
    """
    require_range("the seed", seed, 0, LARGEST_SEED)
    standings, results, days = Standings(tour), [], []
    names = standings.field.columns["name"]
    for number, race, _ in _ride(tour, seed, standings):
        results.append(result := race.run())
        winner, course = result.results.iloc[0], race.scenario.course
        leaders = {"leader": standings.overall()}
        leaders |= {f"{jersey}_leader": ranking(standings) for jersey, ranking in JERSEYS.items()}
        days.append(
            {
                "stage": number,
                "course": course.name,
                "kind": stage_kind(tour.days[number]),
                "distance_m": course.distance_m,
                "starters": len(result.results),
                "winner": (race.scenario.team_trial and winner["team"]) or winner["name"],
                "winner_time_s": result.winner_time_s,
                "from_break": winner["from_break"],
                "reprieved": standings.reprieved,
                **{jersey: str(names[order[0]]) if len(order) else None for jersey, order in leaders.items()},
            }
        )
    return TourResult(tour, seed, standings.riders(), standings.teams(), pd.DataFrame(days), tuple(results))


def tour_odds(
    tour: Tour, *, runs: int, seed: int = 1, points: Points | None = None, **workers: Unpack[Workers]
) -> TourOdds:
    """Race a whole tour many times, and count who wins it.

    Args:
        tour: What to race.
        runs: How many times.
        seed: Run k is the tour of `seed + k`.
        points: A fantasy game's table, as for `odds`. It counts each stage, and the final standings once.
        **workers: `jobs`, `scheduler` and `progress`, as for `batch`.
    """
    require_runs(runs, seed)
    job, field = TourRuns(tour, seed, Scale.of({} if points is None else points)), tour.stages[0].field
    placings = Placings({name: field.columns[name] for name in ("bib", "name", "team", "type")})
    means = Means()
    with open_runner(Identity.of(job, seed), runs, **workers) as runner:
        for records in runner.race(job, range(runs)):
            placings.add(records["rank"], seed + placings.runs + np.arange(len(records)))
            means.add({name: records[name] for name in (*JERSEYS, "stage_wins", "game")})
            means.add({"finish": records["rank"] > 0})
    more = {"mean_stage_wins": means["stage_wins"].total / runs} | means.columns(*JERSEYS, "finish")
    if points is not None:
        more["expected_points"] = means["game"].total / runs
    return TourOdds(tour, seed, runs, placings.riders(**more), placings.teams(), job.scale.notes)


@dataclass(frozen=True)
class TourRuns:
    """The job of `tour_odds`: run k is the tour of `seed + k`, kept as each rider's final placings."""

    tour: Tour
    seed: int
    scale: Scale

    @cached_property
    def dtype(self) -> np.dtype[np.void]:
        """The record of one run."""
        kinds = {"rank": "<f4", **dict.fromkeys(JERSEYS, "?"), "stage_wins": "u1", "game": "<f8"}
        return np.dtype(
            [(name, kind, (len(self.tour.stages[0].field.riders),)) for name, kind in kinds.items()]
        )

    def __call__(self, run: int) -> Records:
        """Race one tour."""
        standings, record = Standings(self.tour), np.zeros(1, self.dtype)
        for _, _, sheet in _ride(self.tour, self.seed + run, standings):
            record["game"][0, sheet["rider"]] += self.scale.for_stage(sheet["rank"], sheet["in_break"])
        record["rank"], record["stage_wins"] = np.nan, standings.stage_wins
        record["rank"][0, standings.overall()] = np.arange(len(standings.racing)) + 1
        record["game"] += self.scale.for_overall(record["rank"])
        for jersey, ranking in JERSEYS.items():
            record[jersey][0, ranking(standings)[:1]] = True
        return record


def _ride(tour: Tour, seed: int, standings: Standings) -> Iterator[tuple[int, Race, dict[str, NDArray[Any]]]]:
    """Each stage once it has been added to `standings`: its number, its race, and its sheet.

    The sheet's `rider` is an index into the field that started the tour.
    """
    bibs = standings.field.columns["bib"]
    first_seed = seed * (MOST_STAGES + 1) % (LARGEST_SEED - MOST_STAGES)
    shape = 1 + _SHAPE_SD * normals(first_seed, bibs, Stream.FORM)
    for number, stage in tour.days.items():
        if number > tour.first_stage:
            ill = uniforms(first_seed, bibs, Stream.INJURY, number)[standings.racing] < _ILLNESS_FRAC
            standings.withdraw(standings.racing[ill], number, "did_not_start")
        if number in tour.rest_days:
            standings.rest()
        if not len(racing := standings.racing):
            return
        starters, under_way = bibs[racing].tolist(), number > tour.first_stage or tour.standings
        legs, deficits_s, points = (
            dict(zip(starters, column[racing].tolist(), strict=True))
            for column in (
                shape * (1 - standings.fatigue_frac),
                standings.time_s - standings.time_s[racing].min(),
                standings.points,
            )
        )
        today = stage.without({*bibs.tolist()} - {*starters}).changed(
            legs={bib: max(factor * stage.legs.get(bib, 1.0), 0.5) for bib, factor in legs.items()},
            standings=deficits_s if under_way else {},
            points={bib: count for bib, count in points.items() if count},
        )
        race = Race(today, seed=first_seed + number)
        standings.add_stage(number, race, sheet := race.classify())
        yield number, race, sheet | {"rider": racing[sheet["rider"]]}

"""A stage race. Each day starts from the standings and the legs that the days before have left."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

import numpy as np
import pandas as pd

from peloton.analysis.intervals import chance_columns
from peloton.analysis.odds import Placings
from peloton.analysis.runs.identity import Identity
from peloton.analysis.runs.job import Records
from peloton.analysis.runs.runner import Workers, open_runner, require_runs
from peloton.analysis.standings import Standings, stage_kind
from peloton.base.errors import InputError, blaming, require_range
from peloton.base.files import FilePath
from peloton.base.text import one_line
from peloton.course.load import bundled_courses, course_of_plan
from peloton.course.surroundings import Surroundings
from peloton.engine.random import Stream, normals, uniforms
from peloton.formats.common.files import stem
from peloton.formats.racing.scenario_file import read_tour_file
from peloton.maps.heights.ground import Rasters
from peloton.race.load.scenario import field_source, stage_scenario, with_roles
from peloton.race.orders.director_file import Director
from peloton.race.output.result import Result
from peloton.race.race import LARGEST_SEED, Race
from peloton.race.riders.field import Field
from peloton.race.scenario import Scenario

if TYPE_CHECKING:
    from peloton.maps.roadmap import RoadMap

MOST_STAGES = 99

_SHAPE_SD = 0.015  # of his power: how a rider comes to the race, on top of each day's form; an estimate
_ILLNESS_FRAC = 0.003  # of riders, each night; an estimate


@dataclass(frozen=True)
class Tour:
    """`stages` have the same riders in the same order. `rest_days` are the stages, from 1, after one."""

    stages: tuple[Scenario, ...]
    _: KW_ONLY
    name: str = "Tour"
    bonuses_s: tuple[int, ...] = (10, 6, 4)
    sprint_bonuses_s: tuple[int, ...] = ()
    rest_days: tuple[int, ...] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "stages", tuple(self.stages))
        require_range("the number of stages", len(self.stages), 1, MOST_STAGES)
        for bonus_s in (*self.bonuses_s, *self.sprint_bonuses_s):
            require_range("a bonus", min(max(bonus_s, -1), 1000), 0, 120, "s")
        if len({stage.field.columns["bib"].tobytes() for stage in self.stages}) > 1:
            raise InputError("every stage of a tour must have the same riders")

    @classmethod
    def load(
        cls,
        source: str | os.PathLike[str],
        *,
        last_km: float | None = None,
        dem: Rasters = None,
        roadmap: "FilePath | RoadMap | None" = None,
        field: str | os.PathLike[str] | None = None,
        riders: int | None = None,
        directors: Mapping[str, Director] = {},
    ) -> "Tour":
        """Open a tour file, or the bundled `one-week`. The options override it, on every stage."""
        bundled = bundled_courses("tours")
        path = bundled.get(os.fspath(source).lower(), Path(source))
        if not path.exists():
            raise InputError(f"{source}: no such tour file; the bundled tour is {', '.join(bundled)}")
        written, stages, around = read_tour_file(path), [], Surroundings.of(dem, roadmap)
        with blaming(path):
            require_range("the number of stages", len(written.stages), 1, MOST_STAGES)
            if any(team.orders for team in written.teams):
                raise InputError("orders belong to one stage; move them to its [[stages.teams]]")
            starters = Field.load(
                field or field_source(path, written.field),
                riders=written.riders if riders is None else riders,
            )
            starters = with_roles(starters, written.teams)
            for number, plan in enumerate(written.stages, 1):
                with blaming(f"stage {number}"):
                    stages.append(
                        stage_scenario(
                            path, plan, course_of_plan(path, plan, around), starters, last_km=last_km
                        )
                    )
        directors = stages[0].changed(directors=directors).directors
        with blaming(path):
            return cls(
                tuple(stage.changed(directors=directors) for stage in stages),
                name=one_line(written.name) or stem(path),
                bonuses_s=written.bonuses_s,
                sprint_bonuses_s=written.sprint_bonuses_s,
                rest_days=tuple(at for at, plan in enumerate(written.stages, 1) if plan.rest_day_before),
            )


@dataclass(frozen=True, eq=False)
class TourResult:
    """`standings` has a row for each starter, best first, and `stages` one for each day.

    Each of `results` holds the scenario and the seed of its stage, with which it can be raced again.
    """

    tour: Tour
    seed: int
    standings: pd.DataFrame
    teams: pd.DataFrame
    stages: pd.DataFrame
    results: tuple[Result, ...]


@dataclass(frozen=True, eq=False)
class TourOdds:
    """As `Odds`, for the overall standings.

    Riders also have their chances of winning on `points` and in the `mountains`, and of a `finish`.
    """

    tour: Tour
    seed: int
    runs: int
    riders: pd.DataFrame
    teams: pd.DataFrame


def tour(tour: Tour, *, seed: int = 1) -> TourResult:
    """Race every stage once."""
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
    """Race the whole tour many times. Run k is the tour of `seed + k`."""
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
    tour: Tour
    seed: int

    @cached_property
    def dtype(self) -> np.dtype[np.void]:
        kinds = {"rank": "<f4", "points": "?", "mountains": "?", "stage_wins": "u1"}
        return np.dtype(
            [(name, kind, (len(self.tour.stages[0].field.riders),)) for name, kind in kinds.items()]
        )

    def __call__(self, run: int) -> Records:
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

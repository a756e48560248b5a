"""`peloton tour`: a stage race and its classifications, or the odds for them."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

import peloton
from peloton.base.errors import InputError, require_range
from peloton.base.files import TABLES
from peloton.base.text import clock
from peloton.cli.analysis.tables import chances, likeliest, print_columns, print_placings, print_points
from peloton.cli.options import race as options
from peloton.cli.options.course import Dem, LastKm, MapFile
from peloton.cli.options.files import Outputs, output_option, require_outputs, write_outputs
from peloton.cli.options.groups import with_option_groups
from peloton.cli.options.workers import WorkerOptions
from peloton.cli.output import Json, json_rows, print_json, print_notes, print_table
from peloton.cli.race.race import print_result, save_for_watching

if TYPE_CHECKING:
    from peloton.analysis.tour import TourOdds, TourResult

_OVERALL_SHOWN, _OTHERS_SHOWN = 10, 5
_LEAVING = {
    "out": "before these stages",
    "abandoned": "stage {}, abandoned",
    "over_limit": "stage {}, outside the time limit",
    "did_not_start": "stage {}, did not start",
}
_JERSEYS = {"points": "Points", "mountains": "Mountains", "young": "Young riders"}


@with_option_groups
def tour(
    file: Annotated[str, Argument(metavar="FILE", help="A tour file, or one-week.", show_default=False)],
    *,
    runs: Annotated[int | None, Option(metavar="N", help="Race it N times, and give the odds.")] = None,
    stage: Annotated[int | None, Option(metavar="N", help="Tell the story of this stage too.")] = None,
    save: Annotated[
        Path | None, Option(metavar="FILE.race", help="Save that stage, for `peloton watch` to open.")
    ] = None,
    outputs: Annotated[Outputs, output_option("the standings, or the odds (.csv, .parquet)")] = None,
    full: Annotated[bool, Option("--full", help="Print every rider.")] = False,
    points: options.GamePoints = None,
    last_km: LastKm = None,
    dem: Dem = None,
    map_file: MapFile = None,
    seed: options.Seed = 1,
    field: options.FieldSource = None,
    riders: options.Riders = None,
    standings: options.StandingsFile = None,
    director: options.Directors = None,
    workers: WorkerOptions,
    as_json: Json = False,
) -> None:
    """Race a stage race: the stages, the overall standings, points, mountains, young riders and teams."""
    reading = [file, field, standings, points]
    require_outputs((outputs, TABLES), (save, (".race",)), reading=reading, batch=outputs if runs else None)
    if (stage is not None and runs is not None) or (save and stage is None):
        raise InputError("--stage is for a single tour, without --runs; and --save needs it")
    if points and runs is None:
        raise InputError("--points gives expected points, so it needs --runs")
    directors = options.parse_directors(director)
    race = peloton.Tour.load(
        file,
        last_km=last_km,
        dem=dem,
        roadmap=map_file,
        field=field,
        riders=riders,
        standings=standings,
        directors=directors,
    )
    print_notes(
        dict.fromkeys(
            note
            for day in race.stages
            for note in (*day.field.notes, *race.notes, *day.course.warnings, *day.notes)
        )
    )
    require_range("--stage", race.first_stage if stage is None else stage, race.first_stage, max(race.days))
    if runs is not None:
        with workers.working() as how:
            odds = peloton.tour_odds(race, runs=runs, seed=seed, points=points, **how)
            write_outputs(outputs, table=odds.riders)
        _print_odds(odds, full, as_json)
        return
    with workers.working():
        found = peloton.tour(race, seed=seed)
        days = [day for number, day in enumerate(found.results, race.first_stage) if number == stage]
        write_outputs(outputs, table=found.standings)
        write_outputs(save, other=lambda path: save_for_watching(days[0], path))
    if as_json:
        facts = {"name": race.name, "seed": seed, "teams": json_rows(found.teams)}
        sheets = ({"results": json_rows(result.results)} for result in found.results)
        stages = [day | sheet for day, sheet in zip(json_rows(found.stages), sheets, strict=True)]
        print_json(facts | {"stages": stages, "standings": json_rows(found.standings)})
    else:
        for day in days:
            print_result(day, full)
            print()
        _print_stages(found)
        _print_standings(found, full)


def _print_odds(odds: "TourOdds", full: bool, as_json: bool) -> None:
    print_notes(odds.notes)
    if as_json:
        facts = {"name": odds.tour.name, "seed": odds.seed, "teams": json_rows(odds.teams)}
        print_json(facts | {"runs": odds.runs, "riders": json_rows(odds.riders)})
        return
    print(f"{odds.tour.name}: the overall standings in {odds.runs} tours; 95% intervals in brackets")
    print_placings(odds.riders, odds.teams, full)
    for jersey, title in _JERSEYS.items():
        best = likeliest(odds.riders, f"{jersey}_probability", None if full else _OTHERS_SHOWN)
        print_columns({title: best["name"], "Team": best["team"], ">Win": chances(best, jersey)})
    print_points(odds.riders, full)


def _print_stages(result: "TourResult") -> None:
    print(f"{result.tour.name}: {result.stages['distance_m'].sum() / 1000:,.0f} km; seed {result.seed}\n")
    rows = [
        (
            day.stage,
            day.course,
            f"{day.distance_m / 1000:.0f}",
            day.kind,
            day.winner + " (break)" * day.from_break,
            clock(day.winner_time_s),
            day.leader,
        )
        for day in result.stages.dropna(subset="winner_time_s").itertuples()
    ]
    print_table([">", "Stage", ">km", "", "Winner", ">Time", "Overall leader"], rows)
    for day in result.stages.query("reprieved > 0").itertuples():
        print(f"Stage {day.stage}: {day.reprieved} outside the time limit stay in, but lose their points.")


def _print_standings(result: "TourResult", full: bool) -> None:
    everyone = len(result.standings)
    home, left = (result.standings[result.standings["rank"].isna() == gone] for gone in (False, True))
    tables = {
        "Overall": [
            (row.rank, row.name, row.team, _time(row.rank, row.time_s, row.gap_s))
            for row in home.head(everyone if full else _OVERALL_SHOWN).itertuples()
        ]
    }
    shown = everyone if full else _OTHERS_SHOWN
    for title, column in (("Points", "points"), ("Mountains", "mountain_points")):
        best = home[home[column] > 0].sort_values(column, ascending=False, kind="stable").head(shown)
        tables[title] = [
            (at, r.name, r.team, getattr(r, column)) for at, r in enumerate(best.itertuples(), 1)
        ]
    young = home[home["young"]].head(shown)
    tables["Young riders"] = [
        (at, row.name, row.team, _time(at, row.time_s, row.gap_s - young["gap_s"].min()))
        for at, row in enumerate(young.itertuples(), 1)
    ]
    tables["Teams"] = [
        (row.rank, row.team, "", _time(row.rank, row.time_s, row.gap_s))
        for row in result.teams.head(shown).itertuples()
    ]
    tables[f"Left the race: {len(left)}"] = [
        ("", row.name, row.team, _LEAVING[row.status].format(row.left_on_stage))
        for row in left.head(2 * shown).itertuples()
    ]
    for title, rows in tables.items():
        if rows:
            print()
            print_table([">", title, "", ">"], rows)


def _time(rank: int, time_s: float, gap_s: float) -> str:
    return clock(time_s) if rank == 1 else f"+{clock(gap_s)}" if gap_s else "s.t."

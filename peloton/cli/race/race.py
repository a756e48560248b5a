"""`peloton race`: one race, its story and its result sheet."""

import math
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

import peloton
from peloton.base.errors import InputError
from peloton.base.files import PICTURES, TABLES
from peloton.base.text import clock, signed_clock
from peloton.cli.options.course import CourseSource
from peloton.cli.options.files import Outputs, output_option, require_outputs, write_outputs
from peloton.cli.options.groups import with_option_groups
from peloton.cli.options.race import RaceOptions, Rival
from peloton.cli.output import Json, json_rows, print_json, print_table

if TYPE_CHECKING:
    from peloton.race.output.result import Result

_SHEET_SHOWN, _OVERALL_SHOWN = 20, 10


@with_option_groups
def race(
    course: CourseSource,
    *,
    options: RaceOptions,
    telemetry: Annotated[
        Path | None, Option(metavar="FILE.parquet", help="Write every rider's every step.")
    ] = None,
    save: Annotated[
        Path | None, Option(metavar="FILE.race", help="Save the race, for `peloton watch` to open.")
    ] = None,
    outputs: Annotated[
        Outputs, output_option("the result sheet (.csv, .parquet) or a picture of the gaps")
    ] = None,
    rival: Rival = None,
    full: Annotated[bool, Option("--full", help="Print every event and every rider.")] = False,
    as_json: Json = False,
) -> None:
    """Race once, and print the story and the result sheet."""
    wanted = (outputs, TABLES + PICTURES), (telemetry, TABLES), (save, (".race",))
    require_outputs(*wanted, reading=[course, *options.files])
    scenario = options.load(course)
    if rival and not scenario.standings:
        raise InputError("--rival needs the overall standings; give them with --standings")
    if rival:
        scenario.field.find_rider(rival)
    drawn = any(output.suffix.lower() in PICTURES for output in outputs or ())
    running = peloton.Race(scenario, seed=options.seed, record=bool(telemetry or drawn))
    if telemetry:
        from peloton.formats.common.frames import write_frames

        write_outputs(telemetry, other=lambda path: write_frames(path, running.telemetry_to_come(keep=drawn)))
    # The engine frees the GIL, and takes as long as pandas does to load.
    with ThreadPoolExecutor(1) as beside:
        beside.submit(import_module, "pandas")
        running.advance(math.inf)
    result = running.run()
    write_outputs(outputs, table=result.results, figure=lambda: peloton.plot_race(running))
    write_outputs(save, other=lambda path: save_for_watching(result, path))
    if as_json:
        print_json(
            {
                "course": scenario.course.name,
                "seed": options.seed,
                "weather": asdict(result.weather),
                "distance_m": scenario.course.distance_m,
                "winner_time_s": result.winner_time_s,
                "results": json_rows(result.results),
                "overall": json_rows(result.overall(rival)) if scenario.standings else None,
                "events": json_rows(result.events),
            }
        )
    else:
        print_result(result, full)
        if scenario.standings:
            _print_overall(result, rival, full)
        print("This is one way the day could go: another --seed gives another, and `peloton batch` the odds.")


def save_for_watching(result: "Result", path: Path) -> None:
    """Race a result's day again, recorded, and write it as a .race file."""
    from peloton.race.recorded.recorder import record_race
    from peloton.race.recorded.saved import save_race

    save_race(path, record_race(peloton.Race(result.scenario, seed=result.seed)))


def print_result(result: "Result", full: bool) -> None:
    """Print the story and the result sheet: the headlines and the first twenty, or all if `full`."""
    _print_story(result, full)
    _print_sheet(result, full)


def _print_story(result: "Result", full: bool) -> None:
    course = result.scenario.course
    print(f"{course.name}: {course.distance_m / 1000:.1f} km, {course.ascent_m:,.0f} m of climbing")
    print(f"{len(result.results)} riders; {result.weather}; seed {result.seed}\n")
    events = result.events if full else result.events[result.events["headline"]]
    rows = [
        (clock(event.time_s // 1), f"{(course.distance_m - event.distance_m) / 1000:.1f}", event.text)
        for event in events.itertuples()
    ]
    print_table([">Time", ">km left", ""], rows)


def _print_sheet(result: "Result", full: bool) -> None:
    """Unless `full`: the first twenty, the last home, and all who were not classified. Guests always show."""
    from peloton.race.riders.guests import GUESTS

    rows, last_gap_s = [], None
    classified = int((result.results["status"] == "finished").sum())
    for row in result.results.itertuples():
        if row.status != "finished":
            place, time = ("DNF", "") if row.status == "abandoned" else ("OTL", f"+{clock(row.gap_s)}")
        elif not full and _SHEET_SHOWN < row.rank < classified and row.team != GUESTS:
            continue
        elif row.rank == 1:
            place, time = "1", clock(row.time_s)
        else:
            together = row.gap_s == last_gap_s and (full or row.rank <= _SHEET_SHOWN + 1 or not row.gap_s)
            place, time = str(row.rank), "s.t." if together else f"+{clock(row.gap_s)}"
        last_gap_s = row.gap_s
        rows.append((place, row.bib, row.name, row.team, row.type, row.role, time, "break" * row.from_break))
    print()
    print_table([">", ">Bib", "Rider", "Team", "Type", "Role", ">Time", ""], rows)
    if len(rows) < len(result.results):
        print(f"\n{classified} classified. --full prints every rider and every event.")


def _print_overall(result: "Result", rival: str | None, full: bool) -> None:
    overall, scenario = result.overall(rival), result.scenario
    on = scenario.field.find_rider(rival).name if rival else "the old leader"
    rows = [
        (
            row.rank,
            "" if row.rank == row.rank_before else f"({row.rank_before})",
            row.name,
            row.team,
            "" if row.rank == 1 else f"+{clock(row.gap_s)}",
            signed_clock(row.time_won_s),
        )
        for row in (overall if full else overall.head(_OVERALL_SHOWN)).itertuples()
    ]
    print()
    print_table([">", ">Was", "Overall", "Team", ">Gap", f">Won on {on}"], rows)
    print()

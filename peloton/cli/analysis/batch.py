"""`peloton batch`: many races, who wins them and how."""

import re
from pathlib import Path
from textwrap import fill
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

import peloton
from peloton.base.errors import InputError
from peloton.base.files import PAGES, TABLES
from peloton.base.text import KMH_PER_MPS, clock, counted, signed_clock
from peloton.cli.analysis import tables
from peloton.cli.analysis.tables import chances, likeliest, print_columns, seeds, tenths
from peloton.cli.options.files import require_outputs, write_outputs
from peloton.cli.options.groups import with_option_groups
from peloton.cli.options.race import GamePoints, RaceOptions, Rival
from peloton.cli.options.workers import WorkerOptions
from peloton.cli.output import Json, json_rows, print_json, print_notes, print_table

if TYPE_CHECKING:
    from peloton.analysis.odds import Odds

_MOVES_SHOWN, _ESCAPERS_SHOWN = 4, 6
_FACTS_WIDTH = 100
_TABLES = ("riders", "overall", "head_to_heads", "teams", "endings", "decisive_moves", "timetable")


@with_option_groups
def batch(
    course: Annotated[
        str,
        Argument(
            metavar="COURSE",
            help="A course or scenario, as for `peloton race`; or a stored batch, FILE.parquet.",
            show_default=False,
        ),
    ],
    *,
    runs: Annotated[
        int | None, Option(metavar="N", help="How many races: 100, or all of a stored batch.")
    ] = None,
    output: Annotated[
        Path | None,
        Option(
            "--output",
            "-o",
            metavar="FILE",
            help="Write every result row, as .parquet (which a larger --runs extends) or .csv.",
        ),
    ] = None,
    report: Annotated[Path | None, Option(metavar="FILE.html", help="Write one page with plots.")] = None,
    odds_file: Annotated[
        Path | None, Option("--odds", metavar="FILE.csv", help="Write each rider's chances.")
    ] = None,
    points: GamePoints = None,
    rival: Rival = None,
    head_to_head: Annotated[
        list[str] | None,
        Option(metavar="'A v B'", help="The chance that one rider finishes ahead of another; repeatable."),
    ] = None,
    full: Annotated[bool, Option("--full", help="Print every rider, team and passing time.")] = False,
    race: RaceOptions,
    workers: WorkerOptions,
    as_json: Json = False,
) -> None:
    """Race many times: who wins, how, where it is decided, and when the race passes."""
    wanted = (output, TABLES), (odds_file, TABLES), (report, PAGES)
    require_outputs(*wanted, reading=[course, points, *race.files], batch=output)
    pairs = [_pair(text) for text in head_to_head or ()]
    stored = course.lower().endswith(".parquet")
    if stored and (output or race != RaceOptions()):
        raise InputError(
            f"{course}: has been raced already; to race more, name its scenario and give it to -o"
        )
    source, watch = (course, "") if stored else (race.load(course), race.command("watch", course))
    with workers.working() as how:
        odds = peloton.odds(
            source,
            runs=runs,
            seed=race.seed,
            output=output,
            points=points,
            rival=rival,
            head_to_heads=pairs,
            **how,
        )
        write_outputs(odds_file, table=odds.riders)
        write_outputs(report, other=lambda path: peloton.write_report(odds, path, watch_command=watch))
    print_notes(odds.notes)
    if as_json:
        winner_time_s = {pace: time_s if time_s >= 0 else None for pace, time_s in odds.winner_time_s.items()}
        facts = {"course": odds.setting.name, "runs": odds.runs, "seed": odds.seed, "rival": odds.rival}
        rows = {name: json_rows(getattr(odds, name)) for name in _TABLES}
        print_json(facts | {"winner_time_s": winner_time_s} | rows)
    else:
        _print_odds(odds, full)
        if watch:
            print(f"\nTo watch a race by its seed: {watch} --seed N")


def _pair(text: str) -> tuple[str, str]:
    one, *others = re.split(r"(?i)\s+(?:v|vs\.?|versus)\s+", text)
    if len(others) != 1:
        raise InputError(f"--head-to-head takes two riders, as in 'Morlach v Tornavini', not {text!r:.60}")
    return one, others[0]


def _print_standings(odds: "Odds", full: bool) -> None:
    """The new order; or without standings, the time that the favourites win on a rival."""
    rows = (odds.overall if len(odds.overall) else odds.riders)[: None if full else tables.RIDERS_SHOWN]
    columns = {"Rider": rows["name"]}
    if len(odds.overall):
        columns = {
            "Overall tonight": rows["name"],
            ">Was": rows["rank_before"],
            ">At": map(signed_clock, rows["gap_before_s"]),
            ">Mean place": tenths(rows["mean_rank"]),
            ">Mean gap": map(signed_clock, rows["mean_gap_s"]),
            ">Lead": chances(rows, "lead"),
            ">Podium": chances(rows, "overall_podium"),
            ">Top ten": chances(rows, "overall_top_ten"),
        }
    print_columns(columns | {f">Won on {odds.rival}": map(signed_clock, rows["time_won_s"])})


def _print_odds(odds: "Odds", full: bool) -> None:
    from peloton.analysis.odds import ENDINGS, timetable_lines

    print(f"{odds.setting.name}: {counted(odds.runs, 'race')}; 95% intervals in brackets")
    if odds.setting.facts:
        print(fill("; ".join(odds.setting.facts), _FACTS_WIDTH))
    tables.print_placings(odds.riders, odds.teams, full)
    if odds.rival:
        _print_standings(odds, full)
    tables.print_points(odds.riders, full)
    if len(pairs := odds.head_to_heads):
        print_columns(
            {
                "Head to head": pairs["name"] + " v " + pairs["rival_name"],
                ">Ahead": chances(pairs, "ahead"),
                ">Behind": chances(pairs, "behind"),
                ">Time won": map(signed_clock, pairs["time_won_s"]),
            }
        )
    away = likeliest(odds.riders, "break_probability", None if full else _ESCAPERS_SHOWN)
    print_columns({"Who makes the break": away["name"], "Team": away["team"], ">": chances(away, "break")})
    endings = odds.endings
    print_columns({"How it ends": endings["ending"].map(ENDINGS), ">": chances(endings)} | seeds(endings))
    moves = likeliest(odds.decisive_moves, "probability", None if full else _MOVES_SHOWN)
    where = {"Where it is decided": moves["place"], ">From km": tenths(moves["start_m"] / 1000)}
    print_columns(where | {">": chances(moves)} | seeds(moves))
    if len(odds.winning_times):
        distance_m = odds.setting.distance_m
        fast_s, median_s, slow_s = odds.winner_time_s.values()
        speed = f" ({distance_m / median_s * KMH_PER_MPS:.1f} km/h)" if distance_m else ""
        print(
            f"\nWinning time {clock(median_s)}{speed}; "
            f"nine times in ten from {clock(fast_s)} to {clock(slow_s)}\n"
        )
        lines = [line for line in timetable_lines(odds) if full or line[2]]
        print_table([">km", ">To go", "First rider at", ">Fast", ">Median", ">Slow"], lines)

"""`peloton batch`: many races, who wins them and how."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from peloton.base.errors import InputError
from peloton.base.files import PAGES, TABLES
from peloton.base.text import KMH_PER_MPS, clock, signed_clock
from peloton.cli.options.files import require_outputs, write_outputs
from peloton.cli.options.groups import with_option_groups
from peloton.cli.options.race import GamePoints, RaceOptions, Rival
from peloton.cli.options.workers import WorkerOptions, chance
from peloton.cli.output import Json, json_rows, print_json, print_notes, print_table

if TYPE_CHECKING:
    import pandas as pd

    from peloton.analysis.odds import Odds

_RIDERS_SHOWN, _TEAMS_SHOWN, _MOVES_SHOWN, _ESCAPERS_SHOWN = 12, 5, 4, 6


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
    from peloton.analysis.batch import odds as find_odds

    require_outputs(
        (output, TABLES),
        (odds_file, TABLES),
        (report, PAGES),
        reading=[course, points, *race.files],
        batch=output,
    )
    pairs = [_pair(text) for text in head_to_head or ()]
    stored = course.lower().endswith(".parquet")
    if stored and (output or race != RaceOptions()):
        raise InputError(
            f"{course}: has been raced already; to race more, name its scenario and give it to -o"
        )
    source, watch = (course, "") if stored else (race.load(course), race.command("watch", course))
    with workers.working() as how:
        odds = find_odds(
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
        if report:
            from peloton.plots.pages.batch_report import write_report

            write_outputs(report, other=lambda path: write_report(odds, path, watch_command=watch))
    print_notes(odds.notes)
    if as_json:
        tables = ("riders", "overall", "head_to_heads", "teams", "endings", "decisive_moves", "timetable")
        winner_time_s = {pace: time_s if time_s >= 0 else None for pace, time_s in odds.winner_time_s.items()}
        facts = {
            "course": odds.setting.name,
            "runs": odds.runs,
            "seed": odds.seed,
            "rival": odds.rival,
            "winner_time_s": winner_time_s,
        }
        print_json(facts | {name: json_rows(getattr(odds, name)) for name in tables})
    else:
        _print_odds(odds, full)
        if watch:
            print(f"\nTo watch a race by its seed: {watch} --seed N")


def _pair(text: str) -> tuple[str, str]:
    one, *others = re.split(r"(?i)\s+(?:v|vs\.?|versus)\s+", text)
    if len(others) != 1:
        raise InputError(f"--head-to-head takes two riders, as in 'Morlach v Tornavini', not {text!r:.60}")
    return one, others[0]


def print_points(riders: "pd.DataFrame", full: bool) -> None:
    """Print who is expected to score most in a fantasy game, if its points were given."""
    if "expected_points" in riders:
        best = riders.nlargest(len(riders) if full else _RIDERS_SHOWN, "expected_points")
        print()
        rows = [(row.name, row.team, f"{row.expected_points:.1f}") for row in best.itertuples()]
        print_table(["Your game", "Team", ">Expected points"], rows)


def print_placings(riders: "pd.DataFrame", teams: "pd.DataFrame", full: bool) -> None:
    """Print the chances of the likeliest riders and teams, or of all if `full`."""
    from peloton.analysis.odds import PLACINGS

    headings = [">Win", ">Podium", ">Top ten"]
    if not full:
        riders, teams = (
            riders[riders["top_ten_probability"] > 0].head(_RIDERS_SHOWN),
            teams.head(_TEAMS_SHOWN),
        )
    roles = ["role"] if "role" in riders and riders["role"].notna().any() else []
    print_table(
        [">Bib", "Rider", "Team", *map(str.title, roles), *headings, ">As in seed"],
        [
            (
                row.bib,
                row.name,
                row.team,
                *(getattr(row, key) for key in roles),
                *(chance(row, name) for name in PLACINGS),
                _seed(row.seed),
            )
            for row in riders.itertuples()
        ],
    )
    if len(teams):
        print()
        rows = [(row.team, *(chance(row, name) for name in PLACINGS)) for row in teams.itertuples()]
        print_table(["Team", *headings], rows)


def _seed(seed: object) -> str:
    return str(seed) if str(seed).isdigit() else ""


def _print_standings(odds: "Odds", full: bool) -> None:
    """The new order; or without standings, the time that the favourites win on a rival."""
    from peloton.analysis.questions import OVERALL_PLACINGS

    shown, won = None if full else _RIDERS_SHOWN, f">Won on {odds.rival}"
    if len(odds.overall):
        rows = [
            (
                row.name,
                row.rank_before,
                signed_clock(row.gap_before_s),
                f"{row.mean_rank:.1f}",
                signed_clock(row.mean_gap_s),
                *(chance(row, name) for name in OVERALL_PLACINGS),
                signed_clock(row.time_won_s),
            )
            for row in odds.overall[:shown].itertuples()
        ]
        print()
        print_table(
            [
                "Overall tonight",
                ">Was",
                ">At",
                ">Mean place",
                ">Mean gap",
                ">Lead",
                ">Podium",
                ">Top ten",
                won,
            ],
            rows,
        )
    elif odds.rival:
        print()
        print_table(
            ["Rider", won],
            [(row.name, signed_clock(row.time_won_s)) for row in odds.riders[:shown].itertuples()],
        )


def _print_questions(odds: "Odds", full: bool) -> None:
    _print_standings(odds, full)
    print_points(odds.riders, full)
    if len(odds.head_to_heads):
        pairs = [
            (
                f"{row.name} v {row.rival_name}",
                chance(row, "ahead"),
                chance(row, "behind"),
                signed_clock(row.time_won_s),
            )
            for row in odds.head_to_heads.itertuples()
        ]
        print()
        print_table(["Head to head", ">Ahead", ">Behind", ">Time won"], pairs)
    escapers = odds.riders[odds.riders["break_probability"] > 0]
    if len(escapers := escapers.nlargest(len(escapers) if full else _ESCAPERS_SHOWN, "break_probability")):
        print()
        rows = [(row.name, row.team, chance(row, "break")) for row in escapers.itertuples()]
        print_table(["Who makes the break", "Team", ">"], rows)


def _print_odds(odds: "Odds", full: bool) -> None:
    from peloton.analysis.odds import ENDINGS, timetable_lines

    distance_m = odds.setting.distance_m
    length = f"{distance_m / 1000:.1f} km, " if distance_m else ""
    print(f"{odds.setting.name}: {length}{odds.runs} races; 95% intervals in brackets\n")
    print_placings(odds.riders, odds.teams, full)
    _print_questions(odds, full)
    if len(odds.endings):
        rows = [(ENDINGS[row.ending], chance(row), _seed(row.seed)) for row in odds.endings.itertuples()]
        print()
        print_table(["How it ends", ">", ">As in seed"], rows)
    if len(odds.decisive_moves):
        moves = odds.decisive_moves.nlargest(
            len(odds.decisive_moves) if full else _MOVES_SHOWN, "probability"
        )
        places = [
            (row.place, f"{row.start_m / 1000:.1f}", chance(row), row.seed) for row in moves.itertuples()
        ]
        print()
        print_table(["Where it is decided", ">From km", ">", ">As in seed"], places)
    if len(odds.winning_times):
        fast_s, median_s, slow_s = odds.winner_time_s.values()
        speed = f" ({distance_m / median_s * KMH_PER_MPS:.1f} km/h)" if distance_m else ""
        print(
            f"\nWinning time {clock(median_s)}{speed}; "
            f"nine times in ten from {clock(fast_s)} to {clock(slow_s)}\n"
        )
        lines = [line for line in timetable_lines(odds) if full or line[2]]
        print_table([">km", ">To go", "First rider at", ">Fast", ">Median", ">Slow"], lines)

"""`peloton sweep`: how the race changes with one or two settings."""

import math
from typing import TYPE_CHECKING, Annotated

from typer import Option

import peloton
from peloton.base.errors import InputError
from peloton.base.files import PICTURES, TABLES
from peloton.base.text import clock
from peloton.cli.analysis.tables import chances, print_columns, tenths
from peloton.cli.options.course import CourseSource
from peloton.cli.options.files import Outputs, output_option, require_outputs, write_outputs
from peloton.cli.options.groups import with_option_groups
from peloton.cli.options.race import RaceOptions
from peloton.cli.options.workers import WorkerOptions
from peloton.cli.output import Json, json_rows, print_json, print_notes

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

_CHANCES = {
    "bunch_sprint": "Bunch sprint",
    "small_group": "Small group",
    "solo": "Solo",
    "break_stays_away": "Break stays away",
    "win": "Win",
    "podium": "Podium",
    "top_ten": "Top ten",
    "lead": "Overall lead",
}


@with_option_groups
def sweep(
    course: CourseSource,
    *,
    vary: Annotated[
        list[str],
        Option(
            metavar="SETTING=VALUES",
            help="Such as wind_mps=0:12:3 (from, to, step) or Morgassi.climbing=60,75,90. Once or twice.",
            show_default=False,
        ),
    ],
    runs: Annotated[int, Option(metavar="N", help="How many races at each point.")] = 50,
    rider: Annotated[str | None, Option(metavar="NAME", help="Follow this rider's chances.")] = None,
    outputs: Annotated[Outputs, output_option("the table (.csv, .parquet) or a picture")] = None,
    race: RaceOptions,
    workers: WorkerOptions,
    as_json: Json = False,
) -> None:
    """Vary the wind, the heat, a lead, or a rider's body or ratings, and see what it does to the race."""
    from peloton.analysis.sweep import Variable, followed_rider

    require_outputs((outputs, TABLES + PICTURES), reading=[course, *race.files])
    if len(grid := dict(map(_parse_values, vary))) < len(vary):
        raise InputError("--vary names a setting twice; list all of its values in one")
    scenario = race.load(course)
    settings = [Variable.named(name, scenario.field) for name in grid]
    followed = followed_rider(scenario.field, settings, rider)
    varied, weather = {setting.key for setting in settings}, scenario.weather
    drawn = weather.wind_from_deg is None and weather.hourly is None
    if "wind_mps" in varied and "wind_from_deg" not in varied and drawn:
        print_notes(
            ["the wind comes from another side in each race; fix it with --wind 0@W, or vary wind_from_deg"]
        )

    def figure() -> "Figure":
        from peloton.plots.what_ifs import sweep_figure

        return sweep_figure(points, scenario.course.name, settings, followed)

    with workers.working() as how:
        points = peloton.sweep(scenario, grid, runs=runs, seed=race.seed, rider=rider, **how)
        write_outputs(outputs, table=points, figure=figure)
    if as_json:
        print_json(
            {"runs": runs, "seed": race.seed, "bib": followed and followed.bib, "points": json_rows(points)}
        )
    else:
        whose = f"; the chances, place and gap are {followed.name}'s" if followed else ""
        print(f"{scenario.course.name}: {runs} races at each point, 95% intervals in brackets{whose}")
        _print_points(points, [setting.label for setting in settings])


def _parse_values(text: str) -> tuple[str, list[float]]:
    """Read one `--vary` as the name of a setting and its values."""
    from peloton.analysis.sweep import MOST_POINTS

    name, _, values = text.rpartition("=")
    try:
        if name and ":" not in values:
            return name, [float(value) for value in values.split(",")]
        first, last, step = (float(value.replace(",", ".")) for value in values.split(":"))
        if name and 0 <= (steps := (last - first) / step) < MOST_POINTS:
            return name, [round(first + step * count, 10) for count in range(math.floor(steps + 1e-9) + 1)]
    except (ValueError, ZeroDivisionError):
        pass
    raise InputError(
        f"--vary takes SETTING=FROM:TO:STEP or SETTING=A,B,C with up to {MOST_POINTS} values, not {text!r}"
    )


def _print_points(points: "pd.DataFrame", labels: list[str]) -> None:
    columns = {f">{label}": points.iloc[:, at].map("{:g}".format) for at, label in enumerate(labels)}
    columns[">Winning time"] = map(_time, points["winner_time_s"])
    for name, heading in _CHANCES.items():
        if f"{name}_probability" in points:
            columns[f">{heading}"] = chances(points, name)
    if "rank" in points:
        columns |= {">Mean place": tenths(points["rank"]), ">Mean gap": map(_time, points["gap_s"])}
    print_columns(columns)


def _time(time_s: float) -> str:
    return "" if math.isnan(time_s) else clock(time_s)

"""`peloton detour`: the way round a closed road, and a new course to race."""

from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from peloton.base.errors import InputError, NoAnswerError
from peloton.base.files import PICTURES
from peloton.base.text import clock, counted, listed, percent
from peloton.cli.options.course import CourseSource
from peloton.cli.options.files import Outputs, output_option, require_outputs, write_outputs
from peloton.cli.options.groups import with_option_groups
from peloton.cli.options.race import RaceOptions
from peloton.cli.options.raceday import CLOSURE_HELP, DayOptions, Days, SpeedKmh, Start, note_usual_start
from peloton.cli.options.workers import WorkerOptions
from peloton.cli.output import Json, console, json_rows, print_json, print_notes, print_table

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from peloton.course.course import Course
    from peloton.raceday.detour import Detour

_COURSES = (".course", ".gpx", ".geojson", ".csv")
_SHOWN = 3


@with_option_groups
def detour(
    course: CourseSource,
    close: Annotated[list[str], Option(metavar="PLACE", help=CLOSURE_HELP)],
    options: RaceOptions,
    workers: WorkerOptions,
    choose: Annotated[int, Option(metavar="N", min=1, max=5, help="Take this alternative.")] = 1,
    width: Annotated[float, Option(metavar="M", help="The narrowest road that will do.")] = 4.0,
    outputs: Annotated[Outputs, output_option("the new course (.course, .gpx) or a picture")] = None,
    start: Start = None,
    speed_kmh: SpeedKmh = None,
    runs: Days = 12,
    as_json: Json = False,
) -> None:
    """Find the way round closed roads that keeps most of the course. Needs --map."""
    from peloton.formats.racing.closure_text import parse_closure
    from peloton.raceday.detour import detour as find_detours

    require_outputs((outputs, _COURSES + PICTURES), reading=[course, *options.files])
    timed = any(text.starts or text.ends for text in [*map(parse_closure, close)])
    scenario = DayOptions(start, speed_kmh).applied(options.load(course), timed=False)
    if timed:
        note_usual_start(scenario)
    try:
        with workers.working() as working:
            found = find_detours(
                scenario,
                close,
                alternatives=max(choose, _SHOWN),
                width_m=width,
                runs=runs,
                seed=options.seed,
                **working,
            )
    except NoAnswerError:
        if as_json:
            print_json({"touches": True, **dict.fromkeys(("distance_m", "extra_m", "points"))})
        raise
    if found.ways and choose > len(found.ways):
        raise InputError(f"--choose {choose}: only {len(found.ways)} found")
    way = found.ways[choose - 1] if found.ways else None
    new = way.course if way else found.unchanged
    write_outputs(outputs, figure=lambda: _figure(scenario.course, way, found.ways), other=new.save)
    if as_json:
        print_notes(found.notes)
        facts = _facts(way) if way else {"distance_m": scenario.course.distance_m, "extra_m": 0.0}
        alternatives = [_facts(one) for one in found.ways]
        points = _points(new)
        print_json(
            {
                "touches": bool(way),
                **facts,
                "points": points,
                "alternatives": alternatives,
                "notes": found.notes,
            }
        )
        return
    for note in found.notes:
        console().print(f"{note[0].upper()}{note[1:]}.")
    if way:
        _print(way, found.ways)


def _figure(old: "Course", way: "Detour | None", ways: "tuple[Detour, ...]") -> "Figure":
    from peloton.plots.detour import detour_figure

    return detour_figure(old, way, ways)


def _points(course: "Course") -> list[list[float]]:
    import numpy as np

    road = course.route.road
    return list(np.column_stack([road.lat_deg, road.lon_deg]).round(7).tolist())


def _facts(way: "Detour") -> dict[str, Any]:
    figures = ("extra_m", "extra_ascent_m", "extra_s", "kept_frac", "changes", "warnings")
    return {
        "distance_m": way.course.distance_m,
        **{name: getattr(way, name) for name in figures},
        "hazards": json_rows(way.hazards),
        "marks": json_rows(way.marks),
        "diversions": [
            {name: getattr(one, name) for name in ("closure", "start_m", "end_m", "was_m", "via")}
            for one in way.course.diversions
        ],
    }


def _hazards(way: "Detour") -> list[str]:
    serious = int(way.hazards["serious"].sum())
    return [counted(serious, "serious hazard")] * bool(serious)


def _print(way: "Detour", ways: "tuple[Detour, ...]") -> None:
    from pandas import isna

    console().print("\n".join(way.changes) + "\n")
    print_table(
        ["way", ">km", ">ascent", ">time", ">kept", "by", "watch for"],
        (
            [
                f"{number}{' *' * (one is way)}",
                f"{one.extra_m / 1000:+.2f}",
                f"{one.extra_ascent_m:+z,.0f} m",
                f"{'-' if one.extra_s <= -0.5 else '+'}{clock(abs(one.extra_s))}",
                percent(one.kept_frac),
                listed([*dict.fromkeys(name for part in one.course.diversions for name in part.via)], 3),
                "; ".join([*_hazards(one), *one.warnings]),
            ]
            for number, one in enumerate(ways, 1)
        ),
    )
    if len(ways) > 1:
        console().print("* is taken; --choose N takes another.")
    if len(way.hazards):
        console().print("\nNew hazards")
        print_table(
            [">", ""], ([f"km {row.distance_m / 1000:.1f}", row.text] for row in way.hazards.itertuples())
        )
    if len(way.marks):
        console().print()
        print_table(
            ["", "", ">was at km", ">now at km", ""],
            (
                [
                    mark.kind,
                    mark.name,
                    *("" if isna(m) else f"{m / 1000:.1f}" for m in (mark.was_m, mark.now_m)),
                    mark.change,
                ]
                for mark in way.marks.itertuples()
            ),
        )

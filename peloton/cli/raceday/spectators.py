"""`peloton spectators`: whether the crowd, the mail and the goods reach the roadside before the race."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from peloton.base.errors import InputError
from peloton.base.files import PICTURES, TABLES
from peloton.cli.options.course import CourseSource
from peloton.cli.options.files import Outputs, output_option, require_outputs, write_outputs
from peloton.cli.options.groups import with_option_groups
from peloton.cli.options.race import RaceOptions
from peloton.cli.options.raceday import DayOptions, Days
from peloton.cli.options.workers import WorkerOptions
from peloton.cli.output import Json, print_json, print_notes
from peloton.cli.raceday.spectators_report import day_facts, print_day


def _option(metavar: str, text: str, *flags: str, panel: str) -> Any:
    return Option(*flags, metavar=metavar, help=text, rich_help_panel=panel)


@dataclass(frozen=True)
class VehicleOptions:
    """What runs, and how much it carries."""

    gtfs: Annotated[
        list[Path] | None, _option("FILE", "A GTFS feed, as a zip or a folder; repeatable.", panel="Vehicles")
    ] = None
    shuttles: Annotated[
        Path | None, _option("FILE.csv", "Shuttles, beside feeds or alone.", panel="Vehicles")
    ] = None
    capacity: Annotated[
        int | None, _option("N", "People a vehicle; by default by its mode.", panel="Vehicles")
    ] = None
    carry: Annotated[
        list[str] | None,
        _option(
            "LINE=ROOM", "Room on a line or mode: 'rail=900 people, 40 mail'; repeatable.", panel="Vehicles"
        ),
    ] = None


@dataclass(frozen=True)
class CrowdOptions:
    """Who travels, and when."""

    people: Annotated[int, _option("N", "Spectators, from stops drawn evenly.", panel="Crowd")]
    mail: Annotated[int, _option("N", "Consignments of mail.", panel="Crowd")] = 0
    goods: Annotated[int, _option("N", "Consignments of goods.", panel="Crowd")] = 0
    depot: Annotated[
        str | None, _option("PLACE", "Where mail and goods set off: a stop, or LAT,LON.", panel="Crowd")
    ] = None
    earliest: Annotated[
        float, _option("MIN", "The first set off this long before the start.", panel="Crowd")
    ] = 180
    latest: Annotated[float, _option("MIN", "And the last; negative for after it.", panel="Crowd")] = 60


@dataclass(frozen=True)
class JourneyOptions:
    """How they choose their journeys."""

    simplest: Annotated[
        bool, _option("", "Choose the simplest journey, not the earliest.", "--simplest", panel="Journeys")
    ] = False
    walk: Annotated[float, _option("M", "The longest walk to or from a stop.", panel="Journeys")] = 500
    max_transfers: Annotated[int, _option("N", "The most changes in a journey.", panel="Journeys")] = 2
    max_stops: Annotated[int, _option("N", "The most stops in a journey.", panel="Journeys")] = 200
    effort: Annotated[int, _option("N", "The most steps in the search for one.", panel="Journeys")] = 20_000


@with_option_groups
def spectators(
    course: CourseSource,
    crowd: CrowdOptions,
    vehicles: VehicleOptions,
    journeys: JourneyOptions,
    options: RaceOptions,
    arranged: DayOptions,
    workers: WorkerOptions,
    at_km: Annotated[
        list[float] | None, Option(metavar="N", help="A viewing point; repeatable. By default every km.")
    ] = None,
    full: Annotated[bool, Option("--full", help="List every line and stop, not only the first few.")] = False,
    outputs: Annotated[Outputs, output_option("every traveller (.csv, .parquet) or a map")] = None,
    runs: Days = 12,
    as_json: Json = False,
) -> None:
    """See whether the crowd reaches the roadside by public transport, and where shuttles are needed."""
    import pandas as pd

    from peloton.formats.common.times import parse_start
    from peloton.plots.spectators import spectators_figure
    from peloton.raceday.day import clock_of
    from peloton.raceday.spectators.api import spectators

    require_outputs((outputs, TABLES + PICTURES), reading=[course, vehicles.shuttles, *options.files])
    carry, scenario = _rooms(vehicles.carry or []), arranged.applied(options.load(course))
    if arranged.start is not None and parse_start(arranged.start).tzinfo:
        raise InputError("--start takes the timetables' local time, with no zone, as 2025-07-13T13:05")
    with workers.working() as working:
        day = spectators(
            scenario,
            vehicles.gtfs or (),
            people=crowd.people,
            mail=crowd.mail,
            goods=crowd.goods,
            depot=crowd.depot,
            at_m=[1000 * km for km in at_km or ()],
            earliest_s=60 * crowd.earliest,
            latest_s=60 * crowd.latest,
            shuttles=vehicles.shuttles,
            capacity=vehicles.capacity,
            carry=carry,
            simplest=journeys.simplest,
            walk_m=journeys.walk,
            max_transfers=journeys.max_transfers,
            max_stops=journeys.max_stops,
            effort=journeys.effort,
            seed=options.seed,
            runs=runs,
            **working,
        )
    print_notes(day.notes)
    travellers = pd.concat([report.travellers for report in day.reports.values()])
    write_outputs(outputs, table=travellers, figure=lambda: spectators_figure(scenario, day))
    if as_json:
        print_json(day_facts(day))
    else:
        print_day(day, clock_of(scenario), full)


def _rooms(texts: list[str]) -> dict[str, dict[str, int]]:
    rooms: dict[str, dict[str, int]] = {}
    for text in texts:
        line, _, room = map(str.strip, text.rpartition("="))
        for part in room.lower().split(","):
            if not (line and (found := re.fullmatch(r" *(\d{1,6}) *(people|mail|goods) *", part))):
                raise InputError(
                    f"--carry is written as 'rail=900 people, 40 mail, 10 goods', not {text!r:.60}"
                )
            rooms.setdefault(line, {})[found[2]] = int(found[1])
    return rooms

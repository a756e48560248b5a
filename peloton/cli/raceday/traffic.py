"""`peloton traffic`: how long drivers wait, with and without a race."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from peloton.base.errors import InputError, require_range
from peloton.base.files import PICTURES, SCREENSHOTS, TABLES
from peloton.base.text import clock
from peloton.cli.options.course import Dem, LastKm
from peloton.cli.options.files import Outputs, output_option, require_outputs, write_outputs
from peloton.cli.options.groups import with_option_groups
from peloton.cli.options.race import FieldSource
from peloton.cli.options.raceday import DayOptions, note_usual_start
from peloton.cli.output import Json, console, json_rows, print_json, print_notes, print_table

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from peloton.course.surroundings import Surroundings
    from peloton.raceday.traffic.day import Traffic

_RACE, _LIVE = "Race day", "Live"
_WORST, _MOST_HOURS = 12, 5
_LISTED_S = 60.0  # that cars must lose together on a road in an hour, for it to be listed


@with_option_groups
def traffic(
    source: Annotated[Path, Argument(metavar="MAP", help="An OpenStreetMap extract, or a file of edits.")],
    arranged: DayOptions,
    cars: Annotated[
        int | None, Option(metavar="N", help="Draw so many trips from the map, over two hours.")
    ] = None,
    trips: Annotated[
        Path | None, Option(metavar="FILE.csv", help="depart_s, from_lat, from_lon, to_lat, to_lon.")
    ] = None,
    close: Annotated[
        list[str] | None, Option(metavar="PLACE", help="Shut the nearest road, or a named street, all day.")
    ] = None,
    seed: Annotated[int, Option(metavar="N", help="The same seed gives the same trips and race.")] = 1,
    course: Annotated[
        str | None,
        Option("--course", metavar="COURSE", help="A course or a scenario.", rich_help_panel=_RACE),
    ] = None,
    field: FieldSource = None,
    whole_race: Annotated[
        bool, Option("--whole-race", help="Send --cars for as long as roads are shut.", rich_help_panel=_RACE)
    ] = False,
    last_km: LastKm = None,
    dem: Dem = None,
    outputs: Annotated[
        Outputs, output_option("every road and hour (.csv, .parquet) or a map of the waits")
    ] = None,
    each_trip: Annotated[Path | None, Option(metavar="FILE", help="Every trip: .csv or .parquet.")] = None,
    window: Annotated[
        bool, Option("--window", help="Show the cars in a window, and no report.", rich_help_panel=_LIVE)
    ] = False,
    screenshot: Annotated[
        Path | None, Option(metavar="FILE.png", help="Write that as a picture.", rich_help_panel=_LIVE)
    ] = None,
    at_min: Annotated[
        float | None, Option(metavar="N", help="From this minute of the race.", rich_help_panel=_LIVE)
    ] = None,
    as_json: Json = False,
) -> None:
    """Drive cars over a map, and report how long a race makes them wait, by road and hour."""
    from peloton.course.surroundings import Surroundings
    from peloton.maps.roadmap import RoadMap
    from peloton.raceday.traffic.api import race_closure, traffic_simulation
    from peloton.raceday.traffic.day import Traffic

    live = window or screenshot is not None
    if live and (outputs or each_trip or as_json):
        raise InputError("--window and --screenshot make no report; ask for that in a run of its own")
    if last_km is not None and not course:
        raise InputError("--last-km shortens the race; add --course")
    if field is not None and not course:
        raise InputError("--field says who races; add --course")
    if at_min is not None and not live:
        raise InputError("--at-min is where the picture starts; add --window or --screenshot")
    for flag, minutes in (("--before", arranged.before), ("--after", arranged.after)):
        require_range(flag, minutes or 0, 0, 1440, "minutes")
    if (arranged.start, arranged.speed_kmh) != (None, None) and not course:
        raise InputError("--start and --speed-kmh are those of a race; add --course")
    require_range("--at-min", at_min or 0, -1440, 2880)
    require_outputs(
        (outputs, TABLES + PICTURES),
        (each_trip, TABLES),
        (screenshot, SCREENSHOTS),
        reading=[course, trips, field],
    )

    roadmap = RoadMap.load(source)
    around = Surroundings.of(dem, roadmap)
    closure, basis = None, ""
    if course:
        from peloton.race.scenario import Scenario

        scenario = Scenario.load(course, last_km=last_km, dem=dem, roadmap=roadmap, field=field)
        print_notes([*scenario.course.warnings, *scenario.field.notes, *scenario.notes])
        scenario, around = arranged.applied(scenario), scenario.course.surroundings
        note_usual_start(scenario)
        closure, basis = race_closure(roadmap, scenario, seed)
    print_notes(f"closed {roadmap.close(place, mode='car').name}" for place in close or ())
    with traffic_simulation(roadmap, cars, trips, closure, seed, whole_race) as run:
        closed = [one for one in closure.closed_to_cars if one not in closure.fixed] if closure else []
        print_notes([*(f"closed {one.name}, as the course says" for one in closed), *run.trips.notes])
        if live:
            from peloton.viewer.maps.traffic import show_traffic

            show_traffic(run, around.dem, None if at_min is None else 60 * at_min, screenshot)
            return
        day = Traffic.of(run, basis)
    write_outputs(outputs, table=day.roads, figure=lambda: _figure(day, around))
    write_outputs(each_trip, table=day.trips)
    if as_json:
        listed = day.roads[day.roads[["delay_s", "delay_without_race_s"]].max(axis=1) >= _LISTED_S]
        keys = ("cars", "arrived", "no_route", "mean_trip_s", "mean_delay_s")
        print_json(
            {key: getattr(day, key) for key in keys} | {"basis": basis or None, "roads": json_rows(listed)}
        )
    else:
        _print_summary(day)
        _print_roads(day)


def _figure(day: "Traffic", around: "Surroundings") -> "Figure":
    from peloton.plots.traffic import traffic_figure

    return traffic_figure(day, around)


def _signed(time_s: float) -> str:
    return "−" * (round(time_s) < 0) + clock(abs(time_s))


def _print_summary(day: "Traffic") -> None:
    trips = day.trips
    lines = [
        f"{day.arrived:,} of {day.cars:,} cars arrive"
        + f"; {day.no_route:,} have no route" * bool(day.no_route)
        + "."
    ]
    if day.mean_trip_s is not None:
        lines.append(
            f"The mean trip of {trips['distance_m'].mean() / 1000:.1f} km takes {clock(day.mean_trip_s)}, "
            f"{clock(trips['queued_s'].mean())} of it waiting."
        )
    if day.mean_delay_s is not None:
        delayed_s = trips["delay_s"][trips["delay_s"] > 60]
        lines.append(f"The race adds {_signed(day.mean_delay_s)} a trip, in waits and longer ways round.")
        if len(delayed_s):
            lines.append(
                f"It costs {len(delayed_s):,} of the drivers over a minute: half of them under "
                f"{clock(delayed_s.median())}, and the unluckiest {clock(delayed_s.max())}."
            )
    console().print("\n".join(filter(None, [*lines, day.basis])))


def _print_roads(day: "Traffic") -> None:
    worst = day.by_street.query(f"delay_s >= {_LISTED_S}").head(_WORST)
    if worst.empty:
        return
    by_hour = day.by_hour.set_index(["street", "hour"])[["delay_s", "delay_without_race_s"]] / 3600
    lost_h = by_hour.loc[worst.index, "delay_s"].groupby("hour").sum()
    hours = sorted(lost_h[lost_h > 0].nlargest(_MOST_HOURS).index)

    def lost(street: int, hour: int) -> str:
        if (street, hour) not in by_hour.index:
            return ""
        raced_h, usual_h = by_hour.loc[street, hour]
        return f"{raced_h:.1f}" + f" ({usual_h:.1f})" * bool(day.usual)

    def mean(delay_s: float, cars: int) -> str:
        return clock(delay_s / max(cars, 1))

    remark = "; in brackets, without the race" * bool(day.usual)
    console().print(
        f"\nWaits on the worst roads, and the hours that all their cars lose in each hour{remark}:\n"
    )
    print_table(
        ["road", "near", ">cars", ">mean", ">longest", *(f">from {day.hour_starts(hour)}" for hour in hours)],
        (
            [
                *(row.road, row.near, f"{row.cars:,}"),
                mean(row.delay_s, row.cars)
                + f" ({mean(row.delay_without_race_s, row.cars_without_race)})" * bool(day.usual),
                clock(row.longest_s),
                *(lost(row.Index, hour) for hour in hours),
            ]
            for row in worst.itertuples()
        ),
    )

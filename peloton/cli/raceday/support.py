"""`peloton support`: routes and times for the cars that must get to their stops before the race."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from peloton.base.errors import InputError
from peloton.base.files import PICTURES
from peloton.base.text import one_line
from peloton.cli.options.course import CourseSource
from peloton.cli.options.files import Outputs, output_option, require_outputs, write_outputs
from peloton.cli.options.groups import with_option_groups
from peloton.cli.options.race import RaceOptions
from peloton.cli.options.raceday import Close, DayOptions, Days, note_usual_start
from peloton.cli.options.workers import WorkerOptions
from peloton.cli.output import Json, console, json_rows, print_json, print_notes, print_table

if TYPE_CHECKING:
    from peloton.course.course import Course
    from peloton.raceday.clocks import DayClock
    from peloton.raceday.support.plan import SupportCar, SupportPlan


@with_option_groups
def support(
    course: CourseSource,
    base: Annotated[str, Option(metavar="PLACE", help="Where the cars are at first: a name, or LAT,LON.")],
    options: RaceOptions,
    arranged: DayOptions,
    workers: WorkerOptions,
    stop: Annotated[
        list[str] | None, Option(metavar="KM", help="KM or KM=NAME; repeatable. By default the feed zones.")
    ] = None,
    cars: Annotated[int, Option(metavar="N", help="Share the stops among the fewest of so many cars.")] = 1,
    leave: Annotated[
        str | None, Option(metavar="HH:MM", help="When the cars may leave; by default at the start.")
    ] = None,
    full: Annotated[bool, Option("--full", help="Print every turn of each route.")] = False,
    outputs: Annotated[Outputs, output_option("each car's route (.gpx, .geojson) or a map")] = None,
    close: Close = None,
    runs: Days = 12,
    as_json: Json = False,
) -> None:
    """Plan support cars round the rolling closure. Needs --map."""
    from peloton.formats.common.times import parse_time_of_day
    from peloton.raceday.day import clock_of
    from peloton.raceday.support import api

    require_outputs((outputs, (".gpx", ".geojson", *PICTURES)), reading=[course, *options.files])
    stops_m, scenario = _stops_m(stop or ()), arranged.applied(options.load(course))
    day = clock_of(scenario)
    note_usual_start(scenario)
    with workers.working() as working:
        plan = api.support(
            scenario,
            base,
            stops_m,
            cars=cars,
            close=close or (),
            leave_s=day.race_time_s(parse_time_of_day(leave)) if leave else 0.0,
            runs=runs,
            seed=options.seed,
            **working,
        )
    for output in outputs or ():
        _write(output, scenario.course, plan, day)
    if as_json:
        routes = [_facts(car) for car in plan.cars]
        told = {"start": f"{day.start:%H:%M}", "basis": plan.basis, "stops": json_rows(plan.stops)}
        print_json({**told, "points": routes[0]["points"] if routes else [], "cars": routes})
    else:
        _print(plan, day, full)


def _stops_m(texts: Sequence[str]) -> dict[float, str]:
    from peloton.formats.racing.closure_text import parse_km_m

    stops: dict[float, str] = {}
    for text in texts:
        km, _, name = map(str.strip, one_line(text).partition("="))
        if (at_m := parse_km_m(km if "km" in km.lower() else f"km {km}")) is None:
            raise InputError(
                f"--stop takes a kilometre of the course, as 61.5 or 61.5=Feed, not {text!r:.40}"
            )
        stops[round(at_m, 3)] = name
    return stops


def _write(output: Path, course: "Course", plan: "SupportPlan", day: "DayClock") -> None:
    """Several cars get a file each: `cars-1.gpx`, `cars-2.gpx`."""
    if output.suffix.lower() in PICTURES:
        from peloton.plots.support import support_figure

        write_outputs(output, figure=lambda: support_figure(course, plan, day))
        return
    if not plan.cars:
        print_notes([f"{output} is not written, since no car has a stop to go to"])
    for number, car in enumerate(plan.cars, 1):
        write_outputs(
            output.with_stem(f"{output.stem}-{number}") if len(plan.cars) > 1 else output, other=car.save
        )


def _facts(car: "SupportCar") -> dict[str, Any]:
    return {
        "distance_m": car.distance_m,
        "points": car.track[:, :2].round(7).tolist(),
        "times_s": car.track[:, 2].round(2).tolist(),
        "steps": json_rows(car.steps),
    }


def _print(plan: "SupportPlan", day: "DayClock", full: bool) -> None:
    from peloton.raceday.support.plan import ANOTHER_CAR

    served, cars = int(plan.stops["reachable"].sum()), len(plan.cars)
    by_cars = f", by {cars} car{'s' * (cars > 1)}" * bool(cars)
    console().print(
        f"Stops that can be made: {served} of {len(plan.stops)}{by_cars}. Margins are for a fast day.\n"
        f"{plan.basis}\n"
    )
    print_table(
        [
            ">km",
            "stop",
            ">car",
            "sets off",
            "arrives",
            "shuts",
            ">margin",
            "first rider",
            ">margin",
            "last rider",
            "",
        ],
        (
            [
                f"{row.distance_m / 1000:.1f}",
                row.name,
                *([row.car, day.late(row.sets_off_s), day.late(row.arrives_s)] if row.reachable else "---"),
                day.early(row.closes_s),
                f"{row.closure_margin_s // 60:.0f} min" if row.reachable else "-",
                day.early(row.first_rider_s),
                f"{row.margin_s // 60:.0f} min" if row.reachable else "-",
                day.late(row.last_rider_s),
                "" if row.reachable else f"cannot be made: {row.reason}",
            ]
            for row in plan.stops.itertuples()
        ),
    )
    if (plan.stops["reason"] == ANOTHER_CAR).any():
        console().print(f"Try --cars {cars + 1}.")
    for number, car in enumerate(plan.cars, 1):
        console().print(
            f"\nCar {number}, {car.distance_m / 1000:.1f} km" + " (--full gives every turn)" * (not full)
        )
        steps = car.steps if full else car.steps[car.steps["text"].str.match("Head|Wait|Stop")]
        print_table(
            ["", ">", ""],
            ([day.late(s.time_s), f"{s.distance_m / 1000:.1f} km", s.text] for s in steps.itertuples()),
        )

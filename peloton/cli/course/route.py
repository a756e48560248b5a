"""`peloton route`: the way from one place to another, turn by turn."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from peloton.base.errors import InputError
from peloton.base.files import PICTURES
from peloton.base.text import clock
from peloton.cli.course.off_road import LINES, OffRoadOptions, is_grid, route_off_road
from peloton.cli.options.course import Close, Dem, load_map
from peloton.cli.options.files import Outputs, output_option, require_outputs, write_outputs
from peloton.cli.options.groups import with_option_groups
from peloton.cli.output import Json, console, print_json, print_notes, print_table

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from peloton.maps.journey import Journey
    from peloton.maps.roadmap import RoadMap


@with_option_groups
def route(
    source: Annotated[
        Path,
        typer.Argument(
            metavar="MAP",
            help="An OpenStreetMap extract; or, off the road, a raster, a picture or a .map file.",
        ),
    ],
    off_road: OffRoadOptions,
    start: Annotated[
        str | None, typer.Option("--from", metavar="PLACE", help="A name on the map, LAT,LON, or a cell X,Y.")
    ] = None,
    end: Annotated[str | None, typer.Option("--to", metavar="PLACE", help="Where the route ends.")] = None,
    via: Annotated[list[str] | None, typer.Option(metavar="PLACE", help="Pass here; repeatable.")] = None,
    mode: Annotated[
        str | None, typer.Option(help="car, bike (if not given), gravel, foot, or a union such as car+foot.")
    ] = None,
    shortest: Annotated[
        bool, typer.Option("--shortest", help="The least length, not the least time.")
    ] = False,
    flattest: Annotated[bool, typer.Option("--flattest", help="The least climbing; needs --dem.")] = False,
    close: Close = None,
    dem: Dem = None,
    power: Annotated[float, typer.Option(metavar="W", help="What the cyclist holds.")] = 200.0,
    mass: Annotated[float, typer.Option(metavar="KG", help="The cyclist with his bicycle.")] = 80.0,
    outputs: Annotated[Outputs, output_option("the route (.gpx, .geojson) or a picture")] = None,
    as_json: Json = False,
) -> None:
    """Find a route on a map and print its directions, or a way on foot across open ground."""
    from peloton.maps.journey import NoRouteError

    if shortest and flattest:
        raise InputError("give either --shortest or --flattest")
    require_outputs((outputs, LINES + PICTURES), reading=[source])
    if not off_road.aid and (start is None or end is None):
        raise InputError("give --from PLACE and --to PLACE")
    if is_grid(source):
        if flattest or close or dem or (mode or "foot").lower() != "foot":
            raise InputError(
                f"{source}: is crossed on foot; --mode, --flattest, --close and --dem are for roads"
            )
        route_off_road(source, start, end, via or [], shortest, off_road, outputs or [], as_json)
        return
    if start is None or end is None or off_road != OffRoadOptions():
        raise InputError(f"{source}: is a map of roads; the options for off the road need a raster or a grid")
    cost: Literal["length", "climbing", "time"] = "length" if shortest else "climbing" if flattest else "time"
    roadmap, mode = load_map(source, dem, close), mode or "bike"
    try:
        journey = roadmap.route(start, end, via=via or (), mode=mode, cost=cost, power_w=power, mass_kg=mass)
    except NoRouteError as error:
        if as_json:
            nothing = dict.fromkeys(("distance_m", "time_s", "points", "directions"))
            print_json({**nothing, "offer": error.offer and _facts(error.offer)})
        elif error.offer:
            _print(error.offer)
        raise
    write_outputs(outputs, figure=lambda: _figure(journey, roadmap), other=journey.save)
    if as_json:
        print_notes(journey.notes)
        print_json(_facts(journey))
    else:
        _print(journey)


def _figure(journey: "Journey", roadmap: "RoadMap") -> "Figure":
    from peloton.plots.journey import journey_figure

    return journey_figure(journey, roadmap)


def _facts(journey: "Journey") -> dict[str, Any]:
    return {
        "mode": journey.mode,
        "distance_m": journey.distance_m,
        "time_s": journey.time_s,
        "ascent_m": journey.ascent_m,
        "points": journey.points.round(7).tolist(),
        "directions": [*map(asdict, journey.directions)],
        "notes": journey.notes,
    }


def _print(journey: "Journey") -> None:
    from peloton.maps.modes import Mode

    ascent = "" if journey.ascent_m is None else f", {journey.ascent_m:,.0f} m of ascent"
    console().print(
        f"{journey.name} {Mode.parse(journey.mode).phrase}: "
        f"{journey.distance_m / 1000:.1f} km in {clock(journey.time_s)}{ascent}\n"
    )
    print_table(
        [">km", "direction"], ([f"{step.distance_m / 1000:.2f}", step.text] for step in journey.directions)
    )
    print_notes(journey.notes)

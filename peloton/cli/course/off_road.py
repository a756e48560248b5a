"""`peloton route` on a grid: the quickest, shortest or safest way on foot, and the time to an aid post."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Option

from peloton.base.errors import InputError, NoAnswerError
from peloton.base.text import clock, percent
from peloton.cli.options.files import write_outputs
from peloton.cli.output import console, print_json, print_notes, print_table

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from peloton.raceday.off_road.grid import Grid, Reach
    from peloton.raceday.off_road.walk import Walk

_option = partial(Option, rich_help_panel="Off the road, on a raster, a picture or a .map file")
_GRIDS = (".map", ".png", ".jpg", ".jpeg", ".webp", ".tif", ".tiff", ".hgt", ".zip")
LINES = (".gpx", ".geojson")


@dataclass(frozen=True)
class OffRoadOptions:
    """The options of `peloton route` for open ground."""

    safest: Annotated[
        bool, _option("--safest", help="Keep the greatest clearance from steep ground and obstacles.")
    ] = False
    clearance: Annotated[
        float | None, _option(metavar="M", help="With --safest, the clearance that is enough (200).")
    ] = None
    aid: Annotated[
        list[str] | None,
        _option(metavar="PLACE", help="Map the time from everywhere to the nearest of these; repeatable."),
    ] = None
    max_slope: Annotated[
        float | None, _option(metavar="DEGREES", help="Steeper ground on a raster is blocked (35).")
    ] = None
    cell: Annotated[
        float | None, _option(metavar="M", help="The side of a cell: 1, or a raster's own up to 30.")
    ] = None


def is_grid(source: Path) -> bool:
    """Whether a file is open ground, and not a map of roads."""
    return source.is_dir() or source.name.lower().removesuffix(".gz").endswith(_GRIDS)


def route_off_road(
    source: Path,
    start: str | None,
    end: str | None,
    via: list[str],
    shortest: bool,
    options: OffRoadOptions,
    outputs: list[Path],
    as_json: bool,
) -> None:
    """Find a way across open ground, and print and write it."""
    from peloton.raceday.off_road.grid import ENOUGH_M, Grid

    if options.aid and (end or via or shortest or options.safest):
        raise InputError("--aid finds the quickest way to the nearest post, so it goes only with --from")
    if shortest and options.safest:
        raise InputError("give either --shortest or --safest")
    if options.clearance is not None and not options.safest:
        raise InputError("--clearance goes with --safest")
    for output in outputs:
        if start is None and output.suffix.lower() in LINES:
            raise InputError(f"{output}: there is no route to write without --from; name a picture")
    places = [place for place in (*(options.aid or ()), start, *via, end) if place is not None]
    grid = Grid.load(source, around=places, cell_m=options.cell, max_slope_deg=options.max_slope)
    reach = grid.reach(options.aid) if options.aid else None
    cost: Literal["danger", "length", "time"] = (
        "danger" if options.safest else "length" if shortest else "time"
    )
    clearance_m = ENOUGH_M if options.clearance is None else options.clearance
    walk = None
    try:
        if start is not None and end is not None:
            walk = grid.route(start, end, via=via, cost=cost, clearance_m=clearance_m)
        elif start is not None and reach:
            walk = reach.route(start)
    except NoAnswerError:
        if as_json:
            print_json(_facts(grid, None, reach))
        raise
    lines_first = sorted(outputs, key=lambda output: output.suffix.lower() not in LINES)
    write_outputs(
        lines_first,
        figure=lambda: _figure(grid, walk, reach, options.safest),
        other=walk.save if walk else None,
    )
    print_notes(note for answer in (reach, walk) if answer for note in answer.notes)
    if as_json:
        print_json(_facts(grid, walk, reach))
    else:
        _print(walk, reach)


def _figure(grid: "Grid", walk: "Walk | None", reach: "Reach | None", safest: bool) -> "Figure":
    from peloton.plots.off_road import grid_figure

    return grid_figure(grid, walk, reach, show_clearance=safest)


def _facts(grid: "Grid", walk: "Walk | None", reach: "Reach | None") -> dict[str, Any]:
    figures = ("distance_m", "time_s", "ascent_m", "clearance_m", "mean_clearance_m")
    facts = {key: walk and getattr(walk, key) for key in figures}
    facts |= {"points": walk and walk.points.round(7).tolist(), "cell_m": grid.cell_m}
    if reach:
        within = [{"time_s": time_s, "within_frac": reach.frac_within(time_s)} for time_s in reach.bands_s]
        facts |= {"within": within, "cut_off_frac": reach.cut_off_frac}
    return facts


def _print(walk: "Walk | None", reach: "Reach | None") -> None:
    if walk:
        console().print(f"{walk.name} on foot: {', '.join(walk.facts)}" + "\n" * bool(reach))
    if reach:
        rows = [(clock(time_s), percent(reach.frac_within(time_s))) for time_s in reach.bands_s]
        rows += [("no way", percent(reach.cut_off_frac))] * (reach.cut_off_frac > 0)
        print_table([">to an aid post within", ">of the open ground"], rows)

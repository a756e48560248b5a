"""`peloton course`: look at a course, check it, save it, draw it or export it."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from peloton.base.errors import InputError
from peloton.base.text import counted
from peloton.cli.course.check import check
from peloton.cli.course.recon import recon
from peloton.cli.options.course import CourseOptions
from peloton.cli.options.files import never_read
from peloton.cli.options.groups import with_option_groups
from peloton.cli.output import Json, console, print_json, print_notes, print_table

if TYPE_CHECKING:
    from peloton.course.course import Course

app = typer.Typer(help="Look at a course, check it, save it, draw it or export it.", no_args_is_help=True)

Output = Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="The file to write.")]


def _of_picture(metavar: str, text: str, *flags: str) -> Any:
    return typer.Option(*flags, metavar=metavar, help=text, rich_help_panel="From a picture of the profile")


@app.command()
@with_option_groups
def info(given: CourseOptions, as_json: Json = False) -> None:
    """Show a course's length, ascent, climbs, sprints, feed zones and sectors."""
    facts = _facts(given.load(every_note=True))
    if as_json:
        print_json(facts)
        return
    console().print(
        f"{facts['name']}{' (time trial)' * facts['time_trial']}{' (one-day race)' * facts['one_day']}\n"
        f"{facts['distance_m'] / 1000:.1f} km, {facts['ascent_m']:,.0f} m of ascent, "
        f"between {facts['min_height_m']:,.0f} and {facts['max_height_m']:,.0f} m, "
        f"steepest ramp {facts['max_grade_pct']:.0f}%"
        + f", after {facts['neutral_m'] / 1000:.1f} km of neutral section"
        * bool(facts["neutral_m"])
    )
    if rows := _itinerary(facts):
        console().print()
        name = "name" * any(row[3] for row in rows)
        print_table([">km", ">to go", "what", name, ">length", ">gradient", ">gain"], rows)


@app.command()
@with_option_groups
def build(
    given: CourseOptions,
    output: Output,
    length_km: Annotated[float | None, _of_picture("N", "The length of the course.")] = None,
    lowest: Annotated[float | None, _of_picture("M", "The height of its lowest point.")] = None,
    highest: Annotated[float | None, _of_picture("M", "The height of its highest point.")] = None,
    map_picture: Annotated[
        Path | None, _of_picture("FILE", "Click the road out on this map, north up.")
    ] = None,
    start: Annotated[
        str | None, _of_picture("LAT,LON", "Where the road on that map starts.", "--from")
    ] = None,
    as_json: Json = False,
) -> None:
    """Save a cleaned course with all its marks as one FILE.course. COURSE may be a picture of a profile."""
    if not _is_saved_course(output):
        raise InputError(f"{output}: the name must end in .course; `course export` writes other formats")
    never_read(output)
    if (length_km, lowest, highest, map_picture, start) == (None,) * 5:
        _write(course := given.load(every_note=True), output, as_json)
        _note_hazards(course)
        return
    if length_km is None or lowest is None or highest is None:
        raise InputError("a picture of a profile needs all of --length-km, --lowest and --highest")
    if given.dem or given.map_file:
        raise InputError("a picture gives the heights and the road; leave out --dem and --map")
    course = _traced(given.source, (length_km, lowest, highest), map_picture, start)
    _write(course if given.last_km is None else course.last_part(1000 * given.last_km), output, as_json)


@app.command()
@with_option_groups
def export(given: CourseOptions, output: Output, as_json: Json = False) -> None:
    """Write a course for other programs, as FILE.gpx, .geojson or .csv."""
    if _is_saved_course(output):
        raise InputError(f"{output}: `course build` writes saved courses; export .gpx, .geojson or .csv")
    never_read(output)
    _write(given.load(), output, as_json)


@app.command()
@with_option_groups
def plot(given: CourseOptions, output: Output, as_json: Json = False) -> None:
    """Draw the map and the profile for a race book, as FILE.png, .svg or .pdf."""
    from peloton.plots.common.style import save_figure
    from peloton.plots.course import course_figure

    never_read(output)
    course = given.load()
    save_figure(course_figure(course), output)
    _report(course, output, as_json)


app.command()(check)
app.command()(recon)


@app.command("list")
def list_bundled(as_json: Json = False) -> None:
    """List the courses that come with Peloton."""
    from peloton.course.course import Course
    from peloton.course.load import bundled_courses

    courses = {name: Course.load(name) for name in bundled_courses()}
    if as_json:
        rows = [
            {"name": name, "title": course.name, "distance_m": course.distance_m, "ascent_m": course.ascent_m}
            for name, course in courses.items()
        ]
        print_json({"courses": rows})
        return
    print_table(
        ["course", ">km", ">ascent", ">climbs", "race"],
        (
            [
                name,
                f"{course.distance_m / 1000:.1f}",
                f"{course.ascent_m:,.0f} m",
                len(course.climbs),
                course.name,
            ]
            for name, course in courses.items()
        ),
    )
    print(f"\nScenarios, which open as a course does: {', '.join(bundled_courses('scenarios'))}")
    print(f"For `peloton tour`: {', '.join(bundled_courses('tours'))}")


def _traced(
    source: str, scale: tuple[float, float, float], map_picture: Path | None, start: str | None
) -> "Course":
    from peloton.course.load import PICTURE_EXTENSIONS, course_of_layout
    from peloton.formats.common.files import extension
    from peloton.formats.racing.course_file import Layout, Picture
    from peloton.maps.places import position

    if extension(Path(source)) not in PICTURE_EXTENSIONS:
        raise InputError(f"{source}: is no .png or .jpg; --length-km and the rest are for a picture")
    place = position(start) if start and map_picture else None
    if start and not place:
        raise InputError("--from takes the LAT,LON at which the road on --map-picture starts")
    picture = Picture(*scale, start=(place.lat_deg, place.lon_deg) if place else None)
    course = course_of_layout(Layout(track=source, picture=picture), Path(source))
    if map_picture:  # only now, so that no clicking is wasted on a profile that cannot be traced
        from peloton.viewer.trace_picture import Tracer

        picture = replace(picture, outline=Tracer(map_picture).run())
        course = course_of_layout(Layout(track=source, picture=picture), Path(source))
    print_notes(course.notes)
    return course


def _note_hazards(course: "Course") -> None:
    from peloton.course.safety.check import find_hazards

    found = find_hazards(course)
    print_notes(f"hazard at km {one.distance_m / 1000:.1f}: {one.text}" for one in found if one.serious)
    if others := sum(not one.serious for one in found):
        print_notes([f"`peloton course check` lists {counted(others, 'place')} at which to warn the riders"])


def _is_saved_course(path: Path) -> bool:
    from peloton.course.load import SAVED_EXTENSIONS
    from peloton.formats.common.files import extension

    return extension(path) in SAVED_EXTENSIONS


def _write(course: "Course", output: Path, as_json: bool) -> None:
    course.save(output)
    _report(course, output, as_json)


def _report(course: "Course", output: Path, as_json: bool) -> None:
    if as_json:
        print_json({"file": str(output), **_facts(course)})
    else:
        console().print(f"Wrote {course.name}, {course.distance_m / 1000:.1f} km, to {output}")


def _facts(course: "Course") -> dict[str, Any]:
    grid = course.grid
    return {
        "name": course.name,
        "distance_m": course.distance_m,
        "neutral_m": course.neutral_m,
        "ascent_m": course.ascent_m,
        "min_height_m": float(grid.height_m.min()),
        "max_height_m": float(grid.height_m.max()),
        "max_grade_pct": 100 * max(float(grid.grade_frac.max()), 0.0),
        "time_trial": course.time_trial,
        "one_day": course.one_day,
        "climbs": [*map(asdict, course.climbs)],
        "sprints": [*map(asdict, course.sprints)],
        "feeds": [*map(asdict, course.feeds)],
        "sectors": [
            {"surface": surface.word, "start_m": start_m, "end_m": end_m}
            for start_m, end_m, surface in course.route.road.rough_sectors()
        ],
        "notes": course.notes,
    }


def _itinerary(facts: dict[str, Any]) -> list[list[str]]:
    """Everything on the way, in order: a climb at its summit, and a sector at its start."""

    def length(stretch: dict[str, Any]) -> str:
        return f"{(stretch['end_m'] - stretch['start_m']) / 1000:.1f} km"

    stops = [(mark["distance_m"], "sprint", mark["name"]) for mark in facts["sprints"]]
    stops += [(mark["distance_m"], "feed zone", mark["name"]) for mark in facts["feeds"]]
    rows: list[tuple[Any, ...]] = [*stops]
    rows += [(sector["start_m"], sector["surface"], "", length(sector)) for sector in facts["sectors"]]
    for climb in facts["climbs"]:
        figures = length(climb), f"{climb['grade_frac']:.1%}", f"{climb['gain_m']:,.0f} m"
        rows.append((climb["end_m"], f"climb, cat. {climb['category']}", climb["name"] or "", *figures))
    return [
        [f"{at_m / 1000:.1f}", f"{max(facts['distance_m'] - at_m, 0) / 1000:.1f}", *cells]
        for at_m, *cells in sorted(rows)
    ]

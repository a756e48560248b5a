"""What every command that takes a course accepts."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from peloton.cli.output import print_notes

if TYPE_CHECKING:
    from peloton.course.course import Course

CourseSource = Annotated[
    str,
    typer.Argument(
        metavar="COURSE",
        help="A bundled course (see `peloton course list`); a GPX, GeoJSON, CSV, TOML or .course file; "
        "or, with --map, towns: 'Ordino > Canillo > Encamp'.",
        show_default=False,
    ),
]
LastKm = Annotated[
    float | None,
    typer.Option("--last-km", metavar="N", help="Keep at most the last N km, to leave out a neutral start."),
]
Dem = Annotated[
    list[Path] | None,
    typer.Option(
        "--dem",
        metavar="FILE",
        help="Heights from a GeoTIFF, an SRTM tile, or a folder or zip of them; repeatable.",
    ),
]
MapFile = Annotated[
    Path | None,
    typer.Option("--map", metavar="FILE", help="Put the course on the roads of this OpenStreetMap extract."),
]


def load_course(
    source: str, last_km: float | None, dem: list[Path] | None, map_file: Path | None
) -> "Course":
    """Load it, and say what was mended or guessed on the way."""
    from peloton.course.course import Course

    course = Course.load(source, last_km=last_km, dem=dem, roadmap=map_file)
    print_notes(course.notes)
    return course

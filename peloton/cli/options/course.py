"""What every command that takes a course, or a map and places, accepts."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from peloton.base.errors import InputError
from peloton.cli.output import print_notes

if TYPE_CHECKING:
    from peloton.course.course import Course
    from peloton.maps.roadmap import RoadMap

CourseSource = Annotated[
    str,
    Argument(
        metavar="COURSE",
        help="A bundled course (see `peloton course list`); a GPX, GeoJSON, CSV, TOML or .course file; "
        "or, with --map, towns: 'Ordino > Canillo > Encamp'.",
        show_default=False,
    ),
]
LastKm = Annotated[
    float | None,
    Option("--last-km", metavar="N", help="Keep at most the last N km, to leave out a neutral start."),
]
Dem = Annotated[
    list[Path] | None,
    Option(
        "--dem",
        metavar="FILE",
        help="Heights from a GeoTIFF, an SRTM tile, or a folder or zip of them; repeatable.",
    ),
]
MapFile = Annotated[
    Path | None,
    Option("--map", metavar="FILE", help="Put the course on the roads of this OpenStreetMap extract."),
]
MapSource = Annotated[Path, Argument(metavar="MAP", help="An OpenStreetMap extract: .osm.pbf or .osm.")]
Close = Annotated[
    list[str] | None, Option(metavar="PLACE", help="Shut the nearest road, or a named street; repeatable.")
]
Travel = Annotated[str, Option("--mode", help="car, bike, gravel, foot, or a union such as car+foot.")]


def load_course(
    source: str,
    last_km: float | None,
    dem: list[Path] | None,
    map_file: Path | None,
    *,
    every_note: bool = False,
) -> "Course":
    """Load a course, and say what was guessed on the way; with `every_note`, how it was cleaned too."""
    from peloton.course.course import Course

    course = Course.load(source, last_km=last_km, dem=dem, roadmap=map_file)
    print_notes(course.notes if every_note else course.warnings)
    return course


@dataclass(frozen=True)
class CourseOptions:
    """A course, and the options that say how to open it."""

    source: CourseSource
    last_km: LastKm = None
    dem: Dem = None
    map_file: MapFile = None

    def load(self, *, every_note: bool = False) -> "Course":
        """Open the course, and print its notes."""
        return load_course(self.source, self.last_km, self.dem, self.map_file, every_note=every_note)


def load_map(source: Path, dem: list[Path] | None, close: list[str] | None) -> "RoadMap":
    """Load a map, shut the roads of `--close`, and say which they were."""
    from peloton.maps.roadmap import RoadMap

    roadmap = RoadMap.load(source, dem=dem)
    print_notes(f"closed {roadmap.close(place).name}" for place in close or ())
    return roadmap


def one_list(option: str, places: list[str] | None, file: Path | None) -> list[str] | Path:
    """Give the places of `--post ...` or else the file of `--posts`, for an `option` of `--post`."""
    if file and not places:
        return file
    if file or len(places or ()) < 2:
        raise InputError(f"give either {option} PLACE twice or more, or {option}s FILE")
    return places or []

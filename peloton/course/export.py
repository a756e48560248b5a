"""A course as a file, in the format that its extension names."""

from pathlib import Path
from typing import TYPE_CHECKING

from peloton.base.errors import InputError
from peloton.course.course import Course
from peloton.course.load import SAVED_EXTENSIONS
from peloton.course.saved import KIND, VERSION, pack_course
from peloton.course.waypoints import waypoints_of_course
from peloton.formats.common.archive import write_archive
from peloton.formats.common.files import extension
from peloton.formats.common.table import write_table
from peloton.formats.tracks.geojson import write_geojson
from peloton.formats.tracks.gpx import write_gpx
from peloton.formats.tracks.track import Track, Waypoint

if TYPE_CHECKING:
    from peloton.course.recon import Recon

_MAP_WRITERS = {".gpx": write_gpx, ".geojson": write_geojson}


def write_course(path: Path, course: Course) -> None:
    road, ending = course.route.road, extension(path)
    if ending in SAVED_EXTENSIONS:
        write_archive(path, KIND, VERSION, pack_course(course))
    elif ending == ".csv":
        columns = {"distance_m": road.distance_m.round(2), "height_m": road.height_m.round(2)}
        if road.located:
            columns |= {"lat": road.lat_deg.round(7), "lon": road.lon_deg.round(7)}
        write_table(path, list(columns), zip(*(column.tolist() for column in columns.values()), strict=True))
    elif ending not in _MAP_WRITERS:
        raise InputError(f"{path}: the name must end in .course, .gpx, .geojson or .csv")
    else:
        _write_line(path, course, waypoints_of_course(course))


def write_recon(path: Path, course: Course, report: "Recon") -> None:
    """The course with a waypoint where each finding starts, and at each of the last kilometres."""
    if extension(path) not in _MAP_WRITERS:
        raise InputError(f"{path}: the name must end in .gpx or .geojson")
    road = course.route.road
    marks = [(one.start_m, one.text, f"Recon {one.kind}") for one in report.findings]
    marks += [
        (
            road.length_m - km.to_go_m,
            f"{km.to_go_m / 1000:.2g} km to go, {km.grade_frac:z.1%}",
            "Recon finale",
        )
        for km in report.finale
    ]
    waypoints = []
    for at_m, text, kind in sorted(marks):
        at = round(at_m / road.distance_m[1])
        waypoints.append(Waypoint(text, kind, road.lat_deg[at], road.lon_deg[at], f"km {at_m / 1000:.2f}"))
    _write_line(path, course, tuple(waypoints))


def _write_line(path: Path, course: Course, waypoints: tuple[Waypoint, ...]) -> None:
    road = course.route.road
    if not road.located:
        raise InputError(f"{path}: {course.name} is a profile with no positions; write it as .csv or .course")
    track = Track(road.height_m, road.lat_deg, road.lon_deg, name=course.name, waypoints=waypoints)
    _MAP_WRITERS[extension(path)](path, track)

"""A course as a file, in the format that its extension names."""

from pathlib import Path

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

MAP_WRITERS = {".gpx": write_gpx, ".geojson": write_geojson}


def write_course(path: Path, course: Course) -> None:
    """Write a course in the format that the file's name ends in."""
    road, ending = course.route.road, extension(path)
    if ending in SAVED_EXTENSIONS:
        write_archive(path, KIND, VERSION, pack_course(course))
    elif ending == ".csv":
        columns = {"distance_m": road.distance_m.round(2), "height_m": road.height_m.round(2)}
        if road.located:
            columns |= {"lat": road.lat_deg.round(7), "lon": road.lon_deg.round(7)}
        write_table(path, list(columns), zip(*(column.tolist() for column in columns.values()), strict=True))
    elif ending not in MAP_WRITERS:
        raise InputError(f"{path}: the name must end in .course, .gpx, .geojson or .csv")
    else:
        write_line(path, course, waypoints_of_course(course))


def write_line(path: Path, course: Course, waypoints: tuple[Waypoint, ...]) -> None:
    """Write a course and some waypoints as GPX or GeoJSON."""
    road = course.route.road
    if not road.located:
        raise InputError(f"{path}: {course.name} is a profile with no positions; write it as .csv or .course")
    track = Track(road.height_m, road.lat_deg, road.lon_deg, name=course.name, waypoints=waypoints)
    MAP_WRITERS[extension(path)](path, track)

"""Whatever a user names, as a course."""

import os
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from peloton.base.errors import InputError, blaming, require_range
from peloton.base.files import FilePath
from peloton.base.text import one_line
from peloton.course.build.from_track import build_course
from peloton.course.build.road import road_of_track
from peloton.course.course import Course
from peloton.course.road import SHORTEST_M, Road
from peloton.course.saved import KIND, VERSION, unpack_course
from peloton.course.surroundings import NOTHING, Surroundings
from peloton.course.waypoints import closures_of_waypoints, read_signs
from peloton.formats.common.archive import read_archive
from peloton.formats.common.files import beside, extension, stem
from peloton.formats.racing.course_file import Layout, read_layout
from peloton.formats.racing.scenario_file import ScenarioFile, StagePlan, read_scenario_file
from peloton.formats.tracks.any_log import read_logged_track
from peloton.formats.tracks.geojson import read_geojson
from peloton.formats.tracks.gpx import read_gpx
from peloton.formats.tracks.profile_csv import read_profile
from peloton.formats.tracks.track import Itinerary, Track, read_itinerary

if TYPE_CHECKING:
    from peloton.maps.locate import Where

SAVED_EXTENSIONS = (".course", ".zip")
PICTURE_EXTENSIONS = (".png", ".jpg", ".jpeg")

_READERS = {
    **dict.fromkeys((".gpx", ".xml"), read_gpx),
    **dict.fromkeys((".geojson", ".json"), read_geojson),
    **dict.fromkeys((".csv", ".tsv", ".txt"), read_profile),
    **dict.fromkeys((".fit", ".tcx", ".kml", ".kmz", ".nmea", ".nma", ".log"), read_logged_track),
}
_TRACK_EXTENSIONS = (*_READERS, *PICTURE_EXTENSIONS)
_EXTENSIONS = (*_TRACK_EXTENSIONS, *SAVED_EXTENSIONS, ".toml")
_NEXT = re.compile(r"\s*(?:-?>|→)\s*")
_PACKAGE = Path(__file__).parent.parent


def bundled_folder() -> Path:
    """The folder of the files that come with Peloton: in the package, or beside it in a checkout."""
    return _PACKAGE / "courses" if (_PACKAGE / "courses").is_dir() else _PACKAGE.parent / "courses"


def bundled_courses(kind: str = "") -> dict[str, Path]:
    """The course files that come with Peloton, by name.

    `kind` is "scenarios" or "tours" for those.
    """
    return {path.stem: path for path in sorted((bundled_folder() / kind).glob("*.toml"))}


def scenario_file_of(source: FilePath) -> tuple[Path, ScenarioFile] | None:
    """The path and the content of a scenario, bundled or not; None for anything else."""
    path = bundled_courses("scenarios").get(os.fspath(source).lower(), Path(source))
    written = read_scenario_file(path) if extension(path) == ".toml" else None
    return (path, written) if written else None


def course_of_plan(path: Path, plan: StagePlan, around: Surroundings = NOTHING) -> Course:
    """The course that a scenario, or a stage of a tour, is raced on."""
    source = plan.course if plan.course.lower() in bundled_courses() else beside(path, plan.course)
    if plan.course.lower() in bundled_courses("scenarios") or scenario_file_of(source):
        raise InputError(f"`course` must name a course, and {plan.course} is a scenario")
    course = Course.load(source, last_km=plan.last_km, dem=around.dem, roadmap=around.roadmap)
    return replace(course, name=one_line(plan.name) or course.name)


def load_course(source: FilePath, around: Surroundings = NOTHING) -> Course:
    """Open whatever a user names as a course: see `Course.load`."""
    if scenario := scenario_file_of(source):
        with blaming(scenario[0]):
            return _course_of_scenario(*scenario, around)
    bundled = bundled_courses()
    path = bundled.get(os.fspath(source).lower(), Path(source))
    if isinstance(source, str) and _NEXT.search(source) and extension(path) not in _EXTENSIONS:
        return course_of_layout(Layout(places=tuple(_NEXT.split(source.strip()))), Path("course"), around)
    if extension(path) in SAVED_EXTENSIONS:
        return replace(unpack_course(path, read_archive(path, KIND, VERSION)), surroundings=around)
    if extension(path) == ".toml":
        return _course_of_file(path, around)
    if extension(path) in _TRACK_EXTENSIONS:
        return course_of_layout(Layout(track=str(path)), path, around)
    raise InputError(
        f"{source}: is not a bundled course ({', '.join(bundled)}) "
        f"or scenario ({', '.join(bundled_courses('scenarios'))}), nor towns such as 'Ordino > Pal', "
        "nor a file that ends in .gpx, .fit, .tcx, .kml, .kmz, .nmea, .geojson, .csv, .toml or .course"
    )


def _course_of_scenario(path: Path, written: ScenarioFile, around: Surroundings) -> Course:
    course = course_of_plan(path, written, _around(path, written.map, written.dem, around))
    if not written.neutral or (km := written.neutral.km) is None:
        return course
    with blaming("[neutral]"):
        if course.neutral or written.last_km is not None:
            raise InputError("the course already has its kilometre zero; remove `km`, or else what sets that")
        require_range("`km`", km, SHORTEST_M / 1000, round(course.distance_m / 2000, 1))
    return course.with_neutral(1000 * km)


def _around(path: Path, roadmap: str, dem: Sequence[str], given: Surroundings) -> Surroundings:
    """The map and rasters that a file names lie beside it, and give way to those that were `given`."""
    rasters = given.dem or [beside(path, name) for name in dem]
    return Surroundings.of(rasters, given.roadmap or (beside(path, roadmap) if roadmap else None))


def _course_of_file(path: Path, around: Surroundings) -> Course:
    layout = read_layout(path)
    with blaming(path):
        track = layout.track and str(beside(path, layout.track))
        if track and extension(Path(track)) not in _TRACK_EXTENSIONS:
            raise InputError(f"`track` must name a track, such as a GPX file, not {layout.track!r}")
        around = _around(path, layout.map, layout.dem, around)
    return course_of_layout(replace(layout, track=track), path, around)


def course_of_layout(layout: Layout, origin: Path, around: Surroundings = NOTHING) -> Course:
    """Build the course that a layout describes. Errors name `origin`, the file that the user gave."""
    found = _read(Path(layout.track), layout, around) if layout.track else Itinerary(layout.places)
    with blaming(Path(layout.track) if layout.track else origin):
        if isinstance(found, Itinerary):
            road, name, notes = _road_through(found.places, around)
        else:
            (road, notes), name = road_of_track(found, around), found.name
        signs, sign_notes = read_signs(road, found.waypoints)
        closures = closures_of_waypoints(found.waypoints)
    layout = replace(layout, name=layout.name or name or stem(origin))
    with blaming(origin):
        course = build_course(road, signs, layout, notes + sign_notes)
    course = replace(course, surroundings=around, closures=closures)
    if around.roadmap and road.located:
        from peloton.course.build.on_roads import name_climbs

        return name_climbs(around.roadmap, course)
    return course


def _read(path: Path, layout: Layout, around: Surroundings) -> Track | Itinerary:
    if extension(path) in PICTURE_EXTENSIONS:
        from peloton.course.build.from_picture import track_of_picture

        return track_of_picture(path, layout)
    if around.roadmap is None:
        return _READERS[extension(path)](path)
    return read_itinerary(path, _READERS[extension(path)])


def _road_through(places: Sequence["Where"], around: Surroundings) -> tuple[Road, str, list[str]]:
    if around.roadmap is None or (around.roadmap.source and not around.dem):
        raise InputError("a course through places needs roads and heights; give both --map and --dem")
    from peloton.course.build.line import road_of_trace
    from peloton.course.build.through_places import through_places

    trace, stops = through_places(around.roadmap, places)
    road, notes = road_of_trace(around.roadmap.network, trace, around.dem)
    name = f"{stops[0].name} – {stops[-1].name}" if stops[0].kind and stops[-1].kind else ""
    return road, name, notes

"""Whatever a user names, as a course."""

import os
from dataclasses import replace
from pathlib import Path

from peloton.base.errors import InputError, blaming
from peloton.base.wording import one_line
from peloton.course.building import build_course
from peloton.course.course import Course
from peloton.course.road import road_of_track
from peloton.course.saved import KIND, VERSION, unpack_course
from peloton.course.waypoints import read_signs
from peloton.formats.archive import read_archive
from peloton.formats.files import beside, extension, stem
from peloton.formats.geojson import read_geojson
from peloton.formats.gpx import read_gpx
from peloton.formats.layout import Layout, read_layout
from peloton.formats.logs import read_logged_track
from peloton.formats.profile import read_profile
from peloton.formats.scenario_file import ScenarioFile, StagePlan, read_scenario_file

SAVED_EXTENSIONS = (".course", ".zip")

_READERS = {
    **dict.fromkeys((".gpx", ".xml"), read_gpx),
    **dict.fromkeys((".geojson", ".json"), read_geojson),
    **dict.fromkeys((".csv", ".tsv", ".txt"), read_profile),
    **dict.fromkeys((".fit", ".tcx", ".kml", ".kmz", ".nmea", ".nma", ".log"), read_logged_track),
}
_PACKAGE = Path(__file__).parent.parent


def bundled_courses(kind: str = "") -> dict[str, Path]:
    """The course files that come with Peloton, by name: in the package, or beside it in a checkout.

    `kind` is "scenarios" or "tours" for those.
    """
    folder = _PACKAGE / "courses" if (_PACKAGE / "courses").is_dir() else _PACKAGE.parent / "courses"
    return {path.stem: path for path in sorted((folder / kind).glob("*.toml"))}


def scenario_file_of(source: str | os.PathLike[str]) -> tuple[Path, ScenarioFile] | None:
    """The path and the content of a scenario, bundled or not; None for anything else."""
    path = bundled_courses("scenarios").get(os.fspath(source).lower(), Path(source))
    written = read_scenario_file(path) if extension(path) == ".toml" else None
    return (path, written) if written else None


def course_of_plan(path: Path, plan: StagePlan) -> Course:
    """The course that a scenario, or a stage of a tour, is raced on."""
    source = plan.course if plan.course.lower() in bundled_courses() else beside(path, plan.course)
    if plan.course.lower() in bundled_courses("scenarios") or scenario_file_of(source):
        raise InputError(f"`course` must name a course, and {plan.course} is a scenario")
    course = Course.load(source, last_km=plan.last_km)
    return replace(course, name=one_line(plan.name) or course.name)


def load_course(source: str | os.PathLike[str]) -> Course:
    if scenario := scenario_file_of(source):
        with blaming(scenario[0]):
            return course_of_plan(*scenario)
    bundled = bundled_courses()
    path = bundled.get(os.fspath(source).lower(), Path(source))
    if extension(path) in SAVED_EXTENSIONS:
        return unpack_course(path, read_archive(path, KIND, VERSION))
    if extension(path) == ".toml":
        layout = read_layout(path)
        track_path = path.parent / layout.track.replace("\\", "/")
        if extension(track_path) not in _READERS or not layout.track.isprintable():
            raise InputError(f"{path}: `track` must name a track, such as a GPX file, not {layout.track!r}")
        return _course_of_track(track_path, layout, path)
    if extension(path) in _READERS:
        return _course_of_track(path, Layout(track=path.name), path)
    raise InputError(
        f"{source}: is not a bundled course ({', '.join(bundled)}) "
        f"or scenario ({', '.join(bundled_courses('scenarios'))}), "
        "nor a file that ends in .gpx, .fit, .tcx, .kml, .kmz, .nmea, .geojson, .csv, .toml or .course"
    )


def _course_of_track(track_path: Path, layout: Layout, layout_path: Path) -> Course:
    track = _READERS[extension(track_path)](track_path)
    with blaming(track_path):
        road, notes = road_of_track(track)
        signs, sign_notes = read_signs(road, track.waypoints)
    layout = replace(layout, name=layout.name or track.name or stem(layout_path))
    with blaming(layout_path):
        return build_course(road, signs, layout, notes + sign_notes)

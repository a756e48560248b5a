"""A course as part of an archive: its road as columns, and the rest as JSON with a version of its own."""

import math
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, get_args

import numpy as np

from peloton.base.arrays import Floats
from peloton.base.errors import InputError, require_range
from peloton.base.text import Routine, one_line
from peloton.course.climbs import Climb
from peloton.course.course import Course, Mark
from peloton.course.diversion import Diversion, KeptClosure
from peloton.course.road import NARROWEST_M, WIDEST_M, Road, even_samples_m, require_length
from peloton.course.route import Route
from peloton.formats.common.archive import Archive
from peloton.formats.common.documents import Checked, checked, require_version
from peloton.formats.racing.course_file import Category, SurfaceName
from peloton.maps.heights.clean import HIGHEST_M, LOWEST_M, MAX_GRADE_FRAC
from peloton.physics.surface import Surface

KIND, VERSION = "course", 2

_RACED, _NEUTRAL = f"{KIND}/", f"{KIND}/neutral_"  # how the names of their columns begin
_COLUMN_RANGES = {
    "lat_deg": (-90.0, 90.0),
    "lon_deg": (-180.0, 180.0),
    "height_m": (LOWEST_M - 100, HIGHEST_M + 100),
    "curvature_pm": (-1.0, 1.0),
    "width_m": (NARROWEST_M, WIDEST_M),
}


@dataclass(frozen=True)
class _Paving(Checked):
    start_m: float
    surface: SurfaceName


@dataclass(frozen=True)
class _Document(Checked):
    version: int
    name: str
    distance_m: float
    time_trial: bool
    surfaces: tuple[_Paving, ...]
    climbs: tuple[Climb, ...]
    sprints: tuple[Mark, ...]
    feeds: tuple[Mark, ...]
    notes: tuple[str, ...]
    one_day: bool = False
    diversions: tuple[Diversion, ...] = ()
    closures: tuple[KeptClosure, ...] = ()
    neutral_m: float = 0.0


def pack_course(course: Course) -> Archive:
    """Pack a course for an archive: the key `course` and the columns `course/...`."""
    road = course.route.road
    surfaces = [
        {"start_m": start_m, "surface": Surface(int(code)).word}
        for start_m, _, code in road.stretches("surface")
    ]
    document = {
        "version": VERSION,
        "name": course.name,
        "distance_m": course.distance_m,
        "time_trial": course.time_trial,
        "one_day": course.one_day,
        "surfaces": surfaces,
        **{key: [*map(asdict, getattr(course, key))] for key in ("climbs", "sprints", "feeds")},
        "notes": list(course.notes),
        "diversions": [*map(asdict, course.diversions)],
        "closures": [*map(asdict, course.closures)],
        "neutral_m": course.neutral_m,
    }
    roads = {_RACED: road} | ({_NEUTRAL: course.neutral} if course.neutral else {})
    columns = {part + name: getattr(one, name) for part, one in roads.items() for name in _COLUMN_RANGES}
    return Archive({KIND: document}, columns)


def unpack_course(path: Path, archive: Archive) -> Course:
    """The course that was packed, to the bit. `path` is named if it is damaged.

    Its notes were told when it was built, so none needs repeating.
    """
    document = archive.document.get(KIND)
    if isinstance(document, dict):
        require_version(path, document.get("version"), VERSION)
    try:
        saved = checked(_Document, document)
        road = _road(archive.columns, _RACED, saved.distance_m, saved.surfaces)
        neutral = _road(archive.columns, _NEUTRAL, saved.neutral_m, ()) if saved.neutral_m else None
        _require_marks(saved)
        closures = _closures(saved)
    except InputError as error:
        raise InputError(f"{path}: is damaged ({error}); save it again") from error
    climbs = tuple(replace(climb, name=climb.name and one_line(climb.name)) for climb in saved.climbs)
    sprints, feeds = (
        tuple(Mark(one_line(mark.name), mark.distance_m) for mark in marks)
        for marks in (saved.sprints, saved.feeds)
    )
    notes = tuple(Routine(one_line(note)) for note in saved.notes)
    course = Course(one_line(saved.name), Route.along(road), climbs, sprints, feeds, saved.time_trial, notes)
    diversions = tuple(one.tidied() for one in saved.diversions)
    return replace(course, one_day=saved.one_day, diversions=diversions, closures=closures, neutral=neutral)


def _closures(saved: _Document) -> tuple[KeptClosure, ...]:
    closures = saved.closures if saved.version > 1 else tuple(map(_closure_behind, saved.diversions))
    return tuple(closure.verified() for closure in closures)


def _closure_behind(detour: Diversion) -> KeptClosure:
    """Version 1 kept one spot of a closure, and no hours. A spot on a junction moves into the old road."""
    inner = detour.given_up[2:-2] or (detour.closed_at,)
    spot = min(inner, key=lambda point: math.dist(point, detour.closed_at))
    return KeptClosure.at(detour.closure, spot)


def _road(columns: dict[str, Any], part: str, length_m: float, surfaces: tuple[_Paving, ...]) -> Road:
    require_length(length_m)
    distance_m = even_samples_m(length_m)
    values = {name: _column(name, columns.get(part + name), len(distance_m)) for name in _COLUMN_RANGES}
    if np.isnan(values["lat_deg"][0]) != np.isnan(values["lon_deg"][0]):
        raise InputError("its positions are incomplete")
    steepest_frac = np.abs(np.diff(values["height_m"])).max() / distance_m[1]
    require_range("its steepest gradient", steepest_frac, 0, 3 * MAX_GRADE_FRAC)
    starts_m = [0.0, *(paving.start_m for paving in surfaces)]
    if starts_m != sorted(starts_m):
        raise InputError("its surfaces are out of order")
    codes = [Surface.ASPHALT, *(Surface[paving.surface.upper()] for paving in surfaces)]
    surface = np.array(codes, dtype=np.uint8)[np.searchsorted(starts_m, distance_m, side="right") - 1]
    return Road(distance_m=distance_m, surface=surface, under=None, **values)


def _column(name: str, column: Any, samples: int) -> Floats:
    if column is None or column.shape != (samples,) or column.dtype.kind != "f":
        raise InputError(f"{name} must be a column of {samples} numbers")
    if not (name.endswith("_deg") and np.isnan(column).all()):  # a profile has no positions
        for extreme in (column.min(), column.max()):
            require_range(name, extreme, *_COLUMN_RANGES[name])
    return np.asarray(column, dtype=np.float64)


def _require_marks(saved: _Document) -> None:
    distances_m = [mark.distance_m for mark in saved.sprints + saved.feeds]
    if any(len(one.given_up) < 2 for one in saved.diversions):
        raise InputError("a detour has lost the road that it replaces")
    distances_m += [one.end_m for one in saved.diversions]
    for climb in saved.climbs:
        distances_m += [climb.start_m, climb.end_m]
        if climb.category not in get_args(Category) or climb.end_m <= climb.start_m:
            raise InputError("a climb has no length or no category")
    for distance_m in distances_m:
        require_range("the distance of a mark", distance_m, 0, saved.distance_m + 1, "m")

"""Waypoints as a course's layout, and back: `Sprint: Lille`, `Col du Tourmalet`, `Cobbles`, `Km 0`."""

import json
import re
from dataclasses import asdict, dataclass
from itertools import pairwise
from typing import cast

import numpy as np

from peloton.base.arrays import runs
from peloton.base.errors import InputError
from peloton.base.geometry import apart_m
from peloton.base.text import listed
from peloton.course.course import Course
from peloton.course.diversion import KeptClosure
from peloton.course.road import USUAL_WIDTH_M, Road
from peloton.formats.common.documents import checked
from peloton.formats.racing.course_file import Category, Layout, Line, Sector, Summit, SurfaceName
from peloton.formats.tracks.track import Waypoint
from peloton.physics.surface import Surface

MAX_MARKS = 1000
_NEAR_M = 150.0  # a waypoint farther than this from the road is not on the course
_SAME_PASS_M = 30.0  # the road passes a waypoint again only if it comes about as near as its nearest

_NUMBER = r"[ :=]*(?P<value>\d{1,4}(?:[.,]\d+)?)"
_ROUGH = r"(?:cobbles|cobblestones|pav[eé]s?|gravel)"
# A type, or the start of a name. The first that matches counts.
_KINDS = {
    kind: re.compile(rf"(?:{pattern})(?!\w)[\s:–-]*", re.IGNORECASE)
    for kind, pattern in {
        "zero": r"(?:km ?0|kilomet(?:re|er) (?:0|zero)|d[eé]part r[eé]el)$",
        "sprint": r"(?:intermediate )?sprint",
        "feed": r"feed(?:ing)?(?: ?zone| station)?|food|ravitaillement|ravito",
        "climb": r"(?:(?:climb|summit|kom|qom|gpm) )?(?:cat(?:egory|\.)? ?)?(?P<value>hc)"
        r"|(?:(?:climb|summit|kom|qom|gpm) )?cat(?:egory|\.)? ?(?P<grade>[1-4])|climb|summit|kom|qom|gpm",
        "asphalt": rf"asphalt|tarmac|end(?: of)? {_ROUGH}|{_ROUGH}[\s:–-]+end",
        "cobbles": r"cobbles|cobblestones|pav[eé]s?",
        "gravel": r"gravel",
        "width": rf"width{_NUMBER} ?m?",
        "laps": r"laps[ :=]*(?P<value>\d{1,4})|(?P<grade>\d{1,4}) laps",
    }.items()
}
_HILL_NAME = re.compile(r"(?:col|c[oô]te|mur|alto|puerto|passo) ", re.IGNORECASE)
_CLOSED = "Road closed"
_OFF_THE_COURSE = ("Recon ", "Direction", _CLOSED)  # types that Peloton writes, and that mark nothing on it
_STATED_KM = re.compile(r"km (\d+\.\d+)")


@dataclass(frozen=True)
class Sign:
    """What a waypoint means, and each distance at which the road passes it."""

    kind: str
    name: str
    value: str
    passes_m: list[float]


def read_signs(road: Road, waypoints: tuple[Waypoint, ...]) -> tuple[list[Sign], list[str]]:
    """The waypoints that mark something on this road, and notes on the others."""
    meanings = [(place, _meaning(place)) for place in waypoints if not place.kind.startswith(_OFF_THE_COURSE)]
    if sum(meaning is not None for _, meaning in meanings) > MAX_MARKS:
        raise InputError(f"has over {MAX_MARKS} waypoints that mark something; remove some")
    signs: list[Sign] = []
    unused: dict[str, list[str]] = {}
    for place, meaning in meanings:
        if meaning and (passes_m := _passes_m(road, place)):
            signs.append(Sign(*meaning, passes_m))
        else:
            why = f"are over {_NEAR_M:g} m from the road" if meaning else "are no mark that Peloton knows"
            unused.setdefault(why, []).append(repr(place.name))
    return signs, [f"ignored waypoints that {why}: {listed(names)}" for why, names in unused.items()]


def layout_of_signs(signs: list[Sign], zero_m: float, length_m: float) -> tuple[Layout, list[str]]:
    """Turn waypoints into the layout of the road from `zero_m` on, with notes."""
    passes = sorted(
        (((at_m - zero_m) / 1000, sign) for sign in signs for at_m in sign.passes_m), key=lambda each: each[0]
    )
    end_km = (length_m - zero_m) / 1000

    def of_kind(*kinds: str) -> list[tuple[float, Sign]]:
        return [(km, sign) for km, sign in passes if sign.kind in kinds]

    def until_next(*kinds: str) -> list[tuple[float, float, Sign]]:
        starts = [(max(km, 0), sign) for km, sign in of_kind(*kinds)]
        spans = pairwise([*starts, *((end_km, sign) for _, sign in starts[-1:])])
        return [(km, to_km, sign) for (km, sign), (to_km, _) in spans if to_km > km]

    paving = until_next(*(surface.word for surface in Surface))
    sectors = [Sector(km, to_km, surface=cast(SurfaceName, sign.kind)) for km, to_km, sign in paving]
    sectors += [Sector(km, to_km, width_m=float(sign.value)) for km, to_km, sign in until_next("width")]
    laps = [(max(km, 0), int(sign.value)) for km, sign in of_kind("laps") if km > -_NEAR_M / 1000]
    layout = Layout(
        laps=laps[0][1] if laps else None,
        lap_from_km=laps[0][0] if laps else 0.0,
        sprints=tuple(Line(km, sign.name) for km, sign in of_kind("sprint") if km > 0),
        feeds=tuple(Line(km, sign.name) for km, sign in of_kind("feed") if km > 0),
        climbs=tuple(
            Summit(km, sign.name, category=cast(Category | None, sign.value or None))
            for km, sign in of_kind("climb")
            if km > 0
        ),
        sectors=tuple(sectors),
    )
    unended = [(km, sign.kind) for km, to_km, sign in paving if to_km == end_km and sign.kind != "asphalt"]
    return layout, [
        f"{kind} from km {km:.1f} to the finish: no `Asphalt` waypoint follows" for km, kind in unended
    ]


def waypoints_of_course(course: Course) -> tuple[Waypoint, ...]:
    """Waypoints that `read_signs` reads back. Each states its kilometre, in case the road passes twice."""
    road = course.route.road
    marks = [(mark.distance_m, "Sprint", mark.name) for mark in course.sprints]
    marks += [(mark.distance_m, "Feed", mark.name) for mark in course.feeds]
    marks += [(climb.end_m, f"Climb cat {climb.category}", climb.name or "") for climb in course.climbs]
    for start_m, _, code in road.stretches("surface"):
        if start_m or code != Surface.ASPHALT:
            marks.append((start_m, Surface(int(code)).word.title(), ""))
    for start_m, _, width_m in road.stretches("width_m"):
        if start_m or width_m != USUAL_WIDTH_M:
            marks.append((start_m, f"Width {width_m:g} m", ""))
    waypoints = []
    for at_m, kind, name in sorted(marks):
        at = round(at_m / road.distance_m[1])
        position = float(road.lat_deg[at]), float(road.lon_deg[at])
        waypoints.append(Waypoint(name or kind, kind, *position, f"km {at_m / 1000:.2f}"))
    for closure in (closure for closure in course.closures if closure.stretches):
        lat_deg, lon_deg, *_ = closure.stretches[len(closure.stretches) // 2]
        waypoints.append(Waypoint(closure.name, _CLOSED, lat_deg, lon_deg, json.dumps(asdict(closure))))
    return tuple(waypoints)


def closures_of_waypoints(waypoints: tuple[Waypoint, ...]) -> tuple[KeptClosure, ...]:
    """Read the closures that `waypoints_of_course` wrote.

    One that has lost its description shuts the road where it stands.
    """
    return tuple(_closure(place).verified() for place in waypoints if place.kind == _CLOSED)


def _closure(place: Waypoint) -> KeptClosure:
    if not place.description.startswith("{"):
        return KeptClosure.at(place.name, (place.lat_deg, place.lon_deg))
    try:
        return checked(KeptClosure, json.loads(place.description))
    except (InputError, ValueError, RecursionError) as error:
        raise InputError(
            f"the description of the closed road {place.name!r:.60} is damaged; remove the description"
        ) from error


def _meaning(place: Waypoint) -> tuple[str, str, str] | None:
    """A waypoint's kind, its own name, and the number or category that it carries."""
    for text in (place.kind, place.name):
        for kind, pattern in _KINDS.items():
            if found := pattern.match(text):
                label = pattern.match(place.name)
                value = next(filter(None, (label or found).groups() + found.groups()), "")
                rest = place.name[label.end() if label else 0 :]
                name = place.name if rest[:1].islower() else rest  # `Sprint de Lille` is all name
                return kind, name, value.upper().replace(",", ".")
    return ("climb", place.name, "") if _HILL_NAME.match(place.name) else None


def _passes_m(road: Road, place: Waypoint) -> list[float]:
    off_m = apart_m(road.lat_deg, road.lon_deg, place.lat_deg, place.lon_deg)
    nearest = [start + int(off_m[start:stop].argmin()) for start, stop in runs(off_m <= _NEAR_M)]
    passes_m = [float(road.distance_m[at]) for at in nearest if off_m[at] <= np.min(off_m) + _SAME_PASS_M]
    if passes_m and (stated := _STATED_KM.fullmatch(place.description)):
        return [min(passes_m, key=lambda at_m: abs(at_m - float(stated[1]) * 1000))]
    return passes_m

"""What a team wants to know before it races on a course."""

from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path
from typing import Literal

import numpy as np

from peloton.base.arrays import Floats, joined_runs, runs, smooth
from peloton.base.errors import InputError, require_range
from peloton.base.text import KMH_PER_MPS, length
from peloton.course.climbs import Climb, find_climbs
from peloton.course.course import Course
from peloton.course.export import MAP_WRITERS, write_line
from peloton.course.grid import RoadGrid
from peloton.course.safety.at_speed import FINALE_M, approach_mps, narrowings, sharp_bends
from peloton.formats.common.files import extension
from peloton.formats.tracks.track import Waypoint

Kind = Literal["climb", "descent", "crosswind", "narrowing", "surface", "bend", "sprint", "feed"]

# All of these are rules of thumb.
_RAMP_M = 200.0
_ECHELON_MPS = 5.0  # across the road, at 10 m
_ECHELON_M, _LULL_M = 1500.0, 500.0
_SHELTERLESS_FRAC = 0.04  # on a steeper climb shelter counts for little, whatever the wind
_HEADING_SIGMA_M = 100.0
_DESCENT_M = 80.0  # of height
_CORNER_PM = 1 / 60


@dataclass(frozen=True)
class Finding:
    """Something at a point of the course, or along a stretch. `text` is a line for the team's notes."""

    kind: Kind
    start_m: float
    end_m: float
    text: str


@dataclass(frozen=True)
class Kilometre:
    """One of the last kilometres. `headwind_mps` is at 10 m, and None if no wind was given."""

    to_go_m: float
    grade_frac: float
    width_m: float
    corners: int
    headwind_mps: float | None


@dataclass(frozen=True)
class Recon:
    """What there is to know about a course: findings along it, and its last kilometres.

    `straight_m` runs from the last corner to the line.
    """

    findings: tuple[Finding, ...]
    finale: tuple[Kilometre, ...]
    straight_m: float


def recon(course: Course, wind: tuple[float, float] | None = None) -> Recon:
    """List a course's climbs, descents, crosswinds, narrowings and bends, and describe its last kilometres.

    `wind` is the speed at 10 m, and the bearing in degrees that it comes from.
    """
    grid, blowing = course.grid, None
    if wind is not None:
        require_range("the wind", wind[0], 0, 40, "m/s")
        require_range("the direction of the wind", wind[1], 0, 360, "degrees")
        blowing = wind[0] * np.exp(1j * (np.radians(wind[1]) - grid.heading_rad))  # head + i from the right
    findings = [*_climbs(course), *_descents(course)]
    findings += [Finding("narrowing", h.distance_m, h.end_m, h.text) for h in narrowings(course.route.road)]
    findings += [Finding("bend", h.distance_m, h.end_m, h.text) for h in sharp_bends(grid)]
    findings += [
        Finding("surface", start_m, end_m, f"{surface.word.title()} for {length(end_m - start_m)}")
        for start_m, end_m, surface in course.route.road.rough_sectors()
    ]
    findings += [Finding("sprint", mark.distance_m, mark.distance_m, mark.name) for mark in course.sprints]
    findings += [Finding("feed", mark.distance_m, mark.distance_m, mark.name) for mark in course.feeds]
    if blowing is not None:
        findings += _crosswinds(grid, blowing.real, blowing.imag)
    corners_m = [grid.distance_m[stop - 1] for _, stop in runs(np.abs(grid.curvature_pm) > _CORNER_PM)]
    return Recon(
        tuple(sorted(findings, key=lambda finding: finding.start_m)),
        _finale(grid, corners_m, None if blowing is None else blowing.real),
        course.distance_m - float(max(corners_m, default=0)),
    )


def steepest_ramp(grid: RoadGrid, climb: Climb) -> tuple[float, float]:
    """The gradient of a climb's steepest 200 m, and the distance at which that starts."""
    ramp_m = min(_RAMP_M, climb.end_m - climb.start_m)
    feet_m = np.arange(climb.start_m, climb.end_m - ramp_m + 1, grid.step_m)
    rises_m = np.diff(np.interp([feet_m, feet_m + ramp_m], grid.distance_m, grid.height_m), axis=0)[0]
    return float(rises_m.max() / ramp_m), float(feet_m[rises_m.argmax()])


def _climbs(course: Course) -> list[Finding]:
    findings = []
    for climb in course.climbs:
        steepest_frac, at_m = steepest_ramp(course.grid, climb)
        text = (
            f"{climb.name or 'Climb'}, cat. {climb.category}: {length(climb.end_m - climb.start_m)} at "
            f"{climb.grade_frac:.1%}, steepest {steepest_frac:.0%} at km {at_m / 1000:.1f}"
        )
        findings.append(Finding("climb", climb.start_m, climb.end_m, text))
    return findings


def _descents(course: Course) -> list[Finding]:
    """They are the climbs of the road turned upside down."""
    road, grid, findings = course.route.road, course.grid, []
    for descent in find_climbs(replace(road, height_m=-road.height_m)):
        if descent.gain_m >= _DESCENT_M:
            on_it = (grid.distance_m >= descent.start_m) & (grid.distance_m <= descent.end_m)
            text = (
                f"Descent: {length(descent.end_m - descent.start_m)} at {descent.grade_frac:.1%}, "
                f"{descent.gain_m:,.0f} m down, "
                f"at up to {approach_mps(grid)[on_it].max() * KMH_PER_MPS:.0f} km/h"
            )
            findings.append(Finding("descent", descent.start_m, descent.end_m, text))
    return findings


def _crosswinds(grid: RoadGrid, head_mps: Floats, right_mps: Floats) -> list[Finding]:
    sigma, findings = _HEADING_SIGMA_M / grid.step_m, []
    gentle = smooth(grid.grade_frac, 3 * sigma) < _SHELTERLESS_FRAC
    for side, across_mps in (("right", right_mps), ("left", -right_mps)):
        exposed = gentle & (smooth(across_mps, sigma) >= _ECHELON_MPS)
        for start, stop in joined_runs(runs(exposed), _LULL_M / grid.step_m):
            start_m, end_m = grid.distance_m[[start, stop - 1]].tolist()
            if end_m - start_m >= _ECHELON_M:
                cross_mps, ahead_mps = across_mps[start:stop].mean(), head_mps[start:stop].mean()
                slant = (
                    "Cross"
                    if abs(ahead_mps) < cross_mps / 3
                    else "Cross-head"
                    if ahead_mps > 0
                    else "Cross-tail"
                )
                text = f"{slant}wind from the {side} for {length(end_m - start_m)}"
                text += f", {cross_mps * KMH_PER_MPS:.0f} km/h across"
                findings.append(Finding("crosswind", start_m, end_m, text))
    return findings


def _finale(grid: RoadGrid, corners_m: list[float], head_mps: Floats | None) -> tuple[Kilometre, ...]:
    length_m, kilometres = float(grid.distance_m[-1]), []
    for to_go_m, left_m in pairwise(
        sorted({min(at_m, length_m) for at_m in range(0, int(FINALE_M) + 1, 1000)}, reverse=True)
    ):
        start_m, end_m = length_m - to_go_m, length_m - left_m
        within = slice(int(start_m / grid.step_m), int(end_m / grid.step_m) + 1)
        rise_m = np.diff(np.interp([start_m, end_m], grid.distance_m, grid.height_m))[0]
        corners = sum(start_m < corner_m <= end_m for corner_m in map(float, corners_m))
        wind_mps = None if head_mps is None else float(head_mps[within].mean())
        kilometres.append(
            Kilometre(
                float(to_go_m), rise_m / (end_m - start_m), grid.width_m[within].min(), corners, wind_mps
            )
        )
    return tuple(kilometres)


def write_recon(path: Path, course: Course, report: Recon) -> None:
    """Write the course with a waypoint where each finding starts, and at each of the last kilometres."""
    if extension(path) not in MAP_WRITERS:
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
    write_line(path, course, tuple(waypoints))

"""What a team wants to know before it races on a course."""

from bisect import bisect_left
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Literal

import numpy as np

from peloton.base.arrays import Floats, runs, smooth
from peloton.base.errors import InputError, require_range
from peloton.base.text import KMH_PER_MPS
from peloton.course.course import Course
from peloton.course.export import MAP_WRITERS, write_line
from peloton.course.grid import RoadGrid
from peloton.formats.common.files import extension
from peloton.formats.tracks.track import Waypoint
from peloton.physics import power
from peloton.physics.cornering import DRY_GRIP_FRAC, GRIP_USED_FRAC, TOP_SPEED_MPS

Kind = Literal["climb", "crosswind", "narrowing", "surface", "bend", "sprint", "feed"]

FINALE_M = 5000.0

# All of these are rules of thumb.
_RAMP_M = 200.0
_ECHELON_MPS = 5.0  # across the road, at 10 m
_ECHELON_M, _LULL_M = 1500.0, 500.0
_SHELTERLESS_FRAC = 0.04  # on a steeper climb shelter counts for little, whatever the wind
_HEADING_SIGMA_M = 100.0
_NARROW_M, _NARROWER_M = 5.0, 1.5
_BUNCH_W, _FINALE_W, _MASS_KG, _DRAG_KGPM, _CRR = 330.0, 550.0, 77.0, 0.17, 0.004  # whoever leads the bunch
_SHED_MPS, _FINALE_SHED_MPS = 7.0, 2.5  # a bend is dangerous if this much speed must go before it
_SERIES_M = 600.0  # bends this close together are told as one
_CORNER_PM, _HAIRPIN_DEG = 1 / 60, 135.0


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
    """List a course's climbs, crosswinds, narrowings and bends, and describe its last kilometres.

    `wind` is the speed at 10 m, and the bearing in degrees that it comes from.
    """
    grid, blowing = course.grid, None
    if wind is not None:
        require_range("the wind", wind[0], 0, 40, "m/s")
        require_range("the direction of the wind", wind[1], 0, 360, "degrees")
        blowing = wind[0] * np.exp(1j * (np.radians(wind[1]) - grid.heading_rad))  # head + i from the right
    findings = [*_climbs(course), *_narrowings(course), *_bends(grid)]
    findings += [
        Finding("surface", start_m, end_m, f"{surface.word.title()} for {_length(end_m - start_m)}")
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


def _length(length_m: float) -> str:
    return f"{length_m / 1000:.1f} km" if length_m >= 950 else f"{round(length_m, -1):.0f} m"


def _climbs(course: Course) -> list[Finding]:
    grid, findings = course.grid, []
    for climb in course.climbs:
        ramp_m = min(_RAMP_M, climb.end_m - climb.start_m)
        feet_m = np.arange(climb.start_m, climb.end_m - ramp_m + 1, grid.step_m)
        rises_m = np.diff(np.interp([feet_m, feet_m + ramp_m], grid.distance_m, grid.height_m), axis=0)[0]
        text = (
            f"{climb.name or 'Climb'}, cat. {climb.category}: {_length(climb.end_m - climb.start_m)} at "
            f"{climb.grade_frac:.1%}, steepest {rises_m.max() / ramp_m:.0%} "
            f"at km {feet_m[rises_m.argmax()] / 1000:.1f}"
        )
        findings.append(Finding("climb", climb.start_m, climb.end_m, text))
    return findings


def _narrowings(course: Course) -> list[Finding]:
    stretches, findings = course.route.road.stretches("width_m"), []
    for at, ((_, _, before_m), (start_m, _, width_m)) in enumerate(pairwise(stretches), 1):
        if width_m <= _NARROW_M and before_m - width_m >= _NARROWER_M:
            end_m = next(
                (from_m for from_m, _, later_m in stretches[at:] if later_m > _NARROW_M), course.distance_m
            )
            text = f"Narrows from {before_m:g} to {width_m:g} m, for {_length(end_m - start_m)}"
            findings.append(Finding("narrowing", start_m, end_m, text))
    return findings


def _crosswinds(grid: RoadGrid, head_mps: Floats, right_mps: Floats) -> list[Finding]:
    sigma, findings = _HEADING_SIGMA_M / grid.step_m, []
    gentle = smooth(grid.grade_frac, 3 * sigma) < _SHELTERLESS_FRAC
    for side, across_mps in (("right", right_mps), ("left", -right_mps)):
        exposed = gentle & (smooth(across_mps, sigma) >= _ECHELON_MPS)
        for start, stop in _joined(runs(exposed), _LULL_M / grid.step_m):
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
                text = f"{slant}wind from the {side} for {_length(end_m - start_m)}"
                text += f", {cross_mps * KMH_PER_MPS:.0f} km/h across"
                findings.append(Finding("crosswind", start_m, end_m, text))
    return findings


def _joined(spans: list[tuple[int, int]], gap: float) -> list[tuple[int, int]]:
    joined = spans[:1]
    for start, stop in spans[1:]:
        if start - joined[-1][1] <= gap:
            start, _ = joined.pop()
        joined.append((start, stop))
    return joined


def _approach_mps(grid: RoadGrid, limit_mps: Floats, powers_w: Floats) -> Floats:
    """The speed that the head of a bunch would bring to each point, if it braked only at the bends."""
    pulls_n = _MASS_KG * power.road_npkg(grid.grade_frac, np.full_like(limit_mps, _CRR))
    speeds_mps, speed_mps = [], 10.0
    for pull_n, most_mps, power_w in zip(
        pulls_n.tolist(), limit_mps.tolist(), powers_w.tolist(), strict=True
    ):
        force_n = power_w / speed_mps - pull_n - _DRAG_KGPM * speed_mps**2
        speeds_mps.append(max(speed_mps**2 + 2 * force_n / _MASS_KG * grid.step_m, 9.0) ** 0.5)
        speed_mps = min(speeds_mps[-1], most_mps)
    return np.array(speeds_mps)


def _bends(grid: RoadGrid) -> list[Finding]:
    """Those that need hard braking, and near the finish any that need braking at all."""
    grip_mps2 = GRIP_USED_FRAC * DRY_GRIP_FRAC * power.GRAVITY_MPS2
    limit_mps = np.minimum(np.sqrt(grip_mps2 / np.maximum(np.abs(grid.curvature_pm), 1e-9)), TOP_SPEED_MPS)
    finale = grid.distance_m > grid.distance_m[-1] - FINALE_M
    approach_mps = _approach_mps(grid, limit_mps, np.where(finale, _FINALE_W, _BUNCH_W))
    shed_mps: dict[tuple[int, int], float] = {}
    for side in (1, -1):
        for start, stop in runs((side * grid.curvature_pm > 0) & (limit_mps < TOP_SPEED_MPS)):
            apex = start + int(limit_mps[start:stop].argmin())
            shed = approach_mps[start : apex + 1].max() - limit_mps[apex]
            if shed > (_FINALE_SHED_MPS if finale[apex] else _SHED_MPS):
                shed_mps[start, stop] = shed
    bends, findings = sorted(shed_mps), []
    series = _joined([bend for bend in bends if not finale[bend[0]]], _SERIES_M / grid.step_m)
    for first, last in series + [bend for bend in bends if finale[bend[0]]]:
        members = bends[bisect_left(bends, (first, 0)) : bisect_left(bends, (last, 0))]
        start, stop = max(members, key=shed_mps.__getitem__)
        turn_deg = np.degrees(grid.curvature_pm[start:stop].sum() * grid.step_m)
        slowest_kmh = limit_mps[start:stop].min() * KMH_PER_MPS
        text = (
            f"{'right' if turn_deg > 0 else 'left'} {'hairpin' if abs(turn_deg) > _HAIRPIN_DEG else 'bend'}"
        )
        text += f", {slowest_kmh + shed_mps[start, stop] * KMH_PER_MPS:.0f} down to {slowest_kmh:.0f} km/h"
        if len(members) > 1:
            worst = f"the worst, at km {start * grid.step_m / 1000:.1f}, is a {text}"
            text = f"{len(members)} bends in {_length((last - first) * grid.step_m)}; {worst}"
        start_m, end_m = grid.distance_m[[first, last - 1]].tolist()
        findings.append(Finding("bend", start_m, end_m, text[0].upper() + text[1:]))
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

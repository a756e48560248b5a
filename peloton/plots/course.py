"""A page for a race book: the map, the climbs, and the profile coloured by gradient."""

import math
from bisect import bisect
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from peloton.base.arrays import Floats
from peloton.course.climbs import Climb
from peloton.course.course import Course
from peloton.course.laps import first_round_m
from peloton.physics.surface import Surface
from peloton.plots.common.basemap import (
    course_km,
    draw_arrows,
    draw_basemap,
    draw_markers,
    draw_route,
    project_km,
)
from peloton.plots.common.labels import badge_style, draw_badge, draw_name
from peloton.plots.common.style import BLUE, FAINT_INK, GREEN, INK, RED, RULE, new_page, quiet_axes, shortened

_GRADE_EDGES_FRAC = (0.02, 0.04, 0.07, 0.10)
_GRADE_COLOURS = {
    "flat or down": "#cfd8dc",
    "2–4%": "#9ccc65",
    "4–7%": "#fdd835",
    "7–10%": "#f57c00",
    "over 10%": "#b71c1c",
}
_SURFACE_COLOURS = {Surface.COBBLES: "#4e342e", Surface.GRAVEL: "#c8a165"}
_CLIMB, _SPRINT, _FEED = RED, GREEN, BLUE
_SLICES = 260  # bands of colour across the profile
_MOST_LABELS, _MOST_ROWS = 32, 14
_LABEL_IN = 0.3  # across a flag and its two lines of text
_PROFILE_SHARE = 0.52  # of the profile's axes; labels take the rest


@dataclass(frozen=True)
class _Flag:
    distance_m: float
    badge: str
    colour: str
    label: str


def course_figure(course: Course) -> Figure:
    """Draw a course on an A4 page: its map, its hardest climbs and its profile."""
    grid = course.grid
    facts = [f"{course.distance_m / 1000:.1f} km", f"{course.ascent_m:,.0f} m of ascent"]
    facts += [f"highest point {grid.height_m.max():,.0f} m"] + ["time trial"] * course.time_trial
    figure = new_page(course.name, facts, 0.06)
    located = course.route.road.located
    if located:
        draw_course_map(figure.add_axes((0.06, 0.51, 0.50 if course.climbs else 0.90, 0.38)), course)
    _draw_climbs(figure.add_axes((0.60 if located else 0.06, 0.51, 0.36, 0.38)), course.climbs)
    tall = 0.39 if located else max(0.39, 0.74 - 0.025 * len(course.climbs))
    draw_profile(figure.add_axes((0.06, 0.10, 0.90, tall)), course)
    draw_grade_key(figure, course)
    return figure


def draw_grade_key(figure: Figure, course: Course) -> None:
    """Say at the foot of a figure what the colours of a profile mean."""
    surfaces = {kind.word: colour for kind, colour in _SURFACE_COLOURS.items() if kind in course.grid.surface}
    keys = [Patch(color=colour, label=label) for label, colour in (_GRADE_COLOURS | surfaces).items()]
    style: dict[str, Any] = {"frameon": False, "fontsize": 8, "labelcolor": FAINT_INK, "columnspacing": 1.2}
    figure.legend(handles=keys, loc="lower center", ncols=len(keys), **style)


def grade_colour(grade_frac: float) -> str:
    """The colour of a gradient."""
    return list(_GRADE_COLOURS.values())[bisect(_GRADE_EDGES_FRAC, grade_frac)]


def _flags(course: Course, most: int = _MOST_LABELS) -> list[_Flag]:
    """What is marked on the map and the profile: on a crowded course, the hardest climbs and the sprints."""
    flags = []
    for climb in hardest(course.climbs, most):
        top_m = np.interp(climb.end_m, course.grid.distance_m, course.grid.height_m)
        label = f"{shortened(climb.name, 22)}\n{top_m:,.0f} m" if climb.name else f"{top_m:,.0f} m"
        flags.append(_Flag(climb.end_m, climb.category, _CLIMB, label))
    flags += [_Flag(mark.distance_m, "S", _SPRINT, shortened(mark.name, 22)) for mark in course.sprints]
    flags += [_Flag(mark.distance_m, "F", _FEED, shortened(mark.name, 22)) for mark in course.feeds]
    return sorted(flags[:most], key=lambda flag: flag.distance_m)


def hardest(climbs: tuple[Climb, ...], most: int) -> list[Climb]:
    """The named climbs and then the hardest, up to so many, in riding order."""
    ranked = sorted(climbs, key=lambda climb: (climb.name is None, -climb.gain_m * climb.grade_frac))
    return sorted(ranked[:most], key=lambda climb: climb.end_m)


def _badge(axes: Axes, x: float, y: float, text: str, colour: str) -> None:
    axes.text(x, y, text, zorder=6, **badge_style(colour))


def _slices(course: Course) -> list[tuple[slice, str]]:
    """The grid in short runs, each with the colour of its mean gradient."""
    grid = course.grid
    edges = np.unique(np.linspace(0, len(grid.height_m) - 1, _SLICES + 1).round().astype(int))
    grades_frac = np.diff(grid.height_m[edges]) / np.diff(grid.distance_m[edges])
    return [
        (slice(edges[at], edges[at + 1] + 1), grade_colour(grade)) for at, grade in enumerate(grades_frac)
    ]


def draw_profile(axes: Axes, course: Course) -> None:
    """Draw the profile, coloured by gradient, under flags for its climbs, sprints and feed zones."""
    room = int(axes.bbox.width / axes.figure.dpi / _LABEL_IN)
    flags = _flags(course, room - 2)
    km, height_m = course.grid.distance_m / 1000, course.grid.height_m
    relief_m = max(float(np.ptp(height_m)), 40 * math.sqrt(km[-1]))  # so that a flat stage looks flat
    base_m = height_m.min() - 0.1 * relief_m
    span_m = 1.1 * relief_m / _PROFILE_SHARE
    slices = _slices(course)
    outlines = [
        [(km[part][0], base_m), *zip(km[part], height_m[part], strict=True), (km[part][-1], base_m)]
        for part, _ in slices
    ]
    axes.add_collection(PolyCollection(outlines, color=[colour for _, colour in slices], linewidth=0.4))
    axes.plot(km, height_m, color=INK, linewidth=1.1)
    for start_m, end_m, surface in course.route.road.rough_sectors():
        axes.axvspan(start_m / 1000, end_m / 1000, 0, 0.03, color=_SURFACE_COLOURS[surface])

    badge_m = base_m + (_PROFILE_SHARE + 0.07) * span_m
    places_km = _spread([flag.distance_m / 1000 for flag in flags], km[-1] / room, km[-1])
    for flag, place_km in zip(flags, places_km, strict=True):
        at_km = flag.distance_m / 1000
        stem_m = [np.interp(at_km, km, height_m), badge_m - 0.06 * span_m, badge_m]
        axes.plot([at_km, at_km, place_km], stem_m, color=flag.colour, linewidth=0.7, clip_on=False)
        _badge(axes, place_km, badge_m, flag.badge, flag.colour)
        label_m = badge_m + 0.04 * span_m
        axes.text(place_km, label_m, flag.label, rotation=90, size=7.5, ha="center", va="bottom", color=INK)

    quiet_axes(axes)
    ticks_m = MaxNLocator(5, steps=[1, 2, 5, 10]).tick_values(base_m, base_m + 1.1 * relief_m)
    axes.set_yticks([tick_m for tick_m in ticks_m if base_m <= tick_m <= base_m + 1.1 * relief_m])
    axes.yaxis.set_major_formatter("{x:,.0f} m")
    axes.xaxis.set_major_locator(MaxNLocator(room * 2 // 5, steps=[1, 2, 5, 10]))
    axes.xaxis.set_major_formatter("{x:g} km")
    axes.set(xlim=(0, km[-1]), ylim=(base_m, base_m + span_m))


def _spread(wanted: list[float], gap: float, end: float) -> list[float]:
    """Places near the wanted ones, in the same order, at least `gap` apart and not past `end`."""
    places = list(wanted)
    for at in range(1, len(places)):
        places[at] = max(places[at], places[at - 1] + gap)
    for at in reversed(range(len(places))):
        places[at] = min(places[at], end)
        end = places[at] - gap
    return places


def draw_course_map(axes: Axes, course: Course) -> None:
    """Draw a course on its map, with its direction, its climbs and marks, and any neutral section dotted."""
    grid, points_km, whole = course.grid, course_km(course), course.whole_road
    whole_km = project_km(course.plane, whole.lat_deg, whole.lon_deg)
    near_km = float(np.ptp(whole_km, axis=0).max()) / 100
    if course.neutral:
        draw_route(axes, whole_km[whole.distance_m <= 0], dashes=(1, 1))
    draw_route(axes, points_km)
    parts = [(climb.start_m, climb.end_m, _CLIMB) for climb in course.climbs]
    parts += [
        (start_m, end_m, _SURFACE_COLOURS[kind]) for start_m, end_m, kind in course.route.road.rough_sectors()
    ]
    lines = [
        points_km[round(start_m / grid.step_m) : round(end_m / grid.step_m) + 1]
        for start_m, end_m, _ in parts
    ]
    axes.add_collection(
        LineCollection(lines, colors=[colour for *_, colour in parts], linewidth=2.4, zorder=3)
    )
    first_lap_m = first_round_m(course)
    draw_arrows(axes, points_km[grid.distance_m <= first_lap_m])
    ends = {"Start": whole_km[0], "Finish": whole_km[-1]}
    if math.dist(whole_km[0], whole_km[-1]) < near_km:
        ends = {"Start and finish": whole_km[-1]}
    for name, point_km in (ends | {"Km 0": points_km[0]} if course.neutral else ends).items():
        draw_markers(axes, point_km, "o", INK, 6 if name == "Km 0" else 9)
        draw_name(axes, name, point_km)
    shown: list[tuple[str, Floats]] = []
    for flag in _flags(course):
        point_km = points_km[round(flag.distance_m / grid.step_m)]
        if not any(
            flag.badge == badge and math.dist(point_km, other_km) < near_km for badge, other_km in shown
        ):
            shown.append((flag.badge, point_km))
            draw_badge(axes, flag.badge, point_km, flag.colour)
    for km in MaxNLocator(12, steps=[1, 2, 5, 10]).tick_values(0, first_lap_m / 1000):
        if 0 < 1000 * km < 0.98 * first_lap_m:
            draw_markers(axes, point_km := points_km[round(1000 * km / grid.step_m)], "o", FAINT_INK, 4)
            draw_name(axes, f"km {km:g}", point_km, spare=True, size=6.5, weight="normal", color=FAINT_INK)
    draw_basemap(axes, course.plane, whole_km, course.surroundings)


def _draw_climbs(axes: Axes, climbs: tuple[Climb, ...]) -> None:
    axes.set(xlim=(0, 1), ylim=(_MOST_ROWS + 1.5, -0.5))
    axes.set_axis_off()
    if not climbs:
        return
    rows = [("Climb", "Top at km", "Length", "Gradient")]
    for row, climb in enumerate(hardest(climbs, _MOST_ROWS), 1):
        _badge(axes, 0.025, row, climb.category, _CLIMB)
        name = shortened(climb.name or f"{climb.gain_m:,.0f} m up", 26)
        length = f"{(climb.end_m - climb.start_m) / 1000:.1f} km"
        rows.append((name, f"{climb.end_m / 1000:.1f}", length, f"{climb.grade_frac:.1%}"))
    if len(climbs) > _MOST_ROWS:
        rows.append((f"and {len(climbs) - _MOST_ROWS} more", "", "", ""))
    for row, cells in enumerate(rows):
        for x, side, cell in zip(
            (0.075, 0.67, 0.84, 1), ("left", "right", "right", "right"), cells, strict=True
        ):
            axes.text(x, row, cell, ha=side, va="center", size=9, color=INK if row else FAINT_INK)
    axes.axhline(0.45, color=RULE, linewidth=0.8)

"""A page for a race book: the map, the climbs, and the profile coloured by gradient."""

import math
from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from peloton.course.climbs import Climb
from peloton.course.course import Course
from peloton.physics.surface import Surface
from peloton.plots.common.basemap import course_km, draw_basemap, draw_markers, draw_name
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
_CLIMB, _SPRINT, _FEED, _ROAD = RED, GREEN, BLUE, "#39445a"
_SLICES = 260  # bands of colour across the profile
_MOST_LABELS, _MOST_ROWS = 32, 14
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
    flags, located = _flags(course), course.route.road.located
    if located:
        _draw_map(figure.add_axes((0.06, 0.51, 0.50 if course.climbs else 0.90, 0.38)), course, flags)
    _draw_climbs(figure.add_axes((0.60 if located else 0.06, 0.51, 0.36, 0.38)), course.climbs)
    tall = 0.39 if located else max(0.39, 0.74 - 0.025 * len(course.climbs))
    _draw_profile(figure.add_axes((0.06, 0.10, 0.90, tall)), course, flags)
    keys = [Patch(color=colour, label=label) for label, colour in _GRADE_COLOURS.items()]
    keys += [
        Patch(color=colour, label=kind.word)
        for kind, colour in _SURFACE_COLOURS.items()
        if kind in grid.surface
    ]
    figure.legend(
        handles=keys, loc="lower center", ncols=len(keys), frameon=False, fontsize=9, labelcolor=FAINT_INK
    )
    return figure


def _flags(course: Course) -> list[_Flag]:
    """What is marked on the map and the profile: on a crowded course, the hardest climbs and the sprints."""
    flags = []
    for climb in _hardest(course.climbs, _MOST_LABELS):
        top_m = np.interp(climb.end_m, course.grid.distance_m, course.grid.height_m)
        label = f"{shortened(climb.name, 22)}\n{top_m:,.0f} m" if climb.name else f"{top_m:,.0f} m"
        flags.append(_Flag(climb.end_m, climb.category, _CLIMB, label))
    flags += [_Flag(mark.distance_m, "S", _SPRINT, shortened(mark.name, 22)) for mark in course.sprints]
    flags += [_Flag(mark.distance_m, "F", _FEED, shortened(mark.name, 22)) for mark in course.feeds]
    return sorted(flags[:_MOST_LABELS], key=lambda flag: flag.distance_m)


def _hardest(climbs: tuple[Climb, ...], most: int) -> list[Climb]:
    ranked = sorted(climbs, key=lambda climb: (climb.name is None, -climb.gain_m * climb.grade_frac))
    return sorted(ranked[:most], key=lambda climb: climb.end_m)


def _badge(axes: Axes, x: float, y: float, text: str, colour: str) -> None:
    box = {"boxstyle": "round,pad=0.28", "facecolor": colour, "edgecolor": "white", "linewidth": 0.8}
    axes.text(
        x, y, text, color="white", size=7.5, weight="bold", ha="center", va="center", bbox=box, zorder=6
    )


def _slices(course: Course) -> list[tuple[slice, str]]:
    """The grid in short runs, each with the colour of its mean gradient."""
    grid, colours = course.grid, list(_GRADE_COLOURS.values())
    edges = np.unique(np.linspace(0, len(grid.height_m) - 1, _SLICES + 1).round().astype(int))
    bands = np.digitize(np.diff(grid.height_m[edges]) / np.diff(grid.distance_m[edges]), _GRADE_EDGES_FRAC)
    return [(slice(edges[at], edges[at + 1] + 1), colours[band]) for at, band in enumerate(bands)]


def _draw_profile(axes: Axes, course: Course, flags: list[_Flag]) -> None:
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
    places_km = _spread([flag.distance_m / 1000 for flag in flags], km[-1] / (_MOST_LABELS + 2), km[-1])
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
    axes.xaxis.set_major_locator(MaxNLocator(14, steps=[1, 2, 5, 10]))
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


def _draw_map(axes: Axes, course: Course, flags: list[_Flag]) -> None:
    grid = course.grid
    points_km = course_km(course)
    extent_km = float(np.ptp(points_km, axis=0).max())
    axes.plot(*points_km.T, color="white", linewidth=3.8, solid_capstyle="round")
    axes.plot(*points_km.T, color=_ROAD, linewidth=2.2, solid_capstyle="round")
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
    last = len(points_km) - 1
    for share in (0.1, 0.37, 0.64, 0.87):
        tail, head = (points_km[min(round(last * share) + ahead, last)] for ahead in (0, 3))
        arrow = {"arrowstyle": "-|>", "color": INK, "mutation_scale": 13, "shrinkA": 0, "shrinkB": 0}
        axes.annotate("", tuple(head), tuple(tail), arrowprops=arrow)
    for flag in flags:
        east_km, north_km = points_km[round(flag.distance_m / grid.step_m)]
        _badge(axes, east_km, north_km, flag.badge, flag.colour)
    draw_markers(axes, points_km[[0, last]], "o", INK, 9)
    loop = math.dist(points_km[0], points_km[-1]) < extent_km / 12
    for at, label in [(0, "Start and finish")] if loop else [(0, "Start"), (last, "Finish")]:
        below = points_km[at, 1] <= points_km[abs(at - last // 30), 1]  # on the side away from the road
        draw_name(axes, label, points_km[at], (0, -17 if below else 11), ha="center")
    draw_basemap(axes, course.plane, points_km, course.surroundings)


def _draw_climbs(axes: Axes, climbs: tuple[Climb, ...]) -> None:
    axes.set(xlim=(0, 1), ylim=(_MOST_ROWS + 1.5, -0.5))
    axes.set_axis_off()
    if not climbs:
        return
    rows = [("Climb", "Top at km", "Length", "Gradient")]
    for row, climb in enumerate(_hardest(climbs, _MOST_ROWS), 1):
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

"""The pictures of the road book's papers, each as wide as the text of an A4 page."""

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from peloton.base.arrays import Floats
from peloton.course.climbs import Climb
from peloton.course.course import Course
from peloton.course.laps import first_round_m
from peloton.course.safety.at_speed import FINALE_M
from peloton.plots.common.basemap import draw_arrows, draw_basemap, draw_markers, draw_route, project_km
from peloton.plots.common.labels import draw_badge, draw_name
from peloton.plots.common.style import BLUE, INK, quiet_axes, shortened
from peloton.plots.course import draw_course_map, draw_grade_key, draw_profile, grade_colour

_WIDTH_IN = 7.3
_HAZARD, _OTHER_SECTION = "#e07b00", "#7a3fd6"
_BLOCKS_M = (100, 250, 500, 1000, 2000, 5000)  # that a climb is cut into, the shortest of which few will do
_MOST_BLOCKS = 13  # across half of the page
_LEAST_SHAPE, _MOST_SHAPE = 0.45, 1.0  # of a map, its height over its width


def map_figure(course: Course) -> Figure:
    """Draw the whole course on its map."""
    figure, axes = _map_page(_line_km(course, -math.inf, math.inf), _MOST_SHAPE)
    draw_course_map(axes, course)
    return figure


def profile_figure(course: Course) -> Figure:
    """Draw the profile, with its climbs, sprints and feed zones."""
    figure = Figure(figsize=(_WIDTH_IN, 3.3))
    draw_profile(figure.add_axes((0.085, 0.16, 0.89, 0.73)), course)
    draw_grade_key(figure, course)
    return figure


def climbs_figure(course: Course, climbs: Sequence[Climb]) -> Figure:
    """Draw a climb or two side by side, in blocks that each show their gradient."""
    columns, figure = len(climbs), Figure(figsize=(_WIDTH_IN, 1.6), layout="constrained")
    for number, climb in enumerate(climbs, 1):
        axes, length_m = figure.add_subplot(1, columns, number), climb.end_m - climb.start_m
        ends_m = _block_ends_m(length_m, 2 * _MOST_BLOCKS // columns)
        _draw_blocks(axes, course, climb.start_m + ends_m, ends_m / 1000)
        name = shortened(climb.name or f"Climb to km {climb.end_m / 1000:.1f}", 26)
        axes.set_title(
            f"{name}: {length_m / 1000:.1f} km at {climb.grade_frac:.1%}", loc="left", size=9, weight="bold"
        )
    return figure


def last_part_figure(course: Course, length_m: float) -> Figure:
    """Draw the profile of a course's last lap or last kilometres, by the distance to go."""
    length_m = min(length_m, course.distance_m)
    to_go_m = _block_ends_m(length_m, 2 * _MOST_BLOCKS)[::-1]
    figure = Figure(figsize=(_WIDTH_IN, 1.6), layout="constrained")
    _draw_blocks(figure.add_subplot(), course, course.distance_m - to_go_m, to_go_m / 1000)
    return figure


def finale_map_figure(course: Course, hazards_m: Sequence[float], roads: pd.DataFrame) -> Figure:
    """Draw the last kilometres on their map, with the hazards numbered and the book's `roads` named."""
    line_m = course.distance_m
    line_km = _line_km(course, line_m - FINALE_M, line_m)
    figure, axes = _map_page(line_km, 0.62)
    draw_route(axes, line_km)
    draw_arrows(axes, line_km)
    draw_markers(axes, line_km[-1], "o", INK, 9)
    draw_name(axes, "Finish", line_km[-1])
    for km in range(1, int(min(FINALE_M, line_m) // 1000) + 1):
        draw_markers(axes, point_km := _line_km(course, line_m - 1000 * km, line_m)[0], "o", BLUE, 6)
        draw_name(axes, f"{km} km", point_km, size=8, color=BLUE)
    for number, at_m in enumerate(hazards_m, 1):
        draw_badge(axes, str(number), _line_km(course, at_m, line_m)[0], _HAZARD)
    ridden = roads[roads["end_m"] > line_m - FINALE_M].drop_duplicates("road", keep="last")
    for road, from_m, to_m in (
        ridden[["road", "start_m", "end_m"]].to_numpy() if course.surroundings.roadmap else ()
    ):
        middle_km = _line_km(course, (max(from_m, line_m - FINALE_M) + to_m) / 2, line_m)[0]
        draw_name(axes, shortened(road, 34), middle_km, spare=True, size=7, weight="normal", style="italic")
    draw_basemap(axes, course.plane, line_km, course.surroundings)
    return figure


def sections_figure(course: Course, police: pd.DataFrame) -> Figure:
    """Draw the police's sections in two colours by turns. The longest get their numbers first."""
    whole_km, sections = _line_km(course, -math.inf, math.inf), police[police["passes"] > 0]
    figure, axes = _map_page(whole_km, 0.75)
    draw_markers(axes, whole_km[[0, -1]], "o", INK, 7)
    by_length = sections.iloc[np.argsort(sections["start_m"] - sections["end_m"])]
    for number, from_m, to_m in by_length[["section", "start_m", "end_m"]].itertuples(index=False):
        line_km, colour = _line_km(course, from_m, to_m), BLUE if number % 2 else _OTHER_SECTION
        axes.plot(*line_km.T, color=colour, linewidth=2.2, solid_capstyle="butt", zorder=3)
        draw_badge(axes, str(number), line_km[len(line_km) // 2], colour, spare=True)
    draw_arrows(axes, _line_km(course, -math.inf, first_round_m(course)))
    draw_basemap(axes, course.plane, whole_km, course.surroundings)
    return figure


def _line_km(course: Course, from_m: float, to_m: float) -> Floats:
    road = course.whole_road
    first, last = np.searchsorted(road.distance_m, [from_m, to_m]).clip(max=len(road.distance_m) - 1)
    return project_km(course.plane, road.lat_deg[first : last + 1], road.lon_deg[first : last + 1])


def _map_page(line_km: Floats, most_shape: float) -> tuple[Figure, Axes]:
    across_km, up_km = np.ptp(line_km, axis=0) + 0.01
    figure = Figure(figsize=(_WIDTH_IN, _WIDTH_IN * min(max(up_km / across_km, _LEAST_SHAPE), most_shape)))
    return figure, figure.add_axes((0.002, 0.002, 0.996, 0.996))


def _block_ends_m(length_m: float, most: int) -> Floats:
    block_m = next((m for m in _BLOCKS_M if length_m <= most * m), length_m / most)
    return np.append(np.arange(0, max(length_m - block_m / 2, 1), block_m), length_m)


def _draw_blocks(axes: Axes, course: Course, ends_m: Floats, ends_km: Floats) -> None:
    """A profile in blocks between distances of the course, which lie at `ends_km` of the axis."""
    heights_m = np.interp(ends_m, course.grid.distance_m, course.grid.height_m)
    relief_m = max(float(np.ptp(heights_m)), 40.0)  # so that a flat road looks flat
    base_m, grades_frac = heights_m.min() - 0.2 * relief_m, np.diff(heights_m) / np.diff(ends_m)
    for km, tops_m, grade_frac in zip(pairwise(ends_km), pairwise(heights_m), grades_frac, strict=True):
        axes.fill_between(
            km, base_m, tops_m, facecolor=grade_colour(grade_frac), edgecolor="white", linewidth=0.6
        )
        ink = "white" if grade_frac >= 0.1 else INK
        axes.text(
            sum(km) / 2,
            base_m + 0.04 * relief_m,
            f"{100 * grade_frac:z.1f}".replace("-", "−"),
            size=6.5,
            color=ink,
            ha="center",
        )
    axes.plot(ends_km, heights_m, color=INK, linewidth=1)
    quiet_axes(axes)
    axes.set(xlim=ends_km[[0, -1]], ylim=(base_m, base_m + 1.25 * relief_m))
    axes.locator_params(nbins=5, steps=[1, 2, 5, 10])
    axes.tick_params(labelsize=7.5)
    axes.xaxis.set_major_formatter("{x:g} km")
    axes.yaxis.set_major_formatter("{x:,.0f} m")

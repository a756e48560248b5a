"""A detour before and after: the streets round it, the whole course, and both profiles."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from peloton.base.arrays import Floats
from peloton.base.geometry import Plane
from peloton.base.text import clock, percent
from peloton.course.course import Course
from peloton.course.diversion import Diversion, longer
from peloton.course.surroundings import Surroundings
from peloton.plots.common.basemap import course_km, draw_basemap, draw_markers, project_km
from peloton.plots.common.style import BLUE, INK, RED, new_page, quiet_axes
from peloton.raceday.detour import Detour

_COURSE, _NEW, _CLOSED, _OTHER = BLUE, "#e07b00", RED, "#7a3fd6"
_MARGIN_M, _LEAST_SPAN_M = 150.0, 25.0


def detour_figure(old: Course, way: Detour | None, ways: Sequence[Detour] = ()) -> Figure:
    """Draw a detour on an A4 page: the streets before and after, the whole course and both profiles.

    `old` is the course before the closure. `way` is the detour that is taken, or None if none is needed. The
    rest of `ways`, the detours that were considered, are dashed.
    """
    figure = new_page(f"{old.name}: detour", _facts(way), 0.05)
    plane, new = old.plane, way.course if way else old
    parts = new.diversions
    whole = figure.add_axes((0.05, 0.05, 0.3, 0.29) if parts else (0.05, 0.05, 0.91, 0.83))
    _draw_course(whole, new, parts, 1.4)
    draw_basemap(whole, plane, _points_km(new), Surroundings(old.surroundings.dem))
    if not parts:
        return figure
    near = [part for part in parts if _closed_km(plane, [part, parts[0]]).std(axis=0).max() < 2]
    framed_km = np.concatenate(
        [_points_km(new, p.start_m - _MARGIN_M, p.end_m + _MARGIN_M) for p in near]
        + [_given_up_km(plane, p) for p in near]
    )
    before, after = (figure.add_axes((left, 0.38, 0.445, 0.48)) for left in (0.05, 0.515))
    _draw_course(before, old, (), 2.6)
    _draw_course(after, new, parts, 2.6)
    for number, other in enumerate(ways, 1):
        for part in other.course.diversions[:1] if other is not way else ():
            line_km = _points_km(other.course, part.start_m, part.end_m)
            after.plot(
                *line_km.T, color=_OTHER, linewidth=1.3, dashes=(number, 1.5), label=f"way {number}", zorder=2
            )
    for axes, title in ((before, "Before"), (after, "After")):
        for at, part in enumerate(parts):
            style: dict[str, Any] = (
                {"linewidth": 2.6} if axes is before else {"linewidth": 1.3, "linestyle": ":"}
            )
            label = None if at else "given up"
            axes.plot(*_given_up_km(plane, part).T, color=_CLOSED, label=label, zorder=4, **style)
        draw_markers(axes, _closed_km(plane, parts), "X", _CLOSED, 12, "closed")
        axes.set_title(title, loc="left", weight="bold", color=INK)
        draw_basemap(axes, plane, framed_km, old.surroundings)
        axes.legend(loc="upper left", fontsize=8)
    _draw_profiles(figure.add_axes((0.42, 0.07, 0.54, 0.26)), old, new)
    return figure


def _facts(way: Detour | None) -> list[str]:
    if way is None:
        return ["No closure touches the race"]
    return [
        f"{way.course.distance_m / 1000:.1f} km, {longer(way.extra_m)}",
        f"{abs(way.extra_ascent_m):,.0f} m {'less' if way.extra_ascent_m < 0 else 'more'} ascent",
        f"{clock(abs(way.extra_s))} {'slower' if way.extra_s >= 0 else 'faster'}",
        f"keeps {percent(way.kept_frac)} of the course",
    ]


def _points_km(course: Course, from_m: float = 0.0, to_m: float = np.inf) -> Floats:
    along_m = course.grid.distance_m
    return course_km(course)[(along_m >= from_m - 5) & (along_m <= to_m + 5)]


def _given_up_km(plane: Plane, part: Diversion) -> Floats:
    return project_km(plane, *np.transpose(part.given_up))


def _closed_km(plane: Plane, parts: Sequence[Diversion]) -> Floats:
    return project_km(plane, *np.transpose([part.closed_at for part in parts]))


def _draw_course(axes: Axes, course: Course, parts: Sequence[Diversion], width: float) -> None:
    axes.plot(*_points_km(course).T, color=_COURSE, linewidth=width, label="course", zorder=3)
    for at, part in enumerate(parts):
        line_km = _points_km(course, part.start_m, part.end_m)
        axes.plot(*line_km.T, color=_NEW, linewidth=3.2, label=None if at else "detour", zorder=5)
        tail_km, head_km = _points_km(course, (part.start_m + part.end_m) / 2 - 10)[[0, 2]]
        arrow = {"arrowstyle": "-|>", "color": _NEW, "mutation_scale": 22}
        axes.annotate("", head_km, tail_km, arrowprops=arrow, zorder=5)


def _draw_profiles(axes: Axes, old: Course, new: Course) -> None:
    """Round the first detour, with as much road again on either side."""
    part = new.diversions[0]
    reach_m = max(part.was_m, part.end_m - part.start_m, 500)
    for course, colour, label in ((old, _COURSE, "before"), (new, _NEW, "after")):
        shown = np.abs(course.grid.distance_m - part.start_m - reach_m / 2) < 1.5 * reach_m
        axes.plot(
            course.grid.distance_m[shown] / 1000, course.grid.height_m[shown], color=colour, label=label
        )
    low_m, high_m = axes.get_ylim()
    axes.set_ylim(min(low_m, high_m - _LEAST_SPAN_M), max(high_m, low_m + _LEAST_SPAN_M))
    axes.xaxis.set_major_formatter("km {x:g}")
    axes.yaxis.set_major_formatter("{x:,.0f} m")
    axes.legend(fontsize=8, frameon=False)
    quiet_axes(axes)

"""The crowd's way to the race: loads and trouble on a map, and who gets to each viewing point."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from peloton.base.arrays import Floats
from peloton.base.geometry import Plane
from peloton.base.text import percent
from peloton.course.course import Course
from peloton.plots.common.basemap import course_km, draw_basemap, project_km
from peloton.plots.common.labels import HALO, draw_name
from peloton.plots.common.style import BLUE, FAINT_INK, GREEN, INK, RED, footnote, quiet_axes, shortened
from peloton.race.scenario import Scenario
from peloton.raceday.spectators.day import Day
from peloton.raceday.spectators.report import FATES, Report

_COLOURS = dict(zip(FATES, (GREEN, "#f0b323", RED, "#8e5ac8"), strict=True))
_RIDDEN, _UNUSED = BLUE, "#b9c0cc"
_MOST_LABELS = 12
_ALL_DOTS_PT2, _LARGEST_DOT_PT2, _LEAST_DOT_PT2 = 6000, 250, 5
_STRAY_PCT = 1  # of the stops at each edge, which would otherwise shrink the town to a corner


def spectators_figure(scenario: Scenario, day: Day) -> Figure:
    """Draw on an A4 page how the crowd gets to the race, or the supplies if no people travel."""
    course, start = scenario.course, f"{scenario.date or ''} {scenario.start_time:%H:%M}".strip()
    cargo, report = next(told for told in day.reports.items() if len(told[1].travellers))
    count, figure = len(report.travellers), Figure(figsize=(8.27, 11.69), facecolor="white")
    figure.text(0.08, 0.958, shortened(course.name, 44), size=18, weight="bold", color=INK)
    what = cargo if cargo == "people" else f"consignments of {cargo}"
    share = percent(report.fates["in_time"] / count)
    facts = f"Start {start}   ·   {share} of {count:,} {what} are there before the race"
    figure.text(0.08, 0.937, facts, size=10, color=FAINT_INK)
    _draw_map(figure.add_axes((0.08, 0.27, 0.87, 0.655)), course, report)
    _draw_points(figure.add_axes((0.08, 0.055, 0.87, 0.165)), report)
    footnote(figure, day.basis, 0.03)
    return figure


def _km(plane: Plane, table: pd.DataFrame, prefix: str = "") -> Floats:
    return project_km(plane, *table[[f"{prefix}lat", f"{prefix}lon"]].to_numpy(float).T)


def _draw_map(axes: Axes, course: Course, report: Report) -> None:
    plane, hops, stops = course.plane, report.hops.sort_values("carried"), report.stops
    carried, most = hops["carried"].to_numpy(), int(hops["carried"].to_numpy().max(initial=1))
    lines = LineCollection(
        list(np.stack([_km(plane, hops, "from_"), _km(plane, hops, "to_")], axis=1)),
        linewidths=0.3 + 4.5 * (carried / most) ** 0.7,
        colors=[_RIDDEN if count else _UNUSED for count in carried],
        capstyle="round",
        zorder=2,
    )
    axes.add_collection(lines)
    key = [
        Line2D([], [], color=INK, linewidth=2.4, marker="o", mfc="white", label="course and viewing points")
    ]
    if carried.any():
        key.append(Line2D([], [], color=_RIDDEN, linewidth=4.8, label=f"carried, up to {most:,}"))
    stops_km, failed = _km(plane, stops), stops[["no_route", "left_behind"]].to_numpy()
    for fate in ("no_route", "left_behind"):
        if stops[fate].any():
            each_pt2 = min(_ALL_DOTS_PT2 / failed.sum(), _LARGEST_DOT_PT2 / failed.max())
            sizes_pt2 = np.maximum(each_pt2 * stops[fate], _LEAST_DOT_PT2) * (stops[fate] > 0)
            colour = _COLOURS[fate]
            east_km, north_km = stops_km.T
            axes.scatter(east_km, north_km, s=sizes_pt2, color=colour, alpha=0.7, linewidths=0, zorder=3)
            label = f"{fate.replace('_', ' ')}, up to {stops[fate].max():,} at a stop"
            key.append(Line2D([], [], color=colour, marker="o", linestyle="", label=label))
    line_km = course_km(course)
    axes.plot(*line_km.T, color=INK, linewidth=2.4, path_effects=HALO, zorder=4)
    points_km, every = _km(plane, report.points), -(-len(report.points) // _MOST_LABELS)
    axes.plot(*points_km.T, "o", color="white", markeredgecolor=INK, markersize=4.5, zorder=5)
    town_km = np.percentile(stops_km, [_STRAY_PCT, 100 - _STRAY_PCT], axis=0)
    draw_basemap(axes, plane, np.vstack([line_km, town_km]), course.surroundings)
    for point_km, distance_m in zip(points_km[::every], report.points["distance_m"][::every], strict=True):
        draw_name(axes, f"km {round(distance_m / 1000, 1):g}", point_km, spare=True, size=8)
    axes.legend(handles=key, loc="upper left", fontsize=8)


def _draw_points(axes: Axes, report: Report) -> None:
    km, below = report.points["distance_m"] / 1000, np.zeros(len(report.points))
    width_km = 0.8 * (km.diff().min() if len(km) > 1 else 1)
    for fate, total in report.fates.items():
        label = f"{fate.replace('_', ' ')}: {total:,}"
        axes.bar(km, report.points[fate], width_km, below, color=_COLOURS[fate], label=label)
        below = below + report.points[fate].to_numpy()
    if len(km) <= _MOST_LABELS:
        axes.set_xticks(km)
    axes.xaxis.set_major_formatter(lambda km, _: f"km {round(km, 1):g}")
    axes.yaxis.set_major_formatter("{x:,g}")
    axes.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=len(FATES), fontsize=9, frameon=False)
    quiet_axes(axes)

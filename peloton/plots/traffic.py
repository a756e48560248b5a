"""Where and when drivers wait, on a map, with and without the race."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import BoundaryNorm, ListedColormap
from matplotlib.figure import Figure

from peloton.base.arrays import Floats
from peloton.base.text import clock, span
from peloton.course.surroundings import Surroundings
from peloton.plots.common.basemap import draw_basemap, draw_markers, project_km
from peloton.plots.common.labels import draw_name
from peloton.plots.common.style import BLUE, FAINT_INK, INK, footnote, new_page, quiet_axes, shortened
from peloton.raceday.traffic.day import Traffic
from peloton.raceday.traffic.simulation import HOUR_S, Simulation

_WAITS_S = (15, 60, 300, 900, 1800)
_COLOURS = ListedColormap(["#fff3b0", "#f5c542", "#f58a1f", "#e0362f", "#9c1548", "#3d0a3f"])
_NORM = BoundaryNorm(_WAITS_S, _COLOURS.N, extend="both")
_COURSE, _USUAL, _RACE = BLUE, "#aab2c0", "#e0362f"
_WORST = 8


def traffic_figure(traffic: Traffic, around: Surroundings) -> Figure:
    """Draw on an A4 page where and when drivers wait. `around` gives the map's hills and streets."""
    title = "How long drivers wait" + " on race day" * bool(traffic.usual)
    facts = [f"{traffic.cars:,} cars", f"the mean trip takes {clock(traffic.mean_trip_s or 0)}"]
    if traffic.mean_delay_s is not None:
        facts.append(f"the race adds {clock(max(traffic.mean_delay_s, 0))} of that")
    figure = new_page(title, facts, 0.04)

    days = {"Without the race": traffic.usual, "With the race": traffic.day}
    days = days if traffic.usual else {"": traffic.day}
    width = 0.93 / len(days)
    for column, (name, day) in enumerate(days.items()):
        assert day
        axes = figure.add_axes((0.04 + column * width, 0.33, width - 0.01, 0.54))
        axes.set_title(name, loc="left", size=11, color=INK)
        lines = _draw_waits(axes, day)
        draw_basemap(axes, day.roadmap.network.plane, _frame_km(traffic), around)
    _number_worst(axes, traffic)
    bar = figure.colorbar(lines, figure.add_axes((0.66, 0.93, 0.30, 0.014)), orientation="horizontal")
    bar.set_ticks(_WAITS_S, labels=[span(wait_s) for wait_s in _WAITS_S], size=8)
    bar.ax.set_title("Longest wait on each road", size=9, color=FAINT_INK)
    _draw_worst(figure.add_axes((0.30, 0.06, 0.27, 0.22)), traffic)
    _draw_hours(figure.add_axes((0.65, 0.06, 0.31, 0.22)), traffic)
    footnote(figure, traffic.basis, 0.04)
    return figure


def _frame_km(traffic: Traffic) -> Floats:
    """The course and where most cars start; the farthest few are left out."""
    network, closure = traffic.day.roadmap.network, traffic.day.closure
    ends = np.concatenate([traffic.day.trips.start, traffic.day.trips.end])
    ends = ends[np.tile(traffic.trips["trip_s"].notna() | (not traffic.arrived), 2)]
    points_km = np.quantile(np.column_stack(network.plane.project(*ends.T)), [0.02, 0.98], axis=0) / 1000
    return np.concatenate([points_km, _course_km(traffic.day)]) if closure else points_km


def _course_km(day: Simulation) -> Floats:
    assert day.closure
    network = day.roadmap.network
    line = day.closure.footprint.trace.line(network)
    return project_km(network.plane, line.lat_deg, line.lon_deg)


def _draw_waits(axes: Axes, day: Simulation) -> LineCollection:
    network = day.roadmap.network
    if day.closure:
        axes.plot(*_course_km(day).T, color=_COURSE, linewidth=1.3, label="the course")
        axes.legend(loc="upper left", fontsize=8)
    longest_s = np.max([hour.longest_s for hour in day.hours], axis=0).reshape(-1, 2).max(axis=1)
    roads = np.argsort(longest_s)[np.sum(longest_s < _WAITS_S[0]) :]
    if not len(roads):
        axes.set_title(f"No wait reaches {span(_WAITS_S[0])}", loc="right", size=10, color=FAINT_INK)
    points_km = np.column_stack(network.east_north_m) / 1000
    lines = LineCollection(
        [points_km[slice(*network.first_point[road : road + 2])] for road in roads],
        array=longest_s[roads],
        cmap=_COLOURS,
        norm=_NORM,
        linewidths=3.2,
        capstyle="round",
        zorder=2.5,
    )
    axes.add_collection(lines)
    return lines


def _number_worst(axes: Axes, traffic: Traffic) -> None:
    worst = traffic.by_street.query("delay_s > 0").head(_WORST)
    points_km = project_km(traffic.day.roadmap.network.plane, worst["lat"], worst["lon"])
    draw_markers(axes, points_km, "o", INK, 4)
    for number, point_km in enumerate(points_km, 1):
        draw_name(axes, str(number), point_km, size=10)


def _draw_worst(axes: Axes, traffic: Traffic) -> None:
    worst = traffic.by_street.query("delay_s > 0").head(_WORST)
    places = np.arange(len(worst))
    axes.barh(places, worst["delay_s"] / HOUR_S, 0.7, color=_RACE if traffic.usual else _USUAL)
    axes.barh(places, worst["delay_without_race_s"] / HOUR_S, 0.35, color=_USUAL)
    names = (", ".join(filter(None, pair)) for pair in zip(worst["road"], worst["near"], strict=True))
    axes.set_yticks(places, [f"{shortened(name, 40)}  {number}" for number, name in enumerate(names, 1)])
    axes.set_ylim(_WORST - 0.4, -0.6)
    axes.set_title("Hours lost by all cars, by road", loc="left", size=10, color=INK)
    quiet_axes(axes)
    axes.grid(visible=False, axis="y")


def _draw_hours(axes: Axes, traffic: Traffic) -> None:
    hours = traffic.roads.groupby("hour")[["delay_s", "delay_without_race_s"]].sum() / HOUR_S
    if traffic.usual:
        axes.bar(
            hours.index + 0.3, hours["delay_without_race_s"], 0.4, color=_USUAL, label="without the race"
        )
        axes.bar(hours.index + 0.7, hours["delay_s"], 0.4, color=_RACE, label="with the race")
        axes.margins(y=0.2)
        axes.legend(fontsize=8, frameon=False, ncols=2, loc="upper right")
    else:
        axes.bar(hours.index + 0.5, hours["delay_s"], 0.8, color=_USUAL)
    axes.locator_params(axis="x", integer=True)
    axes.xaxis.set_major_formatter(lambda hour, _: traffic.hour_starts(round(hour)))
    axes.set_title("Hours lost by all cars, by hour", loc="left", size=10, color=INK)
    quiet_axes(axes)

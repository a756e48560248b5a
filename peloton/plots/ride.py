"""A ride on one page, and a replay against what happened."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator

from peloton.base.arrays import Floats, smooth
from peloton.base.geometry import Plane
from peloton.base.text import KMH_PER_MPS, clock, span
from peloton.course.climbs import find_climbs
from peloton.course.surroundings import Surroundings
from peloton.plots.common.basemap import draw_basemap, draw_markers
from peloton.plots.common.style import (
    BLUE,
    FAINT_INK,
    GREEN,
    INK,
    RED,
    draw_heights,
    new_page,
    quiet_axes,
    strips,
    title_strip,
)
from peloton.ride.fit.replay import Replay
from peloton.ride.ride import Ride
from peloton.ride.summary import PowerSummary

_POINTS = 500  # across a strip; anything finer is smoothed away


def ride_figure(ride: Ride, power: PowerSummary | None) -> Figure:
    """Draw a ride on an A4 page: its map and power curve, and under them whatever was recorded."""
    figure = new_page(ride.name, _facts(ride, power))
    ridden = ride.road
    located = ridden is not None and ridden.located
    curved = power is not None and len(power.curve_w) > 1
    lines, has_heights = _lines(ride, power), ride.ascent_m is not None
    if located:
        bottom = 0.57 if lines or has_heights else 0.06
        _draw_map(figure.add_axes((0.07, bottom, 0.42 if curved else 0.89, 0.88 - bottom)), ride)
    if power and curved:
        _draw_curve(
            figure.add_axes((0.56 if located else 0.07, 0.60, 0.40 if located else 0.89, 0.26)), power
        )
    if not lines and not has_heights:
        return figure
    axes = strips(
        figure,
        len(lines) + has_heights,
        top=0.53 if located or curved else 0.86,
        unit="km" if ridden else "min",
    )
    if ridden and has_heights:
        draw_heights(axes[0], ridden.distance_m, ridden.height_m)
        for climb in find_climbs(ridden):
            on = (ridden.distance_m >= climb.start_m) & (ridden.distance_m <= climb.end_m)
            axes[0].plot(ridden.distance_m[on] / 1000, ridden.height_m[on], color=RED, linewidth=1.8)
    for strip, (title, colour, values) in zip(axes[has_heights:], lines, strict=False):
        at = ride.seconds.middle_m / 1000 if ridden else np.arange(len(values)) / 60
        shown = ride.seconds.moving if ridden else np.ones(len(values), dtype=bool)
        if shown.any():
            strip.plot(
                at[shown], smooth(values[shown], max(shown.sum() / _POINTS, 1)), color=colour, linewidth=1
            )
        title_strip(strip, title)
    return figure


def _facts(ride: Ride, power: PowerSummary | None) -> list[str]:
    facts = [f"{ride.started:%d %B %Y}".lstrip("0")] if ride.started else []
    facts += [f"{ride.distance_m / 1000:.1f} km"] if ride.distance_m else []
    facts += [f"{clock(ride.moving_s)} moving"] if ride.moving_s else []
    facts += [f"{ride.ascent_m:,.0f} m of ascent"] if ride.ascent_m else []
    if power:
        normalised = f", {power.normalised_w:.0f} W normalised" if power.normalised_w else ""
        facts.append(f"{power.mean_w:.0f} W{normalised}{' (estimated)' * power.estimated}")
    return facts


def _lines(ride: Ride, power: PowerSummary | None) -> list[tuple[str, str, Floats]]:
    """Each with a value for every second."""
    if not ride.elapsed_s:
        return []
    seconds, lines = ride.seconds, []
    if ride.road:
        lines.append(("Speed, km/h", BLUE, KMH_PER_MPS * seconds.speed_mps))
    if power:
        lines.append(("Estimated power, W" if power.estimated else "Power, W", RED, power.power_w))
    if power and power.w_balance_j is not None:
        lines.append((f"W′ left, kJ, at a CP of {power.cp_w:.0f} W", GREEN, power.w_balance_j / 1000))
    if (heard := ~np.isnan(beats := ride.columns["heart_rate_bpm"])).any():
        rate_bpm = np.interp(np.arange(len(seconds.moving)), seconds.sample_s[heard], beats[heard])
        lines.append(("Heart rate, bpm", "#8e44ad", rate_bpm))
    return lines


def _draw_map(axes: Axes, ride: Ride) -> None:
    assert ride.road is not None
    road, points_km = ride.road, np.column_stack([ride.road.east_m, ride.road.north_m]) / 1000
    axes.plot(*points_km.T, color="#78848f", linewidth=1.8)
    climbs = [
        points_km[(road.distance_m >= each.start_m) & (road.distance_m <= each.end_m)]
        for each in find_climbs(road)
    ]
    axes.add_collection(LineCollection(climbs, colors=RED, linewidth=2.2, zorder=3))
    for at, name, colour in ((-1, "Finish", INK), (0, "Start", GREEN)):
        draw_markers(axes, points_km[at], "o", colour, 8 - 2 * at, name)
    axes.legend(loc="lower right", frameon=False, fontsize=8, labelcolor=FAINT_INK)
    draw_basemap(axes, Plane(road.lat_deg[0], road.lon_deg[0]), points_km, Surroundings())


def _draw_curve(axes: Axes, power: PowerSummary) -> None:
    durations_s, powers_w = list(power.curve_w), list(power.curve_w.values())
    axes.plot(durations_s, powers_w, "o-", color=RED, markersize=3, linewidth=1.4)
    axes.set_xscale("log")
    marked_s = [each for each in (1, 5, 15, 60, 300, 1200, 3600, 10_800) if each in power.curve_w]
    axes.set_xticks(marked_s, [span(each) for each in marked_s])
    axes.xaxis.set_minor_locator(NullLocator())
    for each in marked_s:
        best_w = power.curve_w[each]
        axes.annotate(f"{best_w:.0f}", (each, best_w), (2, 5), textcoords="offset points", size=8, color=INK)
    quiet_axes(axes)
    axes.set_ylim(0, 1.15 * max(*powers_w, 1))
    title_strip(axes, "Best estimated power, W" if power.estimated else "Best power, W")


def replay_figure(replay: Replay) -> Figure:
    """Draw a ride against the model's prediction of it: height, both speeds and the gap between them."""
    facts = [
        f"ridden in {clock(replay.actual_s)}",
        f"predicted {clock(replay.predicted_s)}",
        f"{replay.error_frac:+.1%}",
    ]
    figure = new_page(f"Replay: {replay.ride.name}", facts)
    heights, speeds, gaps = strips(figure, 3, top=0.86, unit="km")
    assert replay.ride.road is not None
    road, distance_m = replay.ride.road, replay.along_m
    draw_heights(heights, distance_m, np.interp(distance_m, road.distance_m, road.height_m))
    edges_m = np.linspace(distance_m[0], distance_m[-1], min(_POINTS, len(distance_m) // 5 + 2))
    for name, colour, time_s in (
        ("ridden", INK, replay.actual_splits_s),
        ("predicted", RED, replay.predicted_splits_s),
    ):
        speed_mps = np.diff(edges_m) / np.maximum(np.diff(np.interp(edges_m, distance_m, time_s)), 0.5)
        speeds.plot(edges_m[1:] / 1000, KMH_PER_MPS * speed_mps, color=colour, linewidth=1, label=name)
    speeds.legend(loc="lower right", bbox_to_anchor=(1, 0.96), ncols=2, frameon=False, fontsize=9)
    title_strip(speeds, "Speed, km/h")
    gaps.axhline(0, color=INK, linewidth=0.8)
    gaps.plot(distance_m / 1000, replay.predicted_splits_s - replay.actual_splits_s, color=RED, linewidth=1.4)
    title_strip(gaps, "Seconds by which the prediction is behind")
    return figure

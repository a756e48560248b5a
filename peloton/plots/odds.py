"""Figures of a batch: where the race is decided, and how long the winner takes."""

import math

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from peloton.analysis.odds import Odds
from peloton.analysis.scenario_facts import Profile
from peloton.plots.common.style import (
    FAINT_INK,
    INK,
    RED,
    clock_ticks,
    plain_text,
    quiet_axes,
    share_ticks,
    time_step_s,
)

_GROUND = "#dfe4ea"
_MOST_NAMES = 12


def over_a_profile(profile: Profile, size_in: tuple[float, float]) -> tuple[Figure, Axes]:
    """Start a figure with the profile of the road, and return it with empty axes for shares above that."""
    figure = Figure(figsize=size_in, layout="constrained", facecolor="white")
    above, below = figure.subplots(2, sharex=True, height_ratios=(3, 2))
    km, height_m = np.array(profile.distance_m) / 1000, np.array(profile.height_m)
    relief_m = max(float(np.ptp(height_m)), 20 * math.sqrt(np.ptp(km)))  # so that a flat stage looks flat
    below.fill_between(
        km, height_m.min() - relief_m, height_m, facecolor=_GROUND, edgecolor=INK, linewidth=0.8
    )
    below.set(xlim=(km[0], km[-1]), ylim=(height_m.min() - 0.1 * relief_m, height_m.min() + 1.5 * relief_m))
    free_km = math.inf
    for summit in reversed(profile.summits[-_MOST_NAMES:]):
        top_km, name = summit.distance_m / 1000, summit.name[:24]
        half_km = len(name) * 0.032 * np.ptp(km) / size_in[0]
        middle_km = float(np.clip(top_km, km[0] + half_km, km[-1] - half_km))
        if middle_km + half_km < free_km:
            top_m = float(np.interp(top_km, km, height_m)) + 0.08 * relief_m
            below.text(middle_km, top_m, plain_text(name), size=7.5, ha="center", va="bottom", color=INK)
            free_km = middle_km - half_km
    quiet_axes(above)
    quiet_axes(below)
    share_ticks(above.yaxis)
    below.yaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
    below.yaxis.set_major_formatter("{x:,.0f} m")
    below.xaxis.set_major_formatter("km {x:g}")
    return figure, above


def moves_figure(odds: Odds) -> Figure:
    """Draw where a batch's races were decided: the share of them on each stretch of the road."""
    if profile := odds.setting.profile:
        figure, axes = over_a_profile(profile, (9.6, 3.8))
    else:
        figure = Figure(figsize=(9.6, 2.4), layout="constrained", facecolor="white")
        quiet_axes(axes := figure.subplots())
        share_ticks(axes.yaxis)
        axes.xaxis.set_major_formatter("km {x:g}")
    moves = odds.decisive_moves
    start_km, length_km = moves["start_m"] / 1000, (moves["end_m"] - moves["start_m"]) / 1000
    axes.errorbar(start_km + length_km / 2, moves["probability"], xerr=length_km / 2, fmt="none", color=RED)
    # Bars of one width: the area of a long, dull stretch would dwarf that of the climb that decides more.
    axes.bar(start_km + length_km / 2, moves["probability"], np.ptp(axes.get_xlim()) / 90, color=RED)
    axes.set_ylabel("of all races", color=FAINT_INK, size=9)
    return figure


def winning_times_figure(odds: Odds) -> Figure:
    """Draw a histogram of a batch's winning times, with a line at the median."""
    figure = Figure(figsize=(9.6, 2.4), layout="constrained", facecolor="white")
    axes, times_s = figure.subplots(), odds.winning_times["time_s"]
    bin_s = time_step_s(float(np.ptp(times_s)), 30)
    edges_s = bin_s * np.arange(times_s.min() // bin_s, times_s.max() // bin_s + 2)
    shares = odds.winning_times["runs"] / odds.runs
    axes.hist(times_s, edges_s.tolist(), weights=shares, color=FAINT_INK, edgecolor="white")
    axes.axvline(odds.winner_time_s["median"], color=RED)
    quiet_axes(axes)
    clock_ticks(axes.xaxis)
    share_ticks(axes.yaxis)
    axes.set_ylabel("of all races", color=FAINT_INK, size=9)
    return figure

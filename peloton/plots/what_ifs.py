"""Figures of a sweep, and of the places to attack."""

import matplotlib
import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from peloton.analysis.attack import AttackPlan, goal_columns
from peloton.analysis.scenario_facts import Profile
from peloton.analysis.sweep import Variable
from peloton.base.text import signed_clock
from peloton.plots.common.style import FAINT_INK, INK, RED, clock_ticks, plain_text, quiet_axes, share_ticks
from peloton.plots.odds import over_a_profile
from peloton.race.riders.rider import Rider

_OF_THE_RACE = {
    "winner_time_s": "Winning time",
    "bunch_sprint_probability": "Bunch sprint",
    "break_stays_away_probability": "The break stays away",
}
_OF_THE_RIDER = {
    "win_probability": "wins",
    "top_ten_probability": "is in the top ten",
    "gap_s": "is behind by",
}
_MOST_IN_A_LEGEND = 12


def sweep_figure(points: pd.DataFrame, title: str, settings: list[Variable], rider: Rider | None) -> Figure:
    """Draw a sweep, with a panel for each outcome.

    The first setting runs across, and each value of the second has a line. Bands are 95% intervals.
    """
    panels = {column: heading for column, heading in _OF_THE_RACE.items() if column in points}
    if rider:
        panels |= {column: f"{rider.name} {does}" for column, does in _OF_THE_RIDER.items()}
    across = 2 if len(panels) == 4 else min(len(panels), 3)
    down = len(panels) // across
    figure = Figure(figsize=(2 + 3.2 * across, 0.8 + 3 * down), layout="constrained", facecolor="white")
    figure.suptitle(plain_text(title[:80]), weight="bold", color=INK)
    lines = list(points.groupby(settings[1].column)) if settings[1:] else [(0, points)]
    colours = matplotlib.colormaps["viridis"](np.linspace(0, 0.85, len(lines))) if settings[1:] else [RED]
    for axes, (column, heading) in zip(
        figure.subplots(down, across, squeeze=False).flat, panels.items(), strict=True
    ):
        stem = column.removesuffix("_probability")
        for (value, unsorted), colour in zip(lines, colours, strict=True):
            line = unsorted.sort_values(settings[0].column)
            along = line[settings[0].column]
            axes.fill_between(
                along, line[f"{stem}_low"], line[f"{stem}_high"], color=colour, alpha=0.13, linewidth=0
            )
            axes.plot(
                along, line[column], "o-", color=colour, markersize=4, label=f"{value:g}", clip_on=False
            )
        quiet_axes(axes)
        axes.set_title(plain_text(heading), size=10, color=INK, loc="left")
        axes.set_xlabel(plain_text(settings[0].label), size=9, color=FAINT_INK)
        if column != "winner_time_s":
            axes.set_ylim(bottom=0)
        (clock_ticks if column == stem else share_ticks)(axes.yaxis)
    if settings[1:]:
        handles = axes.get_legend_handles_labels()[0]
        shown = handles[:: -(-len(handles) // _MOST_IN_A_LEGEND)]
        figure.legend(
            handles=shown,
            title=plain_text(settings[1].label),
            loc="outside lower center",
            ncols=len(shown),
            frameon=False,
        )
    return figure


def attack_figure(plan: AttackPlan) -> Figure:
    """Draw the rider's chance of his goal, or the time won, from each place of attack, above the profile."""
    course, tried = plan.scenario.course, plan.places.dropna(subset="distance_m")
    first_m = tried["distance_m"].min()
    from_m = max(first_m - 0.06 * (course.distance_m - first_m), 0)
    figure, axes = over_a_profile(Profile.of(course, from_m), (9.6, 5))
    share, low, high = goal_columns(plan.goal)
    unordered, nudge_km = plan.confirmation.iloc[-1], (course.distance_m - from_m) / 1000 / 150
    axes.axhspan(unordered[low], unordered[high], color=INK, alpha=0.07, linewidth=0)
    axes.axhline(unordered[share], color=INK, linewidth=1, linestyle="--", label="with no order")
    for rows, colour, label, aside_km in (
        (tried, FAINT_INK, f"the search, {plan.runs} races each", 0),
        (plan.confirmation[:-1], RED, "on fresh seeds", nudge_km),
    ):
        reach = [rows[share] - rows[low], rows[high] - rows[share]]
        km = rows["distance_m"] / 1000 + aside_km
        axes.errorbar(km, rows[share], reach, fmt="o", color=colour, elinewidth=1, label=label, clip_on=False)
    if plan.rival and plan.goal == "time":
        clock_ticks(axes.yaxis)
        axes.yaxis.set_major_formatter(lambda time_s, _: signed_clock(time_s))
        what = f"time won on {plan.rival.name}"
    else:
        axes.set_ylim(bottom=0)
        what = f"chance of the {plan.goal.replace('_', ' ')}"
    title = f"{plan.rider.name}'s {what}, by the place of the attack"
    axes.set_title(plain_text(title), weight="bold", color=INK, loc="left")
    figure.legend(loc="outside lower center", ncols=3, frameon=False, fontsize=9)
    return figure

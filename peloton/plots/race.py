"""A race on one page: every rider's gap to the head of the race, over the road's profile."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from peloton.base.arrays import Floats
from peloton.base.text import clock
from peloton.plots.common.style import BLUE, FAINT_INK, GREEN, INK, RED, RULE, quiet_axes, shortened
from peloton.race.race import Race

_SPOTS = 500
_PODIUM_COLOURS = (RED, BLUE, GREEN)
_EVEN_UP_TO_S = 120.0  # the scale of gaps is logarithmic beyond this
_TICKS_S = np.array([0, 30, 60, 120, 300, 600, 1200, 1800, 3600, 7200])


def plot_race(race: Race) -> Figure:
    """Draw each rider's gap to the head of the race as a line, over the road's profile.

    `race` must have been made with `record=True`; it is run to its finish if it is not there yet. The first
    three are coloured. Returns a matplotlib figure.
    """
    result, course = race.run(), race.scenario.course
    spots_m = np.linspace(race.scenario.from_m, course.distance_m, _SPOTS)[1:]
    gaps_s = _gaps_s(race, spots_m)

    figure = Figure(figsize=(11.69, 6.5), layout="constrained", facecolor="white")
    gaps, profile = figure.subplots(2, sharex=True, height_ratios=(4, 1))
    gaps.set_title(f"{shortened(course.name, 60)}: {result.weather}; seed {race.seed}", loc="left", color=INK)
    gaps.plot(spots_m / 1000, np.transpose(list(gaps_s.values())), color=INK, linewidth=0.4, alpha=0.25)
    podium, keys = result.results[result.results["status"] == "finished"], []
    for row, colour in zip(podium.itertuples(), _PODIUM_COLOURS, strict=False):
        gaps.plot(spots_m / 1000, gaps_s[row.bib], color=colour, linewidth=1.4, zorder=10 - row.rank)
        keys.append(Line2D([], [], color=colour, label=f"{row.rank}. {shortened(row.name, 30)}"))
    gaps.legend(handles=keys, loc="lower left", frameon=False)
    gaps.set_yscale("symlog", linthresh=_EVEN_UP_TO_S)
    gaps.set_yticks(_TICKS_S, [clock(tick_s) for tick_s in _TICKS_S])
    gaps.minorticks_off()
    gaps.set_ylim(1.1 * np.nanmax(list(gaps_s.values()), initial=60.0), -5)
    behind = "the best time" if race.scenario.time_trial else "the head of the race"
    gaps.set_ylabel(f"behind {behind}", color=FAINT_INK)

    height_m = np.interp(spots_m, course.grid.distance_m, course.grid.height_m)
    profile.fill_between(spots_m / 1000, height_m, height_m.min() - 20, color=RULE)
    profile.set_ylim(height_m.min() - 20, max(height_m.max(), height_m.min() + 300))
    profile.set_xlim(spots_m[0] / 1000, spots_m[-1] / 1000)
    profile.set_xlabel("km", color=FAINT_INK)
    profile.set_ylabel("height, m", color=FAINT_INK)
    quiet_axes(gaps)
    quiet_axes(profile)
    return figure


def _gaps_s(race: Race, spots_m: Floats) -> dict[int, Floats]:
    """By bib: how long after the first rider each passed the spots; NaN where he never came."""
    passed_s = {}
    steps = pd.concat(part[["bib", "time_s", "distance_m"]] for part in race.telemetry_so_far())
    for bib, rows in steps.groupby("bib"):
        clock_s = rows["time_s"] - (rows["time_s"].iloc[0] if race.scenario.time_trial else 0)
        passed_s[bib] = np.interp(spots_m, rows["distance_m"], clock_s, left=np.nan, right=np.nan)
    first_s = np.fmin.reduce(list(passed_s.values()))
    return {bib: times_s - first_s for bib, times_s in passed_s.items()}
